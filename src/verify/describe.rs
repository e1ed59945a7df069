//! A run of both sides of a rule, as MLIR.

use std::fmt::Write;

use itertools::Itertools;

use super::trial::Witness;
use super::{Subject, emit};
use crate::eval::{Format, Tensor};
use crate::ir::Module;
use crate::text::{self, PrintOptions};

/// Both sides as functions, and under them the arguments and both results.
pub fn describe(subject: &Subject, witness: &Witness) -> String {
    let Witness { instance, replacements, leaves, before, after } = witness;
    let mut module = Module::new();
    emit::function(subject.library, &mut module, "before", instance, &instance.roots);
    emit::function(subject.library, &mut module, "after", instance, replacements);
    let mut text = text::print(
        &module,
        &PrintOptions { catalog: Some(subject.library.catalog()), ..PrintOptions::default() },
    );
    for (place, (leaf, _)) in emit::arguments(instance).enumerate() {
        let _ = writeln!(text, "// %arg{place} = {}", leaves[leaf].tensor().map_or("none".into(), spell));
    }
    let _ = writeln!(text, "// @before gives {}", before.iter().map(spell).join(", "));
    let _ = match after {
        Some(after) => writeln!(text, "// @after gives  {}", after.iter().map(spell).join(", ")),
        None => writeln!(text, "// @after has no result: it traps, or an op does not take its operands"),
    };
    text
}

/// Like a dense attribute, but with words for what MLIR writes in hexadecimal or cannot write.
fn spell(tensor: &Tensor) -> String {
    fn nested(shape: &[i64], items: &mut dyn Iterator<Item = String>) -> String {
        match shape {
            [] => items.next().unwrap_or_default(),
            [count, inner @ ..] => format!("[{}]", (0..*count).map(|_| nested(inner, items)).join(", ")),
        }
    }
    let poison = tensor.poison().and_then(|mask| mask.to_bits()).unwrap_or_default();
    let mut items = tensor.to_bits().unwrap_or_default().into_iter().enumerate().map(|(place, bits)| {
        match Format::of(tensor.ty()) {
            _ if poison.get(place) == Some(&1) => "poison".into(),
            Some(Format::Float(format)) if format.layout().1 > 23 => format!("{:?}", format.decode(bits)),
            Some(Format::Float(format)) => format!("{:?}", format.decode(bits) as f32),
            Some(Format::Int(format)) => format.decode(bits).to_string(),
            None => format!("{bits:#x}"),
        }
    });
    format!("{} : {}", nested(tensor.shape(), &mut items), tensor.ty())
}
