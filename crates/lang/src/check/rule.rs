//! Rules and templates.

use super::build::offer_result_type;
use super::names::{Definition, PackageId};
use super::scope::Scope;
use super::{Checker, miscounted, misspelt};
use crate::catalog::{Direction, Named, OpId, Precision, Role, Rule, RuleKind};
use crate::program::{Expr, ExprKind, Operator, Pattern, PatternKind, Rewrite, Siblings, Step};
use crate::syntax::ast::{self, Arrow, ExprKind as Source, Name};
use crate::{Diagnostic, Span, Type, plan};

/// Beside the classes.
pub const MODIFIERS: [&str; 6] = ["wrapping", "bounded", "outlining", "lowering", "forced", "narrowing"];

/// One `use` of a template.
pub struct Instance<'a> {
    home: PackageId,
    arguments: Vec<(&'a Name, Definition<'a>)>,
    prefix: String,
    file: usize,
}

impl<'a> Checker<'a> {
    pub(super) fn instantiate(&mut self, package: PackageId, source: &ast::Use) {
        let name = &source.template;
        std::iter::once(name).chain(&source.arguments).for_each(|name| self.mention_item(package, name));
        let (home, template) = match self.find(package, &name.text) {
            Some(&Definition::Template(home, template)) => (home, template),
            Some(_) => return self.error(name.span, format!("`{}` is not a template", name.text)),
            None => return self.unknown(package, name, "template", &[]),
        };
        let (wanted, given) = (template.parameters.len(), source.arguments.len());
        if wanted != given {
            return self.errors.push(miscounted(&name.text, name.span, template.name.span, wanted, given));
        }
        let mut arguments = Vec::new();
        for (parameter, argument) in template.parameters.iter().zip(&source.arguments) {
            match self.find(package, &argument.text) {
                Some(definition) => arguments.push((parameter, definition.clone())),
                None => return self.unknown(package, argument, "name", &[]),
            }
        }

        let prefix = source.prefix.as_ref().map_or(String::new(), |prefix| format!("{}_", prefix.text));
        let instance = Instance { home, arguments, prefix, file: source.span.file };
        let known_errors = self.errors.len();
        for rule in &template.rules {
            self.rule(package, rule, Some(&instance));
        }
        for error in &mut self.errors[known_errors..] {
            error.related = Some(Box::new((name.span, "in this use of the template".into())));
        }
    }

    /// Reads a template's rules without arguments, only for the names in them.
    pub(super) fn index_template(&mut self, package: PackageId, template: &'a ast::Template) {
        let arguments =
            Vec::from_iter(template.parameters.iter().map(|it| (it, Definition::Ops(Vec::new()))));
        let (errors, literals) = (self.errors.len(), self.program.catalog.literals.len());
        for rule in &template.rules {
            let mut scope = Scope::new(self, package);
            scope.arguments = &arguments;
            scope.rewrite(rule, &rule.left, &rule.right);
        }
        self.errors.truncate(errors);
        self.program.catalog.literals.truncate(literals);
        self.program.literal_spans.truncate(literals);
    }

