//! The custom forms of ops: by the format in a declaration or, for irregular ops, by code.

mod arith;
mod cf;
mod control;
mod func;
mod memref;
mod scf;
pub mod sdy;
mod shared;
mod stablehlo;
mod tfl;

use isomer_ir::{Attribute, Dictionary, Module, Name, Op, TypeKind};
use isomer_lang::catalog::{self, Catalog};
use rustc_hash::FxHashMap;
pub use shared::{all_of_type, is_flat, read_index_list, require, write_index_list};

use super::parse::{Draft, Parser, Result};
use super::print::{Printer, Writer};
use super::{Inference, format};

/// Reads what follows the name of an op.
type Read = for<'s> fn(&mut Parser<'s>, &mut Draft<'s>) -> Result;

/// Writes what follows the name of an op, or gives up if the form cannot say all of it.
type Write = fn(&mut Printer, &Op) -> Option<()>;

/// The code for an op whose form no declarative format can describe.
fn irregular(name: &str) -> Option<(Read, Write)> {
    let generic: Write = |_, _| None;
    Some(match name {
        "arith.select" => (arith::read_select, arith::write_select),
        "builtin.module" => (func::read_module, func::write_module),
        "cf.switch" => (cf::read_switch, cf::write_switch),
        "func.func" | "transform.named_sequence" => (func::read_function, func::write_function),
        "memref.alloca_scope" => (memref::read_scope, memref::write_scope),
        "memref.dma_start" => (memref::read_dma_start, memref::write_dma_start),
        "memref.global" => (memref::read_global, memref::write_global),
        "memref.prefetch" => (memref::read_prefetch, memref::write_prefetch),
        "scf.execute_region" => (scf::read_execute_region, scf::write_execute_region),
        "scf.for" => (scf::read_for, scf::write_for),
        "scf.forall" => (scf::read_forall, scf::write_forall),
        "scf.forall.in_parallel" => (scf::read_in_parallel, scf::write_in_parallel),
        "scf.if" => (scf::read_if, scf::write_if),
        "scf.index_switch" => (scf::read_switch, scf::write_switch),
        "scf.parallel" => (scf::read_parallel, scf::write_parallel),
        "scf.while" => (scf::read_while, scf::write_while),
        "sdy.manual_computation" => (sdy::read_manual, sdy::write_manual),
        "sdy.named_computation" => (sdy::read_named, sdy::write_named),
        "stablehlo.reduce" => (stablehlo::read_reduce, stablehlo::write_reduce),
        "stablehlo.while" => (stablehlo::read_while, stablehlo::write_while),
        "tf_executor.graph" => (control::read_graph, generic),
        "tf_executor.island" => (|parser, draft| control::read_node(parser, draft, "wraps"), generic),
        "tfl.control_node" => (|parser, draft| control::read_node(parser, draft, "controls"), generic),
        _ if tfl::BINARY_OPS.contains(&name.strip_prefix("tfl.")?) => (tfl::read, tfl::write),
        _ => return None,
    })
}

/// Inside `#dialect<...>` two slashes are text. In the short spelling of a custom form they would be a comment.
fn would_start_comment(value: &Attribute) -> bool {
    match value {
        Attribute::Opaque(text, _) => text.starts_with('#') && text.contains("//"),
        Attribute::Array(items) => items.iter().any(would_start_comment),
        _ => false,
    }
}

/// The custom form of one op.
#[derive(Clone, Copy)]
pub struct Form<'c> {
    irregular: Option<(Read, Write)>,
    declared: Option<&'c catalog::Op>,
    naming: Naming,
}

/// How the results of an op are named.
#[derive(Clone, Copy)]
enum Naming {
    Numbered,
    /// After the results in its declaration.
    Declared,
    ArithConstant,
    StablehloConstant,
}

impl Naming {
    fn of(declared: &catalog::Op) -> Self {
        match declared.name.as_str() {
            "arith.constant" => Self::ArithConstant,
            "stablehlo.constant" => Self::StablehloConstant,
            _ if declared.results.iter().any(|port| port.name.starts_with("result")) => Self::Numbered,
            _ if declared.format.is_some() || declared.dialect() == "stablehlo" => Self::Declared,
            _ => Self::Numbered,
        }
    }
}

/// The forms of the ops that have been looked up.
#[derive(Default)]
pub struct Forms<'c> {
    catalogs: [Option<&'c Catalog>; 2],
    pub inference: Option<&'c dyn Inference>,
    found: FxHashMap<Name, Form<'c>>,
}

