// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule=force=true \
// RUN:   | FileCheck %s --implicit-check-not=fused

// Both nests sweep %x, but a fused loop would scan every strip from 0 to %far.
// CHECK: vectorised
func.func @far(%a: memref<97x64xf64>, %x: memref<97x64xf64>, %b: memref<97x64xf64>, %far: index) {
  affine.for %i = %far to affine_map<()[s] -> (s + 97)>()[%far] {
    affine.for %j = 0 to 64 {
      %0 = affine.load %x[%i - symbol(%far), %j] : memref<97x64xf64>
      affine.store %0, %a[%i - symbol(%far), %j] : memref<97x64xf64>
    }
  }
  affine.for %i = 0 to 97 {
    affine.for %j = 0 to 63 {
      %0 = affine.load %x[%i, %j] : memref<97x64xf64>
      affine.store %0, %b[%i, %j] : memref<97x64xf64>
    }
  }
  return
}
