//! The match of a rule that gets furthest in a saturated e-graph, and what stops it.
//!
//! The interpreter walks the rule's plan as it would to apply it. The last step that it enters is the one that fails.

use std::cell::RefCell;

use egg::Id;
use isomer_eval::Value;
use isomer_formats::text::parameters;
use isomer_ir::{self as ir, Module};
use isomer_lang::catalog::{ARGUMENT, OpId, RESULT, Role, RuleKind};
use isomer_lang::plan::{Source, Step};
use isomer_lang::program::Rewrite;
use isomer_lang::{Diagnostic, Span};
use itertools::Itertools;

use super::blame::{self, note, show};
use crate::answers::{Miss, Progress};
use crate::elaborate::location;
use crate::extract::cost::Costs;
use crate::graph::{Graph, Label, Loaded, Numbers, State};
use crate::report::Stop;
use crate::saturate::demand;
use crate::saturate::legality;
use crate::saturate::matcher::{Matcher, Node};
use crate::saturate::vet::{Proposal, Refusal};
use crate::saturate::walk::{Bound, Walk};
use crate::shape;

/// The steps of matching to spend on one op.
const BUDGET: i64 = 100_000;

struct Search<'a> {
    graph: &'a Graph<'a>,
    module: &'a Module,
    loaded: &'a Loaded,
    rule: usize,
    stop: Stop,
    best: RefCell<Option<Miss>>,
}

pub fn nearest_miss(
    graph: &Graph,
    module: &Module,
    loaded: &Loaded,
    rule: usize,
    stop: Stop,
) -> Option<Miss> {
    let program = graph.library.program()?;
    let search = Search { graph, module, loaded, rule, stop, best: RefCell::default() };
    let directions = graph.library.catalog().directions.iter().zip(&program.rewrites);
    for (direction, rewrite) in directions.filter(|(direction, _)| direction.rule == rule) {
        if let Some(firing) = graph.provenance.firings_of(rule).next() {
            let root = graph.provenance.matched(firing)[0].id;
            search.offer(Progress::Fired, root, || search.outbid(rewrite, firing));
            break;
        }
        let roots = graph.ids().filter(|&id| graph.op(id).is_some_and(|op| direction.roots.contains(&op)));
        for root in roots.filter(|&id| !graph.facts(id).is_local) {
            search.try_root(rewrite, root);
        }
        search.note_unloaded_root(rewrite);
    }
    search.best.into_inner()
}

/// The same for one direction of a rule, at one node.
pub fn miss_at(
    graph: &Graph,
    module: &Module,
    loaded: &Loaded,
    rule: usize,
    rewrite: &Rewrite,
    root: Id,
    stop: Stop,
) -> Option<Miss> {
    let search = Search { graph, module, loaded, rule, stop, best: RefCell::default() };
    match graph.provenance.firings_of(rule).find(|&firing| graph.provenance.matched(firing)[0].id == root) {
        Some(firing) => search.offer(Progress::Fired, root, || search.outbid(rewrite, firing)),
        None => _ = search.try_root(rewrite, root),
    }
    search.best.into_inner()
}

/// The first op that a firing made, which the target refuses and no other rule has replaced.
pub fn refused_node(graph: &Graph, firing: u32) -> Option<Id> {
    let made = graph.ids().filter(|&node| graph.info(node).site.firing == Some(firing));
    let mut refused = made.filter(|&node| graph.info(node).is_barred);
    // The last shares the class of the root, which is let in whatever it holds.
    refused.clone().find(|&node| !legality::has_legal_form(graph, node)).or_else(|| refused.next_back())
}

/// The name and the type of an op.
pub fn signature(graph: &Graph, node: Id) -> String {
    let (head, operands) = (graph.head_of(node).0, &graph.node(node).operands);
    let operands =
        operands[..operands.len() - head.captures].iter().map(|&operand| graph.facts(operand).ty).join(", ");
    let results = shape::results(graph.library.op(head.op), &head.ty).iter().join(", ");
    format!("a `{}` from ({operands}) to ({results})", graph.library.op_name(head.op))
}

