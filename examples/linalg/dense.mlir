// A dense layer on tensors: out = max(input * weights + bias, 0).
func.func @dense(%input: tensor<?x256xf32>, %weights: tensor<256x128xf32>,
                 %bias: tensor<128xf32>, %out: memref<?x128xf32>)
    attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = tensor.dim %input, %c0 : tensor<?x256xf32>
  %empty = tensor.empty(%rows) : tensor<?x128xf32>
  %biased = linalg.broadcast ins(%bias : tensor<128xf32>) outs(%empty : tensor<?x128xf32>)
      dimensions = [0]
  %sum = linalg.matmul ins(%input, %weights : tensor<?x256xf32>, tensor<256x128xf32>)
      outs(%biased : tensor<?x128xf32>) -> tensor<?x128xf32>
  %result = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>],
                            iterator_types = ["parallel", "parallel"]}
      outs(%sum : tensor<?x128xf32>) {
  ^bb0(%x: f32):
    %positive = arith.maximumf %x, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<?x128xf32>
  bufferization.materialize_in_destination %result in restrict writable %out
      : (tensor<?x128xf32>, memref<?x128xf32>) -> ()
  return
}
