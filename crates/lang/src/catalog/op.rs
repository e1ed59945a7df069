//! What a declaration says about an op.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Attribute, FunctionId, Lazy};
use crate::format::Format;

/// The attribute that says how many operands each declared one stands for.
pub const SEGMENTS: &str = "operandSegmentSizes";

/// Which values of a list belong to each port.
pub type Ranges = SmallVec<[Range<usize>; 4]>;

/// A declared op.
///
/// Its functions take each operand (a list for a variadic one), each attribute, and then `result`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Op {
    /// `dialect.name`
    pub name: String,
    /// What it reads.
    pub operands: Vec<Port>,
    /// Its inherent attributes, and then one for each declared region.
    pub attributes: Lazy<Vec<Attribute>>,
    /// What it defines.
    pub results: Vec<Port>,
    /// Its regions. If none is declared, nothing is known about them.
    pub regions: Vec<Port>,
    /// The blocks that it may branch to.
    pub successors: Vec<Port>,
    /// For each of those, the place of the operand that it passes there, if that is declared.
    pub passes: Vec<Option<usize>>,
    /// The names of its traits, by which a family can take it in.
    pub traits: Vec<String>,
    /// Its optional and variadic operands all have the same size, so it has no [`SEGMENTS`].
    pub same_sizes: bool,
    /// Its operands must keep their types exactly.
    pub rigid: bool,
    /// It ends its block.
    pub terminator: bool,
    /// The ops that it may be directly in, if not all.
    pub parents: Vec<String>,
    /// Each block of its regions runs its ops in order, and ends in a terminator.
    pub terminated: bool,
    /// The terminators that those may be, if not all.
    pub terminators: Vec<String>,
    /// It is a function, with a `sym_name` and a `function_type`.
    pub function: bool,
    /// Its one block is a table of symbols.
    pub symbols: bool,
    /// The place of the attribute that names the function that it calls.
    pub calls: Option<usize>,
    /// All that it does to memory. Without any, an op that is not pure may do anything.
    pub effects: Vec<Effect>,
    /// It has no effects, and its results depend only on its operands and attributes.
    pub pure: bool,
    /// It holds a constant, in its first attribute.
    pub constant: bool,
    /// Its operands broadcast, and its result has their common shape.
    pub elementwise: bool,
    /// It may stop the program, so it never moves up past an effect.
    pub traps: bool,
    /// It is never folded, since its operands are the smaller form.
    pub unfolded: bool,
    /// Its meaning is to repeat an operand.
    pub repeats: bool,
    /// A constant op that stores a splat as one element.
    pub compact: bool,
    /// Its regions cannot use outer values.
    pub isolated: bool,
    /// Its regions must stay as they are.
    pub sealed: bool,
    /// Where its operands may swap, a constant is written second.
    pub constant_last: bool,
    /// It reads no more of an operand than it gives.
    pub picks: bool,
    /// Whether a pure op is pure with these attributes.
    pub pure_when: Option<FunctionId>,
    /// Whether, with these attributes, it may have other effects than those that are listed.
    pub volatile: Option<FunctionId>,
    /// Whether it is folded, in place of the limits on size and overflow.
    pub folds: Option<FunctionId>,
    /// The place of the one region that it runs, once, and whose values it returns.
    pub runs: Option<FunctionId>,
    /// The ops that it stands for, if it is a composite.
    pub decomposition: Option<FunctionId>,
    /// The result type, or for an elementwise op the result's element type.
    pub result_type: Option<FunctionId>,
    /// Whether it may be built from these operands.
    pub requires: Option<FunctionId>,
    /// Its work, beyond dispatch and memory traffic.
    pub cost: Option<FunctionId>,
    /// What it computes.
    pub means: Option<FunctionId>,
    /// The loosest class of rule that may rewrite it, from its attributes alone.
    pub precision: Option<FunctionId>,
    /// Whether it turns the last bit of an operand or the sign of a zero into another answer.
    pub inspects: Option<FunctionId>,
    /// The places of the operands of which a last bit may turn its result infinite or NaN.
    pub poles: Option<FunctionId>,
    /// The last bits of its float results differ from one kernel to another.
    pub inexact: bool,
    /// Where that holds, if not everywhere.
    pub inexact_when: Option<FunctionId>,
    /// Its dialect leaves open what it gives for NaN, and the sign of a zero that it gives.
    pub unordered: bool,
    /// Numbers between the least and the greatest of which its float result lies.
    pub range: Option<FunctionId>,
    /// Its assembly format.
    pub format: Option<Lazy<Format>>,
}

