//! The variables of one function or rule.

use super::Checker;
use super::names::{Definition, PackageId};
use crate::catalog::{Op, OpId};
use crate::program::{Body, Expr, ExprKind, Intrinsic, Step, Variable, VariableId};
use crate::syntax::ast::{self, Name};
use crate::{Diagnostic, Span, Type};

const MAX_NESTING: usize = 48;

/// Twice what an item can spell out.
const MAX_WRITTEN_OUT: usize = 4000;

pub struct Scope<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub variables: Vec<Variable>,
    /// The variables that names refer to now; the last of a name wins.
    pub visible: Vec<VariableId>,
    /// What a template's parameters stand for.
    pub arguments: &'c [(&'a Name, Definition<'a>)],
    /// In a rule: the families whose members are tried in turn.
    pub enumerated: Option<Vec<VariableId>>,
    /// Whether this is inside a pattern that several values match.
    pub repeating: bool,
    /// Whether this is inside the body of a new region.
    pub in_region: bool,
    /// How many of the variables are the parts of an op, whose clause this is.
    pub parts: usize,

    /// What the `do` steps give.
    effects: Vec<Expr>,
    pub package: PackageId,
    depth: usize,
}

impl<'c, 'a> Scope<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, package: PackageId) -> Self {
        let (variables, visible, arguments, enumerated, effects, repeating, in_region) = Default::default();
        Self {
            checker,
            variables,
            visible,
            arguments,
            enumerated,
            repeating,
            in_region,
            effects,
            package,
            parts: 0,
            depth: 0,
        }
    }

    pub fn finish(self, steps: Vec<Step>, mut value: Expr) -> Body {
        if let Some(&Expr { span, .. }) = self.effects.first() {
            if !is_values(&value.ty) {
                self.checker
                    .error(span, "`do` is for rules, and for functions that give a value or a list of them");
            }
            let (effects, ty) =
                (Expr { kind: ExprKind::List(self.effects), ty: Type::Value.list(), span }, value.ty.clone());
            value = Expr {
                span: value.span,
                kind: ExprKind::Intrinsic(Intrinsic::Sequence, vec![effects, value]),
                ty,
            };
        }
        Body { variables: self.variables, steps, value }
    }

    /// An expression that gives a value, or a list of them.
    pub fn values(&mut self, source: &ast::Expr) -> Expr {
        let expr = self.expr(source);
        if is_values(&expr.ty) { expr } else { self.convert(expr, &Type::Value) }
    }

    pub fn bind(&mut self, name: &Name, ty: Type) -> VariableId {
        self.variables.push(Variable { name: name.text.clone(), ty, span: name.span, used: false });
        self.visible.push(self.variables.len() - 1);
        self.mention_variable(self.variables.len() - 1, name.span);
        self.variables.len() - 1
    }

    pub fn variable(&self, name: &str) -> Option<VariableId> {
        let candidates = self.visible.iter().rev().chain(self.enumerated.iter().flatten());
        candidates.copied().find(|&variable| self.variables[variable].name == name)
    }

    pub fn read(&mut self, variable: VariableId, span: Span) -> Expr {
        self.variables[variable].used = true;
        self.mention_variable(variable, span);
        Expr { kind: ExprKind::Variable(variable), ty: self.variables[variable].ty.clone(), span }
    }

    /// `Clamp'` is a second choice from the family `Clamp`.
    pub fn definition(&self, name: &str) -> Option<Definition<'a>> {
        let argument = self.parameter_named(name).map(|(_, definition)| definition);
        argument.or_else(|| self.checker.find(self.package, name.trim_end_matches('\''))).cloned()
    }

    /// A parameter of the template, with its argument.
    pub fn parameter_named(&self, name: &str) -> Option<&(&'a Name, Definition<'a>)> {
        self.arguments.iter().find(|(parameter, _)| parameter.text == name.trim_end_matches('\''))
    }

    pub fn op(&self, id: OpId) -> &Op {
        self.checker.program.catalog.op(id)
    }

    pub fn steps(&mut self, steps: &[ast::Step]) -> Vec<Step> {
        let step = |step: &ast::Step| match step {
            ast::Step::If(condition) => Step::If(self.expect(condition, &Type::Bool)),
            ast::Step::Let(name, value) => {
                let value = self.expr(value);
                Step::Let(self.bind(name, value.ty.clone()), value)
            }
            ast::Step::Word(word, source) => {
                if word.text == "after" {
                    self.checker.error(word.span, "`after` comes straight after the pattern of a rule");
                } else if word.text != "do" {
                    let error = Diagnostic::error(word.span, format!("unexpected `{}`", word.text));
                    self.checker.errors.push(error.help("a step starts with `let`, `if`, `do` or `after`"));
                }
                // Each op in a list gives the list of its results.
                let value = match self.expr(source) {
                    ops if is_values(&ops.ty) || ops.ty.fits(&Type::Value.list().list()) => ops,
                    other => self.convert(other, &Type::Value),
                };
                let variable = self.bind(&Name { text: "_".into(), span: word.span }, value.ty.clone());
                self.visible.pop();
                let effect = self.read(variable, source.span);
                self.effects.push(effect);
                Step::Let(variable, value)
            }
        };
        steps.iter().map(step).collect()
    }

    /// Runs `check` one level down, unless that is too deep.
    pub fn nested<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_NESTING {
            let item = Span { end: span.start + 1, ..span };
            return self.refuse(Diagnostic::error(item, format!("this nests more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    /// A `match` copies its subject and a chain its attributes, so that nesting them multiplies their size.
    pub fn within_size(&mut self, expr: Expr) -> Option<Expr> {
        if expr.descendants().nth(MAX_WRITTEN_OUT).is_none() {
            return Some(expr);
        }
        let message = format!("this expands to more than {MAX_WRITTEN_OUT} expressions");
        self.advise(expr.span, message, "name its parts with `let`")
    }

    pub fn ignore(&mut self, span: Span, message: &str) {
        self.checker.program.ignored.push(Diagnostic::warning(span, message));
    }

    pub fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.checker.errors.push(error);
        None
    }

    pub fn error<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.refuse(Diagnostic::error(span, message))
    }

    pub fn advise<T>(&mut self, span: Span, message: impl Into<String>, help: &str) -> Option<T> {
        self.refuse(Diagnostic::error(span, message).help(help))
    }

    pub fn unknown<T>(&mut self, name: &Name, what: &str) -> Option<T> {
        let variables: Vec<&str> = self.visible.iter().map(|&id| self.variables[id].name.as_str()).collect();
        self.checker.unknown(self.package, name, what, &variables);
        None
    }
}

fn is_values(ty: &Type) -> bool {
    ty.fits(&Type::Value) || ty.fits(&Type::Value.list())
}
