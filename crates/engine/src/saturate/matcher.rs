//! The primitives that match plans are made of.
#![doc(hidden)]

use std::cell::{Cell, RefCell};

use egg::Id;
use isomer_eval::{Value, allowance};
use isomer_lang::catalog::{self, OpId, RESULT};
use smallvec::SmallVec;

use super::chain::Chains;
pub use super::node::Node;
use super::vet::{self, Proposal, Refusal};
use super::walk;
use crate::graph::{ENode, Graph, Label, Matched, Original, State};
use crate::library::index::kind_of;

/// Matches rules at one root.
pub struct Matcher<'g> {
    pub(crate) graph: &'g Graph<'g>,
    pub(crate) root: Id,
    /// The rule that is being matched.
    pub(crate) rule: Cell<usize>,
    /// The root is new, so nothing depends on its class yet.
    pub(crate) is_fresh: bool,
    /// The rule has an `after` step.
    pub(crate) looks_back: Cell<bool>,
    pub(crate) proposals: RefCell<Vec<Proposal>>,
    /// What is left of the budget for matching.
    pub(crate) steps: Cell<i64>,
}

/// One match of a repeated pattern.
pub struct Item {
    matched: SmallVec<[Matched; 2]>,
    values: Vec<Value>,
}

/// The matches of a repeated pattern.
pub struct Group {
    items: Vec<Item>,
    are_roots: bool,
}

impl<'g> Matcher<'g> {
    pub(crate) fn new(graph: &'g Graph<'g>, root: Id, is_fresh: bool, steps: i64) -> Self {
        let (rule, looks_back, proposals) = Default::default();
        Self { graph, root, rule, is_fresh, looks_back, proposals, steps: Cell::new(steps) }
    }

    /// Matches one direction of a rule. Returns `Some` if there is no need to try others.
    pub(crate) fn run(&self, direction: usize, root: Node) -> Option<()> {
        let library = self.graph.library;
        self.rule.set(library.catalog().directions[direction].rule);
        self.looks_back.set(false);
        match library.compiled_matcher(direction) {
            Some(compiled) => compiled(library, self, root),
            None => walk::run(library.loaded()?, direction, self, root),
        }
    }

    /// Each of these ops in the class, in each order of its operands.
    #[inline]
    pub fn members<'a>(&'a self, class: Id, ops: &'a [OpId]) -> impl Iterator<Item = Node<'a>> {
        let kinds = self.graph.facts(class).kinds;
        let may_hold = ops.iter().any(|&op| kinds & kind_of(op) != 0);
        let nodes: &[ENode] = if may_hold { &self.graph.egraph[class].nodes } else { &[] };
        let nodes = if self.charge(1 + nodes.len()) { nodes } else { &[] };
        let is_wanted = |node: &&ENode| {
            let info = || self.graph.info(node.id);
            matches!(node.label, Label::Op(op, _) if ops.contains(&op))
                && info().state.is_visible()
                && !info().is_pinned
        };
        nodes.iter().filter(is_wanted).flat_map(|node| Node::orders(self.graph, node))
    }

