//! Running one file of cases.

use std::path::Path;

use isomer_ir::{Error, Module};
use isomer_lang::catalog::{Need, OpId, RESULT};
use itertools::Itertools;

use super::Coverage;
use super::directives::Directives;
use crate::cli::Failure;
use crate::cli::input::{Part, SPLIT_MARKER};
use crate::cli::via::{Fault, Via};
use crate::text::{self, PrintOptions};
use crate::{Library, Optimizer};

/// What became of a file of cases, as `isomer test` runs it.
#[derive(Debug, Default)]
pub struct CaseFile {
    /// How many cases it has.
    pub cases: usize,
    /// The text of its snapshot, unless a case could not be run.
    pub results: Option<String>,
    /// The cases that could not be run, and the directives that do not hold.
    pub failures: Vec<Failure>,
    /// The directives that hold.
    pub coverage: Coverage,
}

impl CaseFile {
    /// Runs the cases in the file at `path`.
    pub fn run(path: &Path, optimizer: &Optimizer) -> Self {
        Self::run_via(&Via::default(), path, optimizer)
    }

    pub(super) fn run_via(via: &Via, path: &Path, optimizer: &Optimizer) -> Self {
        let input = match via.open(path) {
            Ok(input) => input,
            Err(failure) => return Self { failures: vec![failure], ..Self::default() },
        };
        let absolute = std::path::absolute(path).unwrap_or_default();
        let folder = absolute.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let (mut file, mut results) = (Self::default(), vec![]);
        for part in &input.cases() {
            let mut errors = vec![];
            let result = Directives::read(part, &folder, optimizer)
                .map_err(Fault::Own)
                .and_then(|directives| file.run_case(via, part, &directives, &mut errors));
            file.failures.extend(errors.iter().map(|error| input.failure(error)));
            results.push(result.map_err(|fault| file.failures.push(fault.failure(&input))).ok());
        }
        file.cases = results.len();
        let results: Option<Vec<String>> = results.into_iter().collect();
        file.results = results.map(|results| results.join(&format!("{SPLIT_MARKER}\n")));
        file
    }

    fn run_case(
        &mut self,
        via: &Via,
        part: &Part,
        directives: &Directives,
        errors: &mut Vec<Error>,
    ) -> Result<String, Fault> {
        let library = &directives.optimizer.library;
        let (catalog, options) = (library.catalog(), library.print_options());
        let mut passage = via.passage(part, library);
        let mut module = passage.read()?;
        let before = text::print(&module, &options);
        let held: Vec<OpId> =
            module.walk(module.root()).filter_map(|op| library.find_op(module[op].name)).collect();
        let report = directives.optimizer.run(&mut module, &directives.passes)?;

        let steps = report.tally.contributions.iter().filter_map(|step| step.rule);
        let fired: Vec<&str> = steps.map(|rule| catalog.rules[rule].name.as_str()).unique().collect();
        for claim in &directives.claims {
            let rule = &claim.rule;
            let message = match (claim.fires, fired.contains(&rule.as_str())) {
                (false, true) => format!("`{rule}` contributes to the result"),
                (false, false) if let Some(root) = missing_root(library, rule, &held) => {
                    format!(
                        "this case is no near miss for `{rule}`: it has no op that the rule starts from, such as `{root}`"
                    )
                }
                (true, false) if fired.is_empty() => {
                    format!("`{rule}` does not contribute to the result; no rule does")
                }
                (true, false) => {
                    format!("`{rule}` does not contribute to the result; these do: {}", fired.join(", "))
                }
                _ => {
                    self.coverage.add(rule, claim.fires);
                    continue;
                }
            };
            errors.push(Error::new(&claim.location, message));
        }

        let result = if text::print(&module, &options) == before {
            unchanged(&module)
        } else {
            let after = passage.text(&module, PrintOptions::default())?;
            without_module(String::from_utf8_lossy(&after.into_bytes()).trim_end())
        };
        Ok(directives.settings.clone() + &result)
    }
}

/// An op at which `rule` can match, if none of those is `held`.
///
/// Ops that other rules would make do not count: the case would stop testing the rule once those changed.
fn missing_root<'l>(library: &'l Library, rule: &str, held: &[OpId]) -> Option<&'l str> {
    let catalog = library.catalog();
    let directions = catalog
        .directions
        .iter()
        .filter(|it| catalog.rules[it.rule].name == rule && library.is_enabled(it.rule));
    let mut roots = directions.flat_map(|direction| match &direction.operands[..] {
        [Need::Op(ops)] if direction.roots == [RESULT] => ops,
        _ => &direction.roots,
    });
    let first = roots.clone().next().map(|&root| &*library.op(root).name);
    first.filter(|_| !roots.any(|root| held.contains(root)))
}

fn unchanged(module: &Module) -> String {
    let names = module.walk(module.root()).filter_map(|op| module[op].symbol_name());
    format!("// unchanged{}\n", names.map(|name| format!(" @{}", name.escape_debug())).join(","))
}

fn without_module(text: &str) -> String {
    match text.strip_prefix("module {\n").and_then(|text| text.strip_suffix('}')) {
        Some(body) => {
            body.split_inclusive('\n').map(|line| line.strip_prefix("  ").unwrap_or(line)).collect()
        }
        None => format!("{text}\n"),
    }
}
