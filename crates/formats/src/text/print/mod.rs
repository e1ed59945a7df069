//! The printer: operations, blocks and regions.

mod names;
mod printed;

use std::ops::{Deref, DerefMut};

use isomer_ir::spelling::Aliases;
pub use isomer_ir::spelling::{BOOL, Writer};
use isomer_ir::{Attribute, BlockId, Module, Name, Op, OpId, RegionId, Type, ValueId, ValueOwner};
use itertools::Itertools;
use names::Names;
pub use printed::Printed;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::PrintOptions;
use super::custom::Forms;

/// Room that spares most texts from being copied as they grow.
const BYTES_PER_VALUE: usize = 64;

pub struct Printer<'m> {
    pub module: &'m Module,
    options: PrintOptions<'m>,
    writer: Writer,
    names: Names,
    pub forms: Forms<'m>,
    /// Regions are left out, to find out cheaply whether an op fits its custom form.
    is_trial: bool,
    indent: usize,
    /// The dialect whose name the ops of the current region leave out.
    default_dialect: &'static str,
}

/// What a custom form leaves out of a region.
#[derive(Clone, Copy, Default)]
pub struct Elide {
    /// The label and arguments of the entry block.
    pub entry: bool,
    /// The last op.
    pub terminator: bool,
}

impl Elide {
    pub const ENTRY: Self = Self { entry: true, terminator: false };
}

impl Deref for Printer<'_> {
    type Target = Writer;

    fn deref(&self) -> &Writer {
        &self.writer
    }
}

