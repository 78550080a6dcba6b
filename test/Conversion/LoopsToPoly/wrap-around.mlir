// RUN: cat %s %root/test/Inputs/buffers.mlir \
// RUN:   | polymlir-opt --convert-loops-to-poly | FileCheck %s
// RUN: cat %s %root/test/Inputs/buffers.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly \
// RUN:   --convert-poly-to-scf="trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.out
// RUN: grep -v polymlir: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=GUARD --implicit-check-not=polymlir: < %t.out

// CHECK-LABEL: @shifted
// CHECK: poly.assume "[p0] -> {  : 0 <= p0 <= 246 }" reason "no integer wraps around"
// CHECK: poly.write {{.*}} invalid
func.func @shifted(%A: memref<?xi32>, %first: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c10 = arith.constant 10 : i32
  scf.for %i = %c0 to %c10 step %c1 : i32 {
    %sum = arith.addi %first, %i : i32
    %byte = arith.trunci %sum : i32 to i8
    %k = arith.index_castui %byte : i8 to index
    memref.store %i, %A[%k] : memref<?xi32>
  }
  return
}

// This one always wraps, so the wrap is part of the model.
// CHECK-LABEL: @ring
// CHECK-NOT: poly.assume
// CHECK:     poly.write %{{.*}} to "{ S0[i0] -> A0[{{.*(mod 256|/256)}}
func.func @ring(%A: memref<?xi32>) {
  affine.for %i = 0 to 300 {
    %v = arith.index_cast %i : index to i32
    %byte = arith.trunci %v : i32 to i8
    %k = arith.index_castui %byte : i8 to index
    memref.store %v, %A[%k] : memref<?xi32>
  }
  return
}

// One unsigned comparison tests both ends of a range.
// CHECK-LABEL: @in_range
// CHECK-NOT: poly.assume
// CHECK:     poly.stmt "{ S0[i0] : 3 <= i0 <= 7 }"
func.func @in_range(%A: memref<?xi32>, %x: i32) {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  affine.for %i = 0 to 20 {
    %k = arith.subi %i, %c3 : index
    %inside = arith.cmpi ult, %k, %c5 : index
    scf.if %inside {
      memref.store %x, %A[%k] : memref<?xi32>
    }
  }
  return
}

// Truncation towards zero, on both sides of it.
// CHECK-LABEL: @truncates
// CHECK-NOT: indirect
// CHECK:     original
func.func @truncates(%A: memref<?xi32>) {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  affine.for %i = -8 to 8 {
    %q = arith.divsi %i, %c3 : index
    %r = arith.remsi %i, %c3 : index
    %row = arith.muli %q, %c9 : index
    %sum = arith.addi %row, %r : index
    %k = affine.apply affine_map<() -> (40)>()
    %place = arith.addi %sum, %k : index
    %v = arith.index_cast %i : index to i32
    memref.store %v, %A[%place] : memref<?xi32>
  }
  return
}

// The quotient is a parameter. The original does not divide when %n is zero.
// CHECK-LABEL: @divides
// CHECK: %[[QUOTIENT:.*]] = arith.divsi
// CHECK: poly.param "p1" = %[[QUOTIENT]]
// CHECK: poly.write %{{.*}} to "[p1] -> { S0[i0] -> A0[(p1 + i0)] }"
func.func @divides(%A: memref<?xi32>, %n: index, %a: index, %b: index, %x: i32) {
  affine.for %i = 0 to %n {
    %q = arith.divsi %a, %b : index
    %k = arith.addi %i, %q : index
    memref.store %x, %A[%k] : memref<?xi32>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %c256 = arith.constant 256 : index
  %m1 = arith.constant -1 : index
  %m2 = arith.constant -2 : index
  %m7 = arith.constant -7 : index
  %lowest = arith.constant -9223372036854775808 : index
  %fits = arith.constant 246 : i32
  %wraps = arith.constant 247 : i32
  %A = call @make(%c256) : (index) -> memref<?xi32>
  // GUARD: polymlir: optimised
  call @shifted(%A, %fits) : (memref<?xi32>, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD: polymlir: original
  call @shifted(%A, %wraps) : (memref<?xi32>, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD-COUNT-6: polymlir: optimised
  call @ring(%A) : (memref<?xi32>) -> ()
  call @in_range(%A, %fits) : (memref<?xi32>, i32) -> ()
  call @truncates(%A) : (memref<?xi32>) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  call @divides(%A, %c7, %m7, %m2, %wraps) : (memref<?xi32>, index, index, index, i32) -> ()
  call @divides(%A, %c0, %c7, %c0, %wraps) : (memref<?xi32>, index, index, index, i32) -> ()
  call @divides(%A, %c0, %lowest, %m1, %wraps) : (memref<?xi32>, index, index, index, i32) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  memref.dealloc %A : memref<?xi32>
  return
}
