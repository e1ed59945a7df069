//! The function-level passes: the cases in `tests/passes`, and their bounds on large call graphs.

use std::fmt::Write;

use isomer::Optimizer;
use isomer::ir::{self, MAX_NESTING, Module};
use isomer::passes::Pass;
use isomer::text::{self, PrintOptions};

use crate::command::succeeds;

/// A file's first line gives its flags. A case that must fail says how, in an `expected-error` comment.
#[test]
fn cases() {
    insta::glob!("../passes", "*.mlir", |path| {
        let source = std::fs::read_to_string(path).unwrap();
        let run_line = source.lines().next().unwrap().strip_prefix("// RUN: isomer ").unwrap();
        let arguments: Vec<&str> =
            run_line.split(' ').chain(["--split-input-file", "--verify-diagnostics"]).collect();
        let output = succeeds(&arguments, &source);
        succeeds(&["print", "--split-input-file"], &output);
        insta::with_settings!({
            snapshot_path => "../passes", prepend_module_to_snapshot => false, snapshot_suffix => "", omit_expression => true,
        }, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), without_scripts(&output));
        });
    });
}

/// A transform script is in the output as it was in the input.
fn without_scripts(output: &str) -> String {
    let mut in_script = false;
    let is_payload = |line: &&str| {
        let skip = in_script || line.contains("transform.with_named_sequence");
        in_script = skip && !matches!(*line, "  }\n" | "}\n");
        !skip
    };
    output.split_inclusive('\n').filter(is_payload).collect()
}

/// `@f0` to `@f{last}`, each with `body`, in which `@next` calls the one after it.
fn call_chain(last: usize, visibility: &str, body: &str) -> String {
    let mut source = String::new();
    for index in 0..last {
        let (visibility, body) =
            (if index > 0 { visibility } else { "" }, body.replace("@next", &format!("@f{}", index + 1)));
        writeln!(source, "func.func {visibility} @f{index}(%x: i32) -> i32 {{ {body} return %y : i32 }}")
            .unwrap();
    }
    source + &format!("func.func {visibility} @f{last}(%x: i32) -> i32 {{ return %x : i32 }}")
}

/// The result of `pass`, after a round trip through text with its locations.
fn after(pass: &Pass, source: &str) -> Module {
    let mut module = text::parse(source, "test.mlir").unwrap();
    Optimizer::default().run(&mut module, std::slice::from_ref(pass)).unwrap();
    let printed = text::print(&module, &PrintOptions { debug_info: true, ..PrintOptions::default() });
    let module = text::parse(&printed, "output.mlir").unwrap();
    ir::verify(&module).unwrap();
    module
}

fn count(module: &Module, name: &str) -> usize {
    module.walk(module.root()).filter(|&op| module[op].name == name).count()
}

const STEP: &str = r#"%0 = "test.step"(%x) : (i32) -> i32  %y = call @next(%0) : (i32) -> i32"#;
const TWICE: &str = "%0 = call @next(%x) : (i32) -> i32  %y = call @next(%0) : (i32) -> i32";

#[test]
fn a_chain_of_ten_thousand_calls_becomes_one_function() {
    for pass in [Pass::Inline, Pass::InlineHelpers] {
        let module = after(&pass, &call_chain(10_000, "private", STEP));
        assert_eq!(["func.func", "func.call", "test.step"].map(|name| count(&module, name)), [1, 0, 10_000]);
    }
}

#[test]
fn a_chain_of_public_functions_grows_linearly() {
    let module = after(&Pass::Inline, &call_chain(1000, "", STEP));
    assert_eq!(count(&module, "func.func"), 1001);
    assert!((2000..81_000).contains(&count(&module, "test.step")));
}

#[test]
fn a_call_tree_that_doubles_forty_times_stays_small() {
    let step_and_twice = format!(r#""test.step"() : () -> ()  {TWICE}"#);
    for body in [TWICE, &step_and_twice] {
        for (pass, limit) in [(Pass::Inline, 52_000), (Pass::InlineHelpers, 600)] {
            let module = after(&pass, &call_chain(40, "private", body));
            assert!(module.walk(module.root()).count() < limit);
            assert!((2..41).contains(&count(&module, "func.func")));
        }
    }
}

#[test]
fn inlining_keeps_within_the_limit_on_nesting() {
    let body = r#"%y = "scf.execute_region"() ({
        %0 = func.call @next(%x) : (i32) -> i32  "scf.yield"(%0) : (i32) -> () }) : () -> i32"#;
    let module = after(&Pass::Inline, &call_chain(2 * MAX_NESTING, "private", body));
    assert!((2..10).contains(&count(&module, "func.func")));
}

