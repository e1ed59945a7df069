//! The claim that two elements are equal, for the solver. Those that differ only in their places are one claim.

use std::io;

use easy_smt::SExpr;
use isomer_eval::{FloatFormat, Range, Tensor, Value};
use isomer_ir::{FloatKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::{Element, Elements, Id, TOTALS};
use crate::Subject;
use crate::machine::IndexWidth;
use crate::prove::encode::OPAQUE;
use crate::prove::formula::{Answer, Solver};
use crate::prove::path::{Kind, Path};
use crate::prove::paths::Paths;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Operands come first, and each unknown is known by its place here.
    elements: Vec<Element>,
    before: Id,
    after: Id,
    assumptions: Vec<(Id, bool)>,
}

/// Copies the elements of a claim out of all those of an instance.
struct Excerpt<'e> {
    all: &'e Elements,
    is_real: bool,
    /// These become unknowns.
    hidden: FxHashSet<Id>,
    places: FxHashMap<Id, Id>,
    elements: Vec<Element>,
}

impl Claim {
    /// Also returns the element that each unknown stands for.
    pub fn new(
        all: &Elements,
        [before, after]: [Id; 2],
        assumptions: &[(Id, bool)],
        is_real: bool,
    ) -> (Self, Vec<(Id, Id)>) {
        let [left, right] = [before, after].map(|root| below(all, &[root]));
        // A solver takes long over float arithmetic, and needs none that both sides share.
        let is_costly = |id: &Id| match all.get(*id) {
            Element::Apply { name, ty, .. } => {
                !is_real
                    && FloatFormat::of(*ty).is_some()
                    && (TOTALS.contains(name) || ["add", "sub", "mul", "div"].contains(name))
            }
            _ => false,
        };
        let hidden = left.intersection(&right).copied().filter(is_costly).collect();
        let mut excerpt =
            Excerpt { all, is_real, hidden, places: FxHashMap::default(), elements: Vec::new() };
        let (before, after) = (excerpt.copy(before), excerpt.copy(after));
        let is_about_them = |&&(truth, _): &&(Id, bool)| {
            let is_unknown = |id: &Id| matches!(all.get(*id), Element::Unknown { .. });
            below(all, &[truth])
                .into_iter()
                .filter(is_unknown)
                .all(|id| left.contains(&id) || right.contains(&id))
        };
        let assumptions =
            assumptions.iter().filter(is_about_them).map(|&(id, it)| (excerpt.copy(id), it)).collect();
        let unknowns =
            excerpt.places.iter().filter(|&(&id, _)| matches!(all.get(id), Element::Unknown { .. }));
        let unknowns = unknowns.map(|(&id, &place)| (place, id)).collect();
        (Self { elements: excerpt.elements, before, after, assumptions }, unknowns)
    }

    pub fn size(&self) -> usize {
        self.elements.len()
    }

    /// Those that the solver knows only by name, among all that one side is computed from.
    fn functions(&self, side: Id) -> FxHashSet<&'static str> {
        let (mut names, mut is_needed) = (FxHashSet::default(), vec![false; self.elements.len()]);
        is_needed[side as usize] = true;
        for (place, element) in self.elements.iter().enumerate().rev() {
            if let (Element::Apply { name, operands, .. }, true) = (element, is_needed[place]) {
                names.extend(OPAQUE.split(' ').find(|known| known == name));
                operands.iter().for_each(|&operand| is_needed[operand as usize] = true);
            }
        }
        names
    }

    /// Whether some numbers make it false. If so, the answer has the bits of the unknowns at `wanted`.
    pub fn ask(&self, subject: &Subject, solver: &mut Solver, wanted: &[Id]) -> io::Result<Answer> {
        // An approximation of a function is not that function, and the solver may never find that out.
        if self.functions(self.before) != self.functions(self.after) && subject.rule.precision.rounds() {
            return Ok(Answer::Unasked);
        }
        let paths = Paths { subject, is_real: subject.rule.precision.rounds(), index: IndexWidth::Wide };
        paths.ask(solver, |path| {
            let mut terms = Terms { claim: self, values: vec![None; self.elements.len()] };
            let differs = terms.differ(path)?;
            let is_declared = |place: &&Id| terms.values[**place as usize].is_some() && !path.is_real;
            let names = wanted
                .iter()
                .map(|place| is_declared(&place).then(|| path.formula.atom(&format!("x{place}"))));
            Some((differs, names.collect::<Option<_>>().unwrap_or_default()))
        })
    }
}

/// `roots`, and all that they are computed from.
pub fn below(all: &Elements, roots: &[Id]) -> FxHashSet<Id> {
    let (mut found, mut pending) = (FxHashSet::default(), roots.to_vec());
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(all.operands(id));
        }
    }
    found
}

