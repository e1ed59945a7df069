//! The commands for rule authors: `check`, `rules`, `test` and `explain`.

use std::fmt::Write;
use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use crate::command::{command, folder, run, succeeds, write_file};

/// A folder to run commands in.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        Self(folder(files))
    }

    fn write(&self, name: &str, text: &str) {
        write_file(&self.0.path().join(name), text);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Both streams of a command that must end with this status.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        let arguments: Vec<&str> = arguments.split_whitespace().collect();
        let output = run(command(&arguments).current_dir(self.0.path()), "");
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {text}");
        text
    }
}

#[test]
fn the_tutorial_works_as_written() {
    assert!(follow(include_str!("../../docs/tutorial.md")) >= 7);
}

#[test]
fn the_page_on_lowering_works_as_written() {
    assert!(follow(include_str!("../../docs/lowering.md")) >= 4);
}

/// Runs the commands of a page, and counts them.
///
/// A block with a file name after its language is that file. In a `console` block, `...` stands for any text.
fn follow(page: &str) -> usize {
    let (desk, mut commands) = (Desk::with(&[]), 0);
    let tutorial = page.replace('\r', "");
    for (heading, block) in
        tutorial.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        if let Some((_, name)) = heading.split_once(' ') {
            desk.write(name, block);
            continue;
        }
        for (line, expected) in block.split("$ isomer ").skip(1).map(|step| step.split_once('\n').unwrap()) {
            let output = desk.run(line.trim_end_matches("# fails"), line.ends_with("# fails").into());
            let rest =
                expected.split("...").enumerate().try_fold(
                    output.as_str(),
                    |rest, (place, part)| match place {
                        0 => rest.strip_prefix(part),
                        _ => rest.split_once(part.trim_start_matches('\n')).map(|(_, rest)| rest),
                    },
                );
            assert!(rest == Some("") || (rest.is_some() && expected.ends_with("...\n")), "{line}:\n{output}");
            commands += 1;
        }
    }
    commands
}

const RULES: &str = include_str!("../authoring/why_not.rules");
const CASE: &str = "// fires: merge\nfunc.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = \"t.abs\"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %1 = \"t.abs\"(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>\n}\n";

#[test]
fn the_shipped_rules_pass_the_lints() {
    assert!(succeeds(&["check", "rules"], "").ends_with(" rules, no warnings\n"));
}

#[test]
fn a_warning_fails_check_but_not_opt() {
    let desk =
        Desk::with(&[("t/t.rules", "import tfl; rule r: tfl.add(x, y) if false => x;"), ("a.mlir", "")]);
    assert!(desk.run("check t", 1).ends_with("1 rule, 2 warnings\n"));
    desk.run("opt --rules t a.mlir", 0);
}

#[test]
fn rules_are_listed_with_class_and_comment() {
    let desk =
        Desk::with(&[("t/t.rules", "import tfl;\n/// One.\n/// Two.\nfinite rule r: tfl.neg(x) => x;")]);
    assert_eq!(
        desk.run("rules --rules t t.r", 0),
        "t.r [finite, by default only where values are known to be finite] t/t.rules:4\n    One.\n    Two.\n"
    );
    assert_eq!(desk.run("rules --rules t --no-builtin-rules --precision exact", 0), "");
}

#[test]
fn a_snapshot_is_compared_and_accepted() {
    let desk = Desk::with(&[("t/t.rules", RULES), ("t/a.mlir", CASE)]);
    assert!(desk.run("test t", 1).contains("a.snap does not exist yet"));
    let report = desk.run("test t --accept", 0);
    assert!(report.contains("t.merge has no `never-fires` case") && report.contains("t.costly has no case"));
    let snapshot = desk.read("t/a.snap");
    assert!(insta::Snapshot::from_file(&desk.0.path().join("t/a.snap")).is_ok());

    let saved_on_windows = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    desk.write("t/a.snap", &saved_on_windows(&snapshot));
    desk.write("t/a.mlir", &saved_on_windows(CASE));
    desk.run("test t/a.mlir", 0);

    desk.write("t/a.snap", &snapshot.replace("t.abs", "t.old"));
    assert!(desk.run("test t", 1).contains("\n-  %0 = \"t.old\""));
    assert!(desk.read("t/a.snap").contains("t.old"));
}