    /// Whether the budget covers this many steps.
    pub(crate) fn charge(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() - steps as i64);
        self.steps.get() >= 0
    }

    pub fn chains<'a>(&'a self, top: Node<'a>, terms: usize) -> Chains<'a> {
        Chains::find(self, top, terms)
    }

    /// Each way to cut the operands of a node in two.
    pub fn cuts<'a>(&self, node: Node<'a>) -> impl Iterator<Item = [Node<'a>; 2]> {
        let end = node.arity();
        (0..=end).take_while(|_| self.charge(1)).map(move |cut| [node.part(0..cut), node.part(cut..end)])
    }

    /// The node that picks the first result of each op whose results are the operands from `first` on.
    pub fn all_results<'a>(&'a self, node: Node<'a>, first: usize) -> impl Iterator<Item = Node<'a>> {
        let operands = move || (first..node.arity()).map(move |index| node.operand(index));
        let picks = operands().take(1).flat_map(|class| self.members(class, &[RESULT]));
        picks.filter(move |pick| {
            let results = self.graph.results(pick.operand(0));
            self.charge(results.len())
                && results.len() == operands().len()
                && operands().zip(results).all(|(operand, result)| self.are_same(operand, result))
        })
    }

    /// Each of these ops with effects that comes shortly before a node, the nearest first.
    pub fn earlier<'a>(&'a self, node: Node<'a>, ops: &'a [OpId]) -> impl Iterator<Item = Node<'a>> {
        const MAX_CANDIDATES: usize = 64;
        self.looks_back.set(true);
        let events = self.graph.events_before(self.graph.info(node.id).site.position).iter().rev();
        let nodes =
            events.take_while(|_| self.charge(1)).take(16 * MAX_CANDIDATES).filter_map(|event| event.node);
        nodes.flat_map(|class| self.members(class, ops)).take(MAX_CANDIDATES)
    }

    pub fn is_constant(&self, class: Id) -> bool {
        self.graph.facts(class).constant.is_some()
    }

    pub fn are_same(&self, a: Id, b: Id) -> bool {
        self.graph.are_same(a, b)
    }

    pub fn value(&self, class: Id) -> Value {
        self.graph.value(class)
    }

    pub fn values(&self, node: Node, first: usize) -> Value {
        self.charge(node.arity() / 4);
        (first..node.arity()).map(|index| self.value(node.operand(index))).collect()
    }

    pub fn element(&self, class: Id) -> Option<Value> {
        self.graph.tensor(class)?.splat().map(Value::Tensor)
    }

    pub fn type_of(&self, class: Id) -> Value {
        Value::Type(self.graph.facts(class).known)
    }

    pub fn each_operand(
        &self,
        node: Node,
        first: usize,
        mut item: impl FnMut(Node) -> Option<Item>,
    ) -> Option<Group> {
        let operands = (first..node.arity()).map(|index| node.operand(index));
        let items = operands.map(|operand| item(Node { operands: &[operand], swapped: false, ..node }));
        Some(Group { items: items.collect::<Option<_>>()?, are_roots: false })
    }

    /// Only ops of the input count: the alternatives that rules add to one of them are not its siblings.
    pub fn each_sibling(
        &self,
        root: Node,
        operand: usize,
        mut item: impl FnMut(Node) -> Option<Item>,
    ) -> Option<Group> {
        let graph = self.graph;
        let mut users: Vec<Id> = graph.egraph[root.operand(operand)].parents().collect();
        self.charge(users.len()).then_some(())?;
        users.retain(|&user| {
            graph.info(user).state == State::Open
                && !graph.info(user).is_pinned
                && matches!(graph.info(user).original, Some(Original::Here(_)))
        });
        users.sort_unstable();
        users.dedup();
        let directions = &graph.library.catalog().directions;
        let roots = &directions.iter().find(|direction| direction.rule == self.rule.get())?.roots;
        let is_candidate = |node: &Node| roots.contains(&graph.head(node.head).0.op);
        let mut items = Vec::new();
        for user in users {
            let found = Node::orders(graph, graph.node(user)).filter(is_candidate).find_map(&mut item);
            // The first of the siblings speaks for all.
            if found.is_some() && user < root.id {
                return None;
            }
            items.extend(found);
        }
        (items.len() > 1).then_some(Group { items, are_roots: true })
    }

    /// Offers a replacement for the root. Returns `Some` if there is no need to look for more.
    pub fn propose(&self, nodes: &[Node], groups: &[&Group], replacement: Value) -> Option<()> {
        (!allowance::has_run_out()).then_some(())?;
        let proposal = self.vet(nodes, groups, replacement)?.ok()?;
        let is_final = proposal.is_final;
        self.proposals.borrow_mut().push(proposal);
        is_final.then_some(())
    }

    /// `None` if the replacement does not have a value for each root.
    pub(crate) fn vet(
        &self,
        nodes: &[Node],
        groups: &[&Group],
        replacement: Value,
    ) -> Option<Result<Proposal, Refusal>> {
        let mut matched: SmallVec<[Matched; 4]> = nodes.iter().flat_map(Node::matched).collect();
        let mut replacements = SmallVec::new();
        for group in groups {
            matched.extend(group.items.iter().flat_map(|item| item.matched.iter().copied()));
            if group.are_roots {
                let values = replacement.items().filter(|values| values.len() == group.items.len())?;
                replacements
                    .extend(group.items.iter().map(|item| item.matched[0].id).zip(values.iter().cloned()));
            }
        }
        if self.graph.library.op(self.graph.head_of(self.root).0.op).is_value() {
            replacements.extend(replacements.is_empty().then(|| (self.root, replacement.clone())));
        } else {
            let results = self.graph.results(self.root);
            if results.len() != replacement.results().len() {
                return Some(Err(Refusal::Count));
            }
            replacements.extend(results.into_iter().zip(replacement.results().iter().cloned()));
        }
        self.charge(PROPOSAL_STEPS);
        Some(vet::vet(self, matched, replacement, replacements))
    }

    pub(crate) fn current_rule(&self) -> &'g catalog::Rule {
        self.graph.rules.rule(self.rule.get())
    }
}

/// Building and checking a replacement, in steps of matching.
const PROPOSAL_STEPS: usize = 32;

impl Item {
    pub fn new(nodes: &[Node], values: &[&Value]) -> Self {
        Self {
            matched: nodes.iter().flat_map(Node::matched).collect(),
            values: values.iter().copied().cloned().collect(),
        }
    }
}

impl Group {
    /// What one variable was in each match.
    pub fn list(&self, variable: usize) -> Value {
        self.items.iter().map(|item| item.values[variable].clone()).collect()
    }
}
