//! Patterns.

use super::expr::element_type;
use super::names::Definition;
use super::operands::{Layout, layout_for, names_sizes};
use super::scope::Scope;
use crate::catalog::{Attribute, Literal, Op, OpId, RESULT, Role, SEGMENTS};
use crate::program::{Expr, OpPattern, Operator, Pattern, PatternKind, Repetition, Run, VariableId};
use crate::syntax::ast::{self, ExprKind as Source, Name};
use crate::{Diagnostic, Span, Type};

impl Scope<'_, '_> {
    /// A pattern for a value.
    pub fn pattern(&mut self, source: &ast::Expr) -> Pattern {
        let kind = self.nested(source.span, |scope| scope.pattern_kind(source));
        Pattern { kind: kind.unwrap_or(PatternKind::Any), span: source.span }
    }

    fn pattern_kind(&mut self, source: &ast::Expr) -> Option<PatternKind> {
        let span = source.span;
        let at = |kind| Box::new(Pattern { kind, span });
        Some(match &source.kind {
            Source::Name(_) => self.leaf(source, Type::Value).kind,
            Source::Const(name) => match self.variable(&name.text) {
                Some(_) => PatternKind::Equal(self.expect(&ast::Expr::named(name), &Type::Tensor)),
                None if name.text == "_" => PatternKind::Constant,
                None => PatternKind::Bind(self.bind(name, Type::Tensor), at(PatternKind::Constant)),
            },
            Source::Bind(name, inner) => {
                let inner = self.pattern(inner);
                if self.variable(&name.text).is_some() {
                    return self.error(name.span, format!("`{}` is already bound", name.text));
                }
                let ty = if inner.needs_constant() { Type::Tensor } else { Type::Value };
                PatternKind::Bind(self.bind(name, ty), Box::new(inner))
            }
            Source::Call(call) => {
                let kind = match (call.callee.text.as_str(), call.arguments.as_slice()) {
                    // Reading the element is what tests for a splat, so it gets a name that no rule can spell.
                    ("splat", [element]) if element.value.as_name().is_some_and(|name| name.text == "_") => {
                        let hidden = Name { text: format!("_ {}", self.variables.len()), span };
                        PatternKind::Splat(at(self.binding(&hidden, Type::Tensor)))
                    }
                    ("splat", [element]) if self.is_new_name(&element.value) => {
                        PatternKind::Splat(Box::new(self.leaf(&element.value, Type::Tensor)))
                    }
                    ("splat", [element]) => {
                        PatternKind::Splat(at(PatternKind::Equal(self.expect(&element.value, &Type::Number))))
                    }
                    ("near", [number]) => PatternKind::Near(self.expect(&number.value, &Type::Float)),
                    _ => {
                        let op = self.op_pattern(call, Some(true), span)?;
                        let first =
                            Pattern { kind: PatternKind::Equal(Expr::literal(Literal::Int(0), span)), span };
                        if self.op(op.ops[0]).pure { PatternKind::Op(op.into()) } else { picked(op, first) }
                    }
                };
                if !call.fields.is_empty() && matches!(kind, PatternKind::Splat(_) | PatternKind::Near(_)) {
                    self.ignore(span, "a constant has no attributes to match, so these are ignored");
                }
                let Some(ty) = &call.result_type else { return Some(kind) };
                PatternKind::Typed(at(kind), self.leaf(ty, Type::Type).into())
            }
            Source::Typed(name, ty) => PatternKind::Typed(
                self.leaf(&ast::Expr::named(name), Type::Value).into(),
                self.leaf(ty, Type::Type).into(),
            ),
            Source::Operator(Operator::Index, operands) if let Source::Call(call) = &operands[0].kind => {
                if let Some(ty) = &call.result_type {
                    self.checker.error(ty.span, "in a pattern, `as` is for an op with one result");
                }
                picked(self.op_pattern(call, Some(false), span)?, self.leaf(&operands[1], Type::Int))
            }
            _ => {
                let help = "a constant is matched by `const c`, `splat(number)` or `near(number)`";
                return self.advise(span, "this is not a pattern", help);
            }
        })
    }

    /// The op, or the first member of the family, that `source` is a pattern for, perhaps under a name.
    pub fn whole_op(&self, source: &ast::Expr) -> Option<&Op> {
        match &source.kind {
            Source::Bind(_, inner) => self.whole_op(inner),
            Source::Call(call) if let Some(Definition::Ops(ops)) = self.definition(&call.callee.text) => {
                Some(self.op(*self.fitting(ops, call).first()?))
            }
            _ => None,
        }
    }