#[test]
fn helpers_move_weights_but_never_copy_them() {
    let weights: Vec<u32> = (0..1000).collect();
    let with_calls = |calls: usize| {
        let calls = "call @layer() : () -> ()\n".repeat(calls);
        let layer =
            format!(r#""test.layer"() {{weights = dense<{weights:?}> : tensor<1000xi32>}} : () -> ()"#);
        let source =
            format!("func.func @main() {{ {calls} return }} func.func private @layer() {{ {layer} return }}");
        let module = after(&Pass::InlineHelpers, &source);
        ["test.layer", "func.call"].map(|name| count(&module, name))
    };
    assert_eq!([with_calls(1), with_calls(2)], [[1, 0], [1, 2]]);
}

/// How many calls each of the two inliners leaves, with these attributes on a call and on the parts of its callee.
fn calls_left([call, argument, result, function, exit]: [&str; 5]) -> [usize; 2] {
    let source = format!(
        r#"func.func @main(%x: i32) -> i32 {{ %y = call @f(%x) {{{call}}} : (i32) -> i32  return %y : i32 }}
           func.func private @f(%x: i32 {{{argument}}}) -> (i32 {{{result}}}) attributes {{{function}}} {{
             "func.return"(%x) {{{exit}}} : (i32) -> ()
           }}"#
    );
    [Pass::Inline, Pass::InlineHelpers].map(|pass| count(&after(&pass, &source), "func.call"))
}

#[test]
fn every_mark_against_inlining_counts_on_a_call_and_on_a_function() {
    for mark in ["no_inline", "_noinline = true", "tf._noinline = true"] {
        assert_eq!(calls_left([mark, "", "", "", ""]), [1, 1], "{mark}");
        assert_eq!(calls_left(["", "", "", mark, ""]), [1, 1], "{mark}");
    }
    assert_eq!(calls_left(["_noinline = false", "", "", "tf._noinline = false", ""])[0], 0);
}

// An empty sharding is a serialized one whose fields all hold their defaults.
const PINNED: [&str; 3] = [
    r#"mhlo.sharding = "{maximal device=1}""#,
    r#"mhlo.sharding = """#,
    r#"mhlo.frontend_attributes = {_xla_compute_type = "host"}"#,
];

#[test]
fn inlining_drops_no_sharding() {
    assert_eq!(calls_left([""; 5]), [0, 0]);
    for attribute in PINNED {
        for place in 0..5 {
            let attributes = std::array::from_fn(|other| if other == place { attribute } else { "" });
            assert_eq!(calls_left(attributes), [1, 1], "{attributes:?}");
        }
        assert_eq!(calls_left([&format!("res_attrs = [{{{attribute}}}]"), "", "", "", ""]), [1, 1]);
    }
}

#[test]
fn taking_a_branch_drops_no_sharding() {
    let branches_left = |name: &str, choice: &str, attribute: &str| {
        let ty = choice.split_once(" : ").unwrap().1;
        let source = format!(
            r#"func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {{
              %choice = stablehlo.constant {choice}
              %0 = "{name}"(%choice) ({{ stablehlo.return %x : tensor<f32> }}, {{ stablehlo.return %y : tensor<f32> }})
                {{{attribute}}} : ({ty}) -> tensor<f32>
              return %0 : tensor<f32>
            }}"#
        );
        count(&after(&Pass::Rewrite, &source), name)
    };
    for (name, choice) in
        [("stablehlo.case", "dense<1> : tensor<i32>"), ("stablehlo.if", "dense<true> : tensor<i1>")]
    {
        assert_eq!(branches_left(name, choice, ""), 0);
        assert_eq!(PINNED.map(|attribute| branches_left(name, choice, attribute)), [1; 3]);
    }
}
