//! Tests one direction of a rule on as many different instances as a budget of drafts yields.

use std::hash::BuildHasher;
use std::mem::take;

use fastrand::Rng;
use isomer_eval::{Region, Tensor};
use isomer_ir::Type;
use isomer_lang::catalog::OpId;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::budget::Budget;
use super::generate::numbers::{below, chance, pick};
use super::generate::{Drafter, Genes, Instance, Miss, Site, Stage, replace_everywhere, shapes};
use super::novelty::Traits;
use super::trial::{Outcome, Witness, trial};
use super::{Options, Subject, form, run};

/// The drafts to spend on each instance that is asked for.
const DRAFTS_PER_INSTANCE: usize = 30;
/// A rule with fewer instances than `SCARCE` gets more drafts.
const SCARCE: usize = 50;
const DRAFTS_WHILE_SCARCE: usize = 40_000;
/// A rule without an instance fails the run, so the first gets this many times the drafts.
const BUDGETS_FOR_THE_FIRST: usize = 60;
const VISIT_BUDGETS_WHILE_SCARCE: usize = 4;
/// Each member of a family should be in one of this many instances, however hard it is to use.
const SHARE_OF_A_MEMBER: usize = 12;
/// How many drafts without progress end a climb from nothing, and one from an instance.
const PATIENCE: usize = 60;
const REPAIRS: usize = 10;
/// The work of expressions to spend on each instance that is asked for, and on giving instances other types.
const VISITS_PER_INSTANCE: i64 = 250_000;
const VISITS_FOR_TYPES: i64 = 5_000_000;
/// The drafts and the work to spend on other shapes, for each instance that is asked for.
const DRAFTS_FOR_SHAPES: usize = 85;
const VISITS_FOR_SHAPES: i64 = 57_000;
/// How many instances that differ in their types, and how many that differ in their ops, are given each other type.
const RETYPED_TYPINGS: usize = 2;
const RETYPED_VARIANTS: usize = 6;

/// Where a search ended.
#[derive(Default)]
pub struct Findings {
    /// The instances on which both sides agreed, with their genes.
    pub agreed: Vec<(Instance, Genes)>,
    /// How many of those come before the search for other shapes. Proofs build on these.
    pub provable: usize,
    pub refutation: Option<(Box<Witness>, Genes)>,
    /// The miss that came nearest.
    pub nearest: Miss,
    /// Why some instances cannot be run.
    pub meaningless: Option<String>,
    /// How many of those the rule left well-formed.
    pub well_formed: usize,
    /// One that it did not.
    pub ill_formed: Option<String>,
    /// The members of families that no instance had.
    pub untried: Vec<OpId>,
}

/// An op that a family in the pattern may choose.
struct Member {
    op: OpId,
    instances: usize,
    /// Those spent on looking for it.
    drafts: usize,
}

struct Search<'a> {
    drafter: Drafter<'a>,
    findings: Findings,
    members: Vec<Member>,
    tried: FxHashSet<u64>,
    /// The element types with which a climb has succeeded.
    fruitful: Vec<Type>,
    drafts: usize,
    budget: Budget,
    /// The drafts that the first instance took.
    first_drafts: usize,
    /// Some instance with elements was run, and the rule promised nothing there.
    has_excused: bool,
    traits: Traits,
    /// The instances that were the first with some trait, as their genes and which of those they read.
    novel: Vec<(Genes, Vec<Site>)>,
    /// Only such instances are run any more.
    wants_novelty: bool,
}

pub fn search(subject: &Subject, options: &Options) -> Findings {
    let patterns = subject.rewrite.pattern.ops();
    let families = patterns.iter().map(|pattern| &pattern.ops).filter(|ops| ops.len() > 1);
    let members = families.flatten().unique().map(|&op| Member { op, instances: 0, drafts: 0 }).collect();
    let (drafter, budget) = (Drafter::new(subject, Rng::with_seed(options.seed)), Budget::new(0));
    let (findings, tried, fruitful, traits, novel) = Default::default();
    let mut search = Search {
        drafter,
        findings,
        members,
        tried,
        fruitful,
        drafts: 0,
        budget,
        first_drafts: 0,
        has_excused: false,
        traits,
        novel,
        wants_novelty: false,
    };
    search.findings.meaningless =
        subject.meaningless_op().map(|op| form::lacks_meaning(&subject.library.op(op).name));
    let visits = VISITS_PER_INSTANCE * options.instances.max(Options::default().instances) as i64;
    for _ in 0..VISIT_BUDGETS_WHILE_SCARCE {
        if search.found() < SCARCE.min(options.instances) {
            search.budget = Budget::new(visits);
            while search.goes_on() && search.next_round(options.instances).is_some() {}
        }
    }
    search.try_every_type();
    search.findings.provable = search.findings.agreed.len();
    search.try_other_shapes(options.instances);
    // Empty tensors say nothing about a rule that applies to others too.
    if search.has_excused && search.findings.agreed.iter().all(|(instance, _)| instance.is_empty()) {
        (search.findings.agreed, search.findings.provable) = Default::default();
        search.findings.nearest = search.drafter.miss(Stage::Comparison, 3.0);
    }
    let untried =
        search.members.iter().filter(|member| member.instances == 0).map(|member| member.op).collect();
    Findings { untried, ..search.findings }
}

