module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: memref<?x?xf32>, %arg3: memref<?x?xf32>, %arg4: memref<?x?xf32>, %arg5: memref<?x?xi32>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant -1.000000e+30 : f32
    %c0_i32 = arith.constant 0 : i32
    poly.scop {
      poly.param "p0" = %arg1
      poly.param "p1" = %arg0
      poly.array "A0" = %arg3 : memref<?x?xf32>
      poly.array "A1" = %arg4 : memref<?x?xf32>
      poly.array "A2" = %arg2 : memref<?x?xf32>
      poly.array "A3" = %arg5 : memref<?x?xi32>
      poly.local "L2" rank 3 : i1
      poly.stmt "[p0] -> { S0[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg6: index):
        %0 = poly.read "{ S0[i0] -> A0[(0), (i0)] }" : f32
        poly.write %0 to "{ S0[i0] -> A1[(0), (i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S1[i0, i1] : 0 < i0 < p1 and 0 <= i1 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index):
        poly.write %cst to "[p0, p1] -> { S1[i0, i1] -> A1[(i0), (i1)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S2[i0, i1] : 0 < i0 < p1 and 0 <= i1 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index):
        poly.write %c0_i32 to "[p0, p1] -> { S2[i0, i1] -> A3[(i0), (i1)] }" : i32
      }
      poly.stmt "[p1, p0] -> { S5[i0, i1, i2] : 0 < i0 < p1 and 0 <= i1 < p0 and 0 <= i2 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index, %arg8: index):
        %0 = poly.read "[p0, p1] -> { S5[i0, i1, i2] -> A1[(-1 + i0), (i2)] }" : f32
        %1 = poly.read "[p0, p1] -> { S5[i0, i1, i2] -> A2[(i2), (i1)] }" : f32
        %2 = arith.addf %0, %1 : f32
        %3 = poly.read "[p0, p1] -> { S5[i0, i1, i2] -> A1[(i0), (i1)] }" : f32
        %4 = arith.cmpf ogt, %2, %3 : f32
        poly.write %4 to "[p0, p1] -> { S5[i0, i1, i2] -> L2[(i0), (i1), (i2)] }" : i1
      }
      poly.stmt "[p1, p0] -> { S6[i0, i1, i2] : 0 < i0 < p1 and 0 <= i1 < p0 and 0 <= i2 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index, %arg8: index):
        %0 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> A1[(-1 + i0), (i2)] }" : f32
        %1 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> A2[(i2), (i1)] }" : f32
        %2 = arith.addf %0, %1 : f32
        %3 = poly.read "[p0, p1] -> { S6[i0, i1, i2] -> A1[(i0), (i1)] }" : f32
        %4 = arith.cmpf ogt, %2, %3 : f32
        %5 = arith.addf %0, %1 : f32
        %6 = arith.select %4, %5, %3 : f32
        poly.write %6 to "[p0, p1] -> { S6[i0, i1, i2] -> A1[(i0), (i1)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S7[i0, i1, i2] : 0 < i0 < p1 and 0 <= i1 < p0 and 0 <= i2 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index, %arg8: index):
        %0 = poly.read "[p0, p1] -> { S7[i0, i1, i2] -> L2[(i0), (i1), (i2)] }" : i1
        %1 = arith.index_cast %arg8 : index to i32
        %2 = poly.read "[p0, p1] -> { S7[i0, i1, i2] -> A3[(i0), (i1)] }" : i32
        %3 = arith.select %0, %1, %2 : i32
        poly.write %3 to "[p0, p1] -> { S7[i0, i1, i2] -> A3[(i0), (i1)] }" : i32
      }
      poly.stmt "[p1, p0] -> { S8[i0, i1] : 0 < i0 < p1 and 0 <= i1 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index):
        %0 = poly.read "[p0, p1] -> { S8[i0, i1] -> A1[(i0), (i1)] }" : f32
        %1 = poly.read "{ S8[i0, i1] -> A0[(i0), (i1)] }" : f32
        %2 = arith.addf %0, %1 : f32
        poly.write %2 to "{ S8[i0, i1] -> A1[(i0), (i1)] }" : f32
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S0[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S1[i0, i1] -> [(i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S2[i0, i1] -> [(i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
              }
            }
          }
        }
        poly.loop {
          poly.loop parallel {
            poly.loop {
              poly.loop {
                poly.loop unroll(4) {
                  poly.loop vector(8) {
                    poly.run "[p0, p1] -> { S5[i0, i1, i2] -> [(i0), (floor((i1)/512)), (floor((i2)/4)), (floor((i1)/8)), ((i2) mod 4), ((i1) mod 8)] }"
                  }
                  poly.loop vector(8) {
                    poly.run "[p0, p1] -> { S6[i0, i1, i2] -> [(i0), (floor((i1)/512)), (floor((i2)/4)), (floor((i1)/8)), ((i2) mod 4), ((i1) mod 8)] }"
                  }
                  poly.loop vector(8) {
                    poly.run "[p0, p1] -> { S7[i0, i1, i2] -> [(i0), (floor((i1)/512)), (floor((i2)/4)), (floor((i1)/8)), ((i2) mod 4), ((i1) mod 8)] }"
                  }
                }
              }
            }
          }
          poly.loop parallel {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S8[i0, i1] -> [(i0), (floor((i1)/2048)), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
                }
              }
            }
          }
        }
      }
    } original {
      scf.for %arg6 = %c0 to %arg1 step %c1 {
        %0 = memref.load %arg3[%c0, %arg6] : memref<?x?xf32>
        memref.store %0, %arg4[%c0, %arg6] : memref<?x?xf32>
      }
      scf.for %arg6 = %c1 to %arg0 step %c1 {
        scf.for %arg7 = %c0 to %arg1 step %c1 {
          %0:2 = scf.for %arg8 = %c0 to %arg1 step %c1 iter_args(%arg9 = %cst, %arg10 = %c0_i32) -> (f32, i32) {
            %3 = arith.subi %arg6, %c1 : index
            %4 = memref.load %arg4[%3, %arg8] : memref<?x?xf32>
            %5 = memref.load %arg2[%arg8, %arg7] : memref<?x?xf32>
            %6 = arith.addf %4, %5 : f32
            %7 = arith.cmpf ogt, %6, %arg9 : f32
            %8:2 = scf.if %7 -> (f32, i32) {
              %9 = arith.index_cast %arg8 : index to i32
              scf.yield %6, %9 : f32, i32
            } else {
              scf.yield %arg9, %arg10 : f32, i32
            }
            scf.yield %8#0, %8#1 : f32, i32
          }
          %1 = memref.load %arg3[%arg6, %arg7] : memref<?x?xf32>
          %2 = arith.addf %0#0, %1 : f32
          memref.store %2, %arg4[%arg6, %arg7] : memref<?x?xf32>
          memref.store %0#1, %arg5[%arg6, %arg7] : memref<?x?xi32>
        }
      }
    } {notes = [["vectorised along loop 1 (8 lanes)", "threaded along loop 1 where there is enough work"], ["forwarded a scalar into its uses", "kept a scalar in the array element that receives it", "gave each iteration its own copy of a scalar", "vectorised along loop 2 (8 lanes)", "threaded along loop 1 where there is enough work", "threaded along loop 2 where there is enough work"]]}
    return
  }
}

