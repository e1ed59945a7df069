//! From genes to a program that a rule's pattern matches, operands first.

use std::ops::Range;

use fastrand::Rng;
use isomer_lang::catalog::{Count, OpId, RESULT, Role};
use isomer_lang::program::{Expr, MoreOperands, OpPattern, Pattern, PatternKind, Repetition};
use rustc_hash::FxHashMap;

use super::genes::{Gene, Genes, Setting, Site};
use super::nearness::Inquest;
use super::node::{Attempt, Node, hide};
use super::numbers::{below, chance, pick};
use crate::engine::attributes;
use crate::engine::shape::{self, Agreement};
use crate::eval::{Operand, Tensor, Value, builtins, operators};
use crate::ir::{Type, TypeKind};
use crate::verify::Subject;

/// A program that matches a rule's pattern and passes its guards.
#[derive(Clone, Default)]
pub struct Instance {
    /// The values that the rule replaces.
    pub roots: Vec<Value>,
    /// The arguments and constants. The id of each operand is its place here.
    pub leaves: Vec<Leaf>,
    /// The rule's variables.
    pub variables: Vec<Value>,
    /// Whether values that the pattern lets differ are the same.
    pub repeats_leaf: bool,
}

#[derive(Clone)]
pub struct Leaf {
    pub site: Site,
    pub operand: Value,
    /// What it holds in the first run.
    pub contents: Value,
    /// Whether other runs may give it other contents.
    pub varies: bool,
}

/// Why some genes give no instance.
#[derive(Clone, Default)]
pub struct Miss {
    /// It grows with each op that could be built, and as guards come nearer to holding.
    pub progress: f64,
    /// The genes of the op that failed, and where those of all below it are in [`Drafter::used`].
    pub own: Vec<Site>,
    pub below: Range<usize>,
    pub wishes: Vec<(Value, Value)>,
    pub stage: Stage,
}

#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    Pattern,
    Op(OpId),
    Body,
    Engine,
    Comparison,
}

pub struct Drafter<'a> {
    pub subject: &'a Subject<'a>,
    pub rng: Rng,
    /// The element type that most data has.
    pub element: Type,
    /// The member that a family takes, if it has it.
    pub preferred: Option<OpId>,
    pub genes: Genes,
    /// The genes that the last draft read, in order.
    pub used: Vec<Site>,
    /// The data of the last draft.
    pub others: Vec<Tensor>,
    /// The last attempt at each op. It saves work, and tells an operand what will stand beside it.
    attempts: FxHashMap<Site, Attempt>,
    instance: Instance,
    built: usize,
}

/// The op whose operands are being drafted.
struct Parent {
    site: Site,
    op: OpId,
    arity: usize,
    nodes: Vec<Node>,
    own: Vec<Site>,
}

/// Steps from an op's site to its parts, beyond those to its operands.
const MEMBER: usize = 1 << 20;
const COUNT: usize = MEMBER + 1;
const ATTRIBUTES: usize = MEMBER + 2;
const LEAVES: usize = MEMBER + 3;
const RESULT_TYPE: usize = MEMBER + 4;
const HIDDEN: usize = MEMBER + 5;
const FORM: usize = MEMBER + 6;

/// The forms of a leaf that the pattern leaves open.
const ARGUMENT: usize = 0;
const CONSTANT: usize = 1;
const ABSENT: usize = 2;
/// From here on, it is an earlier leaf again.
const REPEATED: usize = 3;

impl<'a> Drafter<'a> {
    pub fn new(subject: &'a Subject<'a>, rng: Rng) -> Self {
        let (genes, used, others, attempts, instance) = Default::default();
        Self {
            subject,
            rng,
            element: Type::integer(32),
            preferred: None,
            genes,
            used,
            others,
            attempts,
            instance,
            built: 0,
        }
    }

    pub fn restart(&mut self, element: Type) {
        self.element = element;
        self.genes.clear();
        self.attempts.clear();
    }

