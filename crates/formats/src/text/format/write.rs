//! Writing by a format. An op that the format cannot say in full is left to the generic form.

use isomer_ir::{Attribute, Op, RegionId, Type, TypeKind, ValueId};
use isomer_lang::catalog::{self, Ranges};
use isomer_lang::format::{Element, Format, Implied, Values};
use itertools::Itertools;

use super::{SEGMENTS, Types, attributes, imply, parameters, share};
use crate::text::custom::{all_of_type, is_flat, require, write_index_list};
use crate::text::print::{Elide, Printer};

pub fn write(out: &mut Printer, op: &Op, declared: &catalog::Op, format: &Format) -> Option<()> {
    if format.is_uniform && write_uniform(out, op, declared, format) {
        return Some(());
    }
    let mut parts = Parts {
        op,
        declared,
        format,
        operand_types: op.operands.iter().map(|&operand| out.module.ty(operand)).collect(),
        result_types: op.results().map(|result| out.module.ty(result)).collect(),
        operands: op.operand_groups(declared)?,
        results: share(&declared.results, op.results().len())?,
        regions: share(&declared.regions, op.regions().len())?,
        successors: share(&declared.successors, op.successors.len())?,
        lacks_types: false,
    };
    let inferred = || out.forms.inference?.result_types(op, &parts.operand_types);
    parts.lacks_types = !format.implied.iter().all(|(target, implied)| parts.holds(*target, implied))
        || format.infers_results && inferred().is_none_or(|types| types[..] != parts.result_types[..]);
    parts.elements(out, &format.elements)?;
    require(!parts.lacks_types)
}

/// Writes the plainest use of a uniform format, which has no attributes. Writes nothing otherwise.
fn write_uniform(out: &mut Printer, op: &Op, declared: &catalog::Op, format: &Format) -> bool {
    let (module, start) = (out.module, out.out.len());
    let Ok(ty) = op.results().exactly_one().map(|result| module.ty(result)) else { return false };
    let is_plain = op.properties.is_empty()
        && op.attributes.is_empty()
        && is_flat(op)
        && op.operands.len() == declared.operands.len()
        && all_of_type(module, &op.operands, ty)
        && format.elements.iter().all(|element| {
            match element {
                Element::Space => _ = out.text(" "),
                Element::Literal(text) => _ = out.text(text),
                Element::Operands(Values::Operand(index)) => _ = out.value(op.operands[*index]),
                Element::Types(_) => _ = out.ty(ty),
                Element::Dictionary { .. } => {}
                Element::Optional { anchor, absent, .. } => {
                    return absent.is_empty() && !anchor.attributes().is_empty();
                }
                _ => return false,
            }
            true
        });
    if !is_plain {
        out.rewind(start);
    }
    is_plain
}

/// Writes a region of one block, without a `terminator` that says nothing.
fn write_block(out: &mut Printer, region: RegionId, terminator: Option<&str>) -> Option<()> {
    let module = out.module;
    let &[block] = module[region].blocks() else { return None };
    let last = module.last_op(block).map(|last| &module[last]);
    require(terminator.is_none_or(|name| last.is_some_and(|last| last.name == name)))?;
    let is_bare = |op: &Op| {
        is_flat(op)
            && op.operands.len() + op.results().len() == 0
            && op.properties.is_empty()
            && op.attributes.is_empty()
    };
    let terminator = terminator.is_some() && last.is_some_and(is_bare);
    out.region(region, Elide { entry: module[block].arguments.is_empty(), terminator });
    Some(())
}

/// What follows `name` in `ty`, if that reads back without the name. There, two slashes would start a comment.
fn stripped(out: &Printer, ty: Type, name: &str) -> Option<&'static str> {
    let TypeKind::Opaque(text) = ty.kind() else { return None };
    let body = text.as_str().strip_prefix(name).filter(|it| it.starts_with('<') && !it.contains("//"))?;
    out.forms.parametric(name).is_none_or(|it| parameters::read(it, text).is_some()).then_some(body)
}

/// An op, divided as its declaration says.
struct Parts<'a> {
    op: &'a Op,
    declared: &'a catalog::Op,
    format: &'a Format,
    operand_types: Types,
    result_types: Types,
    operands: Ranges,
    results: Ranges,
    regions: Ranges,
    successors: Ranges,
    /// Some type is not as implied, and has not been written either.
    lacks_types: bool,
}

