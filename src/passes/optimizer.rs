//! Running passes with a set of rules.

use std::collections::BTreeMap;

use isomer_engine::{Candidate, Questions, Refusal, RuleIndex, Tally, Target, Versions};
use isomer_formats::tflite;
use isomer_ir::{Error, Location, Module, Name, OpId};
use isomer_lang::catalog::{self, Precision};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{InputShape, Pass, interface, outputs, rewrite};
use crate::Library;

/// The target of a `.tflite` result, unless another is given.
const DEFAULT_TFLITE_TARGET: &str = "portable";
/// The same for a StableHLO program. It accepts every op, and only says what they cost.
const DEFAULT_STABLEHLO_TARGET: &str = "xla";

/// Optimizes modules.
///
/// ```
/// use isomer::{Optimizer, text};
///
/// let source = r#"
///   func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
///     %six = arith.constant dense<6.0> : tensor<f32>
///     %0 = "tfl.relu"(%x) : (tensor<4xf32>) -> tensor<4xf32>
///     %1 = "tfl.minimum"(%six, %0) : (tensor<f32>, tensor<4xf32>) -> tensor<4xf32>
///     return %1 : tensor<4xf32>
///   }"#;
/// let mut module = text::parse(source, "clamp.mlir")?;
/// let report = Optimizer::default().optimize(&mut module)?;
/// assert_eq!((report.ops_before.total(), report.ops_after.total()), (2, 1));
/// assert!(text::print(&module, &Default::default()).contains("tfl.relu6"));
/// # Ok::<(), isomer::ir::Error>(())
/// ```
#[derive(Clone)]
pub struct Optimizer {
    /// The ops and rules.
    pub library: Library,
    /// The class of rule that may rewrite floats, with those that it includes. By default each dialect and op says.
    pub precision: Option<Precision>,
    /// The name of the target that the result is for. By default that is `portable` for a `.tflite` result,
    /// and `xla` for a StableHLO program.
    pub target: Option<String>,
    /// Whether the result becomes a `.tflite` file, whose batch then stays resizable. By default, whether the module
    /// was read from one.
    pub writes_tflite: Option<bool>,
    /// The names of the outputs to keep. With none, all are kept.
    pub outputs: Vec<String>,
    /// The shapes that inputs will always have.
    pub input_shapes: Vec<InputShape>,
    /// Whether to report the steps that lead to the result, in [`Tally::contributions`].
    pub explain: bool,
    /// What to ask of each e-graph, for [`Tally::answers`].
    pub questions: Questions,
}

/// What optimizing did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The ops of the input.
    pub ops_before: OpCounts,
    /// The ops of the result.
    pub ops_after: OpCounts,
    /// The most rounds of saturation that a function took.
    pub rounds: usize,
    /// What saturation did.
    pub tally: Tally,
    /// The ops of the result that its target refuses, or that a target refuses which that one avoids.
    pub refusals: Vec<Refusal>,
    /// For a `.tflite` result, the first release of the runtime that runs it.
    pub runtime: Option<String>,
    /// The tally has the cost of the whole module.
    is_costed: bool,
}

/// How many ops of each kind do work at run time. Constants, functions and terminators do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OpCounts(pub BTreeMap<&'static str, u64>);

impl Default for Optimizer {
    fn default() -> Self {
        Self::new(Library::builtin())
    }
}

impl Optimizer {
    /// An optimizer with these rules.
    pub fn new(library: Library) -> Self {
        Self {
            library,
            precision: None,
            target: None,
            writes_tflite: None,
            outputs: Vec::new(),
            input_shapes: Vec::new(),
            explain: false,
            questions: Questions::default(),
        }
    }

    /// Runs the default passes on a module that [`verify`](crate::ir::verify) accepts.
    pub fn optimize(&self, module: &mut Module) -> Result<Report, Error> {
        self.run(module, Pass::DEFAULT_PIPELINE)
    }

    /// Runs these passes, and verifies the result. After an error, the module is fit only to be dropped.
    pub fn run(&self, module: &mut Module, passes: &[Pass]) -> Result<Report, Error> {
        self.check_target().map_err(|message| Error::new(&Location::Unknown, message))?;
        let mut report = Report { ops_before: OpCounts::of(module, &self.library), ..Report::default() };
        interface::keep_outputs(module, &self.outputs, &self.library)?;
        interface::fix_shapes(module, &self.input_shapes, self.makes_model(module), &self.library)?;
        for pass in passes {
            pass.run(module, self, &mut report)?;
        }
        crate::ir::verify_with(module, self.library.catalog()).map_err(|error| Error {
            message: format!("the result is invalid: {}", error.message),
            ..error
        })?;
        report.ops_after = OpCounts::of(module, &self.library);
        report.refusals = self.refusals(module);
        report.runtime = self.makes_model(module).then(|| tflite::first_runtime(module)).flatten();
        Ok(report)
    }

