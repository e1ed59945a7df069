//! Warnings about rule files that compile, but probably not to what was meant.

mod demands;
mod duplicates;
mod growth;
mod never;
mod overlap;
mod terms;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use crate::catalog::{OpId, Rule, RuleKind};
use crate::program::{Body, Expr, ExprKind, Operator, Rewrite};
use crate::{Diagnostic, Program, Span, Type};

/// How many ops of a pattern are tried in both orders.
const SWAPPED_OPS: u32 = 3;

/// The warnings about the last layer of `program`, in source order.
pub fn lint(program: &Program) -> Vec<Diagnostic> {
    lint_where(program, |_| true)
}

/// The same, but a rule may be passed over unless it is in a wanted file.
pub(crate) fn lint_where(program: &Program, is_wanted: impl Fn(usize) -> bool) -> Vec<Diagnostic> {
    let mut warnings = unused_variables(program);
    warnings.extend(redeclared_ops(program));
    warnings.extend_from_slice(&program.ignored);
    let parts = bodies(program).flat_map(Body::expressions).flat_map(Expr::descendants);
    warnings.extend(parts.filter_map(power_by_xor));

    let catalog = &program.catalog;
    let swaps = catalog.directions.iter().filter(|it| catalog.rules[it.rule].kind == RuleKind::Swap);
    let commutative = &swaps.flat_map(|swap| &swap.roots).copied().collect();
    let places = catalog.directions.iter().map(|direction| direction.rule);
    let direction =
        |(place, rewrite)| Direction { program, commutative, place, rule: &catalog.rules[place], rewrite };
    let mut directions: Vec<Direction> = places.zip(&program.rewrites).map(direction).collect();
    // Only rules with a root in common can repeat or overlap each other.
    let is_asked = |it: &Direction| it.is_new() && is_wanted(it.rewrite.span.file);
    let roots: HashSet<OpId> =
        directions.iter().filter(|it| is_asked(it)).flat_map(Direction::roots).copied().collect();
    let normalizers = overlap::Normalizers::of(&directions);
    directions.retain(|it| it.roots().iter().any(|root| roots.contains(root)));
    warnings.extend(duplicates::find(&directions));
    for direction in directions.into_iter().filter(is_asked) {
        let never_fires = never::reason(&direction).or_else(|| normalizers.rival(direction));
        warnings.extend(never_fires.or_else(|| growth::endless(&direction)));
    }
    warnings.sort_by_key(|warning| warning.span);
    warnings.dedup();
    warnings
}

/// One direction of a rule.
#[derive(Clone, Copy)]
struct Direction<'a> {
    program: &'a Program,
    /// The ops whose operands may swap.
    commutative: &'a HashSet<OpId>,
    /// The rule's place in the catalog.
    place: usize,
    rule: &'a Rule,
    rewrite: &'a Rewrite,
}

impl<'a> Direction<'a> {
    fn roots(&self) -> &'a [OpId] {
        self.rewrite.pattern.op().map_or(&[], |root| &root.ops)
    }

    fn is_new(&self) -> bool {
        self.program.layers.last().is_some_and(|layer| layer.contains(&self.place))
    }

    fn warning(&self, span: Span, predicate: &str) -> Diagnostic {
        Diagnostic::warning(span, format!("`{}` {predicate}", self.rule.name))
    }
}

/// Those that the last layer spells out.
fn bodies(program: &Program) -> impl Iterator<Item = &Body> {
    let functions = program.functions.iter().flat_map(|function| &function.body);
    let all = functions.chain(program.rewrites.iter().map(|rewrite| &rewrite.body));
    all.filter(|body| body.value.span.file >= program.first_new_file)
}

fn unused_variables(program: &Program) -> Vec<Diagnostic> {
    // A `let` may serve only one direction of its rule.
    let mut uses: BTreeMap<(Span, &str), bool> = BTreeMap::new();
    for body in bodies(program) {
        // A repeated pattern binds each name twice, and its list comes last.
        let last: BTreeMap<_, _> =
            body.variables.iter().map(|it| ((it.span, it.name.as_str()), it)).collect();
        for (key, variable) in last {
            let is_exempt =
                variable.name.starts_with('_') || matches!(variable.ty, Type::Op(_) | Type::Attributes(..));
            *uses.entry(key).or_default() |= variable.used || is_exempt;
        }
    }
    let warning = |((span, name), _): ((Span, &str), bool)| {
        Diagnostic::warning(span, format!("`{name}` is never used"))
            .help(format!("write `_` or `_{name}` if that is meant"))
            .fix(format!("Change to `_{name}`"), span, format!("_{name}"))
    };
    uses.into_iter().filter(|(_, is_used)| !is_used).map(warning).collect()
}

fn redeclared_ops(program: &Program) -> Vec<Diagnostic> {
    let folder_and_file = |span: Span| Path::iter(&program.files[span.file].absolute).rev().take(2);
    let (mut declared, mut warnings) = (HashMap::new(), Vec::new());
    for (op, &span) in program.catalog.ops.iter().zip(&program.op_spans) {
        let Some(earlier) = declared.insert(&op.name, span) else { continue };
        let is_builtin = earlier.file < program.first_new_file;
        // An edited copy of a built-in file is meant to take its place.
        if span.file < program.first_new_file
            || (is_builtin && folder_and_file(span).eq(folder_and_file(earlier)))
        {
            continue;
        }
        let other = if is_builtin { "a built-in one" } else { "another" };
        let warning = Diagnostic::warning(span, format!("this declaration of `{}` hides {other}", op.name));
        let help = "rules about the other no longer match; import its folder to add rules about it";
        warnings.push(warning.related(earlier, "the other").help(help));
    }
    warnings
}

fn power_by_xor(expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Operator(Operator::Xor, operands) = &expr.kind else { return None };
    let integer = |expr: &Expr| Some(demands::number(expr).filter(|_| expr.ty == Type::Int)? as i64);
    let (base @ (2 | 10), exponent) = (integer(&operands[0])?, integer(&operands[1])?) else { return None };
    let warning =
        Diagnostic::warning(expr.span, format!("`^` is exclusive or, so this is {}", base ^ exponent));
    let power = format!("pow({base}, {exponent})");
    Some(warning.help(format!("a power is `{power}`")).fix(format!("Change to `{power}`"), expr.span, power))
}
