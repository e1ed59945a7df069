//! Evaluating the expressions of a program that was loaded at run time.

use isomer_eval::{Value, operators};
use isomer_lang::Program;
use isomer_lang::catalog::FunctionId;
use isomer_lang::evaluate::Evaluator;
use isomer_lang::program::{Expr, ExprKind, Operator};

use super::{Library, Native, attributes};
use crate::runtime;

/// Checked rule files, with the Rust behind them.
pub struct Source {
    pub program: Program,
    /// For each function that is `extern`.
    pub natives: Vec<Option<Native>>,
}

/// Evaluates expressions on the values that rules compute with.
#[derive(Clone, Copy)]
pub struct Interpreter<'a> {
    pub(super) library: &'a Library,
    pub(super) source: &'a Source,
}

impl Interpreter<'_> {
    /// Calls an `extern fn`.
    pub fn native(&self, function: FunctionId, arguments: &[Value]) -> Option<Value> {
        self.source.natives[function]?(arguments)
    }
}

impl<'a> Evaluator<'a> for Interpreter<'a> {
    type Value = Value;

    fn program(&self) -> &'a Program {
        &self.source.program
    }

    fn compute(&mut self, expr: &Expr, parts: &[Value]) -> Option<Value> {
        match &expr.kind {
            ExprKind::Literal(literal) => Some(attributes::literal(literal)),
            ExprKind::ElementType(place) => Some(self.library.element_type(*place).into()),
            &ExprKind::Convert(conversion, declared, _) => {
                self.library.convert(conversion, declared, &parts[0])
            }
            ExprKind::Intrinsic(intrinsic, _) => self.library.intrinsic(*intrinsic, parts),
            ExprKind::Op(op) => Some(Value::Op(*op)),
            ExprKind::List(_) => Some(Value::List(parts.into())),
            ExprKind::Call(function, _) => self.native(*function, parts),
            ExprKind::Operator(operator, _) => operate(*operator, parts),
            ExprKind::Build(build) => {
                let [op, operands, others @ ..] = parts else { return None };
                let mut others = others.iter();
                let named = build.attributes.iter().zip(&mut others);
                let named: Vec<_> = named.map(|((name, _), value)| (name.as_str(), value.clone())).collect();
                let rest = build.rest.as_ref().and_then(|_| others.next());
                self.library.build(op, operands, &named, rest, others.next())
            }
            _ => None,
        }
    }

    fn truth(&mut self, condition: &Value) -> Option<bool> {
        condition.bool()
    }

    fn comprehend(
        &mut self,
        list: &Value,
        mut item: impl FnMut(&mut Self, &Value) -> Option<Option<Value>>,
    ) -> Option<Value> {
        runtime::comprehend(list, &mut |each| item(self, each))
    }
}

/// An operator on its operands.
pub fn operate(operator: Operator, operands: &[Value]) -> Option<Value> {
    let binary = match operator {
        Operator::Neg => return operators::neg(&operands[0]),
        Operator::Not => return operators::not(&operands[0]),
        Operator::Slice => return operators::slice(&operands[0], &operands[1], &operands[2]),
        Operator::Add => operators::add,
        Operator::Sub => operators::sub,
        Operator::Mul => operators::mul,
        Operator::Div => operators::div,
        Operator::Rem => operators::rem,
        Operator::And => operators::and,
        Operator::Or => operators::or,
        Operator::Xor => operators::xor,
        Operator::Eq => operators::eq,
        Operator::Ne => operators::ne,
        Operator::Lt => operators::lt,
        Operator::Le => operators::le,
        Operator::Gt => operators::gt,
        Operator::Ge => operators::ge,
        Operator::Join => operators::join,
        Operator::Contains => operators::contains,
        Operator::Index => operators::index,
    };
    binary(&operands[0], &operands[1])
}
