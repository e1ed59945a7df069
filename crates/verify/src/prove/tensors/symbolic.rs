//! Runs expressions on an instance's own contents, and keeps a term for each element beside them.
//!
//! So shapes, declarations and the way through each branch are those of a real run. Where a number leaves its tensor,
//! as an index does, its leaves are noted as [read](State::read), and the proof starts again without their unknowns.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use isomer_engine::{Application, Library, runtime};
use isomer_eval::{Region, Runner, Tensor, Value, builtins};
use isomer_ir::{Type, Unseen};
use isomer_lang::Program;
use isomer_lang::evaluate::{self, Evaluator};
use isomer_lang::program::{Expr, ExprKind, Operator};
use rustc_hash::FxHashMap;

use super::elements::{Element, Elements, Id, Leaves};
use crate::run::Arithmetic;

#[derive(Default)]
pub struct State {
    pub elements: Elements,
    /// By address: each tensor that has unknowns, which keeps that address taken, and its elements.
    tensors: FxHashMap<usize, (Tensor, Rc<[Id]>)>,
    /// The leaves whose own numbers have decided something.
    pub read: Leaves,
    /// What the rule's guards have found out: truths, and their values.
    pub assumptions: Vec<(Id, bool)>,
    /// How many times the program uses each value.
    pub uses: Vec<(Value, u32)>,
    pub purpose: Purpose,
}

/// What the expression that is being run is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// It is a meaning, or it chooses between two values. A proof would have to follow every answer.
    #[default]
    Any,
    /// It gives the rule's replacement.
    Replacement,
    /// It decides only whether the rule applies, so its answer may be assumed.
    Guard,
}

#[derive(Clone, Copy)]
pub struct Symbolic<'a> {
    pub library: &'a Library,
    pub state: &'a Rc<RefCell<State>>,
}

/// How a builtin calls a region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Plainly,
    /// It reads the numbers that the region gives.
    ToDecide,
    /// It moves the ids of elements in the place of the elements.
    OnIds,
}

struct SymbolicRunner {
    library: Library,
    state: Rc<RefCell<State>>,
    call: Call,
}

impl State {
    /// A new tensor with these elements, which holds the same numbers as `own`.
    pub fn tensor(&mut self, own: &Tensor, ids: Vec<Id>) -> Option<Value> {
        if self.elements.sources(&ids) == 0 {
            return Some(own.clone().into());
        }
        // Poison has no bits that a later step could go by.
        let tensor = Tensor::from(own.elements());
        self.tensors.insert(tensor.address(), (tensor.clone(), ids.into()));
        Some(tensor.into())
    }

    fn known(&self, value: &Value) -> Option<&Rc<[Id]>> {
        Some(&self.tensors.get(&value.tensor()?.address())?.1)
    }

    pub fn ids(&mut self, value: &Value) -> Option<Rc<[Id]>> {
        if let Some(ids) = self.known(value) {
            return Some(ids.clone());
        }
        let tensor = value.tensor().filter(|tensor| !tensor.is_poison())?;
        let literal = |bits| self.elements.add(Element::Bits(bits, tensor.ty().element()), bits);
        Some(tensor.to_bits()?.into_iter().map(literal).collect())
    }

    /// The leaves whose unknowns are in `value`.
    pub fn sources(&self, value: &Value) -> Leaves {
        let all = |values: &[Value]| values.iter().fold(0, |all, value| all | self.sources(value));
        match value {
            Value::List(items) | Value::Tuple(items) => all(items),
            Value::Region(region) => all(&region.captures),
            _ => self.known(value).map_or(0, |ids| self.elements.sources(ids)),
        }
    }

    /// The engine refuses a new constant that is not finite.
    pub fn assume_no_division_by_zero(&mut self, computed: Range<Id>) {
        for id in computed {
            if let Element::Apply { name: "div", operands, .. } = self.elements.get(id) {
                let operands = vec![operands[1], self.elements.add(Element::Plain(0.into()), 0)];
                let is_zero = self.elements.apply("eq", Type::integer(1), operands, 0);
                self.assumptions.push((is_zero, false));
            }
        }
    }

    /// The ids of its elements as a tensor of the same shape, or a list of those for a list.
    pub fn id_tensor(&mut self, value: &Value) -> Option<Value> {
        if let Some(items) = value.items() {
            return items.iter().map(|item| self.id_tensor(item)).collect();
        }
        let ty = value.tensor()?.ty().with_element(Type::integer(32));
        Tensor::from_bits(ty, self.ids(value)?.iter().map(|&id| id.into())).map(Value::from)
    }

    /// The reverse, for elements of this type.
    pub fn tensor_of_ids(&mut self, ids: &Value, element: Type) -> Option<Value> {
        let (ty, ids) = (ids.ty()?.with_element(element), ids_in(ids)?);
        let own = Tensor::from_bits(ty, ids.iter().map(|&id| self.elements.bits(id)))?;
        self.tensor(&own, ids)
    }
}

