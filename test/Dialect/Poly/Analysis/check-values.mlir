// RUN: polymlir-opt %s --split-input-file --verify-diagnostics --poly-check

// A packed copy, which a clone with part of the domain reads.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.local "L0" rank 1 : f64
    poly.stmt "{ Pack[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ Pack[i] -> A0[i] }" : f64
      poly.write %0 to "{ Pack[i] -> L0[7 - i] }" : f64
    }
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    poly.stmt "{ Clone[i] : 4 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ Clone[i] -> L0[7 - i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ Clone[i] -> A1[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ Pack[i] -> [i] }"
      }
      poly.loop {
        poly.run "{ Clone[i] -> [i] }"
      }
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// The copy is made too late.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.local "L0" rank 1 : f64
    poly.stmt "{ Pack[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ Pack[i] -> A0[i] }" : f64
      poly.write %0 to "{ Pack[i] -> L0[7 - i] }" : f64
    }
    // expected-error @+1 {{S0[0] finds in L0[7] the value on entry of L0[7], but needs the value on entry of A0[0]}}
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> L0[7 - i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
      poly.loop {
        poly.run "{ Pack[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// The copy is read at the wrong place.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.local "L0" rank 1 : f64
    // expected-error-re @+1 {{Pack[{{.}}] finds in A0[{{.}}] {{.*}} but needs the value on entry of A0}}
    poly.stmt "{ Pack[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ Pack[i] -> A0[i] }" : f64
      poly.write %0 to "{ Pack[i] -> L0[7 - i] }" : f64
    }
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> L0[i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ Pack[i] -> [i] }"
      }
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// Another op.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    // expected-error @+1 {{S0[0] does not compute the original's value}}
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : f64
      %1 = math.absf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// An instance is lost.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  // expected-error-re @+1 {{A1[7] ends with the value on entry of {{.*}}, but needs the value from S0[7]}}
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.stmt "{ S0[i] : 0 <= i < 7 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// Two statements change places.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : f64
      %1 = arith.negf %0 : f64
      poly.write %1 to "{ S0[i] -> A1[i] }" : f64
    }
    // expected-error @+1 {{S1[0] depends on S0[0] through A0, but runs before it}}
    poly.stmt "{ S1[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S1[i] -> A1[i] }" : f64
      %1 = math.absf %0 : f64
      poly.write %1 to "{ S1[i] -> A0[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S1[i] -> [i] }"
      }
      poly.loop {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %y[%i] : memref<8xf64>
    }
    affine.for %i = 0 to 8 {
      %0 = affine.load %y[%i] : memref<8xf64>
      %1 = math.absf %0 : f64
      affine.store %1, %x[%i] : memref<8xf64>
    }
  }
  return
}

// -----

// An integer sum may run backwards, and in lanes.
func.func @f(%x: memref<8xi32>, %y: memref<8xi32>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xi32>
    poly.array "A1" = %y : memref<8xi32>
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : i32
      %1 = poly.read "{ S0[i] -> A1[0] }" : i32
      %2 = arith.addi %1, %0 : i32
      poly.write %2 to "{ S0[i] -> A1[0] }" : i32
    }
    poly.schedule {
      poly.loop vector(8) {
        poly.run "{ S0[i] -> [7 - i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xi32>
      %1 = affine.load %y[0] : memref<8xi32>
      %2 = arith.addi %1, %0 : i32
      affine.store %2, %y[0] : memref<8xi32>
    }
  }
  return
}

// -----

// It may not run on threads.
func.func @f(%x: memref<8xi32>, %y: memref<8xi32>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xi32>
    poly.array "A1" = %y : memref<8xi32>
    // expected-error @+1 {{S0[7] depends on S0[0] through A1, across a parallel loop}}
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : i32
      %1 = poly.read "{ S0[i] -> A1[0] }" : i32
      %2 = arith.addi %1, %0 : i32
      poly.write %2 to "{ S0[i] -> A1[0] }" : i32
    }
    poly.schedule {
      poly.loop parallel {
        poly.run "{ S0[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xi32>
      %1 = affine.load %y[0] : memref<8xi32>
      %2 = arith.addi %1, %0 : i32
      affine.store %2, %y[0] : memref<8xi32>
    }
  }
  return
}

// -----

// Nor may it lose a term.
func.func @f(%x: memref<8xi32>, %y: memref<8xi32>) {
  // expected-error-re @+1 {{A1[0] ends with the value from S0[0], but needs the value from S0[{{7}}]}}
  poly.scop {
    poly.array "A0" = %x : memref<8xi32>
    poly.array "A1" = %y : memref<8xi32>
    poly.stmt "{ S0[i] : 0 <= i < 7 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : i32
      %1 = poly.read "{ S0[i] -> A1[0] }" : i32
      %2 = arith.addi %1, %0 : i32
      poly.write %2 to "{ S0[i] -> A1[0] }" : i32
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [-i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xi32>
      %1 = affine.load %y[0] : memref<8xi32>
      %2 = arith.addi %1, %0 : i32
      affine.store %2, %y[0] : memref<8xi32>
    }
  }
  return
}

// -----

// A float sum keeps its order.
func.func @f(%x: memref<8xf64>, %y: memref<8xf64>) {
  // expected-error @+1 {{A1[0] ends with the value from S0[0], but needs the value from S0[7]}}
  poly.scop {
    poly.array "A0" = %x : memref<8xf64>
    poly.array "A1" = %y : memref<8xf64>
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : f64
      %1 = poly.read "{ S0[i] -> A1[0] }" : f64
      %2 = arith.addf %1, %0 : f64
      poly.write %2 to "{ S0[i] -> A1[0] }" : f64
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [-i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xf64>
      %1 = affine.load %y[0] : memref<8xf64>
      %2 = arith.addf %1, %0 : f64
      affine.store %2, %y[0] : memref<8xf64>
    }
  }
  return
}

// -----

// Stores at subscripts from data, in their order.
func.func @f(%x: memref<8xindex>, %y: memref<8xindex>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xindex>
    poly.array "A1" = %y : memref<8xindex>
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : index
      poly.write %i to "{ S0[i] -> A1[0] }" indirect [0] (%0) : index
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [2i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xindex>
      memref.store %i, %y[%0] : memref<8xindex>
    }
  }
  return
}

// -----

// Any two of them may meet.
func.func @f(%x: memref<8xindex>, %y: memref<8xindex>) {
  poly.scop {
    poly.array "A0" = %x : memref<8xindex>
    poly.array "A1" = %y : memref<8xindex>
    // expected-error @+1 {{S0[7] depends on S0[0] through A1, but runs before it}}
    poly.stmt "{ S0[i] : 0 <= i < 8 }" {
    ^bb0(%i: index):
      %0 = poly.read "{ S0[i] -> A0[i] }" : index
      poly.write %i to "{ S0[i] -> A1[0] }" indirect [0] (%0) : index
    }
    poly.schedule {
      poly.loop {
        poly.run "{ S0[i] -> [-i] }"
      }
    }
  } original {
    affine.for %i = 0 to 8 {
      %0 = affine.load %x[%i] : memref<8xindex>
      memref.store %i, %y[%0] : memref<8xindex>
    }
  }
  return
}
