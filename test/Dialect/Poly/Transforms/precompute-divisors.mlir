// RUN: polymlir-opt %s --convert-loops-to-poly --poly-precompute-divisors | FileCheck %s

// The same program at each width, on every pair of edge values and random ones.
// DEFINE: %{type} = i64
// DEFINE: %{compare} = sed 's/!int = .*/!int = %{type}/' %s > %t.mlir \
// DEFINE:   && polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected \
// DEFINE:   && polymlir-opt %t.mlir --polymlir-optimize="force=true trace=true" \
// DEFINE:        --polymlir-lower-to-llvm | %run > %t.out \
// DEFINE:   && grep -q "polymlir: optimised" %t.out \
// DEFINE:   && grep -v "polymlir: optimised" %t.out | diff - %t.expected
// RUN: %{compare}
// REDEFINE: %{type} = i32
// RUN: %{compare}
// REDEFINE: %{type} = i8
// RUN: %{compare}

!int = i64

// CHECK-LABEL: @divide
// CHECK-COUNT-2: math.ctlz
// CHECK:         poly.stmt
// CHECK-NOT:     arith.{{.*(div|rem)}}
// CHECK:         original
func.func @divide(%in: memref<?x!int>, %out: memref<7x?x!int>, %n: index, %d: !int) {
  affine.for %i = 0 to %n {
    %v = affine.load %in[%i] : memref<?x!int>
    %0 = arith.divsi %v, %d : !int
    affine.store %0, %out[0, %i] : memref<7x?x!int>
    %1 = arith.remsi %v, %d : !int
    affine.store %1, %out[1, %i] : memref<7x?x!int>
    %2 = arith.floordivsi %v, %d : !int
    affine.store %2, %out[2, %i] : memref<7x?x!int>
    %3 = arith.ceildivsi %v, %d : !int
    affine.store %3, %out[3, %i] : memref<7x?x!int>
    %4 = arith.divui %v, %d : !int
    affine.store %4, %out[4, %i] : memref<7x?x!int>
    %5 = arith.remui %v, %d : !int
    affine.store %5, %out[5, %i] : memref<7x?x!int>
    %6 = arith.ceildivui %v, %d : !int
    affine.store %6, %out[6, %i] : memref<7x?x!int>
  }
  return
}

// CHECK-LABEL: @not_invariant
// CHECK: poly.stmt
// CHECK: arith.divsi
// CHECK: arith.remsi
// CHECK: poly.schedule
func.func @not_invariant(%A: memref<8xi32>, %x: i32) {
  %c7 = arith.constant 7 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %A[%i] : memref<8xi32>
    %q = arith.divsi %x, %v : i32
    %r = arith.remsi %q, %c7 : i32
    affine.store %r, %A[%i] : memref<8xi32>
  }
  return
}

func.func @main() attributes {polymlir.skip} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = arith.constant 512 : index
  %zero = arith.constant 0 : !int
  %one = arith.constant 1 : !int
  %minus = arith.constant -1 : !int
  %unit = arith.constant 1 : i128
  %factor = arith.constant 0x2360ED051FC65DA44385DF649FCCF645 : i128
  %half = arith.constant 64 : i128
  %prime = arith.constant 1000003 : i128
  %values = memref.alloc(%size) : memref<?x!int>
  %in = memref.alloc(%size) : memref<?x!int>
  %out = memref.alloc(%size) : memref<7x?x!int>
  // 2^k - 1, 2^k, 2^k + 1 and a random number of k bits, with their negations.
  affine.for %k = 0 to 64 iter_args(%power = %unit, %state = %factor) -> (i128, i128) {
    %random = arith.shrui %state, %half : i128
    %below = arith.subi %power, %unit : i128
    %above = arith.addi %power, %unit : i128
    %low = arith.andi %random, %below : i128
    %other = arith.ori %low, %power : i128
    %p0 = arith.trunci %below : i128 to !int
    %n0 = arith.subi %zero, %p0 : !int
    affine.store %p0, %values[%k * 8 + 0] : memref<?x!int>
    affine.store %n0, %values[%k * 8 + 1] : memref<?x!int>
    %p1 = arith.trunci %power : i128 to !int
    %n1 = arith.subi %zero, %p1 : !int
    affine.store %p1, %values[%k * 8 + 2] : memref<?x!int>
    affine.store %n1, %values[%k * 8 + 3] : memref<?x!int>
    %p2 = arith.trunci %above : i128 to !int
    %n2 = arith.subi %zero, %p2 : !int
    affine.store %p2, %values[%k * 8 + 4] : memref<?x!int>
    affine.store %n2, %values[%k * 8 + 5] : memref<?x!int>
    %p3 = arith.trunci %other : i128 to !int
    %n3 = arith.subi %zero, %p3 : !int
    affine.store %p3, %values[%k * 8 + 6] : memref<?x!int>
    affine.store %n3, %values[%k * 8 + 7] : memref<?x!int>
    %double = arith.addi %power, %power : i128
    %next = arith.muli %state, %factor : i128
    affine.yield %double, %next : i128, i128
  }
  affine.for %j = 0 to 512 {
    %d = affine.load %values[%j] : memref<?x!int>
    // The lowest value cannot be divided by -1, and nothing by zero.
    %isMinus = arith.cmpi eq, %d, %minus : !int
    affine.for %i = 0 to 512 {
      %v = affine.load %values[%i] : memref<?x!int>
      %odd = arith.ori %v, %one : !int
      %safe = arith.select %isMinus, %odd, %v : !int
      affine.store %safe, %in[%i] : memref<?x!int>
    }
    %isZero = arith.cmpi eq, %d, %zero : !int
    %n = arith.select %isZero, %c0, %size : index
    func.call @divide(%in, %out, %n, %d) : (memref<?x!int>, memref<7x?x!int>, index, !int) -> ()
    affine.for %op = 0 to 7 {
      %hash = scf.for %i = %c0 to %n step %c1 iter_args(%h = %unit) -> i128 {
        %v = memref.load %out[%op, %i] : memref<7x?x!int>
        %wide = arith.extui %v : !int to i128
        %mixed = arith.muli %h, %prime : i128
        %sum = arith.addi %mixed, %wide : i128
        scf.yield %sum : i128
      }
      %short = arith.trunci %hash : i128 to i64
      vector.print %short : i64
    }
  }
  memref.dealloc %values : memref<?x!int>
  memref.dealloc %in : memref<?x!int>
  memref.dealloc %out : memref<7x?x!int>
  return
}