    pub(super) fn rule(&mut self, package: PackageId, source: &ast::Rule, instance: Option<&Instance<'a>>) {
        let mut rule = self.heading(package, source, instance);
        let mut sides = vec![(&source.left, &source.right)];
        if source.arrow == Arrow::Both && rule.kind == RuleKind::Choice {
            sides.push((&source.right, &source.left));
        }
        for (left, right) in sides {
            let known_errors = self.errors.len();
            let mut scope = Scope::new(self, instance.map_or(package, |instance| instance.home));
            scope.arguments = instance.map_or(&[], |instance| &instance.arguments);
            let Some(mut rewrite) = scope.rewrite(source, left, right) else { return };
            let Some(root) = rewrite.pattern.op().filter(|_| self.errors.len() == known_errors) else {
                return;
            };

            let (depth, operands) = (plan::depth(&rewrite.pattern) - 1, plan::needs(root));
            let (place, roots) = (self.program.catalog.rules.len(), root.ops.clone());
            let (catalog, ops) = (&self.program.catalog, rewrite.pattern.ops());
            for (place, pattern) in ops.iter().enumerate() {
                for (name, _) in &pattern.attributes {
                    let lacking =
                        pattern.ops.iter().filter(|&&op| catalog.op(op).attribute_index(name).is_none());
                    rule.discardable.extend(lacking.map(|&op| Named {
                        op,
                        is_root: place == 0,
                        name: name.clone(),
                    }));
                }
            }
            let is_compound = |op: &OpId| !catalog.op(*op).pure || !catalog.op(*op).regions.is_empty();
            let compound = ops.iter().flat_map(|it| &it.ops).copied().filter(is_compound).collect();
            let opened = ops
                .iter()
                .filter(|it| it.bodies().next().is_some())
                .flat_map(|it| &it.ops)
                .copied()
                .collect();
            let required = plan::required(root);
            let direction = Direction { rule: place, roots, compound, opened, required, depth, operands };
            let is_swap = rule.kind == RuleKind::Choice && self.only_swaps(source, &direction);
            rewrite.plan = plan::plan(&rewrite);
            self.program.catalog.directions.push(direction);
            self.program.rewrites.push(rewrite);
            if is_swap {
                rule.kind = RuleKind::Swap;
                break;
            }
        }
        self.program.catalog.rules.push(rule);
    }

    fn heading(&mut self, package: PackageId, source: &ast::Rule, instance: Option<&Instance>) -> Rule {
        let name = format!("{}{}", instance.map_or("", |instance| &instance.prefix), source.name.text);
        if let Some(earlier) = self.packages[package].rules.insert(name.clone(), source.name.span) {
            let error =
                Diagnostic::error(source.name.span, format!("this folder has two rules called `{name}`"));
            self.errors.push(error.related(earlier, "the other"));
        }
        let file = &self.program.files[source.span.file];
        let mut rule = Rule {
            name: self.packages[package].name().map_or(name.clone(), |folder| format!("{folder}.{name}")),
            comment: source.comment.clone(),
            file: file.portable_path(),
            user: instance.map(|instance| self.program.files[instance.file].portable_path()),
            line: file.line(source.span),
            precision: Precision::Exact,
            wrapping: false,
            outlining: false,
            lowering: false,
            forced: false,
            narrowing: false,
            discardable: Vec::new(),
            kind: match source.arrow {
                Arrow::Forward if !source.sharing.is_empty() => RuleKind::Siblings,
                Arrow::Normalizing => RuleKind::Normalizing,
                _ => RuleKind::Choice,
            },
        };
        if !source.sharing.is_empty() && source.arrow != Arrow::Forward {
            self.error(source.name.span, "an `each` rule takes the arrow `=>`");
        }
        let known = || Precision::NAMES.into_iter().chain(MODIFIERS);
        for modifier @ Name { text, span } in &source.modifiers {
            match (text.as_str(), text.parse::<Precision>()) {
                (_, Ok(precision)) => rule.precision = rule.precision.or(precision),
                ("wrapping", _) => rule.wrapping = true,
                ("outlining", _) => rule.outlining = true,
                ("lowering", _) => rule.lowering = true,
                ("narrowing", _) => rule.narrowing = true,
                ("forced", _) if source.arrow == Arrow::Normalizing => rule.forced = true,
                ("forced", _) => self.error(*span, "a `forced` rule takes the arrow `==>`"),
                ("bounded", _) if only_regroups(source) => rule.kind = RuleKind::Regroup,
                ("bounded", _) => {
                    self.error(*span, "`bounded` is for a rule of the form `f(f(a, b), c) <=> f(a, f(b, c))`")
                }
                _ => self.errors.push(misspelt("modifier", modifier, known())),
            }
        }
        rule
    }

