//! The arenas of ops, blocks, regions and values.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::{Attribute, Dictionary, Location, Name, Type};

/// A whole program: a `builtin.module` op and the arenas that hold everything under it.
///
/// Ids stay valid for the module's life. Erasing an op is taking it out of its block.
/// There are no use lists: a pass counts or replaces uses in one walk.
#[derive(Clone, Debug)]
pub struct Module {
    ops: Vec<Op>,
    blocks: Vec<Block>,
    regions: Vec<Region>,
    values: Vec<(Type, ValueOwner)>,
    root: OpId,
    /// The aliases that opaque types and attributes mention, with their `#` or `!`, in the order defined.
    pub aliases: Vec<(Name, Attribute)>,
    /// The `{-# ... #-}` sections that hold resources, as written.
    pub resources: Vec<Arc<str>>,
}

/// An operation.
// A pass over a large module is as fast as its ops are small, so what few of them have takes one word.
#[derive(Clone, Debug)]
pub struct Op {
    /// `dialect.name`
    pub name: Name,
    /// The values that it reads.
    pub operands: SmallVec<[ValueId; 4]>,
    /// What the generic form shows in `<{...}>`.
    pub properties: Dictionary,
    /// What the generic form shows in `{...}`.
    pub attributes: Dictionary,
    /// The blocks that it may branch to.
    pub successors: ThinVec<BlockId>,
    /// Where it came from.
    pub location: Location,
    first_result: u32,
    result_count: u32,
    regions: ThinVec<RegionId>,
    parent: Option<BlockId>,
}

/// A sequence of ops, with arguments.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The arguments. [`Module::add_argument`] makes one.
    pub arguments: Vec<ValueId>,
    ops: Vec<OpId>,
    parent: Option<RegionId>,
}

/// The blocks under an op. The first is the entry.
#[derive(Clone, Debug, Default)]
pub struct Region {
    blocks: Vec<BlockId>,
    parent: Option<OpId>,
}

/// What defines a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueOwner {
    /// It is a result of this op.
    Op(OpId),
    /// It is an argument of this block, with its own location.
    Block(BlockId, Box<Location>),
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $(in $arena:ident: $item:ty)?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            /// A small number that is unique in the module, for side tables.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        $(impl Index<$id> for Module {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$arena[id.index()]
            }
        }

        impl IndexMut<$id> for Module {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$arena[id.index()]
            }
        })?
    )*};
}

ids! {
    /// An [`Op`] in a [`Module`].
    OpId in ops: Op;
    /// A [`Block`] in a [`Module`].
    BlockId in blocks: Block;
    /// A [`Region`] in a [`Module`].
    RegionId in regions: Region;
    /// An op's result or a block's argument.
    ValueId;
}

impl ValueId {
    /// Stands for an operand whose definition has not been read yet.
    pub const PENDING: Self = Self(u32::MAX);

    /// The value `count` places after this one among the results of an op.
    pub fn sibling(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

impl Op {
    /// An op with nothing but a name and operands, ready for [`Module::add_op`].
    pub fn new(name: impl Into<Name>, operands: &[ValueId], location: Location) -> Self {
        Self {
            name: name.into(),
            operands: operands.into(),
            properties: Dictionary::default(),
            attributes: Dictionary::default(),
            successors: ThinVec::new(),
            location,
            first_result: 0,
            result_count: 0,
            regions: ThinVec::new(),
            parent: None,
        }
    }

    /// The property or attribute called `name`; older files write properties as attributes.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.properties.get(name).or_else(|| self.attributes.get(name))
    }

    /// The part of its name before the first dot.
    pub fn dialect(&self) -> &'static str {
        let name = self.name.as_str();
        name.split_once('.').map_or(name, |(dialect, _)| dialect)
    }

    /// The values that it defines.
    pub fn results(&self) -> impl ExactSizeIterator<Item = ValueId> + DoubleEndedIterator + Clone + use<> {
        (self.first_result..self.first_result + self.result_count).map(ValueId)
    }

    /// Its regions.
    pub fn regions(&self) -> &[RegionId] {
        &self.regions
    }

    /// The block that it was last put in.
    pub fn parent(&self) -> Option<BlockId> {
        self.parent
    }
}

impl Block {
    /// Its ops, in order.
    pub fn ops(&self) -> &[OpId] {
        &self.ops
    }

    /// The region that it was last put in.
    pub fn parent(&self) -> Option<RegionId> {
        self.parent
    }
}

impl Region {
    /// Its blocks, the entry first.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    /// The op that it was last given to.
    pub fn parent(&self) -> Option<OpId> {
        self.parent
    }
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}

impl Module {
    /// An empty `builtin.module`.
    pub fn new() -> Self {
        let (ops, blocks, regions, values, aliases, resources) = Default::default();
        let mut module = Self { ops, blocks, regions, values, root: OpId(0), aliases, resources };
        let body = module.add_block();
        let region = module.add_region(vec![body]);
        module.root = module.add_op(Op::new("builtin.module", &[], Location::Unknown), &[]);
        module.set_regions(module.root, &[region]);
        module
    }

    /// Makes room for `count` more ops with one result.
    pub fn reserve(&mut self, count: usize) {
        self.ops.reserve(count);
        self.values.reserve(count);
    }

