//! How the values of a module are used.

use rustc_hash::FxHashSet;

use super::{Library, attributes};
use crate::eval::Value;
use crate::ir::{Module, OpId, TypeKind, ValueId, ValueOwner};

/// How many ops before a test for NaN count as part of it, as in `sum(x * 0) == 0`.
const INSPECTED_DEPTH: usize = 3;

/// What the engine needs to know about the rest of the module.
#[derive(Default)]
pub struct Uses {
    /// By value: the number of uses.
    pub counts: Vec<u32>,
    /// By value: whether a block other than its own uses it.
    pub escapes: Vec<bool>,
    /// The float ops whose NaNs and infinities the program may be testing for.
    pub inspected: FxHashSet<OpId>,
}

impl Uses {
    /// Counts anew the uses of the results of all ops under `unit`.
    pub fn count(&mut self, module: &Module, unit: OpId, library: &Library) {
        self.counts.resize(module.value_count(), 0);
        self.escapes.resize(module.value_count(), false);
        let ops: Vec<OpId> = module.walk(unit).skip(1).collect();
        for result in ops.iter().flat_map(|&op| module[op].results()) {
            (self.counts[result.index()], self.escapes[result.index()]) = (0, false);
        }
        for &id in &ops {
            let op = &module[id];
            for &operand in &op.operands {
                if let ValueOwner::Op(owner) = *module.owner(operand) {
                    self.counts[operand.index()] += 1;
                    self.escapes[operand.index()] |= module[owner].parent() != op.parent();
                }
            }
            let declaration = library.declaration(op.name);
            let inspects = declaration.and_then(|declaration| {
                library.call(declaration.inspects?, &attributes::read(declaration, op)?.0)
            });
            if inspects == Some(Value::Bool(true)) {
                self.inspect(module, &op.operands, INSPECTED_DEPTH);
            }
        }
    }

    fn inspect(&mut self, module: &Module, values: &[ValueId], depth: usize) {
        let floats =
            values.iter().filter(|&&value| matches!(*module.ty(value).element(), TypeKind::Float(_)));
        for op in floats.filter_map(|&value| module.defining_op(value)) {
            self.inspected.insert(op);
            if depth > 1 {
                self.inspect(module, &module[op].operands[..module[op].operands.len().min(4)], depth - 1);
            }
        }
    }
}
