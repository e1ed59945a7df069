// fires: resolve_mask, drop_self_mask, resolve_flip, cancel_flip, cancel_complements
func.func @masks(%x: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) {
  %ones = stablehlo.constant dense<-1> : tensor<4xi8>
  %a = stablehlo.and %x, %ones : tensor<4xi8>
  %b = stablehlo.or %x, %ones : tensor<4xi8>
  %c = stablehlo.or %x, %x : tensor<4xi8>
  %d = stablehlo.xor %x, %ones : tensor<4xi8>
  %e = stablehlo.not %d : tensor<4xi8>
  %f = stablehlo.xor %x, %x : tensor<4xi8>
  return %a, %b, %c, %e, %f : tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>
}

// -----

// never-fires: resolve_mask, drop_self_mask, resolve_flip, cancel_flip, cancel_complements
func.func @lowest_bit(%x: tensor<4xi8>, %y: tensor<4xi8>) -> (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) {
  %one = stablehlo.constant dense<1> : tensor<4xi8>
  %a = stablehlo.and %x, %one : tensor<4xi8>
  %b = stablehlo.xor %x, %one : tensor<4xi8>
  %c = stablehlo.not %b : tensor<4xi8>
  %d = stablehlo.or %x, %y : tensor<4xi8>
  return %a, %c, %d : tensor<4xi8>, tensor<4xi8>, tensor<4xi8>
}

// -----

// fires: resolve_self_comparison, resolve_boolean_comparison
func.func @comparisons(%x: tensor<4xi32>, %y: tensor<4xi32>) -> (tensor<4xi1>, tensor<4xi1>) {
  %no = stablehlo.constant dense<false> : tensor<4xi1>
  %b = stablehlo.compare GT, %y, %x : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  %c = stablehlo.compare NE, %b, %no : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %d = stablehlo.compare LE, %x, %x : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi1>
  return %c, %d : tensor<4xi1>, tensor<4xi1>
}

// -----

// never-fires: mirror_comparison, resolve_self_comparison, resolve_boolean_comparison
func.func @nan_test(%x: tensor<4xf32>, %p: tensor<4xi1>) -> (tensor<4xi1>, tensor<4xi1>) {
  %no = stablehlo.constant dense<false> : tensor<4xi1>
  %a = stablehlo.compare NE, %x, %x : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %b = stablehlo.compare GE, %no, %p : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  return %a, %b : tensor<4xi1>, tensor<4xi1>
}

// -----

// fires: resolve_select, drop_idle_select, select_on_complement, select_on_broadcast_complement
func.func @selects(%x: tensor<4xf32>, %y: tensor<4xf32>, %p: tensor<4xi1>, %q: tensor<1xi1>) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %a = stablehlo.select %no, %x, %y : (tensor<i1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.select %p, %x, %x : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %np = stablehlo.not %p : tensor<4xi1>
  %c = stablehlo.select %np, %x, %y : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %nq = stablehlo.not %q : tensor<1xi1>
  %wide = stablehlo.broadcast_in_dim %nq, dims = [0] : (tensor<1xi1>) -> tensor<4xi1>
  %d = stablehlo.select %wide, %x, %y : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %a, %b, %c, %d : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// -----

// never-fires: resolve_select, drop_idle_select, select_on_complement, select_on_broadcast_complement
func.func @mixed_condition(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %p = stablehlo.constant dense<[true, false, true, true]> : tensor<4xi1>
  %a = stablehlo.select %p, %x, %y : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}

// -----

// precision: finite
// fires: select_as_extremum, mirror_comparison
func.func @greater_and_lesser(%x: tensor<4xf32>, %y: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %p = stablehlo.compare GT, %x, %y, FLOAT : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %a = stablehlo.select %p, %x, %y : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %b = stablehlo.select %p, %y, %x : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// -----

// precision: finite
// never-fires: select_as_extremum
func.func @total_order(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %p = stablehlo.compare GT, %x, %y, TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %a = stablehlo.select %p, %x, %y : (tensor<4xi1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %a : tensor<4xf32>
}
