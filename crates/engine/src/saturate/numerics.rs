//! Which classes of rule may rewrite a node. `docs/numerics.md` has the contract that this keeps.

use egg::Id;
use isomer_eval::{FloatFormat, PROMISED_SIZES, Tensor, Term, Value};
use isomer_lang::catalog::{Precision, Rule};

use super::vet::Refusal;
use crate::graph::{Floats, Graph, Matched};
use crate::shape;
use crate::survey::{Watch, holds_floats};

/// Whether the node's op allows the rule's class. Where all is known to be finite, a `finite` rule is an `equal` one.
#[inline]
pub fn allows(graph: &Graph, node: Id, rule: &Rule) -> bool {
    let numbers = graph.info(node).numbers;
    // An illegal op has to go, so its dialect has no say.
    numbers.allow(rule)
        || (rule.lowering && numbers.floats().is_some())
        || (rule.precision == Precision::Finite
            && numbers.floats().is_some_and(|floats| floats.allowed.includes(Precision::Equal))
            && meets_only_finite_numbers(graph, node))
}

fn meets_only_finite_numbers(graph: &Graph, node: Id) -> bool {
    graph.is_finite(node) && graph.node(node).operands.iter().all(|&operand| graph.is_finite(operand))
}

/// Whether an inexact rule keeps what must be kept here. `matched` starts with the root.
pub fn vet<'v>(
    graph: &Graph,
    rule: &Rule,
    matched: &[Matched],
    mut replacements: impl Iterator<Item = &'v Value>,
    built: &[&Term],
) -> Result<(), Refusal> {
    let ensure = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    let nodes = || matched.iter().map(|node| node.id);
    let floats = || nodes().filter_map(|node| graph.info(node).numbers.floats());
    // A rule whose root is the step itself answers for what that gives.
    let root = graph.head_of(matched[0].id).0;
    let gives_floats = graph.has_effects(matched[0].id)
        || shape::results(graph.library.op(root.op), &root.ty).iter().copied().any(holds_floats);
    let is_watched = gives_floats && floats().any(|floats| floats.watch == Watch::Bits);
    if !rule.precision.rounds() {
        let needs_facts = floats().any(|floats| !floats.allowed.includes(rule.precision));
        if rule.precision == Precision::Finite && (needs_facts || is_watched) {
            let is_finite = nodes().all(|node| meets_only_finite_numbers(graph, node))
                && replacements.all(|value| graph.library.if_finite(value).is_some());
            ensure(is_finite, if needs_facts { Refusal::Precision } else { Refusal::Step })?;
        }
        return ensure(!shows_sign_of_zero(graph, matched[0].id), Refusal::Step);
    }

    let reaches_pole = graph.info(matched[0].id).numbers.floats().is_some_and(|it| it.watch != Watch::None);
    ensure(!is_watched && !reaches_pole, Refusal::Step)?;
    let operands = || nodes().flat_map(|node| graph.node(node).operands.iter().copied());
    let constants = || operands().filter_map(|operand| graph.tensor(operand));
    ensure(constants().all(|constant| constant.is_within(*PROMISED_SIZES.end())), Refusal::Range)?;
    // A narrow value in between may overflow, in the match or in its replacement.
    let has_no_inner_value = || {
        nodes().skip(1).all(|node| graph.is_finite(node))
            && built.iter().skip(1).all(|term| only_lays_out_constants(graph, term))
    };
    // What a rule computes from a subnormal constant may underflow without being suspect.
    let keeps_range = || has_no_inner_value() && !constants().any(has_subnormal);
    ensure(!floats().any(Floats::must_keep_range) || keeps_range(), Refusal::Narrow)
}

fn only_lays_out_constants(graph: &Graph, term: &Term) -> bool {
    !graph.library.op(term.op).elementwise && term.operands.iter().all(|operand| operand.tensor().is_some())
}

/// Whether a later op can see the sign of a zero in `root`.
fn shows_sign_of_zero(graph: &Graph, root: Id) -> bool {
    graph.info(root).numbers.floats().is_some_and(|floats| {
        floats.watch != Watch::None && !floats.is_unordered && graph.facts(root).range.may_be_zero()
    })
}

fn has_subnormal(tensor: &Tensor) -> bool {
    let Some(format) = FloatFormat::of(tensor.ty()) else { return false };
    let is_subnormal = |number: &f64| *number != 0.0 && number.abs() < format.least_normal();
    tensor.unrepeated().to_f64s().is_none_or(|numbers| numbers.iter().any(is_subnormal))
}
