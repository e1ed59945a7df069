//! Equality saturation, one window of a block at a time. The only user of egg; it knows no op by name.
//!
//! A block's pure ops are loaded into an e-graph around a skeleton of everything else, which keeps its order.
//! Rules are applied as each op is loaded, so a rule sees operands that are already saturated.
//!
//! `saturate` grows a `graph`, `extract` chooses a program in it, and `elaborate` turns that into IR. Each knows the
//! graph, and `elaborate` the choice; none calls another.

#![warn(missing_docs)]

mod answers;
mod elaborate;
mod extract;
mod graph;
mod inspect;
mod library;
mod report;
pub mod runtime;
mod saturate;
pub mod shape;
mod survey;

use std::time::{Duration, Instant};

pub use answers::{Answers, Miss, Outline, OutlineNode, Questions};
pub use elaborate::Edit;
use graph::Graph;
use isomer_ir::{Module, ValueId};
pub use library::index::{Goal, RuleIndex};
pub use library::target::{Candidate, Refusal, Target, Versions};
pub use library::{
    Application, Contradiction, Interpreter, Library, Native, Sources, TermWriter, Trace, UnknownRule,
    attributes, operate, unsequenced,
};
pub use report::{Contribution, RuleCounts, Stop, Tally};
use saturate::Saturator;
pub use saturate::probe;
pub use survey::{Batch, FIXED_SHAPE, Steps, Uses, Window};

/// What became of a window.
#[derive(Default)]
pub struct Outcome {
    /// The change to make, if a cheaper program was found.
    pub edit: Option<Edit>,
    /// Whether rules may find more in the changed window.
    pub may_improve: bool,
    /// Whether ops beside the last stayed out of the e-graph. The edit may leave those without a use.
    pub has_skeleton: bool,
    /// The values from outside the window that rules could see.
    pub seen: Vec<ValueId>,
    /// What it took.
    pub tally: Tally,
}

/// Looks for the cheapest way to compute what `window` computes. The result has fewer illegal ops, or costs no more.
pub fn optimize_window(module: &Module, window: &Window, uses: &Uses, rules: &RuleIndex) -> Outcome {
    let start = Instant::now();
    let mut saturator = Saturator::new(rules);
    let loaded = saturator.load(module, window, uses).or_else(|| {
        saturator = Saturator::new(rules);
        saturator.load_unordered(module, window, uses)
    });
    let Some(loaded) = loaded else { return Outcome::default() };
    let mut extracting = Duration::ZERO;
    let mut extract = |graph: &Graph| {
        let start = Instant::now();
        let program = extract::extract(graph, &loaded);
        extracting += start.elapsed();
        program
    };
    let mut program = extract(&saturator.graph);
    // Siblings are worth merging once each has its final form.
    if !program.may_improve(&saturator.graph) && saturator.merge_siblings() {
        program = extract(&saturator.graph);
    }
    let (graph, mut tally) = saturator.finish();
    let extracted = Instant::now();
    let edit = (program.price <= program.input_price)
        .then(|| elaborate::elaborate(&graph, module, &window.ops, &loaded, &program))
        .flatten();

    tally.answers = inspect::answer(&graph, module, &loaded, &program, tally.stop);
    if edit.is_some() && rules.traces {
        tally.contributions = inspect::contributions(&graph, module, &loaded, &program);
    }
    if !program.is_finished {
        tally.stop = tally.stop.max(Stop::SearchBudget);
    }
    tally.cost = program.input_price.cost;
    tally.saving = if edit.is_some() { tally.cost as i64 - program.price.cost as i64 } else { 0 };
    (tally.saturate, tally.extract, tally.elaborate) =
        (extracted - start - extracting, extracting, extracted.elapsed());
    let has_skeleton = loaded.ops.iter().rev().skip(1).any(Option::is_none);
    // The ops in a new region have not been rewritten yet, and an effect that is gone no longer stands between others.
    let opens_more =
        edit.as_ref().is_some_and(|edit| edit.has_new_regions() || !graph.effects.waived.is_empty());
    tally.has_lowered =
        rules.goal == Goal::Lower && program.price.illegality < program.input_price.illegality;
    Outcome {
        may_improve: program.may_improve(&graph) || opens_more || tally.has_lowered,
        has_skeleton,
        seen: loaded.outer,
        edit,
        tally,
    }
}
