//! Arguments that are no tensors of plain numbers: tuples, complex numbers, and values of a dialect's own types.

use fastrand::Rng;
use isomer_engine::attributes;
use isomer_eval::{Operand, Tensor, Value, builtins};
use isomer_ir::Type;
use isomer_lang::catalog::{OpId, Parametric, RESULT};
use isomer_lang::program::{Conversion, Pattern, PatternKind};
use itertools::Itertools;

use super::Spelling;
use super::draft::{COUNT, Drafter, Leaf, Miss, Stage};
use super::genes::{Gene, Setting, Site};
use super::node::Node;
use super::numbers::{below, chance, pick};
use super::vocabulary::Compound;
use crate::{Subject, run};

impl Drafter<'_> {
    /// The contents of an argument that an op takes apart. They start with `first`.
    pub(super) fn compound(&mut self, kind: Compound, site: Site, first: &Tensor) -> Option<Value> {
        let count =
            if kind == Compound::Complex { 1 } else { self.choice(site.at(COUNT), |rng| below(rng, 3)) };
        let mut parts = vec![Value::from(first.clone())];
        for place in 0..count {
            let draw = |rng: &mut Rng, setting: &Setting| setting.data(rng).map(Gene::Data);
            let Gene::Data(part) =
                self.gene(site.at(COUNT).at(place), std::slice::from_ref(first), RESULT, draw)?
            else {
                return None;
            };
            parts.push(
                if kind == Compound::Complex { super::genes::refit(&part, first.ty())? } else { part }.into(),
            );
        }
        match kind {
            Compound::Complex => builtins::complex(&parts[0], &parts[1]),
            Compound::Tuple => builtins::tuple(&parts.into_iter().collect()),
        }
    }

    /// An argument that holds the same in every run.
    pub(super) fn fixed_leaf(&mut self, site: Site, ty: Type, contents: Value) -> Node {
        let known = self.instance.leaves.iter().position(|leaf| leaf.site == site);
        let value = Value::Operand(Operand::new(known.unwrap_or(self.instance.leaves.len()) as u32, ty));
        if known.is_none() {
            let leaf = Leaf {
                site,
                operand: value.clone(),
                contents: contents.clone(),
                varies: false,
                is_index: false,
                spelling: Spelling::Open,
            };
            self.instance.leaves.push(leaf);
        }
        Node { value, contents }
    }

    /// Binds the variables of a pattern for the type of `value`, or wishes that it had another.
    pub(super) fn check_type(&mut self, pattern: &Pattern, value: &Value) -> Result<(), Miss> {
        let own = value.ty().map_or(Value::None, Value::Type);
        let wanted = self.conform(pattern, own.clone())?;
        if wanted == own {
            Ok(())
        } else {
            Err(Miss { wishes: vec![(own, wanted)], ..self.miss(Stage::Pattern, 0.0) })
        }
    }

    /// The nearest thing to `value` that the pattern for a type or an attribute matches. It binds the variables.
    pub(super) fn conform(&mut self, pattern: &Pattern, value: Value) -> Result<Value, Miss> {
        let &PatternKind::Parameters(declared, ref patterns) = &pattern.kind else {
            let value = self.fixed(Some(pattern))?.unwrap_or(value);
            self.bind(Some(pattern), || value.clone());
            return Ok(value);
        };
        let (declared, unfit) =
            (&self.subject.library.catalog().parametrics[declared], self.miss(Stage::Pattern, 0.0));
        let drawn = || {
            Setting::without_peers(self.subject, self.element, &self.others)
                .parameters(&mut self.rng, declared)
        };
        let parameters = attributes::convert(Conversion::Parameters, declared, &value).or_else(drawn);
        let parameters = parameters.ok_or_else(|| unfit.clone())?;
        let pairs = patterns.iter().zip(parameters.one_or_many());
        let conforming: Value =
            pairs.map(|(pattern, value)| self.conform(pattern, value.clone())).try_collect()?;
        match value {
            Value::Type(_)
                if conforming == parameters
                    && attributes::convert(Conversion::Parameters, declared, &value).is_some() =>
            {
                Ok(value)
            }
            Value::Type(_) => attributes::convert(Conversion::Whole, declared, &conforming).ok_or(unfit),
            _ => Ok(conforming),
        }
    }
}

/// Now and then, for an op that has no meaning, one of the types that its dialect declares.
pub(super) fn dialect_type(subject: &Subject, op: OpId, rng: &mut Rng, setting: &Setting) -> Option<Type> {
    let op = Some(subject.library.op(op)).filter(|&it| op != RESULT && !run::has_meaning(it))?;
    let is_own = |it: &&Parametric| it.is_type() && it.name[1..].split('.').next() == Some(op.dialect());
    let declared = subject.library.catalog().parametrics.iter().map(|it| &**it).filter(is_own).collect_vec();
    let declared = (!declared.is_empty() && chance(rng, 40)).then(|| *pick(rng, &declared))?;
    attributes::convert(Conversion::Whole, declared, &setting.parameters(rng, declared)?)?.ty()
}
