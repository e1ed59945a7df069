//! Rule files as written. Patterns are parsed as expressions, since `<=>` reads each side both ways.

use crate::Span;
use crate::catalog::{Count, Literal};
use crate::program::Operator;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    ImportPath(Name),
    ImportBuiltin(Name),
    /// `generated from "file";`
    Generated(Vec<Name>, Name),
    Dialect(Name, Vec<Clause>),
    /// `let name = value;`, which is replaced in the declarations below it, at these places.
    Abbreviation(Name, Expr, Vec<Span>),
    Op(Op),
    Parametric(Parametric),
    /// `op name: clauses;`, which adds to a declaration.
    Extension(Name, Vec<Clause>),
    Family(Name, Vec<Member>),
    Function(Function),
    Rule(Rule),
    Template(Template),
    Use(Use),
    Target(Target),
    /// Text with a syntax error in it.
    Broken(Span),
}

#[derive(Debug)]
pub struct Op {
    pub name: Name,
    pub operands: Vec<(Name, Count)>,
    pub attributes: Vec<Attribute>,
    pub results: Option<Vec<(Name, Count)>>,
    pub clauses: Vec<Clause>,
}

/// An op or a family or, after the word `trait`, a trait.
#[derive(Debug)]
pub struct Member {
    pub word: Option<Name>,
    pub name: Name,
}