#[test]
fn a_directive_that_does_not_hold_fails_even_with_accept() {
    for (directive, message) in [
        ("fires: guard", "`t.guard` does not contribute to the result; these do: t.merge"),
        ("never-fires: merge", "`t.merge` contributes"),
        ("disable: t.merge", "`merge` is switched off"),
        ("fires: merg", "did you mean `merge`?"),
        ("fire: merge", "did you mean `fires`?"),
        ("fires: t.rules", "names several rules"),
        ("precision: loose", "a precision is"),
        ("passes: --symbol-dce", "no rule does"),
        ("passes: --bogus", "not pass flags"),
    ] {
        let desk = Desk::with(&[("t/t.rules", RULES), ("t/a.mlir", &format!("// {directive}\n{CASE}"))]);
        assert!(desk.run("test t --accept", 1).contains(message), "{directive}");
    }
}

#[test]
fn a_near_miss_needs_an_op_that_the_rule_starts_from() {
    let rules = "op t.abs(x): elementwise; op t.neg(x): elementwise; op t.sin(x): elementwise;
        op t.halve(x) -> (low, high): pure;
        family Odd = t.neg | t.sin;
        rule backwards: t.neg(t.abs(t.sin(x))) <=> t.abs(t.neg(t.sin(x)));
        rule below: Odd(t.abs(x)) => x;
        rule part: t.halve(x)[0] if rank(x) > 1 => x;";
    let halved = CASE.replace(
        "%1 = \"t.abs\"(%0) : (tensor<4xf32>) -> tensor<4xf32>",
        "%1, %2 = \"t.halve\"(%0) : (tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)",
    );
    for (rule, case, lack) in [
        ("backwards", CASE, None),
        ("below", CASE, Some("`t.neg`")),
        ("part", CASE, Some("`t.halve`")),
        ("part", &halved, None),
    ] {
        let case = format!("// never-fires: {rule}\n{}", &case[case.find("func.func").unwrap()..]);
        let desk = Desk::with(&[("t/t.rules", rules), ("t/a.mlir", &case)]);
        let report = desk.run("test t --accept", lack.is_some().into());
        let complaint = |ops| {
            format!("no near miss for `t.{rule}`: it has no op that the rule starts from, such as {ops}")
        };
        assert!(lack.is_none_or(|ops| report.contains(&complaint(ops))), "{report}");
    }
}

#[test]
fn why_not_names_the_part_that_failed() {
    let desk = Desk::with(&[("t/t.rules", RULES), ("a.mlir", include_str!("../authoring/why_not.mlir"))]);
    let output = desk.run("explain a.mlir --rules t --why-not t.rules --disable t.off", 0);
    insta::with_settings!({ snapshot_path => "../authoring", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("why_not", output);
    });
}

#[test]
fn a_part_climbs_no_further_than_a_value_that_is_needed_whole() {
    let rules =
        "op t.row(x): type tensor_type([1], element(x)); op t.f(x): elementwise; op t.mix(x, all): type type_of(x);
        narrowing rule past_f: t.row(t.f(x)) => t.f(t.row(x));
        narrowing rule past_mix: t.row(t.mix(x, all)) => t.mix(t.row(x), all);";
    let explain = |all: &str| {
        let source = format!(
            r#"func.func @f(%x: tensor<999xf32>) -> tensor<1xf32> {{
              %0 = "t.f"(%x) : (tensor<999xf32>) -> tensor<999xf32>
              %1 = "t.mix"(%0, {all}) : (tensor<999xf32>, tensor<999xf32>) -> tensor<999xf32>
              %2 = "t.row"(%1) : (tensor<999xf32>) -> tensor<1xf32>
              return %2 : tensor<1xf32>
            }}"#
        );
        Desk::with(&[("t/t.rules", rules), ("a.mlir", &source)])
            .run("explain a.mlir --rules t --why-not past_f", 0)
    };
    assert!(explain("%0").contains("other ops need all of the value"), "{}", explain("%0"));
    assert!(!explain("%x").contains("other ops need all of the value"), "{}", explain("%x"));
}

