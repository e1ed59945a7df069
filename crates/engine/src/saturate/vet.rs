//! The checks that every replacement passes, so that no rule needs a guard for them.

use std::rc::Rc;

use egg::Id;
use isomer_eval::{Tensor, Term, Value};
use isomer_ir::{Name, TypeKind};
use isomer_lang::catalog::{OpId, Precision, RESULT, Role, RuleKind, SEQUENCE};
use smallvec::SmallVec;

use super::heirs::Heirs;
use super::matcher::Matcher;
use super::numerics;
use super::parts::Parts;
use crate::graph::{Graph, Label, Matched, Policy, Standing, State};
use crate::library::Application;
use crate::shape::{self, Agreement};

/// The most normalizing rules in a row that may add to a match which sharing keeps open.
const MAX_SPECULATION: u8 = 3;

pub type Replacements = SmallVec<[(Id, Value); 1]>;

/// A replacement that may be added to the e-graph.
pub struct Proposal {
    pub rule: usize,
    /// The root first.
    pub matched: SmallVec<[Matched; 4]>,
    /// What the rule gives.
    pub replacement: Value,
    /// Each value that it replaces, with its part of that.
    pub replacements: Replacements,
    pub heirs: Heirs,
    /// The replacement has ops with effects.
    pub has_effects: bool,
    /// It has a more refined type than the root, so it is no member of the root's class.
    pub refines_type: bool,
    pub policy: Policy,
    /// It takes an illegal op out of its dialect, or converts a type.
    pub is_lowering: bool,
    /// The root needs no other rule.
    pub is_final: bool,
    pub speculation: u8,
}

/// Why a match adds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A matched op does not allow the rule's class.
    Precision,
    /// The matched ops differ in a placement attribute.
    Placement,
    /// The replacement has another type.
    Type,
    /// It has another number of values than the root has results.
    Count,
    /// It uses a value that exists only inside a matched region.
    Local,
    /// It has an op that ends a block, or one like a matched op whose regions are not declared.
    Structure,
    /// The op at this position may change memory between a matched effect and the root.
    Interference(u32),
    /// Two matched ops differ in this discardable attribute, and one new op would inherit from both.
    Discardable(Name),
    /// The root has an attribute that is tied to its result, and no op is sure to take it.
    Pinned,
    /// A dropped operand could widen the result at run time.
    Broadcast,
    /// A step sees what the rule may change.
    Step,
    /// A rule that rounds matched a constant that is not finite, or beyond the range that it is safe in.
    Range,
    /// A value within the match or its replacement may overflow a narrow type.
    Narrow,
    /// A computed constant is poison, or its arithmetic overflowed or underflowed.
    Constant,
    /// The dialect has no op for a new constant.
    NoConstantOp,
    /// The replacement is better defined than the match, and cannot take its place.
    Refinement,
    /// The e-graph has this form already.
    Known,
}

