// RUN: cat %s %root/test/Inputs/buffers.mlir \
// RUN:   | polymlir-opt --convert-loops-to-poly --poly-collapse-loops | FileCheck %s
// RUN: cat %s %root/test/Inputs/buffers.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-collapse-loops \
// RUN:   --convert-poly-to-scf="trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.out
// RUN: grep -v polymlir: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=GUARD --implicit-check-not=polymlir: < %t.out

// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-collapse-loops="force=true" \
// RUN:   --poly-precompute-divisors > %t.forced
// RUN: FileCheck %s --check-prefix=FORCED < %t.forced
// RUN: polymlir-opt %t.forced --convert-poly-to-scf --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %t.expected

// CHECK-LABEL: @flat
// CHECK: poly.assume {{.*}} reason "the number of iterations does not overflow"
// CHECK: poly.stmt "{{.*}} S0[[[K:i.]]] : {{.*}}0 <= [[K]] < p{{.}} }"
// CHECK: poly.write %{{.*}} to "{{.*}} -> A0[([[K]])] }"
func.func @flat(%A: memref<?xi32>, %n: i32, %m: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    scf.for %j = %c0 to %m step %c1 : i32 {
      %row = arith.muli %i, %m : i32
      %sum = arith.addi %row, %j : i32
      %k = arith.index_cast %sum : i32 to index
      %v = memref.load %A[%k] : memref<?xi32>
      %w = arith.addi %v, %n : i32
      memref.store %w, %A[%k] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @three_deep
// CHECK: poly.stmt "{ S0[[[K:i.]]] : 0 <= [[K]] <= 59 }"
// CHECK: poly.write %{{.*}} to "{{.*}} -> A0[(12 + [[K]])] }"
func.func @three_deep(%A: memref<6x4x3xi32>) {
  affine.for %i = 1 to 6 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 3 {
        %v = affine.load %A[%i, %j, %k] : memref<6x4x3xi32>
        %w = arith.muli %v, %v : i32
        affine.store %w, %A[%i, %j, %k] : memref<6x4x3xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: @two_shapes
// CHECK: poly.assume {{.*}} reason "whole rows follow each other in memory"
// CHECK: poly.stmt "{{.*}} S0[i{{.}}] :
func.func @two_shapes(%A: memref<?x?xi32>, %B: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %A, %c0 : memref<?x?xi32>
  %m = memref.dim %A, %c1 : memref<?x?xi32>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %v = affine.load %B[%i, %j] : memref<?x?xi32>
      affine.store %v, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// CHECK-LABEL: @part_of_each_row
// CHECK: poly.stmt "{ S0[i0, i1, i2] :
// FORCED-LABEL: @part_of_each_row
// FORCED: poly.stmt "{ S0[i{{.}}] : 0 <= i{{.}} <= 47 }"
func.func @part_of_each_row(%A: memref<6x4x3xi32>, %x: i32) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 4 {
      affine.for %k = 1 to 3 {
        affine.store %x, %A[%i, %j, %k] : memref<6x4x3xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: @other_uses
// CHECK: poly.stmt "{{.*}} S0[i0, i1] :
// FORCED-LABEL: @other_uses
// FORCED:     poly.stmt "{{.*}} S0[i{{.}}] :
// FORCED-NOT: arith.{{div|rem}}
// FORCED:     poly.schedule
func.func @other_uses(%A: memref<?xi32>, %B: memref<?xi32>, %n: index, %m: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %v = affine.load %B[%j] : memref<?xi32>
      %row = arith.index_cast %i : index to i32
      %w = arith.addi %v, %row : i32
      affine.store %w, %A[%i * symbol(%m) + %j] : memref<?xi32>
    }
  }
  return
}

// FORCED-LABEL: @triangle
// FORCED: poly.stmt "{ S0[i0, i1] :
func.func @triangle(%A: memref<6x4x3xi32>, %x: i32) {
  affine.for %i = 0 to 3 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      affine.store %x, %A[0, %i, %j] : memref<6x4x3xi32>
    }
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %c72 = arith.constant 72 : index
  %n = arith.constant 11 : i32
  %m = arith.constant 3 : i32
  %minus = arith.constant -4 : i32
  %A = call @make(%c72) : (index) -> memref<?xi32>
  %B = call @make(%c72) : (index) -> memref<?xi32>
  %cube = memref.reinterpret_cast %B to offset: [0], sizes: [6, 4, 3], strides: [12, 3, 1]
      : memref<?xi32> to memref<6x4x3xi32>
  %target = memref.reinterpret_cast %A to offset: [0], sizes: [%c7, %c3], strides: [%c3, 1]
      : memref<?xi32> to memref<?x?xi32>
  %same = memref.reinterpret_cast %B to offset: [0], sizes: [%c7, %c3], strides: [%c3, 1]
      : memref<?xi32> to memref<?x?xi32>
  %wider = memref.reinterpret_cast %B to offset: [0], sizes: [%c7, %c5], strides: [%c5, 1]
      : memref<?xi32> to memref<?x?xi32>
  // GUARD: polymlir: optimised
  call @flat(%A, %n, %m) : (memref<?xi32>, i32, i32) -> ()
  // Two negative counts have a positive product.
  // GUARD: polymlir:
  call @flat(%A, %minus, %minus) : (memref<?xi32>, i32, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD-COUNT-2: polymlir: optimised
  call @three_deep(%cube) : (memref<6x4x3xi32>) -> ()
  call @two_shapes(%target, %same) : (memref<?x?xi32>, memref<?x?xi32>) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD: polymlir: original
  call @two_shapes(%target, %wider) : (memref<?x?xi32>, memref<?x?xi32>) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD-COUNT-3: polymlir: optimised
  call @other_uses(%A, %B, %c7, %c5) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  call @part_of_each_row(%cube, %n) : (memref<6x4x3xi32>, i32) -> ()
  call @triangle(%cube, %m) : (memref<6x4x3xi32>, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  call @show(%B) : (memref<?xi32>) -> ()
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}
