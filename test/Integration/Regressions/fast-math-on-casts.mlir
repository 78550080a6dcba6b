// Upstream copies fast-math flags of casts into the LLVM dialect, where they do not parse.
// RUN: polymlir-opt %s --polymlir-optimize=fp=fast --polymlir-lower-to-llvm \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s
// CHECK: fptrunc

func.func @kernel(%a: memref<?xf64>, %b: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %wide = affine.load %a[%i] : memref<?xf64>
    %narrow = arith.truncf %wide : f64 to f32
    affine.store %narrow, %b[%i] : memref<?xf32>
  }
  return
}
