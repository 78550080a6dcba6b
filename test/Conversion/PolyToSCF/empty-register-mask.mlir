// RUN: polymlir-opt %s --polymlir-optimize="cpu=haswell schedule=%S/Inputs/sixteen-lanes.mlir" \
// RUN:   | FileCheck %s

// Three of sixteen lanes run, and the read of C has a condition for all of them. That stays a
// branch, because LLVM would load the upper register of a combined mask whole.
// CHECK: scf.if %{{.*}} -> (vector<16xi32>)
// CHECK-NEXT: vector.maskedload
func.func @rotate(%B: memref<29x3xi32>, %C: memref<29x3xi32>, %n: index, %shift: index) {
  affine.for %i = 0 to %n {
    affine.for %k = 0 to 3 {
      %sum = arith.addi %i, %shift : index
      %row = arith.remui %sum, %n : index
      %x = memref.load %C[%row, %k] : memref<29x3xi32>
      affine.store %x, %B[%i, %k] : memref<29x3xi32>
    }
  }
  return
}
