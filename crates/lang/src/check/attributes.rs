//! The attributes of ops, and the declarations of a dialect's own types and attributes.

use std::sync::Arc;

use super::names::{Definition, PackageId};
use super::{Checker, misspelt};
use crate::catalog::{Attribute, AttributeKind, Literal, Op, Parametric, Role, Scalar, Spelling};
use crate::format::Format;
use crate::syntax::ast::{self, ExprKind, Field};
use crate::{Diagnostic, Type};

/// The most parameters of a type or an attribute, with those of the attributes among them.
const MAX_PARAMETERS: usize = 200;

impl<'a> Checker<'a> {
    pub(super) fn attribute(&mut self, package: PackageId, source: &ast::Attribute) -> Attribute {
        if let ExprKind::Call(call) = item_kind(&source.kind) {
            self.refuse_repeats(call.fields.iter().filter_map(|case| Some(case.named()?.0)));
        }
        self.mention_kind(package, &source.kind);
        let kind = self.kind(package, &source.kind).unwrap_or_else(|| {
            let named: Vec<&str> = AttributeKind::named().map(|(name, _)| name).collect();
            let help = format!(
                "the kinds are a type of number such as i32, si64 or f32, {}, [kind], array(i64), enum(i64, [\"a\", \"b\"]), \
                 enum(i64) {{a: 1, b: 4}}, a declared #dialect.name, and spelled(\"#dialect.name<{{}}>\")",
                named.join(", ")
            );
            match declared_kind(&source.kind) {
                Some(name) => self.unknown(package, &ast::Name { text: name.into(), span: source.kind.span }, "", &[]),
                None => self.errors.push(Diagnostic::error(source.kind.span, "unknown kind of attribute").help(help)),
            }
            AttributeKind::Any
        });

        let default = source.default.as_ref().map(|value| {
            default(&kind, value).map_err(|message| self.error(value.span, message)).unwrap_or(Literal::None)
        });
        let default = default.or((kind == AttributeKind::Unit).then_some(Literal::Bool(false)));
        let role = match &source.modifier {
            None => Role::Plain,
            Some(modifier) if modifier.text == "explicit" => Role::Explicit,
            Some(modifier) if modifier.text == "droppable" && default.is_some() => Role::Droppable,
            Some(modifier) => {
                let message = "an attribute may be `explicit` or, if it has a default, `droppable`";
                self.error(modifier.span, message);
                Role::Plain
            }
        };
        Attribute { name: source.name.text.clone(), kind, default, role }
    }

    fn kind(&self, package: PackageId, source: &ast::Expr) -> Option<AttributeKind> {
        let scalar = |source: &ast::Argument| match self.kind(package, &source.value)? {
            AttributeKind::Number(scalar) => Some(scalar),
            _ => None,
        };
        Some(match &source.kind {
            ExprKind::List(items) => match &items[..] {
                [item] if !item.spread => AttributeKind::List(Box::new(self.kind(package, &item.value)?)),
                _ => return None,
            },
            ExprKind::Call(call) => match (call.callee.text.as_str(), &call.arguments[..]) {
                ("array", [item]) => AttributeKind::DenseArray(scalar(item).filter(|it| fills_bytes(*it))?),
                ("enum", [storage, names @ ..]) => enumeration(scalar(storage)?, names, &call.fields)?,
                ("spelled", [text]) => spelled(&text.value, Vec::new())?,
                ("spelled", [text, samples]) => spelled(&text.value, samples.value.as_strings()?)?,
                _ => return None,
            },
            ExprKind::Name(name) => match (Scalar::named(name), self.find(package, name)) {
                (Some(scalar), _) => AttributeKind::Number(scalar),
                (_, Some(Definition::Parametric(declared))) => AttributeKind::Parametric(declared.clone()),
                _ => AttributeKind::named().find(|(known, _)| known == name)?.1,
            },
            _ => return None,
        })
    }

