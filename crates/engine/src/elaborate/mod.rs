//! The chosen program back into IR. Ops that stay keep their place, and a new op takes that of the op it replaces.

mod location;

use std::sync::Arc;

use egg::Id;
use isomer_ir::{Fragment, Module, Op, OpId, Type, ValueId};
use isomer_lang::catalog::{RESULT, SEQUENCE};
use itertools::Itertools;
pub use location::location;
use smallvec::SmallVec;

use crate::extract::Program;
use crate::graph::{Graph, Head, Label, Loaded, Original, Standing};
use crate::library::regions;
use crate::shape;
use crate::survey::Window;

/// New contents for a window. It is made from a shared module, so that functions can be optimized in parallel.
pub struct Edit {
    ops: Vec<Placed>,
    new_ops: Vec<NewOp>,
    replaced: Vec<(ValueId, Source)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Placed {
    Old(OpId),
    /// A place in [`Edit::new_ops`].
    New(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Value(ValueId),
    Result(Placed, u32),
}

struct NewOp {
    op: Op,
    /// And then the captures of its regions.
    operands: SmallVec<[Source; 3]>,
    bodies: Vec<(Arc<Fragment>, usize)>,
    types: SmallVec<[Type; 1]>,
}

impl Edit {
    pub(crate) fn has_new_regions(&self) -> bool {
        self.new_ops.iter().any(|op| !op.bodies.is_empty())
    }

    /// The values of the input that it gives a new use.
    pub fn used_values(&self) -> impl Iterator<Item = ValueId> {
        let operands = self.new_ops.iter().flat_map(|op| &op.operands);
        operands.chain(self.replaced.iter().map(|(_, new)| new)).filter_map(|source| match *source {
            Source::Value(value) => Some(value),
            Source::Result(..) => None,
        })
    }

    /// Changes the window's ops, and returns each value that is gone with the one to use in its place.
    pub fn apply(self, module: &mut Module, window: &mut Window) -> Vec<(ValueId, ValueId)> {
        let mut created: Vec<OpId> = Vec::with_capacity(self.new_ops.len());
        let op = |created: &[OpId], placed| match placed {
            Placed::Old(op) => op,
            Placed::New(place) => created[place as usize],
        };
        let value = |module: &Module, created: &[OpId], source| match source {
            Source::Value(value) => value,
            Source::Result(placed, index) => result(module, op(created, placed), index),
        };
        for NewOp { mut op, operands, bodies, types } in self.new_ops {
            op.operands = operands.into_iter().map(|source| value(module, &created, source)).collect();
            let op = *created.push_mut(module.add_op(op, &types));
            regions::add_bodies(module, op, &bodies);
        }
        window.ops = self.ops.into_iter().map(|placed| op(&created, placed)).collect();
        self.replaced.into_iter().map(|(old, new)| (old, value(module, &created, new))).collect()
    }
}

fn result(module: &Module, op: OpId, index: u32) -> ValueId {
    module[op].results().nth(index as usize).expect("a projection names a result that exists")
}

/// `None` if the window stays as it is.
pub fn elaborate(
    graph: &Graph,
    module: &Module,
    ops: &[OpId],
    loaded: &Loaded,
    program: &Program,
) -> Option<Edit> {
    let edit = Edit { ops: Vec::with_capacity(ops.len()), new_ops: Vec::new(), replaced: Vec::new() };
    let emitted = vec![None; graph.nodes.len()];
    let mut emitter = Emitter { graph, module, loaded, program, edit, emitted, pending: Vec::new() };
    let (mut escaping, mut effects) = (loaded.escaping.iter().peekable(), effects(graph, program).peekable());
    for ((&op, node), position) in ops.iter().zip(&loaded.ops).zip(1..) {
        match node {
            None => {
                module[op].operands.iter().for_each(|operand| emitter.emit(loaded.values[operand]));
                emitter.edit.ops.push(Placed::Old(op));
            }
            Some(node) => {
                // If a later op of the input computes the class, that op keeps its place.
                let chosen =
                    program.choice(graph.egraph.find(*node)).map(|chosen| graph.info(chosen).original);
                if matches!(chosen, Some(None)) || chosen == Some(Some(Original::Here(op))) {
                    emitter.emit(*node);
                }
            }
        }
        while let Some((_, effect)) = effects.next_if(|(point, _)| point[0] == position) {
            emitter.emit(effect);
        }
        while let Some((_, value)) = escaping.next_if(|(defined_at, _)| *defined_at == position) {
            emitter.emit(loaded.values[value]);
        }
    }

    let Emitter { mut edit, emitted, .. } = emitter;
    let mut replace = |value: ValueId| {
        let new = match emitted[usize::from(graph.egraph.find(loaded.values[&value]))] {
            Some(Source::Result(Placed::Old(op), index)) => Some(Source::Value(result(module, op, index))),
            other => other,
        };
        edit.replaced.extend(new.filter(|&new| new != Source::Value(value)).map(|new| (value, new)));
    };
    // An op that stays was loaded through these values, so it finds its operands among their replacements.
    let in_graph = ops.iter().zip(&loaded.ops).filter(|(_, node)| node.is_some());
    in_graph.flat_map(|(&op, _)| module[op].results()).for_each(&mut replace);
    let is_same = edit.replaced.is_empty() && edit.new_ops.is_empty() && edit.ops.len() == ops.len();
    (!is_same).then_some(edit)
}

/// The nodes with effects that the program has, each with its point, in the order in which they run.
fn effects<'g>(graph: &'g Graph, program: &Program) -> impl Iterator<Item = (&'g [u32], Id)> {
    let point = |node: Id| match &graph.head_of(node).0.standing {
        Standing::Effect(point) => Some((&point[..], node)),
        _ => None,
    };
    let ops = graph.ids().filter(|&node| graph.op(node).is_some() && graph.info(node).ready > 0);
    ops.filter(|&node| program.choice(graph.egraph.find(node)) == Some(node)).filter_map(point).sorted()
}

struct Emitter<'e> {
    graph: &'e Graph<'e>,
    module: &'e Module,
    loaded: &'e Loaded,
    program: &'e Program,
    edit: Edit,
    /// By class.
    emitted: Vec<Option<Source>>,
    pending: Vec<Id>,
}

