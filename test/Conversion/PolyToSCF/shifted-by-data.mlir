// RUN: cat %s %root/test/Inputs/buffers.mlir | polymlir-opt --polymlir-optimize=cpu=haswell \
// RUN:   | FileCheck %s --implicit-check-not=vector.gather
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A counter less a value that all lanes share is contiguous, in 32 bits too.
// CHECK: vector.maskedload
func.func @shift(%by: memref<?xi32>, %from: memref<?xi32>, %to: memref<?xi32>) {
  affine.for %i = 0 to 9 {
    affine.for %w = 0 to 1021 {
      %0 = affine.load %by[%i] : memref<?xi32>
      %1 = arith.index_cast %w : index to i32
      %fits = arith.cmpi sle, %0, %1 : i32
      scf.if %fits {
        %2 = arith.subi %1, %0 : i32
        %3 = arith.index_cast %2 : i32 to index
        %4 = memref.load %from[%3] : memref<?xi32>
        affine.store %4, %to[%i * 1021 + %w] : memref<?xi32>
      }
    }
  }
  return
}

// GUARD: polymlir: optimised
func.func @main() {
  %n = arith.constant 9189 : index
  %a = call @make(%n) : (index) -> memref<?xi32>
  %b = call @make(%n) : (index) -> memref<?xi32>
  call @shift(%a, %a, %b) : (memref<?xi32>, memref<?xi32>, memref<?xi32>) -> ()
  call @show(%b) : (memref<?xi32>) -> ()
  return
}
