//! Checked rule files: every name resolved, every expression typed.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use crate::catalog::{Catalog, FunctionId, Literal, OpId};
pub use crate::pattern::{MoreOperands, OpPattern, Pattern, PatternKind, Repetition, Run};
use crate::plan::Plan;
use crate::{SourceFile, Span, Type};

/// A variable's place in the list of its rule or function.
pub type VariableId = usize;

/// The most items that a list may have.
pub const MAX_ITEMS: usize = 1 << 20;

/// The most items of lists that a comprehension may visit, with all that it evaluates.
pub const MAX_VISITS: usize = 1 << 22;

/// A set of checked rule files.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The prelude, then the files of each layer.
    pub files: Vec<SourceFile>,
    /// The declarations and rules.
    pub catalog: Catalog,
    /// The functions, with the clauses of ops among them.
    pub functions: Vec<Function>,
    /// What each of [`Catalog::directions`] matches and builds.
    pub rewrites: Vec<Rewrite>,
    /// The places in [`Catalog::rules`] of the rules of each layer.
    pub layers: Vec<Range<usize>>,
    /// The place in [`files`](Self::files) where the last layer starts.
    pub first_new_file: usize,
    /// Where each of [`Catalog::ops`] is declared.
    pub op_spans: Vec<Span>,
    /// The same for [`Catalog::parametrics`].
    pub parametric_spans: Vec<Span>,
    /// The same for [`Catalog::literals`].
    pub literal_spans: Vec<Span>,
    /// What checking has left out of the last layer, as warnings.
    pub ignored: Vec<crate::Diagnostic>,
}

/// A function.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its name; for a clause, the op's and the clause's.
    pub name: String,
    /// The `///` lines above it.
    pub comment: String,
    /// Where its name is.
    pub span: Span,
    /// The types of its parameters, which are its body's first variables.
    pub parameters: Vec<Type>,
    /// The type of its result.
    pub result: Type,
    /// Its definition, unless it is `extern`.
    pub body: Option<Body>,
}

/// Steps that lead to a value.
#[derive(Clone, Debug)]
pub struct Body {
    /// Every variable, those of parameters and patterns too.
    pub variables: Vec<Variable>,
    /// The `let`s and guards, in order.
    pub steps: Vec<Step>,
    /// The result.
    pub value: Expr,
}

/// A variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Where it is bound.
    pub span: Span,
    /// Whether anything reads it.
    pub used: bool,
}

/// A step of a [`Body`].
#[derive(Clone, Debug)]
pub enum Step {
    /// `let`
    Let(VariableId, Expr),
    /// `if`
    If(Expr),
}

/// One direction of a rule.
#[derive(Clone, Debug)]
pub struct Rewrite {
    /// Where the rule is.
    pub span: Span,
    /// What it matches.
    pub pattern: Pattern,
    /// For an `each` rule, how the root's siblings are found.
    pub siblings: Option<Siblings>,
    /// Families that no op of the pattern chooses from, so that each member is tried.
    pub enumerated: Vec<VariableId>,
    /// The variable `result`, if the rule reads it.
    pub result: Option<VariableId>,
    /// Its guards and its replacement: a value, or a list with one for each result or for each sibling.
    pub body: Body,
    /// The order in which to match.
    pub plan: Plan,
}

/// The roots of an `each` rule.
#[derive(Clone, Debug)]
pub struct Siblings {
    /// The operand of the root whose users are the candidates.
    pub operand: usize,
    /// What each must match.
    pub each: Repetition,
    /// What else must hold of each.
    pub conditions: Vec<Expr>,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Its type.
    pub ty: Type,
    /// Where it is.
    pub span: Span,
}

/// What an [`Expr`] computes. Any of them may fail, and so does what needs its value.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A value that is written out.
    Literal(Literal),
    /// An element type, such as `f32`, by its place in [`Catalog::scalars`].
    ElementType(usize),
    /// An op as a value.
    Op(OpId),
    /// A variable.
    Variable(VariableId),
    /// `fail`
    Fail,
    /// `[a, b]`
    List(Vec<Expr>),
    /// `[item for variable in list if filter]`
    #[allow(missing_docs, reason = "the line above names them")]
    Comprehension { item: Box<Expr>, variable: VariableId, list: Box<Expr>, filter: Option<Box<Expr>> },
    /// A call of a function.
    Call(FunctionId, Vec<Expr>),
    /// An operator, with all operands evaluated.
    Operator(Operator, Vec<Expr>),
    /// `if`; also `&&`, `||` and `match`.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The first, or the second if the first fails.
    Otherwise(Box<Expr>, Box<Expr>),
    /// A new op.
    Build(Box<Build>),
    /// Another form of the type or attribute at this place in [`Catalog::parametrics`].
    Convert(Conversion, usize, Box<Expr>),
    /// The second, where the variable is the first.
    Let(VariableId, Box<Expr>, Box<Expr>),
    /// A step that only the engine can take.
    Intrinsic(Intrinsic, Vec<Expr>),
}

