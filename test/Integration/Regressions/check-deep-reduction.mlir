// The checker finishes on a deep reduction that overwrites its own input.
// RUN: polymlir-opt %s --cse --loop-invariant-code-motion \
// RUN:   --polymlir-optimize="force=true check=true" | FileCheck %s
// CHECK: func.func @kernel

func.func @kernel(%arg0: memref<?x?x?xi64>, %arg1: memref<?x?x?xi64>, %arg2: memref<?x?x?x?xi64>, %arg3: memref<49xi64>, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c15 = arith.constant 15 : index
  %alloca = memref.alloca() : memref<i64>
  %0 = llvm.mlir.undef : i64
  affine.store %0, %alloca[] : memref<i64>
  scf.for %arg9 = %c0 to %arg5 step %c1 {
    scf.for %arg10 = %c0 to %arg7 step %c1 {
      scf.for %arg11 = %c0 to %arg4 step %c1 {
        %1 = memref.load %arg3[%arg9] : memref<49xi64>
        affine.store %1, %alloca[] : memref<i64>
        scf.for %arg12 = %c0 to %arg6 step %c1 {
          scf.for %arg13 = %c0 to %c3 step %c1 {
            scf.for %arg14 = %c0 to %arg8 step %c1 {
              %12 = affine.load %alloca[] : memref<i64>
              %13 = arith.addi %arg10, %arg13 : index
              %14 = arith.addi %13, %c15 : index
              %15 = arith.addi %arg11, %arg14 : index
              %16 = memref.load %arg1[%arg12, %14, %15] : memref<?x?x?xi64>
              %17 = memref.load %arg2[%arg9, %arg12, %arg13, %arg14] : memref<?x?x?x?xi64>
              %18 = arith.muli %16, %17 : i64
              %19 = arith.addi %12, %18 : i64
              affine.store %19, %alloca[] : memref<i64>
            }
          }
        }
        %2 = affine.load %alloca[] : memref<i64>
        %3 = affine.load %alloca[] : memref<i64>
        %4 = arith.addi %2, %3 : i64
        %5 = affine.load %alloca[] : memref<i64>
        %6 = memref.load %arg3[%arg11] : memref<49xi64>
        %7 = arith.muli %5, %6 : i64
        %8 = arith.addi %4, %7 : i64
        %9 = arith.subi %arg4, %arg10 : index
        %10 = arith.addi %9, %c15 : index
        memref.store %8, %arg1[%arg9, %10, %arg11] : memref<?x?x?xi64>
        %11 = affine.load %alloca[] : memref<i64>
        memref.store %11, %arg0[%arg9, %arg10, %arg11] : memref<?x?x?xi64>
      }
    }
  }
  return
}
