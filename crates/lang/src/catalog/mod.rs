//! What the engine needs to know about ops and rules, apart from their code.
//!
//! A build stores the catalog beside the generated Rust, so that start-up reads no rule text.

mod attribute;
mod lazy;
mod op;
mod precision;
mod scalar;

use std::sync::Arc;

pub use attribute::{Attribute, AttributeKind, Literal, Parametric, Role, Spelling};
pub use lazy::Lazy;
pub use op::{Access, Count, Effect, Op, Place, Port, Ranges, SEGMENTS, admits, are_ambiguous, share, split};
pub use precision::Precision;
pub use scalar::{FloatKind, Scalar, Signedness};
use serde::{Deserialize, Serialize};

/// An op's place in [`Catalog::ops`].
pub type OpId = u32;

/// A function's place in [`Program::functions`](crate::Program::functions).
pub type FunctionId = usize;

/// The op that picks one result of an op with several. The prelude declares it first.
pub const RESULT: OpId = 0;

/// The op that runs some ops with effects, and gives some values.
pub const SEQUENCE: OpId = 1;

/// The op that stands for an argument of a region whose body is being matched.
pub const ARGUMENT: OpId = 2;

/// The op that leads from a type to the one that a target converts it to, or back.
pub const CAST: OpId = 3;

/// The declarations and rules of a program, in source order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// Of two dialects with one name, the later counts.
    pub dialects: Vec<Dialect>,
    /// Of two ops with one name, the later is the one that programs are read as.
    pub ops: Vec<Op>,
    /// The types and attributes of dialects.
    pub parametrics: Vec<Arc<Parametric>>,
    /// The types that expressions name. `None` is MLIR's `none`.
    pub scalars: Vec<Option<Scalar>>,
    /// The types and attributes that expressions spell as MLIR does.
    pub literals: Vec<String>,
    /// The rules.
    pub rules: Vec<Rule>,
    /// The ways in which the rules apply.
    pub directions: Vec<Direction>,
    /// Of two targets with one name, the later counts.
    pub targets: Vec<Target>,
}

/// What holds for every op whose name starts with `name.`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dialect {
    /// The part of an op's name before the dot.
    pub name: String,
    /// The op that holds new constants.
    pub constant: Option<OpId>,
    /// The loosest class of rule that may rewrite its float ops.
    pub precision: Precision,
    /// The function that repeats a small constant until it fills a type.
    pub broadcast: Option<FunctionId>,
    /// Discardable attributes on which ops must agree to be merged or fused.
    pub placement: Vec<String>,
    /// Discardable attributes that keep an op as it is.
    pub pinned: Vec<String>,
    /// Discardable attributes that describe an op's result, and go to the op that gives it afterwards.
    pub of_result: Vec<String>,
    /// Discardable attributes that describe one op alone, which a replacement does not inherit.
    pub derived: Vec<String>,
}

/// What a runtime accepts, and what ops cost there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Target {
    /// Its name.
    pub name: String,
    /// The places in [`Catalog::targets`] of those that decide where it is silent.
    pub extends: Vec<usize>,
    /// Those of the targets whose illegal ops are not added, but need not go.
    pub avoids: Vec<usize>,
    /// The result has no kind of op that the input lacks.
    pub keeps_kinds: bool,
    /// The result needs no later version of an op or of the runtime than the input.
    pub keeps_versions: bool,
    /// What it states of [`Target::OVERHEADS`].
    pub overheads: [Option<i64>; 3],
    /// What it says about ops.
    pub limits: Lazy<Vec<Limit>>,
    /// The ops and dialects outside which every op is illegal, if it names any.
    pub only: Vec<String>,
    /// The functions from a type to the one that takes its place.
    pub conversions: Vec<FunctionId>,
}

/// One statement of a target about some ops.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Limit {
    /// What it says.
    pub verdict: Verdict,
    /// About which ops.
    pub subjects: Vec<Subject>,
    /// Its condition or cost. For [one op](Self::only_op) it takes what that op's clauses take, and otherwise a list
    /// of operands and a list of result types.
    pub function: Option<FunctionId>,
    /// Where it is written, as `file:line`.
    pub place: String,
    /// How it is written, on one line.
    pub text: String,
}

/// The first word of a [`Limit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants are the language's words")]
pub enum Verdict {
    Legal,
    Illegal,
    Cost,
    Retypes,
}

/// What a [`Limit`] names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Subject {
    /// One op.
    Op(OpId),
    /// Every op of a dialect.
    Dialect(String),
}

