//! The rewrite pass: every block through the engine, with clean-up around it.
//!
//! Saturation sees one block at a time, and the ops of the input as siblings. So when a round has changed a
//! function in a way that may open up more, another round follows.

mod branches;
mod common;
mod dead;
mod loops;
mod schedule;
mod waves;

use isomer_engine::{Batch, RuleIndex, Steps, Uses, Window};
use isomer_ir::{BlockId, Module, OpId};
use rustc_hash::FxHashSet;

use super::Report;
use super::replacements::Replacements;

const MAX_ROUNDS: usize = 6;

/// A block that was cut and has shrunk this many times gets another round, which joins what its windows have left.
const COLLAPSE: usize = 4;

/// What rewriting must keep, beyond what a program computes.
#[derive(Default)]
pub struct Kept {
    /// The result is a `.tflite` model: its inputs stay resizable, and weights that functions share stay stored once.
    pub is_model: bool,
    /// These ops stay as they are.
    pub ops: Vec<OpId>,
}

/// Rewrites the regions of `scopes`, none of which is inside another.
pub fn rewrite(module: &mut Module, scopes: &[OpId], rules: &RuleIndex, kept: &Kept, report: &mut Report) {
    let library = rules.library();
    let mut units: Vec<OpId> =
        scopes.iter().flat_map(|&scope| schedule::units(module, scope, rules)).collect();
    let (replaced, erased, uses) = Default::default();
    let mut pass = Rewrite { module, rules, replaced, erased, uses };
    pass.uses.state.extend(&kept.ops);
    if kept.is_model {
        pass.uses.find_common_weights(pass.module, library);
    }
    pass.uses.steps = Steps::find(pass.module, library);
    for round in 1..=MAX_ROUNDS {
        report.rounds = report.rounds.max(round);
        let mut jobs: Vec<Job> = units.iter().map(|&unit| pass.prepare(unit, round)).collect();
        if !pass.uses.steps.is_empty() {
            pass.uses.steps = Steps::find(pass.module, library);
        }
        if kept.is_model {
            pass.uses.batch = Batch::find(pass.module, library);
        }
        let mut tally = pass.run(&mut jobs);
        let cost = std::mem::take(&mut tally.cost);
        if round == 1 {
            report.note_cost(cost, scopes == [pass.module.root()]);
        }
        report.tally += tally;
        units = jobs.into_iter().filter_map(|job| pass.finish(job)).collect();
        if units.is_empty() {
            break;
        }
    }
}

struct Rewrite<'a> {
    module: &'a mut Module,
    rules: &'a RuleIndex<'a>,
    replaced: Replacements,
    /// By op: whether an edit has taken it out of its window.
    erased: Vec<bool>,
    uses: Uses,
}

/// One round on one unit.
struct Job {
    unit: OpId,
    blocks: Vec<BlockId>,
    /// Those of each block.
    windows: Vec<Vec<Window>>,
    /// The blocks under ops that have been replaced.
    gone: FxHashSet<BlockId>,
    has_changed: bool,
    has_skeleton: bool,
    may_improve: bool,
}

impl Rewrite<'_> {
    fn prepare(&mut self, unit: OpId, round: usize) -> Job {
        let library = self.rules.library();
        let mut blocks = schedule::blocks(self.module, unit, self.rules);
        // The e-graph merges neither across blocks, nor an op that a step freezes with an equal one that is free.
        if blocks.len() > 1 || self.uses.steps.freezes_any() {
            self.uses.count(self.module, unit, library);
            self.merge_common(unit);
        }
        dead::erase(self.module, unit, &blocks, library, &mut self.uses);
        if blocks.len() > 1 {
            blocks = schedule::blocks(self.module, unit, self.rules);
        }
        let windows =
            Vec::from_iter(blocks.iter().map(|&it| schedule::windows(self.module, it, library, round)));
        for parts in windows.iter().filter(|parts| parts.len() > 1) {
            self.uses.separate(self.module, parts);
        }
        Job {
            unit,
            blocks,
            windows,
            gone: FxHashSet::default(),
            has_changed: false,
            has_skeleton: false,
            may_improve: false,
        }
    }

    fn merge_common(&mut self, unit: OpId) {
        common::merge(self.module, unit, self.rules, &self.uses, &mut self.replaced);
        self.replaced.update(self.module, unit);
    }

    /// Puts the windows back into their blocks and cleans up. Returns the unit if it needs another round.
    fn finish(&mut self, job: Job) -> Option<OpId> {
        let Job { unit, mut blocks, windows, gone, has_changed, has_skeleton, mut may_improve } = job;
        let library = self.rules.library();
        for (&block, parts) in blocks.iter().zip(&windows).filter(|_| has_changed) {
            let ops = Vec::from_iter(parts.iter().flat_map(|part| &part.ops).copied());
            may_improve |= parts.len() > 1 && COLLAPSE * ops.len() < self.module[block].ops().len();
            self.module.set_ops(block, ops);
        }
        let is_split = windows.iter().any(|parts| parts.len() > 1);
        // An unreachable block is not among `blocks`, but may use their values.
        let had_blocks = blocks.len() > 1 || self.module.blocks_of(unit).nth(1).is_some();
        blocks.retain(|block| !gone.contains(block));
        let had_regions = had_blocks
            || windows
                .iter()
                .flatten()
                .flat_map(|window| &window.ops)
                .any(|&op| !self.module[op].regions().is_empty());
        if is_split {
            self.merge_common(unit);
        } else if has_changed && had_regions {
            self.replaced.update(self.module, unit);
        }
        if is_split || has_skeleton || (has_changed && had_blocks) {
            dead::erase(self.module, unit, &blocks, library, &mut self.uses);
        }
        if had_regions && branches::resolve(self.module, &blocks, library, &mut self.replaced) {
            self.replaced.update(self.module, unit);
            may_improve = true;
        }
        may_improve |= had_regions && loops::hoist(self.module, unit, self.rules);
        may_improve.then_some(unit)
    }
}