    /// Draws the genes that are missing.
    pub fn draft(&mut self) -> Result<Instance, Miss> {
        let rewrite = self.subject.rewrite;
        self.instance =
            Instance { variables: vec![Value::None; rewrite.body.variables.len()], ..Instance::default() };
        (self.used, self.others, self.built) = (Vec::new(), Vec::new(), 0);
        let top = Site::default();
        for &variable in &rewrite.enumerated {
            if let isomer_lang::Type::Op(ops) = &rewrite.body.variables[variable].ty {
                self.instance.variables[variable] = Value::Op(self.member(top.at(MEMBER).at(variable), ops));
            }
        }
        let mut parent = Parent { site: top, op: RESULT, arity: 0, nodes: Vec::new(), own: Vec::new() };
        let root = self.operand(&rewrite.pattern, &mut parent)?.value;
        if let (Some(result), Some(ty)) = (rewrite.result, root.ty()) {
            self.instance.variables[result] = ty.into();
        }
        self.instance.roots = vec![root];
        if let Some(siblings) = &rewrite.siblings {
            let count = 2 + self.choice(top.at(COUNT), |rng| usize::from(chance(rng, 30)));
            self.repeat(&siblings.each, &siblings.conditions, count, &mut parent)?;
            self.instance.roots = parent.nodes.into_iter().map(|node| node.value).collect();
        }

        let mut inquest = Inquest { subject: self.subject, wishes: Vec::new() };
        let nearness = match inquest.body(&rewrite.body, &mut self.instance.variables).map(|value| value.ty())
        {
            Err(nearness) => nearness,
            Ok(new) => match self.instance.roots[0].ty().zip(new) {
                Some((old, new)) if shape::agreement(old, new) == Agreement::Never => {
                    1.0 + inquest.wish(&old.into(), &new.into())
                }
                _ => return Ok(std::mem::take(&mut self.instance)),
            },
        };
        let miss = self.miss(if nearness < 1.0 { Stage::Body } else { Stage::Engine }, nearness);
        Err(Miss { wishes: inquest.wishes, ..miss })
    }

    /// A miss for which any gene so far may be to blame.
    pub fn miss(&self, stage: Stage, nearness: f64) -> Miss {
        Miss { progress: self.built as f64 + nearness, below: 0..self.used.len(), stage, ..Miss::default() }
    }

    fn gene(
        &mut self,
        site: Site,
        peers: &[Tensor],
        op: OpId,
        draw: impl FnOnce(&mut Rng, &Setting) -> Option<Gene>,
    ) -> Option<Gene> {
        self.used.push(site);
        if !self.genes.contains_key(&site) {
            let (notable, is_elementwise) = (&self.subject.notable, self.subject.library.op(op).elementwise);
            let setting =
                Setting { element: self.element, notable, peers, others: &self.others, is_elementwise };
            self.genes.insert(site, draw(&mut self.rng, &setting)?);
        }
        self.genes.get(&site).cloned()
    }

    fn choice(&mut self, site: Site, draw: impl FnOnce(&mut Rng) -> usize) -> usize {
        match self.gene(site, &[], RESULT, |rng, _| Some(Gene::Choice(draw(rng)))) {
            Some(Gene::Choice(choice)) => choice,
            _ => 0,
        }
    }

    /// Which extents a type hides. None at first: the search hides some once an instance is found.
    fn hidden(&mut self, site: Site) -> u8 {
        let draw =
            |rng: &mut Rng, _: &Setting| Some(Gene::Hidden(if chance(rng, 4) { rng.u8(..) } else { 0 }));
        if let Some(Gene::Hidden(axes)) = self.gene(site.at(HIDDEN), &[], RESULT, draw) { axes } else { 0 }
    }

    fn member(&mut self, site: Site, ops: &[OpId]) -> OpId {
        let preferred = ops.iter().position(|&op| Some(op) == self.preferred);
        if ops.len() == 1 {
            ops[0]
        } else {
            ops[self.choice(site, |rng| preferred.unwrap_or_else(|| below(rng, ops.len()))) % ops.len()]
        }
    }

