// Transposes and a broadcast.
// RUN: %check-linalg
// CHECK-COUNT-3: remark:

!a = memref<37x67xf32>
!b = memref<67x37xf32>
!p = memref<5x17x19xf32>
!q = memref<19x5x17xf32>
!r = memref<37x3x67xf32>

func.func private @kernel(%a: !a, %b: !b, %p: !p, %q: !q, %r: !r) {
  linalg.transpose ins(%a : !a) outs(%b : !b) permutation = [1, 0]
  linalg.transpose ins(%p : !p) outs(%q : !q) permutation = [2, 0, 1]
  linalg.broadcast ins(%a : !a) outs(%r : !r) dimensions = [1]
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c17 = arith.constant 17 : index
  %c19 = arith.constant 19 : index
  %c37 = arith.constant 37 : index
  %c67 = arith.constant 67 : index
  %a_data = call @random2(%c37, %c67) : (index, index) -> memref<?x?xf32>
  %a = memref.cast %a_data : memref<?x?xf32> to !a
  %b_data = call @random2(%c67, %c37) : (index, index) -> memref<?x?xf32>
  %b = memref.cast %b_data : memref<?x?xf32> to !b
  %p_data = call @random3(%c5, %c17, %c19) : (index, index, index) -> memref<?x?x?xf32>
  %p = memref.cast %p_data : memref<?x?x?xf32> to !p
  %q_data = call @random3(%c19, %c5, %c17) : (index, index, index) -> memref<?x?x?xf32>
  %q = memref.cast %q_data : memref<?x?x?xf32> to !q
  %r_data = call @random3(%c37, %c3, %c67) : (index, index, index) -> memref<?x?x?xf32>
  %r = memref.cast %r_data : memref<?x?x?xf32> to !r
  call @kernel(%a, %b, %p, %q, %r) : (!a, !b, !p, !q, !r) -> ()
  call @print2(%b_data) : (memref<?x?xf32>) -> ()
  call @print3(%q_data) : (memref<?x?x?xf32>) -> ()
  call @print3(%r_data) : (memref<?x?x?xf32>) -> ()
  return
}
