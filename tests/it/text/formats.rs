//! The formats of a user's dialect.

use isomer::text::{self, ParseOptions, PrintOptions};
use isomer_lang::{SourceFile, compile};

const RULES: &str = r##"
let Mode = spelled("#toy.mode<{}>");

op toy.mix(lhs, rhs, weight?) {mode: Mode = "plain", side: enum(i32, ["left", "right"]), fast: unit} -> (mixed):
  format "$side $rhs `into` $lhs (`by` $weight^)? (`mode` `` $mode^)? (`fast` $fast^)? attr-dict `:` type($lhs)
    where $weight = element($lhs), _ = $lhs";

op toy.try(..values) -> ():
  regions [body], successors [..targets], format "$targets `(` $values `:` type($values) `)` $body attr-dict";
"##;

#[test]
fn a_format_is_followed_both_ways() {
    let program = compile(vec![vec![SourceFile::new("toy/ops.rules", RULES)]]).unwrap();
    let catalog = Some(&program.catalog);
    let source = "\
func.func @f(%arg0: tensor<2xf32>, %arg1: f32) {
    %mixed = toy.mix left %arg0 into %arg0 : tensor<2xf32>
    %mixed_0 = toy.mix right %mixed into %arg0 by %arg1 mode<soft, wide> fast {a.b} : tensor<2xf32>
    toy.try ^bb1, ^bb1(%arg1 : f32) {
    }
";
    let source = format!("module {{\n  {source}  ^bb1:  // 2 preds: ^bb0, ^bb0\n    return\n  }}\n}}\n");
    let module =
        text::parse_with(&source, "toy.mlir", &ParseOptions { catalog, ..ParseOptions::default() }).unwrap();
    assert_eq!(text::print(&module, &PrintOptions { catalog, ..PrintOptions::default() }), source);

    let generic =
        r#""toy.mix"(%arg0, %0, %arg1) <{fast, mode = #toy.mode<soft, wide>, side = 1 : i32}> {a.b}"#;
    assert!(text::print(&module, &PrintOptions::default()).contains(generic));
    assert!(text::parse(&source, "toy.mlir").unwrap_err().message.contains("--mlir-print-op-generic"));
}

#[test]
fn a_short_spelling_is_used_only_if_it_reads_back() {
    let rules = r##"
        type !toy.ptr {space: i32};
        attribute #toy.step {size: i32};
        op toy.use(a, b) {mode: spelled("#toy.mode<{}>"), steps: [#toy.step]} -> ():
          format "$a $b $mode $steps attr-dict `:` type($a, `!toy.ptr`) `,` type($b, `!toy.ref`)";
    "##;
    let program = compile(vec![vec![SourceFile::new("toy/ops.rules", rules)]]).unwrap();
    let catalog = Some(&program.catalog);
    let reprint = |source: &str, generic| {
        let module = text::parse_with(source, "toy.mlir", &ParseOptions { catalog, ..Default::default() });
        text::print(&module.unwrap(), &PrintOptions { catalog, generic, ..Default::default() })
    };
    let usual = r#"%0:2 = "t.source"() : () -> (!toy.ptr<space = 1>, !toy.ref<far>)
        "toy.use"(%0#0, %0#1) <{mode = #toy.mode<soft>, steps = [#toy.step<size = 2>]}>
          : (!toy.ptr<space = 1>, !toy.ref<far>) -> ()"#;
    assert!(reprint(usual, false).contains("<soft> [<size = 2>] : <space = 1>, <far>"));
    for (part, odd) in [
        ("soft", "a//b"),
        (".step<size = 2>", "<step <size = 2> // c\n>"),
        ("far", "a//b"),
        ("space", "unknown"),
    ] {
        let source = usual.replace(part, odd);
        assert_eq!(reprint(&reprint(&source, false), true), reprint(&source, true));
    }
}

#[test]
fn a_format_that_would_lose_something_is_refused() {
    let formats = [
        "$y attr-dict",
        "$x `:` type($x) where _ = $x",
        "attr-dict `:` type($x) where _ = $x",
        "$x $x attr-dict `:` type($x) where _ = $x",
        "$x attr-dict `:` type($x)",
        "$x attr-dict where $x = $result, $result = $x",
        "(`of` $x^)? attr-dict `:` type($x) where _ = $x",
        "$x (`n` $n)? attr-dict `:` type($x) where _ = $x",
        "$x `two words` attr-dict",
        "$x struct($n) attr-dict",
        "$x oilist(`a` $n | `a`) attr-dict",
        "$x oilist($n) attr-dict",
        "$x prop-dict attr-dict prop-dict",
        "$x list($n) attr-dict",
        "$x attr-dict type(operands, `!toy.ptr`)",
    ];
    let ops = formats
        .iter()
        .zip('a'..)
        .map(|(format, name)| format!("op toy.{name}(x) {{n: i64 = 0}}: format \"{format}\";\n"));
    let errors = compile(vec![vec![SourceFile::new("toy/ops.rules", &String::from_iter(ops))]]).unwrap_err();
    insta::with_settings!({snapshot_path => "../../text", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("format_errors", errors.to_string());
    });
}
