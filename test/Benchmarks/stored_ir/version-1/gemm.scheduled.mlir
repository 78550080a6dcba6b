module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: index, %arg3: f64, %arg4: f64, %arg5: memref<?x?xf64>, %arg6: memref<?x?xf64>, %arg7: memref<?x?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.param "p2" = %arg2
      poly.array "A0" = %arg5 : memref<?x?xf64>
      poly.array "A1" = %arg6 : memref<?x?xf64>
      poly.array "A2" = %arg7 : memref<?x?xf64>
      poly.stmt "[p0, p1] -> { S0[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg8: index, %arg9: index):
        %0 = poly.read "{ S0[i0, i1] -> A0[(i0), (i1)] }" : f64
        %1 = arith.mulf %0, %arg4 : f64
        poly.write %1 to "{ S0[i0, i1] -> A0[(i0), (i1)] }" : f64
      }
      poly.local "P0" rank 5 : f64
      poly.stmt "[p0, p1, p2] -> { C0[i0, i1, i2, i3, i4] : p0 > 0 and i2 >= 128i1 and 0 <= i2 <= 127 + 128i1 and i2 < p2 and i4 >= 128i0 - 8i3 and i4 >= 0 and -8i3 <= i4 <= 7 and i4 <= 127 + 128i0 - 8i3 and i4 < p1 - 8i3 }" nest 0 {
      ^bb0(%arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index):
        %0 = poly.read "[p0, p1, p2] -> { C0[i0, i1, i2, i3, i4] -> A2[(i2), (8i3 + i4)] }" : f64
        poly.write %0 to "[p0, p1, p2] -> { C0[i0, i1, i2, i3, i4] -> P0[(i0), (i1), (i3), (i2), (i4)] }" : f64
      }
      poly.local "P1" rank 6 : f64
      poly.stmt "[p0, p1, p2] -> { C1[i0, i1, i2, i2, i4, i5] : i0 >= 0 and 128i0 < p1 and i4 >= 0 and -6i2 <= i4 <= 5 and i4 < p0 - 6i2 and i5 >= 128i1 and 0 <= i5 <= 127 + 128i1 and i5 < p2 }" nest 0 {
      ^bb0(%arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index, %arg13: index):
        %0 = poly.read "[p0, p1, p2] -> { C1[i0, i1, i2, i3, i4, i5] -> A1[(6i3 + i4), (i5)] }" : f64
        %1 = arith.mulf %arg3, %0 : f64
        poly.write %1 to "[p0, p1, p2] -> { C1[i0, i1, i2, i3, i4, i5] -> P1[(i0), (i1), (i2), (i3), (i4), (i5)] }" : f64
      }
      poly.stmt "[p0, p1, p2] -> { S3[i0, i1, i2] : 0 <= i0 < p0 and 0 <= i1 < p2 and 0 <= i2 < p1 }" nest 0 {
      ^bb0(%arg8: index, %arg9: index, %arg10: index):
        %0 = poly.read "[p0, p1, p2] -> { S3[i0, i1, i2] -> A0[(i0), (i2)] }" : f64
        %1 = poly.read "[p0, p1, p2] -> { S3[i0, i1, i2] -> P1[(floor((i2)/128)), (floor((i1)/128)), (floor((i0)/6)), (floor((i0)/6)), ((i0) mod 6), (i1)] }" : f64
        %2 = poly.read "[p0, p1, p2] -> { S3[i0, i1, i2] -> P0[(floor((i2)/128)), (floor((i1)/128)), (floor((i2)/8)), (i1), ((i2) mod 8)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "[p0, p1, p2] -> { S3[i0, i1, i2] -> A0[(i0), (i2)] }" : f64
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(4) {
                poly.run "[p0, p1, p2] -> { S0[i0, i1] -> [(i0), (floor((i1)/16)), (floor((i1)/4) - 4*floor((i1)/16)), ((i1) mod 4)] }"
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
                      poly.run "[p0, p1, p2] -> { C0[i0, i1, i2, i3, i4] -> [(i0), (i1), (i2), (i3), (floor((i4)/8)), (floor((i4)/4) - 2*floor((i4)/8)), ((i4) mod 4)] }"
                    }
                  }
                }
              }
            }
            poly.loop parallel {
              poly.loop {
                poly.loop {
                  poly.loop unroll(4) {
                    poly.loop vector(4) {
                      poly.run "[p0, p1, p2] -> { C1[i0, i1, i2, i3, i4, i5] -> [(i0), (i1), (i2), (i4), (-8i1 + floor((i5)/16)), (floor((i5)/4) - 4*floor((i5)/16)), ((i5) mod 4)] }"
                    }
                  }
                }
              }
              poly.loop {
                poly.loop {
                  poly.loop unroll(6) {
                    poly.loop unroll(2) {
                      poly.loop vector(4) {
                        poly.run "[p0, p1, p2] -> { S3[i0, i1, i2] -> [(floor((i2)/128)), (floor((i1)/128)), (floor((i0)/6)), (floor((i2)/8)), (i1), ((i0) mod 6), (floor((i2)/4) - 2*floor((i2)/8)), ((i2) mod 4)] }"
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
      scf.for %arg8 = %c0 to %arg0 step %c1 {
        scf.for %arg9 = %c0 to %arg1 step %c1 {
          %0 = memref.load %arg5[%arg8, %arg9] : memref<?x?xf64>
          %1 = arith.mulf %0, %arg4 : f64
          memref.store %1, %arg5[%arg8, %arg9] : memref<?x?xf64>
        }
        scf.for %arg9 = %c0 to %arg2 step %c1 {
          scf.for %arg10 = %c0 to %arg1 step %c1 {
            %0 = memref.load %arg5[%arg8, %arg10] : memref<?x?xf64>
            %1 = memref.load %arg6[%arg8, %arg9] : memref<?x?xf64>
            %2 = arith.mulf %arg3, %1 : f64
            %3 = memref.load %arg7[%arg9, %arg10] : memref<?x?xf64>
            %4 = arith.mulf %2, %3 : f64
            %5 = arith.addf %0, %4 : f64
            memref.store %5, %arg5[%arg8, %arg10] : memref<?x?xf64>
          }
        }
      }
    } {notes = [["vectorised along loop 2 (4 lanes)", "threaded along loop 1 where there is enough work", "vectorised along loop 3 (4 lanes), tiled for the caches, with a 6x8 register tile", "operands packed"]]}
    return
  }
}

