// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s

memref.global @numbers : memref<4x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]]>

func.func @print_mask(%n: index) {
  %mask = vector.create_mask %n : vector<4xi1>
  vector.print %mask : vector<4xi1>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %a = memref.get_global @numbers : memref<4x4xi32>

  // CHECK: ( ( 0, 4, 8, 12 ), ( 1, 5, 9, 13 ), ( 2, 6, 10, 14 ), ( 3, 7, 11, 15 ) )
  %square = vector.transfer_read %a[%c0, %c0], %seven : memref<4x4xi32>, vector<4x4xi32>
  %0 = vector.transpose %square, [1, 0] : vector<4x4xi32> to vector<4x4xi32>
  vector.print %0 : vector<4x4xi32>

  // CHECK-NEXT: ( ( 5, 9 ), ( 6, 10 ), ( 7, 11 ), ( 7, 7 ) )
  %wide = vector.transfer_read %a[%c1, %c1], %seven : memref<4x4xi32>, vector<2x4xi32>
  %1 = vector.transpose %wide, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  vector.print %1 : vector<4x2xi32>

  // CHECK-NEXT: ( 0, 0, 0, 0 )
  // CHECK-NEXT: ( 1, 1, 1, 0 )
  // CHECK-NEXT: ( 1, 1, 1, 1 )
  %negative = arith.constant -4294967295 : index
  %huge = arith.constant 4294967297 : index
  func.call @print_mask(%negative) : (index) -> ()
  func.call @print_mask(%c3) : (index) -> ()
  func.call @print_mask(%huge) : (index) -> ()

  // CHECK-NEXT: ( 0, 5, 10, 7 )
  %mask = vector.create_mask %c3 : vector<4xi1>
  %lanes = vector.step : vector<4xindex>
  %five = arith.constant dense<5> : vector<4xindex>
  %diagonal = arith.muli %lanes, %five : vector<4xindex>
  %sevens = vector.broadcast %seven : i32 to vector<4xi32>
  %2 = vector.gather %a[%c0, %c0] [%diagonal], %mask, %sevens
      : memref<4x4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %2 : vector<4xi32>

  // CHECK-NEXT: ( 4, 7, 6, 7 )
  vector.scatter %a[%c0, %c0] [%diagonal], %mask, %sevens
      : memref<4x4xi32>, vector<4xindex>, vector<4xi1>, vector<4xi32>
  %3 = vector.maskedload %a[%c1, %c0], %mask, %sevens
      : memref<4x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %3 : vector<4xi32>

  // CHECK-NEXT: ( 6, 7, 4, 15 )
  %x = memref.load %a[%c0, %c1] : memref<4x4xi32>
  %pair = vector.from_elements %x, %seven : vector<2xi32>
  %4 = vector.shuffle %3, %pair [2, 5, 0, 4] : vector<4xi32>, vector<2xi32>
  vector.maskedstore %a[%c3, %c0], %mask, %4 : memref<4x4xi32>, vector<4xi1>, vector<4xi32>
  %5 = vector.load %a[%c3, %c0] : memref<4x4xi32>, vector<4xi32>
  vector.print %5 : vector<4xi32>
  return
}
