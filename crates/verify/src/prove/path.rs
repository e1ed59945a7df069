//! Evaluates expressions on symbols, along one way through their branches.
//!
//! A symbol stands for one element, and travels as an operand whose id is its place in [`Path::symbols`].
//! A test on a symbol takes one answer and notes the condition; a later path takes the other.

use std::ops::Range;
use std::rc::Rc;

use easy_smt::SExpr;
use isomer_engine::{Application, operate, runtime, shape};
use isomer_eval::{FloatFormat, Format, Operand, Value};
use isomer_ir::{FloatKind, Type};
use isomer_lang::Program;
use isomer_lang::catalog::{AttributeKind, FunctionId, Precision};
use isomer_lang::evaluate::Evaluator;
use isomer_lang::program::{Build, Expr, ExprKind, Operator};

use super::formula::Formula;
use crate::Subject;
use crate::machine::IndexWidth;

/// The builtins that look at no element.
pub const OF_TYPES: &str = "type_of same_type element shape rank size width tensor_type with_element is_static is_float \
                            is_integer is_unsigned is_quantized is_per_axis is_none scale zero_point has_encoding \
                            storage_type lowest highest len flatten";

#[derive(Clone, Copy)]
pub struct Symbol {
    pub term: SExpr,
    /// The truth of its being poison.
    pub poison: SExpr,
    pub ty: Type,
    pub kind: Kind,
    /// Whether all elements are the same, so that this one speaks for the others.
    pub is_uniform: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A value whose contents a rule cannot read.
    Argument,
    /// A tensor.
    Computed,
    /// A `float`.
    Plain,
}

pub struct Path<'p, 's> {
    pub subject: &'p Subject<'p>,
    pub formula: &'p mut Formula<'s>,
    /// Floats are reals.
    pub is_real: bool,
    pub index: IndexWidth,
    pub symbols: Vec<Symbol>,
    /// The answers to give to tests, which grows as more are met.
    pub decisions: Vec<bool>,
    pub decided: usize,
    /// What holds on this path.
    pub conditions: Vec<SExpr>,
    /// Something has no encoding, so the path shows nothing.
    pub gave_up: bool,
}

impl Path<'_, '_> {
    pub fn give_up<T>(&mut self) -> Option<T> {
        self.gave_up = true;
        None
    }

    pub fn decide(&mut self, truth: SExpr) -> bool {
        let opposite = self.formula.not(truth);
        if truth == self.formula.atom("false") || self.conditions.contains(&opposite) {
            return false;
        }
        if self.conditions.contains(&truth) {
            return true;
        }
        self.decided += 1;
        self.decisions.resize(self.decided.max(self.decisions.len()), false);
        let answer = self.decisions[self.decided - 1];
        self.conditions.push(if answer { truth } else { opposite });
        answer
    }

    pub fn fail_if(&mut self, truths: impl IntoIterator<Item = SExpr>) -> Option<()> {
        let truth = self.formula.any(truths);
        (!self.decide(truth)).then_some(())
    }

    pub fn truth(&mut self, x: Symbol) -> SExpr {
        self.formula.call("=", &[x.term, self.formula.bits(1, 1)])
    }

    pub fn assume(&mut self, truth: &Value, answer: bool) -> Option<()> {
        let truth = self.lift(truth, Type::integer(1)).map(|it| self.truth(it))?;
        let condition = if answer { truth } else { self.formula.not(truth) };
        self.conditions.push(condition);
        Some(())
    }

    /// Leaves out the numbers at which one of these tests holds for one of these symbols.
    pub fn assume_none(&mut self, symbols: Range<usize>, tests: &[&str]) {
        let is_float = |symbol: &&Symbol| FloatFormat::of(symbol.ty).is_some();
        for (symbol, test) in itertools::iproduct!(self.symbols[symbols].iter().filter(is_float), tests) {
            let truth = self.formula.call(test, &[symbol.term]);
            self.conditions.push(self.formula.not(truth));
        }
    }

    /// Where an index has 32 bits, a program has no constant that needs more.
    pub fn assume_it_fits_an_index(&mut self, constant: Symbol) -> Option<()> {
        let element = constant.ty.element();
        if self.index.apply(element) != element {
            let narrow = self.convert(constant, self.index.apply(element))?;
            let restored = self.convert(narrow, element)?;
            self.conditions.push(self.formula.call("=", &[constant.term, restored.term]));
        }
        Some(())
    }

    pub fn format(&mut self, ty: Type) -> Option<Format> {
        Format::of(ty)
            .filter(|format| *format != Format::Float(FloatFormat::F8E4M3FN))
            .or_else(|| self.give_up())
    }

    pub fn unknown(&mut self, name: &str, ty: Type, kind: Kind) -> Option<Symbol> {
        let format = self.format(ty)?.float();
        let (is_real, formula) = (self.is_real && format.is_some(), &mut *self.formula);
        let sort =
            if is_real { formula.atom("Real") } else { formula.indexed("BitVec", &[ty.element().width()?]) };
        let (variable, poison) = (formula.declare(name, &[], sort), formula.atom("false"));
        let term = format.filter(|_| !is_real).map_or(variable, |format| self.float(format, variable));
        Some(Symbol { term, poison, ty, kind, is_uniform: kind == Kind::Plain })
    }

