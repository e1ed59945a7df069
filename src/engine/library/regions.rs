//! What a declaration tells about an op's regions.

use super::{Application, Library};
use crate::engine::attributes;
use crate::eval::{Operand, Tensor, Value};
use crate::ir::{Module, Op, RegionId, ValueId};

impl Library {
    /// The one region that `op` runs, if its `runs` clause can tell from the operands that are constants.
    pub(crate) fn region_that_runs(&self, module: &Module, op: &Op) -> Option<RegionId> {
        let id = self.find_op(op.name)?;
        let clause = self.op(id).runs.filter(|_| self.op(id).takes(op.operands.len()))?;
        let (attributes, _) = attributes::read(self.op(id), op)?;
        let operand = |&value: &ValueId| Value::Operand(self.operand(module, value));
        let operands: Vec<Value> = op.operands.iter().map(operand).collect();
        let application = Application { op: id, operands: &operands, attributes: &attributes, results: None };
        let place = usize::try_from(self.apply(clause, application)?.int()?).unwrap_or(usize::MAX);
        op.regions().get(place).or(op.regions().last()).copied()
    }

    /// A value of the IR as clauses see it.
    pub(crate) fn operand(&self, module: &Module, value: ValueId) -> Operand {
        Operand {
            constant: self.constant(module, value),
            ..Operand::new(value.index() as u32, module.ty(value))
        }
    }

    fn constant(&self, module: &Module, value: ValueId) -> Option<Tensor> {
        let op = &module[module.defining_op(value)?];
        let declaration = self.declaration(op.name).filter(|declaration| declaration.constant)?;
        Tensor::from_attribute(op.attribute(&declaration.attributes[0].name)?)
    }
}
