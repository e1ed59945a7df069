//! `isomer verify`.

use isomer::verify::{Options, Verdict, Verifier, has_solver};
use isomer::{Library, text};
use isomer_lang::SourceFile;

use crate::command::{command, run};

fn verdict(source: &str, options: Options) -> Verdict {
    let files = vec![SourceFile::new("case.rules", source)];
    let library = Library::builtin().with_files(files).unwrap_or_else(|errors| panic!("{errors}"));
    let verifier = Verifier::new(&library, options).unwrap();
    verifier.verify(verifier.rules().start)
}

/// Each rule must be refuted by testing alone, with a counterexample that reads back as MLIR.
macro_rules! refuted {
    ($($name:ident in $dialect:ident: $rule:literal;)*) => {$(
        #[test]
        fn $name() {
            match verdict(concat!("import ", stringify!($dialect), "; import common; ", $rule, ";"), Options { instances: 1000, ..Options::default() }) {
                Verdict::Refuted { counterexample } => isomer::ir::verify(&text::parse(&counterexample, "counterexample").unwrap()).unwrap(),
                other => panic!("{other:?}"),
            }
        }
    )*};
}

refuted! {
    adding_zero_is_not_exact in tfl: "rule r: tfl.add(x, splat(0.0)) => x";
    swapping_a_maximum_is_not_exact in tfl: "rule r: tfl.maximum(a, b) <=> tfl.maximum(b, a)";
    regrouping_a_sum_rounds in tfl: "finite rule r: tfl.add(tfl.add(a, b), c) => tfl.add(a, tfl.add(b, c))";
    leaky_relu_needs_its_bound in tfl: "finite rule r: tfl.maximum(x, tfl.mul(x, splat(a))) => tfl.leaky_relu(x) {alpha: float(a)}";
    relu_does_not_pass_an_average in tfl: "rounding rule r: tfl.relu(tfl.average_pool_2d(x) {..p}) => tfl.average_pool_2d(tfl.relu(x)) {..p}";
    a_scale_belongs_on_the_rows in tfl: "rounding rule r: tfl.mul(tfl.fully_connected(x, const w, const b) {..fc}, const s)
        if shape(s) == [shape(w)[0]] && shape(w)[0] == shape(w)[1] => tfl.fully_connected(x, w * s, b * s) {..fc}";
    a_scale_along_the_width_is_not_per_channel in tfl: "rounding rule r: tfl.mul(tfl.conv_2d(x, const w, const b) {..conv}, const s)
        if size(s) == shape(w)[0] => tfl.conv_2d(x, w * reshape(s, [-1, 1, 1, 1]), b * reshape(s, [-1])) {..conv}";
    same_padding_is_not_shifted in tfl: "rounding rule r: tfl.conv_2d(tfl.add(x, splat(t)), const w, const b) {..conv}
        => tfl.conv_2d(x, w, b + reshape(reduce(w * t, [1, 2, 3], \"sum\"), [-1])) {..conv}";
    an_inner_activation_clamps_first in tfl: "rounding rule r:
        tfl.add(tfl.add(x, const a) {fused_activation_function: _}, const b) => tfl.add(x, a + b)";
    only_the_first_bound_is_zero in tfl: "finite rule r: tfl.maximum(x, const c) if any(c == 0) => tfl.relu(x)";
    a_fill_value_needs_clamping in tfl: "finite rule r: tfl.relu(tfl.padv2(x, p, fill)) => tfl.padv2(tfl.relu(x), p, fill)";
    equal_shapes_do_not_cancel_transposes in tfl: "rule r: tfl.transpose(tfl.transpose(x, _), _) if shape(x) == shape(result) => x";
    a_softmax_may_be_flat in tfl: "rounding rule r: tfl.arg_max(tfl.softmax(x) {..}, axis) if ints(axis) == [-1] => tfl.arg_max(x, axis)";
    l2_normalization_has_one_axis in tfl: "rounding rule r:
        tfl.mul(x, tfl.rsqrt(tfl.sum(tfl.square(x), _) {keep_dims: true})) => tfl.l2_normalization(x)";
    an_epsilon_counts in tfl: "rounding rule r: tfl.rsqrt(tfl.add(x, near(1e-6))) => tfl.rsqrt(x)";
    the_two_gelus_differ in tfl: "rounding rule r: tfl.gelu(x) => tfl.gelu(x) {approximate: true}";
    roots_of_negative_factors_do_not_exist in tfl: "rounding rule r: tfl.sqrt(tfl.mul(a, b)) => tfl.mul(tfl.sqrt(a), tfl.sqrt(b))";
    concatenated_clamps_must_agree in tfl: "finite rule r:
        tfl.concatenation(tfl.relu(a), tfl.relu6(b)) {axis} => tfl.relu(tfl.concatenation(a, b) {axis})";
    one_masks_only_a_single_bit in arith: "rule r: arith.andi(x, splat(1)) => x";
    a_product_may_wrap_before_it_is_divided in arith: "rule r: arith.divsi(arith.muli(x, splat(6)), splat(6)) => x";
    truncation_loses_the_upper_bits in arith: "rule r: arith.extsi(arith.trunci(x)) => x";
    a_division_may_newly_trap in arith: "rule r: arith.muli(x, splat(1)) => arith.divsi(arith.muli(x, x), arith.divsi(x, full(1, x)))";
}

const TOY: &str = "
    dialect toy: constant toy.constant;
    op toy.constant() {value: tensor}: constant;
    op toy.add(a, b): elementwise, requires element(a) == i32, means a + b;
    op toy.safe_add(a, b): elementwise, requires element(a) == i32, means poison_if((a + b < a) != (b < 0), a + b);
    op toy.blip(x): elementwise, requires element(x) == i32, means select(x * 77777 == 12345, x + 1, x);
    op toy.mystery(x): elementwise;
";

fn toy(rule: &str, proves: bool) -> Verdict {
    verdict(&format!("{TOY} {rule}"), Options { proves, instances: 20, ..Options::default() })
}

#[test]
fn poison_may_be_refined_but_not_added() {
    assert!(matches!(
        toy("rule r: toy.safe_add(a, b) ==> toy.add(a, b);", false),
        Verdict::Holds { instances: 20.., .. }
    ));
    assert!(matches!(toy("rule r: toy.add(a, b) => toy.safe_add(a, b);", false), Verdict::Refuted { .. }));
}

#[test]
fn a_rule_without_instances_is_not_exercised() {
    let reason = |rule| match toy(rule, false) {
        Verdict::NotExercised { reason } => reason,
        other => panic!("{other:?}"),
    };
    assert_eq!(reason("rule r: toy.mystery(x) => x;"), "`toy.mystery` has no `means` clause");
    assert!(reason("rule r: toy.blip(x) if is_float(x) => x;").contains("guards"));
}

#[test]
#[ignore = "needs z3"]
fn the_solver_proves_true_rules_and_finds_what_testing_misses() {
    assert!(has_solver());
    let true_rule = toy("rule r: toy.add(toy.add(x, const a), const b) => toy.add(x, a + b);", true);
    assert!(matches!(true_rule, Verdict::Holds { proved, .. } if proved == [isomer::ir::Type::integer(32)]));
    assert!(matches!(toy("rule r: toy.blip(x) => x;", false), Verdict::Holds { .. }));
    assert!(matches!(toy("rule r: toy.blip(x) => x;", true), Verdict::Refuted { .. }));
}

fn rule_file(source: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("mine")).unwrap();
    std::fs::write(folder.path().join("mine/case.rules"), source).unwrap();
    folder
}

#[test]
fn a_false_rule_fails_the_run_with_a_small_counterexample() {
    let folder = rule_file("import tfl;\nrule wrong: tfl.add(x, splat(0.0)) => x;");
    let output =
        run(command(&["verify", "mine", "--no-proofs", "--instances", "50"]).current_dir(&folder), "");
    assert_eq!(output.status.code(), Some(1));
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}
