// RUN: cat %s %root/test/Inputs/buffers.mlir \
// RUN:   | polymlir-opt --convert-loops-to-poly | FileCheck %s
// RUN: cat %s %root/test/Inputs/buffers.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly \
// RUN:   --convert-poly-to-scf="trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.out
// RUN: grep -v polymlir: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=GUARD --implicit-check-not=polymlir: < %t.out

// CHECK-LABEL: @leading_dimension
// CHECK: memref.reinterpret_cast %arg0 to offset: [%arg4], sizes: [%{{.*}}, %arg3], strides: [%arg3, 1]
// CHECK: poly.assume {{.*}} reason "flattened subscripts stay within their rows"
// CHECK: poly.read "{ S0[i0, i1] -> A0[(-1 + i0), (i1)] }" invalid
// CHECK: poly.write %{{.*}} to "{ S0[i0, i1] -> A0[(i0), (i1)] }"
func.func @leading_dimension(%A: memref<?xi32>, %rows: index, %columns: index,
                             %stride: index, %offset: index) {
  affine.for %i = 1 to %rows {
    affine.for %j = 0 to %columns {
      %row = arith.muli %i, %stride : index
      %start = arith.addi %offset, %row : index
      %here = arith.addi %start, %j : index
      %above = arith.subi %here, %stride : index
      %v = memref.load %A[%above] : memref<?xi32>
      %w = arith.muli %v, %v : i32
      memref.store %w, %A[%here] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @three_narrow
// CHECK: poly.assume {{.*}} reason "no integer wraps around"
// CHECK: poly.write %{{.*}} to "{ S0[i0, i1, i2] -> A0[(i0), (i1), (i2)] }"
func.func @three_narrow(%A: memref<?xi32>, %l: i8, %m: i8, %n: i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  scf.for %i = %c0 to %l step %c1 : i8 {
    scf.for %j = %c0 to %m step %c1 : i8 {
      scf.for %k = %c0 to %n step %c1 : i8 {
        %0 = arith.muli %i, %m : i8
        %1 = arith.addi %0, %j : i8
        %2 = arith.muli %1, %n : i8
        %3 = arith.addi %2, %k : i8
        %place = arith.index_castui %3 : i8 to index
        %v = arith.extsi %1 : i8 to i32
        memref.store %v, %A[%place] : memref<?xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: @mirrored
// CHECK:     poly.assume "[p0] -> {  : p0 <= 2147483647 }"
// CHECK:     poly.write %{{.*}} to "[p0] -> { S0[i0, i1] -> A0[(i0), (-1 + p0 - i1)] }"
func.func @mirrored(%A: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %v = arith.index_cast %j : index to i32
      affine.store %v, %A[(%i + 1) * symbol(%n) - 1 - %j] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @run_time_step
// CHECK: poly.write %{{.*}} to "{ S0[i0] -> A0[(i0), (0)] }"
func.func @run_time_step(%A: memref<?xi32>, %from: index, %to: index, %step: index) {
  scf.for %i = %from to %to step %step {
    %v = arith.index_cast %i : index to i32
    memref.store %v, %A[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @constant_stride
// CHECK: poly.write %{{.*}} to "{ S0[i0, i1] -> A0[(1 + i0), (1 + i1)] }"
func.func @constant_stride(%A: memref<?xi32>, %x: i32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      affine.store %x, %A[%i * 10 + %j + 11] : memref<?xi32>
    }
  }
  return
}

// The rows overlap, so the array stays flat.
// CHECK-LABEL: @overlapping_rows
// CHECK: poly.write %{{.*}} to "{ S0[i0, i1] -> A0[(2i0 + i1)] }"
func.func @overlapping_rows(%A: memref<?xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 3 {
      %v = arith.index_cast %i : index to i32
      affine.store %v, %A[%i * 2 + %j] : memref<?xi32>
    }
  }
  return
}

// One view cannot serve both nests, so each gets a region.
// CHECK-LABEL: @flat_then_rows
// CHECK: poly.write %{{.*}} to "{ S0[i0] -> A0[(i0)] }"
// CHECK: poly.scop
// CHECK: poly.write %{{.*}} to "{ S0[i0] -> A0[(i0), (i0)] }"
func.func @flat_then_rows(%A: memref<?xi32>, %n: index, %x: i32, %y: i32) {
  %size = arith.muli %n, %n : index
  affine.for %k = 0 to %size {
    affine.store %x, %A[%k] : memref<?xi32>
  }
  affine.for %i = 0 to %n {
    affine.store %y, %A[%i * symbol(%n) + %i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %c256 = arith.constant 256 : index
  %b4 = arith.constant 4 : i8
  %b5 = arith.constant 5 : i8
  %b8 = arith.constant 8 : i8
  %x = arith.constant 11 : i32
  %y = arith.constant 12 : i32
  %A = call @make(%c256) : (index) -> memref<?xi32>
  // GUARD: polymlir: optimised
  call @leading_dimension(%A, %c5, %c5, %c7, %c3) : (memref<?xi32>, index, index, index, index) -> ()
  // GUARD: polymlir: original
  call @leading_dimension(%A, %c5, %c7, %c5, %c3) : (memref<?xi32>, index, index, index, index) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD: polymlir: optimised
  call @three_narrow(%A, %b4, %b8, %b8) : (memref<?xi32>, i8, i8, i8) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD: polymlir: original
  call @three_narrow(%A, %b5, %b8, %b8) : (memref<?xi32>, i8, i8, i8) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD-COUNT-6: polymlir: optimised
  call @mirrored(%A, %c7) : (memref<?xi32>, index) -> ()
  call @run_time_step(%A, %c3, %c256, %c7) : (memref<?xi32>, index, index, index) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  call @constant_stride(%A, %x) : (memref<?xi32>, i32) -> ()
  call @overlapping_rows(%A) : (memref<?xi32>) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  call @flat_then_rows(%A, %c5, %x, %y) : (memref<?xi32>, index, i32, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  memref.dealloc %A : memref<?xi32>
  return
}