pub fn vet(
    matcher: &Matcher,
    matched: SmallVec<[Matched; 4]>,
    replacement: Value,
    replacements: Replacements,
) -> Result<Proposal, Refusal> {
    let (graph, rule) = (matcher.graph, matcher.current_rule());
    let ensure = |holds: bool, refusal| if holds { Ok(()) } else { Err(refusal) };
    let heads = || matched.iter().map(|node| graph.head_of(node.id)).filter(|(head, _)| head.op != RESULT);
    let (root_op, placement) =
        heads().next().map(|(head, info)| (head.op, &info.placement)).ok_or(Refusal::Type)?;
    ensure(matched.iter().all(|node| numerics::allows(graph, node.id, rule)), Refusal::Precision)?;
    let mut outer = heads().filter(|(head, _)| head.standing != Standing::Inside);
    ensure(outer.all(|(_, info)| info.placement == *placement), Refusal::Placement)?;
    ensure(!is_known(matcher, &replacement, &replacements), Refusal::Known)?;

    let mut parts = Parts::default();
    replacement
        .one_or_many()
        .iter()
        .try_for_each(|value| parts.collect(graph, value, 0))
        .ok_or(Refusal::Type)?;
    let has_effects = parts.ops.iter().any(|term| graph.library.has_effects(term));
    check_structure(matcher, &matched, &parts, has_effects)?;
    let is_whole = rule.kind != RuleKind::Siblings
        && sole_op(&replacement).is_some_and(|sole| {
            let is_value = graph.library.op(sole.op).is_value();
            !is_value
                && parts
                    .ops
                    .iter()
                    .all(|&term| std::ptr::eq(term, &**sole) || !graph.library.has_effects(term))
        });
    let (mut agreement, mut refines_type) = (Agreement::Certain, false);
    let is_converted =
        |(root, value): &&(Id, Value)| graph.library.is_converted(graph.facts(*root).ty, value);
    for (root, value) in replacements.iter().filter(|it| !is_converted(it)) {
        agreement = agreement.max(match agrees(graph, *root, root_op, value, is_whole) {
            Agreement::Never if keeps_written_type(graph, *root, value, &matched) => Agreement::Certain,
            Agreement::Never if *root == matcher.root && may_refine_type(matcher, value) => {
                refines_type = true;
                Agreement::Possible
            }
            agreement => agreement,
        });
        ensure(is_legal_as_written(graph, *root, value), Refusal::Type)?;
    }
    ensure(agreement != Agreement::Never, Refusal::Type)?;
    let is_inexact = rule.precision != Precision::Exact;
    let is_spoilt = |new: &&Tensor| new.is_poison() || (is_inexact && new.is_suspect());
    ensure(!parts.constants.iter().any(is_spoilt), Refusal::Constant)?;
    if is_inexact && !rule.lowering {
        numerics::vet(graph, rule, &matched, replacements.iter().map(|(_, value)| value), &parts.ops)?;
    }
    let users = || parts.ops.iter().map(|term| term.op).chain([root_op]);
    let has_holder =
        |new: &&Tensor| users().any(|user| graph.library.constant_op(user, new, new.ty()).is_some());
    ensure(parts.constants.iter().all(has_holder), Refusal::NoConstantOp)?;

    let dropped = parts.dropped(graph, &matched);
    let may_widen = |&(user, leaf): &(Id, Id)| {
        broadcasts(graph, &matched, user) && graph.facts(leaf).known.shape() != Some(&[])
    };
    let loses_shape = || dropped.iter().chain(&parts.dropped_shapes(graph, &matched)).any(may_widen);
    ensure(agreement == Agreement::Certain || !loses_shape(), Refusal::Broadcast)?;

    // The match may be poison where the replacement is not. Then they are not equal, and must not share a class.
    let drops_flags = heads().any(|(_, info)| info.set.iter().any(|(_, role)| *role == Role::Droppable));
    let drops_value =
        dropped.iter().any(|&(_, leaf)| graph.tensor(leaf).is_none() && !is_nullary(graph, leaf));
    let is_constant = replacement.tensor().is_some() && !graph.has_effects(matcher.root);
    let keeps_shared_op = matched[1..].iter().any(|node| graph.facts(node.id).shared);
    let is_normalizing = rule.kind == RuleKind::Normalizing;
    // Patterns for the ops that use an illegal one must still see it.
    let leaves_dialect =
        || users().any(|op| graph.library.op(op).dialect() != graph.library.op(root_op).dialect());
    let converts_type = replacements.iter().any(|it| is_converted(&it));
    let is_lowering = converts_type || (graph.must_go(matcher.root) && (rule.lowering || leaves_dialect()));
    // One op for another costs nothing, though it may spoil a pattern of the target that goes through the shared op.
    let is_one_alike = parts.ops.len() <= 1 && parts.ops.iter().all(|term| term.op == root_op);
    let policy = if refines_type {
        Policy::Refine
    } else if is_lowering {
        Policy::Offer
    } else if drops_flags || drops_value {
        let can_replace = matcher.is_fresh
            && matcher.proposals.borrow().is_empty()
            && rule.kind != RuleKind::Siblings
            && (is_normalizing || !drops_flags)
            && (!keeps_shared_op || parts.ops.len() <= 1);
        ensure(is_constant || can_replace, Refusal::Refinement)?;
        Policy::Refine
    } else if rule.forced
        || is_normalizing
            && (!keeps_shared_op || (is_one_alike && !graph.must_go(matcher.root)))
            && !parts.copies_weights(graph, root_op, &matched, &dropped)
    {
        Policy::Supersede
    } else {
        Policy::Offer
    };
    let is_final = is_constant || policy != Policy::Offer || (is_lowering && is_normalizing);

    // Along a chain of shared values, each such replacement would be matched again, back to the start.
    let earlier =
        matched.iter().map(|node| graph.info(node.id).site.speculation).max().filter(|_| is_normalizing);
    let speculation = earlier.unwrap_or(0) + u8::from(is_normalizing && !is_final);
    ensure(speculation <= MAX_SPECULATION, Refusal::Known)?;
    let (heirs, rule) = (Heirs::find(graph, rule, &matched, &parts)?, matcher.rule.get());
    drop(parts);
    Ok(Proposal {
        rule,
        matched,
        replacement,
        replacements,
        heirs,
        has_effects,
        refines_type,
        policy,
        is_lowering,
        is_final,
        speculation,
    })
}

