// RUN: polymlir-opt %s | polymlir-opt | FileCheck %s
// RUN: polymlir-opt %s --mlir-print-op-generic | polymlir-opt | FileCheck %s
// RUN: polymlir-opt %s --emit-bytecode | polymlir-opt | FileCheck %s

func.func @every_op(%n: index, %a: memref<?x?xf64>, %at: memref<?xindex>, %c: i1, %v: f64) -> f64 {
  // CHECK: %{{[a-z0-9]+}} = poly.scop -> f64 {
  %r = poly.scop -> f64 {
    // CHECK: poly.param "p0" = %{{[a-z0-9]+}}
    poly.param "p0" = %n
    // CHECK: poly.array "A0" = %{{[a-z0-9]+}} : memref<?x?xf64>
    poly.array "A0" = %a : memref<?x?xf64>
    // CHECK: poly.array "A1" = %{{[a-z0-9]+}} : memref<?xindex>
    poly.array "A1" = %at : memref<?xindex>
    // CHECK: %{{[a-z0-9]+}} = poly.preload %{{[a-z0-9]+}}[%{{[a-z0-9]+}}] when "[p0] -> { : p0 > 0 }" : memref<?xindex>
    %j = poly.preload %at[%n] when "[p0] -> { : p0 > 0 }" : memref<?xindex>
    // CHECK: poly.local "L0" rank 0 result 0 : f64
    poly.local "L0" rank 0 result 0 : f64
    // CHECK: poly.local "L1" rank 2 : complex<f32>
    poly.local "L1" rank 2 : complex<f32>
    // CHECK: poly.assume "[p0] -> { : p0 <= 127 }" reason "no integer wraps around"
    poly.assume "[p0] -> { : p0 <= 127 }" reason "no integer wraps around"
    // CHECK: poly.stmt "[p0] -> { S0[i] : 0 <= i < p0 }" invalid "[p0] -> { : p0 > 127 }" nest 0 {
    poly.stmt "[p0] -> { S0[i] : 0 <= i < p0 }" invalid "[p0] -> { : p0 > 127 }" nest 0 {
    ^bb0(%i: index):
      // CHECK: %{{[a-z0-9]+}} = poly.read "{ S0[i] -> A0[i, 0] }" indirect [1](%{{[a-z0-9]+}}) if %{{[a-z0-9]+}} invalid "[p0] -> { : p0 > 127 }" : f64
      %x = poly.read "{ S0[i] -> A0[i, 0] }" indirect [1](%j) if %c invalid "[p0] -> { : p0 > 127 }" : f64
      // CHECK: poly.write %{{[a-z0-9]+}} to "{ S0[i] -> A0[i, 1] : i < 4; S0[i] -> A0[i, 2] : i >= 4 }" if %{{[a-z0-9]+}} : f64
      poly.write %x to "{ S0[i] -> A0[i, 1] : i < 4; S0[i] -> A0[i, 2] : i >= 4 }" if %c : f64
    }
    // CHECK: poly.stmt "{ S1[] }" {
    poly.stmt "{ S1[] }" {
      // CHECK: poly.write %{{[a-z0-9]+}} to "{ S1[] -> L0[] }" : f64
      poly.write %v to "{ S1[] -> L0[] }" : f64
    }
    // CHECK: poly.schedule {
    poly.schedule {
      // CHECK: poly.loop parallel {
      poly.loop parallel {
        // CHECK: poly.loop unroll(2) {
        poly.loop unroll(2) {
          // CHECK: poly.loop vector(4) {
          poly.loop vector(4) {
            // CHECK: poly.run "{ S0[i] -> [floor(i / 8), floor(i / 4) mod 2, i mod 4] }" on "{ S0[i] : i < 64 }"
            poly.run "{ S0[i] -> [floor(i / 8), floor(i / 4) mod 2, i mod 4] }" on "{ S0[i] : i < 64 }"
          }
        }
      }
      // CHECK: poly.loop {
      poly.loop {
        // CHECK: poly.run "{ S0[i] -> [i] }" on "{ S0[i] : i >= 64 }"
        poly.run "{ S0[i] -> [i] }" on "{ S0[i] : i >= 64 }"
      }
      // CHECK: poly.run "{ S1[] -> [] }"
      poly.run "{ S1[] -> [] }"
    }
  } original {
    // CHECK: poly.yield %{{[a-z0-9]+}} : f64
    poly.yield %v : f64
  // CHECK: } {notes = {{\[\[}}"a note"]]}
  } {notes = [["a note"]]}
  return %r : f64
}
