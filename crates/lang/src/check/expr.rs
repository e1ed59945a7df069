//! Expressions.

use super::names::Definition;
use super::parameters::coerce;
use super::scope::Scope;
use crate::catalog::{Literal, Scalar};
use crate::program::{Expr, ExprKind, Intrinsic, Operator};
use crate::syntax::ast::{self, ExprKind as Source, Name};
use crate::{Diagnostic, Span, Type};

impl Scope<'_, '_> {
    /// After an error the result has a type that fits anywhere, so that one mistake gives one message.
    pub fn expr(&mut self, source: &ast::Expr) -> Expr {
        let checked = self.nested(source.span, |scope| scope.try_expr(source));
        checked.unwrap_or(failure(source.span))
    }

    pub fn expect(&mut self, source: &ast::Expr, wanted: &Type) -> Expr {
        let expr = self.expr(source);
        self.convert(expr, wanted)
    }

    pub fn convert(&mut self, expr: Expr, wanted: &Type) -> Expr {
        if expr.ty == Type::Int && *wanted == Type::Float {
            let one = Expr { kind: ExprKind::Literal(Literal::Float(1.0)), ty: Type::Float, span: expr.span };
            return match expr.kind {
                ExprKind::Literal(Literal::Int(n)) => {
                    Expr { kind: ExprKind::Literal(Literal::Float(n as f64)), ..one }
                }
                _ => Expr { kind: ExprKind::Operator(Operator::Mul, vec![expr, one.clone()]), ..one },
            };
        }
        let expr = coerce(expr, wanted);
        if !expr.ty.fits(wanted) {
            let message = match (&expr.ty, wanted) {
                (Type::Op(_), Type::Op(_)) => "this may be an op outside the family".into(),
                (found, _) => format!("expected `{wanted}`, found `{found}`"),
            };
            let hint = "this is computed at run time; `const x` in a pattern matches only constants";
            let help = (expr.ty == Type::Value && Type::Tensor.fits(wanted)).then(|| hint.into());
            self.checker.errors.push(Diagnostic { help, ..Diagnostic::error(expr.span, message) });
            return Expr { ty: Type::Never, ..expr };
        }
        expr
    }

    fn try_expr(&mut self, source: &ast::Expr) -> Option<Expr> {
        let span = source.span;
        let truth = |truth| Expr::literal(Literal::Bool(truth), span);
        if let Some(written) = self.as_parametric(source) {
            return self.undeclared(&written).or_else(|| self.build_parametric(&written, span));
        }
        Some(match &source.kind {
            Source::Literal(literal) => Expr::literal(literal.clone(), span),
            Source::Name(_) => self.name(&source.as_name()?, "name")?,
            // On the side of `<=>` that is being built.
            Source::Const(name) if self.variable(&name.text).is_some() => self.name(name, "name")?,
            Source::Typed(name, ty) if self.variable(&name.text).is_some() => self.of_type(name, ty, span)?,
            Source::Const(_) | Source::Bind(..) | Source::Typed(..) | Source::Parameters(..) => {
                return self.error(span, "this belongs in a pattern");
            }
            Source::Parameter(whole, path) => {
                let whole = self.expr(whole);
                self.parameter(whole, &path.text, span)?
            }
            Source::Region(arguments, body) => self.build_region(arguments, body, span)?,
            Source::Spelled(text) => self.spelled(text, span),
            Source::List(items) => self.list(items, None, span),
            Source::Comprehension { item, variable, list, filter } => {
                let list = self.expr(list);
                let item_type = self.item_type(&list);
                let outer = self.visible.len();
                let variable = self.bind(variable, item_type);
                let filter = filter.as_ref().map(|filter| Box::new(self.expect(filter, &Type::Bool)));
                let item = Box::new(self.expr(item));
                self.visible.truncate(outer);
                let ty = item.ty.clone().list();
                Expr { kind: ExprKind::Comprehension { item, variable, list: list.into(), filter }, ty, span }
            }
            Source::Call(call) => self.call(call, span)?,
            Source::Operator(operator, operands) => {
                let operands = operands.iter().map(|operand| self.expr(operand)).collect();
                self.operator(*operator, operands, span)?
            }
            Source::And(a, b) | Source::Or(a, b) => {
                let (a, b) = (self.expect(a, &Type::Bool), self.expect(b, &Type::Bool));
                let (yes, no) =
                    if let Source::And(..) = source.kind { (b, truth(false)) } else { (truth(true), b) };
                self.choice(a, yes, no, span)?
            }
            Source::If(condition, yes, no) => {
                let (condition, yes, no) =
                    (self.expect(condition, &Type::Bool), self.expr(yes), self.expr(no));
                self.choice(condition, yes, no, span)?
            }
            Source::Otherwise(first, second) => {
                let (first, second) = (self.expr(first), self.expr(second));
                let (ty, first, second) = self.unify(first, second)?;
                Expr { kind: ExprKind::Otherwise(first.into(), second.into()), ty, span }
            }
            Source::Match(subject, arms) => {
                let subject = self.expr(subject);
                let choice = self.arms(&subject, arms, span)?;
                self.within_size(choice)?
            }
        })
    }

