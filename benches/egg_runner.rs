//! The same arith rules on egg's own `Runner` and `Pattern`, as a baseline.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egg::{Analysis, DidMerge, EGraph, Id, Rewrite, Runner, Symbol, define_language, rewrite};
use isomer::ir::{Attribute, Module};

/// The rules of ours that [`rules`] restates.
pub const OURS: &[&str] = &[
    "arith.swap_operands",
    "arith.drop_zero_operand",
    "arith.drop_unit_operand",
    "arith.merge_shifts",
    "arith.merge_scales",
    "arith.cancel_added_term",
    "arith.drop_added_negative_zero",
    "arith.drop_float_unit",
];

fn rules() -> Vec<Rewrite<Arith, Folding>> {
    let are_constant = |egraph: &mut EGraph<Arith, Folding>, _, found: &egg::Subst| {
        ["?a", "?b"].iter().all(|name| egraph[found[name.parse().unwrap()]].data.is_some())
    };
    let swap = |op: &str| {
        let [left, right] = ["?a ?b", "?b ?a"]
            .map(|operands| format!("({op} {operands})").parse::<egg::Pattern<_>>().unwrap());
        Rewrite::new(op, left, right).unwrap()
    };
    let mut rules = vec![
        rewrite!("drop_zero_operand"; "(addi ?x 0)" => "?x"),
        rewrite!("drop_unit_operand"; "(muli ?x 1)" => "?x"),
        rewrite!("merge_shifts"; "(addi (addi ?x ?a) ?b)" => "(addi ?x (addi ?a ?b))" if are_constant),
        rewrite!("merge_scales"; "(muli (muli ?x ?a) ?b)" => "(muli ?x (muli ?a ?b))" if are_constant),
        rewrite!("cancel_added_term"; "(subi (addi ?a ?b) ?b)" => "?a"),
        rewrite!("drop_added_negative_zero"; "(addf ?x f-0)" => "?x"),
        rewrite!("drop_float_unit"; "(mulf ?x f1)" => "?x"),
    ];
    rules.extend(["addi", "muli", "maxsi", "minsi", "addf", "mulf", "maximumf", "minimumf"].map(swap));
    rules
}

define_language! {
    enum Arith {
        "addi" = Add([Id; 2]),
        "muli" = Mul([Id; 2]),
        Int(i32),
        Other(Symbol, Vec<Id>),
    }
}

#[derive(Default)]
struct Folding;

impl Analysis<Arith> for Folding {
    type Data = Option<i32>;

    fn make(egraph: &mut EGraph<Arith, Self>, node: &Arith, _: Id) -> Option<i32> {
        match *node {
            Arith::Int(number) => Some(number),
            Arith::Add([a, b]) => Some(egraph[a].data?.wrapping_add(egraph[b].data?)),
            Arith::Mul([a, b]) => Some(egraph[a].data?.wrapping_mul(egraph[b].data?)),
            Arith::Other(..) => None,
        }
    }

    fn merge(&mut self, to: &mut Option<i32>, from: Option<i32>) -> DidMerge {
        egg::merge_max(to, from)
    }

    fn modify(egraph: &mut EGraph<Arith, Self>, class: Id) {
        if let Some(number) = egraph[class].data {
            let constant = egraph.add(Arith::Int(number));
            egraph.union(class, constant);
            egraph[class].nodes.retain(egg::Language::is_leaf);
        }
    }
}

/// The time that it takes to load the module's one function and saturate it.
pub fn saturate(module: &Module) -> Duration {
    let (rules, start) = (rules(), Instant::now());
    let mut runner = Runner::<Arith, Folding>::default()
        .with_scheduler(egg::SimpleScheduler)
        .with_node_limit(usize::MAX)
        .with_time_limit(Duration::MAX);
    let mut classes = HashMap::new();
    for op in module.walk(module.root()).map(|op| &module[op]) {
        let (Some(name), Some(result)) = (op.name.strip_prefix("arith."), op.results().next()) else {
            continue;
        };
        let mut class = |value: &isomer::ir::ValueId| {
            *classes.entry(*value).or_insert_with(|| {
                runner.egraph.add(Arith::Other(format!("v{}", value.index()).into(), vec![]))
            })
        };
        let operands: Vec<Id> = op.operands.iter().map(&mut class).collect();
        let node = match (name, op.attribute("value")) {
            (_, Some(&Attribute::Float(bits, _))) => {
                Arith::Other(format!("f{}", f32::from_bits(bits as u32)).into(), vec![])
            }
            (_, Some(integer)) => Arith::Int(integer.as_i64().unwrap() as i32),
            ("addi", _) => Arith::Add([operands[0], operands[1]]),
            ("muli", _) => Arith::Mul([operands[0], operands[1]]),
            _ => Arith::Other(name.into(), operands),
        };
        classes.insert(result, runner.egraph.add(node));
    }
    let runner = runner.run(&rules);
    assert!(matches!(runner.stop_reason, Some(egg::StopReason::Saturated)), "{:?}", runner.stop_reason);
    start.elapsed()
}
