module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: f64, %arg3: f64, %arg4: memref<?x?xf64>, %arg5: memref<?x?xf64>, %arg6: memref<?x?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.local "L0" rank 0 : f64
      poly.array "A0" = %arg4 : memref<?x?xf64>
      poly.array "A1" = %arg6 : memref<?x?xf64>
      poly.array "A2" = %arg5 : memref<?x?xf64>
      poly.stmt "[p0, p1] -> { S0[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        poly.write %cst to "{ S0[i0, i1] -> L0[] }" : f64
      }
      poly.stmt "[p0, p1] -> { S1[i0, i1, i2] : i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < i0 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index):
        %0 = poly.read "{ S1[i0, i1, i2] -> A0[(i2), (i1)] }" : f64
        %1 = poly.read "{ S1[i0, i1, i2] -> A1[(i0), (i1)] }" : f64
        %2 = arith.mulf %arg2, %1 : f64
        %3 = poly.read "{ S1[i0, i1, i2] -> A2[(i0), (i2)] }" : f64
        %4 = arith.mulf %2, %3 : f64
        %5 = arith.addf %0, %4 : f64
        poly.write %5 to "{ S1[i0, i1, i2] -> A0[(i2), (i1)] }" : f64
      }
      poly.stmt "[p0, p1] -> { S2[i0, i1, i2] : i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < i0 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index, %arg9: index):
        %0 = poly.read "{ S2[i0, i1, i2] -> L0[] }" : f64
        %1 = poly.read "{ S2[i0, i1, i2] -> A1[(i2), (i1)] }" : f64
        %2 = poly.read "{ S2[i0, i1, i2] -> A2[(i0), (i2)] }" : f64
        %3 = arith.mulf %1, %2 : f64
        %4 = arith.addf %0, %3 : f64
        poly.write %4 to "{ S2[i0, i1, i2] -> L0[] }" : f64
      }
      poly.stmt "[p0, p1] -> { S3[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %0 = poly.read "{ S3[i0, i1] -> A0[(i0), (i1)] }" : f64
        %1 = arith.mulf %arg3, %0 : f64
        %2 = poly.read "{ S3[i0, i1] -> A1[(i0), (i1)] }" : f64
        %3 = arith.mulf %arg2, %2 : f64
        %4 = poly.read "{ S3[i0, i1] -> A2[(i0), (i0)] }" : f64
        %5 = arith.mulf %3, %4 : f64
        %6 = arith.addf %1, %5 : f64
        %7 = poly.read "{ S3[i0, i1] -> L0[] }" : f64
        %8 = arith.mulf %arg2, %7 : f64
        %9 = arith.addf %6, %8 : f64
        poly.write %9 to "{ S3[i0, i1] -> A0[(i0), (i1)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.run "{ S0[i0, i1] -> [(i0), (i1)] }"
            poly.loop {
              poly.run "{ S1[i0, i1, i2] -> [(i0), (i1), (i2)] }"
              poly.run "{ S2[i0, i1, i2] -> [(i0), (i1), (i2)] }"
            }
            poly.run "{ S3[i0, i1] -> [(i0), (i1)] }"
          }
        }
      }
    } original {
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        scf.for %arg8 = %c0 to %arg1 step %c1 {
          %0 = scf.for %arg9 = %c0 to %arg7 step %c1 iter_args(%arg10 = %cst) -> (f64) {
            %10 = memref.load %arg4[%arg9, %arg8] : memref<?x?xf64>
            %11 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf64>
            %12 = arith.mulf %arg2, %11 : f64
            %13 = memref.load %arg5[%arg7, %arg9] : memref<?x?xf64>
            %14 = arith.mulf %12, %13 : f64
            %15 = arith.addf %10, %14 : f64
            memref.store %15, %arg4[%arg9, %arg8] : memref<?x?xf64>
            %16 = memref.load %arg6[%arg9, %arg8] : memref<?x?xf64>
            %17 = memref.load %arg5[%arg7, %arg9] : memref<?x?xf64>
            %18 = arith.mulf %16, %17 : f64
            %19 = arith.addf %arg10, %18 : f64
            scf.yield %19 : f64
          }
          %1 = memref.load %arg4[%arg7, %arg8] : memref<?x?xf64>
          %2 = arith.mulf %arg3, %1 : f64
          %3 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf64>
          %4 = arith.mulf %arg2, %3 : f64
          %5 = memref.load %arg5[%arg7, %arg7] : memref<?x?xf64>
          %6 = arith.mulf %4, %5 : f64
          %7 = arith.addf %2, %6 : f64
          %8 = arith.mulf %arg2, %0 : f64
          %9 = arith.addf %7, %8 : f64
          memref.store %9, %arg4[%arg7, %arg8] : memref<?x?xf64>
        }
      }
    }
    return
  }
}

