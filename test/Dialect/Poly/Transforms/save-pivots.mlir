// RUN: polymlir-opt %s --convert-loops-to-poly --poly-save-pivots --poly-check | FileCheck %s

// Rows after the pivot see what its own turn made of it.
// CHECK-LABEL: @both_sides
// CHECK: poly.read {{.*}} -> L0[(i0), (0), (i2)] : i1 <= i0; {{.*}} -> L0[(i0), (1), (i2)] : i1 > i0
func.func @both_sides(%a: memref<64x64xi32>) {
  affine.for %k = 0 to 64 {
    affine.for %i = 0 to 64 {
      affine.for %j = 0 to 64 {
        %0 = affine.load %a[%i, %j] : memref<64x64xi32>
        %1 = affine.load %a[%k, %j] : memref<64x64xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %a[%i, %j] : memref<64x64xi32>
      }
    }
  }
  return
}

// A triangle can be tiled as it is.
// CHECK-LABEL: @below_only
// CHECK-NOT: poly.local
func.func @below_only(%a: memref<64x64xi32>) {
  affine.for %k = 0 to 64 {
    affine.for %i = affine_map<(k) -> (k + 1)>(%k) to 64 {
      affine.for %j = 0 to 64 {
        %0 = affine.load %a[%i, %j] : memref<64x64xi32>
        %1 = affine.load %a[%k, %j] : memref<64x64xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %a[%i, %j] : memref<64x64xi32>
      }
    }
  }
  return
}

// The pivot's turn reads its row backwards, half before and half after it has changed.
// CHECK-LABEL: @changes_in_its_turn
// CHECK-NOT: poly.local
func.func @changes_in_its_turn(%a: memref<64x64xi32>) {
  affine.for %k = 0 to 64 {
    affine.for %i = 0 to 64 {
      affine.for %j = 0 to 64 {
        %0 = affine.load %a[%i, %j] : memref<64x64xi32>
        %1 = affine.load %a[%k, 63 - %j] : memref<64x64xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %a[%i, %j] : memref<64x64xi32>
      }
    }
  }
  return
}
