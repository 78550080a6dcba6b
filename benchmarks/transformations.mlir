// Kernels that need the core transformations. For each, this prints the
// least processor time, in microseconds, of 20 batches of 1,000 calls.

func.func private @clock() -> i64

func.func @fill_columns(%a: memref<?xi32>, %b: memref<?xi32>, %n: index, %m: index) attributes {no_inline} {
  affine.for %i = 0 to 48 {
    %v = affine.load %a[%i] : memref<?xi32>
    %t = arith.addi %v, %v : i32
    affine.for %j = 0 to 60 {
      affine.store %t, %b[%j * 48 + %i] : memref<?xi32>
    }
  }
  return
}

func.func @fold_columns(%a: memref<?xi32>, %b: memref<?xi32>, %n: index, %m: index) attributes {no_inline} {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 48 {
    %last = affine.for %j = 0 to 60 iter_args(%s = %one) -> i32 {
      %v = affine.load %a[%j * 48 + %i] : memref<?xi32>
      %rest = arith.subi %v, %s : i32
      %next = arith.maxsi %rest, %one : i32
      affine.yield %next : i32
    }
    affine.store %last, %b[%i] : memref<?xi32>
  }
  return
}

func.func @short_rows(%a: memref<?xi32>, %b: memref<?xi32>, %n: index, %m: index) attributes {no_inline} {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %v = affine.load %a[%i * symbol(%m) + %j] : memref<?xi32>
      %w = arith.addi %v, %v : i32
      affine.store %w, %b[%i * symbol(%m) + %j] : memref<?xi32>
    }
  }
  return
}

func.func @divide(%a: memref<?xi32>, %b: memref<?xi32>, %n: index, %m: index) attributes {no_inline} {
  %size = arith.muli %n, %m : index
  %d = arith.index_cast %m : index to i32
  affine.for %i = 0 to %size {
    %v = affine.load %a[%i] : memref<?xi32>
    %w = arith.divsi %v, %d : i32
    affine.store %w, %b[%i] : memref<?xi32>
  }
  return
}

func.func @divide_by_first(%a: memref<?xi32>, %b: memref<?xi32>, %n: index, %m: index) attributes {no_inline} {
  %size = arith.muli %n, %m : index
  affine.for %i = 0 to %size {
    %v = affine.load %a[%i] : memref<?xi32>
    %d = affine.load %a[0] : memref<?xi32>
    %w = arith.divsi %v, %d : i32
    affine.store %w, %b[%i] : memref<?xi32>
  }
  return
}

!kernel = (memref<?xi32>, memref<?xi32>, index, index) -> ()

func.func @time(%kernel: !kernel) attributes {no_inline, polymlir.skip} {
  %n = arith.constant 1000 : index
  // Three, but LLVM cannot tell.
  %now = func.call @clock() : () -> i64
  %three = arith.constant 3 : i64
  %small = arith.minsi %now, %three : i64
  %m = arith.index_cast %small : i64 to index
  %size = arith.muli %n, %m : index
  %a = memref.alloc(%size) {alignment = 64} : memref<?xi32>
  %b = memref.alloc(%size) {alignment = 64} : memref<?xi32>
  affine.for %i = 0 to %size {
    %next = affine.apply affine_map<(i) -> (i * 40503 + 7)>(%i)
    %v = arith.index_cast %next : index to i32
    affine.store %v, %a[%i] : memref<?xi32>
  }
  %never = arith.constant -1 : i64
  %least = affine.for %batch = 0 to 20 iter_args(%best = %never) -> i64 {
    %start = func.call @clock() : () -> i64
    affine.for %call = 0 to 1000 {
      func.call_indirect %kernel(%a, %b, %n, %m) : !kernel
    }
    %end = func.call @clock() : () -> i64
    %taken = arith.subi %end, %start : i64
    %better = arith.minui %best, %taken : i64
    affine.yield %better : i64
  }
  vector.print %least : i64
  memref.dealloc %a : memref<?xi32>
  memref.dealloc %b : memref<?xi32>
  return
}

func.func @main() {
  %fill_columns = func.constant @fill_columns : !kernel
  call @time(%fill_columns) : (!kernel) -> ()
  %fold_columns = func.constant @fold_columns : !kernel
  call @time(%fold_columns) : (!kernel) -> ()
  %short_rows = func.constant @short_rows : !kernel
  call @time(%short_rows) : (!kernel) -> ()
  %divide = func.constant @divide : !kernel
  call @time(%divide) : (!kernel) -> ()
  %divide_by_first = func.constant @divide_by_first : !kernel
  call @time(%divide_by_first) : (!kernel) -> ()
  return
}
