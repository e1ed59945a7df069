// RUN: isomer opt --transform-interpreter

// Only @chosen changes, and its two clamps are not merged, since that is another rule.
func.func @chosen(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
func.func @other(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} attributes {sym_name = "chosen"} in %root : (!transform.any_op) -> !transform.any_op
    transform.isomer.apply_rules ["recognize_relu"] to %f : !transform.any_op
    transform.yield
  }
}

// -----

// The target stays valid, and a file's name stands for its rules.
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.isomer.apply_rules ["recognize_relu"] to %f : !transform.any_op
    transform.isomer.apply_rules ["clamps.rules"] to %f : !transform.any_op
    transform.yield
  }
}

// -----

// A region sees the constants outside it.
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = scf.execute_region -> tensor<4xf32> {
    %2 = "tfl.maximum"(%0, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
    scf.yield %2 : tensor<4xf32>
  }
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %region = transform.structured.match ops{["scf.execute_region"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.isomer.apply_rules ["recognize_relu"] to %region : !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %old = transform.structured.match ops{["tfl.maximum"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.isomer.apply_rules ["recognize_relu"] to %root : !transform.any_op
    // expected-error @+1 {{stale handle: 'transform.isomer.apply_rules'}}
    %parent = transform.get_parent_op %old : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = arith.constant dense<0.0> : tensor<f32>
  %0 = "tfl.maximum"(%x, %zero) : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %1 = "tfl.relu6"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tfl.maximum"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{'tfl.maximum' has no region}}
    transform.isomer.apply_rules ["recognize_relu"] to %op : !transform.any_op
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @+1 {{did you mean `recognize_relu`?}}
    transform.isomer.apply_rules ["recognise_relu"] to %root : !transform.any_op
    transform.yield
  }
}
