module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.poly.tile_band %root {loops = ["i", "j"], sizes = [4, 8]} : !transform.any_op
    transform.yield
  }
}
