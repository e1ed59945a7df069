//! Runs ops on constants, by their declared meanings.

use std::rc::Rc;

use fastrand::Rng;

use crate::engine::shape;
use crate::engine::{Application, Library};
use crate::eval::{Format, Operand, Tensor, Term, Value, builtins};
use crate::ir::{Type, TypeKind};

/// The results of an op whose operands are tensors or absent. `application` has the types that are written.
pub fn op(library: &Library, application: Application) -> Option<Vec<Value>> {
    let written = application.results?;
    if let &[ty] = written
        && *ty == TypeKind::None
    {
        return Some(vec![Value::Operand(Operand::new(0, ty))]);
    }
    if library.op(application.op).constant {
        return Some(vec![application.attributes.first()?.clone()]);
    }
    let is_open = |ty: &Type| ty.element_count().is_none();
    let inferred = written
        .iter()
        .any(is_open)
        .then(|| library.infer(application))
        .flatten()
        .filter(|types| types.len() == written.len());
    let refined = |(place, &ty): (usize, &Type)| {
        inferred.as_ref().map_or(ty, |inferred| shape::refine(shape::erase(ty), inferred[place]))
    };
    let types: Vec<Type> = written.iter().enumerate().map(refined).collect();
    let application = Application { results: Some(&types), ..application };
    let results = library.evaluate(application).or_else(|| on_real_numbers(library, application))?;
    let computed = |tensor: Tensor| {
        if tensor.is_deferred() && !tensor.is_suspect() { tensor.elements().into() } else { tensor }
    };
    (results.len() == types.len()).then(|| results.into_iter().map(computed).map(Value::from).collect())
}

/// An op on quantized values stands for the same op on the numbers that they encode, with its results quantized.
fn on_real_numbers(library: &Library, application: Application) -> Option<Vec<Tensor>> {
    let expressed = |ty: Type| {
        if let TypeKind::Quantized(quantized) = ty.element().kind() {
            Some(quantized.expressed)
        } else {
            None
        }
    };
    application.operands.iter().find_map(|operand| expressed(operand.ty()?))?;
    let operands: Vec<Value> = application
        .operands
        .iter()
        .map(|operand| builtins::dequantize(operand).unwrap_or(operand.clone()))
        .collect();
    let written = application.results?;
    let types: Vec<Type> =
        written.iter().map(|&ty| expressed(ty).map_or(ty, |float| ty.with_element(float))).collect();
    let results =
        library.evaluate(Application { operands: &operands, results: Some(&types), ..application })?;
    let stored = |(result, &ty): (Tensor, &Type)| match expressed(ty) {
        Some(_) => builtins::quantize(&result.into(), &ty.into())?.tensor().cloned(),
        None => Some(result),
    };
    results.into_iter().zip(written).map(stored).collect()
}

/// `value`, with each float moved by a few units in its last place, as another order of rounding might.
pub fn jitter(rng: &mut Rng, value: Value) -> Value {
    let mut moved = || {
        let tensor = value.tensor().filter(|tensor| !tensor.is_poison())?;
        let format = Format::of(tensor.ty())?.float()?;
        let nudged = |number: f64| format.encode(number * (1.0 + (rng.f64() - 0.5) * 4.0 * format.epsilon()));
        Tensor::from_bits(tensor.ty(), tensor.to_f64s()?.into_iter().map(nudged))
    };
    moved().map_or(value.clone(), Value::from)
}

/// One run of some terms.
pub struct Run<'a> {
    library: &'a Library,
    /// The contents of each operand, by id.
    leaves: &'a [Value],
    /// If set, every value is jittered.
    noise: Option<Rng>,
    results: Vec<(Rc<Term>, Vec<Value>)>,
    /// Every tensor that was read or computed.
    pub seen: Vec<Tensor>,
}

impl<'a> Run<'a> {
    pub fn new(library: &'a Library, leaves: &'a [Value], noise: Option<Rng>) -> Self {
        Self { library, leaves, noise, results: Vec::new(), seen: Vec::new() }
    }

    pub fn tensors(&mut self, roots: &[Value]) -> Option<Vec<Tensor>> {
        roots.iter().map(|root| self.value(root)?.tensor().cloned()).collect()
    }

    fn value(&mut self, value: &Value) -> Option<Value> {
        let exact = match value {
            Value::Operand(operand) => self.leaves.get(operand.id as usize)?.clone(),
            Value::Term(term, index) => self.results(term)?.get(*index as usize)?.clone(),
            _ => value.clone(),
        };
        self.seen.extend(exact.tensor().cloned());
        Some(match &mut self.noise {
            Some(rng) => jitter(rng, exact),
            None => exact,
        })
    }

    fn results(&mut self, term: &Rc<Term>) -> Option<Vec<Value>> {
        if let Some((_, results)) = self.results.iter().find(|(known, _)| Rc::ptr_eq(known, term)) {
            return Some(results.clone());
        }
        let operands: Vec<Value> =
            term.operands.iter().map(|operand| self.value(operand)).collect::<Option<_>>()?;
        let application = Application {
            op: term.op,
            operands: &operands,
            attributes: &term.attributes,
            results: Some(&term.types),
        };
        let results = op(self.library, application)?;
        self.results.push((term.clone(), results.clone()));
        Some(results)
    }
}

/// The ops that compute `roots`, each once, operands first.
pub fn terms(roots: &[Value]) -> Vec<&Rc<Term>> {
    fn visit<'v>(value: &'v Value, found: &mut Vec<&'v Rc<Term>>) {
        if let Value::Term(term, _) = value
            && !found.iter().any(|known| Rc::ptr_eq(known, term))
        {
            term.operands.iter().for_each(|operand| visit(operand, found));
            found.push(term);
        }
    }
    let mut found = Vec::new();
    roots.iter().for_each(|root| visit(root, &mut found));
    found
}
