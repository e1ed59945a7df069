//! The types that a target converts, and the casts through which new ops reach values of those types.

use std::rc::Rc;

use isomer_eval::{Term, Value};
use isomer_ir::{self as ir, Module, Type, TypeKind, Unseen};
use isomer_lang::catalog::{CAST, FunctionId, OpId, SEQUENCE};
use smallvec::smallvec;

use super::target::Target;
use super::{Library, regions};
use crate::runtime::is_true;
use crate::shape;

/// How often in a row a type may be converted.
const MAX_STEPS: usize = 8;

pub struct Conversion {
    functions: Vec<FunctionId>,
    /// By op: it can be legal, and so works on the converted types.
    is_target: Vec<bool>,
    /// The constant ops that the target may take.
    holders: Vec<OpId>,
}

impl Library {
    /// The same library, in which the ops that `target` may take are built on the types that it converts to.
    pub fn converting(&self, target: &Target) -> Self {
        let ops = 0..self.catalog().ops.len() as OpId;
        let is_target: Vec<bool> =
            ops.map(|op| op != CAST && op != SEQUENCE && !target.always_refuses(op)).collect();
        let holders = self.catalog().dialects.iter().filter_map(|dialect| dialect.constant);
        let holders = holders.filter(|&op| is_target[op as usize]).collect();
        let conversion = Conversion { functions: target.conversions(), is_target, holders };
        Self { conversion: Some(conversion.into()), ..self.clone() }
    }

    /// Whether any type may be converted.
    pub fn converts_types(&self) -> bool {
        self.conversion.as_ref().is_some_and(|conversion| !conversion.functions.is_empty())
    }

    /// In a lowering, these hold the constants for which a rule's own dialects have no op.
    pub(super) fn spare_holders(&self) -> &[OpId] {
        self.conversion.as_ref().map_or(&[], |conversion| &conversion.holders)
    }

    /// The type that takes the place of `ty`, if it is another.
    pub fn converted(&self, ty: Type) -> Option<Type> {
        self.converts_types().then_some(())?;
        self.settled(ty, MAX_STEPS).filter(|&new| shape::erase(new) != shape::erase(ty))
    }

    /// Whether each conversion of `ty` leads to another. It is then not converted at all.
    pub fn converts_without_end(&self, ty: Type) -> bool {
        self.settled(ty, MAX_STEPS).is_none()
    }

    fn settled(&self, ty: Type, steps: usize) -> Option<Type> {
        let all = |types: &[Type]| types.iter().map(|&it| self.settled(it, steps)).collect::<Option<_>>();
        let stated = || {
            let mut functions = self.conversion.iter().flat_map(|conversion| &conversion.functions);
            functions.find_map(|&it| self.call(it, &[shape::erase(ty).into()])?.ty())
        };
        let new = match ty.kind() {
            // A signature stays one, whatever the target says of all types.
            TypeKind::Function { inputs, results } => {
                Type::new(TypeKind::Function { inputs: all(inputs)?, results: all(results)? })
            }
            _ if let Some(stated) = stated() => stated,
            TypeKind::Tuple(members) => Type::new(TypeKind::Tuple(all(members)?)),
            _ if ty.element() == ty => ty,
            _ => ty.with_element(self.settled(ty.element(), steps)?),
        };
        if shape::erase(new) == shape::erase(ty) {
            Some(ty)
        } else {
            self.settled(new, steps.checked_sub(1)?)
        }
    }

    /// Whether the `requires` clause of an op of the IR holds, if it has one.
    pub fn meets_requirements(&self, module: &Module, op: &ir::Op) -> Option<bool> {
        let clause = self.declaration(op.name)?.requires?;
        let operands = op.operands.iter().map(|&operand| self.operand(module, operand));
        self.applied(module, op, operands, |it| Some(is_true(self.apply(clause, it))))
    }

    /// Whether `value` has the type that `ty` is converted to.
    pub(crate) fn is_converted(&self, ty: Type, value: &Value) -> bool {
        self.converted(ty)
            .is_some_and(|converted| value.ty().map(shape::erase) == Some(shape::erase(converted)))
    }

    pub(super) fn takes_converted_types(&self, op: OpId) -> bool {
        self.converts_types() && self.conversion.as_ref().is_some_and(|it| it.is_target[op as usize])
    }

    /// A value, a type or a list of them, as the target's ops take it.
    pub(super) fn lowered(&self, value: &Value) -> Value {
        match (value, value.ty().and_then(|ty| self.converted(ty))) {
            (Value::List(items), _) => items.iter().map(|item| self.lowered(item)).collect(),
            (_, None) => value.clone(),
            (Value::Type(_), Some(ty)) => ty.into(),
            (_, Some(ty)) => {
                // The cast belongs where its operand is, and not in a region that is being built.
                let moment = Unseen(regions::moment_of(value));
                Value::Term(
                    Rc::new(Term {
                        moment,
                        ..Term::new(CAST, std::slice::from_ref(value), Vec::new(), smallvec![ty])
                    }),
                    0,
                )
            }
        }
    }
}
