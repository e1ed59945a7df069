//! The rewrite pass: every block through the engine, with clean-up around it.
//!
//! Saturation sees one block at a time, and the ops of the input as siblings. So when a round has changed a
//! function in a way that may open up more, another round follows.

mod branches;
mod common;
mod dead;
mod loops;
mod schedule;

use isomer_engine::{self as engine, Batch, Outcome, RuleIndex, Steps, Tally, Uses, Window};
use isomer_ir::{BlockId, Module, OpId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Report;
use super::replacements::Replacements;

const MAX_ROUNDS: usize = 6;

/// Fewer ops than this are done sooner than threads are started.
const MIN_PARALLEL_OPS: usize = 500;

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
    let mut pass = Rewrite { module, rules, replaced: Replacements::default(), uses: Uses::default() };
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
    uses: Uses,
}

/// One round on one unit.
struct Job {
    unit: OpId,
    blocks: Vec<BlockId>,
    windows: Vec<Window>,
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
        let mut windows = Vec::new();
        for &block in &blocks {
            let parts = schedule::windows(self.module, block, library, round);
            if parts.len() > 1 {
                self.uses.separate(self.module, &parts);
            }
            windows.extend(parts);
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

    /// A window sees the finished form of those before it, so only windows of different units run at once.
    fn run(&mut self, jobs: &mut [Job]) -> Tally {
        let (mut tally, has_steps) = (Tally::default(), self.uses.steps.freezes_any());
        let mut active: Vec<&mut Job> = jobs.iter_mut().collect();
        for wave in 0.. {
            active.retain(|job| wave < job.windows.len());
            if active.is_empty() {
                break;
            }
            for job in active.iter().filter(|job| job.has_changed) {
                self.replaced.update_ops(self.module, &job.windows[wave].ops);
            }
            let mut due: Vec<&mut &mut Job> =
                active.iter_mut().filter(|job| !job.gone.contains(&job.windows[wave].block)).collect();
            let outcomes = self.optimize(&due.iter().map(|job| &job.windows[wave]).collect::<Vec<_>>());
            for (job, outcome) in due.iter_mut().zip(outcomes) {
                if let Some(edit) = outcome.edit {
                    let has_regions =
                        |&op: &OpId| job.blocks.len() > 1 && !self.module[op].regions().is_empty();
                    let mut holders: FxHashSet<OpId> =
                        job.windows[wave].ops.iter().copied().filter(has_regions).collect();
                    self.replaced.extend(edit.apply(self.module, &mut job.windows[wave]));
                    if !holders.is_empty() {
                        job.windows[wave].ops.iter().for_each(|op| _ = holders.remove(op));
                        let ops = holders.into_iter().flat_map(|op| self.module.walk(op));
                        job.gone.extend(ops.flat_map(|op| self.module.blocks_of(op)));
                    }
                    self.replaced.update_ops(self.module, &job.windows[wave].ops);
                    job.has_changed = true;
                    job.has_skeleton |= outcome.has_skeleton;
                    // What one block stops using may let another shrink, and erasing a step unfreezes the ops before it.
                    let may_free = job.blocks.len() > 1 || has_steps;
                    job.may_improve |= outcome.may_improve || (may_free && outcome.tally.saving > 0);
                }
                tally += outcome.tally;
            }
        }
        tally
    }

    fn optimize(&self, windows: &[&Window]) -> Vec<Outcome> {
        let (module, uses, rules) = (&*self.module, &self.uses, self.rules);
        let optimize = |window: &&Window| engine::optimize_window(module, window, uses, rules);
        let sizes = windows.iter().map(|window| window.ops.len());
        if sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0) < MIN_PARALLEL_OPS {
            windows.iter().map(optimize).collect()
        } else {
            windows.par_iter().map(optimize).collect()
        }
    }

    /// Puts the windows back into their blocks and cleans up. Returns the unit if it needs another round.
    fn finish(&mut self, job: Job) -> Option<OpId> {
        let Job { unit, mut blocks, windows, gone, has_changed, has_skeleton, mut may_improve } = job;
        let library = self.rules.library();
        for parts in windows.chunk_by(|a, b| a.block == b.block).filter(|_| has_changed) {
            self.module.set_ops(parts[0].block, parts.iter().flat_map(|part| &part.ops).copied().collect());
        }
        let is_split = windows.len() > blocks.len();
        // An unreachable block is not among `blocks`, but may use their values.
        let had_blocks = blocks.len() > 1 || self.module.blocks_of(unit).nth(1).is_some();
        blocks.retain(|block| !gone.contains(block));
        let had_regions = had_blocks
            || windows.iter().flat_map(|window| &window.ops).any(|&op| !self.module[op].regions().is_empty());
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