    /// A type or an attribute as MLIR spells it. The engine reads it.
    pub fn spelled(&mut self, text: &str, span: Span) -> Expr {
        let program = &mut self.checker.program;
        let known = program.catalog.literals.iter().position(|known| known == text);
        let place = Expr::literal(Literal::Int(known.unwrap_or(program.catalog.literals.len()) as i64), span);
        if known.is_none() {
            program.catalog.literals.push(text.into());
            program.literal_spans.push(span);
        }
        let is_attribute = ["#", "affine_", "array", "strided"].iter().any(|start| text.starts_with(start));
        let ty = if is_attribute { Type::Attribute } else { Type::Type };
        Expr { kind: ExprKind::Intrinsic(Intrinsic::Literal, vec![place]), ty, span }
    }

    /// `x as ty`, which fails if `x` has another type.
    fn of_type(&mut self, name: &Name, ty: &ast::Expr, span: Span) -> Option<Expr> {
        let (value, ty) = (self.expect(&ast::Expr::named(name), &Type::Value), self.expect(ty, &Type::Type));
        let same_type =
            self.checker.program.functions.iter().position(|function| function.name == "same_type")?;
        let is_so = Expr { kind: ExprKind::Call(same_type, vec![value.clone(), ty]), ty: Type::Bool, span };
        self.choice(is_so, value, failure(span), span)
    }

    pub fn name(&mut self, name: &Name, what: &str) -> Option<Expr> {
        let span = name.span;
        if let Some(variable) = self.variable(&name.text) {
            return Some(self.read(variable, span));
        }
        self.mention_definition(name);
        match self.definition(&name.text) {
            Some(Definition::Ops(ops)) if ops.is_empty() => None,
            Some(Definition::Ops(ops)) if ops.len() == 1 => {
                Some(Expr { kind: ExprKind::Op(ops[0]), ty: Type::Op(ops), span })
            }
            Some(Definition::Ops(ops)) if self.enumerated.is_some() => {
                let variable = self.bind(name, Type::Op(ops));
                self.visible.pop();
                self.enumerated.as_mut()?.push(variable);
                Some(self.read(variable, span))
            }
            Some(Definition::Ops(_)) => {
                self.error(span, "outside a rule, a family can only be the type of a parameter")
            }
            Some(_) => self.error(span, format!("`{}` needs arguments", name.text)),
            None if name.text == "fail" => Some(failure(span)),
            None if let Some(scalar) = element_type(&name.text) => {
                let scalars = &mut self.checker.program.catalog.scalars;
                let place = scalars.iter().position(|known| *known == scalar).unwrap_or_else(|| {
                    scalars.push(scalar);
                    scalars.len() - 1
                });
                Some(Expr { kind: ExprKind::ElementType(place), ty: Type::Type, span })
            }
            None if let Some((whole, path)) = name.text.split_once('.')
                && let Some(variable) = self.variable(whole) =>
            {
                let whole = self.read(variable, Span { end: span.start + whole.len(), ..span });
                self.parameter(whole, path, span)
            }
            None => self.unknown(name, what),
        }
    }

    /// A list, in which `..xs` stands for the items of `xs`.
    pub fn list(&mut self, items: &[ast::Argument], wanted: Option<Type>, span: Span) -> Expr {
        let checked: Vec<Expr> = items.iter().map(|item| self.expr(&item.value)).collect();
        let item_type = wanted.unwrap_or_else(|| {
            items.iter().zip(&checked).fold(Type::Never, |common, (item, expr)| {
                let ty = if item.spread { self.item_type(expr) } else { expr.ty.clone() };
                common.join(&ty).unwrap_or(common)
            })
        });
        let ty = item_type.clone().list();
        let typed = |kind| Expr { kind, ty: ty.clone(), span };
        let mut parts: Vec<Expr> = Vec::new();
        for (item, expr) in items.iter().zip(checked) {
            let expr = self.convert(expr, if item.spread { &ty } else { &item_type });
            match parts.last_mut() {
                _ if item.spread => parts.push(expr),
                Some(Expr { kind: ExprKind::List(run), .. }) => run.push(expr),
                _ => parts.push(typed(ExprKind::List(vec![expr]))),
            }
        }
        let joined = parts.into_iter().reduce(|a, b| typed(ExprKind::Operator(Operator::Join, vec![a, b])));
        joined.unwrap_or_else(|| typed(ExprKind::List(Vec::new())))
    }

