// isl's quota may run out at any step of finding a band.
// RUN: polymlir-opt %s --polymlir-optimize="force=true max-operations=10000" | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="force=true max-operations=20000" | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="force=true max-operations=30000" | FileCheck %s
// CHECK: arith.cmpf olt

func.func @kernel(%arg0: memref<?x?xf64> {llvm.noalias}, %arg1: index) {
  affine.for %arg2 = 0 to %arg1 {
    affine.for %arg3 = 0 to %arg1 {
      affine.for %arg4 = 0 to %arg1 {
        %0 = affine.load %arg0[%arg3, %arg4] : memref<?x?xf64>
        %1 = affine.load %arg0[%arg3, %arg2] : memref<?x?xf64>
        %2 = affine.load %arg0[%arg2, %arg4] : memref<?x?xf64>
        %3 = arith.addf %1, %2 : f64
        %4 = affine.load %arg0[%arg3, %arg4] : memref<?x?xf64>
        %5 = affine.load %arg0[%arg3, %arg2] : memref<?x?xf64>
        %6 = affine.load %arg0[%arg2, %arg4] : memref<?x?xf64>
        %7 = arith.addf %5, %6 : f64
        %8 = arith.cmpf olt, %4, %7 : f64
        %9 = arith.select %8, %0, %3 : f64
        affine.store %9, %arg0[%arg3, %arg4] : memref<?x?xf64>
      }
    }
  }
  return
}
