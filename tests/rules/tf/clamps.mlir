// fires: swap_operands, recognize_relu, narrow_clamp
func.func @relu6(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Maximum"(%zero, %x) {T = f32, device = "/device:CPU:0"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%six, %a) {T = f32, _output_shapes = [#tf_type.shape<4>], device = "/device:CPU:0", note} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// fires: clamp_before_bound
func.func @upper_bound_first(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Minimum"(%x, %six) {device = ""} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %b = "tf.Maximum"(%a, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// disable: recognize_relu
// fires: recognize_clamp
func.func @both_bounds_at_once(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %six) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}

// -----

// never-fires: recognize_clamp, narrow_clamp, recognize_relu, merge_bounds, order_bounds
func.func @constants_go_right(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %low = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Minimum"(%high, %x) {T = f32, device = "/device:GPU:0"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Maximum"(%low, %a) {T = f32, device = "/device:GPU:0"} : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %c = "tf.Maximum"(%low, %x) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  %d = "tf.Minimum"(%high, %c) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %b, %d : tensor<4xf32>, tensor<4xf32>
}

// -----

// precision: exact
// never-fires: swap_operands
func.func @exact_keeps_the_order(%x: tensor<4xf32>) -> tensor<4xf32> {
  %high = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Minimum"(%high, %x) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// -----

// never-fires: recognize_relu
func.func @zero_broadcasts_or_is_an_integer(%x: tensor<4xf32>, %n: tensor<4xi32>) -> (tensor<2x4xf32>, tensor<4xi32>) {
  %zero = "tf.Const"() <{value = dense<0.0> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %nought = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %a = "tf.Maximum"(%x, %zero) : (tensor<4xf32>, tensor<2x4xf32>) -> tensor<2x4xf32>
  %b = "tf.Maximum"(%n, %nought) : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  return %a, %b : tensor<2x4xf32>, tensor<4xi32>
}

// -----

// fires: drop_wide_bound, merge_clamps, drop_self_extremum
func.func @in_range(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %low = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "tf.Const"() <{value = dense<7.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Relu6"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %c = "tf.Minimum"(%b, %high) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %r = "tf.Relu"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  %d = "tf.Maximum"(%r, %low) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %e = "tf.Maximum"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %c, %d, %e : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// precision: rounding
// never-fires: resolve_upper_bound, resolve_lower_bound, drop_self_extremum, clamp_before_bound
func.func @within_the_range(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %c = "tf.Const"() <{value = dense<3.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %d = "tf.Maximum"(%a, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b, %d : tensor<4xf32>, tensor<4xf32>
}

// -----

// fires: merge_bounds, order_bounds
func.func @three_bounds(%x: tensor<4xf32>) -> tensor<4xf32> {
  %low = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %high = "tf.Const"() <{value = dense<1.0> : tensor<f32>}> : () -> tensor<f32>
  %lower = "tf.Const"() <{value = dense<0.5> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Minimum"(%x, %high) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %b = "tf.Maximum"(%a, %low) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c = "tf.Minimum"(%b, %lower) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %c : tensor<4xf32>
}

// -----

// never-fires: narrow_clamp, merge_clamps
func.func @devices_differ(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu"(%x) {device = "/device:CPU:0"} : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %six) {device = "/device:GPU:0"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c = "tf.Relu"(%x) {device = "/device:GPU:0"} : (tensor<4xf32>) -> tensor<4xf32>
  %d = "tf.Relu6"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %b, %c, %d : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// never-fires: narrow_clamp
func.func @scopes_differ(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu"(%x) {_XlaInternalScope = "0"} : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %six) {_XlaInternalScope = "1"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %c = "tf.Relu"(%x) {_XlaScope = "0"} : (tensor<4xf32>) -> tensor<4xf32>
  %d = "tf.Minimum"(%c, %six) {_XlaScope = "1"} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b, %d : tensor<4xf32>, tensor<4xf32>
}

// -----

// passes: --inline --rewrite
// fires: narrow_clamp
func.func @clamp_across_a_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %six = "tf.Const"() <{value = dense<6.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.PartitionedCall"(%x) <{config = "", config_proto = "", executor_type = "", f = @lower}> : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %six) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
func.func private @lower(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tf.Const"() <{value = dense<0.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}
// -----
// precision: finite
// fires: resolve_upper_bound
func.func @below_the_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
// -----
// precision: finite
// fires: resolve_lower_bound
func.func @above_the_clamp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = "tf.Const"() <{value = dense<7.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Maximum"(%a, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
// -----
// never-fires: resolve_upper_bound, drop_wide_bound
func.func @nan_passes_a_bound(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = "tf.Const"() <{value = dense<-1.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Relu6"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %b = "tf.Minimum"(%a, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
// -----
// fires: drop_wide_clamp
func.func @clamp_of_a_bounded_value(%x: tensor<4xf32>) -> tensor<4xf32> {
  %c = "tf.Const"() <{value = dense<2.0> : tensor<f32>}> : () -> tensor<f32>
  %a = "tf.Maximum"(%x, %c) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %b = "tf.Relu"(%a) : (tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
// -----
// never-fires: drop_wide_clamp
func.func @clamp_of_any_value(%x: tensor<4xf32>) -> tensor<4xf32> {
  %b = "tf.Relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  return %b : tensor<4xf32>
}
