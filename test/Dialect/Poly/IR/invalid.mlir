// RUN: polymlir-opt %s --split-input-file --verify-diagnostics

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
    ^bb0:
    }
    // expected-error @+1 {{takes no operand in a model}}
    poly.yield %v : f64
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
    ^bb0:
    }
  } original {
    // expected-error @+1 {{must match the region's results}}
    poly.yield %v : f64
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects a scalar element type}}
    poly.local "L0" rank 0 : vector<2xf64>
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  %r = poly.scop -> f64 {
    // expected-error @+1 {{must have rank 0 and the type of a result}}
    poly.local "L0" rank 1 result 0 : f64
    poly.schedule {
    ^bb0:
    }
  } original {
    poly.yield %v : f64
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  %r = poly.scop -> f64 {
    poly.local "L0" rank 0 result 0 : f64
    // expected-error @+1 {{that no other local gives}}
    poly.local "L1" rank 0 result 0 : f64
    poly.schedule {
    ^bb0:
    }
  } original {
    poly.yield %v : f64
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  // expected-error @+1 {{expects a poly.local for each result}}
  %r = poly.scop -> f64 {
    poly.schedule {
    ^bb0:
    }
  } original {
    poly.yield %v : f64
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
    ^bb0:
    }
  } original {
    // expected-error @+1 {{cannot be among the original loops}}
    poly.param "p0" = %n
  }
  return
}

// -----

func.func @f(%a: memref<?xvector<2xf64>>) {
  poly.scop {
    // expected-error @+1 {{expects a scalar element type}}
    poly.array "A0" = %a : memref<?xvector<2xf64>>
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects one index for each dimension}}
    %0 = poly.preload %a[%n, %n] when "{ : }" : memref<?xf64>
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      // expected-error @+1 {{has an extent if, and only if}}
      poly.loop vector {
      ^bb0:
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      // expected-error @+1 {{has an extent if, and only if}}
      poly.loop parallel(4) {
      ^bb0:
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      // expected-error @+1 {{must make between 1 and 4096 copies}}
      poly.loop unroll(0) {
      ^bb0:
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      poly.loop unroll(100) {
        // expected-error @+1 {{must make between 1 and 4096 copies}}
        poly.loop unroll(64) {
        ^bb0:
        }
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      poly.loop vector(4) {
        // expected-error @+1 {{cannot be inside a loop of kind vector}}
        poly.loop unroll(2) {
        ^bb0:
        }
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      poly.loop unroll(4) {
        // expected-error @+1 {{cannot be inside a loop of kind unroll}}
        poly.loop {
        ^bb0:
        }
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{has a region, so cannot be in a statement}}
      scf.execute_region {
        scf.yield
      }
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects a set in isl's notation}}
    poly.assume "{ : 1 < }" reason "why"
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects a set in isl's notation}}
    poly.assume "{ : } junk" reason "why"
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{uses the undeclared parameter 'm'}}
    poly.assume "[m] -> { : m > 0 }" reason "why"
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects a set of parameters}}
    poly.assume "{ [i] }" reason "why"
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    // expected-error @+1 {{expects a name of its own, in letters and digits}}
    poly.param "p 0" = %n
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    // expected-error @+1 {{expects a name of its own, in letters and digits}}
    poly.local "A0" rank 0 : f64
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects a function in isl's notation}}
      poly.write %v to "{ S0[i] -> A0[j] : j > i }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects a function on the instances of S0}}
      poly.write %v to "{ S1[i] -> A0[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{uses the undeclared array 'A1'}}
      poly.write %v to "{ S0[i] -> A1[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects 1 subscripts for A0}}
      poly.write %v to "{ S0[i] -> A0[i, i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects the element type of A0}}
      poly.write %n to "{ S0[i] -> A0[i] }" : index
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects integer subscripts}}
      poly.write %v to "{ S0[i] -> A0[(i)/2] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{expects one operand for each indirect dimension}}
      poly.write %v to "{ S0[i] -> A0[0] }" indirect [0] (%i, %i) : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{has no dimension 1}}
      poly.write %v to "{ S0[i] -> A0[0] }" indirect [1] (%i) : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.local "L0" rank 1 : f64
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      // expected-error @+1 {{cannot index a local indirectly}}
      poly.write %v to "{ S0[i] -> L0[0] }" indirect [0] (%i) : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    // expected-error @+1 {{expects a domain with a name of its own}}
    poly.stmt "{ [i] }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    // expected-error @+1 {{expects a domain with a name of its own}}
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    // expected-error @+1 {{expects one index argument for each dimension}}
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: i32):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    // expected-error @+1 {{must end with poly.write}}
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      llvm.unreachable
    }
    
    poly.schedule {
    ^bb0:
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    poly.schedule {
      // expected-error @+1 {{expects an affine function in isl's notation}}
      poly.run "S0"
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    poly.schedule {
      // expected-error @+1 {{expects a function on a statement's instances}}
      poly.run "{ S1[i] -> [] }"
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    poly.schedule {
      // expected-error @+1 {{expects one integer for each of the 0 loops around it}}
      poly.run "{ S0[i] -> [i] }"
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
    poly.stmt "{ S0[i] : 0 <= i < 4 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S0[i] -> A0[i] }" : f64
    }
    poly.schedule {
      poly.loop {
        // expected-error @+1 {{expects instances of S0}}
        poly.run "{ S0[i] -> [i] }" on "{ S1[i] }"
      }
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  poly.scop {
    poly.schedule {
      // expected-error @+1 {{cannot be in a schedule}}
      %0 = arith.constant 0 : index
    }
  } original {
  }
  return
}

// -----

func.func @f(%n: index, %a: memref<?xf64>, %v: f64) {
  // expected-error @+1 {{expects exactly one poly.schedule}}
  poly.scop {
    poly.array "A0" = %a : memref<?xf64>
  } original {
  }
  return
}
