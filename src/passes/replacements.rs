//! Values that are gone, each with the one that takes its place.

use std::cell::Cell;

use isomer_ir::{Module, OpId, ValueId};

/// A module has no use lists, so a pass gathers its replacements and applies them in one walk.
#[derive(Default)]
pub struct Replacements(Vec<Cell<Option<ValueId>>>);

impl Replacements {
    pub fn extend(&mut self, pairs: impl IntoIterator<Item = (ValueId, ValueId)>) {
        for (old, new) in pairs {
            self.0.resize(self.0.len().max(old.index() + 1), Cell::new(None));
            self.0[old.index()].set(Some(new));
        }
    }

    /// Follows replacements to their end, and shortens the way for next time.
    pub fn resolve(&self, mut value: ValueId) -> ValueId {
        let mut end = value;
        while let Some(next) = self.0.get(end.index()).and_then(Cell::get) {
            end = next;
        }
        while value != end {
            value = self.0[value.index()].replace(Some(end)).unwrap_or(end);
        }
        end
    }

    /// Updates the uses by `ops`, and by the ops in their regions.
    pub fn update_ops(&self, module: &mut Module, ops: &[OpId]) {
        for &op in ops {
            if module[op].regions().is_empty() {
                module[op].operands.iter_mut().for_each(|operand| *operand = self.resolve(*operand));
            } else {
                self.update(module, op);
            }
        }
    }

    /// Updates every use under `root`.
    pub fn update(&self, module: &mut Module, root: OpId) {
        module.replace_uses(root, |value| self.resolve(value));
    }
}