/// The one new op whose results are the whole of a replacement.
pub fn sole_op(replacement: &Value) -> Option<&Rc<Term>> {
    let Value::Term(term, _) = replacement.one_or_many().first()? else { return None };
    let is_result = |(value, place): (&Value, u32)| matches!(value, Value::Term(it, index) if Rc::ptr_eq(it, term) && *index == place);
    let values = replacement.results();
    (term.op != SEQUENCE && values.len() == term.types.len() && values.iter().zip(0..).all(is_result))
        .then_some(term)
}

/// What regions, effects and attributes of the result ask of a replacement.
fn check_structure(
    matcher: &Matcher,
    matched: &[Matched],
    parts: &Parts,
    has_effects: bool,
) -> Result<(), Refusal> {
    let (graph, root) = (matcher.graph, matcher.root);
    if !graph.bodies.is_empty() && parts.operands.iter().any(|&class| graph.facts(class).is_local) {
        return Err(Refusal::Local);
    }
    let lacks_regions = |op: OpId| {
        matched
            .iter()
            .map(|it| graph.head_of(it.id).0)
            .any(|it| it.op == op && matches!(it.standing, Standing::Unseen(_)))
    };
    if parts.ops.iter().any(|term| graph.library.op(term.op).terminator || lacks_regions(term.op))
        || (has_effects && (graph.is_unordered || matcher.current_rule().kind == RuleKind::Siblings))
    {
        return Err(Refusal::Structure);
    }
    if (has_effects || graph.has_effects(root) || matcher.looks_back.get())
        && let Some(position) = graph.interference(matched)
    {
        return Err(Refusal::Interference(position));
    }
    let has_heir = || {
        let outermost = parts.ops.first().map(|term| graph.library.op(term.op).is_value());
        let is_value = graph.library.op(graph.head_of(root).0.op).is_value();
        is_value
            && !has_effects
            && outermost.unwrap_or_else(|| parts.operands.iter().any(|&it| producer(graph, it).is_some()))
    };
    if graph.info(root).is_pinned && !(matcher.current_rule().kind == RuleKind::Normalizing && has_heir()) {
        return Err(Refusal::Pinned);
    }
    Ok(())
}

/// An op that computes a class for just one user, and so can take over the attributes of that user's result.
pub fn producer(graph: &Graph, class: Id) -> Option<Id> {
    let can_take = |&node: &Id| {
        let info = graph.info(node);
        graph.op(node).is_some_and(|op| op != RESULT)
            && info.state == State::Open
            && !info.is_pinned
            && graph.head_of(node).0.standing == Standing::Free
    };
    graph
        .members(class)
        .find(can_take)
        .filter(|_| !graph.facts(class).shared && graph.tensor(class).is_none())
}

/// Whether the users of the root would take this value, whose type says all that the root's does and more.
fn may_refine_type(matcher: &Matcher, value: &Value) -> bool {
    let (graph, root) = (matcher.graph, matcher.graph.facts(matcher.root));
    let written = match value {
        Value::Operand(operand) => graph.facts(graph.class(operand)).ty,
        Value::Tensor(tensor) => tensor.ty(),
        _ => return false,
    };
    graph.info(matcher.root).is_flexible
        && !graph.info(matcher.root).is_pinned
        && shape::refine(root.ty, written) == written
        && shape::agreement(root.known, written) != Agreement::Never
}

/// Whether the e-graph has all that a replacement says.
fn is_known(matcher: &Matcher, replacement: &Value, replacements: &Replacements) -> bool {
    let (graph, root) = (matcher.graph, matcher.root);
    let is_whole = !graph.library.op(graph.head_of(root).0.op).is_value();
    match sole_op(replacement) {
        Some(term) if is_whole && !graph.library.op(term.op).is_value() => holds(matcher, root, term),
        _ if graph.has_effects(root) && !graph.info(root).is_waived => false,
        _ => replacements.iter().all(|(root, value)| represents(matcher, *root, value)),
    }
}

