module {
  func.func @kernel(%arg0: index, %arg1: memref<?xi8>, %arg2: memref<?x?xi32>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3_i32 = arith.constant 3 : i32
    poly.scop {
      poly.param "p0" = %arg0
      poly.array "A0" = %arg2 : memref<?x?xi32>
      poly.array "A1" = %arg1 : memref<?xi8>
      poly.stmt "[p0] -> { S0[i0, i1] : i0 < p0 and p0 - i0 <= i1 < p0 }" nest 0 {
      ^bb0(%arg3: index, %arg4: index):
        %0 = poly.read "[p0] -> { S0[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
        %1 = poly.read "[p0] -> { S0[i0, i1] -> A0[(-1 + p0 - i0), (-1 + i1)] }" : i32
        %2 = arith.maxsi %0, %1 : i32
        poly.write %2 to "[p0] -> { S0[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
      }
      poly.stmt "[p0] -> { S1[i0, i1] : i0 < p0 and p0 - i0 <= i1 < p0 }" nest 0 {
      ^bb0(%arg3: index, %arg4: index):
        %0 = poly.read "[p0] -> { S1[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
        %1 = poly.read "[p0] -> { S1[i0, i1] -> A0[(p0 - i0), (i1)] }" : i32
        %2 = arith.maxsi %0, %1 : i32
        poly.write %2 to "[p0] -> { S1[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
      }
      poly.stmt "[p0] -> { S2[i0, i1] : i0 < p0 and p0 - i0 < i1 < p0 }" nest 0 {
      ^bb0(%arg3: index, %arg4: index):
        %0 = poly.read "[p0] -> { S2[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
        %1 = poly.read "[p0] -> { S2[i0, i1] -> A0[(p0 - i0), (-1 + i1)] }" : i32
        %2 = poly.read "[p0] -> { S2[i0, i1] -> A1[(-1 + p0 - i0)] }" : i8
        %3 = arith.extsi %2 : i8 to i32
        %4 = poly.read "{ S2[i0, i1] -> A1[(i1)] }" : i8
        %5 = arith.extsi %4 : i8 to i32
        %6 = arith.addi %3, %5 : i32
        %7 = arith.cmpi eq, %6, %c3_i32 : i32
        %8 = arith.extui %7 : i1 to i32
        %9 = arith.addi %1, %8 : i32
        %10 = arith.maxsi %0, %9 : i32
        poly.write %10 to "[p0] -> { S2[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
      }
      poly.stmt "[p0] -> { S3[i0, p0 - i0] : 0 < i0 < p0 }" nest 0 {
      ^bb0(%arg3: index, %arg4: index):
        %0 = poly.read "[p0] -> { S3[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
        %1 = poly.read "[p0] -> { S3[i0, i1] -> A0[(p0 - i0), (-1 + i1)] }" : i32
        %2 = arith.maxsi %0, %1 : i32
        poly.write %2 to "[p0] -> { S3[i0, i1] -> A0[(-1 + p0 - i0), (i1)] }" : i32
      }
      poly.stmt "[p0] -> { S4[i0, i1, i2] : i0 < p0 and i1 < p0 and p0 - i0 <= i2 < i1 }" nest 0 {
      ^bb0(%arg3: index, %arg4: index, %arg5: index):
        %0 = poly.read "[p0] -> { S4[i0, i1, i2] -> A0[(-1 + p0 - i0), (i1)] }" : i32
        %1 = poly.read "[p0] -> { S4[i0, i1, i2] -> A0[(-1 + p0 - i0), (i2)] }" : i32
        %2 = poly.read "{ S4[i0, i1, i2] -> A0[(1 + i2), (i1)] }" : i32
        %3 = arith.addi %1, %2 : i32
        %4 = arith.maxsi %0, %3 : i32
        poly.write %4 to "[p0] -> { S4[i0, i1, i2] -> A0[(-1 + p0 - i0), (i1)] }" : i32
      }
      poly.schedule {
        poly.loop parallel {
          poly.run "[p0] -> { S3[i0, i1] -> [(i0)] }"
        }
        poly.loop {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0] -> { S1[i0, i1] -> [(i0), (floor((-p0 + i0 + i1)/32)), (floor((-p0 + i0 + i1)/8) - 4*floor((-p0 + i0 + i1)/32)), ((-p0 + i0 + i1) mod 8)] }" on "[p0] -> { S1[i0, i1] : p0 <= 181 }"
              }
            }
          }
          poly.loop {
            poly.loop vector(8) {
              poly.run "[p0] -> { S2[i0, i1] -> [(i0), (floor((-1 - p0 + i0 + i1)/8)), ((-1 - p0 + i0 + i1) mod 8)] }" on "[p0] -> { S2[i0, i1] : p0 <= 181 }"
            }
          }
          poly.loop {
            poly.loop {
              poly.run "[p0] -> { S0[i0, i1] -> [(i0), (floor((i1)/16)), (i1)] }" on "[p0] -> { S0[i0, i1] : p0 <= 181 }"
              poly.loop {
                poly.loop unroll(2) {
                  poly.loop vector(8) {
                    poly.run "[p0] -> { S4[i0, i1, i2] -> [(i0), (floor((i2)/16)), (i2), (floor((-1 + i1 - i2)/16)), (floor((-1 + i1 - i2)/8) - 2*floor((-1 + i1 - i2)/16)), ((-1 + i1 - i2) mod 8)] }" on "[p0] -> { S4[i0, i1, i2] : p0 <= 181 and 16*floor((i1)/16) <= i2 }"
                  }
                }
              }
            }
            poly.loop {
              poly.loop {
                poly.loop unroll(7) {
                  poly.loop vector(8) {
                    poly.run "[p0] -> { S4[i0, i1, i2] -> [(i0), (floor((i2)/16)), (floor((-16 + i1 - 16*floor((i2)/16))/56)), (i2), (-2 + floor((i1)/8) - 2*floor((i2)/16) - 7*floor((-16 + i1 - 16*floor((i2)/16))/56)), ((i1) mod 8)] }" on "[p0] -> { S4[i0, i1, i2] : p0 <= 181 and 16*floor((i2)/16) <= -16 + i1 }"
                  }
                }
              }
            }
          }
        }
        poly.loop {
          poly.loop parallel {
            poly.loop {
              poly.loop {
                poly.loop vector(8) {
                  poly.run "[p0] -> { S1[i0, i1] -> [(floor((i0)/16) + floor((i1)/36)), (floor((i0)/16)), (i0), (-5*floor((i1)/36) + floor((i1 + 4*floor((i1)/36))/8)), ((i1 + 4*floor((i1)/36)) mod 8)] }" on "[p0] -> { S1[i0, i1] : p0 >= 182 }"
                }
              }
              poly.loop {
                poly.loop vector(8) {
                  poly.run "[p0] -> { S2[i0, i1] -> [(floor((i0)/16) + floor((i1)/36)), (floor((i0)/16)), (i0), (-5*floor((i1)/36) + floor((i1 + 4*floor((i1)/36))/8)), ((i1 + 4*floor((i1)/36)) mod 8)] }" on "[p0] -> { S2[i0, i1] : p0 >= 182 }"
                }
              }
              poly.loop {
                poly.loop {
                  poly.run "[p0] -> { S0[i0, i1] -> [(floor((i0)/16) + floor((i1)/36)), (floor((i0)/16)), (i0), (floor((i1)/16)), (i1)] }" on "[p0] -> { S0[i0, i1] : p0 >= 182 }"
                  poly.loop {
                    poly.loop unroll(2) {
                      poly.loop vector(8) {
                        poly.run "[p0] -> { S4[i0, i1, i2] -> [(floor((i0)/16) + floor((i1)/36)), (floor((i0)/16)), (i0), (floor((i2)/16)), (i2), (floor((-1 + i1 - i2)/16)), (floor((-1 + i1 - i2)/8) - 2*floor((-1 + i1 - i2)/16)), ((-1 + i1 - i2) mod 8)] }" on "[p0] -> { S4[i0, i1, i2] : p0 >= 182 and 16*floor((i1)/16) <= i2 }"
                      }
                    }
                  }
                }
                poly.loop {
                  poly.loop {
                    poly.loop unroll(5) {
                      poly.loop vector(8) {
                        poly.run "[p0] -> { S4[i0, i1, i2] -> [(floor((i0)/16) + floor((i1)/36)), (floor((i0)/16)), (i0), (floor((i2)/16)), (-floor((i1)/36) + floor((i1 + 4*floor((i1)/36))/40)), (i2), (floor((i1 + 4*floor((i1)/36))/8) - 5*floor((i1 + 4*floor((i1)/36))/40)), ((i1 + 4*floor((i1)/36)) mod 8)] }" on "[p0] -> { S4[i0, i1, i2] : p0 >= 182 and 16*floor((i2)/16) <= -16 + i1 }"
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
      scf.for %arg3 = %c0 to %arg0 step %c1 {
        %0 = arith.subi %arg0, %arg3 : index
        scf.for %arg4 = %0 to %arg0 step %c1 {
          %1 = arith.subi %arg4, %c1 : index
          %2 = arith.cmpi sge, %1, %c0 : index
          scf.if %2 {
            %5 = arith.subi %0, %c1 : index
            %6 = memref.load %arg2[%5, %arg4] : memref<?x?xi32>
            %7 = memref.load %arg2[%5, %1] : memref<?x?xi32>
            %8 = arith.maxsi %6, %7 : i32
            memref.store %8, %arg2[%5, %arg4] : memref<?x?xi32>
          }
          %3 = arith.cmpi slt, %0, %arg0 : index
          scf.if %3 {
            %5 = arith.subi %0, %c1 : index
            %6 = memref.load %arg2[%5, %arg4] : memref<?x?xi32>
            %7 = memref.load %arg2[%0, %arg4] : memref<?x?xi32>
            %8 = arith.maxsi %6, %7 : i32
            memref.store %8, %arg2[%5, %arg4] : memref<?x?xi32>
          }
          %4 = arith.andi %2, %3 : i1
          scf.if %4 {
            %5 = arith.subi %0, %c1 : index
            %6 = arith.cmpi slt, %5, %1 : index
            scf.if %6 {
              %7 = memref.load %arg2[%5, %arg4] : memref<?x?xi32>
              %8 = memref.load %arg2[%0, %1] : memref<?x?xi32>
              %9 = memref.load %arg1[%5] : memref<?xi8>
              %10 = arith.extsi %9 : i8 to i32
              %11 = memref.load %arg1[%arg4] : memref<?xi8>
              %12 = arith.extsi %11 : i8 to i32
              %13 = arith.addi %10, %12 : i32
              %14 = arith.cmpi eq, %13, %c3_i32 : i32
              %15 = arith.extui %14 : i1 to i32
              %16 = arith.addi %8, %15 : i32
              %17 = arith.maxsi %7, %16 : i32
              memref.store %17, %arg2[%5, %arg4] : memref<?x?xi32>
            } else {
              %7 = memref.load %arg2[%5, %arg4] : memref<?x?xi32>
              %8 = memref.load %arg2[%0, %1] : memref<?x?xi32>
              %9 = arith.maxsi %7, %8 : i32
              memref.store %9, %arg2[%5, %arg4] : memref<?x?xi32>
            }
          }
          scf.for %arg5 = %0 to %arg4 step %c1 {
            %5 = arith.subi %0, %c1 : index
            %6 = memref.load %arg2[%5, %arg4] : memref<?x?xi32>
            %7 = memref.load %arg2[%5, %arg5] : memref<?x?xi32>
            %8 = arith.addi %arg5, %c1 : index
            %9 = memref.load %arg2[%8, %arg4] : memref<?x?xi32>
            %10 = arith.addi %7, %9 : i32
            %11 = arith.maxsi %6, %10 : i32
            memref.store %11, %arg2[%5, %arg4] : memref<?x?xi32>
          }
        }
      }
    } {notes = [["loop 1 not vectorised: its types, strides or trip count suit scalar code, which LLVM may still vectorise", "threaded along loop 1 where there is enough work", "vectorised along loop 2 (8 lanes)", "cut into blocks of 16 along loop 3", "skewed and tiled in time along loop 1"]]}
    return
  }
}

