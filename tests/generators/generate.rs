//! Prints generated programs, for the scripts in benches/ and conformance/.

mod random_arith;
mod random_tfl;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let numbers: Vec<usize> = arguments.iter().skip(1).filter_map(|word| word.parse().ok()).collect();
    let (generate, seed, functions, ops): (fn(u64, usize) -> String, _, _, _) =
        match (arguments.first().map(String::as_str), &numbers[..]) {
            (Some("arith"), &[seed, functions, ops]) => (random_arith::random_arith, seed, functions, ops),
            (Some("tfl"), &[seed, functions, ops]) => (random_tfl::random_tfl, seed, functions, ops),
            _ => {
                eprintln!("usage: generate arith|tfl FIRST_SEED FUNCTIONS OPS_EACH");
                return ExitCode::FAILURE;
            }
        };
    for seed in seed..seed + functions {
        println!("{}", generate(seed as u64, ops).replace("@main", &format!("@f{seed}")));
    }
    ExitCode::SUCCESS
}
