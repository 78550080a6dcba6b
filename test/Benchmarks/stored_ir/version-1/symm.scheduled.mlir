module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: f64, %arg3: f64, %arg4: memref<?x?xf64>, %arg5: memref<?x?xf64>, %arg6: memref<?x?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.array "A0" = %arg4 : memref<?x?xf64>
      poly.array "A1" = %arg6 : memref<?x?xf64>
      poly.array "A2" = %arg5 : memref<?x?xf64>
      poly.local "L1" rank 2 : f64
      poly.stmt "[p0, p1] -> { S0[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        poly.write %cst to "[p0, p1] -> { S0[i0, i1] -> L1[(i0), (i1)] }" : f64
      }
      poly.local "P1" rank 5 : f64
      poly.local "P0" rank 6 : f64
      poly.stmt "[p0, p1] -> { S3[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %0 = poly.read "{ S3[i0, i1] -> A0[(i0), (i1)] }" : f64
        %1 = arith.mulf %arg3, %0 : f64
        %2 = poly.read "{ S3[i0, i1] -> A1[(i0), (i1)] }" : f64
        %3 = arith.mulf %arg2, %2 : f64
        %4 = poly.read "{ S3[i0, i1] -> A2[(i0), (i0)] }" : f64
        %5 = arith.mulf %3, %4 : f64
        %6 = arith.addf %1, %5 : f64
        %7 = poly.read "[p0, p1] -> { S3[i0, i1] -> L1[(i0), (i1)] }" : f64
        %8 = arith.mulf %arg2, %7 : f64
        %9 = arith.addf %6, %8 : f64
        poly.write %9 to "{ S3[i0, i1] -> A0[(i0), (i1)] }" : f64
      }
      poly.stmt "[p0, p1] -> { C0[i0, i1, i2, i3, i4, i5] : 384i0 < p0 and i3 >= 128i2 and 0 <= i3 <= 127 + 128i2 and i3 <= 382 + 384i0 and i3 <= -2 + p0 and i5 >= 128i1 - 8i4 and i5 >= 0 and -8i4 <= i5 <= 7 and i5 <= 127 + 128i1 - 8i4 and i5 < p1 - 8i4 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index):
        %0 = poly.read "[p0, p1] -> { C0[i0, i1, i2, i3, i4, i5] -> A1[(i3), (8i4 + i5)] }" : f64
        poly.write %0 to "[p0, p1] -> { C0[i0, i1, i2, i3, i4, i5] -> P0[(i0), (i1), (i2), (i4), (i3), (i5)] }" : f64
      }
      poly.stmt "[p0, p1] -> { S4[i0, i1, i2] : i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < i0 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index):
        %0 = poly.read "[p0, p1] -> { S4[i0, i1, i2] -> L1[(i0), (i1)] }" : f64
        %1 = poly.read "[p0, p1] -> { S4[i0, i1, i2] -> P0[(floor((i0)/384)), (floor((i1)/128)), (floor((i2)/128)), (floor((i1)/8)), (i2), ((i1) mod 8)] }" : f64
        %2 = poly.read "[p0, p1] -> { S4[i0, i1, i2] -> A2[(i0), (i2)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "[p0, p1] -> { S4[i0, i1, i2] -> L1[(i0), (i1)] }" : f64
      }
      poly.stmt "[p0, p1] -> { C1[i0, i1, i2, i3, i4] : i2 > 128i1 and 0 < i2 <= 128 + 128i1 and i2 < p0 and i4 >= 128i0 - 8i3 and i4 >= 0 and -8i3 <= i4 <= 7 and i4 <= 127 + 128i0 - 8i3 and i4 < p1 - 8i3 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
        %0 = poly.read "[p0, p1] -> { C1[i0, i1, i2, i3, i4] -> A1[(i2), (8i3 + i4)] }" : f64
        %1 = arith.mulf %arg2, %0 : f64
        poly.write %1 to "[p0, p1] -> { C1[i0, i1, i2, i3, i4] -> P1[(i0), (i1), (i3), (i2), (i4)] }" : f64
      }
      poly.local "P2" rank 6 : f64
      poly.stmt "[p0, p1] -> { C2[i0, i1, i2, i3, i2, i5] : i0 >= 0 and 128i0 < p1 and 128i1 < i3 <= 128 + 128i1 and i3 < p0 and i5 >= 0 and -6i2 <= i5 < -6i2 + i3 and i5 <= 5 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index):
        %0 = poly.read "[p0, p1] -> { C2[i0, i1, i2, i3, i4, i5] -> A2[(i3), (6i4 + i5)] }" : f64
        poly.write %0 to "[p0, p1] -> { C2[i0, i1, i2, i3, i4, i5] -> P2[(i0), (i1), (i2), (i4), (i3), (i5)] }" : f64
      }
      poly.stmt "[p0, p1] -> { S6[i0, i1, i2] : i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < i0 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index):
        %0 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> A0[(i2), (i1)] }" : f64
        %1 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> P1[(floor((i1)/128)), (floor((-1 + i0)/128)), (floor((i1)/8)), (i0), ((i1) mod 8)] }" : f64
        %2 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> P2[(floor((i1)/128)), (floor((-1 + i0)/128)), (floor((i2)/6)), (floor((i2)/6)), (i0), ((i2) mod 6)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "[p0, p1] -> { S6[i0, i1, i2] -> A0[(i2), (i1)] }" : f64
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(4) {
                  poly.run "[p0, p1] -> { S0[i0, i1] -> [(floor((i0)/384)), (i0), (floor((i1)/16)), (floor((i1)/4) - 4*floor((i1)/16)), ((i1) mod 4)] }"
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop {
                poly.loop {
                  poly.loop {
                    poly.loop unroll(2) {
                      poly.loop vector(4) {
                        poly.run "[p0, p1] -> { C0[i0, i1, i2, i3, i4, i5] -> [(i0), (i1), (i2), (i3), (i4), (floor((i5)/8)), (floor((i5)/4) - 2*floor((i5)/8)), ((i5) mod 4)] }"
                      }
                    }
                  }
                }
              }
              poly.loop {
                poly.loop {
                  poly.loop {
                    poly.loop unroll(6) {
                      poly.loop unroll(2) {
                        poly.loop vector(4) {
                          poly.run "[p0, p1] -> { S4[i0, i1, i2] -> [(floor((i0)/384)), (floor((i1)/128)), (floor((i2)/128)), (floor((i0)/6) - 64*floor((i0)/384)), (floor((i1)/8)), (i2), ((i0) mod 6), (floor((i1)/4) - 2*floor((i1)/8)), ((i1) mod 4)] }"
                        }
                      }
                    }
                  }
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop vector(4) {
                poly.run "[p0, p1] -> { S3[i0, i1] -> [(floor((i0)/384)), (i0), (floor((i1)/4)), ((i1) mod 4)] }"
              }
            }
          }
        }
        poly.loop {
          poly.loop {
            poly.loop parallel {
              poly.loop {
                poly.loop {
                  poly.loop unroll(2) {
                    poly.loop vector(4) {
                      poly.run "[p0, p1] -> { C1[i0, i1, i2, i3, i4] -> [(i0), (i1), (i2), (i3), (floor((i4)/8)), (floor((i4)/4) - 2*floor((i4)/8)), ((i4) mod 4)] }"
                    }
                  }
                }
              }
            }
            poly.loop parallel {
              poly.loop {
                poly.loop {
                  poly.loop unroll(2) {
                    poly.loop vector(4) {
                      poly.run "[p0, p1] -> { C2[i0, i1, i2, i3, i4, i5] -> [(i0), (i1), (i2), (i3), (floor((i5)/8)), (floor((i5)/4) - 2*floor((i5)/8)), ((i5) mod 4)] }"
                    }
                  }
                }
              }
              poly.loop {
                poly.loop {
                  poly.loop unroll(6) {
                    poly.loop unroll(2) {
                      poly.loop vector(4) {
                        poly.run "[p0, p1] -> { S6[i0, i1, i2] -> [(floor((i1)/128)), (floor((-1 + i0)/128)), (floor((i2)/6)), (floor((i1)/8)), (i0), ((i2) mod 6), (floor((i1)/4) - 2*floor((i1)/8)), ((i1) mod 4)] }"
                      }
                    }
                  }
                }
              }
            }
          }
        }
      }
    } original {
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        scf.for %arg8 = %c0 to %arg1 step %c1 {
          %0 = scf.for %arg9 = %c0 to %arg7 step %c1 iter_args(%arg10 = %cst) -> (f64) {
            %10 = memref.load %arg4[%arg9, %arg8] : memref<?x?xf64>
            %11 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf64>
            %12 = arith.mulf %arg2, %11 : f64
            %13 = memref.load %arg5[%arg7, %arg9] : memref<?x?xf64>
            %14 = arith.mulf %12, %13 : f64
            %15 = arith.addf %10, %14 : f64
            memref.store %15, %arg4[%arg9, %arg8] : memref<?x?xf64>
            %16 = memref.load %arg6[%arg9, %arg8] : memref<?x?xf64>
            %17 = memref.load %arg5[%arg7, %arg9] : memref<?x?xf64>
            %18 = arith.mulf %16, %17 : f64
            %19 = arith.addf %arg10, %18 : f64
            scf.yield %19 : f64
          }
          %1 = memref.load %arg4[%arg7, %arg8] : memref<?x?xf64>
          %2 = arith.mulf %arg3, %1 : f64
          %3 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf64>
          %4 = arith.mulf %arg2, %3 : f64
          %5 = memref.load %arg5[%arg7, %arg7] : memref<?x?xf64>
          %6 = arith.mulf %4, %5 : f64
          %7 = arith.addf %2, %6 : f64
          %8 = arith.mulf %arg2, %0 : f64
          %9 = arith.addf %7, %8 : f64
          memref.store %9, %arg4[%arg7, %arg8] : memref<?x?xf64>
        }
      }
    } {notes = [["gave each iteration its own copy of a scalar", "fused in strips of 384", "threaded along loop 1 where there is enough work", "vectorised along loop 2 (4 lanes)", "vectorised along loop 2 (4 lanes), tiled for the caches, with a 6x8 register tile", "operands packed", "threaded along loop 3 where there is enough work"]]}
    return
  }
}

