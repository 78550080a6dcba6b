module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.poly.vectorize_loop %root {loop = "k", width = 16} : !transform.any_op
    transform.poly.strip_mine %root {loop = "i", size = 7} : !transform.any_op
    transform.yield
  }
}
