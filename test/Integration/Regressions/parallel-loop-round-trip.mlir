// The brace after `parallel` opens a region, not a dictionary.
// RUN: polymlir-opt %s | polymlir-opt | FileCheck %s
// CHECK: poly.loop parallel {

func.func @kernel() {
  poly.scop {
    poly.schedule {
      poly.loop parallel {
        poly.loop {
        }
      }
    }
  } original {
  }
  return
}
