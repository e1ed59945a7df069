//! Runs both sides of an instance on unknown elements.

use std::cell::RefCell;
use std::rc::Rc;

use isomer_engine::Application;
use isomer_eval::{FloatFormat, Operand, Range, Region, Tensor, Term, Value};
use isomer_lang::evaluate::Evaluator;
use itertools::Itertools;

use super::claim::below;
use super::elements::{Element, Id, Leaves};
use super::symbolic::{Purpose, State, Symbolic};
use crate::generate::{Instance, Leaf, Spelling, bounds};
use crate::machine::IndexWidth;
use crate::{Subject, run};

pub struct Sides {
    pub state: State,
    /// The elements of the match and of the replacement that stand in one place, and are not the same term.
    pub differing: Vec<[Id; 2]>,
    /// More than the indices have the instance's own numbers, since a side reads those.
    pub fixes_constants: bool,
}

struct Run<'a> {
    symbolic: Symbolic<'a>,
    instance: &'a Instance,
    terms: Vec<&'a Rc<Term>>,
    /// The contents of each leaf.
    leaves: Vec<Value>,
    done: Vec<(Rc<Term>, Vec<Value>)>,
}

impl Sides {
    /// `None` if the data decides how a side is run, as it does for a sort.
    pub fn of(subject: &Subject, instance: &Instance) -> Option<Self> {
        (instance.leaves.len() <= Leaves::BITS as usize && IndexWidth::all_for(instance).len() == 1)
            .then_some(())?;
        let having = |test: &dyn Fn(&Leaf) -> bool| {
            instance.leaves.iter().positions(test).map(|leaf| 1 << leaf).sum::<Leaves>()
        };
        let data = having(&|leaf| leaf.operand.tensor().is_none());
        let floats = having(&|leaf| leaf.contents.ty().and_then(FloatFormat::of).is_some());
        let named = having(&|leaf| matches!(leaf.spelling, Spelling::Number));
        let mut fixed = named;
        loop {
            let state = Rc::new(RefCell::new(State::default()));
            state.borrow_mut().uses.clone_from(&instance.uses);
            let pairs =
                Run::both(subject, instance, fixed, Symbolic { library: subject.library, state: &state });
            let state = state.take();
            if state.read & !fixed == 0 {
                let pairs = pairs?;
                // Integers may be read as places or as counts of rounds, if some data is left to prove things about.
                let has_data = state.elements.sources(&pairs.concat()) != 0;
                let differing =
                    pairs.into_iter().filter(|[before, after]| before != after).unique().collect();
                return (fixed & data == 0 || has_data).then_some(Self {
                    state,
                    differing,
                    fixes_constants: fixed & !named & !having(&|leaf| leaf.is_index) != 0,
                });
            }
            fixed |= state.read;
            (fixed & data & floats == 0).then_some(())?;
        }
    }
}

impl<'a> Run<'a> {
    fn both(
        subject: &'a Subject,
        instance: &'a Instance,
        fixed: Leaves,
        symbolic: Symbolic<'a>,
    ) -> Option<Vec<[Id; 2]>> {
        let mut run = Run {
            symbolic,
            instance,
            terms: run::terms(&instance.roots),
            leaves: Vec::new(),
            done: Vec::new(),
        };
        for (place, leaf) in instance.leaves.iter().enumerate() {
            let range = Range::of(&leaf.operand).filter(|_| subject.reads_facts).unwrap_or(Range::ANY);
            let is_fixed = fixed & 1 << place != 0;
            let contents = if is_fixed {
                leaf.contents.clone()
            } else {
                run.unknowns(place, &leaf.contents, range, &mut 0)?
            };
            run.leaves.push(contents);
        }
        let before = run.elements(&instance.roots)?;
        let matched = symbolic.state.borrow().elements.len() as Id;

        let mut variables =
            Vec::from_iter(bounds::with_facts(subject, instance).iter().map(|it| run.bound(it)));
        symbolic.state.borrow_mut().purpose = Purpose::Replacement;
        let replacement = { symbolic }.body(&subject.rewrite.body, &mut variables)?;
        symbolic.state.borrow_mut().purpose = Purpose::Any;
        let computed = symbolic.state.borrow().elements.len() as Id;
        if subject.rule.precision.rounds() {
            symbolic.state.borrow_mut().assume_no_division_by_zero(matched..computed);
        }
        let after = run.elements(replacement.results())?;

        // A claim sees only what leads to its elements.
        let elements = &symbolic.state.borrow().elements;
        let mut traps = (computed..elements.len() as Id).filter(|&id| elements.may_trap(id)).peekable();
        if traps.peek().is_some() {
            let seen = below(elements, &after);
            traps.all(|id| seen.contains(&id)).then_some(())?;
        }
        (before.len() == after.len()).then(|| before.into_iter().zip(after).map(Into::into).collect())
    }