    /// A pattern for an op with all its results and effects. A name stands for its result, or for the list of them.
    pub fn whole_pattern(&mut self, source: &ast::Expr) -> Pattern {
        let (span, is_single) = (source.span, self.whole_op(source).is_none_or(Op::has_one_result));
        let each = |ty: Type| if is_single { ty } else { ty.list() };
        let kind = match &source.kind {
            Source::Bind(name, inner) => {
                let inner = self.whole_pattern(inner);
                PatternKind::Bind(self.bind(name, each(Type::Value)), inner.into())
            }
            Source::Call(call) if self.whole_op(source).is_some() => {
                let op = self.nested(span, |scope| scope.op_pattern(call, None, span));
                let op = Pattern { kind: op.map_or(PatternKind::Any, |op| PatternKind::Op(op.into())), span };
                let Some(ty) = &call.result_type else { return op };
                PatternKind::Typed(op.into(), self.leaf(ty, each(Type::Type)).into())
            }
            _ => return self.pattern(source),
        };
        Pattern { kind, span }
    }

    /// Of a family that takes in a trait, the members that `call` can match, if there are any.
    fn fitting(&self, ops: Vec<OpId>, call: &ast::Call) -> Vec<OpId> {
        if !self.checker.trait_families.contains(&ops) {
            return ops;
        }
        let named: Vec<&Name> = call.fields.iter().filter_map(|field| Some(field.named()?.0)).collect();
        let has_rest = call.fields.iter().any(|field| field.rest().is_some());
        let fits = |op: &Op| {
            let is_kept = |it: &Attribute| {
                it.default.is_some() || has_rest || named.iter().any(|name| name.text == it.name)
            };
            layout_for(op, call).is_some()
                && !(op.constant || op.terminator)
                && op.attributes.iter().all(is_kept)
                && named.iter().all(|name| name.is_quoted() || op.attribute_index(&name.text).is_some())
        };
        let mut fitting: Vec<OpId> = ops.iter().copied().filter(|&id| fits(self.op(id))).collect();
        // One pattern cannot be for a value and for a list or an effect, so the plainest ops go first.
        let rank = |&id: &OpId| (self.op(id).has_one_result(), self.op(id).is_value());
        let plainest = fitting.iter().map(rank).max();
        fitting.retain(|id| Some(rank(id)) == plainest);
        if fitting.is_empty() { ops[..1].to_vec() } else { fitting }
    }

    fn is_new_name(&self, source: &ast::Expr) -> bool {
        source.as_name().is_some_and(|name| self.variable(&name.text).is_none())
    }

    /// `_`, a new variable, a declared type or attribute with patterns in it, or an expression to compare with.
    pub fn leaf(&mut self, source: &ast::Expr, ty: Type) -> Pattern {
        let span = source.span;
        if let Some(written) = self.as_parametric(source) {
            let kind = self.nested(span, |scope| scope.match_parametric(&written, &ty, span));
            return Pattern { kind: kind.unwrap_or(PatternKind::Any), span };
        }
        if let Source::Region(arguments, body) = &source.kind {
            let kind = self.nested(span, |scope| scope.match_region(arguments, body, &ty, span));
            return Pattern { kind: kind.unwrap_or(PatternKind::Any), span };
        }
        let is_definition = |name: &Name| {
            matches!(self.definition(&name.text), Some(Definition::Ops(_)))
                || (ty == Type::Type && element_type(&name.text).is_some())
        };
        let kind = match source.as_name() {
            Some(name) if name.text == "_" => PatternKind::Any,
            Some(name) if self.is_new_name(source) && !is_definition(&name) && !name.text.contains('.') => {
                self.binding(&name, ty)
            }
            _ => PatternKind::Equal(self.expect(source, &ty)),
        };
        Pattern { kind, span }
    }

    fn binding(&mut self, name: &Name, ty: Type) -> PatternKind {
        PatternKind::Bind(self.bind(name, ty), Box::new(Pattern { kind: PatternKind::Any, span: name.span }))
    }

    fn op_pattern(
        &mut self,
        call: &ast::Call,
        wants_one_result: Option<bool>,
        span: Span,
    ) -> Option<OpPattern> {
        // After an error the parts are still read, so that their variables are not reported as unknown.
        let (ops, choice) = self.choice_of_op(call).unwrap_or((Vec::new(), PatternKind::Any));
        self.check_members(&ops, call);
        let layout = self.layout(&ops, call, names_sizes(call));
        match ops.first().map(|&op| self.op(op)).zip(wants_one_result) {
            Some((op, _)) if op.results.is_empty() => {
                let message = format!("`{}` has no result", op.name);
                self.advise::<()>(
                    call.callee.span,
                    message,
                    "to match an earlier op, write `after` behind the pattern",
                );
            }
            Some((op, true)) if !op.has_one_result() => self
                .checker
                .error(call.callee.span, "say which result, as in `op(x)[0]`, or take all with `..op(x)`"),
            Some((op, false)) if op.has_one_result() => {
                self.checker.error(call.callee.span, "this op has only one result")
            }
            _ => {}
        }
        let mut pattern = bare(ops, Pattern { kind: choice, span: call.callee.span }, span);
        (pattern.runs, pattern.is_chain) =
            (self.operand_patterns(&call.arguments, layout), layout == Layout::Chain);
        if layout == Layout::Groups && pattern.ops.iter().all(|&op| self.op(op).has_segments()) {
            pattern.attributes.push((SEGMENTS.into(), Pattern { kind: PatternKind::Any, span }));
        }
        self.attribute_patterns(&mut pattern, call);
        (!pattern.ops.is_empty()).then_some(pattern)
    }

