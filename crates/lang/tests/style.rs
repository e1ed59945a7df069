//! The formatter: its style, and that it changes nothing else.

use std::fs;
use std::path::Path;

use isomer_lang::{SourceFile, compile, read_files, reformat, rule_files};

const SAMPLE: &str = include_str!("cases/style.txt");

#[track_caller]
fn formatted(text: &str) -> String {
    reformat("case.rules", text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Every rule file of the repository that has no syntax error on purpose.
fn texts() -> Vec<String> {
    let folders = ["rules", "examples", "tests", "crates/lang"].map(|it| Path::new("../..").join(it));
    let paths = folders.iter().flat_map(|folder| rule_files(folder).unwrap());
    let sound = paths.filter(|path| !path.ends_with("syntax_errors.rules"));
    sound.map(|path| fs::read_to_string(path).unwrap()).chain([SAMPLE.into()]).collect()
}

/// Puts what `gap` gives in the place of each space outside strings and comments.
fn respaced(text: &str, mut gap: impl FnMut() -> String) -> String {
    let (mut result, mut in_string, mut in_type) = (String::new(), false, false);
    for line in text.split_inclusive('\n') {
        let (mut previous, margin) = (' ', line.len() - line.trim_start().len());
        for (at, next) in line.char_indices() {
            if !in_string && line[at..].starts_with("//") {
                result += &line[at..];
                break;
            }
            in_string ^= next == '"' && previous != '\\';
            in_type = (in_type || next == '<' && previous.is_alphanumeric()) && next != '\n';
            let is_gap =
                next == ' ' && at > margin && line[at + 1..].starts_with(|it: char| it != '/' && it > ' ');
            if is_gap && !in_string && !in_type {
                result += &gap()
            } else {
                result.push(next)
            }
            previous = next;
        }
    }
    result
}

fn comment_words(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| line.split_once("//"))
        .flat_map(|it| it.1.trim_start_matches('/').split_whitespace())
        .collect()
}

#[test]
fn the_style() {
    insta::with_settings!({snapshot_path => "cases", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("style", formatted(SAMPLE));
    });
}

#[test]
fn every_file_has_one_form_however_it_is_spaced() {
    let mut gaps = ["\n", "  ", "\t", " ", " \n   ", " ", "\u{c}"].into_iter().cycle();
    for text in texts() {
        let once = formatted(&text);
        assert_eq!(formatted(&once), once);
        assert_eq!(formatted(&respaced(&text, || gaps.next().unwrap().into())), once);
        assert_eq!(comment_words(&once), comment_words(&text));
        for line in once.lines().filter(|line| line.chars().count() > 120) {
            assert!(line.trim_start().starts_with('"'), "{line}");
        }
    }
}

#[test]
fn a_comment_may_stand_anywhere() {
    let mut count = 0;
    for text in texts().iter().step_by(4).map(|it| &**it).chain([SAMPLE; 7]) {
        let text = respaced(text, || {
            count += 1;
            match count % 11 {
                0 => format!(" // trails {count}\n"),
                4 => format!("\n// alone {count}\n"),
                _ => " ".into(),
            }
        });
        let once = formatted(&text);
        assert_eq!(comment_words(&once), comment_words(&text));
        assert_eq!(formatted(&once), once);
    }
}

#[test]
fn the_shipped_rules_compile_to_the_same_program() {
    let program = |change: fn(&str) -> String| {
        let files = read_files(&["../../rules"]).unwrap();
        let files = files.iter().map(|file| SourceFile::new(&file.absolute, &change(&file.text)));
        let mut program = compile(vec![files.collect()]).unwrap();
        for rule in &mut program.catalog.rules {
            (rule.line, rule.comment) = (0, rule.comment.replace('\n', " "));
        }
        for limit in program.catalog.targets.iter_mut().flat_map(|target| &mut *target.limits) {
            (limit.place, limit.text) = Default::default();
        }
        let comments = program.functions.iter_mut().map(|function| &mut function.comment);
        comments.for_each(|comment| *comment = comment.replace('\n', " "));
        let all = format!("{:?}", (program.catalog, program.functions, program.rewrites));
        all.split("Span {").map(|part| part.split_once('}').unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    let (after, before) = (program(formatted), program(str::to_owned));
    assert_eq!(after.len(), before.len());
    for (after, before) in after.concat().split(", ").zip(before.concat().split(", ")) {
        assert_eq!(after, before);
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_stay() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(formatted(&saved(SAMPLE.trim_end())), saved(&formatted(SAMPLE)));
    assert_eq!(formatted("// a\rop t.f(x);\r"), "// a\nop t.f(x);\n");
    assert_eq!(formatted(" \n\n"), "");
}

#[test]
fn damaged_and_extreme_files_never_panic() {
    let words: Vec<&str> = SAMPLE.split_inclusive([' ', '(', ')', ',', '[', ']', '{', '}']).collect();
    let damaged = (0..words.len()).map(|place| [&words[..place], &words[place + 1..]].concat().concat());
    let results: Vec<String> = damaged.filter_map(|text| reformat("a", &text).ok()).collect();
    assert!(results.len() > 20);
    results.iter().for_each(|once| assert_eq!(formatted(once), *once));
    for (open, close, depth) in [("(", ")", 900), ("-", "", 1900), ("1 + ", "", 900), ("f(", ")", 400)] {
        let once = formatted(&format!("fn f() -> int => {}1{};", open.repeat(depth), close.repeat(depth)));
        assert_eq!(formatted(&once), once);
    }
}

#[test]
fn the_prelude_is_formatted() {
    let prelude = include_str!("../src/prelude.rules");
    assert_eq!(formatted(prelude), prelude);
}

#[test]
fn a_semicolon_in_a_format_does_not_end_the_item() {
    let text = "op t.a(x): format \"$x ; attr-dict\";\nop t.b(x);\n";
    assert_eq!(formatted(text), text);
}
