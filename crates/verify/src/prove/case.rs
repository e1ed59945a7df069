//! Asks whether any numbers refute a rule, with the ops, types and discrete attributes of one instance.

use std::io;

use easy_smt::SExpr;
use isomer_eval::{Tensor, Term, Value, builtins};
use isomer_ir::Type;
use isomer_lang::catalog::{AttributeKind, RESULT, Scalar};
use isomer_lang::evaluate::Evaluator;
use isomer_lang::program::{OpPattern, Pattern, PatternKind};

use super::formula::{Answer, Solver};
use super::path::{Kind, Path, Symbol};
use super::paths::Paths;
use crate::generate::{Gene, Genes, Instance};
use crate::run;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub paths: Paths<'a>,
    pub instance: &'a Instance,
    pub genes: &'a Genes,
}

pub enum Finding {
    Proved,
    /// The solver's numbers, which count only if a run confirms them.
    Suspected(Genes),
    /// The solver has no proof.
    Open,
    /// Something has no encoding for one element.
    Unasked,
}

/// The left side of a rule, rebuilt on symbols.
struct Left<'l, 'p, 's> {
    path: &'l mut Path<'p, 's>,
    variables: Vec<Value>,
    /// For each leaf that is free: its place, the variable for its bits and the one for its poison.
    unknowns: Vec<(usize, SExpr, SExpr)>,
    floats: usize,
}

impl Case<'_> {
    pub fn prove(&self, solver: &mut Solver) -> io::Result<Finding> {
        let (Self { paths, instance, genes }, mut unknowns) = (*self, Vec::new());
        let answer = paths.ask(solver, |path| {
            let mut left =
                Left { path, variables: instance.variables.clone(), unknowns: Vec::new(), floats: 0 };
            let differs = left.differs(&instance.roots[0])?;
            unknowns = left.unknowns;
            Some((differs, unknowns.iter().flat_map(|&(_, bits, poison)| [bits, poison]).collect()))
        })?;
        Ok(match answer {
            Answer::Impossible => Finding::Proved,
            Answer::Possible(Some(model)) => {
                let gene = |(&(leaf, ..), values): (&(usize, _, _), &[u128])| {
                    let leaf = &instance.leaves[leaf];
                    let bits = Tensor::from_bits(leaf.contents.ty()?, [values[0]])?;
                    let tensor = builtins::poison_if(&(values[1] == 1).into(), &bits.into())?;
                    Some((leaf.site, Gene::Data(tensor.tensor()?.clone())))
                };
                let found = unknowns.iter().zip(model.chunks(2)).filter_map(gene);
                Finding::Suspected(genes.clone().into_iter().chain(found).collect())
            }
            Answer::Unasked => Finding::Unasked,
            _ => Finding::Open,
        })
    }
}

impl<'p> Left<'_, 'p, '_> {
    /// The truth of the rule's breaking its promise, if it fires on this path.
    fn differs(&mut self, root: &Value) -> Option<SExpr> {
        let rewrite = self.path.subject.rewrite;
        let matched = self.value(&rewrite.pattern, root)?;
        let path = &mut *self.path;
        let before = path.run(&matched)?;
        let matched_symbols = 0..path.symbols.len();
        let replacement = path.body(&rewrite.body, &mut self.variables)?;
        // The engine adds no constant that is poison.
        let terms = run::terms(std::slice::from_ref(&replacement));
        let operands = terms.iter().flat_map(|term| &term.operands);
        let leaves = operands.chain([&replacement]).filter_map(|value| path.symbol(value));
        let poisons: Vec<SExpr> =
            leaves.filter(|symbol| symbol.kind != Kind::Argument).map(|symbol| symbol.poison).collect();
        path.fail_if(poisons)?;
        let first_replaced = path.symbols.len();
        let after = path.run(&replacement);

        path.breaks_promise(&before, matched_symbols, after, first_replaced)
    }

