// Neither size bounds the fused loop alone.
// RUN: polymlir-opt %s --polymlir-optimize=trace=true --polymlir-lower-to-llvm | %run | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="trace=true force=true" --polymlir-lower-to-llvm \
// RUN:   | %run | FileCheck %s

func.func @kernel(%a: memref<4xi32>, %b: memref<4xi32>, %n: index, %m: index) {
  affine.for %i = 0 to %n {
    %old = affine.load %a[%i] : memref<4xi32>
    %new = arith.addi %old, %old : i32
    affine.store %new, %a[%i] : memref<4xi32>
  }
  affine.for %j = 0 to %m {
    %value = affine.load %a[%j] : memref<4xi32>
    affine.store %value, %b[%j] : memref<4xi32>
  }
  return
}

memref.global "private" @a : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" @b : memref<4xi32> = dense<0>

func.func @main() attributes {polymlir.skip} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = memref.get_global @a : memref<4xi32>
  %b = memref.get_global @b : memref<4xi32>
  // CHECK: polymlir: optimised
  call @kernel(%a, %b, %c1, %c3) : (memref<4xi32>, memref<4xi32>, index, index) -> ()
  // CHECK-NEXT: polymlir: optimised
  call @kernel(%a, %b, %c3, %c1) : (memref<4xi32>, memref<4xi32>, index, index) -> ()
  // CHECK-NEXT: ( 4, 4, 6, 4 )
  %first = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %first : vector<4xi32>
  // CHECK-NEXT: ( 4, 2, 3, 0 )
  %second = vector.load %b[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %second : vector<4xi32>
  return
}
