module {
  func.func @kernel(%arg0: index, %arg1: memref<?x?xf64>, %arg2: memref<?xf64>, %arg3: memref<?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    poly.scop {
      poly.param "p0" = %arg0
      poly.array "A0" = %arg3 : memref<?xf64>
      poly.array "A1" = %arg2 : memref<?xf64>
      poly.array "A2" = %arg1 : memref<?x?xf64>
      poly.stmt "[p0] -> { S0[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg4: index):
        %0 = poly.read "{ S0[i0] -> A0[(i0)] }" : f64
        poly.write %0 to "{ S0[i0] -> A1[(i0)] }" : f64
      }
      poly.stmt "[p0] -> { S1[i0, i1] : i0 < p0 and 0 <= i1 < i0 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index):
        %0 = poly.read "{ S1[i0, i1] -> A1[(i0)] }" : f64
        %1 = poly.read "{ S1[i0, i1] -> A2[(i0), (i1)] }" : f64
        %2 = poly.read "{ S1[i0, i1] -> A1[(i1)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.subf %0, %3 : f64
        poly.write %4 to "{ S1[i0, i1] -> A1[(i0)] }" : f64
      }
      poly.stmt "[p0] -> { S2[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg4: index):
        %0 = poly.read "{ S2[i0] -> A1[(i0)] }" : f64
        %1 = poly.read "{ S2[i0] -> A2[(i0), (i0)] }" : f64
        %2 = arith.divf %0, %1 : f64
        poly.write %2 to "{ S2[i0] -> A1[(i0)] }" : f64
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(4) {
                poly.run "[p0] -> { S0[i0] -> [(floor((i0)/2048)), (floor((i0)/16)), (floor((i0)/4) - 4*floor((i0)/16)), ((i0) mod 4)] }"
              }
            }
          }
        }
        poly.loop {
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(4) {
                  poly.run "[p0] -> { S1[i0, i1] -> [(floor((i0)/16)), (floor((i0)/4) - 4*floor((i0)/16)), (floor((i1)/4)), ((i1) mod 4), ((i0) mod 4)] }" on "[p0] -> { S1[i0, i1] : 16*floor((i0)/16) > i1 }"
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.run "[p0] -> { S1[i0, i1] -> [(floor((i0)/16)), (i0), (i1)] }" on "[p0] -> { S1[i0, i1] : 16*floor((i0)/16) <= i1 }"
            }
            poly.run "[p0] -> { S2[i0] -> [(floor((i0)/16)), (i0)] }"
          }
        }
      }
    } original {
      scf.for %arg4 = %c0 to %arg0 step %c1 {
        %0 = memref.load %arg3[%arg4] : memref<?xf64>
        memref.store %0, %arg2[%arg4] : memref<?xf64>
        scf.for %arg5 = %c0 to %arg4 step %c1 {
          %4 = memref.load %arg2[%arg4] : memref<?xf64>
          %5 = memref.load %arg1[%arg4, %arg5] : memref<?x?xf64>
          %6 = memref.load %arg2[%arg5] : memref<?xf64>
          %7 = arith.mulf %5, %6 : f64
          %8 = arith.subf %4, %7 : f64
          memref.store %8, %arg2[%arg4] : memref<?xf64>
        }
        %1 = memref.load %arg2[%arg4] : memref<?xf64>
        %2 = memref.load %arg1[%arg4, %arg4] : memref<?x?xf64>
        %3 = arith.divf %1, %2 : f64
        memref.store %3, %arg2[%arg4] : memref<?xf64>
      }
    } {notes = [["vectorised along loop 1 (4 lanes)", "threaded along loop 1 where there is enough work", "cut into blocks of 16 along loop 1", "vectorised along loop 1 (4 lanes) with transposes in registers", "loop 2 not vectorised: each iteration depends on an earlier one through argument 3 (fp=fast would let a sum be reordered)"]]}
    return
  }
}