    fn evaluate(&self, expr: &Expr) -> Result<Value, Miss> {
        self.subject
            .library
            .evaluate_expression(expr, &self.instance.variables)
            .ok_or_else(|| self.miss(Stage::Pattern, 0.0))
    }

    /// The value that a pattern fixes, if it fixes one.
    fn fixed(&self, pattern: Option<&Pattern>) -> Result<Option<Value>, Miss> {
        match pattern.map(|pattern| &pattern.kind) {
            Some(PatternKind::Equal(expr)) => self.evaluate(expr).map(Some),
            _ => Ok(None),
        }
    }

    fn bind(&mut self, pattern: Option<&Pattern>, value: impl FnOnce() -> Value) {
        if let Some(&PatternKind::Bind(variable, _)) = pattern.map(|pattern| &pattern.kind) {
            self.instance.variables[variable] = value();
        }
    }

    /// The next operand of `parent`.
    fn operand(&mut self, pattern: &Pattern, parent: &mut Parent) -> Result<Node, Miss> {
        match &pattern.kind {
            PatternKind::Bind(_, inner) => {
                let node = self.operand(inner, parent)?;
                self.bind(Some(pattern), || node.value.clone());
                Ok(node)
            }
            PatternKind::Equal(expr) => self.known(self.evaluate(expr)?),
            PatternKind::Op(op) => self.op(op, parent.site.at(parent.nodes.len())),
            kind => self
                .leaf(kind, parent)?
                .ok_or_else(|| Miss { own: parent.own.clone(), ..self.miss(Stage::Pattern, 0.0) }),
        }
    }

    /// A value that was drafted before.
    fn known(&self, value: Value) -> Result<Node, Miss> {
        let contents = match &value {
            Value::Operand(operand) => Some(self.instance.leaves[operand.id as usize].contents.clone()),
            Value::Tensor(_) => Some(value.clone()),
            _ => self.attempts.iter().find_map(|(_, attempt)| attempt.contents_of(&value)),
        };
        Ok(Node { contents: contents.ok_or_else(|| self.miss(Stage::Pattern, 0.0))?, value })
    }

    fn is_index(&self, parent: &Parent, place: usize) -> bool {
        let op = self.subject.library.op(parent.op);
        let extra = parent.arity.saturating_sub(op.fixed_operands());
        let copies = |port: usize| {
            std::iter::repeat_n(port, if op.operands[port].count == Count::One { 1 } else { extra })
        };
        (0..op.operands.len())
            .flat_map(copies)
            .nth(place)
            .is_some_and(|port| self.subject.words[parent.op as usize].indexes[port])
    }

    /// The data that stands before the next operand, and that stood after it last time.
    fn peers(&self, parent: &Parent) -> Vec<Tensor> {
        let later = self
            .attempts
            .get(&parent.site)
            .into_iter()
            .flat_map(|last| last.operands.iter().enumerate().skip(parent.nodes.len() + 1));
        let data =
            parent.nodes.iter().enumerate().chain(later).filter(|(place, _)| !self.is_index(parent, *place));
        data.filter_map(|(_, node)| node.contents.tensor().cloned()).collect()
    }