    pub fn intern(&mut self, symbol: Symbol) -> Value {
        self.symbols.push(symbol);
        Value::Operand(Operand::new(self.symbols.len() as u32 - 1, symbol.ty))
    }

    pub fn symbol(&self, value: &Value) -> Option<Symbol> {
        let Value::Operand(operand) = value else { return None };
        self.symbols.get(operand.id as usize).copied()
    }

    /// `x` as a `float`.
    pub fn plain(&mut self, x: Symbol) -> Option<Value> {
        let widened = self.convert(x, Type::float(FloatKind::F64))?;
        Some(self.intern(Symbol { kind: Kind::Plain, ..widened }))
    }

    /// A value whose contents are read. An argument may be a constant or not, and each is a path.
    pub fn constant(&mut self, value: &Value) -> Option<Symbol> {
        match self.symbol(value) {
            Some(symbol) if symbol.kind != Kind::Argument => Some(symbol),
            Some(symbol) => {
                let name = format!("is_constant_{}", self.formula.name(symbol.term));
                let test = self.formula.declare(&name, &[], self.formula.atom("Bool"));
                self.decide(test).then_some(Symbol { kind: Kind::Computed, ..symbol })
            }
            None if matches!(value, Value::Term(..)) => None,
            None if let Some(tensor) = value.tensor() => self.lift(value, tensor.ty().element()),
            _ => self.give_up(),
        }
    }

    /// A symbol, a splat or a plain number as a symbol of this element type.
    pub fn lift(&mut self, value: &Value, element: Type) -> Option<Symbol> {
        let (format, poison) = (self.format(element)?, self.formula.atom("false"));
        if self.symbol(value).is_some() {
            return match self.constant(value)? {
                symbol if symbol.kind != Kind::Plain => (symbol.ty.element() == element).then_some(symbol),
                symbol if format.float().is_some() => {
                    Some(Symbol { kind: Kind::Plain, ..self.convert(symbol, element)? })
                }
                _ => self.give_up(),
            };
        }
        let (bits, ty, kind) = match (value.tensor(), value) {
            (Some(tensor), _) if tensor.ty().element() != element => return None,
            (Some(tensor), _) => {
                (tensor.splat().or_else(|| self.give_up())?.to_bits()?[0], tensor.ty(), Kind::Computed)
            }
            (_, Value::Int(_) | Value::Float(_) | Value::Bool(_)) => {
                (format.adopt(value)?, element, Kind::Plain)
            }
            _ => return self.give_up(),
        };
        let term = match format {
            Format::Int(format) => self.formula.bits(bits, format.width),
            Format::Float(format) if self.is_real => {
                self.real(if let Value::Float(exact) = value { exact.0 } else { format.decode(bits) })?
            }
            Format::Float(format) => self.float_literal(format, bits),
        };
        Some(Symbol { term, poison, ty, kind, is_uniform: true })
    }

    /// The decimal that an author would write.
    fn real(&mut self, number: f64) -> Option<SExpr> {
        if !number.is_finite() {
            return self.give_up();
        }
        let digits =
            self.formula.atom(&format!("{}{}", number.abs(), if number.fract() == 0.0 { ".0" } else { "" }));
        Some(if number < 0.0 { self.formula.call("-", &[digits]) } else { digits })
    }

    /// Each as a symbol of the element type of the first tensor among them.
    pub fn lift_all(&mut self, values: &[Value]) -> Option<Vec<Symbol>> {
        let is_plain = |value: &Value| self.symbol(value).is_some_and(|symbol| symbol.kind == Kind::Plain);
        let first = values.iter().filter(|value| !is_plain(value)).find_map(Value::ty);
        let element = first.map_or(Type::float(FloatKind::F64), Type::element);
        values.iter().map(|value| self.lift(value, element)).collect()
    }

    /// The type, kind and poison of what is computed from `operands`, with the first one's term.
    pub fn join(&mut self, operands: &[Symbol]) -> Option<Symbol> {
        let first = *operands.first()?;
        let shaped = operands.iter().try_fold(first.ty, |ty, operand| shape::broadcast(ty, operand.ty))?;
        let is_plain = operands.iter().all(|operand| operand.kind == Kind::Plain);
        Some(Symbol {
            poison: self.formula.any(operands.iter().map(|operand| operand.poison)),
            ty: shaped.with_element(first.ty.element()),
            kind: if is_plain { Kind::Plain } else { Kind::Computed },
            is_uniform: operands.iter().all(|operand| operand.is_uniform),
            ..first
        })
    }

