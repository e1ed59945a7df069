//! Running the engine on many windows at once, and applying the edits in order.
//!
//! A wave is one block of each unit, so a block sees the finished form of those before it. The windows of one block see
//! each other as they were before the wave. One whose outcome an earlier edit has outdated is run again.

use isomer_engine::{self as engine, Edit, Outcome, Tally, Window};
use isomer_ir::{OpId, ValueId};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Job, Rewrite};

/// Fewer ops than this are done sooner than threads are started.
const MIN_PARALLEL_OPS: usize = 500;

impl Rewrite<'_> {
    pub(super) fn run(&mut self, jobs: &mut [Job]) -> Tally {
        let mut tally = Tally::default();
        let mut active: Vec<&mut Job> = jobs.iter_mut().collect();
        for wave in 0.. {
            active.retain(|job| wave < job.blocks.len());
            if active.is_empty() {
                break;
            }
            let mut due =
                Vec::from_iter(active.iter_mut().filter(|job| !job.gone.contains(&job.blocks[wave])));
            for window in due.iter().filter(|job| job.has_changed).flat_map(|job| &job.windows[wave]) {
                self.replaced.update_ops(self.module, &window.ops);
            }
            let windows = Vec::from_iter(due.iter().flat_map(|job| &job.windows[wave]));
            let mut outcomes = self.optimize(&windows).into_iter();
            for job in &mut due {
                for (place, outcome) in (0..job.windows[wave].len()).zip(&mut outcomes) {
                    tally += self.commit(job, wave, place, outcome);
                }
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

    /// Applies the outcome for one window of a job's block.
    fn commit(&mut self, job: &mut Job, wave: usize, place: usize, mut outcome: Outcome) -> Tally {
        let window = &mut job.windows[wave][place];
        if place > 0 && self.is_outdated(&outcome) {
            self.replaced.update_ops(self.module, &window.ops);
            outcome = engine::optimize_window(self.module, window, &self.uses, self.rules);
        }
        if let Some(edit) = outcome.edit {
            let erased = self.apply(edit, window);
            if job.blocks.len() > 1 {
                let ops = erased.into_iter().flat_map(|op| self.module.walk(op));
                job.gone.extend(ops.flat_map(|op| self.module.blocks_of(op)));
            }
            job.has_changed = true;
            job.has_skeleton |= outcome.has_skeleton;
            // What one block stops using may let another shrink, and erasing a step unfreezes the ops before it.
            let may_free = job.blocks.len() > 1 || self.uses.steps.freezes_any();
            job.may_improve |= outcome.may_improve || (may_free && outcome.tally.saving > 0);
        }
        if job.has_changed {
            self.replaced.update_ops(self.module, &window.ops);
        }
        outcome.tally
    }

    /// Returns the ops that the window has lost. It takes over the constants that it needs and an earlier one has lost.
    fn apply(&mut self, edit: Edit, window: &mut Window) -> Vec<OpId> {
        let mut before = window.ops.clone();
        let constants = Vec::from_iter(edit.used_values().filter_map(|it| self.erased_op(it)).unique());
        self.replaced.extend(edit.apply(self.module, window));
        window.ops.splice(..0, constants);
        self.erased.resize(self.module.op_count(), false);
        before.iter().for_each(|op| self.erased[op.index()] = true);
        window.ops.iter().for_each(|op| self.erased[op.index()] = false);
        before.retain(|op| self.erased[op.index()]);
        before
    }

    /// The op that would define `value`, if an edit has erased it and left nothing in its place.
    fn erased_op(&self, value: ValueId) -> Option<OpId> {
        let op = self.module.defining_op(self.replaced.resolve(value));
        op.filter(|op| self.erased.get(op.index()) == Some(&true))
    }

    /// Whether a value that the window uses, or would use after the edit, is gone, has another type or has become a constant.
    fn is_outdated(&self, outcome: &Outcome) -> bool {
        let is_constant = |value| self.rules.library().constant(self.module, value).is_some();
        let has_changed = |old: ValueId| match self.replaced.resolve(old) {
            new if new == old => self.erased_op(old).is_some() && !is_constant(old),
            new => self.module.ty(new) != self.module.ty(old) || (is_constant(new) && !is_constant(old)),
        };
        // What lies behind the operands matters only if the edit uses it.
        let operands =
            outcome.seen.iter().copied().filter(|it| self.uses.escapes.get(it.index()) == Some(&true));
        operands.chain(outcome.edit.iter().flat_map(Edit::used_values)).any(has_changed)
    }
}