    fn only_swaps(&self, source: &ast::Rule, direction: &Direction) -> bool {
        let (Some((f, [a, b], rest)), Some((g, [c, d], same_rest))) =
            (binary(&source.left), binary(&source.right))
        else {
            return false;
        };
        let mut attributes = direction.roots.iter().flat_map(|&op| &self.program.catalog.op(op).attributes);
        let keeps_attributes =
            rest == same_rest && (rest.is_some() || attributes.all(|a| a.role != Role::Plain));
        let are_values = direction.roots.iter().all(|&op| self.program.catalog.op(op).is_value());
        f == g && are_values && keeps_attributes && source.steps.is_empty() && same_variables([a, b], [d, c])
    }
}

fn only_regroups(source: &ast::Rule) -> bool {
    let Some(((f, [ab, c], None), (g, [a2, bc], None))) = binary(&source.left).zip(binary(&source.right))
    else {
        return false;
    };
    let Some(((h, [a, b], None), (i, [b2, c2], None))) = binary(ab).zip(binary(bc)) else { return false };
    source.steps.is_empty() && [g, h, i] == [f; 3] && same_variables([a, b, c], [a2, b2, c2])
}

/// The op, operands and rest binder of `op(a, b)` or `op(a, b) {..rest}`.
fn binary(source: &ast::Expr) -> Option<(&str, [&ast::Expr; 2], Option<&str>)> {
    let Source::Call(call) = &source.kind else { return None };
    let rest = match call.fields.as_slice() {
        [] => None,
        [ast::Field::Rest(name)] => Some(name.text.as_str()),
        _ => return None,
    };
    match call.arguments.as_slice() {
        [a, b] if !a.spread && !b.spread && call.result_type.is_none() => {
            Some((&call.callee.text, [&a.value, &b.value], rest))
        }
        _ => None,
    }
}

/// Whether both are the same list of distinct variables.
fn same_variables<const N: usize>(left: [&ast::Expr; N], right: [&ast::Expr; N]) -> bool {
    let [left, right] = [left, right].map(|side| side.map(|expr| expr.as_name().map(|name| name.text)));
    left == right && (0..N).all(|place| left[place].is_some() && !left[..place].contains(&left[place]))
}

impl Scope<'_, '_> {
    /// One direction of a rule.
    fn rewrite(mut self, source: &ast::Rule, left: &ast::Expr, right: &ast::Expr) -> Option<Rewrite> {
        let known_errors = self.checker.errors.len();
        self.enumerated = Some(Vec::new());
        let is_single = self.whole_op(left).is_none_or(|op| op.has_one_result());
        let each = |ty: Type| if is_single { ty } else { ty.list() };
        let result = self.bind(&Name { text: "result".into(), span: source.name.span }, each(Type::Type));
        let mut pattern = self.whole_pattern(left);
        // An op whose declaration has a syntax error is not reported again.
        let is_unknown_op = matches!((&left.kind, &pattern.kind), (Source::Call(_), PatternKind::Any));
        if pattern.op().is_none() && self.checker.errors.len() == known_errors && !is_unknown_op {
            let help =
                (!std::ptr::eq(left, &source.left)).then(|| "`<=>` matches this side too; use `=>`".into());
            return self
                .refuse(Diagnostic { help, ..Diagnostic::error(left.span, "a pattern starts with an op") });
        }
        let steps = self.earlier(&source.steps, &mut pattern);
        let siblings = if source.sharing.is_empty() { None } else { Some(self.siblings(source, &pattern)?) };
        let steps: Vec<Step> = self.steps(steps);
        let offered = Expr { kind: ExprKind::Variable(result), ty: each(Type::Type), span: right.span };
        let value = self.expr(right);
        let sole = self.sole_result(&value, &offered).filter(|_| is_single && siblings.is_none());
        let wanted = if siblings.is_some() { Type::Value.list() } else { each(Type::Value) };
        let (is_sole, mut value) = (sole.is_some(), self.convert(sole.unwrap_or(value), &wanted));
        let reads_result = offer_result_type(&mut value, &offered)
            | is_sole
            | std::mem::replace(&mut self.variables[result].used, true);
        if self.checker.errors.len() == known_errors {
            self.refuse_lost_attributes(right.span);
        }
        let enumerated = self.enumerated.take()?;
        let (span, result, body) = (source.span, reads_result.then_some(result), self.finish(steps, value));
        Some(Rewrite { span, pattern, siblings, enumerated, result, body, plan: plan::Plan::default() })
    }

