module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: memref<?x?xf64>, %arg3: memref<?x?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %cst = arith.constant 2.500000e-01 : f64
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.array "A0" = %arg2 : memref<?x?xf64>
      poly.array "A1" = %arg3 : memref<?x?xf64>
      %intptr = memref.extract_aligned_pointer_as_index %arg2 : memref<?x?xf64> -> index
      %c8 = arith.constant 8 : index
      %0 = arith.divui %intptr, %c8 : index
      %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg2 : memref<?x?xf64> -> memref<f64>, index, index, index, index, index
      %1 = arith.addi %0, %offset : index
      %c4 = arith.constant 4 : index
      %2 = arith.remui %1, %c4 : index
      poly.param "p2" = %2
      poly.stmt "[p0, p1] -> { S0[i0, i1, i2, i3] : (i1 + i2 + i3) mod 2 = 0 and 0 <= i0 < p0 and 0 <= i1 <= 1 and 0 < i2 <= -2 + p1 and 0 < i3 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index, %arg7: index):
        %3 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(-1 + i2), (i3)] }" : f64
        %4 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(1 + i2), (i3)] }" : f64
        %5 = arith.addf %3, %4 : f64
        %6 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(i2), (-1 + i3)] }" : f64
        %7 = arith.addf %5, %6 : f64
        %8 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(i2), (1 + i3)] }" : f64
        %9 = arith.addf %7, %8 : f64
        %10 = poly.read "{ S0[i0, i1, i2, i3] -> A1[(i2), (i3)] }" : f64
        %11 = arith.subf %9, %10 : f64
        %12 = arith.mulf %cst, %11 : f64
        poly.write %12 to "{ S0[i0, i1, i2, i3] -> A0[(i2), (i3)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.loop parallel {
              poly.loop {
                poly.loop unroll(2) {
                  poly.loop unroll(2) {
                    poly.loop vector(4) {
                      poly.run "[p0, p1, p2] -> { S0[i0, i1, i2, i3] -> [(i0), (i1), (-1 + floor((1 + i2)/2)), (-1 + floor((4 + p2 + i3)/8)), ((1 + i2) mod 2), (1 + floor((p2 + i3)/4) - 2*floor((4 + p2 + i3)/8)), ((p2 + i3) mod 4)] }" on "[p0, p1, p2] -> { S0[i0, i1, i2, i3] : p1 <= 255 }"
                    }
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
                            poly.run "[p0, p1, p2] -> { S0[i0, i1, i2, i3] -> [(floor((i0)/16) + floor((2i0 + i1 + i2)/16)), (floor((i0)/16)), (floor((2i0 + i1 + i3)/2048)), (i0), (i1), (i0 + floor((i1 + i2)/2) - 8*floor((2i0 + i1 + i2)/16)), (-1 + floor((4 + p2 + i3)/8)), ((i1 + i2) mod 2), (1 + floor((p2 + i3)/4) - 2*floor((4 + p2 + i3)/8)), ((p2 + i3) mod 4)] }" on "[p0, p1, p2] -> { S0[i0, i1, i2, i3] : p1 >= 256 }"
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
        scf.for %arg5 = %c0 to %c2 step %c1 {
          %0 = arith.subi %arg1, %c1 : index
          scf.for %arg6 = %c1 to %0 step %c1 {
            scf.for %arg7 = %c1 to %0 step %c1 {
              %1 = arith.addi %arg6, %arg7 : index
              %2 = arith.remsi %1, %c2 : index
              %3 = arith.cmpi eq, %2, %arg5 : index
              scf.if %3 {
                %4 = arith.subi %arg6, %c1 : index
                %5 = memref.load %arg2[%4, %arg7] : memref<?x?xf64>
                %6 = arith.addi %arg6, %c1 : index
                %7 = memref.load %arg2[%6, %arg7] : memref<?x?xf64>
                %8 = arith.addf %5, %7 : f64
                %9 = arith.subi %arg7, %c1 : index
                %10 = memref.load %arg2[%arg6, %9] : memref<?x?xf64>
                %11 = arith.addf %8, %10 : f64
                %12 = arith.addi %arg7, %c1 : index
                %13 = memref.load %arg2[%arg6, %12] : memref<?x?xf64>
                %14 = arith.addf %11, %13 : f64
                %15 = memref.load %arg3[%arg6, %arg7] : memref<?x?xf64>
                %16 = arith.subf %14, %15 : f64
                %17 = arith.mulf %cst, %16 : f64
                memref.store %17, %arg2[%arg6, %arg7] : memref<?x?xf64>
              }
            }
          }
        }
      }
    } {notes = [["vectorised along loop 4 (4 lanes)", "threaded along loop 3 where there is enough work", "skewed and tiled in time along loop 1", "threaded along loop 1 where there is enough work"]]}
    return
  }
}

