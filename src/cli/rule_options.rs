//! The flags that choose rules.

use std::path::PathBuf;

use itertools::Itertools;

use super::Failure;
use crate::{Library, Optimizer, Precision};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Add the rules in a file, or in the .rules files under a folder.
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    /// Switch off the rules that are compiled in. Their op declarations stay.
    #[arg(long)]
    no_builtin_rules: bool,
    /// Switch off rules: by name, or all of a file or folder.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    disable: Vec<String>,
    /// The class of rule that may rewrite floats: exact, equal, stable, finite or rounding [default: each dialect's].
    #[arg(long, value_name = "CLASS")]
    precision: Option<Precision>,
    /// The runtime that the result is for: portable, litert, xnnpack, gpu, micro, tflite_2_14, xla, generic, or one in --rules [default: portable for .tflite, xla for StableHLO].
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
}

impl RuleOptions {
    pub fn optimizer(&self, library: Library) -> Result<Optimizer, Failure> {
        self.optimizer_with(library, &[])
    }

    /// The same, with the rules at `more` loaded too.
    pub fn optimizer_with(&self, library: Library, more: &[PathBuf]) -> Result<Optimizer, Failure> {
        self.finish(with_files(self.base(library), &[&self.rules, more].concat())?)
    }

    /// The same for a command that only applies rules, and so can keep those compiled that an edit has left alone.
    pub fn quick_optimizer(&self, library: Library) -> Result<Optimizer, Failure> {
        // A compiled rule does not know the path of its copy, by which it may be disabled.
        let may_revise = self.no_builtin_rules && self.disable.is_empty();
        self.finish(load(self.base(library), &self.rules, may_revise)?)
    }

    fn base(&self, mut library: Library) -> Library {
        if self.no_builtin_rules {
            library.disable_all();
        }
        library
    }

    fn finish(&self, mut library: Library) -> Result<Optimizer, Failure> {
        for name in &self.disable {
            library.set_enabled(name, false).map_err(Failure::new)?;
        }
        let optimizer =
            Optimizer { precision: self.precision, target: self.target.clone(), ..Optimizer::new(library) };
        optimizer.check_target().map_err(Failure::new)?;
        Ok(optimizer)
    }
}

/// `library`, with the rule files at `paths`.
pub fn with_files(library: Library, paths: &[PathBuf]) -> Result<Library, Failure> {
    load(library, paths, false)
}

fn load(library: Library, paths: &[PathBuf], may_revise: bool) -> Result<Library, Failure> {
    if paths.is_empty() {
        return Ok(library);
    }
    let files = isomer_lang::read_files(paths).map_err(Failure::new)?;
    let revised = may_revise.then(|| library.with_revision(&files)).flatten();
    Ok(revised.map_or_else(|| library.with_files(files), Ok)?)
}

/// The places in the catalog of the rules that `names` select.
pub fn select(library: &Library, names: &[String]) -> Result<Vec<usize>, Failure> {
    names.iter().map(|name| library.select(name)).flatten_ok().try_collect().map_err(Failure::new)
}