    /// Adds the `after` steps to the pattern, and returns the others.
    fn earlier<'s>(&mut self, mut steps: &'s [ast::Step], root: &mut Pattern) -> &'s [ast::Step] {
        while let [ast::Step::Word(word, source), later @ ..] = steps
            && word.text == "after"
        {
            let pattern = self.whole_pattern(source);
            let may_have_effects = |&op: &OpId| !self.op(op).pure || !self.op(op).regions.is_empty();
            if !pattern
                .op()
                .map_or(matches!(source.kind, Source::Call(_)), |op| op.ops.iter().all(may_have_effects))
            {
                self.checker.error(source.span, "`after` takes an op with effects");
            }
            if let Some(root) = root.op_mut() {
                root.earlier.push(pattern);
            }
            steps = later;
        }
        steps
    }

    fn refuse_lost_attributes(&mut self, replacement: Span) {
        for variable in &self.variables {
            if !variable.used && matches!(&variable.ty, Type::Attributes(names, _) if !names.is_empty()) {
                let message = format!("the attributes in `{}` are lost", variable.name);
                let error =
                    Diagnostic::error(variable.span, message).help("drop them on purpose with `{..}`");
                let error = error.fix("Drop them with `..`", variable.span, "");
                self.checker.errors.push(error.related(replacement, "this does not keep them"));
            }
        }
    }

    /// The root has matched once, which gives the shared values. Now every sibling matches, the root included.
    fn siblings(&mut self, source: &ast::Rule, root: &Pattern) -> Option<Siblings> {
        let shared: Vec<String> = source.sharing.iter().filter_map(|key| Some(key.as_name()?.text)).collect();
        let firsts: Vec<Expr> = source.sharing.iter().map(|key| self.expr(key)).collect();
        let binds_first = |operand: &Pattern| matches!((&operand.kind, &firsts[0].kind), (PatternKind::Bind(a, _), ExprKind::Variable(b)) if a == b);
        let op = root.op()?;
        if !op.earlier.is_empty() || !op.ops.iter().all(|&op| self.op(op).is_value()) {
            return self.error(root.span, "`each` is for pure ops with one result");
        }
        let Some(operand) = op.runs[0].operands.iter().position(binds_first) else {
            return self
                .error(firsts[0].span, "the first thing shared must be an operand of the outermost op");
        };

        let variables = &mut self.variables;
        self.visible.retain(|&id| {
            variables[id].used = true;
            shared.contains(&variables[id].name) || matches!(variables[id].ty, Type::Op(_))
        });
        let computed = || source.sharing.iter().zip(&firsts).filter(|(key, _)| key.as_name().is_none());
        let (each, keys) = self.repetition(&source.left, &computed().map(|(key, _)| key).collect::<Vec<_>>());
        let mut conditions = Vec::new();
        for (key, (_, first)) in keys.into_iter().zip(computed()) {
            if key.ty == Type::Tensor {
                return self.error(key.span, "share a constant by its name");
            }
            let (span, kind) = (key.span, ExprKind::Operator(Operator::Eq, vec![key, first.clone()]));
            conditions.push(Expr { kind, ty: Type::Bool, span });
        }
        Some(Siblings { operand, each, conditions })
    }
}
