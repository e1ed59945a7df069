// The constant comes first, so this needs a built-in rule too.
// fires: select_ldexp, merge_ldexps, tfl.swap_operands
func.func @scale_twice(%x: tensor<64xi32>) -> tensor<64xi32> {
  %c = arith.constant dense<8> : tensor<i32>
  %0 = "toy.ldexp"(%x) {exponent = 2 : i32} : (tensor<64xi32>) -> tensor<64xi32>
  %1 = "tfl.mul"(%c, %0) {fused_activation_function = "NONE"} : (tensor<i32>, tensor<64xi32>) -> tensor<64xi32>
  return %1 : tensor<64xi32>
}

// -----

// never-fires: select_ldexp
func.func @no_power_of_two(%x: tensor<64xi32>) -> tensor<64xi32> {
  %c = arith.constant dense<6> : tensor<i32>
  %0 = "tfl.mul"(%x, %c) {fused_activation_function = "NONE"} : (tensor<64xi32>, tensor<i32>) -> tensor<64xi32>
  return %0 : tensor<64xi32>
}

// -----

// never-fires: merge_ldexps
func.func @exponent_too_large(%x: tensor<64xi32>) -> tensor<64xi32> {
  %0 = "toy.ldexp"(%x) {exponent = 20 : i32} : (tensor<64xi32>) -> tensor<64xi32>
  %1 = "toy.ldexp"(%0) {exponent = 20 : i32} : (tensor<64xi32>) -> tensor<64xi32>
  return %1 : tensor<64xi32>
}
