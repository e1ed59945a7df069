//! `isomer rules`

use isomer_lang::catalog::Rule;
use itertools::Itertools;

use super::rule_options::RuleOptions;
use super::{Failure, output};
use crate::Library;

const EXAMPLES: &str = "\
Examples:
  isomer rules tfl/clamps.rules
  isomer rules --precision exact
  isomer rules --no-builtin-rules --rules my_rules";

/// List the rules, with the class and the comment of each.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Rules {
    /// Only these rules, files or folders.
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    rules: RuleOptions,
}

impl Rules {
    pub fn run(self, library: Library) -> Result<(), Failure> {
        let optimizer = self.rules.optimizer(library)?;
        let library = &optimizer.library;
        let named: Result<Vec<usize>, _> =
            self.names.iter().map(|name| library.select(name)).flatten_ok().collect();
        let named = named.map_err(|error| Failure::new(error.to_string()))?;
        let listed = library.catalog().rules.iter().enumerate().filter(|(place, rule)| {
            library.is_enabled(*place)
                && (named.is_empty() || named.contains(place))
                && optimizer.precision.is_none_or(|loosest| loosest.includes(rule.precision))
        });
        output::write_stdout(listed.map(|(_, rule)| entry(rule)).join("").as_bytes())
    }
}

fn entry(rule: &Rule) -> String {
    let wrapping = if rule.wrapping { " wrapping" } else { "" };
    let comment = rule.comment.lines().map(|line| format!("    {line}\n")).join("");
    format!("{} [{}{wrapping}] {}:{}\n{comment}", rule.name, rule.precision, rule.file, rule.line)
}
