// Convolutions with channels last and first, the second strided and dilated.
// RUN: %check-linalg
// CHECK-COUNT-2: remark:

!a = memref<2x9x11x5xf32>
!f = memref<3x3x5x17xf32>
!b = memref<2x7x9x17xf32>
!c = memref<1x3x11x41xf32>
!g = memref<4x3x3x2xf32>
!d = memref<1x4x4x20xf32>

func.func private @kernel(%a: !a, %f: !f, %b: !b, %c: !c, %g: !g, %d: !d) {
  linalg.conv_2d_nhwc_hwcf ins(%a, %f : !a, !f) outs(%b : !b)
  linalg.conv_2d_nchw_fchw {dilations = dense<2> : tensor<2xi64>, strides = dense<2> : tensor<2xi64>}
      ins(%c, %g : !c, !g) outs(%d : !d)
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c7 = arith.constant 7 : index
  %c9 = arith.constant 9 : index
  %c11 = arith.constant 11 : index
  %c17 = arith.constant 17 : index
  %c20 = arith.constant 20 : index
  %c41 = arith.constant 41 : index
  %a_data = call @random4(%c2, %c9, %c11, %c5) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %a = memref.cast %a_data : memref<?x?x?x?xf32> to !a
  %f_data = call @random4(%c3, %c3, %c5, %c17) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %f = memref.cast %f_data : memref<?x?x?x?xf32> to !f
  %b_data = call @random4(%c2, %c7, %c9, %c17) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %b = memref.cast %b_data : memref<?x?x?x?xf32> to !b
  %c_data = call @random4(%c1, %c3, %c11, %c41) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %c = memref.cast %c_data : memref<?x?x?x?xf32> to !c
  %g_data = call @random4(%c4, %c3, %c3, %c2) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %g = memref.cast %g_data : memref<?x?x?x?xf32> to !g
  %d_data = call @random4(%c1, %c4, %c4, %c20) : (index, index, index, index) -> memref<?x?x?x?xf32>
  %d = memref.cast %d_data : memref<?x?x?x?xf32> to !d
  call @kernel(%a, %f, %b, %c, %g, %d) : (!a, !f, !b, !c, !g, !d) -> ()
  call @print4(%b_data) : (memref<?x?x?x?xf32>) -> ()
  call @print4(%d_data) : (memref<?x?x?x?xf32>) -> ()
  return
}
