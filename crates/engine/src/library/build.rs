//! Applying an op's declaration: its types, its legality and its meaning.

use std::rc::Rc;
use std::slice;

use isomer_eval::{Tensor, Term, Value};
use isomer_ir::{self as ir, Type};
use isomer_lang::catalog::{
    self, AttributeKind, CAST, Count, FunctionId, OpId, Ranges, SEGMENTS, admits, split,
};
use isomer_lang::program::{Conversion, Intrinsic};
use smallvec::{SmallVec, smallvec};

use super::{Library, attributes, regions};
use crate::runtime::is_true;
use crate::shape;

pub type Types = SmallVec<[Type; 1]>;

/// An op with its operands and attributes, as its clauses see it.
#[derive(Clone, Copy)]
pub struct Application<'a> {
    /// Its place in the catalog.
    pub op: OpId,
    /// Its operands, in order.
    pub operands: &'a [Value],
    /// One for each attribute that the op declares.
    pub attributes: &'a [Value],
    /// The types that are written or expected.
    pub results: Option<&'a [Type]>,
}

impl<'a> From<&'a Term> for Application<'a> {
    fn from(Term { op, operands, attributes, types, .. }: &'a Term) -> Self {
        Self { op: *op, operands, attributes, results: Some(types) }
    }
}

impl Library {
    /// A new op, unless its declaration rules it out.
    #[doc(hidden)]
    pub fn build(
        &self,
        op: &Value,
        operands: &Value,
        named: &[(&str, Value)],
        rest: Option<&Value>,
        expected: Option<&Value>,
    ) -> Option<Value> {
        let (&Value::Op(op), operands) = (op, operands.items()?) else { return None };
        let lowered = self.takes_converted_types(op).then(|| {
            (Vec::from_iter(operands.iter().map(|it| self.lowered(it))), expected.map(|it| self.lowered(it)))
        });
        let (operands, expected) =
            lowered.as_ref().map_or((operands, expected), |(it, ty)| (it, ty.as_ref()));
        if let (CAST, [operand], None) = (op, operands, expected) {
            return Some(self.lowered(operand));
        }
        let declaration = self.op(op);
        let grouped = operands.iter().any(|operand| operand.items().is_some()).then(|| ungrouped(operands));
        let (operands, sizes) = grouped.as_ref().map_or((operands, None), |(all, sizes)| (all, Some(sizes)));
        if !declaration.takes(operands.len()) || operands.iter().any(|operand| operand.ty().is_none()) {
            return None;
        }
        let rest: &[(&str, Value)] = if let Some(Value::Attributes(rest)) = rest { rest } else { &[] };
        let attributes = declaration.attributes.iter().map(|attribute| {
            match named.iter().chain(rest).find(|(name, _)| *name == attribute.name) {
                Some((_, value)) => attributes::fit(attribute, value),
                None => attribute.default.as_ref().map(attributes::literal),
            }
        });
        let mut attributes: Vec<Value> = attributes.collect::<Option<_>>()?;
        if let Some(sizes) = sizes {
            let groups = split(&declaration.operands, sizes.iter().copied(), operands.len());
            if declaration.evident_groups(operands.len()) != Some(groups?) {
                attributes[declaration.attribute_index(SEGMENTS)?] =
                    sizes.iter().map(|&it| Value::Int(it as i64)).collect();
            }
        }
        self.fit_regions(declaration, &mut attributes)?;
        let expected = expected.and_then(types);
        let application = Application { op, operands, attributes: &attributes, results: expected.as_deref() };
        let types =
            self.infer_legal(application).filter(|types| admits(&declaration.results, types.len()))?;
        let discardable = discardable(declaration, named, rest)?;
        Some(self.results(Term { discardable, ..Term::new(op, operands, attributes, types) }))
    }

    /// A step that only the engine can take.
    #[doc(hidden)]
    pub fn intrinsic(&self, intrinsic: Intrinsic, parts: &[Value]) -> Option<Value> {
        match (intrinsic, parts) {
            (Intrinsic::Literal, &[Value::Int(place)]) => {
                match self.shared.literals[place as usize].clone()? {
                    ir::Attribute::Type(ty) => Some(ty.into()),
                    other => Some(Value::Attribute(other.into())),
                }
            }
            (Intrinsic::Argument, [types]) => regions::arguments(types),
            (Intrinsic::Start, []) => Some(Value::Int(Term::now() as i64)),
            (Intrinsic::Region, [Value::Int(start), arguments, body]) => {
                self.new_region(*start as u64, arguments, body)
            }
            (Intrinsic::Call, [region, arguments]) => self.call_region(region.region()?, arguments.items()?),
            (Intrinsic::Sequence, [effects, value]) => self.sequence(effects.items()?, value),
            _ => None,
        }
    }

