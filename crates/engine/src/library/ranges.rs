//! What `range` clauses tell about the results of ops.

use isomer_eval::{Operand, Range, Value, builtins};

use super::{Application, Library};

impl Library {
    /// Bounds on the one result of an op. It may be NaN wherever an operand may not be finite.
    pub fn range(&self, application: Application) -> Range {
        let stated = || {
            let &[ty] = application.results? else { return None };
            matches!(*ty.element(), isomer_ir::TypeKind::Float(_)).then_some(())?;
            Range::stated(&self.apply(self.op(application.op).range?, application)?, ty)
        };
        match stated() {
            Some(range) if application.operands.iter().all(is_finite) => range,
            stated => stated.map_or(Range::ANY, Range::or_nan),
        }
    }

    /// A replacement as a value with its range, unless a step of it may not be finite.
    pub(crate) fn if_finite(&self, value: &Value) -> Option<Value> {
        let Value::Term(term, index) = value else { return is_finite(value).then(|| value.clone()) };
        let operands: Vec<Value> =
            term.operands.iter().map(|it| self.if_finite(it)).collect::<Option<_>>()?;
        let application = Application { operands: &operands, ..Application::from(&**term) };
        let result =
            Operand { range: self.range(application), ..Operand::new(0, term.types[*index as usize]) };
        Some(Value::Operand(result)).filter(is_finite)
    }
}

pub fn is_finite(value: &Value) -> bool {
    crate::runtime::is_true(builtins::is_finite(value))
}