#[test]
fn why_not_tells_when_a_budget_ran_out() {
    let rules = "op t.f(x) {n: i64}: elementwise; op t.g(x): elementwise;
        rule count: t.f(x) {n} ==> t.f(x) {n: n + 1};
        rule late: t.f(x) {n} if n > 1 => t.g(x);";
    let source = r#"func.func @f(%x: f32) -> f32 { %0 = "t.f"(%x) {n = 0} : (f32) -> f32  return %0 : f32 }"#;
    let output = Desk::with(&[("t/t.rules", rules), ("a.mlir", source)])
        .run("explain a.mlir --rules t --why-not late --stats", 0);
    assert!(output.contains("saturation stopped at its budget"), "{output}");
    assert!(
        output.lines().any(|line| line.starts_with("   ") && line.ends_with("t.count (t/t.rules:2)")),
        "{output}"
    );
}

#[test]
fn loops_over_the_input_end() {
    let rules = "op t.f(x): elementwise;
        rule r: t.f(x) let xs = range(0, size(x)) if all([all([a in xs for a in xs]) for _ in xs]) ==> x;";
    let source = |ty: &str| {
        format!(r#"func.func @f(%x: {ty}) -> {ty} {{ %0 = "t.f"(%x) : ({ty}) -> {ty}  return %0 : {ty} }}"#)
    };
    for (ty, stays) in [("tensor<9xf32>", false), ("tensor<99999xf32>", true)] {
        let output =
            Desk::with(&[("t/t.rules", rules), ("a.mlir", &source(ty))]).run("opt a.mlir --rules t", 0);
        assert_eq!(output.contains("t.f"), stays);
    }
}

#[test]
fn a_picture_marks_the_result_and_keeps_text_as_text() {
    let source = CASE
        .replace("%1 = \"t.abs\"(%0)", "%1 = \"t.pool\"(%0) {stride = 3 : i32, mode = \"</text><b>&\\01\"}");
    let desk = Desk::with(&[("t/t.rules", RULES), ("a.mlir", &source)]);
    desk.run("explain a.mlir --rules t --egraph a.svg", 0);
    let picture = desk.read("a.svg");
    assert_eq!(picture.matches("\"node on\"").count(), 3);
    assert!(picture.contains("&lt;/text&gt;&lt;b&gt;&amp;") && !picture.contains(['\u{1}']));
}

#[test]
fn a_long_chain_is_explained_without_recursion() {
    const OPS: usize = 50_000;
    let mut source = "func.func @f(%0: f32) -> f32 {\n".to_owned();
    for op in 0..OPS {
        writeln!(source, "%{} = \"t.{}\"(%{op}) : (f32) -> f32", op + 1, ["abs", "abs", "sin"][op % 3])
            .unwrap();
    }
    let desk = Desk::with(&[("t/t.rules", RULES), ("a.mlir", &format!("{source}return %{OPS} : f32 }}"))]);
    let output = desk.run("explain a.mlir --rules t --egraph a.svg", 0);
    assert!(output.contains(&format!("and {} more", OPS.div_ceil(3) - 3)), "{output}");
    assert!(desk.read("a.svg").len() < 200_000);
}

#[test]
fn swapping_and_regrouping_are_named_only_where_a_match_needs_them() {
    let rules = "op t.add(a, b): elementwise; op t.neg(x): elementwise;
        rule swap: t.add(a, b) <=> t.add(b, a);
        bounded rule regroup: t.add(t.add(a, b), c) <=> t.add(a, t.add(b, c));
        rule cancel: t.add(x, y, t.neg(y)) ==> x;";
    for (inner, outer, expected) in [
        ("%x, %y", "%0, %n", "cancel"),
        ("%x, %y", "%n, %0", "cancel swap"),
        ("%y, %x", "%0, %n", "cancel swap"),
        ("%y, %n", "%x, %0", "cancel regroup"),
        ("%x, %n", "%0, %y", "cancel regroup swap"),
        ("%x, %x", "%0, %n", ""),
    ] {
        let source = format!(
            r#"func.func @f(%x: i32, %y: i32) -> i32 {{
              %n = "t.neg"(%y) : (i32) -> i32
              %0 = "t.add"({inner}) : (i32, i32) -> i32
              %1 = "t.add"({outer}) : (i32, i32) -> i32
              return %1 : i32 }}"#
        );
        let output =
            Desk::with(&[("t/t.rules", rules), ("a.mlir", &source)]).run("explain a.mlir --rules t", 0);
        let named = output.lines().filter_map(|line| line.strip_prefix("t.")?.split(' ').next());
        assert_eq!(named.sorted().join(" "), expected, "{source}");
    }
}

