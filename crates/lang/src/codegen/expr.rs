//! Expressions as Rust. Failure is `?` on an `Option`.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Identifiers, Scope};
use crate::Type;
use crate::catalog::Literal;
use crate::program::{Build, Expr, ExprKind, Operator, Step};

impl Scope<'_> {
    pub fn steps(&self, steps: &[Step]) -> TokenStream {
        let step = |step: &Step| match step {
            Step::If(condition) => self.require(condition),
            Step::Let(variable, value) => {
                let (variable, value) = (&self.variables[*variable], self.borrowed(value));
                quote!(let #variable: &Value = #value;)
            }
        };
        steps.iter().map(step).collect()
    }

    pub fn require(&self, condition: &Expr) -> TokenStream {
        let condition = self.truth(condition);
        quote!(require(#condition)?;)
    }

    /// The expression as a `bool`.
    fn truth(&self, expr: &Expr) -> TokenStream {
        if let Some((a, b)) = expr.conjuncts() {
            let (a, b) = (self.truth(a), self.truth(b));
            return quote!(#a && #b);
        }
        match &expr.kind {
            ExprKind::If(a, yes, b) if yes.is_truth(true) => {
                let (a, b) = (self.truth(a), self.truth(b));
                quote!((#a || #b))
            }
            ExprKind::Operator(Operator::Not, operands) if operands[0].ty == Type::Bool => {
                let operand = self.truth(&operands[0]);
                quote!(!(#operand))
            }
            _ => self.truth_without_list(expr).unwrap_or_else(|| {
                let value = self.borrowed(expr);
                quote!(Value::bool(#value)?)
            }),
        }
    }

    /// The same for a test of a list that is written in its place, which then need not be allocated.
    fn truth_without_list(&self, expr: &Expr) -> Option<TokenStream> {
        match (&expr.kind, self.names.program.builtin(expr)) {
            (ExprKind::Operator(Operator::Contains, operands), _) => {
                let ExprKind::List(items) = &operands[0].kind else { return None };
                let (items, item) = (items.iter().map(|item| self.owned(item)), self.borrowed(&operands[1]));
                Some(quote!(operators::is_among(&[#(#items),*], #item)?))
            }
            (ExprKind::Operator(Operator::Eq, operands), _) => {
                let (a, b) = (self.shaped(&operands[0])?, self.shaped(&operands[1])?);
                Some(quote!(operators::have_one_shape(#a, #b)?))
            }
            (ExprKind::Call(_, arguments), Some(name @ ("all" | "any"))) => {
                let ExprKind::Comprehension { item, variable, list, filter } = &arguments[0].kind else {
                    return None;
                };
                let (kept, variable) =
                    (self.kept(self.truth(item), filter.as_deref()), &self.variables[*variable]);
                let (list, is_any) = (self.borrowed(list), name == "any");
                Some(quote!((runtime::has_truth(#list, #is_any, &mut |#variable| Some(#kept))? == #is_any)))
            }
            _ => None,
        }
    }

    /// The `x` of `shape(x)`, as a `&Value`.
    fn shaped(&self, expr: &Expr) -> Option<TokenStream> {
        let (ExprKind::Call(_, x), Some("shape")) = (&expr.kind, self.names.program.builtin(expr)) else {
            return None;
        };
        Some(self.borrowed(&x[0]))
    }

    /// An item of a comprehension, as an `Option`.
    fn kept(&self, item: TokenStream, filter: Option<&Expr>) -> TokenStream {
        match filter.map(|filter| self.truth(filter)) {
            Some(filter) => quote!(if #filter { Some(#item) } else { None }),
            None => quote!(Some(#item)),
        }
    }

    /// The expression as a `&Value`.
    pub fn borrowed(&self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Variable(variable) => self.variables[*variable].to_token_stream(),
            ExprKind::Operator(Operator::Index, operands) if let ExprKind::Variable(_) = operands[0].kind => {
                let (list, place) = (self.borrowed(&operands[0]), self.borrowed(&operands[1]));
                quote!(operators::item(#list, #place)?)
            }
            kind => {
                let value = self.owned(expr);
                // Such a value owns nothing, which the Rust compiler cannot tell.
                let is_plain = matches!(
                    expr.ty,
                    Type::Bool | Type::Int | Type::Float | Type::Str | Type::Type | Type::Op(_)
                );
                if is_plain && !matches!(kind, ExprKind::Literal(_) | ExprKind::Op(_)) {
                    quote!(&Plain::new(#value))
                } else {
                    quote!(&#value)
                }
            }
        }
    }

    /// The expression as a `Value`.
    pub fn owned(&self, expr: &Expr) -> TokenStream {
        if let Some(truth) = self.truth_without_list(expr) {
            return quote!(Value::Bool(#truth));
        }
        match &expr.kind {
            ExprKind::Operator(Operator::Index, operands) if let Some(x) = self.shaped(&operands[0]) => {
                let axis = self.borrowed(&operands[1]);
                quote!(operators::extent(#x, #axis)?)
            }
            ExprKind::Literal(value) => literal(value),
            ExprKind::ElementType(place) => quote!(Value::Type(library.element_type(#place))),
            ExprKind::Op(op) => {
                let op = self.op(*op);
                quote!(Value::Op(#op))
            }
            ExprKind::Variable(variable) => {
                let variable = &self.variables[*variable];
                quote!(#variable.clone())
            }
            ExprKind::Fail => quote!(None::<Value>?),
            ExprKind::List(items) => list(items.iter().map(|item| self.owned(item))),
            ExprKind::Comprehension { item, variable, list, filter } => {
                let (kept, variable, list) = (
                    self.kept(self.owned(item), filter.as_deref()),
                    &self.variables[*variable],
                    self.borrowed(list),
                );
                quote!(runtime::comprehend(#list, &mut |#variable| Some(#kept))?)
            }
            ExprKind::Call(id, arguments) => {
                let function = &self.names.program.functions[*id];
                let arguments = arguments.iter().map(|argument| self.borrowed(argument));
                let (generated, given) =
                    (&self.names.functions[*id], Identifiers::default().fresh(&function.name));
                match function.body {
                    Some(_) => quote!(#generated(library, #(#arguments),*)?),
                    None if function.is_builtin() => {
                        let name = format_ident!("{}", function.name);
                        quote!(builtins::#name(#(#arguments),*)?)
                    }
                    None => quote!(super::#given(#(#arguments),*)?),
                }
            }
            ExprKind::Operator(operator, operands) => {
                let name = format_ident!("{}", operator.name());
                let operands = operands.iter().map(|operand| self.borrowed(operand));
                quote!(operators::#name(#(#operands),*)?)
            }
            ExprKind::If(condition, yes, no) => {
                let (condition, yes, no) = (self.truth(condition), self.owned(yes), self.owned(no));
                quote!(if #condition { #yes } else { #no })
            }
            ExprKind::Otherwise(first, second) => {
                let (first, second) = (self.owned(first), self.owned(second));
                quote!(runtime::otherwise(|| Some(#first), || Some(#second))?)
            }
            ExprKind::Let(variable, value, body) => {
                let (variable, value, body) =
                    (&self.variables[*variable], self.borrowed(value), self.owned(body));
                quote!(({ let #variable: &Value = #value; #body }))
            }
            ExprKind::Intrinsic(intrinsic, parts) => {
                let (intrinsic, parts) =
                    (format_ident!("{}", format!("{intrinsic:?}")), parts.iter().map(|it| self.owned(it)));
                quote!(library.intrinsic(Intrinsic::#intrinsic, &[#(#parts),*])?)
            }
            ExprKind::Build(build) => self.build(build),
            ExprKind::Convert(conversion, declared, inner) => {
                let (conversion, inner) =
                    (format_ident!("{}", format!("{conversion:?}")), self.borrowed(inner));
                quote!(library.convert(Conversion::#conversion, #declared, #inner)?)
            }
        }
    }

    fn build(&self, build: &Build) -> TokenStream {
        let optional = |expr: &Option<Expr>| match expr.as_ref().map(|expr| self.borrowed(expr)) {
            Some(value) => quote!(Some(#value)),
            None => quote!(None),
        };
        let (op, operands) = (self.borrowed(&build.op), self.borrowed(&build.operands));
        let attributes = build.attributes.iter().map(|(name, value)| {
            let value = self.owned(value);
            quote!((#name, #value))
        });
        let (rest, result_type) = (optional(&build.rest), optional(&build.result_type));
        quote!(library.build(#op, #operands, &[#(#attributes),*], #rest, #result_type)?)
    }
}

fn list(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote!(runtime::list([#(#items),*]))
}

fn literal(value: &Literal) -> TokenStream {
    match value {
        Literal::None => quote!(Value::None),
        Literal::Bool(truth) => quote!(Value::Bool(#truth)),
        Literal::Int(number) => {
            let number = Token::i64_unsuffixed(*number);
            quote!(Value::Int(#number))
        }
        Literal::Float(f64::INFINITY) => quote!(Value::from(f64::INFINITY)),
        Literal::Float(f64::NEG_INFINITY) => quote!(Value::from(f64::NEG_INFINITY)),
        Literal::Float(number) => quote!(Value::from(#number)),
        Literal::Str(text) => quote!(Value::Str(#text)),
        Literal::List(items) => list(items.iter().map(literal)),
    }
}
