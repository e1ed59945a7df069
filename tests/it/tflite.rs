//! MLIR to `.tflite` and back.

use std::fs;

use insta::assert_snapshot;
use isomer::text::{PrintOptions, parse, print};
use isomer::tflite;

use crate::command::{command, fails, run, succeeds};

fn model(source: &str) -> Vec<u8> {
    let mut file = vec![];
    tflite::plan(&parse(source, "test.mlir").unwrap()).unwrap().write(&mut file).unwrap();
    file
}

fn text(file: Vec<u8>, debug_info: bool) -> String {
    print(&tflite::read(file.into()).unwrap(), &PrintOptions { debug_info, ..Default::default() })
}

/// `source` as it reads from its file. That file, in turn, must survive the trip through text.
fn through_file(source: &str) -> String {
    let file = model(source);
    assert_eq!(model(&text(file.clone(), true)), file);
    text(file, false)
}

fn error(source: &str) -> String {
    tflite::plan(&parse(source, "test.mlir").unwrap()).unwrap_err().to_string()
}

const RELU: &str = r#"func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = "tfl.relu"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}"#;

#[test]
fn fills_in_defaults_and_drops_unused_constants() {
    assert_snapshot!(through_file(
        r#"func.func @main(%x: tensor<?x2xf32>, %y: tensor<2x2xf32>) -> tensor<?x2xf32> {
          %unused = arith.constant dense<3.0> : tensor<1000000000000xf32>
          %one = arith.constant dense<1.0> : tensor<2x2xf32>
          %none = "tfl.no_value"() {value} : () -> none
          %0 = "tfl.fully_connected"(%x, %one, %none) : (tensor<?x2xf32>, tensor<2x2xf32>, none) -> tensor<?x2xf32>
          %1 = "tfl.batch_matmul"(%0, %y) {adj_y = true} : (tensor<?x2xf32>, tensor<2x2xf32>) -> tensor<?x2xf32>
          return %1 : tensor<?x2xf32>
        }"#
    ), @"");
}

#[test]
fn outputs_keep_their_names_and_types() {
    assert_snapshot!(through_file(
        r#"func.func @main(%x: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<f32>)
            attributes {tf.entry_function = {inputs = "x", outputs = "a,same_as_a,same_as_x,fixed"}} {
          %one = arith.constant dense<1.0> : tensor<f32>
          %0 = "tfl.neg"(%x) : (tensor<2xf32>) -> tensor<2xf32> loc("same_as_x")
          return %0, %0, %x, %one : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<f32>
        }"#
    ), @"");
}

#[test]
fn a_region_becomes_a_subgraph_that_is_passed_what_it_reads() {
    assert_snapshot!(through_file(
        r#"func.func @main(%x: tensor<i1>, %y: tensor<i1>) -> tensor<i1> {
          %no = arith.constant dense<false> : tensor<i1>
          %0 = "tfl.while"(%x) ({
          ^cond(%a: tensor<i1>):
            "tfl.yield"(%y) : (tensor<i1>) -> ()
          }, {
          ^body(%a: tensor<i1>):
            "tfl.yield"(%no) : (tensor<i1>) -> ()
          }) : (tensor<i1>) -> tensor<i1>
          return %0 : tensor<i1>
        }"#
    ), @"");
}

#[test]
fn composite_attributes_survive() {
    let printed = through_file(
        r#"func.func @main(%x: tensor<f32>) -> tensor<f32> {
          %0 = "stablehlo.composite"(%x) {name = "a.b", decomposition = @same, composite_attributes =
            {a = [1, [true]], b = "text", c = 0.5 : f32, d = dense<7> : tensor<2xi32>}} : (tensor<f32>) -> tensor<f32>
          return %0 : tensor<f32>
        }
        func.func private @same(%x: tensor<f32>) -> tensor<f32> {
          return %x : tensor<f32>
        }"#,
    );
    let tensor = "_TENSOR_V1_d = {TENSOR_DATA = [7, 7], TENSOR_SHAPE = [2], TENSOR_TYPE = 2}";
    assert!(printed.contains(&format!(r#"{{{tensor}, a = [1, [true]], b = "text", c = 5.000000e-01 : f32}}"#)));
}

#[test]
fn the_minimum_runtime_only_rises() {
    let runtime = |stated: &str, element: &str| {
        let function = RELU.replace("f32", element);
        let module = format!(r#"module attributes {{tfl.metadata = {{min_runtime_version = "{stated}"}}}} {{{function}}}"#);
        through_file(&module).split(['"', '\\']).nth(1).unwrap().to_owned()
    };
    assert_eq!(runtime("1.5.0", "f32"), "1.5.0");
    assert_eq!(runtime("1.14.0", "!quant.uniform<i8:f32, 0.5>"), "2.1.0");
    assert_eq!(runtime("2.10.0", "!quant.uniform<i8:f32, 0.5>"), "2.10.0");
}

#[test]
fn hints_in_a_location_hold_only_for_their_op() {
    let hints = r#"{for = ["tfl.relu", (tensor<2xf32>) -> tensor<2xf32>], results = [{min = [0.0 : f32]}]}"#;
    let source = RELU.replace("\n  return", &format!(" loc(fused<{hints}>[\"y\"])\n  return"));
    assert!(through_file(&source).contains("min = [0.0"));
    assert!(!through_file(&source.replace("\"tfl.relu\"(", "\"tfl.tanh\"(")).contains("min = [0.0"));
}

#[test]
fn says_what_a_file_cannot_hold() {
    assert_snapshot!(error(""), @"");
    assert_snapshot!(error(&RELU.replace("tfl.relu", "tf.Erfc")), @"");
    assert_snapshot!(error(&RELU.replace("tfl.relu", "tfl.softmax")), @"");
    assert_snapshot!(error(&RELU.replace("tfl.relu\"(%x)", "tfl.softmax\"(%x) {beta = \"1\"}")), @"");
    assert_snapshot!(error(&RELU.replace("f32", "i7")), @"");
    assert_snapshot!(error(
        "func.func @main() -> tensor<1000000x1000000xf32> {
          %0 = arith.constant dense<0.0> : tensor<1000000x1000000xf32>
          return %0 : tensor<1000000x1000000xf32>
        }"
    ), @"");
}

#[test]
fn the_command_line_picks_formats() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    succeeds(&["print", "-o", &path("a.tflite")], RELU);
    let file = fs::read(path("a.tflite")).unwrap();
    assert_eq!(file, model(RELU));
    succeeds(&["print", &path("a.tflite"), "-o", &path("a.mlir")], "");
    assert_eq!(fs::read_to_string(path("a.mlir")).unwrap(), succeeds(&["print"], &file));
    succeeds(&["print", "-o", &path("copy")], &file);
    assert_eq!(fs::read(path("copy")).unwrap(), file);
    assert!(tflite::is_model(&run(&mut command(&["opt"]), &file).stdout));
}

#[test]
fn a_truncated_file_gives_an_error_and_no_output() {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["in.tflite", "out.tflite"].map(|name| folder.path().join(name));
    for length in [0, 5, 100] {
        fs::write(&input, &model(RELU)[..length]).unwrap();
        let message = fails(&["opt", input.to_str().unwrap(), "-o", output.to_str().unwrap()], "");
        assert!(message.contains("in.tflite") && message.contains("damaged"), "{message}");
        assert!(!output.exists());
    }
}
