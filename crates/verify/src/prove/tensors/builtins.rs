//! What each builtin and operator does with unknown elements. One that is not named here reads its arguments.

use isomer_eval::{Value, builtins};
use itertools::Itertools;

use super::elements::{Element, Id};
use super::symbolic::{Call, Purpose, Symbolic, ids_in};
use super::totals;
use crate::prove::path::OF_TYPES;

/// These hand their arguments on, or look only at the form of one.
const BLIND: &str = "is_constant is_constant_like constant tuple tuple_members tuple_type member_types complex_type \
                     complex_part_type argument_types dependencies is_pure has_arguments has_results";

pub const ELEMENTWISE: &str = "add sub mul div rem and or xor neg not eq ne lt le gt ge max min abs pow floor_div copysign \
                           atan2 fma sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh \
                           tanh asinh acosh atanh erf erfc erf_inv lgamma digamma floor ceil trunc round round_away \
                           shift_left shift_right count_ones leading_zeros select poison_if trap_if convert bitcast \
                           signed unsigned signless quantize dequantize complex real_part imaginary_part";

/// Their second argument tells only a type.
const TYPED_BY_THE_SECOND: [&str; 5] = ["full", "vector", "convert", "bitcast", "quantize"];

/// Stands for the fill of a pad that is a plain number.
const FILL: Id = Id::MAX >> 1;

/// The same builtin on other arguments, without unknowns.
pub type Plainly<'p> = &'p mut dyn FnMut(&[Value]) -> Option<Value>;

