// Softmax along rows, as upstream decomposes it.
// RUN: %check-linalg
// CHECK-COUNT-6: remark:

!x = memref<19x37xf32>
!y = memref<19x37xf32>
!row = memref<19xf32>
#element = affine_map<(i, j) -> (i, j)>
#by_row = {
  indexing_maps = [#element, affine_map<(i, j) -> (i)>, #element],
  iterator_types = ["parallel", "parallel"]
}

func.func private @kernel(%x: !x, %y: !y, %row: !row) {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  linalg.fill ins(%lowest : f32) outs(%row : !row)
  linalg.reduce { arith.maximumf } ins(%x : !x) outs(%row : !row) dimensions = [1]
  linalg.generic #by_row ins(%x, %row : !x, !row) outs(%y : !y) {
  ^bb0(%value: f32, %maximum: f32, %old: f32):
    %shifted = arith.subf %value, %maximum : f32
    %power = math.exp %shifted : f32
    linalg.yield %power : f32
  }
  linalg.fill ins(%zero : f32) outs(%row : !row)
  linalg.reduce { arith.addf } ins(%y : !y) outs(%row : !row) dimensions = [1]
  linalg.generic #by_row ins(%y, %row : !y, !row) outs(%y : !y) {
  ^bb0(%power: f32, %sum: f32, %old: f32):
    %share = arith.divf %power, %sum : f32
    linalg.yield %share : f32
  }
  return
}

func.func @main() {
  %c19 = arith.constant 19 : index
  %c37 = arith.constant 37 : index
  %x_data = call @random2(%c19, %c37) : (index, index) -> memref<?x?xf32>
  %x = memref.cast %x_data : memref<?x?xf32> to !x
  %y_data = call @random2(%c19, %c37) : (index, index) -> memref<?x?xf32>
  %y = memref.cast %y_data : memref<?x?xf32> to !y
  %row_data = call @random1(%c19) : (index) -> memref<?xf32>
  %row = memref.cast %row_data : memref<?xf32> to !row
  call @kernel(%x, %y, %row) : (!x, !y, !row) -> ()
  call @print2(%y_data) : (memref<?x?xf32>) -> ()
  return
}
