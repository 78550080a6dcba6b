// RUN: polymlir-opt %s --polymlir-optimize=fp=fast --polymlir-lower-to-llvm \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s

// CHECK: fptrunc
// CHECK: fpext
func.func @casts(%wide: f64, %narrow: f32) -> (f32, f64) {
  %0 = arith.truncf %wide : f64 to f32
  %1 = arith.extf %narrow fastmath<fast> : f32 to f64
  return %0, %1 : f32, f64
}