/// A named identity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    /// `folder.name`
    pub name: String,
    /// The `///` lines above it.
    pub comment: String,
    /// The file that states it.
    pub file: String,
    /// The file that uses its template, if it is from one.
    pub user: Option<String>,
    /// The line that it starts on.
    pub line: usize,
    /// What it may change in floats.
    pub precision: Precision,
    /// It is exact on integers, although its class rounds.
    pub wrapping: bool,
    /// It applies only while composites are outlined.
    pub outlining: bool,
    /// It applies only while lowering, and only to an illegal op.
    pub lowering: bool,
    /// Its replacement is taken whatever it costs.
    pub forced: bool,
    /// Its root takes a part of the first operand, and the replacement computes only that part.
    pub narrowing: bool,
    /// The discardable attributes that its pattern names. No op inherits those unless the rule says so.
    pub discardable: Vec<Named>,
    /// How the engine uses it.
    pub kind: RuleKind,
}

/// A discardable attribute that a pattern names on one of its ops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Named {
    /// The op.
    pub op: OpId,
    /// Whether that is the root of the pattern.
    pub is_root: bool,
    /// The attribute.
    pub name: String,
}

/// How the engine uses a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RuleKind {
    /// `=>` or `<=>`: both forms stay open to other rules.
    Choice,
    /// `==>`: other rules see only the replacement.
    Normalizing,
    /// `each`: it replaces several ops at once.
    Siblings,
    /// It only swaps two operands, so the engine sorts them and matches both orders.
    Swap,
    /// `bounded`: it regroups a chain, but only to match a pattern that lists the chain's terms.
    Regroup,
}

/// One way to apply a rule: from left to right or, for `<=>`, back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Direction {
    /// The rule's place in [`Catalog::rules`].
    pub rule: usize,
    /// The ops that the pattern's root may be.
    pub roots: Vec<OpId>,
    /// The ops with effects or regions that the pattern has anywhere.
    pub compound: Vec<OpId>,
    /// The ops whose regions it looks into.
    pub opened: Vec<OpId>,
    /// The ops below the root without which it cannot match.
    pub required: Vec<OpId>,
    /// How many levels below the root the pattern looks.
    pub depth: usize,
    /// What the root's first operands must be, for a quick refusal.
    pub operands: Vec<Need>,
}

/// What a pattern asks of one operand.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Need {
    /// Nothing.
    Anything,
    /// A constant.
    Constant,
    /// The result of one of these ops.
    Op(Vec<OpId>),
}

impl Catalog {
    /// Reads the catalog that a build stored.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// The declaration of an op.
    pub fn op(&self, id: OpId) -> &Op {
        &self.ops[id as usize]
    }

    /// Whether a dialect of this name, or an op of one, is declared.
    pub fn has_dialect(&self, name: &str) -> bool {
        self.dialects.iter().any(|dialect| dialect.name == name)
            || self.ops.iter().any(|op| op.dialect() == name)
    }

    /// The place of the target called `name`.
    pub fn find_target(&self, name: &str) -> Option<usize> {
        self.targets.iter().rposition(|target| target.name == name)
    }

    /// Whether a discardable attribute of this name ties an op to its result, or keeps it as it is.
    pub fn pins(&self, attribute: &str) -> bool {
        self.dialects
            .iter()
            .flat_map(|it| it.pinned.iter().chain(&it.of_result))
            .any(|name| name == attribute)
    }

    /// Whether it keeps the op as it is.
    pub fn freezes(&self, attribute: &str) -> bool {
        self.dialects.iter().flat_map(|dialect| &dialect.pinned).any(|name| name == attribute)
    }

    /// Whether ops must agree on it to be merged or fused.
    pub fn places(&self, attribute: &str) -> bool {
        self.dialects.iter().flat_map(|dialect| &dialect.placement).any(|name| name == attribute)
    }
}

impl Rule {
    /// The file that adds it to the program.
    pub fn origin(&self) -> &str {
        self.user.as_ref().unwrap_or(&self.file)
    }
}

impl Target {
    /// What every op pays for: starting, each byte that it reads or writes, and each kilobyte of its constants.
    pub const OVERHEADS: [&str; 3] = ["dispatch", "byte", "stored_kilobyte"];
}

impl Subject {
    /// The name of the op or the dialect.
    pub fn name<'a>(&'a self, catalog: &'a Catalog) -> &'a str {
        match self {
            Subject::Op(op) => &catalog.op(*op).name,
            Subject::Dialect(name) => name,
        }
    }
}

impl Limit {
    /// The op that it is about, if there is just one.
    pub fn only_op(&self) -> Option<OpId> {
        if let [Subject::Op(op)] = self.subjects[..] { Some(op) } else { None }
    }
}