    pub(super) fn declare_parametric(&mut self, package: PackageId, source: &'a ast::Parametric) {
        let ast::Parametric { words, name, parameters, clauses } = source;
        let start = (&*words[0].text, name.text.get(..1).unwrap_or_default(), words.len());
        if !matches!(start, ("type", "!", 1) | ("attribute", "#", 1)) {
            let forms = "`op dialect.name`, `type !dialect.name` or `attribute #dialect.name`";
            self.error(words[0].span, format!("a declaration starts {forms}"));
        }
        self.refuse_repeats(parameters.iter().map(|parameter| &parameter.name));
        self.refuse_repeats(clauses.iter().map(|clause| &clause.name));
        self.declare_parts(name.span, parameters.iter().map(|parameter| &parameter.name), &[]);
        clauses
            .iter()
            .flat_map(|clause| &clause.value)
            .for_each(|value| self.mention_parts(name.span, value));
        let attributes = parameters.iter().map(|parameter| self.attribute(package, parameter)).collect();
        let mut holder = Op { name: name.text.clone(), attributes, ..Op::default() };
        let mut size = holder.attributes.iter().map(|parameter| size(&parameter.kind)).sum();
        if size > MAX_PARAMETERS {
            let message = format!("this has more than {MAX_PARAMETERS} parameters, with those within them");
            self.error(name.span, message);
            holder.attributes.clear();
            size = 0;
        }
        let usual = if parameters.is_empty() { "" } else { "`<` struct(params) `>`" };
        let (mut format, mut samples) = (Format::of_parameters(&holder, usual).ok(), Vec::new());
        for clause in clauses {
            match clause.name.text.as_str() {
                "format" => format = self.format(&holder, clause, Format::of_parameters),
                "samples" => samples = self.strings(clause),
                _ => self.errors.push(misspelt("clause", &clause.name, ["format", "samples"])),
            }
        }
        let (place, format) = (self.program.catalog.parametrics.len(), format.unwrap_or_default());
        let parameters = std::mem::take(&mut *holder.attributes);
        let declared = Arc::new(Parametric { name: holder.name, place, parameters, format, samples, size });
        self.program.catalog.parametrics.push(declared.clone());
        self.program.parametric_spans.push(name.span);
        self.define(package, name, Definition::Parametric(declared));
    }
}

/// The name of the declared attribute that a kind is, or is a list of.
pub(super) fn declared_kind(kind: &ast::Expr) -> Option<&str> {
    if let ExprKind::Name(name) = item_kind(kind) { name.starts_with('#').then_some(name) } else { None }
}

fn item_kind(kind: &ast::Expr) -> &ExprKind {
    match &kind.kind {
        ExprKind::List(items) if let [item] = &items[..] => item_kind(&item.value),
        other => other,
    }
}

fn default(kind: &AttributeKind, source: &ast::Expr) -> Result<Literal, String> {
    match (source.as_literal(), kind.ty()) {
        (Some(Literal::Int(number)), Type::Float) => Ok(Literal::Float(number as f64)),
        (Some(Literal::Str(case)), _) if kind.cases().is_some_and(|it| it.iter().all(|it| it.0 != case)) => {
            Err("the default must be one of the cases".into())
        }
        (Some(literal), ty) if Type::of_literal(&literal).fits(&ty) => Ok(literal),
        (_, ty) => Err(format!("the default must be `none`, or of type `{ty}` and written out")),
    }
}

/// MLIR has no dense array of other integers.
fn fills_bytes(item: Scalar) -> bool {
    !matches!(item, Scalar::Integer(width, _) if width != 1 && width % 8 != 0)
}

fn size(kind: &AttributeKind) -> usize {
    match kind {
        AttributeKind::List(item) => size(item),
        AttributeKind::Parametric(declared) => 1 + declared.size,
        _ => 1,
    }
}

/// A list of names counts from 0, and braces give each name its value.
fn enumeration(storage: Scalar, names: &[ast::Argument], fields: &[Field]) -> Option<AttributeKind> {
    let case = |field: &Field| {
        let (name, value) = field.named()?;
        if let Literal::Int(value) = value.as_literal()? { Some((name.text.clone(), value)) } else { None }
    };
    let cases: Vec<(String, i64)> = match (names, fields) {
        ([names], []) => names.value.as_strings()?.into_iter().zip(0..).collect(),
        ([], [_, ..]) => fields.iter().map(case).collect::<Option<_>>()?,
        _ => return None,
    };
    cases.iter().all(|&(_, value)| storage.holds(value)).then_some(AttributeKind::Enum(storage, cases))
}

fn spelled(source: &ast::Expr, samples: Vec<String>) -> Option<AttributeKind> {
    let Literal::Str(text) = source.as_literal()? else { return None };
    let (prefix, suffix) = text.split_once("{}").filter(|_| text.starts_with('#'))?;
    Some(AttributeKind::Spelled(Spelling { prefix: prefix.into(), suffix: suffix.into(), samples }))
}