impl<'c> Forms<'c> {
    /// The ops of the first catalog come before those of the second.
    pub fn new(catalogs: [Option<&'c Catalog>; 2], inference: Option<&'c dyn Inference>) -> Self {
        Self { catalogs, inference, found: FxHashMap::default() }
    }

    /// The declaration of a dialect's type or attribute.
    pub fn parametric(&self, name: &str) -> Option<&'c catalog::Parametric> {
        let mut declared = self.catalogs.into_iter().flatten().flat_map(|catalog| &catalog.parametrics);
        declared.find(|it| it.name == name).map(|it| &**it)
    }

    pub fn get(&mut self, name: Name) -> Form<'c> {
        *self.found.entry(name).or_insert_with(|| {
            let catalogs = self.catalogs.into_iter().flatten();
            let declarations =
                catalogs.flat_map(|catalog| catalog.ops.iter().rev()).filter(|op| op.name == *name);
            let declared =
                declarations.clone().find(|op| op.format.is_some()).or(declarations.clone().next());
            let naming = declared.map_or(Naming::Numbered, Naming::of);
            Form { irregular: irregular(&name), declared, naming }
        })
    }
}

impl<'c> Form<'c> {
    /// Whether the op has a custom form at all.
    pub fn exists(self) -> bool {
        self.irregular.is_some() || self.declared.is_some_and(|declared| declared.format.is_some())
    }

    pub fn read(self, parser: &mut Parser<'c>, draft: &mut Draft<'c>) -> Result {
        match (self.irregular, self.declared) {
            (Some((read, _)), _) => read(parser, draft),
            // StableHLO writes some constants in the generic form without its quotes.
            (_, Some(declared)) if declared.operands.is_empty() && parser.looks_at("()") => {
                parser.generic_form(draft)
            }
            (_, Some(declared @ catalog::Op { format: Some(format), .. })) => {
                format::read(parser, draft, declared, format)
            }
            _ => parser.generic_form(draft),
        }
    }

    pub fn write(self, out: &mut Printer, op: &Op) -> Option<()> {
        // Properties and attributes share one dictionary, and reading it must tell them apart again.
        let is_inherent = |name: &Name| {
            (op.dialect() == "tfl" && !name.is_empty())
                || self.inherent_names().any(|inherent| *name == inherent)
        };
        let mut properties = op.properties.entries().iter();
        require(properties.all(|(name, _)| is_inherent(name) && op.attributes.get(name).is_none()))?;
        require(!op.properties.entries().iter().any(|(_, value)| would_start_comment(value)))?;
        match self.irregular {
            Some((_, write)) => write(out, op),
            None => format::write(out, op, self.declared?, self.declared?.format.as_ref()?),
        }
    }

    fn inherent_names(self) -> impl Iterator<Item = &'c str> {
        self.declared.into_iter().flat_map(|declared| {
            let names = declared.attributes.iter().map(|attribute| attribute.name.as_str());
            names.chain(declared.has_segments().then_some(format::SEGMENTS))
        })
    }

    /// Moves the inherent attributes of an op with a custom form into its properties.
    ///
    /// Those of tfl ops stay where they were written, since LiteRT has written them in both places.
    pub fn normalize(self, op: &mut Op) {
        if op.attributes.is_empty() || !self.exists() || op.dialect() == "tfl" {
            return;
        }
        for name in self.inherent_names() {
            if let Some(value) = op.attributes.remove(name) {
                op.properties.set(name, value);
            }
        }
    }

    /// The properties of `op`, with the defaults that MLIR fills in.
    pub fn full_properties(self, op: &Op) -> Dictionary {
        let mut properties = op.properties.clone();
        for declared in
            self.declared.iter().filter(|_| self.exists()).flat_map(|declared| &declared.attributes)
        {
            if let (None, Some(default)) = (op.attribute(&declared.name), format::dialect_default(declared)) {
                properties.set(&declared.name, default);
            }
        }
        properties
    }

    /// The name of the arguments of its regions, if not `arg`.
    pub fn argument_name(self) -> Option<&'static str> {
        self.declared.filter(|declared| declared.name == "stablehlo.while").map(|_| "iterArg")
    }

    /// Writes the name of a result, unless it is numbered or goes under the name of the one before it.
    pub fn result_name(self, module: &Module, op: &Op, position: usize, out: &mut Writer) {
        let Some(declared) = self.declared else { return };
        match self.naming {
            Naming::Numbered => {}
            Naming::ArithConstant => arith::constant_name(op, out),
            Naming::StablehloConstant => {
                let is_integer =
                    op.results().all(|it| matches!(*module.ty(it).element(), TypeKind::Integer { .. }));
                out.text(if is_integer { "c" } else { "cst" });
            }
            Naming::Declared => {
                let ranges = format::share(&declared.results, op.results().len()).unwrap_or_default();
                let mut ports = declared.results.iter().zip(ranges);
                if let Some((port, _)) = ports.find(|(_, range)| range.start == position && !range.is_empty())
                {
                    out.text(&port.name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"));
                }
            }
        }
    }
}
