// Reductions along rows, along columns and along two dimensions of three.
// RUN: %check-linalg
// CHECK-COUNT-3: remark:

!a = memref<37x67xf32>
!rows = memref<37xf32>
!columns = memref<67xf32>
!p = memref<5x17x19xf32>
!middle = memref<17xf32>

func.func private @kernel(%a: !a, %rows: !rows, %columns: !columns, %p: !p, %middle: !middle) {
  linalg.reduce { arith.addf } ins(%a : !a) outs(%rows : !rows) dimensions = [1]
  linalg.reduce { arith.maximumf } ins(%a : !a) outs(%columns : !columns) dimensions = [0]
  linalg.reduce { arith.addf } ins(%p : !p) outs(%middle : !middle) dimensions = [0, 2]
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  %c17 = arith.constant 17 : index
  %c19 = arith.constant 19 : index
  %c37 = arith.constant 37 : index
  %c67 = arith.constant 67 : index
  %a_data = call @random2(%c37, %c67) : (index, index) -> memref<?x?xf32>
  %a = memref.cast %a_data : memref<?x?xf32> to !a
  %rows_data = call @random1(%c37) : (index) -> memref<?xf32>
  %rows = memref.cast %rows_data : memref<?xf32> to !rows
  %columns_data = call @random1(%c67) : (index) -> memref<?xf32>
  %columns = memref.cast %columns_data : memref<?xf32> to !columns
  %p_data = call @random3(%c5, %c17, %c19) : (index, index, index) -> memref<?x?x?xf32>
  %p = memref.cast %p_data : memref<?x?x?xf32> to !p
  %middle_data = call @random1(%c17) : (index) -> memref<?xf32>
  %middle = memref.cast %middle_data : memref<?xf32> to !middle
  call @kernel(%a, %rows, %columns, %p, %middle) : (!a, !rows, !columns, !p, !middle) -> ()
  call @print1(%rows_data) : (memref<?xf32>) -> ()
  call @print1(%columns_data) : (memref<?xf32>) -> ()
  call @print1(%middle_data) : (memref<?xf32>) -> ()
  return
}
