//! What a node computes with, which decides the classes of rule that may rewrite it.

use isomer_eval::FloatFormat;
use isomer_ir::{Type, TypeKind};
use isomer_lang::catalog::{Op, Precision, Rule};

use crate::Library;
use crate::shape;
use crate::survey::Watch;

/// What a node computes with.
#[derive(Clone, Copy, Default)]
pub enum Numbers {
    Floats(Floats),
    Integers,
    #[default]
    Other,
}

#[derive(Clone, Copy)]
pub struct Floats {
    /// The class that its op allows.
    pub allowed: Precision,
    pub watch: Watch,
    /// Its dialect leaves the sign of a zero result open.
    pub is_unordered: bool,
    /// Ordinary numbers overflow its type, as they do `f16`.
    is_narrow: bool,
}

impl Numbers {
    /// Those of an op with this result and this first operand.
    pub fn of(
        library: &Library,
        op: &Op,
        allowed: Precision,
        watch: Watch,
        result: Type,
        operand: Option<Type>,
    ) -> Self {
        let result = shape::results(op, &result).first().copied().unwrap_or(result);
        let floats = || Floats { allowed, watch, is_unordered: op.unordered, is_narrow: is_narrow(result) };
        match (result.element().kind(), operand.unwrap_or(result).element().kind()) {
            (TypeKind::Quantized(_), _) | (_, TypeKind::Quantized(_)) => Numbers::Other,
            (TypeKind::Float(_) | TypeKind::Complex(_), _)
            | (_, TypeKind::Float(_) | TypeKind::Complex(_)) => Numbers::Floats(floats()),
            // A dialect's own type may hold floats, so the dialect says what rules may change.
            (TypeKind::Opaque(name), _) | (_, TypeKind::Opaque(name)) if library.declares_type(name) => {
                Numbers::Floats(floats())
            }
            (TypeKind::Integer { .. } | TypeKind::Index, _) => Numbers::Integers,
            _ => Numbers::Other,
        }
    }

    /// Whether a rule that swaps or regroups may stand behind a match of this op.
    pub fn may_rearrange(self, rule: &Rule) -> bool {
        let is_safe = |floats: Floats| match rule.precision {
            Precision::Exact => true,
            Precision::Equal => floats.watch == Watch::None || floats.is_unordered,
            Precision::Stable if floats.must_keep_range() => false,
            _ => floats.watch == Watch::None,
        };
        self.allow(rule) && self.floats().is_none_or(is_safe)
    }

    pub fn floats(self) -> Option<Floats> {
        if let Numbers::Floats(floats) = self { Some(floats) } else { None }
    }

    pub fn allow(self, rule: &Rule) -> bool {
        match self {
            Numbers::Floats(floats) => floats.allowed.includes(rule.precision),
            Numbers::Integers => !rule.precision.rounds() || rule.wrapping,
            Numbers::Other => !rule.precision.rounds(),
        }
    }
}

impl Floats {
    /// Picking one result of an op stands in the way of no rule.
    pub const ANY: Self =
        Self { allowed: Precision::Rounding, watch: Watch::None, is_unordered: false, is_narrow: false };

    pub fn must_keep_range(self) -> bool {
        self.is_narrow && self.allowed == Precision::Stable
    }
}

fn is_narrow(ty: Type) -> bool {
    match *ty.element().kind() {
        TypeKind::Complex(part) => is_narrow(part),
        TypeKind::Float(kind) => FloatFormat::of(ty).map_or(kind.width() < 16, FloatFormat::is_narrow),
        _ => false,
    }
}
