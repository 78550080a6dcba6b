module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: memref<?x?xf64>, %arg3: memref<?xf64>, %arg4: memref<?xf64>, %arg5: memref<?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    poly.scop {
      poly.param "p0" = %arg1
      poly.param "p1" = %arg0
      poly.array "A0" = %arg4 : memref<?xf64>
      poly.array "A1" = %arg5 : memref<?xf64>
      poly.array "A2" = %arg2 : memref<?x?xf64>
      poly.array "A3" = %arg3 : memref<?xf64>
      poly.stmt "[p0] -> { S0[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg6: index):
        poly.write %cst to "{ S0[i0] -> A0[(i0)] }" : f64
      }
      poly.stmt "[p1] -> { S1[i0] : 0 <= i0 < p1 }" nest 1 {
      ^bb0(%arg6: index):
        poly.write %cst to "{ S1[i0] -> A1[(i0)] }" : f64
      }
      poly.stmt "[p1, p0] -> { S2[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index):
        %0 = poly.read "{ S2[i0, i1] -> A1[(i0)] }" : f64
        %1 = poly.read "{ S2[i0, i1] -> A2[(i0), (i1)] }" : f64
        %2 = poly.read "{ S2[i0, i1] -> A3[(i1)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "{ S2[i0, i1] -> A1[(i0)] }" : f64
      }
      poly.stmt "[p1, p0] -> { S3[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 1 {
      ^bb0(%arg6: index, %arg7: index):
        %0 = poly.read "{ S3[i0, i1] -> A0[(i1)] }" : f64
        %1 = poly.read "{ S3[i0, i1] -> A2[(i0), (i1)] }" : f64
        %2 = poly.read "{ S3[i0, i1] -> A1[(i0)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "{ S3[i0, i1] -> A0[(i1)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.run "{ S0[i0] -> [(i0)] }"
        }
        poly.loop {
          poly.run "{ S1[i0] -> [(i0)] }"
          poly.loop {
            poly.run "{ S2[i0, i1] -> [(i0), (i1)] }"
          }
          poly.loop {
            poly.run "{ S3[i0, i1] -> [(i0), (i1)] }"
          }
        }
      }
    } original {
      scf.for %arg6 = %c0 to %arg1 step %c1 {
        memref.store %cst, %arg4[%arg6] : memref<?xf64>
      }
      scf.for %arg6 = %c0 to %arg0 step %c1 {
        memref.store %cst, %arg5[%arg6] : memref<?xf64>
        scf.for %arg7 = %c0 to %arg1 step %c1 {
          %0 = memref.load %arg5[%arg6] : memref<?xf64>
          %1 = memref.load %arg2[%arg6, %arg7] : memref<?x?xf64>
          %2 = memref.load %arg3[%arg7] : memref<?xf64>
          %3 = arith.mulf %1, %2 : f64
          %4 = arith.addf %0, %3 : f64
          memref.store %4, %arg5[%arg6] : memref<?xf64>
        }
        scf.for %arg7 = %c0 to %arg1 step %c1 {
          %0 = memref.load %arg4[%arg7] : memref<?xf64>
          %1 = memref.load %arg2[%arg6, %arg7] : memref<?x?xf64>
          %2 = memref.load %arg5[%arg6] : memref<?xf64>
          %3 = arith.mulf %1, %2 : f64
          %4 = arith.addf %0, %3 : f64
          memref.store %4, %arg4[%arg7] : memref<?xf64>
        }
      }
    }
    return
  }
}

