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
      poly.stmt "[p0, p1] -> { S0[i0, i1, i2, i3] : (i1 + i2 + i3) mod 2 = 0 and 0 <= i0 < p0 and 0 <= i1 <= 1 and 0 < i2 <= -2 + p1 and 0 < i3 <= -2 + p1 }" nest 0 {
      ^bb0(%arg4: index, %arg5: index, %arg6: index, %arg7: index):
        %0 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(-1 + i2), (i3)] }" : f64
        %1 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(1 + i2), (i3)] }" : f64
        %2 = arith.addf %0, %1 : f64
        %3 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(i2), (-1 + i3)] }" : f64
        %4 = arith.addf %2, %3 : f64
        %5 = poly.read "{ S0[i0, i1, i2, i3] -> A0[(i2), (1 + i3)] }" : f64
        %6 = arith.addf %4, %5 : f64
        %7 = poly.read "{ S0[i0, i1, i2, i3] -> A1[(i2), (i3)] }" : f64
        %8 = arith.subf %6, %7 : f64
        %9 = arith.mulf %cst, %8 : f64
        poly.write %9 to "{ S0[i0, i1, i2, i3] -> A0[(i2), (i3)] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.loop {
              poly.loop {
                poly.run "{ S0[i0, i1, i2, i3] -> [(i0), (i1), (i2), (i3)] }"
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
    }
    return
  }
}

