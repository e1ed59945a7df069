//! What is found out about the whole module before any window of it enters an e-graph.

mod batch;
mod bounds;
mod steps;

pub use batch::{Batch, FIXED_SHAPE};
use isomer_eval::Tensor;
use isomer_ir::{BlockId, Module, OpId, Type, TypeKind, ValueId, ValueOwner};
use isomer_lang::catalog::{self, Access, Place};
use isomer_lang::format::Implied;
use itertools::Itertools;
use rustc_hash::FxHashSet;
pub use steps::{Steps, Watch, holds_floats};

use crate::Library;

/// The bytes from which a shared constant may be too large to copy, so that the matched form must stay open.
pub const SHARED_WEIGHTS: u64 = 1024;

/// What the engine needs to know about the rest of the module.
#[derive(Default)]
pub struct Uses {
    /// By value: the number of uses.
    pub counts: Vec<u32>,
    /// By value: whether it is used outside its window.
    pub escapes: Vec<bool>,
    /// The ops whose bits later ones can see.
    pub steps: Steps,
    /// The extents that the program's user may resize.
    pub batch: Batch,
    /// The ops that stay as they are, as those do whose result another op updates in place.
    pub state: FxHashSet<OpId>,
    /// The weights that several functions hold, and that the file stores once.
    pub common_weights: FxHashSet<Tensor>,
    /// Of the values whose type leaves something open, those with a user that needs just that type.
    pub rigid: FxHashSet<ValueId>,
}

impl Uses {
    /// Counts anew the uses of the results of the ops under `unit`, but for those in isolated ops.
    pub fn count(&mut self, module: &Module, unit: OpId, library: &Library) {
        self.counts.resize(module.value_count(), 0);
        self.escapes.resize(module.value_count(), false);
        let (mut ops, mut owners) = (Vec::new(), vec![unit]);
        while let Some(owner) = owners.pop() {
            for argument in module.blocks_of(owner).flat_map(|block| &module[block].arguments) {
                self.counts[argument.index()] = 0;
            }
            for &id in module.blocks_of(owner).flat_map(|block| module[block].ops()) {
                let op = &module[id];
                op.results().for_each(|result| {
                    (self.counts[result.index()], self.escapes[result.index()]) = (0, false)
                });
                if !op.regions().is_empty() && !library.declaration(op.name).is_some_and(|op| op.isolated) {
                    owners.push(id);
                }
                ops.push(id);
            }
        }
        for id in ops {
            let op = &module[id];
            for &operand in &op.operands {
                self.counts[operand.index()] += 1;
                let ValueOwner::Op(owner) = *module.owner(operand) else { continue };
                self.escapes[operand.index()] |= module[owner].parent() != op.parent();
                if is_vague(module.ty(operand))
                    && !takes_refined_types(module, id, module[owner].dialect(), library)
                {
                    self.rigid.insert(operand);
                }
            }
            // A buffer or a pointer leads to memory. Any other value is told apart by the op that defines it.
            let by_position =
                |op: &catalog::Op| op.effects.iter().any(|it| matches!(it.place, Place::Position(_)));
            let is_reference = |value: ValueId| match *module.ty(value) {
                TypeKind::Opaque(_) => !library.declaration(op.name).is_some_and(by_position),
                ref other => matches!(other, TypeKind::MemRef { .. }),
            };
            let written = library.places(op, |access| access == Access::Writes).into_iter().flatten();
            let in_place = written.filter(|&it| op.operands.contains(&it) && !is_reference(it));
            self.state.extend(in_place.filter_map(|operand| module.defining_op(operand)));
        }
    }

    /// Whether every user of `value` would take one of a more refined type in its place.
    pub(crate) fn is_flexible(&self, module: &Module, value: ValueId) -> bool {
        is_vague(module.ty(value)) && !self.rigid.contains(&value)
    }

    /// Notes the weights that more than one function holds.
    pub fn find_common_weights(&mut self, module: &Module, library: &Library) {
        let weights = |&function: &OpId| {
            let results = module.walk(function).flat_map(|op| module[op].results());
            let constants = results.filter_map(|value| library.constant(module, value));
            constants.filter(|tensor| tensor.byte_size() > SHARED_WEIGHTS).unique()
        };
        let functions = module.blocks_of(module.root()).flat_map(|block| module[block].ops()).collect_vec();
        if functions.len() > 1 {
            self.common_weights = functions.into_iter().flat_map(weights).duplicates().collect();
        }
    }

    /// Notes the uses that cross between the windows of one block.
    pub fn separate(&mut self, module: &Module, windows: &[Window]) {
        let mut homes = vec![u32::MAX; module.value_count()];
        for (window, place) in windows.iter().zip(0..) {
            for op in window.ops.iter().map(|&op| &module[op]) {
                op.operands
                    .iter()
                    .for_each(|operand| self.escapes[operand.index()] |= homes[operand.index()] != place);
                op.results().for_each(|result| homes[result.index()] = place);
            }
        }
    }
}

/// Consecutive ops of a block, which share an e-graph.
pub struct Window {
    /// The block.
    pub block: BlockId,
    /// The ops.
    pub ops: Vec<OpId>,
    /// Whether they start the block.
    pub is_first: bool,
    /// How often a loop runs them. If that is more than once, the caller moves out of the loop what never changes.
    pub rounds: u32,
}

impl Window {
    /// All of a block.
    pub fn whole(module: &Module, block: BlockId) -> Self {
        Self { block, ops: module[block].ops().to_vec(), is_first: true, rounds: 1 }
    }
}

/// Whether another tensor type could say more.
fn is_vague(ty: Type) -> bool {
    matches!(*ty, TypeKind::Tensor { .. }) && ty.element_count().is_none()
}

/// An op of another dialect, or one that passes its operands on, may have to agree with a type somewhere else.
fn takes_refined_types(module: &Module, id: OpId, dialect: &str, library: &Library) -> bool {
    let op = &module[id];
    let ties_types = |op: &catalog::Op| {
        let mut implied = op.format.iter().flat_map(|format| &format.implied);
        op.rigid || implied.any(|(_, source)| matches!(source, Implied::From(..)))
    };
    op.dialect() == dialect
        && op.regions().is_empty()
        && op.parent().and_then(|block| module.last_op(block)) != Some(id)
        && !library.declaration(op.name).is_some_and(ties_types)
        && op.symbol_references().is_empty()
}
