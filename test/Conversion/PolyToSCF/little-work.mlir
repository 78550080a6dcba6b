// RUN: polymlir-opt %s --polymlir-optimize=trace=true --polymlir-lower-to-llvm | %run | FileCheck %s

// The outer loop quadruples its counter, so only the inner one is raised. It runs for 2, 8, 32, 128
// and 512 iterations.
// CHECK-COUNT-3: polymlir: original
// CHECK-COUNT-2: polymlir: optimised
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c1000 = arith.constant 1000 : index
  %a = memref.alloca() : memref<512xindex>
  scf.while (%n = %c2) : (index) -> index {
    %goes = arith.cmpi slt, %n, %c1000 : index
    scf.condition(%goes) %n : index
  } do {
  ^bb0(%n: index):
    scf.for %i = %c0 to %n step %c1 {
      memref.store %i, %a[%i] : memref<512xindex>
    }
    %next = arith.shli %n, %c2 : index
    scf.yield %next : index
  }
  return
}
