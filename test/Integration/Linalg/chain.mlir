// Two dense layers with a bias, an activation, a temporary and a residual copy.
// RUN: %check-linalg
// CHECK-COUNT-4: remark:

!x = memref<19x23xf32>
!w = memref<23x37xf32>
!bias = memref<37xf32>
!v = memref<37x23xf32>
!y = memref<19x23xf32>
!hidden = memref<19x37xf32>

func.func private @kernel(%x: !x, %w: !w, %bias: !bias, %v: !v, %y: !y) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %x, %c0 : !x
  %width = memref.dim %w, %c1 : !w
  %buffer = memref.alloc(%rows, %width) : memref<?x?xf32>
  %hidden = memref.cast %buffer : memref<?x?xf32> to !hidden
  linalg.broadcast ins(%bias : !bias) outs(%hidden : !hidden) dimensions = [0]
  linalg.matmul ins(%x, %w : !x, !w) outs(%hidden : !hidden)
  linalg.map ins(%hidden : !hidden) outs(%hidden : !hidden) (%value: f32, %old: f32) {
    %positive = arith.maximumf %value, %zero : f32
    linalg.yield %positive : f32
  }
  memref.copy %x, %y : !x to !y
  linalg.matmul ins(%hidden, %v : !hidden, !v) outs(%y : !y)
  memref.dealloc %hidden : !hidden
  return
}

func.func @main() {
  %c19 = arith.constant 19 : index
  %c23 = arith.constant 23 : index
  %c37 = arith.constant 37 : index
  %x_data = call @random2(%c19, %c23) : (index, index) -> memref<?x?xf32>
  %x = memref.cast %x_data : memref<?x?xf32> to !x
  %w_data = call @random2(%c23, %c37) : (index, index) -> memref<?x?xf32>
  %w = memref.cast %w_data : memref<?x?xf32> to !w
  %bias_data = call @random1(%c37) : (index) -> memref<?xf32>
  %bias = memref.cast %bias_data : memref<?xf32> to !bias
  %v_data = call @random2(%c37, %c23) : (index, index) -> memref<?x?xf32>
  %v = memref.cast %v_data : memref<?x?xf32> to !v
  %y_data = call @random2(%c19, %c23) : (index, index) -> memref<?x?xf32>
  %y = memref.cast %y_data : memref<?x?xf32> to !y
  call @kernel(%x, %w, %bias, %v, %y) : (!x, !w, !bias, !v, !y) -> ()
  call @print2(%y_data) : (memref<?x?xf32>) -> ()
  return
}
