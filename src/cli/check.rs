//! `isomer check`

use std::path::PathBuf;

use super::{Failure, count, output, rule_options};
use crate::Library;

/// Report every error in rule files, and rules that are probably mistakes.
#[derive(clap::Args)]
pub struct Check {
    /// Rule files, or folders of them.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Check {
    pub fn run(self, library: Library) -> Result<(), Failure> {
        let library = rule_options::with_files(library, &self.paths)?;
        let rules = count(library.loaded_rules().len(), "rule");
        let warnings = library.program().into_iter().flat_map(|program| {
            isomer_lang::lint(program).into_iter().map(|warning| warning.render(&program.files) + "\n\n")
        });
        match warnings.collect::<Vec<_>>().as_slice() {
            [] => output::write_stdout(format!("{rules}, no warnings\n").as_bytes()),
            all => {
                Err(Failure::verbatim(format!("{}{rules}, {}", all.concat(), count(all.len(), "warning"))))
            }
        }
    }
}
