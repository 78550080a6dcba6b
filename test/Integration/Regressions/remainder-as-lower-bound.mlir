// Upstream's folder for affine.for takes `i mod 2` to be 1 when `i` starts at 1.
// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm | %run | FileCheck %s
// CHECK: ( 0, 0, 7, 0, 7 )

memref.global "private" @a : memref<5xi32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %a = memref.get_global @a : memref<5xi32>
  affine.for %i = 1 to 5 {
    affine.for %j = affine_map<(i) -> (i mod 2)>(%i) to 1 {
      affine.store %seven, %a[%i] : memref<5xi32>
    }
  }
  %all = vector.load %a[%c0] : memref<5xi32>, vector<5xi32>
  vector.print %all : vector<5xi32>
  return
}