    fn value(&mut self, pattern: &'p Pattern, matched: &Value) -> Option<Value> {
        match (&pattern.kind, matched) {
            (PatternKind::Bind(variable, inner), _) => {
                self.variables[*variable] = self.value(inner, matched)?;
                Some(self.variables[*variable].clone())
            }
            (PatternKind::Equal(expr), _) => self.path.value(expr, &mut self.variables),
            (PatternKind::Op(op), _) if op.ops == [RESULT] => self.value(&op.runs[0].operands[0], matched),
            (PatternKind::Op(op), Value::Term(term, index))
                if let Some(run) = op.plain()
                    && (run.more.is_none() || term.operands.len() == run.operands.len()) =>
            {
                Some(Value::Term(self.op(op, &run.operands, term)?.into(), *index))
            }
            (PatternKind::Near(number), _) if self.path.is_real => {
                let number = self.path.value(number, &mut self.variables)?;
                self.path.encode("full", &[number, matched.ty()?.into()])
            }
            (PatternKind::Any | PatternKind::Constant | PatternKind::Splat(_), Value::Operand(operand)) => {
                let kind =
                    if matches!(pattern.kind, PatternKind::Any) { Kind::Argument } else { Kind::Computed };
                let name = format!("x{}", operand.id);
                let mut symbol = self.path.unknown(&name, operand.ty, kind)?;
                let f = &mut *self.path.formula;
                let mut flag = f.declare(&format!("p{}", operand.id), &[], f.indexed("BitVec", &[1]));
                if kind == Kind::Argument && self.path.subject.has_poison {
                    symbol.poison = self.path.truth(Symbol { term: flag, ..symbol });
                } else {
                    flag = f.bits(0, 1);
                }
                self.unknowns.push((operand.id as usize, self.path.formula.atom(&name), flag));
                if kind == Kind::Computed {
                    self.path.assume_it_fits_an_index(symbol)?;
                }
                if let PatternKind::Splat(element) = &pattern.kind {
                    self.splat(element, Symbol { is_uniform: true, ..symbol })
                } else {
                    Some(self.path.intern(symbol))
                }
            }
            _ => self.path.give_up(),
        }
    }

    fn splat(&mut self, element: &'p Pattern, mut symbol: Symbol) -> Option<Value> {
        match &element.kind {
            PatternKind::Bind(variable, _) => {
                let is_single = symbol.ty.shape()?.is_empty();
                let ty = if is_single { symbol.ty } else { Type::tensor(&[], symbol.ty.element()) };
                self.variables[*variable] = self.path.intern(Symbol { ty, ..symbol });
            }
            PatternKind::Equal(number) => {
                let number = self.path.value(number, &mut self.variables)?;
                let wanted = self.path.lift(&number, symbol.ty.element())?.term;
                let is_either_zero = number == Value::Int(0)
                    && !self.path.is_real
                    && self.path.format(symbol.ty)?.float().is_some();
                let equals = if is_either_zero { "fp.eq" } else { "=" };
                self.path.conditions.push(self.path.formula.call(equals, &[symbol.term, wanted]));
                symbol.term = if is_either_zero { symbol.term } else { wanted };
            }
            _ => {}
        }
        Some(self.path.intern(symbol))
    }

    /// `operands` are fewer than the pattern's in the links of a chain.
    fn op(&mut self, pattern: &'p OpPattern, operands: &'p [Pattern], matched: &Term) -> Option<Term> {
        let mut term = matched.clone();
        term.operands = match (operands, &matched.operands[..]) {
            ([earlier @ .., last], [Value::Term(link, _), value])
                if pattern.is_chain && earlier.len() > 1 =>
            {
                let link = Value::Term(self.op(pattern, earlier, link)?.into(), 0);
                [link, self.value(last, value)?].into_iter().collect()
            }
            (_, values) => {
                operands.iter().zip(values).map(|(it, value)| self.value(it, value)).collect::<Option<_>>()?
            }
        };
        let declaration = self.path.subject.library.op(term.op);
        for (declared, value) in declaration.attributes.iter().zip(&mut term.attributes) {
            let AttributeKind::Number(Scalar::Float(kind)) = declared.kind else { continue };
            let named = pattern.attributes.iter().find(|(name, _)| *name == declared.name);
            match named.map(|(_, pattern)| &pattern.kind) {
                None if pattern.rest.is_none() => {}
                Some(PatternKind::Equal(expr)) => *value = self.path.value(expr, &mut self.variables)?,
                Some(PatternKind::Bind(variable, _)) => {
                    self.floats += 1;
                    let stored =
                        self.path.unknown(&format!("a{}", self.floats), Type::float(kind), Kind::Plain)?;
                    *value = self.path.plain(stored)?;
                    self.variables[*variable] = value.clone();
                }
                _ => return self.path.give_up(),
            }
        }
        Some(term)
    }
}