    /// The result of a term, or the list of them if its op does not always have one.
    pub fn results(&self, term: Term) -> Value {
        let term = Rc::new(term);
        if self.op(term.op).has_one_result() || term.types.is_empty() {
            return Value::Term(term, 0);
        }
        (0..term.types.len() as u32).map(|index| Value::Term(term.clone(), index)).collect()
    }

    /// The type at this place in the catalog's scalars.
    #[doc(hidden)]
    pub fn element_type(&self, place: usize) -> Type {
        self.shared.scalars[place]
    }

    /// Another form of the type or attribute at this place in the catalog.
    #[doc(hidden)]
    pub fn convert(&self, conversion: Conversion, declared: usize, value: &Value) -> Option<Value> {
        attributes::convert(conversion, &self.catalog().parametrics[declared], value)
    }

    /// One of its parameters.
    #[doc(hidden)]
    pub fn parameter(&self, declared: usize, place: usize, value: &Value) -> Option<Value> {
        self.convert(Conversion::Parameters, declared, value)?.items()?.get(place).cloned()
    }

    /// The types of the op's results.
    pub fn infer(&self, application: Application) -> Option<Types> {
        let declaration = self.op(application.op);
        let stated = declaration.result_type.map(|clause| types(&self.apply(clause, application)?));
        if declaration.results.is_empty() {
            return Some(Types::new());
        }
        if !declaration.elementwise {
            return stated.unwrap_or_else(|| application.results.map(Types::from));
        }
        let mut operands = application.operands.iter().map(Value::ty);
        let first = operands.next()??;
        let common = operands.try_fold(first, |common, next| shape::broadcast(common, next?))?;
        let element = if let Some(stated) = stated { *stated?.first()? } else { first };
        Some(smallvec![common.with_element(element.element())])
    }

    /// The same, if the op is legal with them.
    pub(crate) fn infer_legal(&self, application: Application) -> Option<Types> {
        self.infer(application)
            .filter(|types| self.is_legal(Application { results: Some(types), ..application }))
    }

    /// Whether a rule may build the op.
    pub fn is_legal(&self, application: Application) -> bool {
        let holds = |clause| is_true(self.apply(clause, application));
        (!self.op(application.op).has_segments()
            || self.groups(application.op, application.attributes, application.operands.len()).is_some())
            && self.op(application.op).requires.is_none_or(holds)
            && self.is_pure_with(application.op, application.attributes)
    }

    /// Whether `op` is declared to have no effects. That leaves out the ops in its regions.
    pub fn is_pure(&self, op: &ir::Op) -> bool {
        let Some(id) = self.find_op(op.name).filter(|&id| self.op(id).pure) else { return false };
        self.op(id).pure_when.is_none()
            || attributes::read(self.op(id), op).is_some_and(|(values, _)| self.is_pure_with(id, &values))
    }

    /// Whether one of these discardable attributes keeps its op as it is, or is tied to its result.
    pub fn is_pinned(&self, attributes: &ir::Dictionary) -> bool {
        attributes.entries().iter().any(|(name, _)| self.catalog().pins(name))
    }

    /// Whether a discardable attribute of `op` passes to the op that takes its place. The engine sees to the others.
    pub(crate) fn is_inherited(&self, op: OpId, name: &str) -> bool {
        let is_derived =
            self.dialect(op).is_some_and(|dialect| dialect.derived.iter().any(|own| own == name));
        !is_derived && !self.catalog().pins(name) && !self.catalog().places(name)
    }

    fn is_pure_with(&self, op: OpId, attributes: &[Value]) -> bool {
        self.op(op).pure_when.is_none_or(|clause| is_true(self.call(clause, attributes)))
    }

    /// What the op computes from constant operands.
    pub fn evaluate(&self, application: Application) -> Option<Vec<Tensor>> {
        let results = self.apply(self.op(application.op).means?, application)?;
        results.one_or_many().iter().map(|result| result.tensor().cloned()).collect()
    }

    /// Runs a clause of the op.
    pub fn apply(&self, clause: FunctionId, application: Application) -> Option<Value> {
        self.with_arguments(application, |arguments| self.call_on(clause, arguments))
    }

    /// Which operands belong to each declared one.
    pub(crate) fn groups(&self, op: OpId, attributes: &[Value], operands: usize) -> Option<Ranges> {
        let declaration = self.op(op);
        let sizes = declaration.attribute_index(SEGMENTS).and_then(|place| attributes[place].items());
        let Some(sizes) = sizes else { return declaration.evident_groups(operands) };
        let sizes = sizes.iter().map(|size| size.int().unwrap_or(-1) as usize);
        split(&declaration.operands, sizes, operands)
    }

