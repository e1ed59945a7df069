//! The flags that choose rules.

use std::path::PathBuf;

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
    /// The loosest class of rule that may rewrite floats: exact, finite or rounding [default: each dialect's].
    #[arg(long, value_name = "CLASS")]
    precision: Option<Precision>,
}

impl RuleOptions {
    pub fn optimizer(&self, mut library: Library) -> Result<Optimizer, Failure> {
        if self.no_builtin_rules {
            library.disable_all();
        }
        if !self.rules.is_empty() {
            let files =
                isomer_lang::read_files(&self.rules).map_err(|error| Failure::new(error.to_string()))?;
            library = library.with_files(files)?;
        }
        for name in &self.disable {
            library.set_enabled(name, false).map_err(|error| Failure::new(error.to_string()))?;
        }
        Ok(Optimizer { precision: self.precision, ..Optimizer::new(library) })
    }
}
