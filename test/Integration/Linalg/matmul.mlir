// Products of matrices, of batches and of a matrix with a vector.
// RUN: %check-linalg
// CHECK-COUNT-4: remark:

!a = memref<37x29xf32>
!b = memref<29x67xf32>
!c = memref<37x67xf32>
!x = memref<29xf32>
!y = memref<37xf32>
!p = memref<3x9x11xf32>
!q = memref<3x11x17xf32>
!r = memref<3x9x17xf32>

func.func private @kernel(%a: !a, %b: !b, %c: !c, %x: !x, %y: !y, %p: !p, %q: !q, %r: !r) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : !c)
  linalg.matmul ins(%a, %b : !a, !b) outs(%c : !c)
  linalg.matvec ins(%a, %x : !a, !x) outs(%y : !y)
  linalg.batch_matmul ins(%p, %q : !p, !q) outs(%r : !r)
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %c11 = arith.constant 11 : index
  %c17 = arith.constant 17 : index
  %c29 = arith.constant 29 : index
  %c37 = arith.constant 37 : index
  %c67 = arith.constant 67 : index
  %a_data = call @random2(%c37, %c29) : (index, index) -> memref<?x?xf32>
  %a = memref.cast %a_data : memref<?x?xf32> to !a
  %b_data = call @random2(%c29, %c67) : (index, index) -> memref<?x?xf32>
  %b = memref.cast %b_data : memref<?x?xf32> to !b
  %c_data = call @random2(%c37, %c67) : (index, index) -> memref<?x?xf32>
  %c = memref.cast %c_data : memref<?x?xf32> to !c
  %x_data = call @random1(%c29) : (index) -> memref<?xf32>
  %x = memref.cast %x_data : memref<?xf32> to !x
  %y_data = call @random1(%c37) : (index) -> memref<?xf32>
  %y = memref.cast %y_data : memref<?xf32> to !y
  %p_data = call @random3(%c3, %c9, %c11) : (index, index, index) -> memref<?x?x?xf32>
  %p = memref.cast %p_data : memref<?x?x?xf32> to !p
  %q_data = call @random3(%c3, %c11, %c17) : (index, index, index) -> memref<?x?x?xf32>
  %q = memref.cast %q_data : memref<?x?x?xf32> to !q
  %r_data = call @random3(%c3, %c9, %c17) : (index, index, index) -> memref<?x?x?xf32>
  %r = memref.cast %r_data : memref<?x?x?xf32> to !r
  call @kernel(%a, %b, %c, %x, %y, %p, %q, %r) : (!a, !b, !c, !x, !y, !p, !q, !r) -> ()
  call @print2(%c_data) : (memref<?x?xf32>) -> ()
  call @print1(%y_data) : (memref<?xf32>) -> ()
  call @print3(%r_data) : (memref<?x?x?xf32>) -> ()
  return
}
