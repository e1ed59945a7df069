//! MLIR text: round trips, diagnostics and limits.

mod dominance;
mod formats;
mod limits;
mod properties;
mod sdy;

use std::fmt::Write;

use isomer::ir::{self, Error, Module};
use isomer::text::{self, ParseOptions, PrintOptions};

const GENERIC: PrintOptions =
    PrintOptions { generic: true, debug_info: false, catalog: None, inference: None };
const DEBUG: PrintOptions = PrintOptions { generic: false, debug_info: true, catalog: None, inference: None };

fn read(source: &str) -> Result<Module, Error> {
    let module = text::parse(source, "in.mlir")?;
    ir::verify(&module).map(|()| module)
}

fn reprint(source: &str, options: &PrintOptions) -> String {
    text::print(&read(source).unwrap_or_else(|error| panic!("{error}\n{source}")), options)
}

fn custom(source: &str) -> String {
    reprint(source, &PrintOptions::default())
}

/// The files are as MLIR and LiteRT print them; `conformance/check_syntax.py` holds them to that.
#[test]
fn real_output_is_a_fixed_point() {
    insta::glob!("../../text", "{mlir,litert}/*.mlir", |path| {
        let source = std::fs::read_to_string(path).unwrap();
        let printed = custom(&source);
        itertools::assert_equal(printed.trim_end().lines(), source.trim_end().lines());
        assert_eq!(custom(&reprint(&source, &GENERIC)), printed);
        let located = reprint(&source, &DEBUG);
        assert_eq!(reprint(&located, &DEBUG), located);

        let as_saved = format!("\u{feff}{}", source.trim_end().replace('\n', "\r\n"));
        assert_eq!(custom(&as_saved), printed);
    });
}

#[test]
fn a_comment_inside_an_attribute_hides_nothing() {
    let source = |note: &str| {
        format!(
            r#"%0 = "t.source"() {{a = distinct[0]<[{note}"//"]>, b = dense<[{note}"x"]> : tensor<1x!t.text>}} : () -> f32
               %1 = arith.negf %0 fastmath<nnan{note}> : f32"#
        )
    };
    for line_end in ["\n", "\r\n", "\r"] {
        let printed = custom(&source(&format!(" // \" > {line_end}")));
        assert!(
            printed.contains(r#"distinct[0]<[ "//"]>"#) && printed.contains("fastmath<nnan>"),
            "{printed}"
        );
        assert_eq!(custom(&printed), printed);
    }
}

/// Each part of a file, followed by what is printed for it or by its error.
#[test]
fn snapshots() {
    insta::glob!("../../text", "*.mlir", |path| {
        let (mut report, mut line_offset) = (String::new(), 0);
        for part in std::fs::read_to_string(path).unwrap().split("// -----\n") {
            let options = ParseOptions { line_offset, ..ParseOptions::default() };
            let module =
                text::parse_with(part, "in.mlir", &options).and_then(|it| ir::verify(&it).map(|()| it));
            let options = PrintOptions { debug_info: part.contains("loc("), ..PrintOptions::default() };
            let outcome = module.map_or_else(|error| format!("{error}\n"), |it| text::print(&it, &options));
            writeln!(report, "{part}==> {outcome}").unwrap();
            line_offset += part.lines().count() as u32 + 1;
        }
        insta::with_settings!({
            snapshot_path => "../../text", prepend_module_to_snapshot => false, snapshot_suffix => "", omit_expression => true,
        }, {
            insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), report);
        });
    });
}

#[test]
fn inherent_attributes_become_properties_except_in_tfl() {
    let module = read(
        r#"%0 = "arith.constant"() {value = dense<1.0> : tensor<f32>, a.b} : () -> tensor<f32>
           %1 = tfl.add %0, %0 {fused_activation_function = "NONE"} : tensor<f32>"#,
    )
    .unwrap();
    let counts = module[module.body()]
        .ops()
        .iter()
        .map(|&op| (module[op].properties.entries().len(), module[op].attributes.entries().len()));
    assert_eq!(Vec::from_iter(counts), [(1, 1), (0, 1)]);
}

#[test]
fn a_property_that_is_not_declared_does_not_become_discardable() {
    let op = r#""arith.xori"(%0, %0) <{novel}> : (i8, i8) -> i8"#;
    assert!(custom(&format!("%0 = ub.poison : i8 {op}")).contains(op));
}

#[test]
fn spellings_of_one_type_are_equal() {
    let map = |results| format!("memref<4x4xf32, affine_map<(i, j)[n] -> ({results})>>");
    for (first, second) in [
        (map("4 * i + (n), j * 1"), map("i*4+n+0, j")),
        ("memref<4xf32, affine_map<(i) -> (i)>, 0>".into(), "memref<4xf32>".into()),
        ("memref<4xf32, strided<[1],offset:0>>".into(), "memref<4xf32, strided<[1]>>".into()),
        ("!quant.uniform<i8<-128:127>:f32, 0.5:0>".into(), "!quant.uniform<i8:f32,5.0e-1>".into()),
    ] {
        assert_eq!(text::parse_type(&first), text::parse_type(&second));
        assert!(text::parse_type(&first).is_ok());
    }
    assert_ne!(text::parse_type(&map("i - (j - n), j")), text::parse_type(&map("i - j - n, j")));

    let used_as = |ty| read(&format!(r#"%0 = "a.b"() : () -> !a.t<x y, "p q"> "a.c"(%0) : ({ty}) -> ()"#));
    assert!(used_as(r#"!a.t< x  y,"p q" >"#).is_ok());
    assert!(used_as(r#"!a.t<xy, "p q">"#).is_err());
    assert!(used_as(r#"!a.t<x y, "p  q">"#).is_err());
}
