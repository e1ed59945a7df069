//! Op declarations.

use super::Checker;
use super::extensions::Clauses;
use super::names::{Definition, PackageId};
use crate::Diagnostic;
use crate::catalog::{
    Attribute, AttributeKind, Count, Literal, Op, OpId, Place, Port, Role, SEGMENTS, Scalar,
};
use crate::format::{Fault, Format};
use crate::syntax::ast::{self, Clause, Name};

impl<'a> Checker<'a> {
    /// Declares all but the clauses that may mention other ops.
    pub(super) fn declare_op(&mut self, package: PackageId, source: &'a ast::Op, clauses: &Clauses) -> OpId {
        let ports = |ports: &[(Name, Count)]| -> Vec<Port> {
            ports.iter().map(|(name, count)| Port { name: name.text.clone(), count: *count }).collect()
        };
        let one_result = || vec![Port { name: "result".into(), count: Count::One }];
        let mut op = Op {
            name: source.name.text.clone(),
            operands: ports(&source.operands),
            attributes: source.attributes.iter().map(|it| self.attribute(package, it)).collect(),
            results: source.results.as_deref().map_or_else(one_result, ports),
            ..Op::default()
        };
        let inputs =
            source.operands.iter().map(|(name, _)| name).chain(source.attributes.iter().map(|a| &a.name));
        self.refuse_repeats(inputs.clone());
        let results = source.results.iter().flatten().map(|(name, _)| name);
        self.declare_parts(source.name.span, inputs.chain(results), clauses);
        self.refuse_repeats(source.clauses.iter().map(|clause| &clause.name));
        clauses.iter().for_each(|(_, clause)| self.declare_clause(&mut op, clause));
        add_implied_attributes(&mut op);
        let clause = |name: &str| clauses.iter().map(|&(_, clause)| clause).find(|it| it.name.text == name);
        let states_types = op.elementwise || clause("type").is_some();
        let compile = |op: &Op, text: &str| Format::compile(op, text, states_types);
        op.format = clause("format").and_then(|clause| self.format(&op, clause, compile)).map(Into::into);
        let is_false =
            |name| clause(name).and_then(|it| it.value.as_ref()?.as_literal()) == Some(Literal::Bool(false));
        // An op may have a meaning and yet have to stay where it is.
        op.pure =
            (op.pure || op.constant || op.elementwise || clause("means").is_some()) && !is_false("pure");
        op.unfolded = is_false("folds");
        op.isolated |= op.function;
        op.terminated |= op.function;
        contradiction(&op).into_iter().for_each(|message| self.error(source.name.span, message));

        let id = self.program.catalog.ops.len() as OpId;
        self.program.catalog.ops.push(op);
        self.program.op_spans.push(source.name.span);
        self.define(package, &source.name, Definition::Ops(vec![id]));
        id
    }

    pub(super) fn define_clauses(&mut self, id: OpId, clauses: &Clauses) {
        clauses.iter().for_each(|&(package, clause)| self.define_clause(package, id, clause));
        let program = &self.program;
        let meaning = program.catalog.op(id).means.and_then(|means| program.expressions(means).last());
        let repeats = meaning.and_then(|meaning| program.builtin(meaning)) == Some("broadcast_to");
        self.program.catalog.ops[id as usize].repeats = repeats;
    }

    pub(super) fn format<T>(
        &mut self,
        op: &Op,
        clause: &Clause,
        compile: impl Fn(&Op, &str) -> Result<T, Fault>,
    ) -> Option<T> {
        let (text, mut span) = (self.string(clause)?, clause.value.as_ref()?.span);
        let (range, message) = match compile(op, &text) {
            Ok(format) => return Some(format),
            Err(fault) => fault,
        };
        // Escapes would shift the place within the string.
        if span.end - span.start == text.len() + 2 {
            (span.start, span.end) =
                (span.start + 1 + range.start, span.start + 1 + text.ceil_char_boundary(range.end));
        }
        let label = format!("in the format of `{}`", op.name);
        self.errors.push(Diagnostic::error(span, message).related(clause.name.span, label));
        None
    }
}

/// Rules treat the sizes of operand groups and the regions as attributes. Each is `none` where it says nothing.
fn add_implied_attributes(op: &mut Op) {
    let implied = |name: &str, kind| Attribute {
        name: name.into(),
        kind,
        default: Some(Literal::None),
        role: Role::Plain,
    };
    if op.has_segments() && op.attribute_index(SEGMENTS).is_none() {
        op.attributes.push(implied(SEGMENTS, AttributeKind::DenseArray(Scalar::signless(32))));
    }
    op.attributes.extend(op.regions.iter().map(|Port { name, count }| match count {
        Count::Many => implied(name, AttributeKind::List(AttributeKind::Region.into())),
        _ => implied(name, AttributeKind::Region),
    }));
}

fn contradiction(op: &Op) -> Option<&'static str> {
    let holds_tensor = op.attributes.first().is_some_and(|first| first.kind == AttributeKind::Tensor);
    let touches_memory = op.effects.iter().any(|effect| !matches!(effect.place, Place::Position(_)));
    Some(match () {
        () if op.name.starts_with('#') => "`#` starts the name of an attribute, not that of an op",
        () if op.constant && !(holds_tensor && op.operands.is_empty() && op.has_one_result()) => {
            "a constant op has no operands, one result, and a `tensor` as its first attribute"
        }
        () if op.elementwise && (op.operands.is_empty() || !op.has_one_result()) => {
            "an elementwise op has operands and one result"
        }
        () if op.pure && touches_memory => "an op with `effects` is not pure, and has no meaning",
        () if (op.terminated || op.symbols) && op.regions.is_empty() => {
            "name the regions of this op, as in `regions [body]`"
        }
        () => return None,
    })
}
