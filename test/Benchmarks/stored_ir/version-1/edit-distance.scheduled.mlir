module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: memref<?xi8>, %arg3: memref<?xi8>, %arg4: memref<?x?xi32>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %0 = arith.addi %arg0, %c1 : index
    %1 = arith.addi %arg1, %c1 : index
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.array "A0" = %arg4 : memref<?x?xi32>
      poly.array "A1" = %arg2 : memref<?xi8>
      poly.array "A2" = %arg3 : memref<?xi8>
      poly.stmt "[p0] -> { S0[i0] : 0 <= i0 <= p0 }" nest 0 {
      ^bb0(%arg5: index):
        %2 = arith.index_cast %arg5 : index to i32
        poly.write %2 to "{ S0[i0] -> A0[(i0), (0)] }" : i32
      }
      poly.stmt "[p1] -> { S1[i0] : 0 <= i0 <= p1 }" nest 1 {
      ^bb0(%arg5: index):
        %2 = arith.index_cast %arg5 : index to i32
        poly.write %2 to "{ S1[i0] -> A0[(0), (i0)] }" : i32
      }
      poly.stmt "[p0, p1] -> { S2[i0, i1] : 0 < i0 <= p0 and 0 < i1 <= p1 }" nest 2 {
      ^bb0(%arg5: index, %arg6: index):
        %2 = poly.read "{ S2[i0, i1] -> A0[(-1 + i0), (i1)] }" : i32
        %3 = arith.addi %2, %c1_i32 : i32
        %4 = poly.read "{ S2[i0, i1] -> A0[(i0), (-1 + i1)] }" : i32
        %5 = arith.addi %4, %c1_i32 : i32
        %6 = arith.minsi %3, %5 : i32
        %7 = poly.read "{ S2[i0, i1] -> A0[(-1 + i0), (-1 + i1)] }" : i32
        %8 = poly.read "{ S2[i0, i1] -> A1[(-1 + i0)] }" : i8
        %9 = poly.read "{ S2[i0, i1] -> A2[(-1 + i1)] }" : i8
        %10 = arith.cmpi ne, %8, %9 : i8
        %11 = arith.extui %10 : i1 to i32
        %12 = arith.addi %7, %11 : i32
        %13 = arith.minsi %6, %12 : i32
        poly.write %13 to "{ S2[i0, i1] -> A0[(i0), (i1)] }" : i32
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
                poly.run "[p0, p1] -> { S1[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
            }
          }
        }
        poly.loop {
          poly.loop parallel {
            poly.loop {
              poly.loop {
                poly.loop unroll(8) {
                  poly.loop unroll(1) {
                    poly.loop vector(8) {
                      poly.run "[p0, p1] -> { S2[i0, i1] -> [(floor((-1 + i0)/128) + floor((i0 + i1)/1024)), (floor((-1 + i0)/128)), (floor((-1 + i0)/8)), (floor((i0 + i1)/8)), ((i0 + i1) mod 8), (0), ((-1 + i0) mod 8)] }"
                    }
                  }
                }
              }
            }
          }
        }
      }
    } original {
      scf.for %arg5 = %c0 to %0 step %c1 {
        %2 = arith.index_cast %arg5 : index to i32
        memref.store %2, %arg4[%arg5, %c0] : memref<?x?xi32>
      }
      scf.for %arg5 = %c0 to %1 step %c1 {
        %2 = arith.index_cast %arg5 : index to i32
        memref.store %2, %arg4[%c0, %arg5] : memref<?x?xi32>
      }
      scf.for %arg5 = %c1 to %0 step %c1 {
        scf.for %arg6 = %c1 to %1 step %c1 {
          %2 = arith.subi %arg5, %c1 : index
          %3 = memref.load %arg2[%2] : memref<?xi8>
          %4 = arith.subi %arg6, %c1 : index
          %5 = memref.load %arg3[%4] : memref<?xi8>
          %6 = arith.cmpi ne, %3, %5 : i8
          %7 = arith.extui %6 : i1 to i32
          %8 = memref.load %arg4[%2, %arg6] : memref<?x?xi32>
          %9 = arith.addi %8, %c1_i32 : i32
          %10 = memref.load %arg4[%arg5, %4] : memref<?x?xi32>
          %11 = arith.addi %10, %c1_i32 : i32
          %12 = arith.minsi %9, %11 : i32
          %13 = memref.load %arg4[%2, %4] : memref<?x?xi32>
          %14 = arith.addi %13, %7 : i32
          %15 = arith.minsi %12, %14 : i32
          memref.store %15, %arg4[%arg5, %arg6] : memref<?x?xi32>
        }
      }
    } {notes = [["vectorised along loop 1 (8 lanes)", "threaded along loop 1 where there is enough work"], ["vectorised along loop 1 (8 lanes)", "threaded along loop 1 where there is enough work"], ["skewed into a wavefront of 8 rows, which are the lanes of vectors", "threaded along loop 1 where there is enough work"]]}
    return
  }
}

