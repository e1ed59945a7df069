//! `isomer opt --validate`.

use isomer::verify::{Agreement, validate};
use isomer::{Library, text};

use crate::command::fails;

const RELU: &str = "func.func @main(%x: tensor<?x8xf32>) -> tensor<?x8xf32> {
  %0 = tfl.relu(%x) : (tensor<?x8xf32>) -> tensor<?x8xf32>
  return %0 : tensor<?x8xf32>
}";

#[test]
fn validation_stops_a_false_rule_from_writing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wrong.rules"), "import tfl; rule wrong: tfl.relu(x) ==> x;").unwrap();
    let message = fails(
        &["opt", "--validate", "--rules", folder.path().to_str().unwrap()],
        RELU.replace("tfl.relu", "\"tfl.relu\""),
    );
    assert!(message.contains("@main has changed") && message.contains("beyond rounding"), "{message}");
}

#[test]
fn validation_tells_rounding_from_change_and_names_what_it_cannot_run() {
    let scaled = |first: f32, second: f32, last: &str| {
        let ty = "tensor<64xf32>";
        let source = format!(
            "func.func @main(%x: {ty}) -> {ty} {{
              %a = arith.constant dense<{first:e}> : {ty}
              %b = arith.constant dense<{second:e}> : {ty}
              %0 = \"tfl.add\"(%x, %a) : ({ty}, {ty}) -> {ty}
              %1 = \"{last}\"(%0, %b) : ({ty}, {ty}) -> {ty}
              return %1 : {ty}
            }}"
        );
        text::parse(&source, "case").unwrap()
    };
    let agreement =
        |after| validate(&Library::builtin(), &scaled(1000.5, 999.25, "tfl.sub"), &after).remove(0).agreement;
    assert!(
        matches!(agreement(scaled(2.5, 1.25, "tfl.sub")), Agreement::Close { difference, .. } if difference > 1e-5)
    );
    assert!(matches!(agreement(scaled(2.5, 1.26, "tfl.sub")), Agreement::Different(_)));
    assert_eq!(
        agreement(scaled(2.5, 1.25, "my.op")),
        Agreement::Unknown("`my.op` cannot be evaluated".into())
    );
}
