// RUN: polymlir-opt %s --poly-apply-float-mode \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT,FLAGS
// RUN: polymlir-opt %s --poly-apply-float-mode=fp=contract \
// RUN:   | FileCheck %s --check-prefixes=CHECK,CONTRACT,FLAGS
// RUN: polymlir-opt %s --poly-apply-float-mode=fp=fast \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FAST --implicit-check-not=nnan \
// RUN:     --implicit-check-not=ninf --implicit-check-not=nsz
// RUN: polymlir-opt %s --poly-apply-float-mode="fp=contract fma=false" \
// RUN:   | FileCheck %s --check-prefixes=CHECK,STRICT --implicit-check-not=math.fma
// RUN: not polymlir-opt %s --polymlir-optimize=fp=loose 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG

// WRONG: fp option: {{.*}}'loose'

// CHECK-LABEL: func @differences
// STRICT-NOT: math.fma
// CONTRACT: %[[C:.*]] = arith.negf %arg2
// CONTRACT: math.fma %arg0, %arg1, %[[C]] : f64
// CONTRACT: %[[A:.*]] = arith.negf %arg0
// CONTRACT: math.fma %[[A]], %arg1, %arg2 : f64
// FAST: math.fma {{.*}} fastmath<reassoc,arcp,contract,afn>
func.func @differences(%a: f64, %b: f64, %c: f64) -> (f64, f64) {
  %0 = arith.mulf %a, %b : f64
  %1 = arith.subf %0, %c : f64
  %2 = arith.mulf %a, %b : f64
  %3 = arith.subf %c, %2 : f64
  return %1, %3 : f64, f64
}

// CHECK-LABEL: func @two_products
// CONTRACT: %[[RIGHT:.*]] = arith.mulf %arg2, %arg2
// CONTRACT: math.fma %arg0, %arg1, %[[RIGHT]]
func.func @two_products(%a: f32, %b: f32, %c: f32) -> f32 {
  %0 = arith.mulf %a, %b : f32
  %1 = arith.mulf %c, %c : f32
  %2 = arith.addf %0, %1 : f32
  return %2 : f32
}

// CHECK-LABEL: func @shared_or_narrow
// CHECK-NOT: math.fma
func.func @shared_or_narrow(%a: f64, %h: f16) -> (f64, f64, f16) {
  %0 = arith.mulf %a, %a : f64
  %1 = arith.addf %0, %a : f64
  %2 = arith.mulf %h, %h : f16
  %3 = arith.addf %2, %h : f16
  return %0, %1, %3 : f64, f64, f16
}

// CHECK-LABEL: func @own_flags
// FLAGS: math.fma
func.func @own_flags(%a: f64) -> f64 {
  %0 = arith.mulf %a, %a fastmath<contract> : f64
  %1 = arith.addf %a, %0 fastmath<contract> : f64
  return %1 : f64
}

// CHECK-LABEL: func @skipped
// CHECK-NOT: {{math.fma|fastmath}}
func.func @skipped(%a: f64) -> f64 attributes {polymlir.skip} {
  %0 = arith.mulf %a, %a : f64
  %1 = arith.addf %a, %0 : f64
  return %1 : f64
}

// CHECK-LABEL: func @divisions
// FAST: %[[R:.*]] = arith.divf %{{.*}}, %arg1
// CHECK: affine.for
// FLAGS-COUNT-2: arith.divf
// FAST: arith.mulf %{{.*}}, %[[R]]
// FAST: arith.divf
func.func @divisions(%x: memref<8xf64>, %d: f64) {
  affine.for %i = 0 to 8 {
    %0 = affine.load %x[%i] : memref<8xf64>
    %1 = arith.divf %0, %d : f64
    %2 = arith.divf %d, %1 : f64
    affine.store %2, %x[%i] : memref<8xf64>
  }
  return
}
