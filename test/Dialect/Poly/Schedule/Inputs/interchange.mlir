module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.poly.interchange_loops %root {loops = ["j", "i"]} : !transform.any_op
    transform.yield
  }
}