    /// What to validate the result against: `module` with the same outputs and argument types, and its own ops.
    pub fn baseline(&self, module: &Module) -> Result<Module, Error> {
        let mut baseline = module.clone();
        interface::keep_outputs(&mut baseline, &self.outputs, &self.library)?;
        interface::set_shapes(&mut baseline, &self.input_shapes)?;
        Ok(baseline)
    }

    fn refusals(&self, module: &Module) -> Vec<Refusal> {
        let Some(target) = self.target_for(module) else { return Vec::new() };
        let ops = working_ops(module, &self.library);
        ops.flat_map(|op| target.refusals(&self.library, module, op)).collect()
    }

    fn target_for(&self, module: &Module) -> Option<Target<'_>> {
        let name = self.target.as_deref().or(self.makes_model(module).then_some(DEFAULT_TFLITE_TARGET))?;
        self.target_named(name, module)
    }

    /// Fails, with the names that there are, if the library has no target of the name that is asked for.
    pub(crate) fn check_target(&self) -> Result<(), String> {
        let catalog = self.library.catalog();
        let Some(name) = self.target.as_ref().filter(|name| catalog.find_target(name).is_none()) else {
            return Ok(());
        };
        Err(format!("no target is called `{name}`; there are {}", self.target_names()))
    }

    pub(super) fn target_names(&self) -> String {
        self.library.catalog().targets.iter().map(|target| &target.name).sorted().dedup().join(", ")
    }

    /// Applies the rules in the regions of `scopes`, none of which is inside another.
    pub(crate) fn rewrite(&self, module: &mut Module, scopes: &[OpId], report: &mut Report) {
        let writes_tflite = self.makes_model(module);
        let has = |dialect: &str| report.ops_before.0.keys().any(|name| name.starts_with(dialect));
        let has_tfl = has("tfl.");
        let is_stablehlo = has("stablehlo.") && !has_tfl;
        let default = || self.target_named(is_stablehlo.then_some(DEFAULT_STABLEHLO_TARGET)?, module);
        let rules = RuleIndex::new(&self.library, self.precision, self.explain)
            .asking(&self.questions)
            .targeting(self.target_for(module).or_else(default));
        if writes_tflite {
            outputs::rewrite_model(module, scopes, &rules, report);
        } else {
            rewrite::rewrite(module, scopes, &rules, &Default::default(), report);
        }
        if report.tally.has_lowered || has_tfl {
            scopes.iter().for_each(|&scope| tflite::protect_buffers(module, scope));
        }
    }

    pub(super) fn makes_model(&self, module: &Module) -> bool {
        self.writes_tflite.unwrap_or_else(|| tflite::was_read(module))
    }

    pub(super) fn target_named(&self, name: &str, module: &Module) -> Option<Target<'_>> {
        let catalog = self.library.catalog();
        let versions = || -> Versions {
            let ceiling = tflite::Ceiling::of(module);
            Box::new(move |op: &Candidate| ceiling.admits(op.name, &op.properties, op.operands, op.results))
        };
        Some(Target::new(catalog, catalog.find_target(name)?, module, versions))
    }
}

impl Report {
    /// Notes what some scopes, or the whole module, cost as a rewrite starts. No op counts again after that of the whole.
    pub(super) fn note_cost(&mut self, cost: u64, is_whole: bool) {
        if !self.is_costed {
            let Tally { cost: earlier, saving, .. } = self.tally;
            self.tally.cost = if is_whole { cost.saturating_add_signed(saving) } else { earlier + cost };
            self.is_costed = is_whole;
        }
    }

    /// The kinds of op that the result has and the input lacks.
    pub fn new_kinds(&self) -> impl Iterator<Item = &'static str> {
        self.ops_after.0.keys().copied().filter(|kind| !self.ops_before.0.contains_key(kind))
    }

    /// The estimated run time of the input's pure ops.
    pub fn cost_before(&self) -> u64 {
        self.tally.cost
    }

    /// The same for the result.
    pub fn cost_after(&self) -> u64 {
        self.tally.cost.saturating_add_signed(-self.tally.saving)
    }
}

impl OpCounts {
    fn of(module: &Module, library: &Library) -> Self {
        let mut counts: FxHashMap<Name, u64> = FxHashMap::default();
        working_ops(module, library).for_each(|op| *counts.entry(module[op].name).or_default() += 1);
        Self(counts.into_iter().map(|(name, count)| (name.as_str(), count)).collect())
    }

    /// The number of ops.
    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }
}

/// The ops that do work at run time.
fn working_ops(module: &Module, library: &Library) -> impl Iterator<Item = OpId> {
    module.walk(module.root()).filter(|&id| {
        let op = &module[id];
        let is_last = || op.parent().is_none_or(|block| module.last_op(block) == Some(id));
        let is_pure = |op: &catalog::Op| op.pure && op.pure_when.is_none();
        (op.results().len() > 0 || !(is_last() || op.symbol_name().is_some()))
            && !(op.operands.is_empty() && library.declaration(op.name).is_some_and(is_pure))
    })
}
