// RUN: %same-results

// isl's projections multiply these coefficients, and a bound would then overflow 64 bits.
func.func @f(%A: memref<?xi32>, %p: index, %q: index) {
  %x = arith.constant 7 : i32
  affine.for %i = 0 to 3 {
    affine.if affine_set<(i)[p, q] : (p - i * 8589934592 >= 0, i * 8589934593 - q >= 0)>(%i)[%p, %q] {
      affine.store %x, %A[%i] : memref<?xi32>
    }
  }
  return
}
func.func @main() {
  %n = arith.constant 4 : index
  %p = arith.constant 34359738368 : index
  %q = arith.constant 1000 : index
  %r = arith.constant 1073741824 : index
  %m = arith.constant -3221225472 : index
  %A = func.call @make(%n) : (index) -> memref<?xi32>
  func.call @f(%A, %r, %m) : (memref<?xi32>, index, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  func.call @f(%A, %p, %q) : (memref<?xi32>, index, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  return
}