    fn leaf(&mut self, kind: &PatternKind, parent: &mut Parent) -> Result<Option<Node>, Miss> {
        let place = parent.nodes.len();
        let is_index = self.is_index(parent, place);
        let site = parent.site.at(LEAVES).at(place).at(is_index.into());
        let first = self.used.len();
        let may_lack = place > 1 && !self.subject.library.op(parent.op).elementwise;
        let form = match kind {
            PatternKind::Any => self.choice(site.at(FORM), |rng| match rng.u32(..100) {
                0..15 if may_lack => ABSENT,
                15..20 if !is_index => REPEATED + below(rng, 4),
                draw if (draw > 85) != is_index => CONSTANT,
                _ => ARGUMENT,
            }),
            _ => CONSTANT,
        };
        if let Some(earlier) = form
            .checked_sub(REPEATED)
            .and_then(|place| self.instance.leaves.get(place))
            .filter(|earlier| earlier.varies && earlier.site != site)
        {
            let node = Node { value: earlier.operand.clone(), contents: earlier.contents.clone() };
            self.instance.repeats_leaf = true;
            parent.own.extend(&self.used[first..]);
            return Ok(Some(node));
        }
        let form = if form >= REPEATED { ARGUMENT } else { form };
        let peers = if self.genes.contains_key(&site) { Vec::new() } else { self.peers(parent) };
        let gene = self.gene(site, &peers, parent.op, |rng, setting| {
            if is_index { setting.indices(rng).map(Gene::Indices) } else { setting.data(rng).map(Gene::Data) }
        });
        parent.own.extend(&self.used[first..]);
        let Some(Gene::Data(drawn) | Gene::Indices(drawn)) = gene else { return Ok(None) };
        let Some(tensor) = self.constrain(kind, drawn)? else { return Ok(None) };
        if let Some(Gene::Data(gene) | Gene::Indices(gene)) = self.genes.get_mut(&site) {
            *gene = tensor.clone();
        }
        self.others.extend((!is_index).then(|| tensor.clone()));

        let id = self
            .instance
            .leaves
            .iter()
            .position(|leaf| leaf.site == site)
            .unwrap_or(self.instance.leaves.len());
        let (ty, constant) = match form {
            ARGUMENT if !is_index => (hide(tensor.ty(), self.hidden(site), site), None),
            ABSENT => (Type::new(TypeKind::None), None),
            _ => (tensor.ty(), (form == CONSTANT).then(|| tensor.clone())),
        };
        let value = Value::Operand(Operand { id: id as u32, ty, constant });
        let contents = if form == ABSENT { value.clone() } else { tensor.into() };
        if id == self.instance.leaves.len() {
            let varies = form == ARGUMENT && !is_index;
            self.instance.leaves.push(Leaf {
                site,
                operand: value.clone(),
                contents: contents.clone(),
                varies,
            });
        }
        Ok(Some(Node { value, contents }))
    }

    /// The nearest thing to `drawn` that the pattern matches.
    fn constrain(&mut self, kind: &PatternKind, drawn: Tensor) -> Result<Option<Tensor>, Miss> {
        let fill = |number: &Value| builtins::full(number, &drawn.ty().into())?.tensor().cloned();
        Ok(match kind {
            PatternKind::Near(number) => fill(&self.evaluate(number)?),
            PatternKind::Splat(element) => match self.fixed(Some(element))? {
                Some(number) if drawn.is_splat_of(&number) => Some(drawn),
                // Where either zero matches, both get their turn.
                Some(zero @ Value::Int(0)) if self.rng.bool() => {
                    fill(&zero).and_then(|zero| operators::neg(&zero.into())?.tensor().cloned())
                }
                Some(number) => fill(&number).filter(|filled| filled.is_splat_of(&number)),
                None => {
                    let first =
                        drawn.to_bits().and_then(|bits| Tensor::from_bits(drawn.ty(), bits.first().copied()));
                    let Some((splat, first)) = first.and_then(|first| Some((first.splat()?, first))) else {
                        return Ok(None);
                    };
                    self.bind(Some(element), || splat.into());
                    Some(first)
                }
            },
            _ => Some(drawn),
        })
    }

    fn repeat(
        &mut self,
        each: &Repetition,
        conditions: &[Expr],
        count: usize,
        parent: &mut Parent,
    ) -> Result<(), Miss> {
        let mut lists = vec![Vec::new(); each.lists.len()];
        for _ in 0..count {
            let first = self.used.len();
            let node = self.operand(&each.pattern, parent)?;
            for condition in conditions {
                if self.evaluate(condition)?.bool() != Some(true) {
                    return Err(Miss { below: first..self.used.len(), ..self.miss(Stage::Body, 0.0) });
                }
            }
            parent.nodes.push(node);
            lists
                .iter_mut()
                .zip(&each.lists)
                .for_each(|(list, (item, _))| list.push(self.instance.variables[*item].clone()));
        }
        for (list, (_, variable)) in lists.into_iter().zip(&each.lists) {
            self.instance.variables[*variable] = list.into_iter().collect();
        }
        Ok(())
    }

