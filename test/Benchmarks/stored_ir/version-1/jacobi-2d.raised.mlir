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
      poly.stmt "[p0, p1] -> { S0[i0, i1, i2] : 0 <= i0 < p0 and 0 < i1 <= -2 + p1 and 0 < i2 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index):
        %0 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (i2)] }" : f64
        %1 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (-1 + i2)] }" : f64
        %2 = arith.addf %0, %1 : f64
        %3 = poly.read "{ S0[i0, i1, i2] -> A0[(i1), (1 + i2)] }" : f64
        %4 = arith.addf %2, %3 : f64
        %5 = poly.read "{ S0[i0, i1, i2] -> A0[(1 + i1), (i2)] }" : f64
        %6 = arith.addf %4, %5 : f64
        %7 = poly.read "{ S0[i0, i1, i2] -> A0[(-1 + i1), (i2)] }" : f64
        %8 = arith.addf %6, %7 : f64
        %9 = arith.mulf %cst, %8 : f64
        poly.write %9 to "{ S0[i0, i1, i2] -> A1[(i1), (i2)] }" : f64
      }
      poly.stmt "[p0, p1] -> { S1[i0, i1, i2] : 0 <= i0 < p0 and 0 < i1 <= -2 + p1 and 0 < i2 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index):
        %0 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (i2)] }" : f64
        %1 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (-1 + i2)] }" : f64
        %2 = arith.addf %0, %1 : f64
        %3 = poly.read "{ S1[i0, i1, i2] -> A1[(i1), (1 + i2)] }" : f64
        %4 = arith.addf %2, %3 : f64
        %5 = poly.read "{ S1[i0, i1, i2] -> A1[(1 + i1), (i2)] }" : f64
        %6 = arith.addf %4, %5 : f64
        %7 = poly.read "{ S1[i0, i1, i2] -> A1[(-1 + i1), (i2)] }" : f64
        %8 = arith.addf %6, %7 : f64
        %9 = arith.mulf %cst, %8 : f64
        poly.write %9 to "{ S1[i0, i1, i2] -> A0[(i1), (i2)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.loop {
              poly.run "{ S0[i0, i1, i2] -> [(i0), (i1), (i2)] }"
            }
          }
          poly.loop {
            poly.loop {
              poly.run "{ S1[i0, i1, i2] -> [(i0), (i1), (i2)] }"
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
    }
    return
  }
}

