//! What the engine promises whatever the rules: well-formed results, linear budgets, and the same bytes every time.

use isomer::engine::Stop;
use isomer::ir::{self, Location};
use isomer::text::{self, PrintOptions};
use isomer::{Library, Optimizer, Report};
use isomer_lang::SourceFile;

use crate::random_tfl::random_tfl;
use crate::stress;

pub fn optimize_with(optimizer: &Optimizer, source: &str) -> (String, Report) {
    let mut module = text::parse(source, "input.mlir").unwrap();
    ir::verify(&module).unwrap();
    let report = optimizer.optimize(&mut module).unwrap();
    let printed = text::print(&module, &PrintOptions::default());
    assert_eq!(ir::verify(&module), Ok(()), "{source}\nbecame\n{printed}");
    (printed, report)
}

pub fn optimize(source: &str) -> (String, Report) {
    optimize_with(&Optimizer::default(), source)
}

pub fn with_rules(rules: &str) -> Optimizer {
    let mut library = Library::builtin();
    library.disable_all();
    Optimizer::new(library.with_files(vec![SourceFile::new("toy/toy.rules", rules)]).unwrap())
}

#[test]
fn results_are_well_formed_and_cost_no_more() {
    let mut improved = 0;
    for seed in 0..150 {
        let source = random_tfl(seed, 5 + seed as usize % 30);
        let (result, first) = optimize(&source);
        // The cost of the result is measured anew, from its text.
        let (_, second) = optimize(&result);
        assert!(second.cost_before() <= first.cost_before(), "seed {seed}:\n{source}\nbecame\n{result}");
        assert!(second.ops_after.total() <= first.ops_before.total(), "seed {seed}");
        assert_eq!(optimize(&source).0, result, "seed {seed}");
        improved += usize::from(second.cost_before() < first.cost_before());
    }
    assert!(improved > 120, "only {improved} graphs improved");
}

#[test]
fn threads_do_not_change_the_output() {
    let source: String =
        (0..40).map(|seed| random_tfl(seed, 15).replace("@main", &format!("@f{seed}"))).collect();
    let on_threads = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| optimize(&source).0)
    };
    assert_eq!(on_threads(1), on_threads(4));
}

#[track_caller]
fn assert_reaches(source: &str, best: u64, nodes_per_op: u64) {
    let (_, report) = optimize(source);
    assert_eq!((report.ops_after.total(), report.tally.stop), (best, Stop::Saturated));
    let ops = report.ops_before.total();
    assert!(report.tally.e_nodes <= nodes_per_op * ops, "{} e-nodes for {ops} ops", report.tally.e_nodes);
}

#[test]
fn alternating_adds_gather_their_constants() {
    assert_reaches(&stress::alternating_adds(1000), 501, 5);
}

#[test]
fn commuting_blocks_collapse() {
    assert_reaches(&stress::commuting_blocks(200), 1, 5);
}

#[test]
fn residual_blocks_each_fuse() {
    assert_reaches(&stress::residual_blocks(200), 400, 8);
}

#[test]
fn a_value_may_have_many_users() {
    assert_reaches(&stress::many_users(100_000), 100_000, 2);
}

#[test]
fn depth_takes_no_stack() {
    let run = || {
        let optimizer = Optimizer { explain: true, ..Optimizer::default() };
        let (_, report) = optimize_with(&optimizer, &stress::long_chain(40_000));
        (report.ops_after.total(), report.tally.contributions.len())
    };
    let small_stack = std::thread::Builder::new().stack_size(1 << 20);
    assert_eq!(small_stack.spawn(run).unwrap().join().unwrap(), (20_000, 20_000));
}

#[test]
fn an_explosive_rule_ends_at_the_budget() {
    for arrow in ["=>", "==>"] {
        let optimizer = with_rules(&format!(
            "import arith;
             rule grow: arith.addi(a, b) {arrow} arith.addi(arith.addi(a, a), arith.subi(b, a));
             rule shrink: arith.muli(x, splat(1)) ==> x;"
        ));
        let (_, report) = optimize_with(&optimizer, &stress::long_chain(400));
        assert_ne!(report.tally.stop, Stop::Saturated);
        assert!(report.tally.e_nodes < 40_000, "{} e-nodes", report.tally.e_nodes);
        assert_eq!(report.ops_after.total(), 200, "with {arrow}, the other rule does its work");
    }
}

#[test]
fn the_work_of_expressions_counts_against_the_budget() {
    let optimizer = with_rules(
        "import arith;
         rule shrink: arith.muli(x, splat(1)) ==> x;
         rule ponder: arith.xori(a, b) if sum([i for i in range(0, 20000 * width(a))]) == 1 => arith.ori(a, b);",
    );
    let (_, report) = optimize_with(&optimizer, &stress::long_chain(400));
    assert_eq!(report.tally.stop, Stop::MatchBudget);
    let (&slowest, _) = report.tally.steps.iter().max_by_key(|(_, steps)| **steps).unwrap();
    assert_eq!(optimizer.library.catalog().rules[slowest].name, "toy.ponder");
}

