// RUN: polymlir-opt %s --polymlir-lower-to-llvm --verify-diagnostics

func.func @structured(%x: f32, %a: memref<?xf32>) {
  // expected-error @below {{cannot lower 'linalg.fill' to the LLVM dialect}}
  // expected-note @below {{converted to loops}}
  linalg.fill ins(%x : f32) outs(%a : memref<?xf32>)
  return
}
