// Each of these was read from a file, so the first extent of an input may be resized.
module attributes {tfl.schema_version = 3 : i32} {
  func.func @unit_axes(%x: tensor<1x1x1x4xf32>) -> tensor<1x4x1xf32> {
    %axis = arith.constant dense<2> : tensor<i32>
    %0 = "tfl.squeeze"(%x) {squeeze_dims = [1, 2]} : (tensor<1x1x1x4xf32>) -> tensor<1x4xf32>
    %1 = "tfl.expand_dims"(%0, %axis) : (tensor<1x4xf32>, tensor<i32>) -> tensor<1x4x1xf32>
    return %1 : tensor<1x4x1xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @transpose_of_the_batch(%x: tensor<1x4xf32>) -> tensor<4x1xf32> {
    %order = arith.constant dense<[1, 0]> : tensor<2xi32>
    %0 = "tfl.transpose"(%x, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
    return %0 : tensor<4x1xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @transpose_of_other_unit_axes(%x: tensor<1x1x4xf32>) -> tensor<1x4xf32> {
    %order = arith.constant dense<[0, 2, 1]> : tensor<3xi32>
    %flat = arith.constant dense<[-1, 4]> : tensor<2xi32>
    %0 = "tfl.transpose"(%x, %order) : (tensor<1x1x4xf32>, tensor<3xi32>) -> tensor<1x4x1xf32>
    %1 = "tfl.reshape"(%0, %flat) : (tensor<1x4x1xf32>, tensor<2xi32>) -> tensor<1x4xf32>
    return %1 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @sum_over_the_batch(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %axis = arith.constant dense<0> : tensor<1xi32>
    %0 = "tfl.sum"(%x, %axis) {keep_dims = true} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
    return %0 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @mean_over_the_batch(%x: tensor<1x4xf32>) -> tensor<4xf32> {
    %axis = arith.constant dense<0> : tensor<1xi32>
    %0 = "tfl.mean"(%x, %axis) {keep_dims = false} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @shape_query(%x: tensor<1x4xf32>) -> tensor<2xi32> {
    %0 = "tfl.shape"(%x) : (tensor<1x4xf32>) -> tensor<2xi32>
    return %0 : tensor<2xi32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @reshape_to_a_computed_shape(%x: tensor<1x2x2xf32>) -> tensor<1x4xf32> {
    %start = arith.constant dense<0> : tensor<1xi32>
    %one = arith.constant dense<1> : tensor<1xi32>
    %four = arith.constant dense<4> : tensor<1xi32>
    %0 = "tfl.shape"(%x) : (tensor<1x2x2xf32>) -> tensor<3xi32>
    %1 = "tfl.slice"(%0, %start, %one) : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    %2 = "tfl.concatenation"(%1, %four) {axis = 0 : i32} : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %3 = "tfl.reshape"(%x, %2) : (tensor<1x2x2xf32>, tensor<2xi32>) -> tensor<1x4xf32>
    %4 = "tfl.mean"(%3, %start) {keep_dims = true} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
    return %4 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @first_of_the_batch(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %starts = arith.constant dense<0> : tensor<2xi32>
    %sizes = arith.constant dense<[1, 4]> : tensor<2xi32>
    %0 = "tfl.slice"(%x, %starts, %sizes) : (tensor<1x4xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x4xf32>
    return %0 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @strided_slice_of_all_batches(%x: tensor<1x4xf32>) -> tensor<1x2xf32> {
    %begin = arith.constant dense<0> : tensor<2xi32>
    %end = arith.constant dense<[0, 2]> : tensor<2xi32>
    %steps = arith.constant dense<1> : tensor<2xi32>
    %0 = "tfl.strided_slice"(%x, %begin, %end, %steps) {begin_mask = 1 : i32, end_mask = 1 : i32, shrink_axis_mask = 0 : i32} : (tensor<1x4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xf32>
    return %0 : tensor<1x2xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @gather_from_the_batch(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %first = arith.constant dense<0> : tensor<1xi32>
    %0 = "tfl.gather"(%x, %first) {axis = 0 : i32} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
    return %0 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @reverse_of_the_batch(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %axis = arith.constant dense<0> : tensor<1xi32>
    %0 = "tfl.reverse_v2"(%x, %axis) : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
    return %0 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @siblings(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %v = arith.constant dense<1.5> : tensor<2x4xf32>
    %w = arith.constant dense<2.5> : tensor<2x4xf32>
    %b = arith.constant dense<1.0> : tensor<2xf32>
    %0 = "tfl.fully_connected"(%x, %v, %b) {keep_num_dims = false} : (tensor<1x4xf32>, tensor<2x4xf32>, tensor<2xf32>) -> tensor<1x2xf32>
    %1 = "tfl.fully_connected"(%x, %w, %b) {keep_num_dims = false} : (tensor<1x4xf32>, tensor<2x4xf32>, tensor<2xf32>) -> tensor<1x2xf32>
    %2 = "tfl.concatenation"(%0, %1) {axis = 1 : i32} : (tensor<1x2xf32>, tensor<1x2xf32>) -> tensor<1x4xf32>
    return %2 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @two_inputs(%x: tensor<1x4xf32>, %y: tensor<1x4xf32>) -> tensor<2x4xf32> {
    %zero = arith.constant dense<0.0> : tensor<1x4xf32>
    %0 = "tfl.add"(%x, %zero) {fused_activation_function = "NONE"} : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<1x4xf32>
    %1 = "tfl.pack"(%0, %y) {axis = 0 : i32, values_count = 2 : i32} : (tensor<1x4xf32>, tensor<1x4xf32>) -> tensor<2x1x4xf32>
    %flat = arith.constant dense<[-1, 4]> : tensor<2xi32>
    %2 = "tfl.reshape"(%1, %flat) : (tensor<2x1x4xf32>, tensor<2xi32>) -> tensor<2x4xf32>
    return %2 : tensor<2x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @zeros_of_its_shape(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %0 = "tfl.zeros_like"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
    return %0 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @output_is_the_input(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %0 = "tfl.neg"(%x) : (tensor<1x4xf32>) -> tensor<1x4xf32>
    %1 = "tfl.neg"(%0) : (tensor<1x4xf32>) -> tensor<1x4xf32>
    return %1 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @output_is_another_output(%x: tensor<1x4xf32>) -> (tensor<4x1xf32>, tensor<4x1xf32>) {
    %order = arith.constant dense<[1, 0]> : tensor<2xi32>
    %0 = "tfl.transpose"(%x, %order) : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<4x1xf32>
    %1 = "tfl.neg"(%0) : (tensor<4x1xf32>) -> tensor<4x1xf32>
    %2 = "tfl.neg"(%1) : (tensor<4x1xf32>) -> tensor<4x1xf32>
    return %0, %2 : tensor<4x1xf32>, tensor<4x1xf32>
  }
}

// -----
// A larger batch does not fit this reshape, so there is nothing to keep.
module attributes {tfl.schema_version = 3 : i32} {
  func.func @fixed_batch(%x: tensor<1x4xf32>) -> tensor<1x2x2xf32> {
    %fixed = arith.constant dense<[1, 2, 2]> : tensor<3xi32>
    %axis = arith.constant dense<0> : tensor<1xi32>
    %0 = "tfl.reshape"(%x, %fixed) : (tensor<1x4xf32>, tensor<3xi32>) -> tensor<1x2x2xf32>
    %1 = "tfl.sum"(%0, %axis) {keep_dims = true} : (tensor<1x2x2xf32>, tensor<1xi32>) -> tensor<1x2x2xf32>
    return %1 : tensor<1x2x2xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @in_a_branch(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %all = arith.constant dense<[0, 1]> : tensor<2xi32>
    %zero = arith.constant dense<0.0> : tensor<f32>
    %top = "tfl.reduce_max"(%x, %all) {keep_dims = false} : (tensor<1x4xf32>, tensor<2xi32>) -> tensor<f32>
    %flag = "tfl.greater"(%top, %zero) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %0 = "tfl.if"(%flag) ({
      %axis = arith.constant dense<0> : tensor<1xi32>
      %1 = "tfl.sum"(%x, %axis) {keep_dims = true} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
      "tfl.yield"(%1) : (tensor<1x4xf32>) -> ()
    }, {
      "tfl.yield"(%x) : (tensor<1x4xf32>) -> ()
    }) : (tensor<i1>) -> tensor<1x4xf32>
    %axis = arith.constant dense<0> : tensor<1xi32>
    %2 = "tfl.mean"(%0, %axis) {keep_dims = true} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
    return %2 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @in_a_loop(%x: tensor<1x4xf32>) -> tensor<1x4xf32> {
    %zero = arith.constant dense<0> : tensor<i32>
    %one = arith.constant dense<1> : tensor<i32>
    %axis = arith.constant dense<0> : tensor<1xi32>
    %0:2 = "tfl.while"(%zero, %x) ({
    ^cond(%i: tensor<i32>, %v: tensor<1x4xf32>):
      %more = "tfl.less_equal"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "tfl.yield"(%more) : (tensor<i1>) -> ()
    }, {
    ^body(%i: tensor<i32>, %v: tensor<1x4xf32>):
      %next = tfl.add %i, %one {fused_activation_function = "NONE"} : tensor<i32>
      %total = "tfl.sum"(%v, %axis) {keep_dims = true} : (tensor<1x4xf32>, tensor<1xi32>) -> tensor<1x4xf32>
      %w = tfl.mul %v, %total {fused_activation_function = "NONE"} : tensor<1x4xf32>
      "tfl.yield"(%next, %w) : (tensor<i32>, tensor<1x4xf32>) -> ()
    }) : (tensor<i32>, tensor<1x4xf32>) -> (tensor<i32>, tensor<1x4xf32>)
    return %0#1 : tensor<1x4xf32>
  }
}

// -----
module attributes {tfl.schema_version = 3 : i32} {
  func.func @batch_through_blocks(%x: tensor<1x2x2x4xf32>) -> tensor<1x4x1x1xf32> {
    %blocks = arith.constant dense<2> : tensor<2xi32>
    %none = arith.constant dense<0> : tensor<2x2xi32>
    %crops = arith.constant dense<[[0, 1], [0, 1]]> : tensor<2x2xi32>
    %order = arith.constant dense<[0, 3, 1, 2]> : tensor<4xi32>
    %0 = "tfl.space_to_batch_nd"(%x, %blocks, %none) : (tensor<1x2x2x4xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4x1x1x4xf32>
    %1 = "tfl.batch_to_space_nd"(%0, %blocks, %crops) : (tensor<4x1x1x4xf32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<1x1x1x4xf32>
    %2 = "tfl.transpose"(%1, %order) : (tensor<1x1x1x4xf32>, tensor<4xi32>) -> tensor<1x4x1x1xf32>
    return %2 : tensor<1x4x1x1xf32>
  }
}