#[test]
fn running_out_of_budget_is_no_failure_that_a_rule_can_catch() {
    let optimizer = with_rules(
        "import arith;
         rule never: arith.xori(a, _) ==> if (len(range(0, 30000 * width(a))) otherwise 0) == 0 then a else fail;",
    );
    let (_, report) = optimize_with(&optimizer, &stress::long_chain(400));
    assert_eq!((report.tally.stop, report.ops_after.total()), (Stop::MatchBudget, 400));
}

#[test]
fn slices_of_a_wide_concatenation_all_go() {
    const PARTS: usize = 1000;
    let list = |item: &dyn Fn(usize) -> String| (0..PARTS).map(item).collect::<Vec<_>>().join(", ");
    let (types, whole) = (list(&|_| "tensor<1xf32>".into()), format!("tensor<{PARTS}xf32>"));
    let slice = |i| format!("%s{i} = stablehlo.slice %all [{i}:{}] : ({whole}) -> tensor<1xf32>\n", i + 1);
    let source = format!(
        "func.func @main({}) -> ({types}) {{
           %all = stablehlo.concatenate {}, dim = 0 : ({types}) -> {whole}
           {} return {} : {types}
         }}",
        list(&|i| format!("%p{i}: tensor<1xf32>")),
        list(&|i| format!("%p{i}")),
        (0..PARTS).map(slice).collect::<String>(),
        list(&|i| format!("%s{i}")),
    );
    assert_reaches(&source, 0, 4);
}

#[test]
fn a_range_that_one_form_has_holds_for_all_and_for_their_users() {
    let rules = "import common;
        dialect toy: constant toy.constant, precision \"stable\";
        op toy.constant() {value: tensor}: constant;
        op toy.opaque(x): elementwise;
        op toy.positive(x): elementwise, cost 1000, range [1.0, inf];
        op toy.copy(x): elementwise, range ends(x);
        op toy.abs(x): elementwise;
        rule drop_abs: toy.abs(x) if lower_bound(x) >= 0 ==> x;";
    let source = r#"func.func @main(%x: f32) -> f32 {
      %0 = "toy.opaque"(%x) : (f32) -> f32
      %1 = "toy.copy"(%0) : (f32) -> f32
      %2 = "toy.abs"(%1) : (f32) -> f32
      return %2 : f32
    }"#;
    assert!(optimize_with(&with_rules(rules), source).0.contains("toy.abs"));
    let revealing = format!("{rules} rule reveal: toy.opaque(x) => toy.positive(x);");
    let (result, _) = optimize_with(&with_rules(&revealing), source);
    assert!(result.contains("toy.opaque") && !result.contains("toy.abs"), "{result}");
}

#[test]
fn a_huge_splat_is_never_expanded() {
    let ty = "tensor<1000000x1000000xf32>";
    let none = "fused_activation_function = \"NONE\"";
    let (result, _) = optimize(&format!(
        "func.func @main(%x: {ty}) -> {ty} {{
           %c = arith.constant dense<3.0> : {ty}
           %0 = tfl.mul %x, %c {{{none}}} : {ty}
           %1 = tfl.mul %0, %c {{{none}}} : {ty}
           return %1 : {ty}
         }}"
    ));
    assert!(result.contains("dense<9.000000e+00>") && result.matches("tfl.mul").count() == 1, "{result}");
}

#[test]
fn a_new_op_carries_the_locations_of_those_it_replaces() {
    let source = r#"func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
      %0 = tfl.add %x, %y {fused_activation_function = "NONE"} : tensor<4xf32> loc("sum")
      %1 = "tfl.relu"(%0) : (tensor<4xf32>) -> tensor<4xf32> loc("clamp")
      %2 = "tfl.tanh"(%1) : (tensor<4xf32>) -> tensor<4xf32> loc("untouched")
      return %2 : tensor<4xf32>
    }"#;
    let mut module = text::parse(source, "input.mlir").unwrap();
    Optimizer::default().optimize(&mut module).unwrap();
    let named = |name: &str| Location::Named((name.into(), Location::Unknown).into());
    let tfl_ops = module.walk(module.root()).map(|op| &module[op]).filter(|op| op.dialect() == "tfl");
    let locations: Vec<Location> = tfl_ops.map(|op| op.location.clone()).collect();
    assert_eq!(locations, [Location::fuse(&[named("clamp"), named("sum")]), named("untouched")]);
}