impl Excerpt<'_> {
    fn copy(&mut self, id: Id) -> Id {
        if let Some(&place) = self.places.get(&id) {
            return place;
        }
        // Over the reals, all float types are one.
        let is_real = |ty: Type| self.is_real && FloatFormat::of(ty).is_some();
        let common = |ty: Type| if is_real(ty) { Type::float(FloatKind::F64) } else { ty };
        let unknown = |ty, range| Element::Unknown { leaf: 0, place: None, ty: common(ty), range };
        let element = match self.all.get(id) {
            &Element::Unknown { ty, range, .. } => unknown(ty, range),
            &Element::Apply { ty, .. } if self.hidden.contains(&id) => unknown(ty, Range::ANY),
            &Element::Bits(_, ty) if is_real(ty) => {
                Element::Bits(self.all.number(id).unwrap_or(f64::NAN).to_bits().into(), common(ty))
            }
            Element::Apply { name, ty, operands } => Element::Apply {
                name,
                ty: common(*ty),
                operands: operands.iter().map(|&it| self.copy(it)).collect(),
            },
            other => other.clone(),
        };
        self.elements.push(element);
        *self.places.entry(id).or_insert(self.elements.len() as Id - 1)
    }
}

/// The elements of a claim on one path.
struct Terms<'c> {
    claim: &'c Claim,
    values: Vec<Option<Value>>,
}

impl Terms<'_> {
    fn differ(&mut self, path: &mut Path) -> Option<SExpr> {
        for &(truth, answer) in &self.claim.assumptions {
            let truth = self.value(path, truth)?;
            path.assume(&truth, answer)?;
        }
        let before = self.value(path, self.claim.before)?;
        let matched = path.symbols.len();
        let after = self.value(path, self.claim.after);
        path.breaks_promise(&before, 0..matched, after, matched)
    }

    fn value(&mut self, path: &mut Path, place: Id) -> Option<Value> {
        if let Some(known) = &self.values[place as usize] {
            return Some(known.clone());
        }
        let value = match &self.claim.elements[place as usize] {
            &Element::Unknown { ty, range, .. } => unknown(path, place, ty, range)?,
            &Element::Bits(bits, ty) => Tensor::from_bits(ty, [bits]).or_else(|| path.give_up())?.into(),
            Element::Plain(number) => number.clone(),
            &Element::Apply { name, ty, ref operands } => {
                let operands: Vec<_> =
                    operands.iter().map(|&it| self.value(path, it)).collect::<Option<_>>()?;
                let (value, had_given_up) = (apply(path, name, ty, &operands), path.gave_up);
                path.gave_up = false;
                // What has no encoding may be any number.
                if had_given_up { unknown(path, place, ty, Range::ANY)? } else { value? }
            }
        };
        Some(self.values[place as usize].insert(value).clone())
    }
}

fn unknown(path: &mut Path, place: Id, ty: Type, range: Range) -> Option<Value> {
    let symbol = path.unknown(&format!("x{place}"), ty, Kind::Computed)?;
    let x = path.intern(symbol);
    let tests = [
        ("lt", range.low().into(), range.low().is_finite()),
        ("gt", range.high().into(), range.high().is_finite()),
        ("ne", x.clone(), !range.may_be_nan()),
        ("eq", 0.into(), !range.may_be_zero()),
    ];
    for (name, other, _) in tests.into_iter().filter(|&(.., is_ruled_out)| is_ruled_out) {
        let truth = path.encode(name, &[x.clone(), other])?;
        path.assume(&truth, false)?;
    }
    Some(x)
}

fn apply(path: &mut Path, name: &str, ty: Type, operands: &[Value]) -> Option<Value> {
    let is_rounded = !path.is_real && FloatFormat::of(ty).is_some();
    let step = match (name, operands) {
        ("convert" | "bitcast", [x]) => return path.encode(name, &[x.clone(), ty.into()]),
        ("sum" | "dot", [only]) => return path.encode("add", &[only.clone(), 0.into()]),
        ("sum" | "dot" | "product", _) if is_rounded => return path.give_up(),
        ("sum" | "dot", _) => "add",
        ("product", _) => "mul",
        ("max" | "min", _) => name,
        _ => return path.encode(name, operands),
    };
    // A plain number takes its type from the tensor beside it.
    let first = operands.iter().position(|operand| operand.ty().is_some())?;
    let mut others = operands.iter().enumerate().filter(|&(place, _)| place != first);
    others.try_fold(operands[first].clone(), |total, (_, next)| path.encode(step, &[total, next.clone()]))
}