/// What the engine does for syntax that is no function of the prelude.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// The type or attribute at a place in [`Catalog::literals`].
    Literal,
    /// A new argument of a region for a type, or a list of them for a list.
    Argument,
    /// The moment at which a region starts. Ops that were built earlier stay outside it.
    Start,
    /// A region, from such a moment, its arguments and what it gives.
    Region,
    /// The ops of a region, with a list of values in the place of its arguments.
    Call,
    /// The second, along with the effects of the ops in the first.
    Sequence,
}

/// What a declared type or attribute is turned into.
#[derive(Clone, Copy, Debug)]
pub enum Conversion {
    /// The list of its parameters, from any of these forms. It fails for any other type or attribute.
    Parameters,
    /// A `type` or an `attr`.
    Whole,
    /// The text between its brackets.
    Text,
}

/// A new op. It gives a value or, if the op has several results, a list.
#[derive(Clone, Debug)]
pub struct Build {
    /// Which op.
    pub op: Expr,
    /// A list of values or, by declared operand, of values and lists of them.
    pub operands: Expr,
    /// The attributes that it names.
    pub attributes: Vec<(String, Expr)>,
    /// More attributes, from a rest binder.
    pub rest: Option<Expr>,
    /// What the op's declaration sees as `result`: the type after `as`, or the matched type for the outermost op.
    pub result_type: Option<Expr>,
}

/// An operator. Its name in lower case is that of the function that computes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    Not,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Join,
    Contains,
    Index,
    Slice,
}

impl Operator {
    /// The name of the function that computes it.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 20] = [
            "add", "sub", "mul", "div", "rem", "neg", "not", "and", "or", "xor", "eq", "ne", "lt", "le",
            "gt", "ge", "join", "contains", "index", "slice",
        ];
        NAMES[self as usize]
    }
}

impl Program {
    /// The files of the last layer.
    pub fn new_files(&self) -> &[SourceFile] {
        &self.files[self.first_new_file..]
    }

    /// The name of the built-in function that `call` calls, if it is such a call.
    pub fn builtin(&self, call: &Expr) -> Option<&str> {
        let ExprKind::Call(function, _) = call.kind else { return None };
        Some(&self.functions[function]).filter(|it| it.is_builtin()).map(|it| &*it.name)
    }

    /// The expressions of a function's body.
    pub fn expressions(&self, function: FunctionId) -> impl Iterator<Item = &Expr> {
        self.functions[function].body.iter().flat_map(Body::expressions)
    }

    /// These expressions, their parts, and the same for the functions that they call.
    pub fn reachable<'p>(&'p self, roots: impl IntoIterator<Item = &'p Expr>) -> Vec<&'p Expr> {
        let (mut found, mut next, mut entered) = (Vec::from_iter(roots), 0, FxHashSet::default());
        while let Some(&expr) = found.get(next) {
            found.extend(expr.children());
            if let ExprKind::Call(function, _) = expr.kind
                && entered.insert(function)
            {
                found.extend(self.expressions(function));
            }
            next += 1;
        }
        found
    }
}

impl Function {
    /// Whether the prelude declares it.
    pub fn is_builtin(&self) -> bool {
        self.span.file == 0
    }
}

impl Body {
    /// The expressions of its steps, then its value.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().map(|(Step::Let(_, expr) | Step::If(expr))| expr).chain([&self.value])
    }
}

impl Expr {
    pub(crate) fn literal(literal: Literal, span: Span) -> Self {
        Self { ty: Type::of_literal(&literal), kind: ExprKind::Literal(literal), span }
    }

    pub(crate) fn is_truth(&self, truth: bool) -> bool {
        matches!(self.kind, ExprKind::Literal(Literal::Bool(it)) if it == truth)
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> SmallVec<[&Expr; 4]> {
        match &self.kind {
            ExprKind::List(items)
            | ExprKind::Call(_, items)
            | ExprKind::Operator(_, items)
            | ExprKind::Intrinsic(_, items) => items.iter().collect(),
            ExprKind::Comprehension { item, list, filter, .. } => {
                [&**list, item].into_iter().chain(filter.as_deref()).collect()
            }
            ExprKind::If(condition, yes, no) => smallvec![&**condition, &**yes, &**no],
            ExprKind::Convert(.., inner) => smallvec![&**inner],
            ExprKind::Otherwise(first, second) | ExprKind::Let(_, first, second) => {
                smallvec![&**first, &**second]
            }
            ExprKind::Build(build) => {
                let attributes = build.attributes.iter().map(|(_, value)| value);
                let optional = build.rest.iter().chain(&build.result_type);
                [&build.op, &build.operands].into_iter().chain(attributes).chain(optional).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The two sides of `a && b`.
    pub fn conjuncts(&self) -> Option<(&Expr, &Expr)> {
        match &self.kind {
            ExprKind::If(a, b, no) if no.is_truth(false) => Some((a, b)),
            _ => None,
        }
    }

    /// This expression and all inside it.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())))
    }
}
