//! The custom forms of ops.

mod func;
mod tfl;

use rustc_hash::FxHashMap;

use super::parse::{Draft, Parser, Result};
use super::print::{BOOL, Printer, Writer};
use crate::ir::{Attribute, Module, Name, Op, OpId, Type, TypeKind};

/// Reads what follows the name of an op.
type Read = for<'s> fn(&mut Parser<'s>, &mut Draft<'s>) -> Result;

/// Writes what follows the name of an op, or gives up, before any region, if the form cannot say it all.
type Write = fn(&mut Printer, &Op) -> Option<()>;

/// The custom form of one op.
#[derive(Clone, Copy)]
pub struct Form {
    read: Read,
    write: Write,
    inherent: &'static [&'static str],
}

/// The forms that have been looked up.
#[derive(Default)]
pub struct Forms(FxHashMap<Name, Option<Form>>);

impl Forms {
    pub fn get(&mut self, name: Name) -> Option<Form> {
        *self.0.entry(name).or_insert_with(|| Form::find(&name))
    }
}

impl Form {
    pub fn find(name: &str) -> Option<Self> {
        if name == "arith.constant" {
            return Some(Self { read: read_constant, write: write_constant, inherent: &["value"] });
        }
        func::form(name).or_else(|| tfl::form(name))
    }

    pub fn read<'s>(self, parser: &mut Parser<'s>, draft: &mut Draft<'s>) -> Result {
        (self.read)(parser, draft)
    }

    pub fn write(self, out: &mut Printer, op: &Op) -> Option<()> {
        (self.write)(out, op)
    }

    /// Moves the inherent attributes of `op` into its properties.
    pub fn normalize(self, op: &mut Op) {
        for name in self.inherent {
            if let Some(value) = op.attributes.remove(name) {
                op.properties.set(name, value);
            }
        }
    }

    /// Whether one dictionary can hold the properties and attributes of `op`.
    pub fn can_hold(self, op: &Op) -> bool {
        op.properties.entries().iter().all(|(name, _)| !name.is_empty() && op.attributes.get(name).is_none())
    }

    /// The name of the arguments of its regions, if not `arg`.
    pub fn argument_name(self) -> Option<&'static str> {
        None
    }

    /// Writes the name of a result, if it is not numbered.
    pub fn result_name(self, module: &Module, op: OpId, position: usize, out: &mut Writer) {
        let op = &module[op];
        match (op.name.as_str(), position) {
            ("func.constant", 0) => out.text("f"),
            ("arith.constant", 0) => match op.attribute("value") {
                Some(value @ Attribute::Integer(_, ty)) => match ty.kind() {
                    kind if *kind == BOOL => out.attribute(value),
                    TypeKind::Index => out.text("c").untyped_attribute(value),
                    _ => out.text("c").untyped_attribute(value).text("_").ty(*ty),
                },
                _ => out.text("cst"),
            },
            _ => out,
        };
    }
}

fn type_of(value: &Attribute) -> Option<Type> {
    match value {
        Attribute::Integer(_, ty) => Some(*ty),
        Attribute::Float(_, kind) => Some(Type::float(*kind)),
        Attribute::Dense(elements) => Some(elements.ty()),
        Attribute::String(_, ty) | Attribute::Opaque(_, ty) => *ty,
        _ => None,
    }
}

fn read_constant<'s>(parser: &mut Parser<'s>, draft: &mut Draft<'s>) -> Result {
    draft.op.attributes = parser.optional_dictionary()?;
    let (at, value) = (parser.at, parser.attribute()?);
    let Some(ty) = type_of(&value) else { return super::parse::fail(at, "expected a constant with a type") };
    draft.result_types.push(ty);
    draft.op.properties.set("value", value);
    Ok(())
}

fn write_constant(out: &mut Printer, op: &Op) -> Option<()> {
    let value = op.attribute("value")?;
    require(op.operands.is_empty() && is_flat(op) && out.result_types_of(op)[..] == [type_of(value)?])?;
    out.attributes(" ", op, |name, _| name != "value").text(" ").attribute(value);
    Some(())
}

/// Goes on only if the form can say the op.
fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn is_flat(op: &Op) -> bool {
    op.regions().is_empty() && op.successors.is_empty()
}
