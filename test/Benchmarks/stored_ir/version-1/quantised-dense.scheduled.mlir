module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: index, %arg3: memref<?x?xi8>, %arg4: memref<?x?xi8>, %arg5: memref<?xi32>, %arg6: memref<?x?xi8>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c12_i32 = arith.constant 12 : i32
    %c-128_i32 = arith.constant -128 : i32
    %c127_i32 = arith.constant 127 : i32
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.param "p2" = %arg2
      poly.array "A0" = %arg5 : memref<?xi32>
      poly.array "A1" = %arg3 : memref<?x?xi8>
      poly.array "A2" = %arg4 : memref<?x?xi8>
      poly.array "A3" = %arg6 : memref<?x?xi8>
      poly.local "L1" rank 2 : i32
      poly.stmt "[p0, p1] -> { S0[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %0 = poly.read "{ S0[i0, i1] -> A0[(i1)] }" : i32
        poly.write %0 to "[p0, p1, p2] -> { S0[i0, i1] -> L1[(i0), (i1)] }" : i32
      }
      poly.stmt "[p0, p1, p2] -> { S1[i0, i1, i2] : 0 <= i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < p2 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index):
        %0 = poly.read "[p0, p1, p2] -> { S1[i0, i1, i2] -> L1[(i0), (i1)] }" : i32
        %1 = poly.read "{ S1[i0, i1, i2] -> A1[(i0), (i2)] }" : i8
        %2 = arith.extsi %1 : i8 to i32
        %3 = poly.read "{ S1[i0, i1, i2] -> A2[(i1), (i2)] }" : i8
        %4 = arith.extsi %3 : i8 to i32
        %5 = arith.muli %2, %4 : i32
        %6 = arith.addi %0, %5 : i32
        poly.write %6 to "[p0, p1, p2] -> { S1[i0, i1, i2] -> L1[(i0), (i1)] }" : i32
      }
      poly.stmt "[p0, p1] -> { S2[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %0 = poly.read "[p0, p1, p2] -> { S2[i0, i1] -> L1[(i0), (i1)] }" : i32
        %1 = arith.shrsi %0, %c12_i32 : i32
        %2 = arith.maxsi %1, %c-128_i32 : i32
        %3 = arith.minsi %2, %c127_i32 : i32
        %4 = arith.trunci %3 : i32 to i8
        poly.write %4 to "{ S2[i0, i1] -> A3[(i0), (i1)] }" : i8
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1, p2] -> { S0[i0, i1] -> [(floor((i0)/384)), (i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop {
                poly.loop {
                  poly.loop unroll(4) {
                    poly.loop vector(16) {
                      poly.run "[p0, p1, p2] -> { S1[i0, i1, i2] -> [(floor((i0)/384)), (floor((i1)/128)), (i0), (floor((i1)/4)), (floor((i2)/16)), ((i1) mod 4), ((i2) mod 16)] }"
                    }
                  }
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1, p2] -> { S2[i0, i1] -> [(floor((i0)/384)), (i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
                }
              }
            }
          }
        }
      }
    } original {
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        scf.for %arg8 = %c0 to %arg1 step %c1 {
          %0 = memref.load %arg5[%arg8] : memref<?xi32>
          %1 = scf.for %arg9 = %c0 to %arg2 step %c1 iter_args(%arg10 = %0) -> (i32) {
            %6 = memref.load %arg3[%arg7, %arg9] : memref<?x?xi8>
            %7 = arith.extsi %6 : i8 to i32
            %8 = memref.load %arg4[%arg8, %arg9] : memref<?x?xi8>
            %9 = arith.extsi %8 : i8 to i32
            %10 = arith.muli %7, %9 : i32
            %11 = arith.addi %arg10, %10 : i32
            scf.yield %11 : i32
          }
          %2 = arith.shrsi %1, %c12_i32 : i32
          %3 = arith.maxsi %2, %c-128_i32 : i32
          %4 = arith.minsi %3, %c127_i32 : i32
          %5 = arith.trunci %4 : i32 to i8
          memref.store %5, %arg6[%arg7, %arg8] : memref<?x?xi8>
        }
      }
    } {notes = [["gave each iteration its own copy of a scalar", "fused in strips of 384", "threaded along loop 1 where there is enough work", "vectorised along loop 2 (8 lanes)", "vectorised along loop 3 (16 lanes)"]]}
    return
  }
}