    /// What a term computes.
    pub fn run(&mut self, value: &Value) -> Option<Value> {
        let Value::Term(term, index) = value else {
            let symbol = self.symbol(value).or_else(|| self.constant(value))?;
            let symbol = self.convert(symbol, self.index.apply(symbol.ty.element()))?;
            return Some(self.intern(symbol));
        };
        let operands: Vec<Value> =
            term.operands.iter().map(|operand| self.run(operand)).collect::<Option<_>>()?;
        let types: Vec<Type> = term.types.iter().map(|&ty| self.index.apply(ty)).collect();
        let application = Application { operands: &operands, results: Some(&types), ..(&**term).into() };
        let means = self.subject.library.op(term.op).means.or_else(|| self.give_up())?;
        let results = self.function(means, &self.subject.library.arguments(application)?)?;
        let result = results.items().map_or(Some(&results), |results| results.get(*index as usize))?;
        if self.subject.library.op(term.op).unordered && self.subject.rule.precision == Precision::Equal {
            return self.open_at_nan(result, &operands);
        }
        Some(result.clone())
    }

    /// What a dialect leaves open is like poison: a replacement may give anything in its place, but may not add it.
    fn open_at_nan(&mut self, result: &Value, operands: &[Value]) -> Option<Value> {
        let result = self.constant(result)?;
        let mut reasons = vec![result.poison];
        for operand in operands {
            let operand = self.constant(operand)?;
            if self.format(operand.ty)?.float().is_some() {
                reasons.push(self.formula.call("fp.isNaN", &[operand.term]));
            }
        }
        let poison = self.formula.any(reasons);
        Some(self.intern(Symbol { poison, ..result }))
    }

    fn is_symbolic(&self, value: &Value) -> bool {
        matches!(value, Value::Operand(_) | Value::Term(..))
            || value.items().is_some_and(|items| items.iter().any(|item| self.is_symbolic(item)))
    }

    /// A call of an `extern fn`.
    fn native(&mut self, id: FunctionId, arguments: &[Value]) -> Option<Value> {
        let function = &self.subject.program.functions[id];
        let name = function.name.as_str();
        let read = if name == "full" { &arguments[..1] } else { arguments };
        let is_known =
            !(read.iter().any(|value| self.is_symbolic(value)) || (self.is_real && name == "sqrt"));
        match function.is_builtin() {
            is_builtin if is_known || (is_builtin && OF_TYPES.split(' ').any(|known| known == name)) => {
                self.subject.interpreter.native(id, arguments)
            }
            true => self.encode(name, arguments),
            false => self.give_up(),
        }
    }

    fn operate(&mut self, operator: Operator, operands: &[Value]) -> Option<Value> {
        if let (Operator::Eq, [Value::List(a), Value::List(b)]) = (operator, operands)
            && a.len() == b.len()
        {
            for (a, b) in a.iter().zip(&**b) {
                if !self.operate(operator, &[a.clone(), b.clone()])?.bool().or_else(|| self.give_up())? {
                    return Some(false.into());
                }
            }
            return Some(true.into());
        }
        let is_value = |value: &Value| {
            matches!(value, Value::Term(..))
                || self.symbol(value).is_some_and(|symbol| symbol.kind == Kind::Argument)
        };
        let is_known = match operator {
            Operator::Index | Operator::Slice | Operator::Join => true,
            Operator::Eq | Operator::Ne if operands.iter().all(is_value) => true,
            // Over the reals a sixth is not its nearest float.
            Operator::Div if self.is_real && operands.iter().any(|it| matches!(it, Value::Float(_))) => false,
            _ => !operands.iter().any(|value| self.is_symbolic(value)),
        };
        if is_known { operate(operator, operands) } else { self.encode(operator.name(), operands) }
    }

    /// `parts` are the op, its operands, and then its attributes.
    fn build(&mut self, expr: &Expr, build: &Build, parts: &[Value]) -> Option<Value> {
        // A declaration cannot check a symbol, so it sees a number in its place.
        let (mut plain, mut symbols) = (parts.to_vec(), Vec::new());
        for ((name, _), value) in build.attributes.iter().zip(&mut plain[2..]) {
            if let Some(symbol) = self.symbol(value) {
                symbols.push((name, symbol));
                *value = 0.5.into();
            }
        }
        let built = { self.subject.interpreter }.compute(expr, &plain).or_else(|| self.give_up())?;
        symbols.into_iter().try_fold(built, |built, (name, symbol)| {
            let Value::Term(term, index) = built else { return self.give_up() };
            let mut term = Rc::unwrap_or_clone(term);
            let declaration = self.subject.library.op(term.op);
            let place = declaration.attribute_index(name)?;
            let AttributeKind::Number(stored) = declaration.attributes[place].kind else {
                return self.give_up();
            };
            let stored = self.convert(symbol, stored.into())?;
            term.attributes[place] = self.plain(stored)?;
            Some(Value::Term(Rc::new(term), index))
        })
    }
}

impl<'p> Evaluator<'p> for Path<'p, '_> {
    type Value = Value;

    fn program(&self) -> &'p Program {
        self.subject.program
    }

    fn compute(&mut self, expr: &'p Expr, parts: &[Value]) -> Option<Value> {
        match &expr.kind {
            ExprKind::Call(function, _) => self.native(*function, parts),
            ExprKind::Operator(operator, _) => self.operate(*operator, parts),
            ExprKind::Build(build) => self.build(expr, build, parts),
            _ => { self.subject.interpreter }.compute(expr, parts),
        }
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