    fn choice_of_op(&mut self, call: &ast::Call) -> Option<(Vec<OpId>, PatternKind)> {
        let name = &call.callee;
        self.mention_definition(name);
        match self.definition(&name.text) {
            Some(Definition::Ops(ops)) if ops.len() <= 1 => Some((ops, PatternKind::Any)),
            // All values of a repetition make the same choice, so there it is enumerated beforehand.
            Some(Definition::Ops(ops)) if self.repeating || self.variable(&name.text).is_some() => {
                Some((self.fitting(ops, call), PatternKind::Equal(self.name(name, "family")?)))
            }
            Some(Definition::Ops(ops)) => {
                let ops = self.fitting(ops, call);
                Some((ops.clone(), self.binding(name, Type::Op(ops))))
            }
            Some(_) => {
                self.error(name.span, format!("`{}` is not an op, so it cannot be matched", name.text))
            }
            None => self.unknown(name, "family"),
        }
    }

    fn attribute_patterns(&mut self, pattern: &mut OpPattern, call: &ast::Call) {
        let (named, rest) = self.checked_fields(&call.fields);
        for (name, value) in named {
            // It reads as `none` on the members of a family that lack it.
            let has_it = |&op: &OpId| self.op(op).attribute_index(&name.text).is_some();
            let owners: Vec<OpId> = pattern.ops.iter().copied().filter(has_it).collect();
            let ty = self.attribute_type(if owners.is_empty() { &pattern.ops } else { &owners }, name);
            pattern.attributes.push((name.text.clone(), self.leaf(value, ty)));
        }

        let mut taken = Vec::new();
        for &id in &pattern.ops {
            let op = self.checker.program.catalog.op(id);
            let unnamed =
                op.attributes.iter().filter(|a| pattern.attributes.iter().all(|(name, _)| *name != a.name));
            for attribute in unnamed {
                if rest.is_some() && attribute.role == Role::Plain {
                    taken.extend((!taken.contains(&attribute.name)).then(|| attribute.name.clone()));
                } else if attribute.default.is_none() && !self.misnames_attribute(id, call) {
                    let name = &attribute.name;
                    let message = format!("this pattern would lose the attribute `{name}` of `{}`", op.name);
                    let help = "name it, keep it with `{..rest}`, or drop it on purpose with `{..}`";
                    self.checker.errors.push(Diagnostic::error(call.callee.span, message).help(help));
                }
            }
        }

        let family = self.variable(&call.callee.text);
        let ty = if pattern.ops.is_empty() { Type::Never } else { Type::Attributes(taken, family) };
        pattern.rest = rest.map(|name| match self.variable(&name.text) {
            Some(earlier) => {
                Pattern { kind: PatternKind::Equal(self.read(earlier, name.span)), span: name.span }
            }
            None => self.leaf(&ast::Expr::named(name), ty),
        });
    }

    /// A pattern that several values match, and `keys` evaluated for each. Its variables are lists afterwards.
    pub fn repetition(&mut self, source: &ast::Expr, keys: &[&ast::Expr]) -> (Repetition, Vec<Expr>) {
        if std::mem::replace(&mut self.repeating, true) {
            self.checker.error(source.span, "repetitions do not nest");
        }
        let outer = self.visible.len();
        let pattern = self.pattern(source);
        let keys = keys.iter().map(|key| self.expr(key)).collect();
        self.repeating = false;
        let inner: Vec<VariableId> = self.visible.split_off(outer);
        let lists = inner.into_iter().map(|item| (item, self.bind_list_of(item, source.span))).collect();
        (Repetition { pattern, lists }, keys)
    }

    fn bind_list_of(&mut self, item: VariableId, repetition: Span) -> VariableId {
        let variable = self.variables[item].clone();
        if matches!(variable.ty, Type::Attributes(..)) {
            let error =
                Diagnostic::error(variable.span, "a rest binder cannot differ among repeated matches");
            self.checker.errors.push(error.related(repetition, "repeated here"));
        }
        self.variables[item].used = true;
        self.bind(&Name { text: variable.name, span: variable.span }, variable.ty.list())
    }
}

/// A pattern with no operands or attributes yet.
fn bare(ops: Vec<OpId>, choice: Pattern, span: Span) -> OpPattern {
    let (runs, is_chain, attributes, rest, earlier) = Default::default();
    OpPattern { ops, choice, runs, is_chain, attributes, rest, earlier, span }
}

/// The result of `op` at `index`.
fn picked(op: OpPattern, index: Pattern) -> PatternKind {
    let span = op.span;
    let runs =
        vec![Run { operands: vec![Pattern { kind: PatternKind::Op(op.into()), span }], ..Run::default() }];
    let pick = bare(vec![RESULT], Pattern { kind: PatternKind::Any, span }, span);
    PatternKind::Op(OpPattern { runs, attributes: vec![("index".into(), index)], ..pick }.into())
}