    fn op(&mut self, pattern: &OpPattern, site: Site) -> Result<Node, Miss> {
        let first = self.used.len();
        if let ([RESULT], [inner], [(_, index)]) =
            (&pattern.ops[..], &pattern.operands[..], &pattern.attributes[..])
        {
            let results = self.op(inner.op().ok_or_else(Miss::default)?, site)?;
            let count = results.value.items().map_or(1, <[Value]>::len).max(1);
            let place = match self.fixed(Some(index))? {
                Some(place) => place,
                None => Value::Int(
                    (self.choice(site.at(COUNT).at(RESULT_TYPE), |rng| below(rng, 6)) % count) as i64,
                ),
            };
            self.bind(Some(index), || place.clone());
            let node =
                operators::index(&results.value, &place).zip(operators::index(&results.contents, &place));
            return node
                .map(|(value, contents)| Node { value, contents })
                .ok_or_else(|| self.miss(Stage::Pattern, 0.0));
        }

        let op = match self.fixed(Some(&pattern.choice))? {
            Some(Value::Op(op)) => op,
            _ => self.member(site.at(MEMBER), &pattern.ops),
        };
        self.bind(Some(&pattern.choice), || Value::Op(op));
        let mut parent =
            Parent { site, op, arity: pattern.operands.len(), nodes: Vec::new(), own: Vec::new() };
        self.operands(pattern, &mut parent)?;
        let start = self.used.len();
        let attributes = self.attributes(pattern, &parent);
        let guess = self.guess_result(&parent);
        parent.own.extend(&self.used[start..]);

        let Parent { nodes: mut operands, own, .. } = parent;
        let blame = |miss: Miss, end| Miss { own: own.clone(), below: first..end, ..miss };
        let attributes = attributes.map_err(|miss| blame(miss, self.used.len()))?;
        let hidden = self.hidden(site);
        loop {
            let rest = operands.split_off(if pattern.is_chain { 2 } else { operands.len() });
            let link = if rest.is_empty() { site } else { site.at(COUNT).at(rest.len()) };
            let attempt = Attempt {
                op,
                operands,
                attributes: attributes.clone(),
                guess: guess.clone(),
                hidden,
                outcome: None,
            };
            let node = self.attempt(link, attempt).map_err(|miss| blame(miss, self.used.len()))?;
            if rest.is_empty() {
                return Ok(node);
            }
            operands = std::iter::once(node).chain(rest).collect();
        }
    }

    fn attempt(&mut self, site: Site, mut attempt: Attempt) -> Result<Node, Miss> {
        let last = self.attempts.remove(&site).filter(|last| last.repeats(&attempt));
        let outcome = last.and_then(|last| last.outcome).unwrap_or_else(|| attempt.build(self.subject, site));
        attempt.outcome = Some(outcome.clone());
        self.attempts.insert(site, attempt);
        let node = outcome.map_err(|miss| Miss { progress: self.built as f64 + miss.progress, ..miss })?;
        self.others.extend(node.contents.tensor().cloned());
        self.built += 1;
        Ok(node)
    }

    fn operands(&mut self, pattern: &OpPattern, parent: &mut Parent) -> Result<(), Miss> {
        let declaration = self.subject.library.op(parent.op);
        if pattern.more.is_some() {
            let least = declaration.fixed_operands().max(parent.arity);
            let counts: Vec<usize> =
                (least.max(1)..least + 4).filter(|&count| declaration.takes(count)).collect();
            let site = parent.site.at(COUNT);
            let choice =
                if counts.len() > 1 { self.choice(site, |rng| *pick(rng, &[0, 1, 1, 1, 2])) } else { 0 };
            parent.arity = counts.get(choice).or(counts.last()).map_or(least, |&count| count);
            parent.own.extend((counts.len() > 1).then_some(site));
        }
        for operand in &pattern.operands {
            let node = self.operand(operand, parent)?;
            parent.nodes.push(node);
        }
        match &pattern.more {
            Some(MoreOperands::Each(each)) => {
                self.repeat(each, &[], parent.arity - parent.nodes.len(), parent)?
            }
            Some(MoreOperands::List(list)) => match self.fixed(Some(list))? {
                Some(values) => {
                    for value in values.items().unwrap_or_default() {
                        parent.nodes.push(self.known(value.clone())?);
                    }
                }
                None => {
                    while parent.nodes.len() < parent.arity {
                        let node =
                            self.operand(&Pattern { kind: PatternKind::Any, span: list.span }, parent)?;
                        parent.nodes.push(node);
                    }
                    self.bind(Some(list), || {
                        parent.nodes[pattern.operands.len()..].iter().map(|node| node.value.clone()).collect()
                    });
                }
            },
            None => {}
        }
        Ok(())
    }