    /// The outermost `builtin.module` op.
    pub fn root(&self) -> OpId {
        self.root
    }

    /// Makes `op`, a `builtin.module` of one block, the outermost op.
    pub fn set_root(&mut self, op: OpId) {
        self[op].parent = None;
        self.root = op;
    }

    /// The block that holds the top-level ops.
    pub fn body(&self) -> BlockId {
        self[self[self.root].regions[0]].blocks[0]
    }

    /// Creates an op, in no block yet, with new results of these types.
    pub fn add_op(&mut self, mut op: Op, result_types: &[Type]) -> OpId {
        let id = OpId(self.ops.len() as u32);
        (op.first_result, op.result_count) = (self.values.len() as u32, result_types.len() as u32);
        op.regions.clear();
        op.parent = None;
        self.values.extend(result_types.iter().map(|&ty| (ty, ValueOwner::Op(id))));
        self.ops.push(op);
        id
    }

    /// Creates an empty block, in no region yet.
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Creates a region of these blocks, under no op yet.
    pub fn add_region(&mut self, blocks: Vec<BlockId>) -> RegionId {
        let id = RegionId(self.regions.len() as u32);
        self.regions.push(Region::default());
        self.set_blocks(id, blocks);
        id
    }

    /// Gives `block` one more argument.
    pub fn add_argument(&mut self, block: BlockId, ty: Type, location: Location) -> ValueId {
        let id = ValueId(self.values.len() as u32);
        self.values.push((ty, ValueOwner::Block(block, Box::new(location))));
        self[block].arguments.push(id);
        id
    }

    /// Puts `op` at the end of `block`.
    pub fn append(&mut self, block: BlockId, op: OpId) {
        self[op].parent = Some(block);
        self[block].ops.push(op);
    }

    /// Replaces the ops of `block`: the way to insert, erase and reorder.
    pub fn set_ops(&mut self, block: BlockId, ops: Vec<OpId>) {
        for &op in &ops {
            self[op].parent = Some(block);
        }
        self[block].ops = ops;
    }

    /// Replaces the blocks of `region`.
    pub fn set_blocks(&mut self, region: RegionId, blocks: Vec<BlockId>) {
        for &block in &blocks {
            self[block].parent = Some(region);
        }
        self[region].blocks = blocks;
    }

    /// Replaces the regions of `op`.
    pub fn set_regions(&mut self, op: OpId, regions: &[RegionId]) {
        for &region in regions {
            self[region].parent = Some(op);
        }
        self[op].regions = regions.into();
    }

    /// The type of a value.
    pub fn ty(&self, value: ValueId) -> Type {
        self.values[value.index()].0
    }

    /// Changes the type of a value.
    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.values[value.index()].0 = ty;
    }

    /// Changes the location of a block argument, or of the op that defines a result.
    pub fn set_location(&mut self, value: ValueId, location: Location) {
        match &mut self.values[value.index()].1 {
            ValueOwner::Op(op) => self.ops[op.index()].location = location,
            ValueOwner::Block(_, place) => **place = location,
        }
    }

    /// What defines a value.
    pub fn owner(&self, value: ValueId) -> &ValueOwner {
        &self.values[value.index()].1
    }

    /// The op whose result this is, unless it is a block argument.
    pub fn defining_op(&self, value: ValueId) -> Option<OpId> {
        match self.owner(value) {
            ValueOwner::Op(op) => Some(*op),
            ValueOwner::Block(..) => None,
        }
    }

    /// The block that defines a value.
    pub fn block_of(&self, value: ValueId) -> Option<BlockId> {
        match *self.owner(value) {
            ValueOwner::Op(op) => self[op].parent,
            ValueOwner::Block(block, ..) => Some(block),
        }
    }

    /// The op whose region holds `op`.
    pub fn parent_op(&self, op: OpId) -> Option<OpId> {
        self[self[self[op].parent?].parent?].parent
    }

    /// One more than the highest [`ValueId::index`].
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// One more than the highest [`OpId::index`].
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// One more than the highest [`BlockId::index`].
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks that `block` may branch to.
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self[block].ops.last().map_or(&[], |&last| &self[last].successors)
    }

    /// The blocks directly under `op`.
    pub fn blocks_of(&self, op: OpId) -> impl DoubleEndedIterator<Item = BlockId> {
        self[op].regions.iter().flat_map(|&region| self[region].blocks.iter().copied())
    }

    /// `op` and every op under it, in the order that they are printed.
    pub fn walk(&self, op: OpId) -> impl Iterator<Item = OpId> {
        let (mut first, mut pending) = (Some(op), Vec::new());
        std::iter::from_fn(move || {
            let op = first.take().or_else(|| pending.pop())?;
            if !self[op].regions().is_empty() {
                self.blocks_of(op).rev().for_each(|block| pending.extend(self[block].ops.iter().rev()));
            }
            Some(op)
        })
    }

    /// Passes every operand of `op`, and of the ops under it, through `replace`.
    pub fn replace_uses(&mut self, op: OpId, mut replace: impl FnMut(ValueId) -> ValueId) {
        for op in self.walk(op).collect::<Vec<_>>() {
            for operand in &mut self[op].operands {
                *operand = replace(*operand);
            }
        }
    }
}
