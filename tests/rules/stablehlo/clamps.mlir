// fires: order_bounds, recognize_clamp
func.func @upper_bound_first(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %six = stablehlo.constant dense<6.0> : tensor<4xf32>
  %a = stablehlo.minimum %six, %x : tensor<4xf32>
  %b = stablehlo.maximum %zero, %a : tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// never-fires: order_bounds, recognize_clamp, expand_clamp, merge_bounds, drop_self_extremum
func.func @unknown_bounds(%x: tensor<4xf32>, %low: tensor<4xf32>, %high: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = stablehlo.minimum %x, %high : tensor<4xf32>
  %b = stablehlo.maximum %a, %low : tensor<4xf32>
  %c = stablehlo.clamp %high, %x, %low : tensor<4xf32>
  return %b, %c : tensor<4xf32>, tensor<4xf32>
}

// -----

// fires: expand_clamp, merge_bounds, drop_self_extremum
func.func @clamps_overlap(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %six = stablehlo.constant dense<6.0> : tensor<f32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %a = stablehlo.clamp %zero, %x, %six : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %b = stablehlo.minimum %a, %one : tensor<4xf32>
  %c = stablehlo.maximum %b, %b : tensor<4xf32>
  return %c : tensor<4xf32>
}

// -----

// fires: drop_wide_bound
func.func @in_range(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %a = stablehlo.logistic %x : tensor<4xf32>
  %b = stablehlo.maximum %a, %zero : tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// never-fires: drop_wide_bound
func.func @out_of_range(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %a = stablehlo.tanh %x : tensor<4xf32>
  %b = stablehlo.maximum %a, %zero : tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// passes: --inline --rewrite
// fires: recognize_clamp
func.func @clamp_across_a_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %six = stablehlo.constant dense<6.0> : tensor<4xf32>
  %a = call @lower(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.minimum %six, %a : tensor<4xf32>
  return %b : tensor<4xf32>
}
func.func private @lower(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> tensor<4xf32>
  %a = stablehlo.maximum %x, %zeros : tensor<4xf32>
  return %a : tensor<4xf32>
}