impl<'a> Parts<'a> {
    fn values(&self, values: Values) -> &'a [ValueId] {
        match values {
            Values::Operand(index) => &self.op.operands[self.operands[index].clone()],
            _ => &self.op.operands,
        }
    }

    fn types(&self, values: Values) -> &[Type] {
        match values {
            Values::Operand(index) => &self.operand_types[self.operands[index].clone()],
            Values::Result(index) => &self.result_types[self.results[index].clone()],
            Values::Operands => &self.operand_types,
            Values::Results => &self.result_types,
        }
    }

    fn attribute(&self, index: usize) -> Option<&'a Attribute> {
        self.op.attribute(&self.declared.attributes[index].name)
    }

    fn holds(&self, target: Values, implied: &Implied) -> bool {
        let actual = self.types(target);
        let repeats = matches!(target, Values::Operand(_)).then_some(actual.len());
        let types = imply(implied, |values| self.types(values), |index| self.attribute(index), repeats);
        types.is_some_and(|types| types[..] == *actual)
    }

    /// Whether leaving `element` out would lose something.
    fn has_content(&self, out: &Printer, element: &Element) -> bool {
        match element {
            Element::Operands(values) | Element::Types(values) => !self.types(*values).is_empty(),
            Element::Functional(inputs, results) => {
                self.types(*inputs).len() + self.types(*results).len() > 0
            }
            Element::Region(index) | Element::Block(index, _) => {
                let regions = &self.op.regions()[self.regions[*index].clone()];
                let is_one = self.declared.regions[*index].count == catalog::Count::One;
                regions.iter().any(|&region| !is_one || !out.module[region].blocks().is_empty())
            }
            Element::Successor(index) => !self.successors[*index].is_empty(),
            Element::Optional { present, absent, .. } => {
                present.iter().chain(absent).any(|it| self.has_content(out, it))
            }
            Element::Clauses(clauses) => clauses.iter().flatten().any(|it| self.has_content(out, it)),
            Element::IndexList(operand, _) if !self.operands[*operand].is_empty() => true,
            Element::Stripped(..) | Element::FunctionalOr(_) => true,
            _ => element.attributes().iter().any(|&index| {
                let declared = &self.declared.attributes[index];
                self.attribute(index).is_some_and(|value| !attributes::is_dialect_default(declared, value))
            }),
        }
    }

    fn elements(&mut self, out: &mut Printer, elements: &[Element]) -> Option<()> {
        elements.iter().try_for_each(|element| self.element(out, element))
    }

    fn element(&mut self, out: &mut Printer, element: &Element) -> Option<()> {
        match element {
            Element::Newline => _ = out.newline(0),
            Element::Operands(values) => _ = out.values(self.values(*values)),
            Element::Types(values) => _ = out.types(self.types(*values).iter().copied()),
            Element::Stripped(values, name) => {
                let &ty = self.types(*values).first()?;
                match stripped(out, ty, name) {
                    Some(body) => out.text(body),
                    None => out.ty(ty),
                };
            }
            Element::Functional(inputs, results) => self.signature(out, *inputs, *results),
            Element::FunctionalOr(_) if self.lacks_types => {
                self.signature(out, Values::Operands, Values::Results);
                self.lacks_types = false;
            }
            Element::FunctionalOr(short) => {
                let start = out.out.len();
                self.elements(out, short)?;
                require(!out.out[start..].starts_with('('))?;
            }
            Element::Attribute(index) => {
                let declared = &self.declared.attributes[*index];
                let value =
                    self.attribute(*index).cloned().or_else(|| attributes::dialect_default(declared))?;
                require(attributes::is_well_formed(&declared.kind, &value))?;
                attributes::write(out, &declared.kind, &value)?;
            }
            Element::Region(index) => {
                let regions = &self.op.regions()[self.regions[*index].clone()];
                out.each(regions, |out, &region| out.region(region, Elide::default()));
            }
            Element::Block(index, terminator) => {
                for (place, &region) in self.op.regions()[self.regions[*index].clone()].iter().enumerate() {
                    write_block(out.put(if place > 0 { ", " } else { "" }), region, terminator.as_deref())?;
                }
            }
            Element::Successor(index) => {
                let successors = &self.op.successors[self.successors[*index].clone()];
                out.each(successors.iter().copied(), Printer::successor);
            }
            Element::Dictionary { keyword } => {
                let prefix = if *keyword { " attributes " } else { " " };
                let has_properties = self.format.elements.contains(&Element::Properties);
                out.attributes(prefix, self.op, |name, value| {
                    self.is_in_dictionary(name, value) && !(has_properties && self.is_inherent(name))
                });
            }
            Element::Properties => {
                let start = out.out.len();
                out.attributes(" <", self.op, |name, value| {
                    self.is_inherent(name) && self.is_in_dictionary(name, value)
                });
                if out.out.len() > start {
                    out.text(">");
                }
            }
            Element::Clauses(clauses) => {
                for clause in clauses {
                    if clause.iter().any(|element| self.has_content(out, element)) {
                        self.elements(out, clause)?;
                    }
                }
            }
            Element::Optional { anchor, present, absent } => {
                let (shown, hidden) =
                    if self.has_content(out, anchor) { (present, absent) } else { (absent, present) };
                require(!hidden.iter().any(|element| self.has_content(out, element)))?;
                self.elements(out, shown)?;
            }
            Element::IndexList(operand, attribute) => {
                let sizes = self.attribute(*attribute)?.as_integers(64)?;
                write_index_list(out.put("["), &sizes, self.values(Values::Operand(*operand)))?.put("]");
            }
            _ => attributes::write_element(out, &self.declared.attributes, element, |it| self.attribute(it))?,
        }
        Some(())
    }

    fn signature(&self, out: &mut Printer, inputs: Values, results: Values) {
        out.signature(self.types(inputs).iter().copied(), self.types(results).iter().copied());
    }

    fn is_inherent(&self, name: &str) -> bool {
        self.declared.attribute_index(name).is_some_and(|index| index < self.declared.first_region())
    }

    fn is_in_dictionary(&self, name: &str, value: &Attribute) -> bool {
        match self.declared.attribute_index(name) {
            _ if name == SEGMENTS && self.declared.has_segments() => false,
            Some(index) if self.format.placed.contains(&index) => false,
            Some(index) => !attributes::is_dialect_default(&self.declared.attributes[index], value),
            None => true,
        }
    }
}
