// Sums of x * 0 test for finiteness, however far away the test is.
func.func @all_finite_check(%x: tensor<4xf32>, %y: tensor<4xf32>, %w: tensor<4xf32>) -> tensor<i1> {
  %k = stablehlo.constant dense<0.0> : tensor<4xf32>
  %z = stablehlo.constant dense<0.0> : tensor<f32>
  %a = stablehlo.multiply %x, %k : tensor<4xf32>
  %b = stablehlo.multiply %y, %k : tensor<4xf32>
  %c = stablehlo.multiply %w, %k : tensor<4xf32>
  %ab = stablehlo.add %a, %b : tensor<4xf32>
  %abc = stablehlo.add %ab, %c : tensor<4xf32>
  %s = stablehlo.reduce(%abc init: %z) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %r = stablehlo.is_finite %s : (tensor<f32>) -> tensor<i1>
  return %r : tensor<i1>
}

// -----

// atan2 sees the sign of a zero.
func.func @atan2_of_negated_difference(%a: tensor<4xf32>, %b: tensor<4xf32>, %x: tensor<4xf32>) -> tensor<4xf32> {
  %d = stablehlo.subtract %a, %b : tensor<4xf32>
  %n = stablehlo.negate %d : tensor<4xf32>
  %r = stablehlo.atan2 %n, %x : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// An epsilon on the other term keeps the logarithm finite.
func.func @eps_on_other_term(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  %e = stablehlo.constant dense<1.0e-8> : tensor<4xf32>
  %o = stablehlo.constant dense<1.0> : tensor<4xf32>
  %p = stablehlo.subtract %o, %a : tensor<4xf32>
  %q = stablehlo.add %b, %e : tensor<4xf32>
  %s = stablehlo.add %p, %q : tensor<4xf32>
  %r = stablehlo.log %s : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// Halves are taken first so that f16 does not overflow.
func.func @f16_midpoint(%a: tensor<4xf16>, %b: tensor<4xf16>) -> tensor<4xf16> {
  %k = stablehlo.constant dense<0.5> : tensor<4xf16>
  %p = stablehlo.multiply %a, %k : tensor<4xf16>
  %q = stablehlo.multiply %b, %k : tensor<4xf16>
  %r = stablehlo.add %p, %q : tensor<4xf16>
  return %r : tensor<4xf16>
}

// -----

// Two open masks leave the scores alone.
func.func @f16_two_masks(%m: tensor<4xf16>, %n: tensor<4xf16>, %s: tensor<4xf16>) -> tensor<4xf16> {
  %o = stablehlo.constant dense<1.0> : tensor<4xf16>
  %big = stablehlo.constant dense<500.0> : tensor<4xf16>
  %d = stablehlo.subtract %m, %o : tensor<4xf16>
  %e = stablehlo.multiply %d, %big : tensor<4xf16>
  %d2 = stablehlo.subtract %n, %o : tensor<4xf16>
  %e2 = stablehlo.multiply %d2, %big : tensor<4xf16>
  %u = stablehlo.add %s, %e : tensor<4xf16>
  %r = stablehlo.add %u, %e2 : tensor<4xf16>
  return %r : tensor<4xf16>
}

// -----

// An exact quotient stays exact before a floor.
func.func @floor_of_quotient(%x: tensor<4xf32>) -> tensor<4xf32> {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %p = stablehlo.divide %x, %k : tensor<4xf32>
  %r = stablehlo.floor %p : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// A test for NaN may be in another function.
func.func private @isnan(%x: tensor<4xf32>) -> tensor<4xi1> attributes {no_inline} {
  %c = stablehlo.compare NE, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return %c : tensor<4xi1>
}
func.func @nan_test_behind_call(%x: tensor<4xf32>) -> (tensor<4xi1>) {
  %k = stablehlo.constant dense<0.0> : tensor<4xf32>
  %a = stablehlo.multiply %x, %k : tensor<4xf32>
  %c = call @isnan(%a) : (tensor<4xf32>) -> tensor<4xi1>
  return %c : tensor<4xi1>
}

// -----

// What a sum lost to rounding is not zero.
func.func @rounding_error_of_sum(%a: tensor<8xf16>, %b: tensor<8xf16>) -> (tensor<8xf16>, tensor<8xf16>) {
  %0 = stablehlo.add %a, %b : tensor<8xf16>
  %1 = stablehlo.subtract %0, %a : tensor<8xf16>
  %2 = stablehlo.subtract %b, %1 : tensor<8xf16>
  %c = stablehlo.constant dense<7.0> : tensor<8xf16>
  %3 = stablehlo.add %c, %b : tensor<8xf16>
  %4 = stablehlo.subtract %3, %c : tensor<8xf16>
  %5 = stablehlo.subtract %b, %4 : tensor<8xf16>
  return %2, %5 : tensor<8xf16>, tensor<8xf16>
}

// -----

// A constant that is added and taken away rounds on purpose, whatever its size.
func.func @scaled_magic_rounding(%x: tensor<4xf32>) -> tensor<4xf32> {
  %k = stablehlo.constant dense<6.103515625e-05> : tensor<4xf32>
  %c = stablehlo.constant dense<768.0> : tensor<4xf32>
  %u = stablehlo.constant dense<128.0> : tensor<4xf32>
  %p = stablehlo.multiply %x, %k : tensor<4xf32>
  %a = stablehlo.add %p, %c : tensor<4xf32>
  %b = stablehlo.subtract %a, %c : tensor<4xf32>
  %v = stablehlo.multiply %b, %u : tensor<4xf32>
  %r = stablehlo.multiply %v, %u : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

// A convert may have a dynamic result, and a reshape may not.
func.func @dynamic_result_type(%x: tensor<6xf32>) -> tensor<2x?xf32> {
  %0 = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.convert %0 : (tensor<2x3xf32>) -> tensor<2x?xf32>
  return %1 : tensor<2x?xf32>
}

// -----

// Ops that run on the host merge with no others.
func.func @host_compute(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %k = stablehlo.constant dense<3.0> : tensor<4xf32>
  %a = stablehlo.multiply %x, %k {mhlo.frontend_attributes = {_xla_compute_type = "host"}} : tensor<4xf32>
  %b = stablehlo.multiply %a, %k : tensor<4xf32>
  %c = stablehlo.exponential %x {mhlo.frontend_attributes = {_xla_compute_type = "host"}} : tensor<4xf32>
  %d = stablehlo.exponential %x : tensor<4xf32>
  %e = stablehlo.add %c, %d : tensor<4xf32>
  return %b, %e : tensor<4xf32>, tensor<4xf32>
}

// -----

// A reshape that changes nothing may still constrain the sharding.
func.func @sharding_on_no_op(%x: tensor<8x4xf32>) -> tensor<8x4xf32> {
  %a = stablehlo.reshape %x {mhlo.sharding = "{devices=[2,1]<=[2]}"} : (tensor<8x4xf32>) -> tensor<8x4xf32>
  %b = stablehlo.exponential %a : tensor<8x4xf32>
  return %b : tensor<8x4xf32>
}

// -----

// A sharding has the rank of its op.
func.func @sharding_rank(%x: tensor<4xf32>) -> tensor<8x4xf32> {
  %a = stablehlo.broadcast_in_dim %x, dims = [1] {mhlo.sharding = "{devices=[2,1]<=[2]}"} : (tensor<4xf32>) -> tensor<8x4xf32>
  %b = stablehlo.exponential %a {mhlo.sharding = "{devices=[2,1]<=[2]}"} : tensor<8x4xf32>
  return %b : tensor<8x4xf32>
}
// -----
// The next iteration floors what this one divides.
// never-fires: divide_as_scale
func.func @step_across_iterations(%x: tensor<4xf32>, %go: tensor<i1>) -> tensor<4xf32> {
  %0 = stablehlo.while(%v = %x) : tensor<4xf32>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    %k = stablehlo.constant dense<41.0> : tensor<4xf32>
    %1 = stablehlo.floor %v : tensor<4xf32>
    %2 = stablehlo.divide %1, %k : tensor<4xf32>
    stablehlo.return %2 : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}
// -----
// never-fires: divide_as_scale
func.func @step_after_a_call(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = call @quotient(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.floor %0 : tensor<4xf32>
  return %1 : tensor<4xf32>
}
func.func private @quotient(%x: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
// never-fires: divide_as_scale
func.func @step_after_a_branch(%x: tensor<4xf32>) -> tensor<4xf32> {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  cf.br ^next(%0 : tensor<4xf32>)
^next(%y: tensor<4xf32>):
  %1 = stablehlo.floor %y : tensor<4xf32>
  return %1 : tensor<4xf32>
}
// -----
// never-fires: divide_as_scale
func.func @step_after_a_load(%x: tensor<4xf32>, %cell: memref<f32>, %i: index) -> f32 {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  memref.store %1, %cell[] : memref<f32>
  %2 = memref.load %cell[] : memref<f32>
  %3 = math.floor %2 : f32
  return %3 : f32
}
// -----
// Asking for a shape is no step.
// fires: divide_as_scale
func.func @shape_is_no_step(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<i32>) {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  %1 = stablehlo.get_dimension_size %0, dim = 0 : (tensor<4xf32>) -> tensor<i32>
  return %0, %1 : tensor<4xf32>, tensor<i32>
}
// -----
// The first product may overflow, and the second keeps that.
// never-fires: merge_scales
func.func @f16_overflow_stays(%x: tensor<4xf16>) -> tensor<4xf16> {
  %up = stablehlo.constant dense<256.0> : tensor<4xf16>
  %down = stablehlo.constant dense<0.25> : tensor<4xf16>
  %0 = stablehlo.multiply %x, %up : tensor<4xf16>
  %1 = stablehlo.multiply %0, %down : tensor<4xf16>
  return %1 : tensor<4xf16>
}
// -----
// One op for one has no value in between.
// fires: divide_as_scale
func.func @f16_quotient(%x: tensor<4xf16>) -> tensor<4xf16> {
  %k = stablehlo.constant dense<41.0> : tensor<4xf16>
  %0 = stablehlo.divide %x, %k : tensor<4xf16>
  return %0 : tensor<4xf16>
}
// -----
// A constant with a sharding is not folded away.
func.func @sharded_constant() -> tensor<4xf32> {
  %k = stablehlo.constant {mhlo.sharding = "{devices=[2]<=[2]}"} dense<41.0> : tensor<4xf32>
  %0 = stablehlo.negate %k : tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
// A dense array of another width is not retyped.
// never-fires: drop_transpose
func.func @narrow_array(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.transpose"(%x) {permutation = array<i32: 0>} : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
// The order of a sum is open.
// fires: divide_as_scale
func.func @step_after_a_sum(%x: tensor<4xf32>) -> tensor<f32> {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.floor %1 : tensor<f32>
  return %2 : tensor<f32>
}
// -----
// A maximum passes every bit on.
// never-fires: divide_as_scale
func.func @step_after_a_maximum(%x: tensor<4xf32>) -> tensor<f32> {
  %k = stablehlo.constant dense<41.0> : tensor<4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.floor %1 : tensor<f32>
  return %2 : tensor<f32>
}
// -----
// Eight bits are a quantization.
// never-fires: divide_as_scale
func.func @step_into_eight_bits(%x: tensor<4xf32>) -> tensor<4xf8E4M3FN> {
  %k = stablehlo.constant dense<63.0> : tensor<4xf32>
  %0 = stablehlo.divide %x, %k : tensor<4xf32>
  %1 = stablehlo.convert %0 : (tensor<4xf32>) -> tensor<4xf8E4M3FN>
  return %1 : tensor<4xf8E4M3FN>
}
// -----
// At 62,240 the quotient is finite and the product is not.
// never-fires: divide_as_scale
func.func @reciprocal_at_the_end_of_f16(%x: tensor<4xf16>) -> tensor<4xf16> {
  %k = stablehlo.constant dense<0.95> : tensor<4xf16>
  %0 = stablehlo.divide %x, %k : tensor<4xf16>
  return %0 : tensor<4xf16>
}
// -----
// A constant divisor is no pole.
func.func @batch_norm_with_a_division(%x: tensor<64x2xf32>) -> tensor<64x2xf32> {
  %w = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<64x2xf32>, tensor<2x2xf32>) -> tensor<64x2xf32>
  %m = stablehlo.constant dense<[0.3, -0.7]> : tensor<2xf32>
  %mean = stablehlo.broadcast_in_dim %m, dims = [1] : (tensor<2xf32>) -> tensor<64x2xf32>
  %d = stablehlo.constant dense<[1.3, 0.7]> : tensor<2xf32>
  %deviation = stablehlo.broadcast_in_dim %d, dims = [1] : (tensor<2xf32>) -> tensor<64x2xf32>
  %g = stablehlo.constant dense<[0.9, 1.1]> : tensor<2xf32>
  %gamma = stablehlo.broadcast_in_dim %g, dims = [1] : (tensor<2xf32>) -> tensor<64x2xf32>
  %1 = stablehlo.subtract %0, %mean : tensor<64x2xf32>
  %2 = stablehlo.divide %1, %deviation : tensor<64x2xf32>
  %3 = stablehlo.multiply %2, %gamma : tensor<64x2xf32>
  return %3 : tensor<64x2xf32>
}
// -----
// Folding the scales would spell the weights out.
func.func @splat_weights(%x: tensor<8x4096xf32>) -> tensor<8x2xf32> {
  %w = stablehlo.constant dense<0.5> : tensor<4096x2xf32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x4096xf32>, tensor<4096x2xf32>) -> tensor<8x2xf32>
  %s = stablehlo.constant dense<[0.9, 1.1]> : tensor<2xf32>
  %1 = stablehlo.broadcast_in_dim %s, dims = [1] : (tensor<2xf32>) -> tensor<8x2xf32>
  %2 = stablehlo.multiply %0, %1 : tensor<8x2xf32>
  return %2 : tensor<8x2xf32>
}
