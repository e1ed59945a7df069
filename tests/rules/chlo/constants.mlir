// fires: resolve_constant_like
func.func @static_shape(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = "chlo.constant_like"(%x) <{value = 2.0 : f32}> : (tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// -----

// never-fires: resolve_constant_like
func.func @dynamic_shape(%x: tensor<?xf32>) -> tensor<?xf32> {
  %a = "chlo.constant_like"(%x) <{value = 2.0 : f32}> : (tensor<?xf32>) -> tensor<?xf32>
  return %a : tensor<?xf32>
}
