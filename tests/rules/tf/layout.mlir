// fires: clamp_commutes_with_move, merge_reshapes, drop_reshape
func.func @reshapes_meet(%x: tensor<4xf32>) -> tensor<4xf32> {
  %square = "tf.Const"() <{value = dense<[2, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %flat = "tf.Const"() <{value = dense<[-1]> : tensor<1xi32>}> : () -> tensor<1xi32>
  %a = "tf.Reshape"(%x, %square) {T = f32, Tshape = i32, device = "/device:CPU:0"} : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %b = "tf.Relu"(%a) {T = f32, device = "/device:CPU:0"} : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = "tf.Reshape"(%b, %flat) {T = f32, Tshape = i32, device = "/device:CPU:0"} : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<4xf32>
  return %c : tensor<4xf32>
}

// -----

// fires: merge_transposes, drop_transpose
func.func @transposes_meet(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %order = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi64>}> : () -> tensor<2xi64>
  %a = "tf.Transpose"(%x, %order) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<3x2xf32>
  %b = "tf.Relu6"(%a) : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %c = "tf.Transpose"(%b, %order) : (tensor<3x2xf32>, tensor<2xi64>) -> tensor<2x3xf32>
  return %c : tensor<2x3xf32>
}

// -----

// fires: clamp_commutes_with_move, merge_clamps
func.func @clamps_meet(%x: tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32> {
  %axis = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %a = "tf.Relu"(%x) : (tensor<1x1x1x4xf32>) -> tensor<1x1x1x4xf32>
  %b = "tf.DepthToSpace"(%a) <{block_size = 2 : i64, data_format = "NHWC"}> : (tensor<1x1x1x4xf32>) -> tensor<1x2x2x1xf32>
  %c = "tf.Squeeze"(%b) <{squeeze_dims = [0]}> : (tensor<1x2x2x1xf32>) -> tensor<2x2x1xf32>
  %d = "tf.ExpandDims"(%c, %axis) : (tensor<2x2x1xf32>, tensor<i32>) -> tensor<1x2x2x1xf32>
  %e = "tf.Relu6"(%d) : (tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %e : tensor<1x2x2x1xf32>
}

// -----

// never-fires: clamp_commutes_with_move, merge_reshapes, drop_reshape, merge_transposes, drop_transpose
func.func @nothing_meets(%x: tensor<?x?xf32>, %extents: tensor<2xi32>) -> tensor<?x?xf32> {
  %order = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %a = "tf.Reshape"(%x, %extents) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %b = "tf.Relu"(%a) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %c = "tf.Transpose"(%b, %order) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %c : tensor<?x?xf32>
}

// -----

// fires: resolve_shape, resolve_rank, resolve_size
func.func @known_types(%x: tensor<2x3xf32>, %y: tensor<?x3xf32>) -> (tensor<2xi64>, tensor<i32>, tensor<i32>) {
  %a = "tf.Shape"(%x) {T = f32, device = "/device:CPU:0"} : (tensor<2x3xf32>) -> tensor<2xi64>
  %b = "tf.Rank"(%y) : (tensor<?x3xf32>) -> tensor<i32>
  %c = "tf.Size"(%x) : (tensor<2x3xf32>) -> tensor<i32>
  return %a, %b, %c : tensor<2xi64>, tensor<i32>, tensor<i32>
}

// -----

// never-fires: resolve_shape, resolve_rank, resolve_size
func.func @unknown_types(%x: tensor<?x3xf32>, %y: tensor<*xf32>) -> (tensor<2xi32>, tensor<i32>, tensor<i32>) {
  %a = "tf.Shape"(%x) : (tensor<?x3xf32>) -> tensor<2xi32>
  %b = "tf.Rank"(%y) : (tensor<*xf32>) -> tensor<i32>
  %c = "tf.Size"(%x) : (tensor<?x3xf32>) -> tensor<i32>
  return %a, %b, %c : tensor<2xi32>, tensor<i32>, tensor<i32>
}

// -----

// fires: resolve_shape, resolve_rank, resolve_size
func.func @known_through_a_rewrite(%x: tensor<*xf32>, %like: tensor<2x3xf32>) -> (tensor<?xi32>, tensor<*xi32>, tensor<i32>) {
  %extents = "tf.Shape"(%like) : (tensor<2x3xf32>) -> tensor<?xi32>
  %a = "tf.Reshape"(%x, %extents) : (tensor<*xf32>, tensor<?xi32>) -> tensor<*xf32>
  %b = "tf.Relu"(%a) : (tensor<*xf32>) -> tensor<*xf32>
  %c = "tf.Shape"(%b) : (tensor<*xf32>) -> tensor<?xi32>
  %d = "tf.Rank"(%b) : (tensor<*xf32>) -> tensor<*xi32>
  %e = "tf.Size"(%b) : (tensor<*xf32>) -> tensor<i32>
  return %c, %d, %e : tensor<?xi32>, tensor<*xi32>, tensor<i32>
}

// -----

// The size does not fit its type.
// never-fires: resolve_size
func.func @too_many_elements(%x: tensor<65536x65536xf32>) -> tensor<i32> {
  %a = "tf.Size"(%x) : (tensor<65536x65536xf32>) -> tensor<i32>
  return %a : tensor<i32>
}