/// `name`, if it is one of the words in `names`.
pub fn find(names: &'static str, name: &str) -> Option<&'static str> {
    names.split(' ').find(|known| *known == name)
}

impl Symbolic<'_> {
    pub fn call_builtin(self, name: &str, arguments: &[Value], plainly: Plainly) -> Option<Value> {
        if let ("uses", [value]) = (name, arguments)
            && let Some(&(_, count)) = self.state.borrow().uses.iter().find(|(known, _)| known == value)
        {
            return Some(i64::from(count).into());
        }
        let data = if TYPED_BY_THE_SECOND.contains(&name) { &arguments[..1] } else { arguments };
        let has_unknowns = data.iter().any(|argument| self.state.borrow().sources(argument) != 0);
        if !has_unknowns || find(OF_TYPES, name).or(find(BLIND, name)).is_some() {
            return plainly(arguments);
        }
        match (name, arguments) {
            ("run", [body, rest]) => return plainly(&[self.running(body, Call::Plainly), rest.clone()]),
            ("iterate", [condition, body, rest @ ..]) => {
                let regions = [self.running(condition, Call::ToDecide), self.running(body, Call::Plainly)];
                return plainly(&[&regions, rest].concat());
            }
            ("sort_order" | "sort_by", _) => return None,
            ("reduce_by" | "scatter_by", _) => return self.combine_by(arguments, plainly),
            _ => {}
        }
        let own = plainly(arguments);
        // These fail for their types. Any other failure may come from the numbers.
        let is_quantized = |it: &Value| builtins::is_quantized(it) == Some(true.into());
        if own.is_none()
            && !name.starts_with("gather")
            && (name == "dequantize" || arguments.iter().any(is_quantized))
        {
            return None;
        }
        own.as_ref().and_then(|own| self.with_unknowns(name, data, own, plainly)).or_else(|| {
            self.read(data);
            own
        })
    }

    /// `own` is the result for the instance's contents.
    fn with_unknowns(self, name: &str, arguments: &[Value], own: &Value, plainly: Plainly) -> Option<Value> {
        let ids = match name {
            "all" | "any" => return self.assume(&arguments[0], own.bool()?, name == "all"),
            "is_splat" => {
                let is_sure = own.bool()? == self.state.borrow_mut().ids(&arguments[0])?.iter().all_equal();
                return is_sure.then(|| own.clone());
            }
            "reshape" | "transpose" | "broadcast_to" | "slice" | "concat" | "gather" | "gather_at"
            | "all_windows" => self.moved(arguments, own, plainly)?,
            "pad" | "dilate" => self.filled(arguments, own, plainly)?,
            "full" => {
                let only = *self.state.borrow_mut().ids(&arguments[0])?.iter().all_equal_value().ok()?;
                vec![only; own.ty()?.element_count()? as usize]
            }
            "reduce" | "scan" | "pool" | "matmul" | "convolve" => {
                totals::combine(&mut self.state.borrow_mut(), name, arguments, own.tensor()?)?
            }
            _ => self.mapped(find(ELEMENTWISE, name)?, arguments, own)?,
        };
        self.state.borrow_mut().tensor(own.tensor()?, ids)
    }

    /// A guard's answer is a condition of the proof. Any other expression has read the numbers.
    fn assume(self, truths: &Value, answer: bool, is_all: bool) -> Option<Value> {
        let mut state = self.state.borrow_mut();
        let ids = state.ids(truths).filter(|_| state.purpose == Purpose::Guard)?;
        if answer == is_all || ids.iter().all_equal() {
            state.assumptions.extend(ids.iter().dedup().map(|&id| (id, answer)));
        }
        Some(answer.into())
    }

    /// The builtin itself moves the ids.
    fn moved(self, arguments: &[Value], own: &Value, plainly: Plainly) -> Option<Vec<Id>> {
        let mut on_ids = arguments.to_vec();
        on_ids[0] = self.state.borrow_mut().id_tensor(&arguments[0])?;
        self.read(&arguments[1..]);
        ids_in(
            &plainly(&on_ids).filter(|ids| ids.ty().map(|it| it.shape()) == own.ty().map(|it| it.shape()))?,
        )
    }

    fn filled(self, arguments: &[Value], own: &Value, plainly: Plainly) -> Option<Vec<Id>> {
        let (fill, others) = arguments.split_last()?;
        let mut ids = self.moved(&[others, &[i64::from(FILL).into()]].concat(), own, plainly)?;
        let mut state = self.state.borrow_mut();
        let fills = match fill.tensor() {
            Some(_) => vec![*state.ids(fill)?.iter().all_equal_value().ok()?; ids.len()].into(),
            None => state.ids(own)?,
        };
        ids.iter_mut().zip(&*fills).filter(|(id, _)| **id == FILL).for_each(|(id, fill)| *id = *fill);
        Some(ids)
    }

    fn mapped(self, name: &'static str, arguments: &[Value], own: &Value) -> Option<Vec<Id>> {
        let (result, mut state) = (own.tensor()?, self.state.borrow_mut());
        // The parameters of such a type depend on the place.
        let is_per_axis = |value: &Value| builtins::is_per_axis(value) == Some(true.into());
        (!arguments.iter().chain([own]).any(is_per_axis)).then_some(())?;
        let (ty, bits, extents) = (result.ty().element(), result.to_bits()?, builtins::shape(own)?);
        if name == "convert" && arguments[0].ty()?.element() == ty {
            return Some(state.ids(&arguments[0])?.to_vec());
        }
        let mut columns = Vec::new();
        for argument in arguments {
            columns.push(match argument {
                Value::Int(_) | Value::Float(_) | Value::Bool(_) => {
                    vec![state.elements.add(Element::Plain(argument.clone()), 0); bits.len()]
                }
                _ if argument.tensor()?.shape() == result.shape() => state.ids(argument)?.to_vec(),
                _ => ids_in(&builtins::broadcast_to(&state.id_tensor(argument)?, &extents)?)?,
            });
        }
        let operands = |place: usize| columns.iter().map(|column| column[place]).collect_vec();
        if result.is_poison() && (0..bits.len()).any(|place| state.elements.sources(&operands(place)) == 0) {
            return None;
        }
        Some(
            (0..bits.len())
                .map(|place| state.elements.apply(name, ty, operands(place), bits[place]))
                .collect(),
        )
    }

    /// The arguments are a region, the inputs, any coordinates, and the initial values or the updates.
    fn combine_by(self, arguments: &[Value], plainly: Plainly) -> Option<Value> {
        let (mut on_ids, last) = (arguments.to_vec(), arguments.len() - 1);
        on_ids[0] = self.running(&arguments[0], Call::OnIds);
        for place in [1, last] {
            on_ids[place] = self.state.borrow_mut().id_tensor(&arguments[place])?;
        }
        self.read(&arguments[2..last]);
        let results = plainly(&on_ids)?;
        let typed = results.items()?.iter().zip(arguments[1].items()?);
        typed.map(|(ids, input)| self.state.borrow_mut().tensor_of_ids(ids, input.ty()?.element())).collect()
    }
}
