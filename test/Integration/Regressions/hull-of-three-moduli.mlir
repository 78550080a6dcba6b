// isl's hull of a domain with three moduli took minutes.
// RUN: polymlir-opt %s --polymlir-optimize | FileCheck %s
// CHECK: func.func @kernel

func.func @kernel(%a: memref<?x?xi32>, %size: i32) {
  %n = arith.index_cast %size : i32 to index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : i32
  %c11 = arith.constant 11 : i32
  %c13 = arith.constant 13 : i32
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      memref.store %zero, %a[%i, %j] : memref<?x?xi32>
      %row = arith.index_cast %i : index to i32
      %column = arith.index_cast %j : index to i32
      %sum = arith.addi %row, %column : i32
      %r7 = arith.remsi %sum, %c7 : i32
      %r11 = arith.remsi %sum, %c11 : i32
      %r13 = arith.remsi %sum, %c13 : i32
      %by7 = arith.cmpi eq, %r7, %zero : i32
      %by11 = arith.cmpi eq, %r11, %zero : i32
      %by13 = arith.cmpi eq, %r13, %zero : i32
      %either = arith.select %by13, %true, %by7 : i1
      %any = arith.select %either, %true, %by11 : i1
      scf.if %any {
        memref.store %one, %a[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}
