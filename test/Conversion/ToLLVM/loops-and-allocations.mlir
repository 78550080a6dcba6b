// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s --match-full-lines

// 100,000 iterations with 8 KiB each would overflow the stack.
func.func @threads(%out: memref<?xi64>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c1024 = arith.constant 1024 : index
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) {
        %scratch = memref.alloca() : memref<1024xi64>
        %at = arith.remui %i, %c1024 : index
        %value = arith.index_cast %i : index to i64
        memref.alloca_scope {
          %sized = memref.alloca(%n) : memref<?xi8>
          scf.for %j = %c0 to %c4 step %c1 {
            memref.store %value, %scratch[%j] : memref<1024xi64>
          }
        }
        memref.store %value, %scratch[%at] : memref<1024xi64>
        %x = memref.load %scratch[%c1] : memref<1024xi64>
        memref.store %x, %out[%i] : memref<?xi64>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

func.func @allocation_fails(%n: index) -> i1 {
  %c0 = arith.constant 0 : index
  %buffer = memref.alloc(%n) {alignment = 64} : memref<?xi8>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<?xi8> -> index
  // Printing the address keeps LLVM from deleting the allocation.
  vector.print %address : index
  %failed = arith.cmpi eq, %address, %c0 : index
  memref.dealloc %buffer : memref<?xi8>
  return %failed : i1
}

func.func @main() {
  %n = arith.constant 100000 : index
  %out = memref.alloc(%n) : memref<?xi64>
  func.call @threads(%out, %n) : (memref<?xi64>, index) -> ()
  scf.forall (%i) in (%n) {
    %x = memref.load %out[%i] : memref<?xi64>
    %twice = arith.addi %x, %x : i64
    memref.store %twice, %out[%i] : memref<?xi64>
  }
  %sum = affine.parallel (%i) = (0) to (symbol(%n)) reduce ("addi") -> i64 {
    %x = affine.load %out[%i] : memref<?xi64>
    affine.yield %x : i64
  }
  // CHECK: 9999900000
  vector.print %sum : i64
  memref.dealloc %out : memref<?xi64>

  // CHECK-NEXT: 0
  // CHECK-NEXT: 1
  %exabyte = arith.constant 1152921504606846976 : index
  %failed = func.call @allocation_fails(%exabyte) : (index) -> i1
  vector.print %failed : i1
  return
}
