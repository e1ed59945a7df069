//! The engine beside egg's `Runner`, beside its own interpreter, and beside its normalizing rules alone.
//!
//! Usage: cargo bench --bench engine -- MODEL_FOLDER

mod egg_runner;
#[path = "../tests/generators/random_arith.rs"]
mod random_arith;
#[path = "../tests/generators/random_tfl.rs"]
mod random_tfl;

use std::time::Duration;

use isomer::ir::Module;
use isomer::{Library, Optimizer, Report, text};
use isomer_lang::catalog::RuleKind;

fn main() {
    let parse = |source: String| text::parse(&source, "input.mlir").unwrap();
    let arith = parse(random_arith::random_arith(1, 100_000));
    let graphs: Vec<Module> = (0..200).map(|seed| parse(random_tfl::random_tfl(seed, 20))).collect();
    let folder = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let files = folder
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(folder).unwrap())
        .map(|entry| entry.unwrap().path());
    let files = files.filter(|path| {
        path.extension() == Some("mlir".as_ref()) && !path.to_string_lossy().contains("_full")
    });
    let models: Vec<Module> = files.map(|path| parse(std::fs::read_to_string(path).unwrap())).collect();

    let mut same_rules = Library::builtin();
    same_rules.disable_all();
    egg_runner::OURS.iter().for_each(|rule| same_rules.set_enabled(rule, true).unwrap());
    for (name, library) in [("the same rules", same_rules), ("all our rules", Library::builtin())] {
        let ratio = time_ratio(
            || egg_runner::saturate(&arith),
            || saturation_time(&library, std::slice::from_ref(&arith)),
        );
        println!("egg's Runner over our saturation with {name}, at 100,000 ops: {ratio:.1}");
    }

    let mut declarations = Library::builtin();
    declarations.disable_all();
    let loaded = declarations.with_files(isomer_lang::read_files(&["rules"]).unwrap()).unwrap();
    let workloads =
        [("100,000 arith ops", vec![arith]), ("200 random tfl graphs", graphs), ("the models", models)];
    for (name, modules) in workloads.iter().filter(|(_, modules)| !modules.is_empty()) {
        let ratio = time_ratio(
            || saturation_time(&loaded, modules),
            || saturation_time(&Library::builtin(), modules),
        );
        println!("loaded over compiled rules, saturating {name}: {ratio:.2}");
    }
    for (name, modules) in workloads[1..].iter().filter(|(_, modules)| !modules.is_empty()) {
        let (ops, cost) = gain_of_saturation(modules);
        println!("all rules over the normalizing ones alone, on {name}: ops {ops:.3}, cost {cost:.3}");
    }
}

fn optimize(library: &Library, module: &Module) -> Report {
    Optimizer::new(library.clone()).optimize(&mut module.clone()).unwrap()
}

fn saturation_time(library: &Library, modules: &[Module]) -> Duration {
    modules.iter().map(|module| optimize(library, module).tally.saturate).sum()
}

/// The median of five runs in turns.
fn time_ratio(first: impl Fn() -> Duration, second: impl Fn() -> Duration) -> f64 {
    let mut ratios = [(); 5].map(|()| first().div_duration_f64(second()));
    ratios.sort_by(f64::total_cmp);
    ratios[2]
}

/// Geometric means of the ops and the cost that are left. Activation fusion stays on, as in any greedy optimizer.
fn gain_of_saturation(modules: &[Module]) -> (f64, f64) {
    let all = Library::builtin();
    let mut normalizing = all.clone();
    for rule in
        all.catalog().rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Choice | RuleKind::Siblings))
    {
        normalizing.set_enabled(&rule.name, rule.name == "tfl.fuse_activation").unwrap();
    }
    let reports: Vec<[Report; 2]> =
        modules.iter().map(|module| [&all, &normalizing].map(|library| optimize(library, module))).collect();
    let mean = |figure: fn(&Report) -> u64| {
        let logs = reports
            .iter()
            .map(|[with, without]| (figure(with).max(1) as f64 / figure(without).max(1) as f64).ln());
        (logs.sum::<f64>() / reports.len() as f64).exp()
    };
    (mean(|report| report.ops_after.total()), mean(Report::cost_after))
}