    /// What the op's clauses take.
    pub fn arguments(&self, application: Application) -> Option<Vec<Value>> {
        self.with_arguments(application, |arguments| Some(arguments.iter().copied().cloned().collect()))
    }

    fn with_arguments<T>(
        &self,
        application: Application,
        take: impl FnOnce(&[&Value]) -> Option<T>,
    ) -> Option<T> {
        let (declaration, Application { op, operands, attributes, results }) =
            (self.op(application.op), application);
        let mut grouped = Vec::new();
        if declaration.operands.len() != operands.len() || declaration.fixed_operands() != operands.len() {
            for (port, group) in
                declaration.operands.iter().zip(self.groups(op, attributes, operands.len())?)
            {
                grouped.push(match port.count {
                    Count::Many => Value::List(operands[group].into()),
                    _ => operands[group].first().cloned().unwrap_or_default(),
                });
            }
        }
        let result = match results {
            None => Value::None,
            Some(&[ty]) if declaration.has_one_result() => Value::Type(ty),
            Some(types) => types.iter().copied().map(Value::Type).collect(),
        };
        let mut arguments = SmallVec::<[&Value; 12]>::new();
        for part in
            [if grouped.is_empty() { operands } else { &grouped }, attributes, slice::from_ref(&result)]
        {
            part.iter().for_each(|argument| arguments.push(argument));
        }
        take(&arguments)
    }

    /// The op that holds new constants for the dialect of `user`, if it can hold `tensor` as a value of type `ty`.
    pub fn constant_op(&self, user: OpId, tensor: &Tensor, ty: Type) -> Option<OpId> {
        let own = self.dialect(user).and_then(|dialect| dialect.constant);
        own.iter().chain(self.spare_holders()).copied().find(|&op| self.can_hold(op, tensor, ty))
    }

    /// Whether the constant op `op` can hold `tensor` as a value of type `ty`.
    pub fn can_hold(&self, op: OpId, tensor: &Tensor, ty: Type) -> bool {
        if self.op(op).requires.is_none() {
            return tensor.ty() == ty;
        }
        self.is_legal(Application {
            op,
            operands: &[],
            attributes: &self.constant_attributes(op, tensor),
            results: Some(&[ty]),
        })
    }

    /// The bytes that `tensor` takes in the constant op `holder`.
    pub(crate) fn stored_bytes(&self, holder: OpId, tensor: &Tensor) -> u64 {
        let is_one_for_all = self.op(holder).compact && !tensor.shape().is_empty() && tensor.is_splat();
        if is_one_for_all { tensor.element_bytes() as u64 } else { tensor.byte_size() }
    }

    /// The attributes with which the constant op `op` holds `tensor`.
    pub fn constant_attributes(&self, op: OpId, tensor: &Tensor) -> Vec<Value> {
        let defaults = self.op(op).attributes[1..].iter().map(|other| other.default.as_ref());
        let others = defaults.map(|default| default.map_or(Value::None, attributes::literal));
        std::iter::once(Value::Tensor(tensor.clone())).chain(others).collect()
    }
}

fn types(value: &Value) -> Option<Types> {
    value.one_or_many().iter().map(Value::ty).collect()
}

/// The values of all groups, and the size of each. An optional operand that is `none` is absent.
fn ungrouped(groups: &[Value]) -> (Vec<Value>, Vec<usize>) {
    let present = |value: &&Value| **value != Value::None;
    let sizes = groups.iter().map(|group| group.one_or_many().iter().filter(present).count());
    (groups.iter().flat_map(Value::one_or_many).filter(present).cloned().collect(), sizes.collect())
}

/// What a new op is given beside its declared attributes.
fn discardable(op: &catalog::Op, named: &[(&str, Value)], rest: &[(&str, Value)]) -> Option<ir::Dictionary> {
    let mut all = match rest.last() {
        Some(("", Value::Attribute(taken))) if let ir::Attribute::Dictionary(taken) = &**taken => {
            taken.entries().iter().filter(|(name, _)| op.attribute_index(name).is_none()).cloned().collect()
        }
        _ => ir::Dictionary::default(),
    };
    for (name, value) in
        named.iter().filter(|(name, value)| *value != Value::None && op.attribute_index(name).is_none())
    {
        all.set(name, attributes::to_attribute(&AttributeKind::Any, value)?);
    }
    Some(all)
}
