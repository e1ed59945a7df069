//! A window's ops into the e-graph.

use egg::Id;
use isomer_ir::{self as ir, Dictionary, Module, Name, Type, TypeKind, ValueId, ValueOwner};
use isomer_lang::catalog::{self, Access};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::describe::{Described, Obstacle};
use super::{Saturator, legality};
use crate::graph::{Cause, Event, Graph, Head, Label, Loaded, Matched, Operands, Original, Site};
use crate::shape;
use crate::survey::{Uses, Watch, Window};

/// How many levels of ops from outside the block rules can see.
const OUTSIDE_DEPTH: usize = 3;

impl Saturator<'_> {
    /// Loads and saturates op by op. `None` if the block uses a value before defining it, as a graph region may.
    pub fn load(&mut self, module: &Module, window: &Window, uses: &Uses) -> Option<Loaded> {
        let mut loader = Loader::new(self, module, window, uses);
        for (place, &op) in window.ops.iter().enumerate() {
            loader.site.position += 1;
            let node = match loader.describe(op, true) {
                Ok(described) => Some(loader.node(op, place, described)?),
                Err(obstacle) => loader.skeleton(op, obstacle).map(|()| None)?,
            };
            loader.loaded.ops.push(node);
            if node.is_none_or(|node| loader.saturator.graph.has_effects(node)) {
                loader.site.barrier = loader.site.position;
            }
        }
        Some(loader.finish())
    }
}

