// Upstream folds b + (a - b) to a for complex numbers, which changes the rounding.
// RUN: polymlir-opt %s --polymlir-lower-to-llvm | FileCheck %s
// CHECK: llvm.fsub
// CHECK: llvm.fadd

func.func @f(%a: complex<f64>, %b: complex<f64>) -> complex<f64> {
  %d = complex.sub %a, %b : complex<f64>
  %s = complex.add %b, %d : complex<f64>
  return %s : complex<f64>
}
