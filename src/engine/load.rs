//! A block's pure ops into the e-graph.

use egg::Id;
use isomer_lang::catalog::OpId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Constant, Graph, Head, Label, Operands, Original, Site, State};
use super::matcher::Matched;
use super::{Application, Uses, attributes, shape};
use crate::eval::Value;
use crate::ir::{self, BlockId, Dictionary, Module, Type, TypeKind, ValueId, ValueOwner};

/// How many levels of ops from outside the block rules can see.
const OUTSIDE_DEPTH: usize = 3;

/// A block, in terms of the e-graph.
pub struct Loaded {
    pub block: BlockId,
    /// For each op: its node, or `None` if it is part of the skeleton.
    pub ops: Vec<Option<Id>>,
    /// The node of each value that the block defines or uses.
    pub values: FxHashMap<ValueId, Id>,
    /// What the skeleton and other blocks use.
    pub roots: Vec<Id>,
    /// The values that other blocks use, with the positions of their ops.
    pub escaping: Vec<(u32, ValueId)>,
    /// Ops that were merged with an earlier one only by swapping operands.
    pub swapped: Vec<u32>,
}

/// Loads and saturates op by op. `None` if the block uses a value before defining it, as a graph region may.
pub fn load(graph: &mut Graph, module: &Module, block: BlockId, uses: &Uses) -> Option<Loaded> {
    let ops = module[block].ops();
    let values = FxHashMap::with_capacity_and_hasher(ops.len(), Default::default());
    let loaded = Loaded {
        block,
        ops: Vec::with_capacity(ops.len()),
        values,
        roots: vec![],
        escaping: vec![],
        swapped: vec![],
    };
    let mut loader = Loader { graph, module, uses, loaded, site: Site::default() };
    for &op in ops {
        loader.site.position += 1;
        loader.op(op)?;
    }
    Some(loader.loaded)
}

struct Loader<'l, 'g> {
    graph: &'l mut Graph<'g>,
    module: &'l Module,
    uses: &'l Uses,
    loaded: Loaded,
    site: Site,
}

/// A pure op that the library fully describes.
struct Described {
    op: OpId,
    attributes: Vec<Value>,
    discardable: Dictionary,
    is_inspected: bool,
}

impl Loader<'_, '_> {
    fn op(&mut self, id: ir::OpId) -> Option<()> {
        let op = &self.module[id];
        let operands: Operands =
            op.operands.iter().map(|&operand| self.value(operand, OUTSIDE_DEPTH)).collect::<Option<_>>()?;
        let Some(described) = self.describe(id) else {
            self.site.barrier = self.site.position;
            self.loaded.roots.extend(operands);
            self.loaded.ops.push(None);
            for result in op.results() {
                let given = self.graph.add_given(result, self.module.ty(result), self.site.position + 1);
                self.loaded.values.insert(result, given);
            }
            return Some(());
        };

        self.graph.fund();
        let first_operand = operands.first().copied();
        let (node, is_new, results) = self.add(op, described, operands);
        self.loaded.ops.push(Some(node));
        if !is_new && self.graph.node(node).commutes {
            self.note_swap(node, first_operand);
        }
        self.graph.info_mut(node).original.get_or_insert(Original::Here(id));
        if is_new {
            self.graph.normalize(node);
        }
        for (value, (result, is_new)) in op.results().zip(results) {
            let is_shared = self.uses.counts[value.index()] > 1
                || (!is_new && self.graph.info(node).original != Some(Original::Here(id)));
            self.graph.egraph[result].data.shared |= is_shared;
            if is_new && result != node {
                self.graph.normalize(result);
            }
            self.loaded.values.insert(value, result);
            if self.uses.escapes[value.index()] {
                self.loaded.roots.push(result);
                self.loaded.escaping.push((self.site.position, value));
            }
        }
        self.graph.saturate();
        Some(())
    }

    fn note_swap(&mut self, node: Id, first_operand: Option<Id>) {
        let graph = &mut *self.graph;
        if first_operand.map(|first| graph.egraph.find(first))
            != Some(graph.egraph.find(graph.node(node).operands[0]))
        {
            self.loaded.swapped.push(graph.provenance.record_swap(Matched {
                id: node,
                swapped: true,
                regrouped: false,
            }));
        }
    }

    fn describe(&self, source: ir::OpId) -> Option<Described> {
        let op = &self.module[source];
        let id = self.graph.library.find_op(op.name)?;
        let declaration = self.graph.library.op(id);
        let results = op.results().len();
        let has_its_results = if declaration.has_one_result() { results == 1 } else { results > 0 };
        let is_plain = op.regions().is_empty() && op.successors.is_empty();
        (self.graph.library.is_pure(op)
            && is_plain
            && has_its_results
            && declaration.takes(op.operands.len()))
        .then_some(())?;
        let (attributes, discardable) = attributes::read(declaration, op)?;
        Some(Described {
            op: id,
            attributes,
            discardable,
            is_inspected: self.uses.inspected.contains(&source),
        })
    }

