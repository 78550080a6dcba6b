// Pooling by maximum with a stride, and by sum.
// RUN: %check-linalg
// CHECK-COUNT-2: remark:

!a = memref<2x9x11x19xf32>
!window = memref<3x3xf32>
!b = memref<2x4x5x19xf32>
!c = memref<2x9x9x17xf32>

func.func private @kernel(%a: !a, %window: !window, %b: !b, %c: !c) {
  linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>}
      ins(%a, %window : !a, !window) outs(%b : !b)
  linalg.pooling_nchw_sum ins(%a, %window : !a, !window) outs(%c : !c)
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c9 = arith.constant 9 : index
  %c11 = arith.constant 11 : index
  %c17 = arith.constant 17 : index
  %c19 = arith.constant 19 : index
  %a_data = call @random4(%c2, %c9, %c11, %c19) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %a = memref.cast %a_data : memref<?x?x?x?xf32> to !a
  %window_data = call @random2(%c3, %c3) : (index, index) -> memref<?x?xf32>
  %window = memref.cast %window_data : memref<?x?xf32> to !window
  %b_data = call @random4(%c2, %c4, %c5, %c19) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %b = memref.cast %b_data : memref<?x?x?x?xf32> to !b
  %c_data = call @random4(%c2, %c9, %c9, %c17) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %c = memref.cast %c_data : memref<?x?x?x?xf32> to !c
  call @kernel(%a, %window, %b, %c) : (!a, !window, !b, !c) -> ()
  call @print4(%b_data) : (memref<?x?x?x?xf32>) -> ()
  call @print4(%c_data) : (memref<?x?x?x?xf32>) -> ()
  return
}
