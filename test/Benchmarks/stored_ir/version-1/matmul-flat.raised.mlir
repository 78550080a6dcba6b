module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: index, %arg3: memref<?xf64>, %arg4: memref<?xf64>, %arg5: memref<?xf64>) attributes {llvm.emit_c_interface} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant 0.000000e+00 : f64
    poly.scop {
      %dim = memref.dim %arg5, %c0 : memref<?xf64>
      %c0_0 = arith.constant 0 : index
      %0 = arith.cmpi eq, %arg1, %c0_0 : index
      %c1_1 = arith.constant 1 : index
      %1 = arith.select %0, %c1_1, %arg1 : index
      %2 = arith.ceildivsi %dim, %1 : index
      %reinterpret_cast = memref.reinterpret_cast %arg5 to offset: [0], sizes: [%2, %arg1], strides: [%arg1, 1] : memref<?xf64> to memref<?x?xf64, strided<[?, 1]>>
      %dim_2 = memref.dim %arg3, %c0 : memref<?xf64>
      %c0_3 = arith.constant 0 : index
      %3 = arith.cmpi eq, %arg2, %c0_3 : index
      %c1_4 = arith.constant 1 : index
      %4 = arith.select %3, %c1_4, %arg2 : index
      %5 = arith.ceildivsi %dim_2, %4 : index
      %reinterpret_cast_5 = memref.reinterpret_cast %arg3 to offset: [0], sizes: [%5, %arg2], strides: [%arg2, 1] : memref<?xf64> to memref<?x?xf64, strided<[?, 1]>>
      %dim_6 = memref.dim %arg4, %c0 : memref<?xf64>
      %c0_7 = arith.constant 0 : index
      %6 = arith.cmpi eq, %arg1, %c0_7 : index
      %c1_8 = arith.constant 1 : index
      %7 = arith.select %6, %c1_8, %arg1 : index
      %8 = arith.ceildivsi %dim_6, %7 : index
      %reinterpret_cast_9 = memref.reinterpret_cast %arg4 to offset: [0], sizes: [%8, %arg1], strides: [%arg1, 1] : memref<?xf64> to memref<?x?xf64, strided<[?, 1]>>
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.param "p2" = %arg2
      poly.array "A0" = %reinterpret_cast : memref<?x?xf64, strided<[?, 1]>>
      poly.array "A1" = %reinterpret_cast_5 : memref<?x?xf64, strided<[?, 1]>>
      poly.array "A2" = %reinterpret_cast_9 : memref<?x?xf64, strided<[?, 1]>>
      poly.assume "[p0, p1, p2] -> {  : p0 <= 2147483648 and p1 <= 2147483647 and p2 <= 2147483647 }" reason "flattened subscripts stay within their rows"
      poly.stmt "[p0, p1] -> { S0[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg6: index, %arg7: index):
        poly.write %cst to "{ S0[i0, i1] -> A0[(i0), (i1)] }" invalid "[p1, p0] -> {  : p0 >= 2147483649 or p1 >= 2147483648 }" : f64
      }
      poly.stmt "[p0, p1, p2] -> { S1[i0, i1, i2] : 0 <= i0 < p0 and 0 <= i1 < p1 and 0 <= i2 < p2 }" nest 0 {
      ^bb0(%arg6: index, %arg7: index, %arg8: index):
        %9 = poly.read "{ S1[i0, i1, i2] -> A0[(i0), (i1)] }" invalid "[p1, p0, p2] -> {  : p0 >= 2147483649 or p1 >= 2147483648 }" : f64
        %10 = poly.read "{ S1[i0, i1, i2] -> A1[(i0), (i2)] }" invalid "[p2, p0, p1] -> {  : p0 >= 2147483649 or p2 >= 2147483648 }" : f64
        %11 = poly.read "{ S1[i0, i1, i2] -> A2[(i2), (i1)] }" invalid "[p1, p2, p0] -> {  : p2 >= 2147483649 or p1 >= 2147483648 }" : f64
        %12 = arith.mulf %10, %11 : f64
        %13 = arith.addf %9, %12 : f64
        poly.write %13 to "{ S1[i0, i1, i2] -> A0[(i0), (i1)] }" invalid "[p1, p0, p2] -> {  : p0 >= 2147483649 or p1 >= 2147483648 }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.loop {
            poly.run "{ S0[i0, i1] -> [(i0), (i1)] }"
            poly.loop {
              poly.run "{ S1[i0, i1, i2] -> [(i0), (i1), (i2)] }"
            }
          }
        }
      }
    } original {
      scf.for %arg6 = %c0 to %arg0 step %c1 {
        scf.for %arg7 = %c0 to %arg1 step %c1 {
          %0 = arith.muli %arg6, %arg1 : index
          %1 = arith.addi %0, %arg7 : index
          memref.store %cst, %arg5[%1] : memref<?xf64>
          scf.for %arg8 = %c0 to %arg2 step %c1 {
            %2 = memref.load %arg5[%1] : memref<?xf64>
            %3 = arith.muli %arg6, %arg2 : index
            %4 = arith.addi %3, %arg8 : index
            %5 = memref.load %arg3[%4] : memref<?xf64>
            %6 = arith.muli %arg8, %arg1 : index
            %7 = arith.addi %6, %arg7 : index
            %8 = memref.load %arg4[%7] : memref<?xf64>
            %9 = arith.mulf %5, %8 : f64
            %10 = arith.addf %2, %9 : f64
            memref.store %10, %arg5[%1] : memref<?xf64>
          }
        }
      }
    }
    return
  }
}