    /// `contents` with an unknown for each element, from the place `next` on.
    fn unknowns(&self, leaf: usize, contents: &Value, range: Range, next: &mut usize) -> Option<Value> {
        if let Value::Tuple(members) = contents {
            return members
                .iter()
                .map(|it| self.unknowns(leaf, it, range, next))
                .collect::<Option<_>>()
                .map(Value::Tuple);
        }
        let Some(tensor) = contents.tensor() else { return Some(contents.clone()) };
        let (ty, mut state) = (tensor.ty().element(), self.symbolic.state.borrow_mut());
        let range = if FloatFormat::of(ty).is_some() { range } else { Range::ANY };
        let is_splat = self.instance.leaves[leaf].operand.tensor().is_some_and(Tensor::is_splat);
        let unknown = |bits| {
            *next += 1;
            state
                .elements
                .add(Element::Unknown { leaf, place: (!is_splat).then_some(*next - 1), ty, range }, bits)
        };
        let ids = tensor.to_bits()?.into_iter().map(unknown).collect();
        state.tensor(tensor, ids)
    }

    /// A variable of the pattern, with unknowns in the place of the constants that it holds.
    fn bound(&self, value: &Value) -> Value {
        let leaves = || self.instance.leaves.iter().zip(&self.leaves);
        match value {
            Value::List(items) => items.iter().map(|item| self.bound(item)).collect(),
            Value::Operand(operand @ Operand { constant: Some(_), id, .. })
                if let Some(contents) = self.leaves.get(*id as usize) =>
            {
                Value::Operand(Operand { constant: contents.tensor().cloned(), ..operand.clone() })
            }
            Value::Tensor(element) => {
                let is_its =
                    |leaf: &Leaf| matches!(&leaf.spelling, Spelling::Splat(it) if it.is_clone_of(element));
                let mut state = self.symbolic.state.borrow_mut();
                let splat = leaves()
                    .find(|(leaf, _)| is_its(leaf))
                    .and_then(|(_, contents)| state.ids(contents)?.first().copied());
                splat.and_then(|id| state.tensor(element, vec![id])).unwrap_or_else(|| value.clone())
            }
            _ => value.clone(),
        }
    }

    fn elements(&mut self, roots: &[Value]) -> Option<Vec<Id>> {
        let mut pending: Vec<Value> = roots.iter().map(|root| self.value(root)).collect::<Option<_>>()?;
        let mut ids = Vec::new();
        while let Some(value) = pending.pop() {
            match value {
                Value::Tuple(members) => pending.extend(members.iter().cloned()),
                _ => ids.extend(self.symbolic.state.borrow_mut().ids(&value)?.iter()),
            }
        }
        Some(ids)
    }

    fn value(&mut self, value: &Value) -> Option<Value> {
        match value {
            Value::Term(term, index) => self.results(term)?.get(*index as usize).cloned(),
            // The values within the match come after the leaves.
            &Value::Operand(Operand { id, .. }) => match (id as usize).checked_sub(self.leaves.len()) {
                None => Some(self.leaves[id as usize].clone()),
                Some(place) => self.results(*self.terms.get(place)?)?.first().cloned(),
            },
            _ => Some(value.clone()),
        }
    }

    fn results(&mut self, term: &Rc<Term>) -> Option<Vec<Value>> {
        if let Some((_, results)) = self.done.iter().find(|(known, _)| Rc::ptr_eq(known, term)) {
            return Some(results.clone());
        }
        let operands: Vec<Value> = term.operands.iter().map(|it| self.value(it)).collect::<Option<_>>()?;
        let attributes = &Region::recapture(&term.attributes, &mut |it| self.value(it).unwrap_or_default());
        let application =
            Application { op: term.op, operands: &operands, attributes, results: Some(&term.types) };
        let results = run::op_by(self.symbolic.library, application, &self.symbolic)?;
        Some(self.done.push_mut((term.clone(), results)).1.clone())
    }
}
