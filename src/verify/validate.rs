//! Runs the functions of a module before and after a change, on the same random arguments.

use std::fmt;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::compare::{self, Gap};
use super::run;
use crate::engine::{Application, Library, attributes, shape};
use crate::eval::{Format, IntFormat, Tensor, Value, builtins};
use crate::ir::{Function, Module, Name, OpId, SymbolTable, Type, ValueId};

/// The extent that stands for a dynamic one, and one more than the greatest integer argument. Integers are often
/// places or sizes, so smaller ones are tried until the function runs.
const SETTINGS: [(i64, u128); 4] = [(2, 16), (2, 2), (1, 2), (8, 2)];
const RUNS: u64 = 2;
const JITTERED_RUNS: u64 = 3;
const MAX_CALL_DEPTH: usize = 64;
const MAX_ARGUMENT_ELEMENTS: u64 = 1 << 25;

/// How one public function compares with its changed form.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    /// The function's name.
    pub function: Name,
    /// What was found.
    pub agreement: Agreement,
}

/// How the results of two functions compare.
#[derive(Clone, Debug, PartialEq)]
pub enum Agreement {
    /// They differ by rounding at most.
    Close {
        /// The largest difference between two elements.
        difference: f64,
        /// The largest element of that result.
        magnitude: f64,
    },
    /// They differ by more, as the text says.
    Different(String),
    /// One of them cannot be run, for this reason.
    Unknown(String),
}

/// Why a function gave no results.
enum Stop {
    /// The evaluator lacks something.
    Unsupported(String),
    /// An op has no result for these operands.
    Failed(Name),
}

/// Compares each public function of `before` that has a body with the one of its name in `after`.
pub fn validate(library: &Library, before: &Module, after: &Module) -> Vec<Validation> {
    let tables = [before, after].map(|module| SymbolTable::new(module, module.root()));
    let functions = before[before.body()]
        .ops()
        .iter()
        .filter(|&&op| !before[op].is_private())
        .filter_map(|&op| Function::new(before, op));
    let validate = |old: Function| {
        let function = old.name(before);
        let agreement = match tables[1].lookup(function).and_then(|op| Function::new(after, op)) {
            Some(new) => agreement(
                [(before, &tables[0], old), (after, &tables[1], new)]
                    .map(|(module, table, function)| Program { library, module, table, function }),
            ),
            None => Agreement::Different("it is gone".into()),
        };
        Validation { function, agreement }
    };
    functions.filter(|function| function.entry_block(before).is_some()).map(validate).collect()
}

fn agreement([old, new]: [Program; 2]) -> Agreement {
    let (mut largest, mut runs, mut obstacle) = ((0.0, 0.0), 0, None);
    for (seed, &(extent, end)) in (0..).zip(SETTINGS.iter().flat_map(|setting| [setting; RUNS as usize])) {
        let mut rng = Rng::with_seed(seed);
        let arguments: Option<Vec<Value>> = old
            .function
            .argument_types(old.module)
            .iter()
            .map(|&ty| argument(&mut rng, ty, extent, end))
            .collect();
        let Some(arguments) = arguments else {
            return Agreement::Unknown("an argument has a type that cannot be generated".into());
        };
        let (before, after) =
            match old.run(&arguments, None).map(|before| (before, new.run(&arguments, None))) {
                Ok((before, Ok(after))) => (before, after),
                Ok((_, Err(stop @ Stop::Failed(_)))) => {
                    return Agreement::Different(format!("afterwards, {stop}"));
                }
                Ok((_, Err(stop))) | Err(stop @ Stop::Unsupported(_)) => {
                    return Agreement::Unknown(stop.to_string());
                }
                Err(stop) => {
                    obstacle.get_or_insert(stop);
                    continue;
                }
            };
        match difference(&old, &arguments, &before, &after) {
            Ok(found) => {
                largest = std::cmp::max_by(largest, found, |a, b| {
                    a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)
                })
            }
            Err(message) => return Agreement::Different(message),
        }
        runs += 1;
        if runs == RUNS {
            break;
        }
    }
    match obstacle {
        Some(stop) if runs == 0 => Agreement::Unknown(stop.to_string()),
        _ => Agreement::Close { difference: largest.0, magnitude: largest.1 },
    }
}

/// The largest difference and the size of that result, if rounding explains it.
fn difference(
    old: &Program,
    arguments: &[Value],
    before: &[Tensor],
    after: &[Tensor],
) -> Result<(f64, f64), String> {
    let mut gaps = Vec::new();
    for (place, (before, after)) in before.iter().zip(after).enumerate() {
        let after = if compare::refines(before, after, true) { before } else { after };
        let mismatch = || format!("result {place} was a {}, and is another {}", before.ty(), after.ty());
        gaps.extend(Gap::new(before, after, 0.0).map(|gap| (place, gap)));
        (before == after || gaps.last().is_some_and(|last| last.0 == place))
            .then_some(())
            .ok_or_else(mismatch)?;
    }
    for seed in 0..JITTERED_RUNS {
        if gaps.iter().all(|(_, gap)| gap.is_rounding()) {
            break;
        }
        if let Ok(jittered) = old.run(arguments, Some(Rng::with_seed(seed))) {
            for (place, gap) in &mut gaps {
                gap.observe(jittered.get(*place), true);
                gap.pool();
            }
        }
    }
    if let Some((place, gap)) = gaps.iter().find(|(_, gap)| !gap.is_rounding()) {
        let (difference, magnitude) = gap.largest();
        return Err(format!(
            "result {place} differs by {difference:.1e}, in values up to {magnitude:.1e}, which is beyond rounding"
        ));
    }
    Ok(gaps
        .iter()
        .map(|(_, gap)| gap.largest())
        .fold((0.0, 0.0), |largest, next| if next > largest { next } else { largest }))
}