impl DerefMut for Printer<'_> {
    fn deref_mut(&mut self) -> &mut Writer {
        &mut self.writer
    }
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module, options: &PrintOptions<'m>, mut forms: Forms<'m>) -> Self {
        let names = Names::new(module, (!options.generic).then_some(&mut forms));
        let writer = Writer::default();
        Self {
            module,
            options: *options,
            writer,
            names,
            forms,
            is_trial: false,
            indent: 0,
            default_dialect: "builtin",
        }
    }

    pub fn file(mut self) -> Printed {
        let mut own_aliases = Writer::default();
        for (name, value) in &self.module.aliases {
            own_aliases.text(name).text(" = ").attribute(value).text("\n");
        }
        (self.aliases, self.weights) = (Some(Aliases::new(self.module)), Some(Vec::new()));
        self.writer.out.reserve(self.module.value_count() * BYTES_PER_VALUE);
        self.op(self.module.root());
        let Writer { mut out, aliases, weights, .. } = self.writer;
        out.push('\n');
        if let Some(aliases) = aliases {
            own_aliases.out.extend(aliases.header());
            out.extend(aliases.footer());
        }
        out.extend(self.module.resources.iter().flat_map(|section| ["\n", section, "\n"]));
        let body = Printed { text: out.into_bytes(), weights: weights.unwrap_or_default() };
        Printed::from(own_aliases.out.into_bytes()).then(body)
    }

    /// Starts a line, `extra` spaces further in than the current op.
    pub fn newline(&mut self, extra: usize) -> &mut Self {
        self.writer.out.push('\n');
        self.writer.out.extend(std::iter::repeat_n(' ', self.indent + extra));
        self
    }

    /// Writes `text`, like [`Writer::text`], in a chain that goes on with values.
    #[inline]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.writer.text(text);
        self
    }

    /// Writes each of `items`, with commas between them.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(if index > 0 { self.put(", ") } else { self }, item);
        }
        self
    }

    pub fn value(&mut self, value: ValueId) -> &mut Self {
        self.names.write(&mut self.writer, value);
        self
    }

    pub fn values(&mut self, values: &[ValueId]) -> &mut Self {
        self.each(values.iter().copied(), Self::value)
    }

    pub fn types_of(&mut self, values: &[ValueId]) -> &mut Self {
        self.writer.types(values.iter().map(|&value| self.module.ty(value)));
        self
    }

    pub fn result_types_of(&self, op: &Op) -> SmallVec<[Type; 2]> {
        op.results().map(|result| self.module.ty(result)).collect()
    }

    /// ` : (operand types) -> result types`
    pub fn op_signature(&mut self, op: &Op) -> &mut Self {
        let ty = |value| self.module.ty(value);
        self.writer.text(" : ").signature(op.operands.iter().copied().map(ty), op.results().map(ty));
        self
    }

    pub fn successor(&mut self, block: BlockId) -> &mut Self {
        self.writer.text("^bb").integer(self.names.block(block));
        self
    }

    /// `prefix {...}` with the properties and attributes of `op` that are `shown`, if there are any.
    pub fn attributes(
        &mut self,
        prefix: &str,
        op: &Op,
        shown: impl Fn(&str, &Attribute) -> bool,
    ) -> &mut Self {
        if op.properties.is_empty() && op.attributes.is_empty() {
            return self;
        }
        let all = op.properties.entries().iter().merge_by(op.attributes.entries(), |a, b| a.0 <= b.0);
        let mut entries = all.filter(|(name, value)| shown(name, value)).peekable();
        if entries.peek().is_some() {
            self.text(prefix).dictionary(entries);
        }
        self
    }

    /// `%name: type`
    pub fn argument(&mut self, value: ValueId) -> &mut Self {
        self.value(value).put(": ").types_of(&[value]).argument_location(value)
    }

    pub fn argument_location(&mut self, value: ValueId) -> &mut Self {
        if let (true, ValueOwner::Block(_, location)) = (self.options.debug_info, self.module.owner(value)) {
            self.text(" loc(").inline_location(location).text(")");
        }
        self
    }

    fn op(&mut self, id: OpId) {
        let op = &self.module[id];
        self.results(op);
        let start = self.out.len();
        if self.options.generic || self.custom_form(op).is_none() {
            self.rewind(start);
            self.string(op.name.as_bytes());
            self.generic_form(op);
        }
        if self.options.debug_info {
            self.text(" loc(").aliased_location(&op.location).text(")");
        }
    }

    fn custom_form(&mut self, op: &Op) -> Option<()> {
        let form = Some(self.forms.get(op.name)).filter(|form| form.exists())?;
        if !op.regions().is_empty() {
            // Try it without its regions first: giving up after one would write that twice, at every level of nesting.
            let start = self.out.len();
            self.is_trial = true;
            let outcome = form.write(self, op);
            self.is_trial = false;
            self.rewind(start);
            outcome?;
        }
        form.write(self.op_name(op.name), op)
    }

    fn op_name(&mut self, name: Name) -> &mut Self {
        let short = name.strip_prefix(self.default_dialect).and_then(|rest| rest.strip_prefix('.'));
        self.put(short.filter(|short| !short.contains('.')).unwrap_or(&name))
    }

    /// `%0:2, %name = `
    fn results(&mut self, op: &Op) {
        let mut results = op.results().peekable();
        while let Some(first) = results.next() {
            self.names.write_group(&mut self.writer, first);
            let others = results.peeking_take_while(|&next| self.names.continues_group(next)).count();
            if others > 0 {
                self.text(":").integer(others + 1);
            }
            self.text(if results.peek().is_some() { ", " } else { " = " });
        }
    }

    /// Everything after the name in the generic form.
    pub fn generic_form(&mut self, op: &Op) {
        self.put("(").values(&op.operands).put(")");
        if !op.successors.is_empty() {
            self.put("[").each(op.successors.iter().copied(), Self::successor).put("]");
        }
        match self.forms.get(op.name).full_properties(op).entries() {
            [] => {}
            [(name, value)] if name.is_empty() => _ = self.text(" <").attribute(value).text(">"),
            entries => _ = self.text(" <").dictionary(entries).text(">"),
        }
        if !op.regions().is_empty() {
            self.put(" (").each(op.regions(), |out, &region| out.region(region, Elide::default())).put(")");
        }
        if !op.attributes.is_empty() {
            self.text(" ").dictionary(op.attributes.entries());
        }
        self.op_signature(op);
    }

    pub fn region(&mut self, region: RegionId, elide: Elide) -> &mut Self {
        if self.is_trial {
            return self;
        }
        let module = self.module;
        let blocks = module[region].blocks();
        let dialect = match module[region].parent().map(|owner| module[owner].name.as_str()) {
            Some("builtin.module") => "builtin",
            Some("func.func") => "func",
            _ => "",
        };
        let outer_dialect = std::mem::replace(&mut self.default_dialect, dialect);
        let mut predecessors = FxHashMap::<BlockId, Vec<BlockId>>::default();
        for &block in blocks {
            for &next in module.successors(block) {
                predecessors.entry(next).or_default().push(block);
            }
        }

        self.put("{");
        for (index, &block) in blocks.iter().enumerate() {
            let (ops, from) = (module[block].ops(), predecessors.get(&block).map_or(&[][..], Vec::as_slice));
            if index > 0 {
                self.block_header(block).predecessors(from);
            } else if !elide.entry && (ops.is_empty() || !module[block].arguments.is_empty()) {
                self.block_header(block);
            }
            self.indent += 2;
            for &op in &ops[..ops.len().saturating_sub(elide.terminator.into())] {
                self.newline(0).op(op);
            }
            self.indent -= 2;
        }
        self.default_dialect = outer_dialect;
        self.newline(0).put("}")
    }

    fn block_header(&mut self, block: BlockId) -> &mut Self {
        let arguments = &self.module[block].arguments;
        self.newline(0).successor(block);
        if !arguments.is_empty() {
            self.put("(").each(arguments.iter().copied(), Self::argument).put(")");
        }
        self.put(":")
    }

    fn predecessors(&mut self, blocks: &[BlockId]) {
        match blocks.len() {
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => self.text("  // ").integer(count).text(" preds: "),
        };
        self.each(blocks.iter().copied(), Self::successor);
    }
}
