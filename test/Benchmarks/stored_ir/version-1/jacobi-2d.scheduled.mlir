module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: memref<?x?xf64>, %arg3: memref<?x?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 2.000000e-01 : f64
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.array "A0" = %arg2 : memref<?x?xf64>
      poly.array "A1" = %arg3 : memref<?x?xf64>
      %intptr = memref.extract_aligned_pointer_as_index %arg3 : memref<?x?xf64> -> index
      %c8 = arith.constant 8 : index
      %0 = arith.divui %intptr, %c8 : index
      %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg3 : memref<?x?xf64> -> memref<f64>, index, index, index, index, index
      %1 = arith.addi %0, %offset : index
      %c4 = arith.constant 4 : index
      %2 = arith.remui %1, %c4 : index
      poly.param "p2" = %2
      poly.stmt "[p0, p1] -> { S0[i0, i1, i2] : 0 <= i0 < p0 and 0 < i1 <= -2 + p1 and 0 < i2 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index):
        %3 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (i2)] }" : f64
        %4 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (-1 + i2)] }" : f64
        %5 = arith.addf %3, %4 : f64
        %6 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (1 + i2)] }" : f64
        %7 = arith.addf %5, %6 : f64
        %8 = poly.read "{ S0[i0, i1, i2] -> A0[(1 + i1), (i2)] }" : f64
        %9 = arith.addf %7, %8 : f64
        %10 = poly.read "{ S0[i0, i1, i2] -> A0[(-1 + i1), (i2)] }" : f64
        %11 = arith.addf %9, %10 : f64
        %12 = arith.mulf %cst, %11 : f64
        poly.write %12 to "{ S0[i0, i1, i2] -> A1[(i1), (i2)] }" : f64
      }
      poly.stmt "[p0, p1] -> { S1[i0, i1, i2] : 0 <= i0 < p0 and 0 < i1 <= -2 + p1 and 0 < i2 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index):
        %3 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (i2)] }" : f64
        %4 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (-1 + i2)] }" : f64
        %5 = arith.addf %3, %4 : f64
        %6 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (1 + i2)] }" : f64
        %7 = arith.addf %5, %6 : f64
        %8 = poly.read "{ S1[i0, i1, i2] -> A1[(1 + i1), (i2)] }" : f64
        %9 = arith.addf %7, %8 : f64
        %10 = poly.read "{ S1[i0, i1, i2] -> A1[(-1 + i1), (i2)] }" : f64
        %11 = arith.addf %9, %10 : f64
        %12 = arith.mulf %cst, %11 : f64
        poly.write %12 to "{ S1[i0, i1, i2] -> A0[(i1), (i2)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop parallel {
            poly.loop {
              poly.loop unroll(2) {
                poly.loop unroll(2) {
                  poly.loop vector(4) {
                    poly.run "[p0, p1, p2] -> { S0[i0, i1, i2] -> [(i0), (-1 + floor((1 + i1)/2)), (-1 + floor((4 + p2 + i2)/8)), ((1 + i1) mod 2), (1 + floor((p2 + i2)/4) - 2*floor((4 + p2 + i2)/8)), ((p2 + i2) mod 4)] }" on "[p0, p1, p2] -> { S0[i0, i1, i2] : p1 <= 92 }"
                  }
                }
              }
            }
          }
          poly.loop parallel {
            poly.loop {
              poly.loop unroll(2) {
                poly.loop unroll(2) {
                  poly.loop vector(4) {
                    poly.run "[p0, p1, p2] -> { S1[i0, i1, i2] -> [(i0), (-1 + floor((1 + i1)/2)), (-1 + floor((4 + p2 + i2)/8)), ((1 + i1) mod 2), (1 + floor((p2 + i2)/4) - 2*floor((4 + p2 + i2)/8)), ((p2 + i2) mod 4)] }" on "[p0, p1, p2] -> { S1[i0, i1, i2] : p1 <= 92 }"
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
                poly.loop {
                  poly.loop {
                    poly.loop {
                      poly.loop unroll(2) {
                        poly.loop unroll(2) {
                          poly.loop vector(4) {
                            poly.run "[p0, p1, p2] -> { S0[i0, i1, i2] -> [(floor((i0)/8) + floor((2i0 + i1)/128)), (floor((i0)/8)), (floor((2i0 + i1)/16)), (floor((p2 + 8i0 + i2)/64)), (i0), (i0 + floor((i1)/2) - 8*floor((2i0 + i1)/16)), (i0 + floor((p2 + i2)/8) - 8*floor((p2 + 8i0 + i2)/64)), ((i1) mod 2), (floor((p2 + i2)/4) - 2*floor((p2 + i2)/8)), ((p2 + i2) mod 4)] }" on "[p0, p1, p2] -> { S0[i0, i1, i2] : p1 >= 93 }"
                          }
                        }
                      }
                    }
                  }
                  poly.loop {
                    poly.loop {
                      poly.loop unroll(2) {
                        poly.loop unroll(2) {
                          poly.loop vector(4) {
                            poly.run "[p0, p1, p2] -> { S1[i0, i1, i2] -> [(floor((i0)/8) + floor((1 + 2i0 + i1)/128)), (floor((i0)/8)), (floor((1 + 2i0 + i1)/16)), (floor((4 + p2 + 8i0 + i2)/64)), (i0), (i0 + floor((1 + i1)/2) - 8*floor((1 + 2i0 + i1)/16)), (i0 + floor((4 + p2 + i2)/8) - 8*floor((4 + p2 + 8i0 + i2)/64)), ((1 + i1) mod 2), (1 + floor((p2 + i2)/4) - 2*floor((4 + p2 + i2)/8)), ((p2 + i2) mod 4)] }" on "[p0, p1, p2] -> { S1[i0, i1, i2] : p1 >= 93 }"
                          }
                        }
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
      scf.for %arg4 = %c0 to %arg0 step %c1 {
        %0 = arith.subi %arg1, %c1 : index
        scf.for %arg5 = %c1 to %0 step %c1 {
          scf.for %arg6 = %c1 to %0 step %c1 {
            %1 = memref.load %arg2[%arg5, %arg6] : memref<?x?xf64>
            %2 = arith.subi %arg6, %c1 : index
            %3 = memref.load %arg2[%arg5, %2] : memref<?x?xf64>
            %4 = arith.addf %1, %3 : f64
            %5 = arith.addi %arg6, %c1 : index
            %6 = memref.load %arg2[%arg5, %5] : memref<?x?xf64>
            %7 = arith.addf %4, %6 : f64
            %8 = arith.addi %arg5, %c1 : index
            %9 = memref.load %arg2[%8, %arg6] : memref<?x?xf64>
            %10 = arith.addf %7, %9 : f64
            %11 = arith.subi %arg5, %c1 : index
            %12 = memref.load %arg2[%11, %arg6] : memref<?x?xf64>
            %13 = arith.addf %10, %12 : f64
            %14 = arith.mulf %cst, %13 : f64
            memref.store %14, %arg3[%arg5, %arg6] : memref<?x?xf64>
          }
        }
        scf.for %arg5 = %c1 to %0 step %c1 {
          scf.for %arg6 = %c1 to %0 step %c1 {
            %1 = memref.load %arg3[%arg5, %arg6] : memref<?x?xf64>
            %2 = arith.subi %arg6, %c1 : index
            %3 = memref.load %arg3[%arg5, %2] : memref<?x?xf64>
            %4 = arith.addf %1, %3 : f64
            %5 = arith.addi %arg6, %c1 : index
            %6 = memref.load %arg3[%arg5, %5] : memref<?x?xf64>
            %7 = arith.addf %4, %6 : f64
            %8 = arith.addi %arg5, %c1 : index
            %9 = memref.load %arg3[%8, %arg6] : memref<?x?xf64>
            %10 = arith.addf %7, %9 : f64
            %11 = arith.subi %arg5, %c1 : index
            %12 = memref.load %arg3[%11, %arg6] : memref<?x?xf64>
            %13 = arith.addf %10, %12 : f64
            %14 = arith.mulf %cst, %13 : f64
            memref.store %14, %arg2[%arg5, %arg6] : memref<?x?xf64>
          }
        }
      }
    } {notes = [["vectorised along loop 3 (4 lanes)", "threaded along loop 2 where there is enough work", "skewed and tiled in time along loop 1", "threaded along loop 1 where there is enough work"]]}
    return
  }
}

