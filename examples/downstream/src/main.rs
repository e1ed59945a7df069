//! isomer's command line, with the rules in `rules/` compiled in beside the built-in ones.

use isomer::eval::Value;

fn main() -> std::process::ExitCode {
    isomer::cli::main(isomer::include_rules!())
}

/// `extern fn exact_log2` in `rules/toy/scaling.rules`. `None` makes the call fail, and with it the rule.
fn exact_log2(number: &Value) -> Option<Value> {
    let number = u64::try_from(number.int()?).ok()?;
    number.is_power_of_two().then(|| Value::Int(number.ilog2().into()))
}
