// RUN: polymlir-opt %s --polymlir-optimize="cpu=icelake-server" \
// RUN:   | FileCheck %s --implicit-check-not=vector.masked

// LLVM never finishes reversing a masked load of one byte, so the last lane is moved as a scalar.
// CHECK: vector.load
// CHECK: memref.load
func.func @backwards(%x: memref<131xi8> {llvm.noalias}, %y: memref<129xi8> {llvm.noalias}) {
  affine.for %i = 0 to 129 {
    %0 = affine.load %x[128 - %i] : memref<131xi8>
    %1 = affine.load %x[130 - %i] : memref<131xi8>
    %2 = arith.addi %0, %1 : i8
    affine.store %2, %y[128 - %i] : memref<129xi8>
  }
  return
}