    fn attributes(&mut self, pattern: &OpPattern, parent: &Parent) -> Result<Vec<Value>, Miss> {
        let (subject, op, peers) = (self.subject, parent.op, self.peers(parent));
        let given = self.fixed(pattern.rest.as_ref())?;
        let (mut values, mut taken) = (Vec::new(), Vec::new());
        for (place, (declared, &name)) in
            subject.library.op(op).attributes.iter().zip(subject.library.attribute_names(op)).enumerate()
        {
            let named =
                pattern.attributes.iter().find(|(named, _)| named == name).map(|(_, pattern)| pattern);
            let is_rest = named.is_none() && pattern.rest.is_some() && declared.role == Role::Plain;
            let value = match (self.fixed(named)?, &given) {
                (Some(value), _) => Some(value),
                (_, Some(Value::Attributes(given))) if is_rest => {
                    given.iter().find(|given| given.0 == name).map(|given| given.1.clone())
                }
                _ if named.is_none() && !is_rest && declared.role != Role::Droppable => {
                    declared.default.as_ref().map(attributes::literal)
                }
                _ => {
                    let spelled = &subject.words[op as usize].attributes[place];
                    let draw = |rng: &mut Rng, setting: &Setting| {
                        setting.attribute(rng, declared, spelled).map(Gene::Attribute)
                    };
                    let gene =
                        self.gene(parent.site.at(ATTRIBUTES).at(op as usize).at(place), &peers, op, draw);
                    if let Some(Gene::Attribute(value)) = gene { Some(value) } else { None }
                }
            };
            let value = value
                .and_then(|value| attributes::fit(declared, &value))
                .ok_or_else(|| self.miss(Stage::Op(op), 0.0))?;
            self.bind(named, || value.clone());
            taken.extend(is_rest.then(|| (name, value.clone())));
            values.push(value);
        }
        self.bind(pattern.rest.as_ref(), || Value::Attributes(taken.into()));
        Ok(values)
    }

    /// Result types to offer an op that may need them.
    fn guess_result(&mut self, parent: &Parent) -> Option<Vec<Type>> {
        self.subject.words[parent.op as usize].reads_result.then_some(())?;
        let (site, declaration) = (parent.site.at(RESULT_TYPE), self.subject.library.op(parent.op));
        let draw = |rng: &mut Rng, setting: &Setting| {
            if !declaration.elementwise && !setting.others.is_empty() && chance(rng, 40) {
                return Some(Gene::Result(pick(rng, setting.others).ty()));
            }
            let ty = setting.ty(rng, if declaration.elementwise { 80 } else { 20 });
            let reshaped = (!declaration.elementwise && rng.bool())
                .then(|| setting.list(rng))
                .filter(|shape| shape.iter().all(|&extent| extent >= 0));
            Some(Gene::Result(reshaped.map_or(ty, |shape| Type::tensor(&shape, ty.element()))))
        };
        let Gene::Result(ty) = self.gene(site, &self.peers(parent), parent.op, draw)? else { return None };
        let is_open = declaration.results.iter().any(|port| port.count != Count::One);
        Some(vec![
            ty;
            if is_open {
                1 + self.choice(site.at(COUNT), |rng| below(rng, 3))
            } else {
                declaration.results.len()
            }
        ])
    }
}
