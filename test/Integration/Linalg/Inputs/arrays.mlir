// Arrays for the tests in the directory above. The loops are branches, so that the
// optimiser does not raise them.

memref.global "private" @state : memref<i32> = dense<1>

func.func private @flatten(%array: memref<*xf32>, %count: index) -> memref<?xf32> {
  %flat = memref.reinterpret_cast %array to offset: [0], sizes: [%count], strides: [1]
      : memref<*xf32> to memref<?xf32>
  return %flat : memref<?xf32>
}

// Fills with numbers in [-1, 1] whose sums depend on their order.
func.func private @fill(%array: memref<*xf32>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %multiplier = arith.constant 747796405 : i32
  %scale = arith.constant 4.6e-10 : f32
  %flat = call @flatten(%array, %count) : (memref<*xf32>, index) -> memref<?xf32>
  %state = memref.get_global @state : memref<i32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %count : index
  cf.cond_br %more, ^body, ^done
^body:
  %old = memref.load %state[] : memref<i32>
  %new = arith.muli %old, %multiplier : i32
  memref.store %new, %state[] : memref<i32>
  %wide = arith.sitofp %new : i32 to f32
  %value = arith.mulf %wide, %scale : f32
  memref.store %value, %flat[%i] : memref<?xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  return
}

func.func private @print_bits(%array: memref<*xf32>, %count: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = call @flatten(%array, %count) : (memref<*xf32>, index) -> memref<?xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %count : index
  cf.cond_br %more, ^body, ^done
^body:
  %value = memref.load %flat[%i] : memref<?xf32>
  %bits = arith.bitcast %value : f32 to i32
  vector.print %bits : i32
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^done:
  return
}

func.func private @random1(%n0: index) -> memref<?xf32> {
  %array = memref.alloc(%n0) : memref<?xf32>
  %unranked = memref.cast %array : memref<?xf32> to memref<*xf32>
  call @fill(%unranked, %n0) : (memref<*xf32>, index) -> ()
  return %array : memref<?xf32>
}

func.func private @print1(%array: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n0 = memref.dim %array, %c0 : memref<?xf32>
  %unranked = memref.cast %array : memref<?xf32> to memref<*xf32>
  call @print_bits(%unranked, %n0) : (memref<*xf32>, index) -> ()
  return
}

func.func private @random2(%n0: index, %n1: index) -> memref<?x?xf32> {
  %array = memref.alloc(%n0, %n1) : memref<?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %unranked = memref.cast %array : memref<?x?xf32> to memref<*xf32>
  call @fill(%unranked, %count1) : (memref<*xf32>, index) -> ()
  return %array : memref<?x?xf32>
}

func.func private @print2(%array: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %n0 = memref.dim %array, %c0 : memref<?x?xf32>
  %c1 = arith.constant 1 : index
  %n1 = memref.dim %array, %c1 : memref<?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %unranked = memref.cast %array : memref<?x?xf32> to memref<*xf32>
  call @print_bits(%unranked, %count1) : (memref<*xf32>, index) -> ()
  return
}

func.func private @random3(%n0: index, %n1: index, %n2: index) -> memref<?x?x?xf32> {
  %array = memref.alloc(%n0, %n1, %n2) : memref<?x?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %count2 = arith.muli %count1, %n2 : index
  %unranked = memref.cast %array : memref<?x?x?xf32> to memref<*xf32>
  call @fill(%unranked, %count2) : (memref<*xf32>, index) -> ()
  return %array : memref<?x?x?xf32>
}

func.func private @print3(%array: memref<?x?x?xf32>) {
  %c0 = arith.constant 0 : index
  %n0 = memref.dim %array, %c0 : memref<?x?x?xf32>
  %c1 = arith.constant 1 : index
  %n1 = memref.dim %array, %c1 : memref<?x?x?xf32>
  %c2 = arith.constant 2 : index
  %n2 = memref.dim %array, %c2 : memref<?x?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %count2 = arith.muli %count1, %n2 : index
  %unranked = memref.cast %array : memref<?x?x?xf32> to memref<*xf32>
  call @print_bits(%unranked, %count2) : (memref<*xf32>, index) -> ()
  return
}

func.func private @random4(%n0: index, %n1: index, %n2: index, %n3: index) -> memref<?x?x?x?xf32> {
  %array = memref.alloc(%n0, %n1, %n2, %n3) : memref<?x?x?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %count2 = arith.muli %count1, %n2 : index
  %count3 = arith.muli %count2, %n3 : index
  %unranked = memref.cast %array : memref<?x?x?x?xf32> to memref<*xf32>
  call @fill(%unranked, %count3) : (memref<*xf32>, index) -> ()
  return %array : memref<?x?x?x?xf32>
}

func.func private @print4(%array: memref<?x?x?x?xf32>) {
  %c0 = arith.constant 0 : index
  %n0 = memref.dim %array, %c0 : memref<?x?x?x?xf32>
  %c1 = arith.constant 1 : index
  %n1 = memref.dim %array, %c1 : memref<?x?x?x?xf32>
  %c2 = arith.constant 2 : index
  %n2 = memref.dim %array, %c2 : memref<?x?x?x?xf32>
  %c3 = arith.constant 3 : index
  %n3 = memref.dim %array, %c3 : memref<?x?x?x?xf32>
  %count1 = arith.muli %n0, %n1 : index
  %count2 = arith.muli %count1, %n2 : index
  %count3 = arith.muli %count2, %n3 : index
  %unranked = memref.cast %array : memref<?x?x?x?xf32> to memref<*xf32>
  call @print_bits(%unranked, %count3) : (memref<*xf32>, index) -> ()
  return
}