    fn item_type(&mut self, list: &Expr) -> Type {
        match &list.ty {
            Type::List(item) => (**item).clone(),
            Type::Never => Type::Never,
            other => {
                self.error(list.span, format!("expected a list, found `{other}`")).unwrap_or(Type::Never)
            }
        }
    }

    fn unify(&mut self, a: Expr, b: Expr) -> Option<(Type, Expr, Expr)> {
        let Some(ty) = a.ty.join(&b.ty) else {
            let error = Diagnostic::error(b.span, format!("expected `{}`, found `{}`", a.ty, b.ty));
            return self.refuse(error.related(a.span, "to agree with this"));
        };
        let (a, b) = (self.convert(a, &ty), self.convert(b, &ty));
        Some((ty, a, b))
    }

    fn choice(&mut self, condition: Expr, yes: Expr, no: Expr, span: Span) -> Option<Expr> {
        let (ty, yes, no) = self.unify(yes, no)?;
        Some(Expr { kind: ExprKind::If(condition.into(), yes.into(), no.into()), ty, span })
    }

    fn arms(&mut self, subject: &Expr, arms: &[(ast::Expr, ast::Expr)], span: Span) -> Option<Expr> {
        let Some(((case, value), later)) = arms.split_first() else {
            return Some(failure(span));
        };
        let value = self.expr(value);
        if case.as_name().is_some_and(|name| name.text == "_") {
            if let Some((unreachable, _)) = later.first() {
                self.ignore(unreachable.span, "this arm comes after `_`, so it is never taken");
            }
            return Some(value);
        }
        let case = self.expr(case);
        let test = self.operator(Operator::Eq, vec![subject.clone(), case], span)?;
        let (test, later) =
            (self.convert(test, &Type::Bool), self.nested(span, |scope| scope.arms(subject, later, span))?);
        self.choice(test, value, later, span)
    }

    fn operator(&mut self, operator: Operator, operands: Vec<Expr>, span: Span) -> Option<Expr> {
        use Operator::*;
        let all_fit = |wanted: &Type| operands.iter().all(|operand| operand.ty.fits(wanted));
        let is_logical = matches!(operator, Not | And | Or | Xor) && all_fit(&Type::Bool);
        let is_structural = !all_fit(&Type::Number)
            || operands.iter().any(|o| matches!(o.kind, ExprKind::Literal(Literal::None)));
        let (ty, operands) = match operator {
            _ if is_logical => (Type::Bool, operands),
            Eq | Ne if is_structural => {
                let [a, b] = operands.try_into().ok()?;
                let (ty, a, b) = self.unify(a, b)?;
                // Values that happen to be constants would be compared element by element, as items of lists never are.
                let whole = |x: Expr| match ty {
                    Type::Value | Type::Shaped => {
                        Expr { ty: ty.clone().list(), span: x.span, kind: ExprKind::List(vec![x]) }
                    }
                    _ => x,
                };
                (Type::Bool, vec![whole(a), whole(b)])
            }
            Join => {
                let [a, b] = operands.try_into().ok()?;
                let item = self.item_type(&a);
                let (ty, a, b) = self.unify(a, b)?;
                (ty.join(&item.list())?, vec![a, b])
            }
            Contains => {
                let [list, item] = operands.try_into().ok()?;
                let wanted = self.item_type(&list);
                let item = if wanted.join(&item.ty).is_some() {
                    coerce(item, &wanted)
                } else {
                    self.convert(item, &wanted)
                };
                (Type::Bool, vec![list, item])
            }
            Index | Slice => {
                let item = self.item_type(&operands[0]);
                let mut operands = operands.into_iter();
                let list = operands.next();
                let operands =
                    list.into_iter().chain(operands.map(|bound| self.convert(bound, &Type::Int))).collect();
                (if operator == Index { item } else { item.list() }, operands)
            }
            _ => {
                let operands: Vec<Expr> =
                    operands.into_iter().map(|operand| self.convert(operand, &Type::Number)).collect();
                let widest = Type::widest(operands.iter().map(|operand| &operand.ty));
                let gives_truth = matches!(operator, Eq | Ne | Lt | Le | Gt | Ge)
                    && matches!(widest, Type::Int | Type::Float);
                (if gives_truth { Type::Bool } else { widest }, operands)
            }
        };
        Some(Expr { kind: ExprKind::Operator(operator, operands), ty, span })
    }
}

fn failure(span: Span) -> Expr {
    Expr { kind: ExprKind::Fail, ty: Type::Never, span }
}

/// The type called `name`, which is `None` for MLIR's `none`.
pub fn element_type(name: &str) -> Option<Option<Scalar>> {
    if name == "no_type" { Some(None) } else { Scalar::named(name).map(Some) }
}
