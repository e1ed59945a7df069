//! A long block is cut into windows, which run at once. No cut may show in the result.

use isomer::verify::{Agreement, validate};
use isomer::{Library, text};
use itertools::Itertools;

use crate::engine::{optimize, optimize_with, with_rules};
use crate::random_arith::random_arith;

/// A function of `%0`, in which each op takes the result before it as `%x`.
fn chain<'a>(ops: impl Iterator<Item = &'a str>) -> String {
    let line =
        |(place, op): (usize, &str)| format!("%{} = {}", place + 1, op.replace("%x", &format!("%{place}")));
    let lines = ops.enumerate().map(line).collect_vec();
    format!("func.func @main(%0: i32) -> i32 {{\n{}\nreturn %{} : i32\n}}", lines.join("\n"), lines.len())
}

fn repeated<'a>(ops: &'a [&'a str], count: usize) -> impl Iterator<Item = &'a str> {
    ops.iter().copied().cycle().take(count)
}

#[test]
fn a_long_block_computes_the_same_on_any_number_of_threads() {
    let source = random_arith(3, 40_000);
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| optimize(&source).0)
    };
    let result = on_threads(1);
    assert!(result == on_threads(4));
    let [before, after] = [&source, &result].map(|it| text::parse(it, "long.mlir").unwrap());
    let agreement = validate(&Library::builtin(), &before, &after).remove(0).agreement;
    assert!(matches!(agreement, Agreement::Close { .. }), "{agreement:?}");
}

#[test]
fn a_constant_folds_through_every_window() {
    let ops = repeated(&["arith.muli %x, %x : i32", "arith.addi %x, %1 : i32"], 70_000);
    let (_, report) = optimize(&chain(["arith.constant 3 : i32"].into_iter().chain(ops)));
    assert_eq!(report.ops_after.total(), 0);
    assert!(report.rounds <= 2, "{} rounds", report.rounds);
}

#[test]
fn what_the_windows_leave_of_a_block_meets_in_another_round() {
    let optimizer = with_rules(
        "op t.f(x): pure, type type_of(x);
         op t.same(x): pure, type type_of(x);
         rule drop: t.same(x) ==> x;
         rule undo: t.f(t.f(x)) ==> x;",
    );
    let (f, same) = (r#""t.f"(%x) : (i32) -> i32"#, [r#""t.same"(%x) : (i32) -> i32"#]);
    let source = chain([f].into_iter().chain(repeated(&same, 9000)).chain([f]));
    assert_eq!(optimize_with(&optimizer, &source).1.ops_after.total(), 0);
}

#[test]
fn a_window_does_not_use_what_an_earlier_one_erases() {
    let optimizer = with_rules(
        "op t.a(x): pure, type type_of(x), cost 5;
         op t.b(x): pure, type type_of(x), cost 5;
         op t.c(x): pure, type type_of(x), cost 5;
         op t.ab(x): pure, type type_of(x), cost 1;
         op t.bc(x): pure, type type_of(x), cost 4;
         rule early: t.b(t.a(x)) => t.ab(x);
         rule late: t.c(t.b(x)) => t.bc(x);",
    );
    let ops = ["a", "b", "c"].map(|name| format!("\"t.{name}\"(%x) : (i32) -> i32"));
    // One of these lengths has its cut before a `t.c`.
    for triples in 3000..3003 {
        let source = chain(repeated(&ops.each_ref().map(String::as_str), 3 * triples));
        assert_eq!(optimize_with(&optimizer, &source).1.ops_after.total(), 2 * triples as u64);
    }
}

#[test]
fn a_window_keeps_a_constant_that_an_earlier_one_erases() {
    let optimizer = with_rules("import arith; rule neutral: arith.muli(x, splat(1)) ==> x;");
    // Each `1` is needless but the last. After a cut between two steps, the first `1` to be seen is one before it.
    for steps in 6000..6003 {
        let step = |n: usize| {
            let (x, op) = (n - 1, if n == steps { "addi" } else { "muli" });
            format!(
                "%y{n} = arith.xori %{x}, %0 : i32
                 %one{n} = arith.constant 1 : i32
                 %{n} = arith.{op} %y{n}, %one{n} : i32"
            )
        };
        let body = (1..=steps).map(step).join("\n");
        let source = format!("func.func @main(%0: i32) -> i32 {{\n{body}\nreturn %{steps} : i32\n}}");
        let (result, report) = optimize_with(&optimizer, &source);
        assert_eq!(
            (report.ops_after.total(), result.matches("arith.constant").count()),
            (steps as u64 + 1, 1)
        );
    }
}

#[test]
fn a_region_does_not_lead_to_what_an_outer_block_has_erased() {
    let optimizer = with_rules(
        "op t.f(x): pure, type type_of(x);
         op t.g(x): pure, type type_of(x), cost 9;
         op t.both(x): pure, type type_of(x), cost 1;
         op t.yield(..values) -> (): terminator, pure;
         op t.run() -> (..results): pure, regions [body], terminated t.yield;
         rule fuse: t.g(t.f(x)) ==> t.both(x);
         rule peek: t.run() {body: || t.f(t.g(x))} ==> [x];",
    );
    let source = r#"func.func @main(%x: i32) -> i32 {
      %f = "t.f"(%x) : (i32) -> i32
      %g = "t.g"(%f) : (i32) -> i32
      %0 = "t.unknown"() ({
        %1 = "t.run"() ({
          %2 = "t.f"(%g) : (i32) -> i32
          "t.yield"(%2) : (i32) -> ()
        }) : () -> i32
        "t.yield"(%1) : (i32) -> ()
      }) : () -> i32
      return %0 : i32
    }"#;
    let (result, _) = optimize_with(&optimizer, source);
    assert!(result.contains("t.both") && result.contains("t.run"), "{result}");
}

#[test]
fn a_graph_is_not_cut() {
    let step = |n: usize| {
        format!("%v{} = arith.addi %w{n}, %v0 : i32\n%w{n} = arith.muli %v{n}, %one : i32\n", n + 1)
    };
    let source = format!(
        r#"%one = arith.constant 1 : i32
        %v0 = "t.source"() : () -> i32
        {}"t.sink"(%v4500) : (i32) -> ()"#,
        (0..4500).map(step).join("")
    );
    let optimizer = with_rules("import arith; rule neutral: arith.muli(x, splat(1)) ==> x;");
    let (result, _) = optimize_with(&optimizer, &source);
    assert_eq!(["arith.addi", "arith.muli"].map(|op| result.matches(op).count()), [4500, 0]);
}
