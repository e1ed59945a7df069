//! `isomer verify`

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::Failure;
use crate::Library;
use crate::verify::{Options, Verdict, Verifier, has_solver};

const EXAMPLES: &str = "\
Each rule is tested on generated programs. Elementwise rules are proved too, if z3 is on the PATH.
The run fails if a rule is false, or if no program was found that it applies to.

Examples:
  isomer verify my_rules/
  isomer verify rules --only tfl.recognize_relu,clamps.rules --instances 5000";

/// Look for counterexamples to rules, and for proofs.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Verify {
    /// Rule files, or folders of them.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Verify only these rules: by name, or all of a file or folder.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these out.
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    except: Vec<String>,
    /// How many programs to look for, in each direction of each rule.
    #[arg(long, value_name = "N", default_value_t = Options::default().instances as u32, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    instances: u32,
    /// Another seed gives other programs.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print this many of the programs that each rule was tested on.
    #[arg(long, value_name = "N", default_value_t = 0)]
    show: usize,
    /// Only test, even if z3 is there.
    #[arg(long)]
    no_proofs: bool,
}

impl Verify {
    pub fn run(self, library: Library) -> Result<(), Failure> {
        let files = isomer_lang::read_files(&self.paths).map_err(|error| Failure::new(error.to_string()))?;
        let library = library.with_files(files)?;
        let options = Options {
            instances: self.instances as usize,
            seed: self.seed,
            examples: self.show,
            proves: !self.no_proofs && has_solver(),
        };
        let lacks_solver = !self.no_proofs && !options.proves;
        let verifier = Verifier::new(&library, options).expect("the library has loaded files");
        let select = |names: &[String]| -> Result<Vec<usize>, Failure> {
            names
                .iter()
                .map(|name| library.select(name))
                .flatten_ok()
                .try_collect()
                .map_err(|error| Failure::new(error.to_string()))
        };
        let (only, except) = (select(&self.only)?, select(&self.except)?);
        let rules = verifier
            .rules()
            .filter(|rule| (only.is_empty() || only.contains(rule)) && !except.contains(rule))
            .collect_vec();
        if rules.is_empty() {
            return Err(Failure::new("there are no rules to verify"));
        }

        // Verdicts are printed in the order of the rules, each as soon as those before it are.
        let verdicts = Mutex::new((0, vec![None; rules.len()]));
        rules.iter().enumerate().par_bridge().for_each(|(place, &rule)| {
            let verdict = verifier.verify(rule);
            let (printed, verdicts) = &mut *verdicts.lock().expect("printing does not panic");
            verdicts[place] = Some(verdict);
            while let Some(Some(verdict)) = verdicts.get(*printed) {
                // The exit status tells the outcome even if nobody reads on.
                let _ = writeln!(stdout(), "{}", line(&library.catalog().rules[rules[*printed]], verdict));
                *printed += 1;
            }
        });
        let verdicts =
            verdicts.into_inner().expect("printing does not panic").1.into_iter().flatten().collect_vec();
        summarize(&verdicts, lacks_solver)
    }
}

fn line(rule: &isomer_lang::catalog::Rule, verdict: &Verdict) -> String {
    let (name, place) = (&rule.name, format!("{}:{}", rule.file, rule.line));
    match verdict {
        Verdict::Holds { instances, proved, untried, examples } => {
            let proof = if proved.is_empty() {
                String::new()
            } else {
                format!("proved for {}; ", proved.iter().join(", "))
            };
            let gap = if untried.is_empty() {
                String::new()
            } else {
                format!(", none with {}", untried.iter().join(", "))
            };
            let shown: String = examples.iter().map(|example| format!("\n{example}")).collect();
            format!("{name}: {proof}tested on {instances} instances{gap}{shown}")
        }
        Verdict::NotExercised { reason } => format!("{name}: NOT EXERCISED ({place}): {reason}"),
        Verdict::Refuted { counterexample } => {
            format!("{name}: FALSE as {} ({place})\n{counterexample}", rule.precision)
        }
    }
}

fn summarize(verdicts: &[Verdict], lacks_solver: bool) -> Result<(), Failure> {
    let count = |test: fn(&&Verdict) -> bool| verdicts.iter().filter(test).count();
    let proved = count(|verdict| matches!(verdict, Verdict::Holds { proved, .. } if !proved.is_empty()));
    let refuted = count(|verdict| matches!(verdict, Verdict::Refuted { .. }));
    let unexercised = count(|verdict| matches!(verdict, Verdict::NotExercised { .. }));
    let tested = verdicts.len() - proved - refuted - unexercised;
    let note = if lacks_solver { " (z3 is not on the PATH)" } else { "" };
    let _ = writeln!(
        stdout(),
        "{proved} proved{note}, {tested} tested, {unexercised} not exercised, {refuted} false"
    );
    match refuted + unexercised {
        0 => Ok(()),
        failed => Err(Failure::new(format!("{failed} of {} rules failed verification", verdicts.len()))),
    }
}