/// A named operand or result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Port {
    /// Its name.
    pub name: String,
    /// How many values it stands for.
    pub count: Count,
}

/// How many values a [`Port`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Count {
    /// `x`
    One,
    /// `x?`
    Optional,
    /// `..xs`
    Many,
}

/// Something that an op does to memory.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Effect {
    /// What it does.
    pub access: Access,
    /// To what.
    pub place: Place,
}

/// What an [`Effect`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the variants are the language's words")]
pub enum Access {
    Reads,
    Writes,
    Allocates,
    Frees,
}

/// What an [`Effect`] is on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Place {
    /// Any memory.
    Anywhere,
    /// The declared operand at this place.
    Operand(usize),
    /// The value at this place among all operands.
    Position(usize),
    /// The declared result at this place.
    Result(usize),
}

impl Op {
    /// The part of its name before the first dot.
    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or("", |(dialect, _)| dialect)
    }

    /// The place of the attribute called `name`.
    pub fn attribute_index(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|attribute| attribute.name == name)
    }

    /// Whether it always has exactly one result.
    pub fn has_one_result(&self) -> bool {
        matches!(self.results.as_slice(), [Port { count: Count::One, .. }])
    }

    /// Whether it is nothing but its one result. Any other op is matched as a whole, from which results are picked.
    pub fn is_value(&self) -> bool {
        self.pure && self.has_one_result()
    }

    /// Whether it does no work, as long as it has no operands.
    pub fn is_free(&self) -> bool {
        self.pure && self.cost.is_none() && self.regions.is_empty()
    }

    /// Whether it has [`SEGMENTS`].
    pub fn has_segments(&self) -> bool {
        are_ambiguous(&self.operands) && !self.same_sizes
    }

    /// The place of the first attribute that stands for a region.
    pub fn first_region(&self) -> usize {
        self.attributes.len() - self.regions.len()
    }

    /// The number of operands that it always has.
    pub fn fixed_operands(&self) -> usize {
        self.operands.iter().filter(|port| port.count == Count::One).count()
    }

    /// Which of `count` operands belong to each declared one, where that takes no [`SEGMENTS`] to tell.
    pub fn evident_groups(&self, count: usize) -> Option<Ranges> {
        let is_full = count == self.operands.len() && !self.takes(count + 1);
        let is_evident = !self.has_segments() || count == self.fixed_operands() || is_full;
        share(&self.operands, count).filter(|_| is_evident)
    }

    /// Whether it can have `count` operands.
    pub fn takes(&self, count: usize) -> bool {
        admits(&self.operands, count)
    }
}

/// Whether `ports` can stand for `count` values.
#[inline]
pub fn admits(ports: &[Port], count: usize) -> bool {
    match count.cmp(&ports.len()) {
        Ordering::Equal => true,
        Ordering::Less => count >= ports.iter().filter(|port| port.count == Count::One).count(),
        Ordering::Greater => ports.iter().any(|port| port.count == Count::Many),
    }
}

/// Whether the number of values leaves open which belong to each port.
pub fn are_ambiguous(ports: &[Port]) -> bool {
    ports.iter().filter(|port| port.count != Count::One).count() > 1
}

/// Deals `total` values out to `ports`. Those of variable size get equal shares.
pub fn share(ports: &[Port], total: usize) -> Option<Ranges> {
    let variable = ports.iter().filter(|port| port.count != Count::One).count();
    let each = total.checked_sub(ports.len() - variable)?.checked_div(variable).unwrap_or(0);
    split(ports, ports.iter().map(|port| if port.count == Count::One { 1 } else { each }), total)
}

/// Gives each port its size, if they allow that and the sizes add up to `total`.
pub fn split(ports: &[Port], sizes: impl ExactSizeIterator<Item = usize>, total: usize) -> Option<Ranges> {
    let (mut ranges, mut end) = (Ranges::new(), 0usize);
    (sizes.len() == ports.len()).then_some(())?;
    for (port, size) in ports.iter().zip(sizes) {
        port.count.allows(size).then_some(())?;
        ranges.push(end..end.checked_add(size)?);
        end += size;
    }
    (end == total).then_some(ranges)
}

impl Count {
    /// Whether it can stand for `size` values.
    pub fn allows(self, size: usize) -> bool {
        match self {
            Count::One => size == 1,
            Count::Optional => size <= 1,
            Count::Many => true,
        }
    }
}
