// passes: --outline-composites
// fires: outline_gelu, stablehlo.regroup_product
func.func @gelu(%x: tensor<4xf32>) -> tensor<4xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %c = stablehlo.constant dense<0.707106769> : tensor<4xf32>
  %a = stablehlo.multiply %c, %x : tensor<4xf32>
  %e = chlo.erf %a : tensor<4xf32> -> tensor<4xf32>
  %b = stablehlo.add %one, %e : tensor<4xf32>
  %d = stablehlo.multiply %half, %b : tensor<4xf32>
  %y = stablehlo.multiply %d, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// passes: --outline-composites
// fires: recognize_erf_call, spell_division_as_scale, factor_erf_sum
func.func @custom_call_and_division(%x: tensor<4xf32>) -> tensor<4xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %root = stablehlo.constant dense<1.41421354> : tensor<4xf32>
  %a = stablehlo.divide %x, %root : tensor<4xf32>
  %e = stablehlo.custom_call @mhlo.erf(%a) {backend_config = "", mhlo.version = 1 : i64} : (tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.multiply %e, %half : tensor<4xf32>
  %d = stablehlo.add %half, %b : tensor<4xf32>
  %y = stablehlo.multiply %x, %d : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// passes: --outline-composites
// fires: erfc_as_erf, lift_negation, lift_sign
func.func @two_erfc_forms_share_a_decomposition(%x: tensor<4xf32>, %z: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %c = stablehlo.constant dense<0.707106769> : tensor<4xf32>
  %minus = stablehlo.constant dense<-0.707106769> : tensor<4xf32>
  %n = stablehlo.negate %x : tensor<4xf32>
  %a = stablehlo.multiply %n, %c : tensor<4xf32>
  %e = chlo.erfc %a : tensor<4xf32> -> tensor<4xf32>
  %h = stablehlo.multiply %half, %x : tensor<4xf32>
  %y = stablehlo.multiply %h, %e : tensor<4xf32>
  %b = stablehlo.multiply %z, %minus : tensor<4xf32>
  %f = chlo.erfc %b : tensor<4xf32> -> tensor<4xf32>
  %g = stablehlo.multiply %z, %f : tensor<4xf32>
  %w = stablehlo.multiply %g, %half : tensor<4xf32>
  return %y, %w : tensor<4xf32>, tensor<4xf32>
}

// -----

// passes: --outline-composites
// never-fires: outline_gelu, spell_division_as_scale, factor_erf_sum
func.func @other_constant(%x: tensor<4xf32>) -> tensor<4xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %root = stablehlo.constant dense<1.414> : tensor<4xf32>
  %a = stablehlo.divide %x, %root : tensor<4xf32>
  %e = chlo.erf %a : tensor<4xf32> -> tensor<4xf32>
  %b = stablehlo.add %e, %one : tensor<4xf32>
  %h = stablehlo.multiply %x, %half : tensor<4xf32>
  %y = stablehlo.multiply %h, %b : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// passes: --outline-composites
// never-fires: outline_gelu, erfc_as_erf, lift_negation, lift_sign, recognize_erf_call
func.func @other_sign_and_other_call(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %c = stablehlo.constant dense<0.707106769> : tensor<4xf32>
  %a = stablehlo.multiply %x, %c : tensor<4xf32>
  %e = chlo.erfc %a : tensor<4xf32> -> tensor<4xf32>
  %h = stablehlo.multiply %x, %half : tensor<4xf32>
  %y = stablehlo.multiply %h, %e : tensor<4xf32>
  %f = stablehlo.custom_call @erf(%a) {has_side_effect = false} : (tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.add %f, %one : tensor<4xf32>
  %w = stablehlo.multiply %h, %b : tensor<4xf32>
  return %y, %w : tensor<4xf32>, tensor<4xf32>
}

// -----

// never-fires: outline_gelu
func.func @not_without_the_flag(%x: tensor<4xf32>) -> tensor<4xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %c = stablehlo.constant dense<0.707106769> : tensor<4xf32>
  %a = stablehlo.multiply %x, %c : tensor<4xf32>
  %e = chlo.erf %a : tensor<4xf32> -> tensor<4xf32>
  %b = stablehlo.add %e, %one : tensor<4xf32>
  %h = stablehlo.multiply %x, %half : tensor<4xf32>
  %y = stablehlo.multiply %h, %b : tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// passes: --outline-composites --outline-composites
// The name is taken, and a second run leaves the decomposition alone.
func.func @gelu_decomp(%x: tensor<4xf32>) -> tensor<4xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<4xf32>
  %one = stablehlo.constant dense<1.0> : tensor<4xf32>
  %c = stablehlo.constant dense<0.707106769> : tensor<4xf32>
  %a = stablehlo.multiply %x, %c : tensor<4xf32>
  %e = chlo.erf %a : tensor<4xf32> -> tensor<4xf32>
  %b = stablehlo.add %e, %one : tensor<4xf32>
  %h = stablehlo.multiply %x, %half : tensor<4xf32>
  %y = stablehlo.multiply %h, %b : tensor<4xf32>
  return %y : tensor<4xf32>
}
