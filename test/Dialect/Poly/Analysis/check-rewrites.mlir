// The checker follows ops that are hoisted, and writes that become selects.

// RUN: polymlir-opt %s --convert-loops-to-poly --poly-hoist-loads --poly-select-writes \
// RUN:   --poly-check > %t
// RUN: FileCheck %s < %t
// RUN: polymlir-opt %s --polymlir-optimize=check=true 2>&1 >/dev/null | count 0

// RUN: sed 's/arith.minsi/arith.maxsi/' %t \
// RUN:   | not polymlir-opt --poly-check 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: sed -E 's/select (%[0-9]+), (%[0-9]+), (%[0-9]+) : f32/select \1, \3, \2 : f32/' %t \
// RUN:   | not polymlir-opt --poly-check 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: sed '0,/arith.divsi/s//arith.remsi/' %t \
// RUN:   | not polymlir-opt --poly-check 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: error: {{.*}}S{{[0-9]}}[

// CHECK-LABEL: @hoisted
// CHECK: arith.divsi
// CHECK: poly.stmt
func.func @hoisted(%a: memref<8xi32>, %b: memref<8xi32>, %k: i32) {
  affine.for %i = 0 to 8 {
    %0 = affine.load %b[0] : memref<8xi32>
    %1 = arith.addi %0, %k overflow<nsw> : i32
    %2 = arith.divsi %1, %k : i32
    %3 = arith.shli %2, %k : i32
    affine.store %3, %a[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: @least
// CHECK: arith.minsi
func.func @least(%a: memref<8x8xi32>, %y: memref<8xi32>, %start: i32) {
  affine.for %i = 0 to 8 {
    affine.store %start, %y[%i] : memref<8xi32>
    affine.for %k = 0 to 8 {
      %new = affine.load %a[%i, %k] : memref<8x8xi32>
      %old = affine.load %y[%i] : memref<8xi32>
      %less = arith.cmpi sgt, %old, %new : i32
      scf.if %less {
        affine.store %new, %y[%i] : memref<8xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: @least_float
// CHECK: arith.select
func.func @least_float(%a: memref<8x8xf32>, %y: memref<8xf32>, %start: f32) {
  affine.for %i = 0 to 8 {
    affine.store %start, %y[%i] : memref<8xf32>
    affine.for %k = 0 to 8 {
      %new = affine.load %a[%i, %k] : memref<8x8xf32>
      %old = affine.load %y[%i] : memref<8xf32>
      %less = arith.cmpf olt, %new, %old : f32
      scf.if %less {
        affine.store %new, %y[%i] : memref<8xf32>
      }
    }
  }
  return
}

// Only one iteration is defined, so the array may be taken for a scalar.
func.func @one_element(%a: memref<1xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<1xf32>
    %0 = affine.load %a[%i] : memref<1xf32>
    %1 = math.exp %0 : f32
    affine.store %1, %a[%i] : memref<1xf32>
  }
  return
}