fn argument(rng: &mut Rng, ty: Type, extent: i64, end: u128) -> Option<Value> {
    let ty = shape::map_dynamic(ty, |_, _| extent);
    let count = ty.element_count().filter(|&count| count <= MAX_ARGUMENT_ELEMENTS)?;
    let (format, mask) = (
        Format::of(ty),
        IntFormat { width: ty.element().width().filter(|width| (1..=128).contains(width))?, signed: false }
            .mask(),
    );
    let bits = (0..count).map(|_| match format {
        Some(Format::Float(format)) => format.encode(rng.f64() * 4.0 - 2.0),
        Some(Format::Int(_)) => rng.u128(..end) & mask,
        None => rng.u128(..) & mask,
    });
    Tensor::from_bits(ty, bits).map(Value::from)
}

#[derive(Clone, Copy)]
struct Program<'a> {
    library: &'a Library,
    module: &'a Module,
    table: &'a SymbolTable,
    function: Function,
}

impl Program<'_> {
    /// Quantized results come as the numbers that they stand for. With `noise`, every value is jittered.
    fn run(&self, arguments: &[Value], mut noise: Option<Rng>) -> Result<Vec<Tensor>, Stop> {
        let results = self.call(arguments.to_vec(), &mut noise, 0)?;
        Ok(results
            .iter()
            .filter_map(|result| builtins::dequantize(result).as_ref().unwrap_or(result).tensor().cloned())
            .collect())
    }

    fn call(&self, arguments: Vec<Value>, noise: &mut Option<Rng>, depth: usize) -> Result<Vec<Value>, Stop> {
        let module = self.module;
        let entry = self.function.entry_block(module).filter(|_| depth < MAX_CALL_DEPTH);
        let block = &module[entry.ok_or_else(|| {
            Stop::Unsupported(format!("@{} has no body, or calls nest too deep", self.function.name(module)))
        })?];
        let last_users: FxHashMap<ValueId, OpId> = block
            .ops()
            .iter()
            .flat_map(|&op| module[op].operands.iter().map(move |&operand| (operand, op)))
            .collect();
        let mut values: FxHashMap<ValueId, Value> = block.arguments.iter().copied().zip(arguments).collect();
        for &id in block.ops() {
            let op = &module[id];
            let operands: Option<Vec<Value>> =
                op.operands.iter().map(|operand| values.get(operand).cloned()).collect();
            let operands = operands.ok_or(Stop::Failed(op.name))?;
            if op.name == "func.return" {
                return Ok(operands);
            }
            op.operands
                .iter()
                .filter(|operand| last_users[operand] == id)
                .for_each(|operand| drop(values.remove(operand)));
            let callee = op
                .attribute("callee")
                .or(op.attribute("decomposition"))
                .and_then(|symbol| self.table.resolve(module, symbol));
            let results = match callee.and_then(|callee| Function::new(module, callee)) {
                Some(function) => Self { function, ..*self }.call(operands, noise, depth + 1)?,
                None => self.op(id, &operands)?,
            };
            // Constants are the same on both sides, and often exact: a bound, an exponent.
            let mut noise = noise.as_mut().filter(|_| !op.operands.is_empty());
            values.extend(
                op.results().zip(
                    results
                        .into_iter()
                        .map(|result| noise.as_mut().map_or(result.clone(), |rng| run::jitter(rng, result))),
                ),
            );
        }
        Err(Stop::Unsupported(format!("@{} does not return", self.function.name(module))))
    }

    fn op(&self, id: OpId, operands: &[Value]) -> Result<Vec<Value>, Stop> {
        let op = &self.module[id];
        let unsupported = || Stop::Unsupported(format!("`{}` cannot be evaluated", op.name));
        let known = self
            .library
            .find_op(op.name)
            .filter(|_| op.regions().is_empty() && op.successors.is_empty())
            .ok_or_else(unsupported)?;
        let declaration = self.library.op(known);
        let (attributes, _) = attributes::read(declaration, op).ok_or_else(unsupported)?;
        let types: Vec<Type> = op.results().map(|result| self.module.ty(result)).collect();
        let results = run::op(
            self.library,
            Application { op: known, operands, attributes: &attributes, results: Some(&types) },
        );
        results.ok_or_else(|| if declaration.means.is_some() { Stop::Failed(op.name) } else { unsupported() })
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Unsupported(message) => f.write_str(message),
            Stop::Failed(op) => write!(f, "`{op}` has no result for its operands"),
        }
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.function;
        match &self.agreement {
            Agreement::Close { difference, magnitude } => write!(
                f,
                "validated @{name}: the largest difference is {difference:.1e}, in values up to {magnitude:.1e}"
            ),
            Agreement::Different(how) => write!(f, "@{name} has changed: {how}"),
            Agreement::Unknown(why) => write!(f, "@{name} is NOT validated: {why}"),
        }
    }
}
