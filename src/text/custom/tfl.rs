//! The few ops of the tfl dialect that have a custom form.

use super::shared::{is_flat, read_attributes, require, types_of};
use super::{Read, Write};
use crate::ir::{Op, Type, TypeKind, ValueId};
use crate::text::parse::{Draft, Parser, Result, fail};
use crate::text::print::Printer;

const BINARY_OPS: &[&str] = &[
    "add",
    "div",
    "floor_div",
    "greater",
    "greater_equal",
    "less",
    "less_equal",
    "logical_and",
    "logical_or",
    "mul",
    "not_equal",
    "pow",
    "squared_difference",
    "sub",
];

pub fn form(name: &str) -> Option<(Read, Write)> {
    match name.strip_prefix("tfl.")? {
        "control_node" => Some((read_control_node, |_, _| None)),
        name if BINARY_OPS.contains(&name) => Some((read, write)),
        _ => None,
    }
}

/// `(%controls) controls "tfl.op"(...) : type`, or with a region. It is written in the generic form.
fn read_control_node<'s>(parser: &mut Parser<'s>, draft: &mut Draft<'s>) -> Result {
    let control = Type::new(TypeKind::Opaque("!tfl.control".into()));
    if parser.looks_at("(") {
        let count = parser.enclosed("(", ")", |parser| parser.operands(&mut draft.operands))?;
        draft.operand_types.resize(count, control);
    }
    let block = if parser.eat("controls") {
        let block = parser.module.add_block();
        let inner = parser.nested(|parser| parser.op(block))?;
        let results = Vec::from_iter(parser.module[inner].results());
        let end = parser.module.add_op(Op::new("tfl.yield", &results, draft.op.location.clone()), &[]);
        parser.module.append(block, end);
        parser.add_region(draft, vec![block]);
        block
    } else {
        let body = parser.region(draft, vec![])?;
        parser.ensure_terminator(body, "tfl.yield", &draft.op.location);
        parser.ensure_block(body)
    };
    let yielded = parser.module[block].ops().last().map_or(&[][..], |&end| &parser.module[end].operands);
    if yielded.contains(&ValueId::PENDING) {
        return fail(draft.at, "this op yields a value that is not defined above it");
    }
    draft.result_types.extend(types_of(&parser.module, yielded).into_iter().chain([control]));
    read_attributes(parser, draft)
}

/// `%a, %b {attributes} : type` where all types are the same, else the generic form without its quotes.
fn read<'s>(parser: &mut Parser<'s>, draft: &mut Draft<'s>) -> Result {
    if parser.looks_at("(") {
        return parser.generic_form(draft);
    }
    let count = parser.operands(&mut draft.operands)?;
    draft.op.attributes = parser.optional_dictionary()?;
    let ty = parser.colon_type()?;
    draft.operand_types.resize(count, ty);
    draft.result_types.push(ty);
    Ok(())
}

fn write(out: &mut Printer, op: &Op) -> Option<()> {
    let &[ty] = &out.result_types_of(op)[..] else { return None };
    require(is_flat(op) && !op.operands.is_empty())?;
    if op.operands.iter().all(|&operand| out.module.ty(operand) == ty) {
        out.put(" ").values(&op.operands).attributes(" ", op, |_, _| true).text(" : ").ty(ty);
    } else {
        out.generic_form(op);
    }
    Some(())
}
