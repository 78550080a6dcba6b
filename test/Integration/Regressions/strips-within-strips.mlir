// A strip that does not split its group must not be fused in strips again.
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" | FileCheck %s
// CHECK: func.func @kernel

func.func @kernel(%arg0: memref<f32> {llvm.noalias}, %arg1: memref<?xf32> {llvm.noalias}, %arg2: i32, %arg3: i32, %arg4: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cst = arith.constant 0.000000e+00 : f32
  %c3 = arith.constant 3 : index
  %0 = arith.index_cast %arg2 : i32 to index
  %1 = arith.index_cast %arg3 : i32 to index
  scf.for %arg5 = %c0 to %c8 step %c1 {
    scf.for %arg6 = %c0 to %c8 step %c1 {
      %19 = memref.load %arg0[] : memref<f32>
      %20 = arith.addi %arg5, %c2 : index
      %21 = memref.load %arg1[%20] : memref<?xf32>
      %22 = arith.subf %cst, %arg4 : f32
      %23 = arith.addf %21, %22 : f32
      %24 = arith.addi %arg5, %c2 : index
      memref.store %23, %arg1[%24] : memref<?xf32>
    }
    %2 = memref.load %arg0[] : memref<f32>
    %3 = memref.load %arg0[] : memref<f32>
    %4 = arith.addf %2, %3 : f32
    %5 = arith.mulf %4, %cst : f32
    memref.store %5, %arg0[] : memref<f32>
    %6 = arith.subi %arg5, %c2 : index
    %7 = arith.addi %6, %c2 : index
    %8 = memref.load %arg1[%7] : memref<?xf32>
    %9 = arith.index_cast %0 : index to i32
    %10 = arith.sitofp %9 : i32 to f32
    %11 = arith.subf %8, %10 : f32
    %12 = arith.addi %arg5, %c1 : index
    %13 = arith.addi %12, %c2 : index
    %14 = memref.load %arg1[%13] : memref<?xf32>
    %15 = memref.load %arg0[] : memref<f32>
    %16 = arith.addf %14, %15 : f32
    %17 = arith.subf %11, %16 : f32
    %18 = arith.addi %arg5, %c2 : index
    memref.store %17, %arg1[%18] : memref<?xf32>
  }
  scf.for %arg5 = %c0 to %c8 step %c1 {
    %2 = arith.subi %0, %arg5 : index
    %3 = arith.subi %2, %c1 : index
    %4 = scf.while (%arg6 = %3) : (index) -> index {
      %5 = arith.cmpi sge, %arg6, %c1 : index
      scf.condition(%5) %arg6 : index
    } do {
    ^bb0(%arg6: index):
      affine.for %arg7 = 0 to affine_map<()[s0] -> (s0 - 1)>()[%1] {
        %9 = arith.addi %arg7, %c3 : index
        %10 = arith.addi %9, %c2 : index
        %11 = memref.load %arg1[%10] : memref<?xf32>
        %12 = arith.cmpf ogt, %11, %cst : f32
        scf.if %12 {
          %13 = arith.addi %c0, %c2 : index
          %14 = memref.load %arg1[%13] : memref<?xf32>
          %15 = memref.load %arg0[] : memref<f32>
          %16 = arith.muli %c2, %arg7 : index
          %17 = arith.addi %16, %c1 : index
          %18 = arith.addi %17, %c2 : index
          %19 = memref.load %arg1[%18] : memref<?xf32>
          %20 = arith.maximumf %15, %19 : f32
          %21 = arith.subf %14, %20 : f32
          memref.store %21, %arg0[] : memref<f32>
        } else {
          %13 = arith.addi %arg5, %c2 : index
          %14 = memref.load %arg1[%13] : memref<?xf32>
          %15 = arith.addi %arg5, %c2 : index
          %16 = memref.load %arg1[%15] : memref<?xf32>
          %17 = arith.addf %14, %16 : f32
          %18 = arith.addi %c0, %c2 : index
          %19 = memref.load %arg1[%18] : memref<?xf32>
          %20 = arith.addi %arg7, %c2 : index
          %21 = memref.load %arg1[%20] : memref<?xf32>
          %22 = arith.mulf %19, %21 : f32
          %23 = arith.addf %17, %22 : f32
          memref.store %23, %arg0[] : memref<f32>
        }
      }
      %5 = arith.subi %arg5, %c1 : index
      %6 = arith.addi %5, %c2 : index
      %7 = memref.load %arg1[%6] : memref<?xf32>
      memref.store %7, %arg0[] : memref<f32>
      %8 = arith.subi %arg6, %c1 : index
      scf.yield %8 : index
    }
  }
  return
}
