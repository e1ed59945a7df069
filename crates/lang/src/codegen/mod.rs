//! A checked program as Rust.
//!
//! The code expects `runtime` to name isomer's run-time support, and a function for each `extern fn` outside the
//! prelude. Users' text enters it only as literals, and as identifiers made of letters, digits and `_`.

mod expr;
mod matcher;

use std::collections::HashSet;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::Program;
use crate::catalog::{FunctionId, Op, OpId};
use crate::program::{Body, Function, Variable};

/// The source of a module whose `CODE` holds the matchers and functions of the last layer of `program`.
pub fn generate(program: &Program) -> Result<String, syn::Error> {
    let mut taken = Identifiers::default();
    let op_name = |op: &Op| taken.fresh(&format!("OP_{}", op.name.to_uppercase()));
    let ops = program.catalog.ops.iter().map(op_name).collect();
    let functions = program.functions.iter().map(|it| taken.fresh(&format!("fn_{}", it.name))).collect();
    let names = Names { program, ops, functions };
    let op_ids = names.ops.iter().zip(0..).map(|(name, id)| {
        let id = Literal::u32_unsuffixed(id);
        quote!(const #name: u32 = #id;)
    });

    // Clauses have a dot in their name. The engine calls them with a slice; other functions are called directly.
    let is_clause = |function: &Function| function.name.contains('.');
    let is_new = |function: &Function| function.span.file >= program.first_new_file;
    let numbered = || program.functions.iter().enumerate();
    let functions = numbered().filter(|(_, function)| is_new(function) || !is_clause(function)).filter_map(
        |(id, function)| Some(names.function(id, function, function.body.as_ref()?, is_clause(function))),
    );
    let clauses =
        numbered().filter(|(_, function)| is_new(function) && is_clause(function)).map(|(id, _)| {
            let (name, id) = (&names.functions[id], Literal::usize_unsuffixed(id));
            quote!((#id, #name))
        });
    let natives =
        program.functions.iter().filter(|function| is_new(function) && function.body.is_none()).map(native);

    let first_rule = program.layers.last().map_or(0, |layer| layer.start);
    let first = program.catalog.directions.partition_point(|direction| direction.rule < first_rule);
    let rules =
        program.catalog.directions[first..].iter().map(|direction| &program.catalog.rules[direction.rule]);
    let matcher_names: Vec<Ident> =
        rules.clone().map(|rule| taken.fresh(&format!("match_{}", rule.name))).collect();
    let matchers =
        rules.zip(&program.rewrites[first..]).zip(&matcher_names).map(|((rule, rewrite), name)| {
            let comment = doc_comment(&format!("{}\n\n{}:{}", rule.comment, rule.file, rule.line));
            let body = matcher::matcher(&Scope::new(&names, &rewrite.body.variables), rewrite);
            quote! {
                #comment
                fn #name(library: &Library, graph: &Matcher, node0: Node) -> Option<()> { #body }
            }
        });

    let places = program.functions.iter().map(|function| {
        let [file, start] = [function.span.file, function.span.start].map(Literal::usize_unsuffixed);
        quote!((#file, #start))
    });
    let file = quote! {
        use runtime::{Code, Conversion, Intrinsic, Item, Library, Matcher, Node, Plain, Value, builtins, operators, require};

        pub static CODE: Code = Code {
            clauses: &[#(#clauses),*],
            matchers: &[#(#matcher_names),*],
            natives: &[#(#natives),*],
            functions: &[#(#places),*],
        };

        #(#op_ids)*
        #(#matchers)*
        #(#functions)*
    };
    // rustdoc would run a code block in a doc comment as a test.
    let text = prettyplease::unparse(&syn::parse2(file)?);
    let plain =
        |line: &str| line.strip_prefix("///").map_or(line.to_owned(), |comment| format!("//{comment}"));
    Ok(text.split_inclusive('\n').map(plain).collect())
}

/// An `extern fn` by its name, for loaded rules to call.
fn native(function: &Function) -> TokenStream {
    let (name, given) = (&function.name, Identifiers::default().fresh(&function.name));
    let arguments = (0..function.parameters.len()).map(Literal::usize_unsuffixed);
    quote!((#name, |arguments| super::#given(#(arguments.get(#arguments)?),*)))
}

struct Names<'a> {
    program: &'a Program,
    ops: Vec<Ident>,
    functions: Vec<Ident>,
}

impl Names<'_> {
    fn function(&self, id: FunctionId, function: &Function, body: &Body, takes_slice: bool) -> TokenStream {
        let scope = Scope::new(self, &body.variables);
        let (name, comment) = (&self.functions[id], doc_comment(&function.comment));
        let parameters = &scope.variables[..function.parameters.len()];
        let (steps, value) = (scope.steps(&body.steps), scope.owned(&body.value));
        if takes_slice {
            quote! {
                fn #name(library: &Library, arguments: &[&Value]) -> Option<Value> {
                    let &[#(#parameters),*] = arguments else { return None };
                    Some(#value)
                }
            }
        } else {
            quote! {
                #comment
                fn #name(library: &Library, #(#parameters: &Value),*) -> Option<Value> { #steps Some(#value) }
            }
        }
    }
}

/// The identifiers inside one function. Every variable is a `&Value`.
struct Scope<'a> {
    names: &'a Names<'a>,
    variables: Vec<Ident>,
}

impl<'a> Scope<'a> {
    fn new(names: &'a Names<'a>, variables: &[Variable]) -> Self {
        let mut taken =
            Identifiers(["library", "graph", "arguments", "require", "items"].map(String::from).into());
        let fresh = |variable: &Variable| {
            let name = variable.name.to_lowercase();
            let is_reserved =
                ["node", "group", "fn_", "match_"].iter().any(|prefix| name.starts_with(prefix));
            taken.fresh(&if is_reserved { format!("the_{name}") } else { name })
        };
        Self { names, variables: variables.iter().map(fresh).collect() }
    }

    fn op(&self, id: OpId) -> &Ident {
        &self.names.ops[id as usize]
    }
}

#[derive(Default)]
struct Identifiers(HashSet<String>);

impl Identifiers {
    fn fresh(&mut self, wish: &str) -> Ident {
        let mut name: String =
            wish.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name.insert(0, 'v');
        }
        while name == "gen" || syn::parse_str::<Ident>(&name).is_err() || !self.0.insert(name.clone()) {
            name.push('_');
        }
        format_ident!("{name}")
    }
}

/// Control characters and the marks that reorder text would not compile, or not read as they run.
fn doc_comment(text: &str) -> TokenStream {
    let is_plain =
        |c: &char| !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let lines =
        text.trim().lines().map(|line| format!(" {}", line.chars().filter(is_plain).collect::<String>()));
    quote!(#(#[doc = #lines])*)
}