pub fn ids_in(id_tensor: &Value) -> Option<Vec<Id>> {
    Some(id_tensor.tensor()?.to_bits()?.into_iter().map(|id| id as Id).collect())
}

impl Arithmetic for Symbolic<'_> {
    fn meaning(&self, application: Application) -> Option<Vec<Value>> {
        let attributes =
            Vec::from_iter(application.attributes.iter().map(|it| self.running(it, Call::Plainly)));
        let application = Application { attributes: &attributes, ..application };
        self.library.meaning_by(application, |clause, arguments| { *self }.function(clause, arguments))
    }

    fn builtin(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        self.call_builtin(name, arguments, &mut builtins::find(name)?)
    }
}

impl Symbolic<'_> {
    /// `value`, with its regions run by this evaluator.
    pub fn running(self, value: &Value, call: Call) -> Value {
        match value {
            Value::Region(region) => {
                let runner =
                    SymbolicRunner { library: self.library.clone(), state: self.state.clone(), call };
                Value::Region(Rc::new(Region { runner: Unseen(Rc::new(runner)), ..Region::clone(region) }))
            }
            Value::List(items) if matches!(items.first(), Some(Value::Region(_))) => {
                items.iter().map(|item| self.running(item, call)).collect()
            }
            _ => value.clone(),
        }
    }

    /// Runs a part of the replacement's expressions for another purpose.
    fn within<T>(self, purpose: Purpose, work: impl FnOnce() -> T) -> T {
        let outer = self.state.borrow().purpose;
        if outer == Purpose::Replacement {
            self.state.borrow_mut().purpose = purpose;
        }
        let result = work();
        self.state.borrow_mut().purpose = outer;
        result
    }

    pub fn read(self, values: &[Value]) {
        let mut state = self.state.borrow_mut();
        state.read |= values.iter().fold(0, |all, value| all | state.sources(value));
    }
}

impl Runner for SymbolicRunner {
    fn run(&self, region: &Region, arguments: &[Value]) -> Option<Vec<Value>> {
        let symbolic = Symbolic { library: &self.library, state: &self.state };
        let run = |arguments: &[Value]| self.library.walk(region, arguments, |it, _| symbolic.meaning(it));
        if self.call != Call::OnIds {
            let results = run(arguments)?;
            if self.call == Call::ToDecide {
                symbolic.read(&results);
            }
            return Some(results);
        }
        let typed = arguments.iter().zip(&region.block()?.arguments);
        let arguments: Option<Vec<_>> =
            typed.map(|(ids, (ty, _))| self.state.borrow_mut().tensor_of_ids(ids, ty.element())).collect();
        run(&arguments?)?.iter().map(|result| self.state.borrow_mut().id_tensor(result)).collect()
    }

    fn is_elementwise(&self, region: &Region) -> bool {
        self.library.is_elementwise(region)
    }
}

impl<'a> Evaluator<'a> for Symbolic<'a> {
    type Value = Value;

    fn program(&self) -> &'a Program {
        self.library.interpreter().expect("a verifier is made only for loaded rules").program()
    }

    fn compute(&mut self, expr: &'a Expr, parts: &[Value]) -> Option<Value> {
        let mut interpreter = self.library.interpreter()?;
        let mut plainly = |parts: &[Value]| interpreter.compute(expr, parts);
        match expr.kind {
            ExprKind::Call(function, _) => {
                let function = &self.program().functions[function];
                self.call_builtin(
                    if function.is_builtin() { &function.name } else { "" },
                    parts,
                    &mut plainly,
                )
            }
            ExprKind::Operator(Operator::Index | Operator::Slice | Operator::Join, _) => plainly(parts),
            ExprKind::Operator(operator, _) => self.call_builtin(operator.name(), parts, &mut plainly),
            _ => plainly(parts),
        }
    }

    fn value(&mut self, expr: &'a Expr, variables: &mut [Value]) -> Option<Value> {
        match expr.kind {
            ExprKind::Otherwise(..) => self.within(Purpose::Any, || evaluate::walk(self, expr, variables)),
            _ => evaluate::walk(self, expr, variables),
        }
    }

    fn holds(&mut self, condition: &'a Expr, variables: &mut [Value]) -> Option<bool> {
        self.within(Purpose::Any, || self.value(condition, variables)?.bool())
    }

    fn guard(&mut self, guard: &'a Expr, variables: &mut [Value]) -> Option<bool> {
        self.within(Purpose::Guard, || self.holds(guard, variables))
    }

    fn truth(&mut self, condition: &Value) -> Option<bool> {
        condition.bool()
    }

    fn comprehend(
        &mut self,
        list: &Value,
        mut item: impl FnMut(&mut Self, &Value) -> Option<Option<Value>>,
    ) -> Option<Value> {
        runtime::comprehend(list, &mut |each| item(self, each))
    }
}