pub(super) struct Loader<'l, 'g> {
    pub saturator: &'l mut Saturator<'g>,
    pub module: &'l Module,
    pub uses: &'l Uses,
    pub loaded: Loaded,
    pub site: Site,
    /// Most ops are spelt like an earlier one, so their attributes need no second reading.
    pub heads: FxHashMap<(Name, [&'l Dictionary; 2], Type, Watch), u32>,
    window: &'l Window,
}

impl<'l, 'g> Loader<'l, 'g> {
    pub fn new(
        saturator: &'l mut Saturator<'g>,
        module: &'l Module,
        window: &'l Window,
        uses: &'l Uses,
    ) -> Self {
        let count = window.ops.len();
        saturator.graph.nodes.reserve(2 * count);
        saturator.graph.egraph.analysis.facts.reserve(2 * count);
        saturator.graph.has_open_batch = uses.batch.is_open();
        let values = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let loaded = Loaded { ops: Vec::with_capacity(count), values, ..Loaded::default() };
        let (site, heads) = Default::default();
        Self { saturator, module, window, uses, loaded, site, heads }
    }

    pub fn finish(mut self) -> Loaded {
        self.saturator.merge_congruent();
        self.loaded.roots.extend(self.saturator.graph.needed_effects());
        self.loaded.rounds = self.window.rounds;
        if self.window.rounds > 1 {
            let is_outer = |value| self.module.block_of(value) != Some(self.window.block);
            let outer = self.loaded.values.iter().filter(|&(&value, _)| is_outer(value));
            self.loaded.invariants = outer.map(|(_, &node)| node).collect();
        }
        self.loaded
    }

    fn skeleton(&mut self, id: ir::OpId, obstacle: Obstacle) -> Option<()> {
        self.note_obstacle(id, obstacle);
        for &operand in &self.module[id].operands {
            let root = self.operand(operand)?;
            self.loaded.roots.push(root);
        }
        self.module[id].results().for_each(|result| self.give(result, self.site.position + 1));
        self.note_effects(id, None);
        Some(())
    }

    /// Adds the op at this place in the window, and saturates.
    pub fn node(&mut self, id: ir::OpId, place: usize, described: Described) -> Option<Id> {
        let (module, op) = (self.module, &self.module[id]);
        let captures = if let Described::Head(_, captures) = &described { &captures[..] } else { &[] };
        let mut operands = Operands::new();
        for &operand in op.operands.iter().chain(captures) {
            operands.push(self.operand(operand)?);
        }
        self.saturator.fund(&operands);
        let first_operand = operands.first().copied();
        let (node, is_new, results) = self.add(id, described, operands);
        let graph = &mut self.saturator.graph;
        let is_swapped = |first| !graph.are_same(first, graph.node(node).operands[0]);
        if !is_new && graph.node(node).commutes && first_operand.is_some_and(is_swapped) {
            let swapped = Matched { swapped: true, ..Matched::plain(node) };
            self.loaded.firings.push(graph.provenance.record(Cause::Swap, &[swapped]));
        }
        let is_first = *graph.info_mut(node).original.get_or_insert(Original::Here(id)) == Original::Here(id);
        let admit = |graph: &mut Graph| {
            results.iter().map(|&(result, _)| result).chain([node]).for_each(|it| legality::admit(graph, it))
        };
        let must_go = graph.must_go(node);
        if graph.rules.target.is_some() && !must_go {
            admit(graph);
        }
        for (value, &(result, _)) in op.results().zip(&results) {
            graph.facts_mut(result).uses += self.uses.counts[value.index()];
            self.loaded.values.insert(value, result);
        }
        let is_flexible =
            op.results().len() == 1 && op.results().all(|value| self.uses.is_flexible(module, value));
        graph.info_mut(node).is_flexible = is_flexible;
        if graph.has_effects(node) {
            self.note_effects(id, Some(node));
        }
        let counts = &self.uses.counts;
        self.saturator.lowering(node, |saturator| {
            if is_new {
                saturator.normalize(node);
            }
            for (value, &(result, is_new)) in op.results().zip(&results) {
                if counts[value.index()] > 1 || !(is_new || is_first) {
                    saturator.graph.facts_mut(result).shared = true;
                }
                if is_new && result != node {
                    saturator.normalize(result);
                }
            }
            saturator.saturate();
        });
        // Should it have to stay, its users can still be lowered.
        if must_go {
            admit(&mut self.saturator.graph);
        }
        for (value, (mut result, _)) in op.results().zip(results) {
            let graph = &mut self.saturator.graph;
            if let Some(&(refined, firing)) = graph.refinements.get(&node).filter(|_| is_flexible) {
                graph.facts_mut(refined).uses += self.uses.counts[value.index()];
                graph.facts_mut(refined).shared |= graph.facts(result).shared;
                self.loaded.values.insert(value, refined);
                self.loaded.firings.push(firing);
                result = refined;
            }
            if self.uses.escapes[value.index()] {
                self.loaded.roots.push(result);
                self.loaded.escaping.push((place as u32 + 1, value));
            }
        }
        self.saturator.graph.info_mut(node).is_flexible = false;
        Some(node)
    }

    /// Notes what an op does to memory, if a pattern may care.
    fn note_effects(&mut self, id: ir::OpId, node: Option<Id>) {
        let (module, graph) = (self.module, &mut self.saturator.graph);
        let library = graph.library;
        // Before the first op that a pattern names, only allocations matter.
        let allocates = |op: &catalog::Op| op.effects.iter().any(|effect| effect.access == Access::Allocates);
        let matters = node.is_some()
            || !graph.effects.events.is_empty()
            || library.declaration(module[id].name).is_some_and(allocates);
        if !matters || library.is_wholly_pure(module, id) {
            return;
        }
        let is_needed = !library.is_removable(module, id);
        let is_simple = module.children(id).all(|inner| library.is_wholly_pure(module, inner));
        let places = |counts: fn(Access) -> bool| -> Option<Vec<Id>> {
            let values = library.places(&module[id], counts).filter(|_| is_simple)?;
            values.iter().map(|value| self.loaded.values.get(value).copied()).collect()
        };
        let results = || module[id].results().map(|result| self.loaded.values[&result]);
        let allocated = places(|access| access == Access::Allocates).unwrap_or_default();
        graph.effects.events.push(Event {
            op: id,
            position: self.site.position,
            node,
            is_needed,
            changes: if is_needed {
                places(|it| matches!(it, Access::Writes | Access::Frees))
            } else {
                Some(Vec::new())
            },
            touches: places(|_| true),
            allocates: results().filter(|result| allocated.contains(result)).collect(),
        });
    }

    /// The op's node, whether that is new, and the same for each result.
    fn add(
        &mut self,
        source: ir::OpId,
        described: Described,
        operands: Operands,
    ) -> (Id, bool, SmallVec<[(Id, bool); 1]>) {
        let graph = &mut self.saturator.graph;
        let head = match described {
            Described::Head(head, _) => head,
            Described::Constant(constant, holder) => {
                let is_common = self.uses.common_weights.contains(&constant.tensor);
                let added = graph.add_constant(constant, holder, self.site);
                if is_common {
                    (graph.facts_mut(added.0).shared, graph.info_mut(added.0).is_borrowed) = (true, true);
                }
                return (added.0, added.1, SmallVec::from_buf([added]));
            }
        };
        let &Head { op, ty, .. } = graph.head(head).0;
        let (declaration, module) = (graph.library.op(op), self.module);
        let is_single = declaration.is_value();
        let written: &SmallVec<[Type; 1]> =
            &module[source].results().map(|result| self.uses.batch.ty(module, result)).collect();

        let has_result_type = |&operand: &Id| graph.facts(operand).known == written[0];
        let inferred = if declaration.elementwise
            && declaration.result_type.is_none()
            && operands.iter().all(has_result_type)
        {
            Some(SmallVec::from_slice(written))
        } else {
            let inferred = graph.library.infer(graph.head(head).0.applied(&graph.values(&operands), written));
            inferred.filter(|inferred| inferred.len() == written.len())
        };
        let known = |index: usize| shape::refine(written[index], inferred.as_ref().unwrap_or(written)[index]);
        // An op that does more than its declaration says, such as rescaling, must not be taken for that op.
        let is_regular = written.iter().enumerate().all(|(index, written)| match &inferred {
            Some(inferred) => inferred[index].element() == written.element(),
            None => !matches!(*written.element(), TypeKind::Quantized(_)),
        });

        let (node, is_new) =
            self.saturator.add_op(head, operands, if is_single { known(0) } else { ty }, self.site);
        let graph = &mut self.saturator.graph;
        let is_frozen = || {
            graph
                .head(head)
                .0
                .discardable
                .entries()
                .iter()
                .any(|(name, _)| graph.library.catalog().freezes(name))
        };
        if is_new && (!is_regular || (graph.info(node).is_pinned && (!is_single || is_frozen()))) {
            graph.info_mut(node).hide();
        }
        if is_single {
            return (node, is_new, SmallVec::from_buf([(node, is_new)]));
        }
        let result = |(index, value)| {
            self.saturator.add_result(node, index, module.ty(value), known(index), self.site)
        };
        (node, is_new, module[source].results().enumerate().map(result).collect())
    }

    /// Makes `value` a leaf.
    pub fn give(&mut self, value: ValueId, ready: u32) {
        let given = self.given(value, ready);
        self.loaded.values.insert(value, given);
    }

    fn given(&mut self, value: ValueId, ready: u32) -> Id {
        let (ty, known) = (self.module.ty(value), self.uses.batch.ty(self.module, value));
        let given = self.saturator.graph.add_given(value, ty, known, ready);
        self.saturator.graph.facts_mut(given).uses =
            self.uses.counts.get(value.index()).copied().unwrap_or(1);
        given
    }

    /// `None` if the block defines it later.
    pub fn operand(&mut self, value: ValueId) -> Option<Id> {
        self.value(value, OUTSIDE_DEPTH)
    }

    fn value(&mut self, value: ValueId, depth: usize) -> Option<Id> {
        if let Some(&node) = self.loaded.values.get(&value) {
            return Some(node);
        }
        let node = match *self.module.owner(value) {
            ValueOwner::Op(op)
                if self.window.is_first && self.module[op].parent() == Some(self.window.block) =>
            {
                return None;
            }
            ValueOwner::Op(op) => self.outside(value, op, depth),
            ValueOwner::Block(..) => self.given(value, 0),
        };
        self.loaded.values.insert(value, node);
        self.loaded.outer.push(value);
        Some(node)
    }

    /// A value from an op outside the window is free to use, and rules see how it was computed.
    fn outside(&mut self, value: ValueId, op: ir::OpId, depth: usize) -> Id {
        let source = &self.module[op];
        let site = std::mem::take(&mut self.site);
        let is_wanted = source.results().len() == 1 && (depth > 0 || source.operands.is_empty());
        let node = self.describe(op, false).ok().filter(|_| is_wanted).and_then(|described| {
            let operands = source.operands.iter().map(|&operand| self.value(operand, depth - 1));
            let operands = operands.collect::<Option<_>>()?;
            let (node, is_new, _) = self.add(op, described, operands);
            Some((node, is_new))
        });
        self.site = site;

        let graph = &mut self.saturator.graph;
        if let Some((node, _)) =
            node.filter(|&(node, _)| matches!(graph.node(node).label, Label::Constant(_)))
        {
            let info = graph.info_mut(node);
            if info.original.is_none() {
                info.original = Some(Original::Outside(value));
                info.is_borrowed |= depth < OUTSIDE_DEPTH || self.uses.counts.get(value.index()) != Some(&1);
                self.loaded.adopted.extend((!info.is_borrowed).then_some(node));
            }
            return node;
        }
        let given = self.given(value, 0);
        let graph = &mut self.saturator.graph;
        if let Some((node, true)) = node.filter(|&(node, _)| graph.facts(node).ty == graph.facts(given).ty) {
            let info = graph.info_mut(node);
            info.state = info.state.outside();
            graph.facts_mut(node).shared = true;
            graph.egraph.union(node, given);
            graph.provenance.unions.push((node, given, None));
        }
        given
    }
}
