//! A record of an evaluation, from which to tell why it failed.

use isomer_eval::Value;
use isomer_lang::Program;
use isomer_lang::evaluate::{self, Evaluator};
use isomer_lang::program::{Body, Expr};

use super::Interpreter;
use crate::runtime;

/// A comprehension keeps this many parts, and those of the item that fails.
const MAX_PARTS: usize = 64;

/// How one expression was evaluated.
pub struct Trace<'a> {
    /// The expression.
    pub expr: &'a Expr,
    /// What it gave, unless it failed.
    pub value: Option<Value>,
    /// What was evaluated for it, in order. For a call, the steps and the value of the body follow the arguments.
    pub parts: Vec<Trace<'a>>,
}

struct Tracer<'a> {
    interpreter: Interpreter<'a>,
    parts: Vec<Trace<'a>>,
}

impl<'a> Interpreter<'a> {
    /// The value of `body`, and a trace of each step that was taken and then of that value.
    pub fn trace(self, body: &'a Body, variables: &mut [Value]) -> (Option<Value>, Vec<Trace<'a>>) {
        let mut tracer = Tracer { interpreter: self, parts: Vec::new() };
        (tracer.body(body, variables), tracer.parts)
    }
}

impl<'a> Evaluator<'a> for Tracer<'a> {
    type Value = Value;

    fn program(&self) -> &'a Program {
        self.interpreter.program()
    }

    fn value(&mut self, expr: &'a Expr, variables: &mut [Value]) -> Option<Value> {
        let earlier = std::mem::take(&mut self.parts);
        let value = evaluate::walk(self, expr, variables);
        let parts = std::mem::replace(&mut self.parts, earlier);
        self.parts.push(Trace { expr, value: value.clone(), parts });
        value
    }

    fn compute(&mut self, expr: &'a Expr, parts: &[Value]) -> Option<Value> {
        self.interpreter.compute(expr, parts)
    }

    fn truth(&mut self, condition: &Value) -> Option<bool> {
        condition.bool()
    }

    fn comprehend(
        &mut self,
        list: &Value,
        mut item: impl FnMut(&mut Self, &Value) -> Option<Option<Value>>,
    ) -> Option<Value> {
        runtime::comprehend(list, &mut |each| {
            self.parts.truncate(MAX_PARTS);
            item(self, each)
        })
    }
}