    /// The op's node, whether that is new, and the same for each result.
    fn add(
        &mut self,
        source: &ir::Op,
        described: Described,
        operands: Operands,
    ) -> (Id, bool, SmallVec<[(Id, bool); 1]>) {
        let Described { op, attributes, discardable, is_inspected } = described;
        let graph = &mut *self.graph;
        let declaration = graph.library.op(op);
        let written: SmallVec<[Type; 1]> = source.results().map(|result| self.module.ty(result)).collect();
        if let (true, Some(Value::Tensor(tensor))) = (declaration.constant, attributes.first())
            && shape::agreement(written[0], tensor.ty()) != shape::Agreement::Never
        {
            let added = graph.add_constant(
                Constant { tensor: tensor.clone(), ty: written[0], discardable },
                op,
                self.site,
            );
            return (added.0, added.1, SmallVec::from_buf([added]));
        }

        let values: SmallVec<[Value; 4]> = operands.iter().map(|&operand| graph.value(operand)).collect();
        let inferred = graph.library.infer(Application {
            op,
            operands: &values,
            attributes: &attributes,
            results: Some(&written),
        });
        let inferred = inferred.filter(|inferred| inferred.len() == written.len());
        let known = |index: usize| {
            inferred
                .as_ref()
                .map_or(written[index], |inferred| shape::refine(written[index], inferred[index]))
        };
        // An op that does more than its declaration says, such as rescaling, must not be taken for that op.
        let is_regular = written.iter().enumerate().all(|(index, written)| match &inferred {
            Some(inferred) => inferred[index].element() == written.element(),
            None => !matches!(*written.element(), TypeKind::Quantized(_)),
        });

        let is_single = declaration.has_one_result();
        let ty = if is_single { written[0] } else { Type::new(TypeKind::Tuple(written.as_slice().into())) };
        let head = graph.intern_head(Head { op, attributes, discardable, ty, is_inspected });
        let (node, is_new) = graph.add_op(head, operands, if is_single { known(0) } else { ty }, self.site);
        if is_new && !is_regular {
            graph.info_mut(node).state = State::Hidden;
        }
        let result = |index| {
            if is_single {
                (node, is_new)
            } else {
                graph.add_result(node, index, written[index], known(index), self.site)
            }
        };
        (node, is_new, (0..written.len()).map(result).collect())
    }

    fn value(&mut self, value: ValueId, depth: usize) -> Option<Id> {
        if let Some(&node) = self.loaded.values.get(&value) {
            return Some(node);
        }
        let node = match *self.module.owner(value) {
            ValueOwner::Op(op) if self.module[op].parent() == Some(self.loaded.block) => return None,
            ValueOwner::Op(op) => self.outside(value, op, depth),
            ValueOwner::Block(..) => self.graph.add_given(value, self.module.ty(value), 0),
        };
        self.loaded.values.insert(value, node);
        Some(node)
    }

    /// A value from an op in another block is free to use, and rules see how it was computed.
    fn outside(&mut self, value: ValueId, op: ir::OpId, depth: usize) -> Id {
        let source = &self.module[op];
        let site = std::mem::take(&mut self.site);
        let is_wanted = source.results().len() == 1 && (depth > 0 || source.operands.is_empty());
        let node = self.describe(op).filter(|_| is_wanted).and_then(|described| {
            let operands = source
                .operands
                .iter()
                .map(|&operand| self.value(operand, depth - 1))
                .collect::<Option<_>>()?;
            let (node, is_new, _) = self.add(source, described, operands);
            Some((node, is_new))
        });
        self.site = site;

        let graph = &mut *self.graph;
        if let Some((node, _)) =
            node.filter(|&(node, _)| matches!(graph.node(node).label, Label::Constant(_)))
        {
            graph.info_mut(node).original.get_or_insert(Original::Outside(value));
            return node;
        }
        let given = graph.add_given(value, self.module.ty(value), 0);
        if let Some((node, true)) = node.filter(|&(node, _)| graph.facts(node).ty == graph.facts(given).ty) {
            let info = graph.info_mut(node);
            info.state = if info.state == State::Open { State::Outside } else { State::Dead };
            graph.egraph[node].data.shared = true;
            graph.egraph.union(node, given);
            graph.provenance.unions.push((node, given, None));
        }
        given
    }
}