impl Emitter<'_> {
    fn source(&self, class: Id) -> Option<Source> {
        self.emitted[usize::from(self.graph.egraph.find(class))]
    }

    /// Emits a class that the program needs, after its operands.
    fn emit(&mut self, class: Id) {
        self.pending.push(class);
        while let Some(class) = self.pending.pop() {
            let class = self.graph.egraph.find(class);
            let (None, Some(node)) = (self.source(class), self.program.choice(class)) else { continue };
            let operands = &self.graph.node(node).operands;
            match operands.iter().map(|&operand| self.source(operand)).collect::<Option<_>>() {
                Some(sources) => self.emitted[usize::from(class)] = Some(self.place(node, sources)),
                None => {
                    self.pending.push(class);
                    self.pending.extend(operands.iter().rev());
                }
            }
        }
    }

    /// Whether the node is declared `constant_last`, and `first` would break that.
    fn must_swap(&self, id: Id, first: impl FnOnce() -> Id) -> bool {
        let (graph, node) = (self.graph, self.graph.node(id));
        let is_constant = |class: Id| graph.tensor(class).is_some() || graph.facts(class).is_constant_like;
        matches!(node.label, Label::Op(op, _) if node.commutes && graph.library.op(op).constant_last)
            && is_constant(first())
            && !node.operands.iter().copied().all(is_constant)
    }

    fn pick(&self, id: Id, head: &Head, whole: Source) -> Source {
        let (graph, index) = (self.graph, head.attributes[0].int().unwrap_or_default() as usize);
        let chosen = self.program.choice(graph.egraph.find(graph.node(id).operands[0]));
        match (chosen.filter(|&whole| graph.op(whole) == Some(SEQUENCE)), whole) {
            (Some(sequence), _) => {
                let effects = graph.head_of(sequence).0.attributes[0].int().unwrap_or_default() as usize;
                self.source(graph.node(sequence).operands[effects + index]).expect("its operands come first")
            }
            (None, Source::Result(op, _)) => Source::Result(op, index as u32),
            (None, Source::Value(_)) => unreachable!("results are picked from an op"),
        }
    }

    fn place(&mut self, id: Id, mut operands: SmallVec<[Source; 3]>) -> Source {
        let (graph, library) = (self.graph, self.graph.library);
        let stays = |op: OpId| !self.must_swap(id, || self.loaded.values[&self.module[op].operands[0]]);
        if self.must_swap(id, || graph.node(id).operands[0]) {
            operands.swap(0, 1);
        }
        let constant_attributes;
        let (op, attributes, discardable, ty) = match (graph.node(id).label, graph.info(id).original) {
            (Label::Given(value), _) | (_, Some(Original::Outside(value))) => return Source::Value(value),
            (_, Some(Original::Here(op))) if stays(op) => {
                self.edit.ops.push(Placed::Old(op));
                return Source::Result(Placed::Old(op), 0);
            }
            (Label::Op(RESULT, head), _) => return self.pick(id, graph.head(head).0, operands[0]),
            // It is no op, and has no value but through the picks of its results.
            (Label::Op(SEQUENCE, _), _) => return Source::Value(ValueId::PENDING),
            (Label::Op(op, head), _) => {
                let head = graph.head(head).0;
                (op, &head.attributes, &head.discardable, head.ty)
            }
            (Label::Constant(constant), _) => {
                let (constant, &op) = graph.constant(constant);
                constant_attributes = library.constant_attributes(op, &constant.tensor);
                (op, &constant_attributes, &constant.discardable, constant.ty)
            }
        };
        let (types, bodies) =
            (shape::results(library.op(op), &ty).into(), regions::bodies(library.op(op), attributes));
        let count = operands.len() - bodies.iter().map(|(_, captures)| captures).sum::<usize>();
        let mut op = library.new_op(op, count, attributes, location(graph, self.module, id));
        op.attributes = discardable.clone();
        let placed = Placed::New(self.edit.new_ops.len() as u32);
        self.edit.new_ops.push(NewOp { op, operands, bodies, types });
        self.edit.ops.push(placed);
        Source::Result(placed, 0)
    }
}
