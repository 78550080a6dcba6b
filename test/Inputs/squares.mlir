// Appended to tests whose @kernel takes a size and three square matrices. @sizes is theirs.

func.func private @exercise(%n: index) {
  %size = arith.muli %n, %n : index
  %a = call @make(%size) : (index) -> memref<?xi32>
  %A = call @square(%a, %n) : (memref<?xi32>, index) -> memref<?x?xi32>
  %b = call @make(%size) : (index) -> memref<?xi32>
  %B = call @square(%b, %n) : (memref<?xi32>, index) -> memref<?x?xi32>
  %c = call @make(%size) : (index) -> memref<?xi32>
  %C = call @square(%c, %n) : (memref<?xi32>, index) -> memref<?x?xi32>
  call @kernel(%n, %A, %B, %C) : (index, memref<?x?xi32>, memref<?x?xi32>, memref<?x?xi32>) -> ()
  call @show(%a) : (memref<?xi32>) -> ()
  memref.dealloc %a : memref<?xi32>
  call @show(%b) : (memref<?xi32>) -> ()
  memref.dealloc %b : memref<?xi32>
  call @show(%c) : (memref<?xi32>) -> ()
  memref.dealloc %c : memref<?xi32>
  return
}

func.func @main() attributes {polymlir.skip} {
  %sizes = memref.get_global @sizes : memref<5xindex>
  affine.for %i = 0 to 5 {
    %n = affine.load %sizes[%i] : memref<5xindex>
    func.call @exercise(%n) : (index) -> ()
  }
  return
}
