module {
  func.func @elementwise(%arg0: tensor<4xf32>, %arg1: tensor<i1>, %arg2: tensor<f32>, %arg3: tensor<?xf32>) {
    %c = stablehlo.constant dense<1> : tensor<i32>
    %cst = stablehlo.constant dense<1.000000e+00> : tensor<4xf32>
    %0 = stablehlo.iota dim = 0 : tensor<4xf32>
    %1 = stablehlo.add %arg0, %cst : tensor<4xf32>
    %2 = stablehlo.multiply %arg0, %arg3 : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
    %3 = stablehlo.convert %arg0 : (tensor<4xf32>) -> tensor<4xi32>
    %4 = stablehlo.tanh %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<4xf32>
    %5 = stablehlo.clamp %arg2, %arg0, %arg2 : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %6 = stablehlo.complex %arg0, %arg0 : tensor<4xcomplex<f32>>
    %7 = stablehlo.select %arg1, %arg0, %1 : tensor<i1>, tensor<4xf32>
    %8 = stablehlo.compare LT, %arg0, %1, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %9 = stablehlo.compare EQ, %arg0, %1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %10 = stablehlo.reduce_precision %arg0, format = e5m10 : tensor<4xf32>
    %11 = stablehlo.is_finite %arg0 : (tensor<4xf32>) -> tensor<4xi1>
    %12 = stablehlo.fft %6, type = FFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
    %13 = chlo.erf %arg0 : tensor<4xf32> -> tensor<4xf32>
    %14 = chlo.zeta %arg0, %arg0 : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
    %15 = chlo.broadcast_add %arg0, %arg2 {broadcast_dimensions = array<i64>} : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %16 = chlo.broadcast_compare %arg0, %arg0 {comparison_direction = #chlo<comparison_direction GT>} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
    %values, %indices = chlo.top_k(%arg0, k = 4) : tensor<4xf32> -> (tensor<4xf32>, tensor<4xi32>)
    %17 = chlo.constant dense<2.000000e+00> : tensor<4xf32>
    return
  }
  func.func @moves(%arg0: tensor<4xf32>, %arg1: tensor<4x4xf32>, %arg2: tensor<f32>, %arg3: tensor<i32>, %arg4: tensor<1xi32>) {
    %0 = stablehlo.transpose %arg1, dims = [1, 0] : (tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = stablehlo.reverse %arg0, dims = [0] : tensor<4xf32>
    %2 = stablehlo.broadcast %arg0, sizes = [4] : (tensor<4xf32>) -> tensor<4x4xf32>
    %3 = stablehlo.broadcast_in_dim %arg2, dims = [] : (tensor<f32>) -> tensor<4x4xf32>
    %4 = stablehlo.concatenate %arg0, %1, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
    %5 = stablehlo.slice %arg1 [0:4:2, 1:2] : (tensor<4x4xf32>) -> tensor<2x1xf32>
    %6 = stablehlo.dynamic_slice %arg1, %arg3, %arg3, sizes = [4, 4] : (tensor<4x4xf32>, tensor<i32>, tensor<i32>) -> tensor<4x4xf32>
    %7 = stablehlo.pad %arg0, %arg2, low = [-1], high = [1], interior = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    %8 = stablehlo.dynamic_iota %arg4, dim = 0 : (tensor<1xi32>) -> tensor<4xf32>
    %9 = stablehlo.dynamic_broadcast_in_dim %arg2, %arg4, dims = [] {known_expanding_dimensions = array<i64>} : (tensor<f32>, tensor<1xi32>) -> tensor<4xf32>
    %10 = stablehlo.get_dimension_size %arg0, dim = 0 : (tensor<4xf32>) -> tensor<i32>
    %11 = stablehlo.set_dimension_size %arg0, %arg3, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<4>>
    %12 = stablehlo.tuple %arg0, %arg2 : tuple<tensor<4xf32>, tensor<f32>>
    %13 = stablehlo.get_tuple_element %12[1] : (tuple<tensor<4xf32>, tensor<f32>>) -> tensor<f32>
    %14 = stablehlo.tuple  : tuple<>
    return
  }
  func.func @products(%arg0: tensor<4x4xf32>, %arg1: tensor<4x4x4xf32>) {
    %0 = stablehlo.dot %arg0, %arg0, precision = [DEFAULT, HIGH] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %1 = stablehlo.dot_general %arg1, %arg1, batching_dims = [0] x [0], contracting_dims = [2] x [1] : (tensor<4x4x4xf32>, tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %2 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %3 = stablehlo.convolution(%arg1, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[1, 2]], rhs_dilate = [1], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<4x4x4xf32>, tensor<4x4x4xf32>) -> tensor<4x4x4xf32>
    %4 = stablehlo.einsum %arg0, %arg0, config = "ab,bc->ac" : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %5 = stablehlo.cholesky %arg0, lower = true : tensor<4x4xf32>
    return
  }
  func.func private @body(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    return %arg0 : tensor<4xf32>
  }
  func.func @effects(%arg0: tensor<4xf32>, %arg1: tensor<f32>, %arg2: tensor<i1>, %arg3: tensor<1xi64>, %arg4: tensor<2xui64>) {
    %0 = stablehlo.create_token : !stablehlo.token
    %1 = stablehlo.after_all %0, %0 : !stablehlo.token
    %2 = stablehlo.after_all  : !stablehlo.token
    %3 = stablehlo.partition_id : tensor<ui32>
    %4:2 = stablehlo.optimization_barrier %arg0, %arg1 : tensor<4xf32>, tensor<f32>
    stablehlo.optimization_barrier()
    %5 = stablehlo.rng %arg1, %arg1, %arg3, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
    %output_state, %output = stablehlo.rng_bit_generator %arg4, algorithm = PHILOX : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xui32>)
    %6 = stablehlo.custom_call @"my call"(%arg0) {has_side_effect = true} : (tensor<4xf32>) -> tensor<4xf32>
    %7 = stablehlo.composite "my.op" %arg0 {decomposition = @body} : (tensor<4xf32>) -> tensor<4xf32>
    %8 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
    %9:2 = stablehlo.reduce(%arg0 init: %arg1), (%5 init: %8) across dimensions = [0] : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
     reducer(%arg5: tensor<f32>, %arg7: tensor<f32>) (%arg6: tensor<f32>, %arg8: tensor<f32>)  {
      stablehlo.return %arg5, %arg8 : tensor<f32>, tensor<f32>
    }
    %10:2 = stablehlo.while(%iterArg = %arg2, %iterArg_0 = %arg0) : tensor<i1>, tensor<4xf32> attributes {a.b}
    cond {
      stablehlo.return %iterArg : tensor<i1>
    } do {
      stablehlo.return %iterArg, %iterArg_0 : tensor<i1>, tensor<4xf32>
    }
    stablehlo.while()
    cond {
      stablehlo.return %arg2 : tensor<i1>
    } do {
      stablehlo.return 
    }
    return
  }
}
