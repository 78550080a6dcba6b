// Loops that were interchanged or tiled by hand are kept, and what is inside them is planned.
// RUN: polymlir-opt %s --convert-loops-to-poly > %t
// RUN: sed '/poly.run/s/\[(i0), (i1), (i2)\]/[(i1), (i0), (i2)]/' %t | polymlir-opt --poly-schedule=cpu=haswell \
// RUN:   | FileCheck %s --check-prefix=INTERCHANGED
// INTERCHANGED: poly.run "{ S0[i0, i1, i2] -> [(i1), {{.*}}((i2) mod 4)] }"
// RUN: sed -e '/poly.run/s/\[(i0), (i1), (i2)\]\(.*\)/[floor(i0 \/ 10), i0, i1, i2]\1 }/' \
// RUN:   -e 's/poly.run/poly.loop { poly.run/' %t | polymlir-opt --poly-schedule=cpu=haswell \
// RUN:   | FileCheck %s --check-prefix=TILED
// TILED: poly.run "{ S0[i0, i1, i2] -> [(floor((i0)/10)), {{.*}}((i2) mod 4)] }"
func.func @double(%a: memref<64x64x64xf64>, %b: memref<63x63x63xf64>) {
  affine.for %i = 0 to 60 {
    affine.for %j = 0 to 60 {
      affine.for %k = 0 to 60 {
        %0 = affine.load %a[%i, %j, %k] : memref<64x64x64xf64>
        %1 = arith.addf %0, %0 : f64
        affine.store %1, %b[%i, %j, %k] : memref<63x63x63xf64>
      }
    }
  }
  return
}
