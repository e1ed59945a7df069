//! The one way to evaluate an expression, whatever its values are: numbers, symbols for a solver, or estimates.

use smallvec::{SmallVec, smallvec};

use crate::Program;
use crate::catalog::FunctionId;
use crate::program::{Body, Expr, ExprKind, Step};

/// The variables of one call.
pub type Variables<V> = SmallVec<[V; 8]>;

/// A kind of value, and how to compute with it. `None` is failure.
///
/// The provided methods decide what is evaluated, and in which order. To trace that, override [`value`](Self::value)
/// and call [`walk`] from it.
pub trait Evaluator<'p>: Sized {
    /// What an expression gives. The default stands in a variable that is not set yet.
    type Value: Clone + Default;

    /// The program that the expressions are from.
    fn program(&self) -> &'p Program;

    /// The value of an expression that makes no choice, from those of its [`children`](Expr::children).
    /// A call is one of an `extern fn`.
    fn compute(&mut self, expr: &'p Expr, parts: &[Self::Value]) -> Option<Self::Value>;

    /// Whether a condition holds.
    fn truth(&mut self, condition: &Self::Value) -> Option<bool>;

    /// The list of what `item` gives for each item of `list`, but for those that it leaves out.
    fn comprehend(
        &mut self,
        list: &Self::Value,
        item: impl FnMut(&mut Self, &Self::Value) -> Option<Option<Self::Value>>,
    ) -> Option<Self::Value>;

    /// Evaluates an expression.
    #[inline]
    fn value(&mut self, expr: &'p Expr, variables: &mut [Self::Value]) -> Option<Self::Value> {
        walk(self, expr, variables)
    }

    /// Evaluates a call of a function that is not `extern`.
    #[inline]
    fn call(
        &mut self,
        _call: &'p Expr,
        function: FunctionId,
        arguments: &[Self::Value],
    ) -> Option<Self::Value> {
        self.function(function, arguments)
    }

    /// Evaluates the body of such a function.
    fn function(&mut self, function: FunctionId, arguments: &[Self::Value]) -> Option<Self::Value> {
        let body = self.program().functions[function].body.as_ref()?;
        let mut variables = Variables::from(arguments);
        variables.resize_with(body.variables.len(), Default::default);
        self.body(body, &mut variables)
    }

    /// Takes the steps of a body, and gives its value.
    fn body(&mut self, body: &'p Body, variables: &mut [Self::Value]) -> Option<Self::Value> {
        for step in &body.steps {
            match step {
                Step::Let(variable, value) => variables[*variable] = self.value(value, variables)?,
                Step::If(guard) => self.guard(guard, variables)?.then_some(())?,
            }
        }
        self.value(&body.value, variables)
    }

    /// Evaluates the condition of an `if` step.
    fn guard(&mut self, guard: &'p Expr, variables: &mut [Self::Value]) -> Option<bool> {
        self.holds(guard, variables)
    }

    /// Evaluates a condition.
    fn holds(&mut self, condition: &'p Expr, variables: &mut [Self::Value]) -> Option<bool> {
        let value = self.value(condition, variables)?;
        self.truth(&value)
    }
}

/// The variables of `body`, none of them set.
pub fn variables<V: Clone + Default>(body: &Body) -> Variables<V> {
    smallvec![V::default(); body.variables.len()]
}

/// What [`Evaluator::value`] does unless it is overridden.
pub fn walk<'p, E: Evaluator<'p>>(
    evaluator: &mut E,
    expr: &'p Expr,
    variables: &mut [E::Value],
) -> Option<E::Value> {
    match &expr.kind {
        ExprKind::Variable(variable) => Some(variables[*variable].clone()),
        ExprKind::If(condition, yes, no) => {
            let taken = if evaluator.holds(condition, variables)? { yes } else { no };
            evaluator.value(taken, variables)
        }
        ExprKind::Otherwise(first, second) => {
            evaluator.value(first, variables).or_else(|| evaluator.value(second, variables))
        }
        ExprKind::Let(variable, value, body) => {
            variables[*variable] = evaluator.value(value, variables)?;
            evaluator.value(body, variables)
        }
        ExprKind::Comprehension { item, variable, list, filter } => {
            let list = evaluator.value(list, variables)?;
            evaluator.comprehend(&list, |evaluator, each| {
                variables[*variable] = each.clone();
                match filter {
                    Some(filter) if !evaluator.holds(filter, variables)? => Some(None),
                    _ => evaluator.value(item, variables).map(Some),
                }
            })
        }
        ExprKind::Literal(_) => evaluator.compute(expr, &[]),
        // Most have one or two parts, which are worth keeping out of a list.
        ExprKind::Call(_, items) | ExprKind::Operator(_, items) if let [only] = &items[..] => {
            let parts = [evaluator.value(only, variables)?];
            apply(evaluator, expr, &parts)
        }
        ExprKind::Call(_, items) | ExprKind::Operator(_, items) if let [first, second] = &items[..] => {
            let parts = [evaluator.value(first, variables)?, evaluator.value(second, variables)?];
            apply(evaluator, expr, &parts)
        }
        _ => {
            let mut parts: SmallVec<[E::Value; 4]> = SmallVec::new();
            for child in expr.children() {
                parts.push(evaluator.value(child, variables)?);
            }
            apply(evaluator, expr, &parts)
        }
    }
}

#[inline]
fn apply<'p, E: Evaluator<'p>>(evaluator: &mut E, expr: &'p Expr, parts: &[E::Value]) -> Option<E::Value> {
    match expr.kind {
        ExprKind::Call(function, _) if evaluator.program().functions[function].body.is_some() => {
            evaluator.call(expr, function, parts)
        }
        _ => evaluator.compute(expr, parts),
    }
}