/// `type !dialect.name {...}` or `attribute #dialect.name {...}`
#[derive(Debug)]
pub struct Parametric {
    /// What comes before the name. Neither word is reserved.
    pub words: Vec<Name>,
    pub name: Name,
    pub parameters: Vec<Attribute>,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub struct Attribute {
    pub modifier: Option<Name>,
    pub name: Name,
    pub kind: Expr,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Clause {
    pub name: Name,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct Function {
    pub comment: String,
    pub name: Name,
    pub parameters: Vec<(Name, Type)>,
    pub result: Type,
    pub body: Option<(Vec<Step>, Expr)>,
}

/// A name inside `lists` pairs of brackets.
#[derive(Debug)]
pub struct Type {
    pub name: Name,
    pub lists: usize,
}

#[derive(Debug)]
pub struct Rule {
    pub comment: String,
    pub modifiers: Vec<Name>,
    pub name: Name,
    pub left: Expr,
    /// What the roots of an `each` rule have in common; empty for other rules.
    pub sharing: Vec<Expr>,
    pub steps: Vec<Step>,
    pub arrow: Arrow,
    pub right: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrow {
    Forward,
    Normalizing,
    Both,
}

#[derive(Debug)]
pub struct Template {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub rules: Vec<Rule>,
}

#[derive(Debug)]
pub struct Use {
    pub template: Name,
    pub arguments: Vec<Name>,
    pub prefix: Option<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Target {
    /// What comes before the name. It should be `target`, which is no reserved word.
    pub words: Vec<Name>,
    pub name: Name,
    pub statements: Vec<Statement>,
}

/// `verb a | b if condition;` or `verb a | b = value;`
#[derive(Debug)]
pub struct Statement {
    pub verb: Name,
    pub names: Vec<Name>,
    pub condition: Option<Expr>,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub enum Step {
    Let(Name, Expr),
    If(Expr),
    /// `after pattern` or `do expression`. Neither word is reserved.
    Word(Name, Expr),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(String),
    List(Vec<Argument>),
    Comprehension {
        item: Box<Expr>,
        variable: Name,
        list: Box<Expr>,
        filter: Option<Box<Expr>>,
    },
    Call(Box<Call>),
    Operator(Operator, Vec<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    Otherwise(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Vec<(Expr, Expr)>),
    Const(Name),
    Bind(Name, Box<Expr>),
    /// `x as ty`
    Typed(Name, Box<Expr>),
    /// `#dialect.name {...}`, or after `!` a type.
    Parameters(Name, Vec<Field>),
    /// `x.name`
    Parameter(Box<Expr>, Name),
    /// `|a, b as ty| body`
    Region(Vec<Argument>, Box<Expr>),
    /// A type or an attribute as MLIR spells it.
    Spelled(String),
}

/// A function call, or an op with its operands.
#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Name,
    pub arguments: Vec<Argument>,
    pub fields: Vec<Field>,
    pub result_type: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub spread: bool,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum Field {
    Named(Name, Expr),
    /// `..name`, or `..` alone.
    Rest(Name),
}

impl Name {
    pub fn is_quoted(&self) -> bool {
        self.span.end - self.span.start > self.text.len()
    }
}

impl Field {
    pub fn named(&self) -> Option<(&Name, &Expr)> {
        if let Field::Named(name, value) = self { Some((name, value)) } else { None }
    }

    pub fn rest(&self) -> Option<&Name> {
        if let Field::Rest(name) = self { Some(name) } else { None }
    }
}

impl Expr {
    pub fn new(file: usize, start: usize, kind: ExprKind, end: usize) -> Self {
        Self { kind, span: Span { file, start, end } }
    }

    pub fn named(name: &Name) -> Self {
        let literal = match name.text.as_str() {
            "true" => Literal::Bool(true),
            "false" => Literal::Bool(false),
            "none" => Literal::None,
            "inf" => Literal::Float(f64::INFINITY),
            text => return Self { kind: ExprKind::Name(text.to_owned()), span: name.span },
        };
        Self { kind: ExprKind::Literal(literal), span: name.span }
    }

    /// The expressions directly inside this one.
    pub fn children(&self) -> Vec<&Expr> {
        fn values<'e>(arguments: &'e [Argument], fields: &'e [Field]) -> impl Iterator<Item = &'e Expr> {
            arguments.iter().map(|it| &it.value).chain(fields.iter().filter_map(|it| Some(it.named()?.1)))
        }
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::Const(_) | ExprKind::Spelled(_) => {
                Vec::new()
            }
            ExprKind::List(items) => values(items, &[]).collect(),
            ExprKind::Comprehension { item, list, filter, .. } => {
                [&**item, list].into_iter().chain(filter.as_deref()).collect()
            }
            ExprKind::Call(call) => values(&call.arguments, &call.fields).chain(&call.result_type).collect(),
            ExprKind::Operator(_, operands) => operands.iter().collect(),
            ExprKind::And(a, b) | ExprKind::Or(a, b) | ExprKind::Otherwise(a, b) => vec![a, b],
            ExprKind::If(condition, yes, no) => vec![condition, yes, no],
            ExprKind::Match(subject, arms) => std::iter::once(&**subject)
                .chain(arms.iter().flat_map(|(case, value)| [case, value]))
                .collect(),
            ExprKind::Bind(_, inner) | ExprKind::Typed(_, inner) | ExprKind::Parameter(inner, _) => {
                vec![inner]
            }
            ExprKind::Parameters(_, fields) => values(&[], fields).collect(),
            ExprKind::Region(arguments, body) => values(arguments, &[]).chain([&**body]).collect(),
        }
    }

    pub fn as_name(&self) -> Option<Name> {
        match &self.kind {
            ExprKind::Name(text) => Some(Name { text: text.clone(), span: self.span }),
            _ => None,
        }
    }

    pub fn as_strings(&self) -> Option<Vec<String>> {
        let Literal::List(items) = self.as_literal()? else { return None };
        items.into_iter().map(|item| if let Literal::Str(text) = item { Some(text) } else { None }).collect()
    }

    /// The value of a number, string, Boolean or list that is written out.
    pub fn as_literal(&self) -> Option<Literal> {
        match &self.kind {
            ExprKind::Literal(literal) => Some(literal.clone()),
            ExprKind::List(items) => {
                let literals = items.iter().map(|item| item.value.as_literal().filter(|_| !item.spread));
                literals.collect::<Option<_>>().map(Literal::List)
            }
            ExprKind::Operator(Operator::Neg, operands) => match operands[0].as_literal()? {
                Literal::Int(number) => Some(Literal::Int(-number)),
                Literal::Float(number) => Some(Literal::Float(-number)),
                _ => None,
            },
            _ => None,
        }
    }
}
