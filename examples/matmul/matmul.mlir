// A matrix product as a person writes it: run-time sizes, a scalar for the sum,
// and no promise that the arrays do not overlap.
func.func @matmul(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>)
    attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %rows = memref.dim %c, %c0 : memref<?x?xf64>
  %columns = memref.dim %c, %c1 : memref<?x?xf64>
  %depth = memref.dim %a, %c1 : memref<?x?xf64>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to %columns {
      %total = affine.for %k = 0 to %depth iter_args(%sum = %zero) -> f64 {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %b[%k, %j] : memref<?x?xf64>
        %product = arith.mulf %x, %y : f64
        %next = arith.addf %sum, %product : f64
        affine.yield %next : f64
      }
      affine.store %total, %c[%i, %j] : memref<?x?xf64>
    }
  }
  return
}
