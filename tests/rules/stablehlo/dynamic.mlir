// fires: resolve_extent, drop_set_extent
func.func @static_extent(%x: tensor<2x3xf32>) -> (tensor<i32>, tensor<2x3xf32>) {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %a = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xf32>) -> tensor<i32>
  %b = stablehlo.set_dimension_size %x, %three, dim = 1 : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  return %a, %b : tensor<i32>, tensor<2x3xf32>
}

// -----

// never-fires: resolve_extent, drop_set_extent
func.func @dynamic_extent(%x: tensor<?x3xf32>, %n: tensor<i32>, %y: tensor<2x3xf32>) -> (tensor<i32>, tensor<2x3xf32>) {
  %a = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %b = stablehlo.set_dimension_size %y, %n, dim = 1 : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x3xf32>
  return %a, %b : tensor<i32>, tensor<2x3xf32>
}

// -----

// fires: resolve_dynamic_reshape, resolve_dynamic_broadcast, resolve_dynamic_iota
func.func @static_results(%x: tensor<4xf32>, %sizes: tensor<2xi32>) -> (tensor<2x2xf32>, tensor<3x4xf32>, tensor<2x3xi32>) {
  %a = stablehlo.dynamic_reshape %x, %sizes : (tensor<4xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  %b = stablehlo.dynamic_broadcast_in_dim %x, %sizes, dims = [1] : (tensor<4xf32>, tensor<2xi32>) -> tensor<3x4xf32>
  %c = stablehlo.dynamic_iota %sizes, dim = 0 : (tensor<2xi32>) -> tensor<2x3xi32>
  return %a, %b, %c : tensor<2x2xf32>, tensor<3x4xf32>, tensor<2x3xi32>
}

// -----

// never-fires: resolve_dynamic_reshape, resolve_dynamic_broadcast, resolve_dynamic_iota
func.func @dynamic_results(%x: tensor<4xf32>, %sizes: tensor<2xi32>) -> (tensor<?x2xf32>, tensor<?x4xf32>, tensor<?x3xi32>) {
  %a = stablehlo.dynamic_reshape %x, %sizes : (tensor<4xf32>, tensor<2xi32>) -> tensor<?x2xf32>
  %b = stablehlo.dynamic_broadcast_in_dim %x, %sizes, dims = [1] : (tensor<4xf32>, tensor<2xi32>) -> tensor<?x4xf32>
  %c = stablehlo.dynamic_iota %sizes, dim = 0 : (tensor<2xi32>) -> tensor<?x3xi32>
  return %a, %b, %c : tensor<?x2xf32>, tensor<?x4xf32>, tensor<?x3xi32>
}

// -----

// fires: resolve_dynamic_pad, resolve_real_dynamic_slice, resolve_dynamic_gather
func.func @constant_operands(%x: tensor<4xf32>, %fill: tensor<f32>, %table: tensor<5x2xf32>, %rows: tensor<3x1xi32>) -> (tensor<11xf32>, tensor<2xf32>, tensor<3x2xf32>) {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %a = stablehlo.dynamic_pad %x, %fill, %one, %three, %one : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<11xf32>
  %b = stablehlo.real_dynamic_slice %x, %one, %three, %one : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xf32>
  %c = "stablehlo.dynamic_gather"(%table, %rows, %sizes) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<5x2xf32>, tensor<3x1xi32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %a, %b, %c : tensor<11xf32>, tensor<2xf32>, tensor<3x2xf32>
}

// -----

// never-fires: resolve_dynamic_pad, resolve_real_dynamic_slice, resolve_dynamic_gather
func.func @computed_operands(%x: tensor<4xf32>, %fill: tensor<f32>, %n: tensor<1xi32>, %table: tensor<5x2xf32>, %rows: tensor<3x1xi32>, %sizes: tensor<2xi32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<3x2xf32>) {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %a = stablehlo.dynamic_pad %x, %fill, %one, %n, %one : (tensor<4xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %b = stablehlo.real_dynamic_slice %x, %one, %n, %one : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xf32>
  %c = "stablehlo.dynamic_gather"(%table, %rows, %sizes) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<5x2xf32>, tensor<3x1xi32>, tensor<2xi32>) -> tensor<3x2xf32>
  return %a, %b, %c : tensor<?xf32>, tensor<?xf32>, tensor<3x2xf32>
}

// -----

// A window that would stick out moves back inside.
// fires: resolve_dynamic_slice, resolve_window_on_splat, gather_as_slice, resolve_update
func.func @windows(%x: tensor<2x5xf32>, %y: tensor<2x5xf32>, %i: tensor<i32>) -> (tensor<2x2xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x5xf32>) {
  %far = stablehlo.constant dense<9> : tensor<i32>
  %ones = stablehlo.constant dense<1.0> : tensor<2x5xf32>
  %a = stablehlo.dynamic_slice %x, %i, %far, sizes = [2, 2] : (tensor<2x5xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  %b = stablehlo.dynamic_slice %ones, %i, %i, sizes = [1, 2] : (tensor<2x5xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
  %c = "stablehlo.gather"(%x, %far) <{dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], start_index_map = [1]>, slice_sizes = array<i64: 2, 3>}> : (tensor<2x5xf32>, tensor<i32>) -> tensor<2x3xf32>
  %d = stablehlo.dynamic_update_slice %x, %y, %i, %i : (tensor<2x5xf32>, tensor<2x5xf32>, tensor<i32>, tensor<i32>) -> tensor<2x5xf32>
  return %a, %b, %c, %d : tensor<2x2xf32>, tensor<1x2xf32>, tensor<2x3xf32>, tensor<2x5xf32>
}

// -----

// never-fires: resolve_dynamic_slice, resolve_window_on_splat, gather_as_slice, resolve_update
func.func @moving_windows(%x: tensor<2x5xf32>, %y: tensor<1x5xf32>, %i: tensor<i32>) -> (tensor<2x2xf32>, tensor<2x5xf32>, tensor<2x5xf32>) {
  %rows = stablehlo.constant dense<[[1], [0]]> : tensor<2x1xi32>
  %a = stablehlo.dynamic_slice %x, %i, %i, sizes = [2, 2] : (tensor<2x5xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  %b = "stablehlo.gather"(%x, %rows) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 5>}> : (tensor<2x5xf32>, tensor<2x1xi32>) -> tensor<2x5xf32>
  %c = stablehlo.dynamic_update_slice %x, %y, %i, %i : (tensor<2x5xf32>, tensor<1x5xf32>, tensor<i32>, tensor<i32>) -> tensor<2x5xf32>
  return %a, %b, %c : tensor<2x2xf32>, tensor<2x5xf32>, tensor<2x5xf32>
}

// -----

// fires: merge_dynamic_reshapes, drop_broadcast_of_reshape, drop_repeated_reshape
func.func @reshaped_to_the_same_sizes(%x: tensor<?xf32>, %first: tensor<1xi32>, %sizes: tensor<2xi32>) -> tensor<?x?xf32> {
  %a = stablehlo.dynamic_reshape %x, %first : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %b = stablehlo.dynamic_reshape %a, %sizes : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %c = stablehlo.dynamic_broadcast_in_dim %b, %sizes, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %d = stablehlo.tanh %c : tensor<?x?xf32>
  %e = stablehlo.dynamic_reshape %d, %sizes : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %e : tensor<?x?xf32>
}

// -----

// never-fires: merge_dynamic_reshapes, drop_broadcast_of_reshape, drop_repeated_reshape
func.func @reshaped_to_other_sizes(%x: tensor<?xf32>, %sizes: tensor<2xi32>, %others: tensor<2xi32>) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %a = stablehlo.dynamic_reshape %x, %sizes : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %b = stablehlo.dynamic_broadcast_in_dim %a, %others, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %c = stablehlo.tanh %a : tensor<?x?xf32>
  %d = stablehlo.dynamic_reshape %c, %others : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %b, %d : tensor<?x?xf32>, tensor<?x?xf32>
}

// -----

// fires: merge_dynamic_broadcasts, drop_unexpanding_broadcast
func.func @broadcasts(%x: tensor<?xf32>, %own: tensor<1xi32>, %first: tensor<2xi32>, %second: tensor<3xi32>) -> (tensor<?xf32>, tensor<?x?x?xf32>) {
  %a = stablehlo.dynamic_broadcast_in_dim %x, %own, dims = [0] {known_nonexpanding_dimensions = array<i64: 0>} : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>
  %b = stablehlo.dynamic_broadcast_in_dim %x, %first, dims = [1] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %c = stablehlo.dynamic_broadcast_in_dim %b, %second, dims = [0, 2] : (tensor<?x?xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  return %a, %c : tensor<?xf32>, tensor<?x?x?xf32>
}

// -----

// never-fires: merge_dynamic_broadcasts, drop_unexpanding_broadcast
func.func @may_expand(%x: tensor<?x?xf32>, %sizes: tensor<2xi32>) -> tensor<?x?xf32> {
  %a = stablehlo.dynamic_broadcast_in_dim %x, %sizes, dims = [0, 1] {known_nonexpanding_dimensions = array<i64: 0>} : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %a : tensor<?x?xf32>
}
