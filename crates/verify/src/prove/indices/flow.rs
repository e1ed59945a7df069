//! What a meaning does with its first operand, as far as its text shows.

use isomer_lang::catalog::FunctionId;
use isomer_lang::program::{Body, Expr, ExprKind, Step};
use isomer_lang::{Program, Type};

use crate::prove::tensors::{ELEMENTWISE, find};

/// The most expressions to look at, since calls within calls multiply.
const MAX_EXPRESSIONS: usize = 10_000;

/// The builtins that may leave out elements, and those that fail on some numbers.
const PARTIAL: &str = "slice broadcast_to trap_if div rem floor_div pow quantize convert";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It copies elements to places that depend on shapes and settings, and not on the element type.
    Move,
    /// It computes each element from the one in its place, in a way that does not depend on the shape.
    Map,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    /// The operand as its role leaves it, or the type of the result.
    Data,
    /// It does not depend on what the role may not see.
    Setting,
    Failure,
}

struct Reader<'p> {
    program: &'p Program,
    role: Role,
    expressions: usize,
    is_partial: bool,
}

/// Whether a move may leave elements out, or a map may fail on some. `None` unless `meaning` gives its first operand,
/// changed only as `role` allows.
pub fn is_partial(program: &Program, meaning: FunctionId, role: Role) -> Option<bool> {
    let count = program.functions[meaning].parameters.len();
    let flow = |place| if place == 0 || place + 1 == count { Flow::Data } else { Flow::Setting };
    let mut reader = Reader { program, role, expressions: 0, is_partial: false };
    let result = reader.call(meaning, &Vec::from_iter((0..count).map(flow)))?;
    (result == Flow::Data).then_some(reader.is_partial)
}

impl Reader<'_> {
    fn call(&mut self, function: FunctionId, arguments: &[Flow]) -> Option<Flow> {
        let Body { variables, steps, value } = self.program.functions[function].body.as_ref()?;
        let mut flows = arguments.to_vec();
        flows.resize(variables.len(), Flow::Setting);
        for step in steps {
            match step {
                Step::Let(variable, value) => flows[*variable] = self.flow(value, &mut flows)?,
                Step::If(condition) => self.setting(condition, &mut flows)?,
            }
        }
        self.flow(value, &mut flows)
    }

    fn setting(&mut self, expr: &Expr, flows: &mut [Flow]) -> Option<()> {
        (self.flow(expr, flows)? != Flow::Data).then_some(())
    }

    fn flow(&mut self, expr: &Expr, flows: &mut [Flow]) -> Option<Flow> {
        self.expressions += 1;
        (self.expressions <= MAX_EXPRESSIONS).then_some(())?;
        match &expr.kind {
            ExprKind::Variable(variable) => Some(flows[*variable]),
            ExprKind::Fail => Some(Flow::Failure),
            ExprKind::Let(variable, value, body) => {
                flows[*variable] = self.flow(value, flows)?;
                self.flow(body, flows)
            }
            ExprKind::If(condition, yes, no) => {
                self.setting(condition, flows)?;
                match (self.flow(yes, flows)?, self.flow(no, flows)?) {
                    (Flow::Failure, other) | (other, Flow::Failure) => Some(other),
                    (yes, no) => (yes == no).then_some(yes),
                }
            }
            _ => {
                let parts: Vec<Flow> =
                    expr.children().iter().map(|part| self.flow(part, flows)).collect::<Option<_>>()?;
                match expr.kind {
                    ExprKind::Call(function, _) if self.program.builtin(expr).is_none() => {
                        self.call(function, &parts)
                    }
                    ExprKind::Operator(operator, _) => self.builtin(operator.name(), &parts, expr),
                    _ => self.builtin(self.program.builtin(expr).unwrap_or_default(), &parts, expr),
                }
            }
        }
    }

    fn builtin(&mut self, name: &str, arguments: &[Flow], call: &Expr) -> Option<Flow> {
        let is_among = |names| find(names, name).is_some();
        let is_number = || is_among(ELEMENTWISE) || is_among("lowest highest");
        self.is_partial |= arguments.contains(&Flow::Data) && is_among(PARTIAL);
        match self.role {
            Role::Move if !arguments.contains(&Flow::Data) || is_among("shape rank size") => {
                Some(Flow::Setting)
            }
            Role::Move => (is_among("reshape transpose broadcast_to slice")
                && !arguments[1..].contains(&Flow::Data))
            .then_some(Flow::Data),
            // Any other constant may differ from place to place.
            Role::Map if !arguments.contains(&Flow::Data) => {
                (call.ty != Type::Tensor || is_number()).then_some(Flow::Setting)
            }
            Role::Map
                if is_among("element width is_float is_integer is_unsigned is_quantized lowest highest") =>
            {
                Some(Flow::Setting)
            }
            Role::Map if name == "full" => (arguments == [Flow::Setting, Flow::Data]).then_some(Flow::Data),
            Role::Map => (is_among(ELEMENTWISE) && call.ty == Type::Tensor).then_some(Flow::Data),
        }
    }
}
