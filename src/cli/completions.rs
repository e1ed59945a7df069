//! `isomer completions`

use clap_complete::Shell;

use super::{Failure, output};

const EXAMPLES: &str = "\
Examples:
  isomer completions bash > ~/.local/share/bash-completion/completions/isomer
  isomer completions fish > ~/.config/fish/completions/isomer.fish";

/// Write a script that completes commands and flags in a shell.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell.
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut definition: clap::Command) -> Result<(), Failure> {
        let (name, mut script) = (definition.get_name().to_owned(), vec![]);
        clap_complete::generate(self.shell, &mut definition, name, &mut script);
        output::write_stdout(&script)
    }
}