impl Search<'_> {
    fn offer(&self, progress: Progress, root: Id, cause: impl FnOnce() -> Diagnostic) {
        let mut best = self.best.borrow_mut();
        if best.as_ref().is_none_or(|best| progress > best.progress) {
            *best =
                Some(Miss { location: location(self.graph, self.module, root), cause: cause(), progress });
        }
    }

    /// For want of any match: an op of the root's name that rules do not see.
    fn note_unloaded_root(&self, rewrite: &Rewrite) -> Option<()> {
        let (library, mut best) = (self.graph.library, self.best.borrow_mut());
        let root =
            rewrite.pattern.ops().into_iter().find(|it| it.ops != [RESULT]).filter(|_| best.is_none())?;
        let is_named = |op: ir::OpId| root.ops.iter().any(|&it| library.op_name(it) == self.module[op].name);
        let (op, reason) = self.loaded.obstacles.iter().find(|(op, _)| is_named(*op))?;
        let cause = note(root.span, format!("rules do not see this op, since {reason}"));
        *best =
            Some(Miss { location: self.module[*op].location.clone(), cause, progress: Progress::Unloaded });
        Some(())
    }

    fn try_root(&self, rewrite: &Rewrite, root: Id) -> Option<()> {
        let (graph, plan) = (self.graph, &rewrite.plan);
        let matcher = Matcher::new(graph, root, true, BUDGET);
        matcher.rule.set(self.rule);
        let watch = |walk: &mut Walk, entered: &(Step, Span), bound: &Bound| {
            // The steps of a repetition are not in the plan itself.
            if let Some(place) = plan.steps.iter().position(|step| std::ptr::eq(step, entered)) {
                let mut message =
                    || self.mismatch(walk, &entered.0, bound).unwrap_or("this does not match".into());
                self.offer(Progress::Pattern(place), root, || note(entered.1, message()));
            }
        };
        let mut walk = Walk::new(graph.library.interpreter()?, &rewrite.body, &matcher);
        walk.watcher = Some(&watch);
        Node::orders(graph, graph.node(root)).find_map(|node| {
            walk.steps(&plan.steps, &Bound::root(node), &mut |walk, bound| {
                match blame::evaluate(graph.library, &rewrite.body, &mut walk.variables)? {
                    Err((held, cause)) => self.offer(Progress::Body(held), root, || cause),
                    Ok(value) => {
                        let verdict =
                            matcher.vet(&bound.nodes(&plan.nodes)?, &bound.groups(), value.clone())?;
                        self.judge(rewrite, root, &value, verdict);
                    }
                }
                None
            })
        })
    }

    /// What is wrong if `step` fails.
    fn mismatch(&self, walk: &mut Walk, step: &Step, bound: &Bound) -> Option<String> {
        let library = self.graph.library;
        Some(match step {
            Step::Members(_, place, ops) => self.missing_op(bound.operand(*place)?, ops),
            Step::Chain(_, _, terms) => format!("the op is no chain of {terms} terms"),
            Step::Arity(node, ..) => format!("there are {} values here", bound.node(*node)?.arity()),
            Step::Group(..) => "the operands do not fall into the declared groups".into(),
            Step::AllResults(..) => "these are not all the results of one op, in their order".into(),
            Step::Body(..) => "the region is not one block of at most 256 pure, declared ops".into(),
            Step::Earlier(..) => "no such op comes shortly before the root, in its block".into(),
            Step::Cut(..) => return None,
            Step::Defaults(node, named, has_rest) => {
                let node = bound.node(*node)?;
                let is_taken = |role| role == Role::Droppable || (role == Role::Plain && *has_rest);
                let mut set = node.parts().1.set.iter();
                let (name, _) =
                    set.find(|(name, role)| !is_taken(*role) && !named.iter().any(|named| named == name))?;
                let value = node.attribute(name)?;
                if matches!(value.one_or_many(), [Value::Region(_), ..]) {
                    return Some(format!("the pattern says nothing of the region `{name}`"));
                }
                let value = show(library, &value);
                format!(
                    "`{name}` is {value}; an attribute that the pattern does not name must hold its default"
                )
            }
            Step::Constant(place) => {
                format!("this is {}, not a constant", self.contents(bound.operand(*place)?))
            }
            Step::Same(..) => "this is not the same value as before".into(),
            Step::Bind(..) => "the elements of this constant are not all equal".into(),
            // A parameter may be tested before the whole is.
            Step::Test(source @ Source::Parameter(declared, _, whole), ..)
                if walk.source(source, bound).is_none() =>
            {
                self.misfit(walk, whole, *declared, bound)?
            }
            Step::Test(source, _, wanted) => {
                let found = show(library, &walk.source(source, bound)?);
                format!("this is {found}, not {}", show(library, &walk.value(wanted)?))
            }
            Step::Declared(source, declared) => self.misfit(walk, source, *declared, bound)?,
            Step::Each(each) if each.siblings => {
                "no second op matches this and shares all that is listed".into()
            }
            Step::Each(_) => "not every operand matches this".into(),
            Step::Enumerate(..) => return None,
        })
    }

    /// Why `source` is not the type or attribute at the place `declared` in the catalog.
    fn misfit(&self, walk: &Walk, source: &Source, declared: usize, bound: &Bound) -> Option<String> {
        let library = self.graph.library;
        let (found, declared) =
            (show(library, &walk.source(source, bound)?), &library.catalog().parametrics[declared]);
        Some(match parameters::after_name(declared, &found) {
            Some(_) => format!("this is {found}, which does not fit the format of `{}`", declared.name),
            None => format!("this is {found}, not a `{}`", declared.name),
        })
    }

    fn missing_op(&self, class: Id, ops: &[OpId]) -> String {
        match self.graph.members(class).find(|&id| self.graph.op(id).is_some_and(|op| ops.contains(&op))) {
            Some(hidden) => self.why_hidden(hidden),
            None => format!("this is {}", self.contents(class)),
        }
    }

    fn contents(&self, class: Id) -> String {
        let (graph, library) = (self.graph, self.graph.library);
        let name = |id: Id| match graph.node(id).label {
            Label::Op(ARGUMENT, head) => {
                format!("argument {} of the region", show(library, &graph.head(head).0.attributes[1]))
            }
            Label::Op(RESULT, _) => format!("a result of {}", self.contents(graph.node(id).operands[0])),
            Label::Op(op, _) => format!("`{}`", library.op_name(op)),
            Label::Constant(_) => "a constant".into(),
            Label::Given(value) => {
                let Some(op) = self.module.defining_op(value) else { return "an argument".into() };
                match self.loaded.obstacles.iter().find(|(other, _)| *other == op) {
                    Some((_, reason)) => {
                        format!("a `{}` that rules do not see, since {reason}", self.module[op].name)
                    }
                    None => format!("a `{}` in another block", self.module[op].name),
                }
            }
        };
        graph.members(class).sorted().map(name).unique().join(" or ")
    }

    fn why_hidden(&self, node: Id) -> String {
        let provenance = &self.graph.provenance;
        let firing =
            provenance.unions.iter().rev().find_map(|&(root, _, firing)| firing.filter(|_| root == node));
        match firing.map(|firing| provenance.rule(firing)) {
            Some(Some(rule)) => format!(
                "`{}` has replaced this op, and rules see only its replacement",
                self.graph.rules.rule(rule).name
            ),
            Some(None) => "this op has been folded into a constant".into(),
            None if self.graph.info(node).is_pinned => {
                "rules do not see this op, since one of its attributes is `pinned` or `of_result`".into()
            }
            None if self.graph.egraph[node].len() > 1 => {
                "rules do not see this op, since another form stands for it".into()
            }
            None => {
                "rules do not see this op, since its element type is not what its declaration infers".into()
            }
        }
    }

    fn judge(&self, rewrite: &Rewrite, root: Id, value: &Value, verdict: Result<Proposal, Refusal>) {
        let (graph, rule) = (self.graph, self.graph.rules.rule(self.rule));
        let message = match verdict {
            Ok(_) | Err(Refusal::Known) if matches!(rule.kind, RuleKind::Swap | RuleKind::Regroup) => {
                "it matches, but it only lets other rules match, and none needed it"
            }
            Err(refusal) => {
                return self.offer(Progress::Refused, root, || self.refusal(rewrite, root, value, refusal));
            }
            Ok(_) if rule.lowering && !graph.must_go(root) => {
                "it matches, but a `lowering` rule applies only to an op that `--lower-to` must replace"
            }
            Ok(_) if rule.lowering && graph.info(root).is_lowered => {
                "it matches, but an earlier `==>` rule has lowered the op"
            }
            Ok(_) if rule.narrowing && demand::is_in_vain(graph, root) => {
                "it matches, but other ops need all of the value that it would narrow"
            }
            Ok(_) if !graph.rules.goal.uses(rule) => {
                "it matches, but `outlining` rules and the others apply in different passes"
            }
            Ok(_) if graph.info(root).state != State::Open => {
                let cause = || note(rewrite.pattern.span, self.why_hidden(root));
                return self.offer(Progress::Unapplied, root, cause);
            }
            Ok(_) if self.stop != Stop::Saturated => {
                "it matches, but saturation used up its budget first; `--stats` shows which rules took it"
            }
            Ok(_) => "it matches only once other ops use the value, when it is too late to replace it",
        };
        self.offer(Progress::Unapplied, root, || note(rewrite.pattern.span, message));
    }

    fn refusal(&self, rewrite: &Rewrite, root: Id, value: &Value, refusal: Refusal) -> Diagnostic {
        let (library, pattern, replacement) =
            (self.graph.library, rewrite.pattern.span, rewrite.body.value.span);
        match refusal {
            Refusal::Precision => {
                let class = self.graph.rules.rule(self.rule).precision;
                let note = note(pattern, format!("a matched op does not allow `{class}` rules"));
                note.help(match self.graph.info(root).numbers {
                    Numbers::Floats(_) => {
                        "its dialect or its attributes say so, unless `--precision` overrides them"
                    }
                    _ => "they apply to floats, and to integers if they are `wrapping`",
                })
            }
            Refusal::Placement => note(pattern, "the matched ops differ in a placement attribute"),
            Refusal::Type => {
                let (new, old) = (show(library, value), show(library, &self.graph.facts(root).known.into()));
                note(replacement, "the replacement's type is not provably that of the matched value")
                    .help(format!("it is {new}, and the matched type is {old}"))
            }
            Refusal::Count => note(replacement, format!("the op has {} results, and this gives {} values", self.graph.results(root).len(), value.results().len())),
            Refusal::Local => note(replacement, "this uses a value that exists only inside a matched region")
                .help("name the whole region, and call it"),
            Refusal::Structure => note(replacement, "this has an op that cannot stand here").help(
                "a terminator belongs in a region, an op needs the regions that its declaration leaves out, and an \
                 effect needs a block whose ops have an order",
            ),
            Refusal::Interference(position) => {
                let op = self.graph.event_at(position).map(|event| &self.module[event.op]);
                let place = op.and_then(|op| op.location.position()).map(|(_, line, _)| format!(" in line {line}"));
                let name = op.map_or("", |op| op.name.as_str());
                note(pattern, format!("the `{name}`{} may change the memory in between", place.unwrap_or_default()))
                    .help("an op without an `effects` clause may do anything, and two buffers may overlap unless one is newly allocated")
            }
            Refusal::Discardable(name) => note(pattern, format!("two matched ops differ in `{name}`, and only one value could stay"))
                .help("name it in the pattern, in quotes, or list it under `derived` for the dialect"),
            Refusal::Pinned => note(pattern, "the root has an `of_result` attribute, which only a `==>` rule passes on, and only to an op"),
            Refusal::Broadcast => {
                note(replacement, "an operand that this drops could widen the result at run time")
            }
            Refusal::Step => note(pattern, "a later op can see the bits that this rule may change")
                .help("floor, comparisons, conversions to integers and quantization can, and near zero so can a root or a division"),
            Refusal::Range => note(
                pattern,
                "a matched constant is NaN or beyond 1e15 in magnitude, which rules that round leave alone",
            ),
            Refusal::Narrow => {
                note(replacement, "a value within the match or this may overflow its narrow type")
                    .help("`--precision rounding` allows that")
            }
            Refusal::Constant => {
                note(replacement, "a constant that this computes is poison, or overflows or underflows")
            }
            Refusal::NoConstantOp => {
                note(replacement, "the dialect has no `constant` op that can hold the new constant")
            }
            Refusal::Refinement => {
                note(replacement, "this is better defined than what it matches, so the two are not equal")
                    .help(
                        "only a `==>` rule may drop flags, and only if it leaves no shared op computed twice",
                    )
            }
            Refusal::Known => note(
                replacement,
                "the e-graph has this form already, though any float constants in it may be rounded another way",
            ),
        }
    }

    fn outbid(&self, rewrite: &Rewrite, firing: u32) -> Diagnostic {
        let (graph, mut costs) = (self.graph, Costs::default());
        let made = graph.ids().filter(|&node| graph.info(node).site.firing == Some(firing));
        if let Some(node) = refused_node(graph, firing) {
            let name = graph.library.op_name(graph.head_of(node).0.op);
            return note(
                rewrite.body.value.span,
                format!("it fired, but the target does not take this `{name}`"),
            );
        }
        let added: u64 = made.map(|node| costs.of(graph, node)).sum();
        let matched = graph.provenance.matched(firing).iter().map(|node| node.id);
        let shared =
            matched.clone().skip(1).find(|&node| graph.facts(node).shared).and_then(|node| graph.op(node));
        let shared = shared.map_or(String::new(), |op| {
            format!(", but `{}` has another user, so it would stay", graph.library.op_name(op))
        });
        let replaced: u64 = matched.unique().map(|node| costs.of(graph, node)).sum();
        note(rewrite.pattern.span, "it fired and lost on cost: the result does not use its replacement").help(
            format!("the ops that it matched cost {replaced}, and those that it added cost {added}{shared}"),
        )
    }
}