/// Whether the shape of an operand of `node` may widen the result. A unary op passes it on to the op that broadcasts.
fn broadcasts(graph: &Graph, matched: &[Matched], node: Id) -> bool {
    let is_elementwise = |node: Id| graph.library.op(graph.head_of(node).0.op).elementwise;
    is_elementwise(node)
        && matched.iter().any(|it| graph.node(it.id).operands.len() > 1 && is_elementwise(it.id))
}

fn is_float(tensor: &Tensor) -> bool {
    matches!(*tensor.ty().element(), TypeKind::Float(_))
}

fn is_nullary(graph: &Graph, class: Id) -> bool {
    *graph.facts(class).ty == TypeKind::None
        || graph.members(class).any(|node| graph.op(node).is_some() && graph.node(node).operands.is_empty())
}

/// `is_whole` says that one new op gives all the results of the root.
fn agrees(graph: &Graph, root: Id, root_op: OpId, replacement: &Value, is_whole: bool) -> Agreement {
    let facts = graph.facts(root);
    // A new op or constant can be given the type that the input wrote; a value that exists cannot.
    let can_be_written = match (replacement, replacement.tensor()) {
        (Value::Operand(operand), _) if graph.facts(graph.class(operand)).ty == facts.ty => true,
        (_, Some(tensor)) => graph.library.constant_op(root_op, tensor, facts.ty).is_some(),
        (Value::Term(term, _), _) if is_whole || graph.library.op(term.op).is_value() => true,
        (Value::Term(..), _) => graph.has_open_batch || replacement.ty().map(shape::erase) == Some(facts.ty),
        _ => false,
    };
    let ty = replacement.ty().filter(|_| can_be_written);
    ty.map_or(Agreement::Never, |ty| shape::agreement(facts.known, ty))
}

/// A new op was found legal with its own type. It gets the root's written one, which may hide some of that.
fn is_legal_as_written(graph: &Graph, root: Id, replacement: &Value) -> bool {
    let (Value::Term(term, _), written) = (replacement, graph.facts(root).ty) else { return true };
    !graph.library.op(term.op).has_one_result()
        || shape::refine(written, shape::erase(term.types[0])) == written
        || graph.library.is_legal(Application { results: Some(&[written]), ..Application::from(&**term) })
}

/// Written types are trusted over inferred ones. So an op that infers just what a matched op of its kind infers
/// has the type that is written on that one.
fn keeps_written_type(graph: &Graph, root: Id, replacement: &Value, matched: &[Matched]) -> bool {
    let Value::Term(term, _) = replacement else { return false };
    let known = graph.facts(root).known;
    let infers_alike = |id: Id| {
        let operands = graph.values(&graph.node(id).operands);
        let inferred = graph.library.infer(graph.head_of(id).0.applied(&operands, &[known]));
        inferred.is_some_and(|types| types == term.types)
    };
    // An elementwise op's type follows from its operands alone, and verifiers check it.
    !graph.library.op(term.op).elementwise
        && graph.library.op(term.op).has_one_result()
        && matched.iter().any(|&Matched { id, .. }| {
            graph.op(id) == Some(term.op) && graph.facts(id).known == known && infers_alike(id)
        })
}

/// Whether the class holds this form, perhaps with constants that were rounded another way.
fn represents(matcher: &Matcher, class: Id, value: &Value) -> bool {
    let graph = matcher.graph;
    match value {
        Value::Operand(operand) => graph.egraph.find(class) == graph.class(operand),
        Value::Tensor(new) => {
            graph.tensor(class).is_some_and(|old| old.ty() == new.ty() && (is_float(new) || old == new))
        }
        Value::Term(term, _) if graph.library.op(term.op).is_value() => holds(matcher, class, term),
        _ => false,
    }
}

fn holds(matcher: &Matcher, class: Id, term: &Term) -> bool {
    let graph = matcher.graph;
    graph.egraph[class].nodes.iter().any(|node| {
        let Label::Op(op, head) = node.label else { return false };
        let pairs = |swap: usize| {
            (0..node.operands.len()).all(|i| represents(matcher, node.operands[i ^ swap], &term.operands[i]))
        };
        let head = || graph.head(head).0;
        matcher.charge(2)
            && op == term.op
            && node.operands.len() == term.operands.len()
            && head().attributes == term.attributes
            && term
                .discardable
                .entries()
                .iter()
                .all(|(name, value)| head().discardable.get(name) == Some(value))
            && (pairs(0) || (node.commutes && pairs(1)))
    })
}
