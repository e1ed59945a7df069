//! Proofs for every size, by an argument about indices.
//!
//! A move gives `x[s(i)]` at each index `i`, where `s` depends on shapes and settings alone. A map gives `f(x[i])`.
//! So in either order the two give `f(x[s(i)])`, whatever `s` and `f` are.

mod flow;

use flow::Role;
use isomer_lang::catalog::{AttributeKind, Op};
use isomer_lang::program::{
    Build, Expr, ExprKind, MoreOperands, OpPattern, Operator, Pattern, PatternKind, Rewrite, Run, VariableId,
};

use crate::Subject;

/// Whether the rule does nothing but exchange a move and a map.
pub fn holds_at_every_size(subject: &Subject) -> bool {
    let Some([outer, inner]) = exchanged(subject.rewrite) else { return false };
    let is_partial = |pattern: &OpPattern, role| {
        pattern
            .ops
            .iter()
            .try_fold(false, |any, &op| Some(any | is_partial_as(subject, subject.library.op(op), role)?))
    };
    // A map that comes first could fail on an element that the move leaves out.
    let brings_map_first = is_partial(outer, Role::Map).zip(is_partial(inner, Role::Move));
    brings_map_first.is_some_and(|(may_fail, may_drop)| !(may_fail && may_drop))
        || is_partial(outer, Role::Move).and(is_partial(inner, Role::Map)).is_some()
}

/// The two ops of the pattern, the outer first, if the replacement has them in the other order.
fn exchanged(rewrite: &Rewrite) -> Option<[&OpPattern; 2]> {
    let outer = rewrite.pattern.op()?;
    let inner = outer.plain()?.operands.first()?.op()?;
    let x = bound(inner.plain()?.operands.first()?)?;
    let leaf = first_operand(outer, first_operand(inner, &rewrite.body.value, rewrite.result)?, None)?;
    is_variable(leaf, x).then_some([outer, inner])
}

fn is_partial_as(subject: &Subject, op: &Op, role: Role) -> Option<bool> {
    let is_map = || {
        op.elementwise
            && op.operands.len() == 1
            && op.attributes.iter().all(|it| it.kind != AttributeKind::Tensor)
    };
    let fits = op.is_value()
        && op.regions.is_empty()
        && op.fixed_operands() == op.operands.len()
        && (role == Role::Move || is_map());
    flow::is_partial(subject.program, op.means.filter(|_| fits)?, role)
}

/// The first operand of `new`, if that builds the op of `pattern` again with all its other operands and attributes.
/// It may be given no other type than the variable `result`.
fn first_operand<'e>(pattern: &OpPattern, new: &'e Expr, result: Option<VariableId>) -> Option<&'e Expr> {
    let ExprKind::Build(build) = &new.kind else { return None };
    let Build { op, operands, attributes, rest, result_type } = &**build;
    let Run { operands: singles, more, .. } = pattern.plain().filter(|_| !pattern.is_chain)?;
    let (new_singles, new_more) = match &operands.kind {
        ExprKind::Operator(Operator::Join, parts) => (&parts[0], Some(&parts[1])),
        _ => (operands, None),
    };
    let ExprKind::List(new_singles) = &new_singles.kind else { return None };
    let more = match more {
        Some(MoreOperands::List(list)) => Some(list),
        Some(_) => return None,
        None => None,
    };
    let is_passed = |old: Option<&Pattern>, new: Option<&Expr>| match (old, new) {
        (Some(old), Some(new)) => bound(old).is_some_and(|variable| is_variable(new, variable)),
        _ => old.is_none() && new.is_none(),
    };
    let is_named = |(name, old): &(String, Pattern)| {
        is_passed(Some(old), attributes.iter().find(|(new, _)| new == name).map(|(_, value)| value))
    };
    let is_same = (matches!(op.kind, ExprKind::Op(id) if pattern.ops == [id])
        || is_passed(Some(&pattern.choice), Some(op)))
        && singles.len() == new_singles.len()
        && singles.iter().zip(new_singles).skip(1).all(|(old, new)| is_passed(Some(old), Some(new)))
        && is_passed(more, new_more)
        && result_type.as_ref().is_none_or(|ty| result.is_some_and(|result| is_variable(ty, result)))
        && pattern.attributes.len() == attributes.len()
        && pattern.attributes.iter().all(is_named)
        && is_passed(pattern.rest.as_ref(), rest.as_ref());
    new_singles.first().filter(|_| is_same)
}

fn bound(pattern: &Pattern) -> Option<VariableId> {
    if let PatternKind::Bind(variable, _) = pattern.kind { Some(variable) } else { None }
}

fn is_variable(expr: &Expr, variable: VariableId) -> bool {
    matches!(expr.kind, ExprKind::Variable(it) if it == variable)
}
