//! One rule at one place, with nothing applied: what verification holds to account.

use std::rc::Rc;

use isomer_eval::{Operand, Region, Term, Value};
use isomer_ir::{BlockId, Module, ValueId};
use isomer_lang::catalog::RESULT;

use super::Saturator;
use super::matcher::{Matcher, Node};
use super::vet::Proposal;
use crate::library::index::RuleIndex;
use crate::survey::{Uses, Window};

/// Each list of values that a direction of a rule would put in the place of `roots`.
///
/// The replacements refer to a value of the block by what `names` has for it, which gives an argument its range too.
/// A value is used once, unless `uses` says otherwise. Without `roots`, the rule replaces the op before the terminator.
pub fn probe(
    rules: &RuleIndex,
    direction: usize,
    module: &Module,
    block: BlockId,
    roots: &[ValueId],
    names: &[(ValueId, Value)],
    uses: &[(ValueId, u32)],
) -> Option<Vec<Vec<Value>>> {
    let (mut counts, escapes) = (vec![1; module.value_count()], vec![false; module.value_count()]);
    uses.iter().for_each(|(value, count)| counts[value.index()] = *count);
    let uses = Uses { counts, escapes, ..Uses::default() };
    let mut saturator = Saturator::new(rules);
    let graph = &mut saturator.graph;
    for (value, name) in names {
        if let Value::Operand(operand @ Operand { constant: None, .. }) = name {
            let given = graph.add_given(*value, module.ty(*value), module.ty(*value), 0);
            graph.facts_mut(given).range = operand.range;
        }
    }
    let loaded = saturator.load(module, &Window::whole(module, block), &uses)?;
    let graph = &saturator.graph;
    let source = &graph.library.catalog().directions[direction];
    let root = match roots.first() {
        Some(value) => *loaded.values.get(value)?,
        None => (*loaded.ops.iter().nth_back(1)?)?,
    };
    let is_picked = graph.op(root) == Some(RESULT) && source.roots != [RESULT];
    let root = if is_picked { graph.node(root).operands[0] } else { root };
    (source.roots.contains(&graph.op(root)?) && graph.info(root).state.is_visible()).then_some(())?;

    let matcher = Matcher::new(graph, root, true, 1 << 20);
    Node::orders(graph, graph.node(root)).find_map(|node| matcher.run(direction, node));

    let class = |value: &ValueId| loaded.values.get(value).map(|&node| graph.egraph.find(node));
    let name = |operand: &Operand| names.iter().find(|(value, _)| class(value) == Some(graph.class(operand)));
    let named = |proposal: &Proposal| {
        let renamed = |value| rename(value, &|it| Some(name(it)?.1.clone()));
        if roots.is_empty() {
            return proposal.replacement.one_or_many().iter().map(renamed).collect();
        }
        let replacement =
            |root| proposal.replacements.iter().find(|(id, _)| Some(graph.egraph.find(*id)) == class(root));
        roots.iter().map(|root| renamed(&replacement(root)?.1)).collect()
    };
    Some(matcher.proposals.take().iter().filter_map(named).collect())
}

fn rename(value: &Value, name: &impl Fn(&Operand) -> Option<Value>) -> Option<Value> {
    Some(match value {
        Value::Operand(operand) => operand.constant.clone().map(Value::from).or_else(|| name(operand))?,
        Value::Term(term, index) => {
            let mut inputs =
                term.inputs().map(|input| rename(input, name)).collect::<Option<Vec<_>>>()?.into_iter();
            let operands = inputs.by_ref().take(term.operands.len()).collect();
            let attributes = Region::recapture(&term.attributes, &mut |_| inputs.next().unwrap_or_default());
            Value::Term(Rc::new(Term { operands, attributes, ..Term::clone(term) }), *index)
        }
        _ => value.clone(),
    })
}
