// RUN: polymlir-opt %s --polymlir-optimize=check=true 2>&1 >/dev/null | count 0
// RUN: polymlir-opt %s --polymlir-optimize="check=true force=true" 2>&1 >/dev/null | count 0

// Neither outer loop reads what it has written, but as lanes inside the short loop, each would break a
// dependence.
func.func @output(%x: memref<10xf32> {llvm.noalias}, %y: memref<3xf32> {llvm.noalias}) {
  affine.for %i = 6 to 8 {
    affine.for %j = 0 to 3 {
      %0 = affine.load %y[%j] : memref<3xf32>
      affine.store %0, %x[%i + %j] : memref<10xf32>
    }
  }
  return
}
func.func @anti(%x: memref<4x101xf32>, %s: f32) {
  affine.for %i = 0 to 100 {
    affine.for %j = 1 to 4 {
      %0 = affine.load %x[%j - 1, %i + 1] : memref<4x101xf32>
      %1 = arith.addf %0, %s : f32
      affine.store %1, %x[%j, %i] : memref<4x101xf32>
    }
  }
  return
}