#[test]
fn a_rule_that_drops_an_operand_does_not_use_a_value_too_early() {
    // Both ops are one class, in which the later is cheaper but needs the value that the effect defines.
    let optimizer = with_rules(
        "op toy.slow(x): pure, type type_of(x), cost 1000;
         op toy.fast(x, hint): pure, type type_of(x);
         rule ignore_hint: toy.fast(x, hint) => toy.slow(x);",
    );
    let (result, _) = optimize_with(
        &optimizer,
        r#"func.func @main(%x: i32) -> i32 {
          %0 = "toy.slow"(%x) : (i32) -> i32
          %1 = "toy.effect"(%0) : (i32) -> i32
          %2 = "toy.fast"(%x, %1) : (i32, i32) -> i32
          return %2 : i32
        }"#,
    );
    assert!(result.contains("toy.slow") && !result.contains("toy.fast"), "{result}");
}

#[test]
fn every_rule_of_a_chain_is_reported() {
    let rules = "import arith;
                 rule first: arith.addi(x, splat(0)) ==> x;
                 rule second: arith.muli(x, splat(1)) ==> x;";
    let optimizer = Optimizer { explain: true, ..with_rules(rules) };
    let (_, report) = optimize_with(
        &optimizer,
        "func.func @main(%x: i32) -> i32 {
           %zero = arith.constant 0 : i32
           %one = arith.constant 1 : i32
           %0 = arith.addi %x, %zero : i32
           %1 = arith.muli %0, %one : i32
           return %1 : i32
         }",
    );
    let rules = report.tally.contributions.iter().filter_map(|step| step.rule);
    let names: Vec<&str> = rules.map(|rule| optimizer.library.catalog().rules[rule].name.as_str()).collect();
    assert_eq!(names, ["toy.first", "toy.second"]);
}

#[test]
fn a_broadcast_is_not_spelled_out_in_a_dialect_that_cannot_repeat_a_constant() {
    let (result, _) = optimize(
        r#"func.func @main(%x: tensor<256x256x4xf32>) -> tensor<256x256x4xf32> {
          %c = arith.constant dense<[1.0, 2.0, 4.0, 8.0]> : tensor<4xf32>
          %s = arith.constant dense<[256, 256, 4]> : tensor<3xi32>
          %b = "tfl.broadcast_to"(%c, %s) : (tensor<4xf32>, tensor<3xi32>) -> tensor<256x256x4xf32>
          %0 = tfl.div %x, %b {fused_activation_function = "NONE"} : tensor<256x256x4xf32>
          return %0 : tensor<256x256x4xf32>
        }"#,
    );
    assert!(result.len() < 1000, "{} bytes", result.len());
}

#[test]
fn a_small_repeated_constant_leaves_its_root_if_the_target_has_no_broadcast() {
    let rules = "dialect toy: constant toy.constant, broadcast toy.spread(elements) as result;
                 op toy.constant() {value: tensor}: constant;
                 op toy.spread(x): pure, folds size(result) < 9, means broadcast_to(x, shape(result));
                 op toy.next(x): pure;
                 rule count: toy.next(const c) ==> c + 1;
                 target own { illegal toy.spread; }";
    let (result, _) = optimize_with(
        &Optimizer { target: Some("own".into()), ..with_rules(rules) },
        r#"func.func @main() -> (tensor<50x2xi8>, tensor<50x2xi8>) {
          %c = "toy.constant"() {value = dense<[1, 2]> : tensor<2xi8>} : () -> tensor<2xi8>
          %b = "toy.spread"(%c) : (tensor<2xi8>) -> tensor<50x2xi8>
          %0 = "toy.next"(%b) : (tensor<50x2xi8>) -> tensor<50x2xi8>
          return %0, %b : tensor<50x2xi8>, tensor<50x2xi8>
        }"#,
    );
    assert!(result.contains("toy.next"), "{result}");
}

#[test]
fn a_long_sum_of_large_constants_is_folded_within_the_budget() {
    const TERMS: usize = 24;
    const TYPE: &str = "tensor<4096xf32>";
    let mut source = format!("func.func @main(%x: {TYPE}) -> {TYPE} {{\n");
    for term in 0..TERMS {
        let items: Vec<String> = (0..4096).map(|item| format!("{}.5", (item * (term + 3)) % 97)).collect();
        source += &format!("%c{term} = arith.constant dense<[{}]> : {TYPE}\n", items.join(", "));
    }
    let mut sum = "%c0".to_owned();
    for (step, term) in (1..TERMS).map(|term| format!("%c{term}")).chain(["%x".into()]).enumerate() {
        source +=
            &format!("%s{step} = tfl.add {sum}, {term} {{fused_activation_function = \"NONE\"}} : {TYPE}\n");
        sum = format!("%s{step}");
    }
    let (_, report) = optimize(&format!("{source} return {sum} : {TYPE} }}"));
    assert_eq!((report.ops_after.total(), report.tally.stop), (1, Stop::Saturated));
    assert_eq!(report.tally.folds, TERMS as u64 - 1);
}
