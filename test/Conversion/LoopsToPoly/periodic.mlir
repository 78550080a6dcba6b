// RUN: cat %s %root/test/Inputs/buffers.mlir | polymlir-opt --convert-loops-to-poly | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=RAN

// CHECK-LABEL: @neighbours
// CHECK-NOT: poly.assume
// CHECK-NOT: indirect
// CHECK: poly.read "[p0] -> { S0[i0] -> A0[(-1 + p0)] : i0 = 0; S0[i0] -> A0[(-1 + i0)] : i0 > 0 }"
// CHECK-NOT: indirect
// CHECK: original
func.func @neighbours(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    %around = arith.addi %i, %n : index
    %before = arith.subi %around, %c1 : index
    %left = arith.remsi %before, %n : index
    %after = arith.addi %i, %c1 : index
    %right = arith.remui %after, %n : index
    %0 = memref.load %A[%left] : memref<?xi32>
    %1 = memref.load %A[%right] : memref<?xi32>
    %2 = arith.subi %0, %1 : i32
    affine.store %2, %B[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @window
// CHECK: poly.assume {{.*}} reason "periodic subscripts stay within a period of their range"
// CHECK-NOT: indirect
// CHECK: original
func.func @window(%A: memref<?xi32>, %B: memref<?xi32>, %n: index, %radius: index) {
  affine.for %i = 0 to %n {
    affine.for %d = affine_map<()[r] -> (-r)>()[%radius] to %radius {
      %0 = affine.load %A[(%i + %d) mod symbol(%n)] : memref<?xi32>
      %1 = affine.load %B[%i] : memref<?xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %B[%i] : memref<?xi32>
    }
  }
  return
}

// Python's remainder, with a divisor that cannot trap, in place.
// CHECK-LABEL: @floor_mod
// CHECK-NOT: indirect
// CHECK: original
func.func @floor_mod(%A: memref<?xi32>, %n: index, %shift: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    %x = arith.subi %i, %shift : index
    %next = arith.addi %n, %c1 : index
    %traps = arith.cmpi ule, %next, %c1 : index
    %safe = arith.select %traps, %c1, %n : index
    %rest = arith.remsi %x, %safe : index
    %signs = arith.xori %rest, %n : index
    %differ = arith.cmpi slt, %signs, %c0 : index
    %inexact = arith.cmpi ne, %rest, %c0 : index
    %off = arith.andi %differ, %inexact : i1
    %moved = arith.addi %rest, %n : index
    %at = arith.select %off, %moved, %rest : index
    %0 = memref.load %A[%at] : memref<?xi32>
    %1 = affine.load %A[%i] : memref<?xi32>
    %2 = arith.addi %0, %1 : i32
    affine.store %2, %A[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @constant_period
// CHECK-NOT: {{floor|mod}}
// CHECK: original
func.func @constant_period(%A: memref<?xi32>, %B: memref<?xi32>) {
  affine.for %i = 0 to 40 {
    %0 = affine.load %A[(%i - 1) mod 40] : memref<?xi32>
    affine.store %0, %B[(%i + 3) mod 40] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @many_periods
// CHECK: poly.read {{.*}}{{floor|mod}}
// CHECK: poly.write {{.*}} indirect
func.func @many_periods(%A: memref<?xi32>, %B: memref<?xi32>, %m: index, %n: index) {
  affine.for %i = 0 to %m {
    %0 = affine.load %A[%i mod 32] : memref<?xi32>
    affine.store %0, %B[%i mod symbol(%n)] : memref<?xi32>
  }
  return
}

func.func @all(%n: index, %far: index) {
  %c64 = arith.constant 64 : index
  %A = func.call @make(%c64) : (index) -> memref<?xi32>
  %B = func.call @make(%c64) : (index) -> memref<?xi32>
  func.call @neighbours(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  func.call @window(%B, %A, %n, %far) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  func.call @floor_mod(%A, %n, %far) : (memref<?xi32>, index, index) -> ()
  func.call @constant_period(%A, %B) : (memref<?xi32>, memref<?xi32>) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  func.call @show(%B) : (memref<?xi32>) -> ()
  return
}

// RAN-COUNT-5: polymlir: optimised
// RAN-COUNT-2: polymlir: original
func.func @main() attributes {polymlir.skip} {
  %c3 = arith.constant 3 : index
  %c37 = arith.constant 37 : index
  func.call @all(%c37, %c3) : (index, index) -> ()
  func.call @all(%c3, %c37) : (index, index) -> ()
  affine.for %n = 0 to 6 {
    affine.for %far = -7 to 8 {
      func.call @all(%n, %far) : (index, index) -> ()
    }
  }
  return
}
