// RUN: polymlir-opt %s --polymlir-lower-to-llvm > %t
// RUN: bash -c 'ulimit -s 8192 && %unoptimised-run < %t' | FileCheck %s --match-full-lines
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm > %t
// RUN: bash -c 'ulimit -s 8192 && %unoptimised-run < %t' | FileCheck %s --match-full-lines

// Each function needs less than 8 MiB of stack at any time, though its allocas add up to more.

func.func private @touch(%buffer: memref<?xi64>, %value: i64) -> i64 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  memref.store %value, %buffer[%c0] : memref<?xi64>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<?xi64> -> index
  %is_null = arith.cmpi eq, %address, %c0 : index
  cf.cond_br %is_null, ^print, ^exit
^print:
  vector.print %address : index
  cf.br ^exit
^exit:
  %result = memref.load %buffer[%c0] : memref<?xi64>
  return %result : i64
}

func.func @consecutive_scopes(%value: i64) {
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<600000xi64>
    %view = memref.cast %buffer : memref<600000xi64> to memref<?xi64>
    %result = func.call @touch(%view, %value) : (memref<?xi64>, i64) -> i64
    vector.print %result : i64
  }
  memref.alloca_scope {
    %buffer = memref.alloca() : memref<600000xi64>
    %view = memref.cast %buffer : memref<600000xi64> to memref<?xi64>
    %result = func.call @touch(%view, %value) : (memref<?xi64>, i64) -> i64
    vector.print %result : i64
  }
  return
}

func.func @branch_not_taken(%condition: i1, %value: i64) attributes {no_inline} {
  scf.if %condition {
    %buffer = memref.alloca() : memref<6000000xi64>
    %view = memref.cast %buffer : memref<6000000xi64> to memref<?xi64>
    %result = func.call @touch(%view, %value) : (memref<?xi64>, i64) -> i64
  }
  vector.print %value : i64
  return
}

func.func @large_and_dynamic_in_loop(%count: index, %value: i64) attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %total = affine.for %i = 0 to %count iter_args(%sum = %zero) -> i64 {
    %large = memref.alloca() : memref<100000xi64>
    %view = memref.cast %large : memref<100000xi64> to memref<?xi64>
    %dynamic = memref.alloca(%count) : memref<?xi64>
    %first = func.call @touch(%view, %value) : (memref<?xi64>, i64) -> i64
    %second = func.call @touch(%dynamic, %first) : (memref<?xi64>, i64) -> i64
    %next = arith.addi %sum, %second : i64
    affine.yield %next : i64
  }
  vector.print %total : i64
  return
}

func.func @recurse(%depth: i64) -> i64 attributes {no_inline} {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %is_last = arith.cmpi eq, %depth, %zero : i64
  %result = scf.if %is_last -> i64 {
    %buffer = memref.alloca() : memref<4096xi64>
    %view = memref.cast %buffer : memref<4096xi64> to memref<?xi64>
    %value = func.call @touch(%view, %one) : (memref<?xi64>, i64) -> i64
    scf.yield %value : i64
  } else {
    %next = arith.subi %depth, %one : i64
    %value = func.call @recurse(%next) : (i64) -> i64
    %mixed = arith.subi %depth, %value : i64
    scf.yield %mixed : i64
  }
  return %result : i64
}

func.func @main() {
  %false = arith.constant false
  %seven = arith.constant 7 : i64
  %count = arith.constant 5000 : index
  %depth = arith.constant 2000 : i64
  // CHECK: 7
  // CHECK-NEXT: 7
  call @consecutive_scopes(%seven) : (i64) -> ()
  // CHECK-NEXT: 7
  call @branch_not_taken(%false, %seven) : (i1, i64) -> ()
  // CHECK-NEXT: 35000
  call @large_and_dynamic_in_loop(%count, %seven) : (index, i64) -> ()
  // CHECK-NEXT: 1001
  %result = call @recurse(%depth) : (i64) -> i64
  vector.print %result : i64
  return
}
