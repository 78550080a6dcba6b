// RUN: polymlir-opt %s --convert-loops-to-poly > %t.raised
// RUN: polymlir-opt %t.raised --poly-forward-operands="report max-operations=10" \
// RUN:   --poly-map-scalars="report max-operations=10" 2> %t.remarks \
// RUN:   | FileCheck %s
// RUN: FileCheck %s --check-prefix=STOPPED < %t.remarks

// Wherever the quota runs out, the model is right.
// RUN: polymlir-opt %t.raised --poly-map-scalars=max-operations=2000 --poly-check
// RUN: polymlir-opt %t.raised --poly-map-scalars=max-operations=5000 --poly-check
// RUN: polymlir-opt %t.raised --poly-map-scalars=max-operations=9000 --poly-check

// RUN: sed "0,/poly.loop/s//poly.loop parallel/" %t.raised \
// RUN:   | polymlir-opt --poly-map-scalars=report -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SCHEDULED

// CHECK: poly.local "L0" rank 0
// STOPPED: operand forwarding exceeds the quota of 10 isl operations, which max-operations raises: forwarded=0
// STOPPED: scalar mapping exceeds the quota of 10 isl operations, which max-operations raises: mapped=0
// SCHEDULED: scalar mapping declined, as the region is already scheduled
func.func @sums(%n: index, %a: memref<?x?xf64>, %y: memref<?xf64>) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %a[%i, %k] : memref<?x?xf64>
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.store %sum, %y[%i] : memref<?xf64>
  }
  return
}