#[test]
fn check_finds_the_one_preempted_rule_among_thousands_with_its_root() {
    let rule = |n: usize| format!("op my.f{n}(x): pure;\nrule r{n}: my.root(my.f{n}(x)) ==> x;\n");
    let source = format!("op my.root(x): pure;\n{}", (0..2000).map(rule).collect::<String>());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.rules");
    std::fs::write(&path, source + "rule late: my.root(my.f7(my.f8(x))) => x;\n").unwrap();
    let report = crate::command::fails(&["check", path.to_str().unwrap()], "");
    assert!(report.contains(".r7` replaces all that it matches first"), "{report}");
    assert!(report.contains("many.rules:4002:12") && report.contains("17 | rule r7:"), "{report}");
    assert!(report.trim_end().ends_with("2001 rules, 1 warning"), "{report}");
}

#[test]
fn check_finds_the_one_overlap_among_thousands_of_rules_with_one_pattern() {
    let rule = |n: usize| format!("rule r{n}: my.f(x) if size(x) == {n} ==> my.g(x) {{n: {n}}};\n");
    let source = format!(
        "op my.f(x): pure; op my.g(x) {{n: i64}}: pure;\n{}{}",
        (0..2000).map(rule).collect::<String>(),
        "rule late: my.f(x) if size(x) == 1500 ==> my.g(x) {n: 0};"
    );
    let report = Desk::with(&[("my/many.rules", &source)]).run("check my", 1);
    assert!(
        report.contains("`my.late` overlaps `my.r1500`") && report.contains("1502 | rule r1500:"),
        "{report}"
    );
    assert!(report.ends_with("2001 rules, 1 warning\n"), "{report}");
}

#[test]
fn regions_effects_groups_types_and_discardable_attributes_are_matched() {
    succeeds(&["test", "tests/compiled/rules/p"], "");
}

#[test]
fn values_are_compared_as_wholes_even_if_they_are_constants() {
    let rules = "op t.f(a, b): pure; op t.same(a): pure; op t.other(a): pure;
        rule r: t.f(x, y) ==> if x == y then t.same(x) as result else if x != y then t.other(x) as result else fail;";
    let desk = Desk::with(&[("t/t.rules", rules)]);
    for (second, op) in [("[1, 2]", "t.same"), ("[1, 3]", "t.other")] {
        let ty = "tensor<2xi32>";
        desk.write(
            "a.mlir",
            &format!(
                "func.func @f() -> {ty} {{
               %a = arith.constant dense<[1, 2]> : {ty}
               %b = arith.constant dense<{second}> : {ty}
               %0 = \"t.f\"(%a, %b) : ({ty}, {ty}) -> {ty}
               return %0 : {ty} }}"
            ),
        );
        assert!(desk.run("opt --rules t a.mlir", 0).contains(op), "{second}");
    }
}
