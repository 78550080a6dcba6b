// RUN: not polymlir-opt %s 2>&1 | FileCheck %s
// CHECK: error: {{.*}}name

func.func @kernel(%n: index) {
  poly.scop {
    poly.param "1" = %n
    poly.schedule {
    }
  } original {
  }
  return
}
