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
      poly.stmt "[p0, p2, p1] -> { S1[i0, i1, i2] : 0 <= i0 < p0 and 0 <= i1 < p2 and 0 <= i2 < p1 }" nest 0 {
      ^bb0(%arg8: index, %arg9: index, %arg10: index):
        %0 = poly.read "{ S1[i0, i1, i2] -> A0[(i0), (i2)] }" : f64
        %1 = poly.read "{ S1[i0, i1, i2] -> A1[(i0), (i1)] }" : f64
        %2 = arith.mulf %arg3, %1 : f64
        %3 = poly.read "{ S1[i0, i1, i2] -> A2[(i1), (i2)] }" : f64
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.addf %0, %4 : f64
        poly.write %5 to "{ S1[i0, i1, i2] -> A0[(i0), (i2)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.run "{ S0[i0, i1] -> [(i0), (i1)] }"
          }
          poly.loop {
            poly.loop {
              poly.run "{ S1[i0, i1, i2] -> [(i0), (i1), (i2)] }"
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
    }
    return
  }
}

