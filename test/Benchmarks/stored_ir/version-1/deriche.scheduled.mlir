module {
  func.func @kernel(%arg0: index, %arg1: index, %arg2: f32, %arg3: memref<?x?xf32>, %arg4: memref<?x?xf32>, %arg5: memref<?x?xf32>, %arg6: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
    %cst = arith.constant 1.000000e+00 : f32
    %cst_0 = arith.constant 2.000000e+00 : f32
    %cst_1 = arith.constant -2.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %cst_2 = arith.constant 0.000000e+00 : f32
    %0 = arith.negf %arg2 : f32
    %1 = math.exp %0 : f32
    %2 = arith.subf %cst, %1 : f32
    %3 = arith.mulf %2, %2 : f32
    %4 = arith.mulf %cst_0, %arg2 : f32
    %5 = arith.mulf %4, %1 : f32
    %6 = arith.addf %cst, %5 : f32
    %7 = math.exp %4 : f32
    %8 = arith.subf %6, %7 : f32
    %9 = arith.divf %3, %8 : f32
    %10 = arith.mulf %9, %1 : f32
    %11 = arith.subf %arg2, %cst : f32
    %12 = arith.mulf %10, %11 : f32
    %13 = arith.addf %arg2, %cst : f32
    %14 = arith.mulf %10, %13 : f32
    %15 = arith.negf %9 : f32
    %16 = arith.mulf %cst_1, %arg2 : f32
    %17 = math.exp %16 : f32
    %18 = arith.mulf %15, %17 : f32
    %19 = math.powf %cst_0, %0 : f32
    %20 = arith.negf %17 : f32
    poly.scop {
      poly.param "p0" = %arg0
      poly.param "p1" = %arg1
      poly.array "A0" = %arg3 : memref<?x?xf32>
      poly.array "A1" = %arg5 : memref<?x?xf32>
      poly.array "A2" = %arg6 : memref<?x?xf32>
      poly.array "A3" = %arg4 : memref<?x?xf32>
      poly.local "L3" rank 1 : f32
      poly.local "L8" rank 1 : f32
      poly.local "L9" rank 1 : f32
      poly.local "L13" rank 1 : f32
      poly.local "L18" rank 1 : f32
      poly.local "L19" rank 1 : f32
      poly.local "L20" rank 1 : f32
      poly.local "L21" rank 1 : f32
      poly.local "L22" rank 1 : f32
      poly.local "L23" rank 1 : f32
      poly.local "L24" rank 1 : f32
      poly.local "L25" rank 1 : f32
      poly.local "L26" rank 1 : f32
      poly.local "L27" rank 1 : f32
      poly.stmt "[p0] -> { S0[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S0[i0] -> L27[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S1[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S1[i0] -> L26[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S2[i0] : 0 <= i0 < p0 }" nest 0 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S2[i0] -> L25[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S4[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S4[i0, i1] -> A0[(i0), (i1)] }" : f32
        %22 = arith.mulf %9, %21 : f32
        %23 = poly.read "[p0, p1] -> { S4[i0, i1] -> L27[(i0)] }" : f32
        %24 = arith.mulf %12, %23 : f32
        %25 = arith.addf %22, %24 : f32
        %26 = poly.read "[p0, p1] -> { S4[i0, i1] -> L25[(i0)] }" : f32
        %27 = arith.mulf %19, %26 : f32
        %28 = arith.addf %25, %27 : f32
        %29 = poly.read "[p0, p1] -> { S4[i0, i1] -> L26[(i0)] }" : f32
        %30 = arith.mulf %20, %29 : f32
        %31 = arith.addf %28, %30 : f32
        poly.write %31 to "{ S4[i0, i1] -> A1[(i0), (i1)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S5[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S5[i0, i1] -> A0[(i0), (i1)] }" : f32
        poly.write %21 to "[p0, p1] -> { S5[i0, i1] -> L27[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S6[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S6[i0, i1] -> L25[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S6[i0, i1] -> L26[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S7[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 0 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S7[i0, i1] -> A1[(i0), (i1)] }" : f32
        poly.write %21 to "[p0, p1] -> { S7[i0, i1] -> L25[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S8[i0] : 0 <= i0 < p0 }" nest 1 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S8[i0] -> L24[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S9[i0] : 0 <= i0 < p0 }" nest 1 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S9[i0] -> L23[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S10[i0] : 0 <= i0 < p0 }" nest 1 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S10[i0] -> L22[(i0)] }" : f32
      }
      poly.stmt "[p0] -> { S11[i0] : 0 <= i0 < p0 }" nest 1 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S11[i0] -> L21[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S14[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 1 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S14[i0, i1] -> L23[(i0)] }" : f32
        %22 = arith.mulf %14, %21 : f32
        %23 = poly.read "[p0, p1] -> { S14[i0, i1] -> L24[(i0)] }" : f32
        %24 = arith.mulf %18, %23 : f32
        %25 = arith.addf %22, %24 : f32
        %26 = poly.read "[p0, p1] -> { S14[i0, i1] -> L21[(i0)] }" : f32
        %27 = arith.mulf %19, %26 : f32
        %28 = arith.addf %25, %27 : f32
        %29 = poly.read "[p0, p1] -> { S14[i0, i1] -> L22[(i0)] }" : f32
        %30 = arith.mulf %20, %29 : f32
        %31 = arith.addf %28, %30 : f32
        poly.write %31 to "[p1] -> { S14[i0, i1] -> A2[(i0), (-1 + p1 - i1)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S15[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 1 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S15[i0, i1] -> L23[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S15[i0, i1] -> L24[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S16[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 1 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p1] -> { S16[i0, i1] -> A0[(i0), (-1 + p1 - i1)] }" : f32
        poly.write %21 to "[p0, p1] -> { S16[i0, i1] -> L23[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S17[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 1 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S17[i0, i1] -> L21[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S17[i0, i1] -> L22[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S18[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 1 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p1] -> { S18[i0, i1] -> A2[(i0), (-1 + p1 - i1)] }" : f32
        poly.write %21 to "[p0, p1] -> { S18[i0, i1] -> L21[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S19[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 2 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S19[i0, i1] -> A1[(i0), (i1)] }" : f32
        %22 = poly.read "{ S19[i0, i1] -> A2[(i0), (i1)] }" : f32
        %23 = arith.addf %21, %22 : f32
        %24 = arith.mulf %cst, %23 : f32
        poly.write %24 to "{ S19[i0, i1] -> A3[(i0), (i1)] }" : f32
      }
      poly.stmt "[p1] -> { S20[i0] : 0 <= i0 < p1 }" nest 3 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S20[i0] -> L20[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S21[i0] : 0 <= i0 < p1 }" nest 3 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S21[i0] -> L19[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S22[i0] : 0 <= i0 < p1 }" nest 3 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S22[i0] -> L18[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S24[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 3 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S24[i0, i1] -> A3[(i1), (i0)] }" : f32
        %22 = arith.mulf %9, %21 : f32
        %23 = poly.read "[p0, p1] -> { S24[i0, i1] -> L20[(i0)] }" : f32
        %24 = arith.mulf %12, %23 : f32
        %25 = arith.addf %22, %24 : f32
        %26 = poly.read "[p0, p1] -> { S24[i0, i1] -> L18[(i0)] }" : f32
        %27 = arith.mulf %19, %26 : f32
        %28 = arith.addf %25, %27 : f32
        %29 = poly.read "[p0, p1] -> { S24[i0, i1] -> L19[(i0)] }" : f32
        %30 = arith.mulf %20, %29 : f32
        %31 = arith.addf %28, %30 : f32
        poly.write %31 to "{ S24[i0, i1] -> A1[(i1), (i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S25[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 3 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S25[i0, i1] -> A3[(i1), (i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S25[i0, i1] -> L20[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S26[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 3 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S26[i0, i1] -> L18[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S26[i0, i1] -> L19[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S27[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 3 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S27[i0, i1] -> A1[(i1), (i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S27[i0, i1] -> L18[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S28[i0] : 0 <= i0 < p1 }" nest 4 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S28[i0] -> L13[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S29[i0] : 0 <= i0 < p1 }" nest 4 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S29[i0] -> L9[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S30[i0] : 0 <= i0 < p1 }" nest 4 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S30[i0] -> L8[(i0)] }" : f32
      }
      poly.stmt "[p1] -> { S31[i0] : 0 <= i0 < p1 }" nest 4 {
      ^bb0(%arg7: index):
        poly.write %cst_2 to "[p0, p1] -> { S31[i0] -> L3[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S34[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 4 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S34[i0, i1] -> L9[(i0)] }" : f32
        %22 = arith.mulf %14, %21 : f32
        %23 = poly.read "[p0, p1] -> { S34[i0, i1] -> L13[(i0)] }" : f32
        %24 = arith.mulf %18, %23 : f32
        %25 = arith.addf %22, %24 : f32
        %26 = poly.read "[p0, p1] -> { S34[i0, i1] -> L3[(i0)] }" : f32
        %27 = arith.mulf %19, %26 : f32
        %28 = arith.addf %25, %27 : f32
        %29 = poly.read "[p0, p1] -> { S34[i0, i1] -> L8[(i0)] }" : f32
        %30 = arith.mulf %20, %29 : f32
        %31 = arith.addf %28, %30 : f32
        poly.write %31 to "[p0] -> { S34[i0, i1] -> A2[(-1 + p0 - i1), (i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S35[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 4 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S35[i0, i1] -> L9[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S35[i0, i1] -> L13[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S36[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 4 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0] -> { S36[i0, i1] -> A3[(-1 + p0 - i1), (i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S36[i0, i1] -> L9[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S37[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 4 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0, p1] -> { S37[i0, i1] -> L3[(i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S37[i0, i1] -> L8[(i0)] }" : f32
      }
      poly.stmt "[p1, p0] -> { S38[i0, i1] : 0 <= i0 < p1 and 0 <= i1 < p0 }" nest 4 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "[p0] -> { S38[i0, i1] -> A2[(-1 + p0 - i1), (i0)] }" : f32
        poly.write %21 to "[p0, p1] -> { S38[i0, i1] -> L3[(i0)] }" : f32
      }
      poly.stmt "[p0, p1] -> { S39[i0, i1] : 0 <= i0 < p0 and 0 <= i1 < p1 }" nest 5 {
      ^bb0(%arg7: index, %arg8: index):
        %21 = poly.read "{ S39[i0, i1] -> A1[(i0), (i1)] }" : f32
        %22 = poly.read "{ S39[i0, i1] -> A2[(i0), (i1)] }" : f32
        %23 = arith.addf %21, %22 : f32
        %24 = arith.mulf %cst, %23 : f32
        poly.write %24 to "{ S39[i0, i1] -> A3[(i0), (i1)] }" : f32
      }
      poly.schedule {
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(2) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S0[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S1[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S2[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop unroll(8) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S4[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S5[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S6[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S7[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
              }
            }
          }
          poly.loop {
            poly.loop unroll(2) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S8[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S9[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S10[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S11[i0] -> [(floor((i0)/16)), (0), (floor((i0)/8) - 2*floor((i0)/16)), ((i0) mod 8)] }"
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop unroll(8) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S14[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S15[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S16[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S17[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S18[i0, i1] -> [(floor((i0)/16)), (floor((i0)/8) - 2*floor((i0)/16)), (floor((i1)/8)), ((i1) mod 8), ((i0) mod 8)] }"
                }
              }
            }
          }
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S19[i0, i1] -> [(floor((i0)/16)), (i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
                }
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S20[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S21[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S22[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S24[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S25[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S26[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S27[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S28[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S29[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S30[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S31[i0] -> [(floor((i0)/2048)), (floor((i0)/32)), (floor((i0)/8) - 4*floor((i0)/32)), ((i0) mod 8)] }"
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop {
              poly.loop unroll(4) {
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S34[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S35[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S36[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S37[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
                poly.loop vector(8) {
                  poly.run "[p0, p1] -> { S38[i0, i1] -> [(floor((i0)/512)), (floor((i1)/4)), (floor((i0)/8)), ((i1) mod 4), ((i0) mod 8)] }"
                }
              }
            }
          }
        }
        poly.loop parallel {
          poly.loop {
            poly.loop unroll(4) {
              poly.loop vector(8) {
                poly.run "[p0, p1] -> { S39[i0, i1] -> [(i0), (floor((i1)/32)), (floor((i1)/8) - 4*floor((i1)/32)), ((i1) mod 8)] }"
              }
            }
          }
        }
      }
    } original {
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        %21:3 = scf.for %arg8 = %c0 to %arg1 step %c1 iter_args(%arg9 = %cst_2, %arg10 = %cst_2, %arg11 = %cst_2) -> (f32, f32, f32) {
          %22 = memref.load %arg3[%arg7, %arg8] : memref<?x?xf32>
          %23 = arith.mulf %9, %22 : f32
          %24 = arith.mulf %12, %arg9 : f32
          %25 = arith.addf %23, %24 : f32
          %26 = arith.mulf %19, %arg11 : f32
          %27 = arith.addf %25, %26 : f32
          %28 = arith.mulf %20, %arg10 : f32
          %29 = arith.addf %27, %28 : f32
          memref.store %29, %arg5[%arg7, %arg8] : memref<?x?xf32>
          %30 = memref.load %arg3[%arg7, %arg8] : memref<?x?xf32>
          %31 = memref.load %arg5[%arg7, %arg8] : memref<?x?xf32>
          scf.yield %30, %arg11, %31 : f32, f32, f32
        }
      }
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        %21:4 = scf.for %arg8 = %c0 to %arg1 step %c1 iter_args(%arg9 = %cst_2, %arg10 = %cst_2, %arg11 = %cst_2, %arg12 = %cst_2) -> (f32, f32, f32, f32) {
          %22 = arith.mulf %14, %arg10 : f32
          %23 = arith.mulf %18, %arg9 : f32
          %24 = arith.addf %22, %23 : f32
          %25 = arith.mulf %19, %arg12 : f32
          %26 = arith.addf %24, %25 : f32
          %27 = arith.mulf %20, %arg11 : f32
          %28 = arith.addf %26, %27 : f32
          %29 = arith.subi %arg1, %arg8 : index
          %30 = arith.subi %29, %c1 : index
          memref.store %28, %arg6[%arg7, %30] : memref<?x?xf32>
          %31 = memref.load %arg3[%arg7, %30] : memref<?x?xf32>
          %32 = memref.load %arg6[%arg7, %30] : memref<?x?xf32>
          scf.yield %arg10, %31, %arg12, %32 : f32, f32, f32, f32
        }
      }
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        scf.for %arg8 = %c0 to %arg1 step %c1 {
          %21 = memref.load %arg5[%arg7, %arg8] : memref<?x?xf32>
          %22 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf32>
          %23 = arith.addf %21, %22 : f32
          %24 = arith.mulf %cst, %23 : f32
          memref.store %24, %arg4[%arg7, %arg8] : memref<?x?xf32>
        }
      }
      scf.for %arg7 = %c0 to %arg1 step %c1 {
        %21:3 = scf.for %arg8 = %c0 to %arg0 step %c1 iter_args(%arg9 = %cst_2, %arg10 = %cst_2, %arg11 = %cst_2) -> (f32, f32, f32) {
          %22 = memref.load %arg4[%arg8, %arg7] : memref<?x?xf32>
          %23 = arith.mulf %9, %22 : f32
          %24 = arith.mulf %12, %arg9 : f32
          %25 = arith.addf %23, %24 : f32
          %26 = arith.mulf %19, %arg11 : f32
          %27 = arith.addf %25, %26 : f32
          %28 = arith.mulf %20, %arg10 : f32
          %29 = arith.addf %27, %28 : f32
          memref.store %29, %arg5[%arg8, %arg7] : memref<?x?xf32>
          %30 = memref.load %arg4[%arg8, %arg7] : memref<?x?xf32>
          %31 = memref.load %arg5[%arg8, %arg7] : memref<?x?xf32>
          scf.yield %30, %arg11, %31 : f32, f32, f32
        }
      }
      scf.for %arg7 = %c0 to %arg1 step %c1 {
        %21:4 = scf.for %arg8 = %c0 to %arg0 step %c1 iter_args(%arg9 = %cst_2, %arg10 = %cst_2, %arg11 = %cst_2, %arg12 = %cst_2) -> (f32, f32, f32, f32) {
          %22 = arith.mulf %14, %arg10 : f32
          %23 = arith.mulf %18, %arg9 : f32
          %24 = arith.addf %22, %23 : f32
          %25 = arith.mulf %19, %arg12 : f32
          %26 = arith.addf %24, %25 : f32
          %27 = arith.mulf %20, %arg11 : f32
          %28 = arith.addf %26, %27 : f32
          %29 = arith.subi %arg0, %arg8 : index
          %30 = arith.subi %29, %c1 : index
          memref.store %28, %arg6[%30, %arg7] : memref<?x?xf32>
          %31 = memref.load %arg4[%30, %arg7] : memref<?x?xf32>
          %32 = memref.load %arg6[%30, %arg7] : memref<?x?xf32>
          scf.yield %arg10, %31, %arg12, %32 : f32, f32, f32, f32
        }
      }
      scf.for %arg7 = %c0 to %arg0 step %c1 {
        scf.for %arg8 = %c0 to %arg1 step %c1 {
          %21 = memref.load %arg5[%arg7, %arg8] : memref<?x?xf32>
          %22 = memref.load %arg6[%arg7, %arg8] : memref<?x?xf32>
          %23 = arith.addf %21, %22 : f32
          %24 = arith.mulf %cst, %23 : f32
          memref.store %24, %arg4[%arg7, %arg8] : memref<?x?xf32>
        }
      }
    } {notes = [["forwarded a scalar into its uses", "gave each iteration its own copy of a scalar", "fused in strips of 16", "threaded along loop 1 where there is enough work", "vectorised along loop 1 (8 lanes)", "vectorised along loop 1 (8 lanes) with transposes in registers"], ["forwarded a scalar into its uses", "gave each iteration its own copy of a scalar", "fused in strips of 16", "threaded along loop 1 where there is enough work", "vectorised along loop 1 (8 lanes)", "vectorised along loop 1 (8 lanes) with transposes in registers"], ["fused in strips of 16", "threaded along loop 1 where there is enough work", "vectorised along loop 2 (8 lanes)"], ["forwarded a scalar into its uses", "gave each iteration its own copy of a scalar", "vectorised along loop 1 (8 lanes)", "threaded along loop 1 where there is enough work"], ["forwarded a scalar into its uses", "gave each iteration its own copy of a scalar", "vectorised along loop 1 (8 lanes)", "threaded along loop 1 where there is enough work"], ["vectorised along loop 2 (8 lanes)", "threaded along loop 1 where there is enough work"]]}
    return
  }
}

