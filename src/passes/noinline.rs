//! The marks that keep a function from being inlined.

use rustc_hash::FxHashSet;

use crate::ir::{Attribute, Function, Module, Op, OpId};

const TF_NOINLINE: &str = "tf._noinline";

/// Whether a function, or one call, asks not to be inlined.
pub fn is_marked(op: &Op) -> bool {
    op.attribute("no_inline").is_some()
        || op.attribute(TF_NOINLINE).and_then(Attribute::as_bool) == Some(true)
}

pub fn mark(module: &mut Module, function: Function) {
    module[function.op()].attributes.set(TF_NOINLINE, Attribute::bool(true));
}

pub fn mark_functions(module: &mut Module, names: &[String]) {
    let names: FxHashSet<&str> = names.iter().map(String::as_str).collect();
    for function in top_level_functions(module) {
        if names.contains(function.name(module).as_str()) {
            mark(module, function);
        }
    }
}

pub fn strip(module: &mut Module) {
    for function in top_level_functions(module) {
        module[function.op()].attributes.remove(TF_NOINLINE);
    }
}

fn top_level_functions(module: &Module) -> Vec<Function> {
    module[module.body()].ops().iter().filter_map(|&op: &OpId| Function::new(module, op)).collect()
}
