//! Constant folding, by the meanings that ops declare.

use egg::Id;
use isomer_eval::Tensor;
use isomer_ir::{Type, TypeKind};
use isomer_lang::catalog::{CAST, OpId, Precision, RESULT};

use super::Saturator;
use crate::graph::{Cause, Constant, Floats, Graph, Head, Label, Matched, Policy, Site, Standing};
use crate::library::Application;
use crate::runtime::is_true;
use crate::shape::{self, Agreement};
use crate::survey::Watch;

/// The most bytes to compute from fewer. Whether the result may enter the program is up to extraction.
const MAX_EXPANSION: u64 = 1 << 16;

impl Saturator<'_> {
    /// Makes the node's class constant, if its operands are and its op has a meaning.
    pub(super) fn fold(&mut self, id: Id, is_fresh: bool) -> Option<()> {
        let node = self.graph.node(id);
        let Label::Op(op, head) = node.label else { return None };
        if op == CAST {
            return self.cancel_casts(id);
        }
        let (tensor, user) = if op == RESULT {
            let (index, source) = (self.graph.head(head).0.attributes[0].int()?, node.operands[0]);
            (self.folded.get(&source)?.get(index as usize)?.clone(), self.graph.op(source)?)
        } else {
            let Some(mut results) = evaluate(&self.graph, id, head, true) else {
                return self.see_through_broadcast(id, op, head);
            };
            if !self.graph.library.op(op).has_one_result() {
                self.folded.insert(id, results);
                return None;
            }
            (results.pop()?, op)
        };

        let facts = self.graph.facts(id);
        (shape::agreement(facts.known, tensor.ty()) != Agreement::Never).then_some(())?;
        let holder = self.graph.library.constant_op(user, &tensor, facts.ty)?;
        // The program computes this very value, so how it was rounded no longer matters.
        let tensor = tensor.spelled_out()?;
        let tensor = if tensor.is_suspect() { Tensor::from(tensor.elements()) } else { tensor };
        let constant =
            Constant { tensor, ty: facts.ty, discardable: self.graph.head(head).1.placement.clone() };
        let firing = self.graph.provenance.record(Cause::Fold, &[Matched::plain(id)]);
        let site = Site { firing: Some(firing), ..self.graph.info(id).site };
        let (new, _) = self.graph.add_constant(constant, holder, site);
        self.replace(id, new, Policy::Offer, is_fresh, firing);
        if is_settled(&self.graph, id) {
            self.graph.info_mut(id).hide();
        }
        self.tally.folds += 1;
        Some(())
    }

    /// A cast back to the type that a value had is that value.
    fn cancel_casts(&mut self, id: Id) -> Option<()> {
        let (graph, operand) = (&self.graph, self.graph.node(id).operands[0]);
        let sources = graph
            .members(operand)
            .filter(|&it| graph.op(it) == Some(CAST))
            .map(|it| graph.node(it).operands[0]);
        let sources = sources.chain([operand]).filter(|&source| graph.facts(source).ty == graph.facts(id).ty);
        for source in Vec::from_iter(sources) {
            let firing = self.graph.provenance.record(Cause::Fold, &[Matched::plain(id)]);
            self.merge(id, source, firing);
        }
        Some(())
    }

    /// A broadcast that is too large to fold is still a constant for rules.
    fn see_through_broadcast(&mut self, id: Id, op: OpId, head: u32) -> Option<()> {
        let graph = &mut self.graph;
        (graph.library.op(op).repeats && !graph.library.op(op).unfolded).then_some(())?;
        let tensor = evaluate(graph, id, head, false)?.pop()?;
        let holder = graph.library.dialect(op)?.constant?;
        (tensor.core().is_some() && tensor.ty() == graph.facts(id).known).then_some(())?;
        graph.know_constant(id, tensor, holder);
        self.enqueue_users(id, 1);
        Some(())
    }
}

/// Whether an op that may stay has been folded from several constants that are each as large as its result.
///
/// Rules would only find other ways to compute that result, and pass over all its elements for each. With one such
/// operand they still pay: it may be shared, so that the fold is not worth its room.
fn is_settled(graph: &Graph, id: Id) -> bool {
    let Some(result) = graph.stored_tensor(id) else { return false };
    let operands = graph.node(id).operands.iter().filter_map(|&operand| graph.stored_tensor(operand));
    !graph.must_go(id)
        && operands.filter(|it| !it.is_splat() && it.byte_size() >= result.byte_size()).count() > 1
}

/// What the op computes. If that `is_stored`, the limits on folding apply.
fn evaluate(graph: &Graph, id: Id, head: u32, is_stored: bool) -> Option<Vec<Tensor>> {
    let (head @ Head { op, ty, watch, .. }, info) = graph.head(head);
    let (declaration, operands) = (graph.library.op(*op), &graph.node(id).operands);
    let is_given =
        |&operand: &Id| graph.stored_tensor(operand).is_some() || *graph.facts(operand).ty == TypeKind::None;
    // What a kernel gives may differ from the meaning in its last bits.
    let may_differ = || {
        let keeps_bits = |floats: Floats| !floats.allowed.rounds() || *watch == Watch::Bits;
        declaration.inexact && graph.info(id).numbers.floats().is_some_and(keeps_bits)
    };
    if declaration.means.is_none()
        || declaration.unfolded
        || info.is_pinned
        || head.standing != Standing::Free
        || !operands.iter().all(is_given)
        || graph.tensor(id).is_some()
        || may_differ()
    {
        return None;
    }
    let tensors = || operands.iter().filter_map(|&operand| graph.tensor(operand));
    let known = graph.facts(id).known;
    let results = shape::results(declaration, if declaration.is_value() { &known } else { ty });
    let spare = if declaration.folds.is_some() { u64::MAX } else { MAX_EXPANSION };
    let room = tensors().map(Tensor::byte_size).fold(spare, u64::saturating_add);
    let bytes = |ty: &Type| ty.element_count()?.checked_mul(ty.element().byte_width()? as u64);
    let holder = graph.library.dialect(*op)?.constant?;
    let stays_splat =
        declaration.elementwise && graph.library.op(holder).compact && tensors().all(Tensor::is_splat);
    if results.iter().filter_map(bytes).fold(0, u64::saturating_add) > room && !stays_splat && is_stored {
        return None;
    }

    let operands = graph.values(operands);
    let attributes = graph.attributes(id);
    let application = Application { attributes: &attributes, ..head.applied(&operands, results) };
    let holds = |clause| is_true(graph.library.apply(clause, application));
    (!is_stored || declaration.folds.is_none_or(holds)).then_some(())?;
    let folded = graph.library.evaluate(application)?;
    // Runtimes that round as they please also differ in how they overflow.
    let is_loose = declaration.folds.is_none()
        && graph.library.dialect(*op).is_some_and(|dialect| dialect.precision != Precision::Exact);
    let overflowed = |tensor: &Tensor| is_loose && tensor.is_suspect() && !tensor.is_finite();
    (!folded.iter().any(|tensor| tensor.is_poison() || overflowed(tensor))).then_some(folded)
}
