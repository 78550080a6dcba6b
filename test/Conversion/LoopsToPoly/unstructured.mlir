// RUN: polymlir-opt %s --convert-loops-to-poly=report --verify-diagnostics -o /dev/null

func.func @fill(%a: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^header(%c0 : index)
^header(%i: index):
  %is_inside = arith.cmpi slt, %i, %n : index
  // expected-remark @below {{not raised: the loop is made of branches}}
  cf.cond_br %is_inside, ^body, ^exit
^body:
  memref.store %x, %a[%i] : memref<?xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^header(%next : index)
^exit:
  return
}
