//! `--lower-to` with rules that users write: the cases in `tests/lowering` and in the examples, and its errors.

use std::fmt::Write;
use std::fs;

use isomer::engine::Stop;
use isomer::passes::Pass;
use isomer::text::{PrintOptions, parse, print};
use isomer::{Library, Optimizer};
use isomer_lang::SourceFile;

use crate::command::{command, fails, run, succeeds};

const RULES: &str = "tests/lowering/q";

/// A function of `%a` that returns `%0`, in which `!t` is `ty`.
fn function(ty: &str, body: &str) -> String {
    format!("!t = {ty}\nfunc.func @f(%a: !t) -> !t {{\n{body}\nreturn %0 : !t\n}}\n")
}

/// The result, or the errors.
fn lower(rules: &str, target: &str, source: &str) -> Result<String, String> {
    let file = SourceFile::new("own/lowering.rules", rules);
    let library = Library::builtin().with_files(vec![file]).unwrap_or_else(|errors| panic!("{errors}"));
    let mut module = parse(source, "test.mlir").unwrap();
    Optimizer::new(library).run(&mut module, &[Pass::LowerTo(target.into())]).map_err(|it| it.to_string())?;
    Ok(print(&module, &PrintOptions::default()))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn cases() {
    succeeds(&["test", "tests/lowering", "--rules", RULES], "");
}

#[test]
fn the_fixed_point_example_passes_its_cases() {
    assert_eq!(succeeds(&["check", "examples/fixed/fixed"], ""), "8 rules, no warnings\n");
    succeeds(&["test", "examples/fixed/tests", "--rules", "examples/fixed/fixed"], "");
}

#[test]
fn a_plain_rule_that_saves_nothing_lowers() {
    let source = function("tensor<4xf32>", r#"%0 = "tf.Relu"(%a) : (!t) -> !t"#);
    let result = lower("import tf; import tfl; rule relu: tf.Relu(x) ==> tfl.relu(x);", "tfl", &source);
    assert_has(&result.unwrap(), &[r#"%0 = "tfl.relu"(%arg0)"#]);

    let rules =
        "op t.a(x) {attr: i32}: pure; op t.b(x) {attr: i32}: pure; rule r: t.a(x) {attr} ==> t.b(x) {attr};";
    let source = function("i32", r#"%0 = "t.a"(%a) {attr = 1 : i32} : (!t) -> !t"#);
    assert_has(&lower(rules, "t.b", &source).unwrap(), &[r#""t.b"(%arg0)"#, "attr = 1 : i32"]);
    assert_has(&lower(rules, "t", &source).unwrap(), &[r#""t.a"(%arg0)"#]);
}

#[test]
fn a_plain_rule_that_costs_more_lowers() {
    let rules = "
        type !zq.poly {bits: i64};
        op zq.sub(a, b): pure, type type_of(a);
        op zq.add(a, b): pure, type type_of(a);
        op zq.scale(a, factor): pure, type type_of(a);
        target sums { illegal zq.sub; }
        rule lower_sub: zq.sub(a, b as t) ==> zq.add(a, zq.scale(b, full(-1, integer_type(t.bits))));";
    let source = function("!zq.poly<bits = 17>", r#"%0 = "zq.sub"(%a, %a) : (!t, !t) -> !t"#);
    let parts = ["arith.constant -1 : i17", r#"%0 = "zq.scale"(%arg0, %c-1_i17)"#, r#""zq.add"(%arg0, %0)"#];
    assert_has(&lower(rules, "sums", &source).unwrap(), &parts);
}

/// Each op takes many more nodes than it adds to the budget, and the block is cut into windows.
#[test]
fn no_budget_cuts_a_lowering_short() {
    let rules = "
        op t.run(x) {times: i64}: pure, type type_of(x);
        op t.step(x): pure, type type_of(x);
        lowering rule unroll:
          t.run(x) {times} ==> if times == 0 then x else t.run(t.step(x)) {times: times - 1};";
    let (mut body, ops) = (String::from("%v0 = \"t.step\"(%a) : (!t) -> !t\n"), 17_000);
    let times = |op: usize| if op % 8192 > 7900 { 60 } else { 1 };
    for op in 0..ops {
        writeln!(body, r#"%v{} = "t.run"(%v{op}) {{times = {}}} : (!t) -> !t"#, op + 1, times(op)).unwrap();
    }
    write!(body, r#"%0 = "t.step"(%v{ops}) : (!t) -> !t"#).unwrap();
    let result = lower(rules, "t.step", &function("i32", &body)).unwrap();
    assert_eq!(result.matches("t.step").count(), 2 + (0..ops).map(times).sum::<usize>());
}

#[test]
fn a_failure_lists_every_op_and_writes_nothing() {
    let body = r#"%1 = "q.shift"(%a) {bits = 40} : (!t) -> !t
%2 = "q.scale"(%1) {bits = 50} : (!t) -> !t
%3 = "q.neg"(%2) : (!t) -> !t
%4 = "q.stuck"(%3) : (!t) -> !t
%5 = "q.shift"(%4) {bits = "two"} : (!t) -> !t
%0 = "q.undeclared"(%5) : (!t) -> !t"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.mlir");
    let arguments = ["opt", "--rules", RULES, "--lower-to", "machine", "-o", path.to_str().unwrap()];
    let output = run(&mut command(&arguments), function("i32", body));
    assert_eq!((output.status.code(), output.stdout.len(), path.exists()), (Some(1), 0, false));
    insta::assert_snapshot!(String::from_utf8(output.stderr).unwrap().replace('\\', "/"));
}

#[test]
fn a_cast_that_stays_is_blamed_on_the_op_that_needs_it() {
    let source = function("!q.num<16>", r#"%0 = "other.op"(%a, %a) : (!t, !t) -> !t"#);
    let errors = fails(&["opt", "--rules", RULES, "--lower-to", "integers"], source);
    let parts =
        ["`other.op` takes a value of type !q.num<16>, which the target converts to i16", "`other.op` gives"];
    assert_has(&errors, &parts);
    assert_eq!(errors.matches("<stdin>:3:6").count(), 2, "{errors}");
}

#[test]
fn a_conversion_that_cannot_work_says_why() {
    let narrow = "import arith; target own { convert t if t == i64 = i32; retypes arith; }";
    let constant = function("i64", "%0 = arith.constant 7 : i64");
    for (rules, source, message) in [
        (narrow.to_owned(), &constant, "a rule for `isomer.cast(const c)` can convert it"),
        (
            format!("{narrow} lowering rule small: isomer.cast(const c) if all(c < 5) ==> convert(c, i32);"),
            &constant,
            "`own.small` comes nearest",
        ),
        (
            narrow.to_owned(),
            &function("i64", "%1 = arith.trunci %a : i64 to i32\n%0 = arith.extsi %1 : i32 to i64"),
            "`arith.trunci` is not valid with the converted types",
        ),
        (
            "target own { convert t if t == i64 = tensor_type([], t); }".to_owned(),
            &constant,
            "the target converts i64 without end",
        ),
    ] {
        assert_has(&lower(&rules, "own", source).unwrap_err(), &[message]);
    }
}

#[test]
fn a_conversion_of_every_type_leaves_a_signature_one() {
    let result = lower("target own { convert t = i8; }", "own", "func.func private @f(f32) -> i64");
    assert_has(&result.unwrap(), &["@f(i8) -> i8"]);
}

#[test]
fn rules_that_never_reach_a_legal_form_end() {
    let ops = "
        op s.a(x): pure, type type_of(x);
        op s.b(x): pure, type type_of(x);
        op k.step(x): pure, type type_of(x);
        op k.yield(x) -> (): pure, terminator;
        op k.scope(x): pure, regions [body], terminated k.yield;";
    let source = function("i32", r#"%0 = "s.a"(%a) : (!t) -> !t"#);
    for (rules, reason) in [
        ("rule there: s.a(x) ==> s.b(x); rule back: s.b(x) ==> s.a(x);", "no rule turns it into ops"),
        ("lowering rule grow: s.a(x) ==> s.a(k.step(x));", "`own.grow` leads to a `s.a`"),
        ("lowering rule nest: s.a(x) ==> k.scope(x) {body: |y as result| s.a(y)};", "keep building regions"),
        (
            "lowering rule nest: s.a(x) ==> k.scope(x) {body: |y as result| s.a(s.a(y))};",
            "keep building regions",
        ),
    ] {
        assert_has(
            &lower(&format!("{ops}{rules}"), "k", &source).unwrap_err(),
            &["cannot lower `s.a` to k", reason],
        );
    }
}

#[test]
fn an_unknown_name_is_an_error() {
    let errors = fails(&["opt", "--lower-to", "arith,sfc"], "func.func private @f()");
    assert_has(&errors, &["no target, dialect or op is called `sfc`", "portable"]);
}

#[test]
fn verify_checks_a_lowering_rule() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lowering.rules");
    let rules = "import arith;
        op t.less(a, b): elementwise, requires is_integer(a), means a - b;
        lowering rule right: t.less(a, b) => arith.subi(a, b);
        lowering rule wrong: t.less(a, b) => arith.subi(b, a);";
    fs::write(&path, rules).unwrap();
    let output =
        run(&mut command(&["verify", path.to_str().unwrap(), "--no-proofs", "--instances", "20"]), "");
    assert_has(&String::from_utf8(output.stdout).unwrap(), &["right: tested on", "wrong: FALSE as exact"]);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_composite_does_not_lose_its_sharding() {
    let body = r#"%0 = stablehlo.composite "a.b" %a {decomposition = @d, mhlo.sharding = "{replicated}"} : (!t) -> !t"#;
    let source = function("tensor<2xf32>", body) + "func.func private @d(%a: !t) -> !t { return %a : !t }";
    assert_has(&fails(&["opt", "--lower-to", "tfl"], source), &["cannot lower `stablehlo.composite`"]);
}

#[test]
fn a_gather_that_climbs_through_shared_values_saturates() {
    let mut source = String::from(
        "!t = tensor<2x8x4xf32>\nfunc.func @f(%v0: !t, %y: !t, %i: tensor<2x2xi32>) -> tensor<2x4xf32> {\n",
    );
    for (old, new) in (0..6).zip(1..) {
        writeln!(source, "%a{old} = stablehlo.subtract %v{old}, %y : !t").unwrap();
        writeln!(source, "%v{new} = stablehlo.divide %a{old}, %v{old} : !t").unwrap();
    }
    source += r#"%r = "stablehlo.gather"(%v6, %i) <{slice_sizes = array<i64: 1, 1, 4>, dimension_numbers =
        #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0, 1], start_index_map = [0, 1],
        index_vector_dim = 1>}> : (!t, tensor<2x2xi32>) -> tensor<2x4xf32>
        return %r : tensor<2x4xf32> }"#;
    let mut module = parse(&source, "test.mlir").unwrap();
    let report = Optimizer::default().run(&mut module, &[Pass::LowerTo("tfl".into())]).unwrap();
    assert_eq!(report.tally.stop, Stop::Saturated);
}