/// How large a tensor may be, once an instance with these is known. A walk could otherwise make them grow without end.
fn room_beside(tensors: &[Tensor]) -> u64 {
    let counts = tensors.iter().filter_map(|tensor| tensor.ty().element_count());
    counts.max().unwrap_or(0).saturating_mul(16).max(1 << 12)
}

impl Search<'_> {
    fn goes_on(&self) -> bool {
        self.findings.refutation.is_none() && self.findings.ill_formed.is_none() && !self.budget.is_spent()
    }

    /// Instances that cannot be run count only if no other can turn up.
    fn found(&self) -> usize {
        let unrun = self.drafter.subject.meaningless_op().map_or(0, |_| self.findings.well_formed);
        self.findings.agreed.len() + unrun
    }

    /// Puts each element type in the place of each that some instances have, so that none is left to chance.
    fn try_every_type(&mut self) {
        let ops = |instance: &Instance| run::terms(&instance.roots).iter().map(|term| term.op).collect_vec();
        let all = || self.findings.agreed.iter();
        let by_types = all().unique_by(|(instance, _)| instance.element_types()).take(RETYPED_TYPINGS);
        let by_ops = all().unique_by(|(instance, _)| ops(instance)).skip(1).take(RETYPED_VARIANTS);
        let samples =
            by_types.chain(by_ops).map(|(instance, genes)| (instance.element_types(), genes.clone()));
        let samples = samples.collect_vec();
        (self.budget, self.drafter.takes_any_type) = (Budget::new(VISITS_FOR_TYPES), true);
        for (types, genes) in samples {
            for (from, to) in types.into_iter().cartesian_product(shapes::elements().collect_vec()) {
                if self.goes_on() {
                    self.drafter.restart(to);
                    self.drafter.genes.clone_from(&genes);
                    replace_everywhere(&mut self.drafter.genes, &from.into(), &to.into());
                    // Most of them are not instances.
                    let _ = self.attempt();
                }
            }
        }
    }

    /// Walks on from the novel instances, if shapes matter to the rule.
    fn try_other_shapes(&mut self, wanted: usize) {
        let library = self.drafter.subject.library;
        let terms = self.findings.agreed.iter().flat_map(|(instance, _)| run::terms(&instance.roots));
        if terms.into_iter().all(|term| library.op(term.op).elementwise) {
            return;
        }
        (self.budget, self.wants_novelty) = (Budget::new(VISITS_FOR_SHAPES * wanted as i64), true);
        (self.drafter.takes_any_type, self.drafter.preferred) = (false, None);
        let end = self.drafts + DRAFTS_FOR_SHAPES * wanted;
        while self.goes_on() && self.drafts < end && !self.novel.is_empty() {
            // The later ones are further from the plain cases.
            let rng = &mut self.drafter.rng;
            let (genes, used) =
                self.novel[below(rng, self.novel.len()).max(below(rng, self.novel.len()))].clone();
            self.drafter.genes = genes;
            self.drafter.vary_shapes(&used);
            self.climb(REPAIRS);
        }
    }

    /// Looks for more instances, unless there are enough or the budget is spent.
    fn next_round(&mut self, wanted: usize) -> Option<()> {
        let (found, budget) = (self.found(), wanted * DRAFTS_PER_INSTANCE);
        let limit = match found {
            _ if self.findings.well_formed > 0 => budget,
            _ if self.findings.meaningless.is_some() => DRAFTS_WHILE_SCARCE,
            0 => DRAFTS_WHILE_SCARCE.max(budget * BUDGETS_FOR_THE_FIRST),
            1..SCARCE => self.first_drafts + DRAFTS_WHILE_SCARCE,
            _ => budget,
        };
        let lacks_instances = found < wanted && self.drafts < limit.max(budget);
        let is_rare = |member: &Member| {
            member.instances < wanted.div_ceil(SHARE_OF_A_MEMBER) && member.drafts < budget / 3
        };
        let rarest = self.members.iter().positions(is_rare).min_by_key(|&place| self.members[place].drafts);
        (lacks_instances || rarest.is_some()).then_some(())?;

        let start = self.drafts;
        self.drafter.preferred = rarest.map(|place| self.members[place].op);
        self.explore(wanted);
        if let Some(place) = rarest {
            self.members[place].drafts += self.drafts - start;
        }
        Some(())
    }

    /// Climbs to an instance from nothing, and then walks among its neighbours. Where that finds few, it starts from one.
    fn explore(&mut self, wanted: usize) -> Option<()> {
        let (element, start) = (self.theme(), self.drafts);
        self.drafter.restart(element);
        // Types that `requires` rules out are tried seldom, since few rules can rewrite them.
        self.drafter.takes_any_type = chance(&mut self.drafter.rng, 20);
        if (1..SCARCE).contains(&self.findings.agreed.len()) && self.drafts > wanted * DRAFTS_PER_INSTANCE {
            self.drafter.genes.clone_from(&pick(&mut self.drafter.rng, &self.findings.agreed).1);
        }
        let mut anchor = self.climb(PATIENCE)?;
        if !self.fruitful.contains(&element) {
            self.fruitful.push(element);
        }
        // What was hard to find is worth a longer look around.
        let effort = (self.drafts - start).max(self.drafts / self.found().max(1));
        for _ in 0..(effort / 2).min(wanted / 4).max(3) {
            self.drafter.genes.clone_from(&anchor.0);
            self.drafter.vary(&anchor.1);
            anchor = self.climb(REPAIRS).unwrap_or(anchor);
        }
        Some(())
    }

    /// The element type for a new climb.
    fn theme(&mut self) -> Type {
        let (rng, rule) = (&mut self.drafter.rng, self.drafter.subject.rule);
        match () {
            () if !self.fruitful.is_empty() && chance(rng, 50) => *pick(rng, &self.fruitful),
            () if rule.precision.rounds() && !rule.wrapping && chance(rng, 90) => shapes::float_element(rng),
            () => shapes::element(rng),
        }
    }

    /// Changes genes until they give an instance that agrees. Returns them, and which of them it reads.
    fn climb(&mut self, patience: usize) -> Option<(Genes, Vec<Site>)> {
        let mut best: Option<(Miss, Genes, Vec<Site>)> = None;
        let mut stalled = 0;
        while stalled < patience && self.goes_on() {
            let Err(miss) = self.attempt() else {
                return Some((self.drafter.genes.clone(), self.drafter.used.clone()));
            };
            let progress = best.as_ref().map_or(-1.0, |(best, ..)| best.progress);
            // Ever smaller gains must not go on for ever.
            stalled = if miss.progress > progress + 1e-4 { 0 } else { stalled + 1 };
            if miss.progress > self.findings.nearest.progress || self.drafts == 1 {
                self.findings.nearest = miss.clone();
            }
            if miss.progress >= progress {
                best = Some((miss, take(&mut self.drafter.genes), take(&mut self.drafter.used)));
            }
            let (miss, genes, used) = best.as_ref()?;
            self.drafter.genes.clone_from(genes);
            self.drafter.repair(miss, used);
        }
        None
    }

    fn count_members(&mut self, instance: &Instance) {
        let library = self.drafter.subject.library;
        let terms = run::terms(&instance.roots);
        let bodies =
            terms.iter().flat_map(|term| Region::among(&term.attributes)).flat_map(|it| &it.body.blocks);
        let within = bodies.flat_map(|block| &block.ops).filter_map(|op| library.find_op(op.name));
        let ops = terms.iter().map(|term| term.op).chain(within).collect_vec();
        self.members.iter_mut().for_each(|member| member.instances += usize::from(ops.contains(&member.op)));
    }

    fn attempt(&mut self) -> Result<(), Miss> {
        self.drafts += 1;
        let drafter = &mut self.drafter;
        let too_hard = || Miss { stage: Stage::Limit, ..Miss::default() };
        let instance = self.budget.spend(|| drafter.draft()).ok_or_else(too_hard)??;
        let identity =
            FxBuildHasher.hash_one((&instance.roots, &instance.variables, &instance.earlier, &instance.uses));
        let is_novel = !instance.is_empty() && self.traits.note(&instance);
        if self.tried.contains(&identity) || (self.wants_novelty && !is_novel) {
            return Ok(());
        }
        let outcome = self.budget.spend(|| trial(drafter.subject, &instance, Some(&mut drafter.rng)));
        match outcome.ok_or_else(too_hard)? {
            Outcome::Refused => return Err(drafter.miss(Stage::Engine, 2.0)),
            Outcome::WellFormed { reason } => {
                self.findings.meaningless.get_or_insert(reason);
                self.findings.well_formed += 1;
                if self.drafter.subject.meaningless_op().is_some() {
                    self.count_members(&instance);
                }
            }
            Outcome::IllFormed(counterexample) => self.findings.ill_formed = Some(counterexample),
            Outcome::Vacuous => {
                self.has_excused |= !instance.is_empty();
                return Err(drafter.miss(Stage::Comparison, 3.0));
            }
            Outcome::Agreed => {
                if self.findings.agreed.is_empty() {
                    self.first_drafts = self.drafts;
                }
                self.count_members(&instance);
                self.drafter.max_elements = self.drafter.max_elements.min(room_beside(&self.drafter.others));
                self.novel.extend(is_novel.then(|| (self.drafter.genes.clone(), self.drafter.used.clone())));
                self.findings.agreed.push((instance, self.drafter.genes.clone()));
            }
            Outcome::Differed(witness) => self.findings.refutation = Some((witness, drafter.genes.clone())),
        }
        self.tried.insert(identity);
        Ok(())
    }
}
