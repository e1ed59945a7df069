//! The rules that are on, sorted by the op that they start from.

use isomer_ir::{self as ir, Module, Name};
use isomer_lang::catalog::{self, Need, OpId, Precision, Role, RuleKind};
use itertools::Itertools;

use super::Library;
use super::target::Target;
use crate::answers::Questions;

/// A library, prepared for one run.
pub struct RuleIndex<'a> {
    pub(crate) library: &'a Library,
    /// Overrides what ops and dialects allow.
    pub(crate) precision: Option<Precision>,
    /// Whether to report which rules led to the result.
    pub(crate) traces: bool,
    pub(crate) questions: Questions,
    pub(crate) target: Option<Target<'a>>,
    /// The costs of [`catalog::Target::OVERHEADS`].
    pub(crate) overheads: [i64; 3],
    pub(crate) ops: Vec<OpRules>,
    pub(crate) max_depth: usize,
    pub(crate) goal: Goal,
}

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The cheapest program, by all but the `outlining` and `lowering` rules.
    Optimize,
    /// The cheapest program without an illegal op, whatever it takes to find one.
    Lower,
    /// The program with as many composites as the `outlining` rules find, and no other new op.
    Outline,
}

impl Goal {
    pub(crate) fn uses(self, rule: &catalog::Rule) -> bool {
        matches!(rule.kind, RuleKind::Swap | RuleKind::Regroup)
            || (rule.outlining == (self == Goal::Outline) && (!rule.lowering || self == Goal::Lower))
    }
}

#[derive(Default)]
pub(crate) struct OpRules {
    pub normalizing: Vec<Entry>,
    pub choices: Vec<Entry>,
    pub siblings: Vec<Entry>,
    /// The rules that swap its operands and regroup it.
    pub swaps: Vec<usize>,
    pub regroups: Vec<usize>,
    /// It has effects or regions, and a pattern names it.
    pub is_named: bool,
    /// A pattern looks into its regions.
    pub is_opened: bool,
    /// It is the root of a `narrowing` rule.
    pub takes_a_part: bool,
}

pub(crate) struct Entry {
    pub direction: usize,
    pub rule: usize,
    pub depth: usize,
    /// The first two operands each need one of these bits.
    pub needs: [Kinds; 2],
    /// The graph needs all of these.
    pub required: OpSet,
}

/// A summary of what a class holds: a bit for constants, one that all classes have, and one for every 62nd op.
pub(crate) type Kinds = u64;

pub(crate) const ANYTHING: Kinds = 1 << 63;
pub(crate) const CONSTANT: Kinds = 1 << 62;

pub(crate) fn kind_of(op: OpId) -> Kinds {
    1 << (op % 62)
}

/// Some ops, and perhaps others that share their bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct OpSet([u64; 4]);

impl OpSet {
    pub fn with(mut self, op: OpId) -> Self {
        self.0[op as usize / 64 % 4] |= 1 << (op % 64);
        self
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| other & !own == 0)
    }
}

impl<'a> RuleIndex<'a> {
    /// Indexes the rules that are on.
    pub fn new(library: &'a Library, precision: Option<Precision>, traces: bool) -> Self {
        Self::for_goal(library, precision, traces, Goal::Optimize)
    }

    /// Indexes those of them that serve `goal`.
    pub fn for_goal(library: &'a Library, precision: Option<Precision>, traces: bool, goal: Goal) -> Self {
        let catalog = library.catalog();
        let mut ops: Vec<OpRules> = catalog.ops.iter().map(|_| OpRules::default()).collect();
        for direction in
            catalog.directions.iter().filter(|it| !catalog.rules[it.rule].lowering || goal == Goal::Lower)
        {
            direction.compound.iter().for_each(|&op| ops[op as usize].is_named = true);
            direction.opened.iter().for_each(|&op| ops[op as usize].is_opened = true);
        }
        let mut max_depth = 0;
        let is_on = |rule: usize| library.is_enabled(rule) && goal.uses(&catalog.rules[rule]);
        let directions = catalog.directions.iter().enumerate().filter(|(_, source)| is_on(source.rule));
        for (direction, source) in directions.sorted_by_key(|(_, source)| library.ranks.get(source.rule)) {
            let needs = [0, 1].map(|operand| match source.operands.get(operand) {
                None | Some(Need::Anything) => ANYTHING,
                Some(Need::Constant) => CONSTANT,
                Some(Need::Op(ops)) => ops.iter().fold(0, |kinds, &op| kinds | kind_of(op)),
            });
            let required = source.required.iter().copied().fold(OpSet::default(), OpSet::with);
            max_depth = max_depth.max(source.depth);
            for &root in &source.roots {
                let rules = &mut ops[root as usize];
                rules.takes_a_part |= catalog.rules[source.rule].narrowing;
                let entry = Entry { direction, rule: source.rule, depth: source.depth, needs, required };
                match catalog.rules[source.rule].kind {
                    RuleKind::Normalizing => rules.normalizing.push(entry),
                    RuleKind::Choice => rules.choices.push(entry),
                    RuleKind::Siblings => rules.siblings.push(entry),
                    RuleKind::Swap => rules.swaps.push(source.rule),
                    RuleKind::Regroup => rules.regroups.push(source.rule),
                }
            }
        }
        // An op is simplified before it is lowered.
        ops.iter_mut().for_each(|op| op.normalizing.sort_by_key(|entry| catalog.rules[entry.rule].lowering));
        // The prelude declares the first.
        let overheads =
            catalog.targets.first().map_or([0; 3], |it| it.overheads.map(Option::unwrap_or_default));
        let questions = Questions::default();
        Self { library, precision, traces, questions, target: None, overheads, ops, max_depth, goal }
    }

    /// Asks these of each e-graph.
    pub fn asking(self, questions: &Questions) -> Self {
        Self { questions: questions.clone(), ..self }
    }

    /// Holds results to this target.
    pub fn targeting(self, target: Option<Target<'a>>) -> Self {
        let stated = |place| target.as_ref()?.overhead(place);
        let overheads = std::array::from_fn(|place| stated(place).unwrap_or(self.overheads[place]));
        Self { overheads, target, ..self }
    }

    /// The library that it indexes.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// Whether this is a lowering, and the target refuses `op`. What is in such an op waits until it is replaced.
    pub fn must_replace(&self, module: &Module, op: ir::OpId) -> bool {
        self.goal == Goal::Lower
            && self.target.as_ref().is_some_and(|target| target.refuses(self.library, module, op))
    }

    /// The target that results are held to.
    pub fn target(&self) -> Option<&Target<'a>> {
        self.target.as_ref()
    }

    /// Whether the two operands of the op called `name` may swap, whatever its types and attributes.
    pub fn always_commutes(&self, name: Name) -> bool {
        let Some(op) = self.library.find_op(name) else { return false };
        self.library.op(op).attributes.iter().all(|attribute| attribute.role != Role::Explicit)
            && self.ops[op as usize].swaps.iter().any(|&rule| self.rule(rule).precision == Precision::Exact)
    }

    pub(crate) fn rule(&self, rule: usize) -> &'a catalog::Rule {
        &self.library.catalog().rules[rule]
    }
}
