// RUN: polymlir-opt %s --convert-loops-to-poly --poly-print-instances=size=2 \
// RUN:   -o /dev/null | FileCheck %s
// RUN: polymlir-opt %s --convert-loops-to-poly \
// RUN:   --poly-print-instances="size=2 output=%t.json" -o /dev/null
// RUN: FileCheck %s < %t.json
// RUN: not polymlir-opt %s --poly-print-instances=size=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL
// RUN: not polymlir-opt %s --convert-loops-to-poly \
// RUN:   --poly-print-instances=size=100000 2>&1 | FileCheck %s --check-prefix=LARGE

// SMALL: error: size must be at least 1, not 0
// LARGE: error: 'poly.scop' op has too many instances to print at size 100000

// CHECK: {"regions":[{"clipped":false,"dependences":[
// CHECK-SAME: {"array":"A0","kind":"flow","sink":1,"source":0}
// CHECK-SAME: {"array":"A0","kind":"anti","sink":2,"source":1}
// CHECK-SAME: {"array":"A0","kind":"flow","sink":3,"source":2}
// CHECK-SAME: {"array":"A0","kind":"output","sink":3,"source":1}
// CHECK-SAME: {"array":"A0","kind":"flow","sink":4,"source":3}
// CHECK-SAME: "function":"triangle","instances":[
// CHECK-SAME: {"counters":[0],"run":0,"statement":"S0","time":[0]}
// CHECK-SAME: {"counters":[0,0],"run":1,"statement":"S1","time":[0,0]}
// CHECK-SAME: {"counters":[1],"run":0,"statement":"S0","time":[1]}
// CHECK-SAME: {"counters":[1,0],"run":1,"statement":"S1","time":[1,0]}
// CHECK-SAME: {"counters":[1,1],"run":1,"statement":"S1","time":[1,1]}
func.func @triangle(%n: index, %x: memref<?xf64>, %v: f64) {
  affine.for %i = 0 to %n {
    affine.store %v, %x[0] : memref<?xf64>
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      %0 = affine.load %x[%j] : memref<?xf64>
      affine.store %0, %x[%j + 1] : memref<?xf64>
    }
  }
  return
}

// CHECK-SAME: {"clipped":true,"dependences":[],"function":"fixed","instances":[
// CHECK-SAME: {"counters":[5],"run":0,"statement":"S0","time":[5]},
// CHECK-SAME: {"counters":[6],"run":0,"statement":"S0","time":[6]}],
// CHECK-SAME: "runs":[{"line":[[#@LINE+3]],"loops":["serial"],"statement":"S0","writes":"A0"}]}],"size":2}
func.func @fixed(%x: memref<1000xf64>, %v: f64) {
  affine.for %i = 5 to 1000 {
    affine.store %v, %x[%i] : memref<1000xf64>
  }
  return
}
