//! The command line's handling of flags, files and errors.

use std::fs;

use insta::assert_snapshot;

use crate::command::{command, fails, run, succeeds};

const SOURCE: &str =
    "func.func @main() {\n  call @f() : () -> ()\n  return\n}\nfunc.func private @f() {\n  return\n}\n";
const INLINED: &str = "module {\n  func.func @main() {\n    return\n  }\n}\n";

#[test]
fn passes_run_in_the_order_given() {
    let mark = "--mark-functions-noinline=noinline-functions=f";
    assert_eq!(succeeds(&["opt"], SOURCE), INLINED);
    assert_eq!(succeeds(&["opt", "--inline", mark], SOURCE), INLINED);
    assert!(succeeds(&["opt", mark, "--inline"], SOURCE).contains("call @f"));
    assert_eq!(
        succeeds(&["opt", mark, "--inline", "--tf-strip-noinline-attribute", "--inline"], SOURCE),
        INLINED
    );
    assert_eq!(succeeds(&["opt", "--symbol-dce"], SOURCE), succeeds(&["print"], SOURCE));
    assert!(
        fails(&["opt", "--mark-functions-noinline=f"], SOURCE).contains("expected noinline-functions=A,B")
    );
}

#[test]
fn takes_the_flags_of_mlir_opt_with_one_dash_or_two() {
    let flags = ["-", "-o", "-", "-inline", "-mlir-disable-threading", "-allow-unregistered-dialect"];
    assert_eq!(succeeds(&[&["opt"], &flags[..]].concat(), SOURCE), INLINED);
    assert!(succeeds(&["print", "-mlir-print-op-generic"], SOURCE).starts_with("\"builtin.module\"()"));
    assert!(succeeds(&["print", "--mlir-print-debuginfo"], SOURCE).contains("loc(\"<stdin>\":2:3)"));
    assert!(fails(&["opt", "--", "-inline"], "").contains("cannot read -inline"));
}

#[test]
fn describes_itself() {
    assert_eq!(succeeds(&["--version"], ""), format!("isomer {}\n", env!("CARGO_PKG_VERSION")));
    assert!(succeeds(&["opt", "--help"], "").contains("Examples:\n  isomer opt"));
    assert!(succeeds(&["completions", "bash"], "").contains("--transform-interpreter"));
}

#[test]
fn files_as_people_save_them_give_the_same_result() {
    let split = format!("{SOURCE}// -----\n// é\n{SOURCE}");
    for source in [
        split.replace('\n', "\r\n"),
        split.replace('\n', "\r"),
        format!("\u{feff}{split}"),
        split.trim_end().to_owned(),
    ] {
        assert_eq!(succeeds(&["opt", "--split-input-file"], source), format!("{INLINED}// -----\n{INLINED}"));
    }
}

#[test]
fn a_carriage_return_ends_a_comment() {
    assert_eq!(succeeds(&["opt"], format!("// A comment.\n{SOURCE}").replace('\n', "\r")), INLINED);
}

#[test]
fn errors_show_their_line() {
    let source = "\u{feff}\"é.op\"(%a) : (i8) -> ()\r\n// -----\r\n\r\nfunc.func @f() {\r\n\tcall @g() : () -> ()\r\n\treturn }";
    assert_snapshot!(fails(&["opt", "--split-input-file"], source), @r#"
    error: use of undeclared SSA value name '%a'
     --> <stdin>:1:9
      |
    1 | "é.op"(%a) : (i8) -> ()
      |        ^
    error: 'func.call' op 'g' does not reference a valid function
     --> <stdin>:5:2
      |
    5 |     call @g() : () -> ()
      |     ^
    "#);
    assert_snapshot!(fails(&["print"], "func.func @f("), @r"
    error: expected a type, found the end of the input
     --> <stdin>:1:14
      |
    1 | func.func @f(
      |              ^
    ");
    assert_snapshot!(fails(&["print"], b"module {}\n// caf\xE9"), @r"
    error: this is neither UTF-8 text nor a .tflite model
     --> <stdin>:2:7
      |
    2 | // caf�
      |       ^
    ");
}

#[test]
fn errors_show_the_location_that_an_op_records() {
    let at = |location: &str| fails(&["print"], format!("func.call @g() : () -> () loc({location})"));
    assert_snapshot!(at("\"model.py\":3:7") + &at("\"dense/MatMul\""), @r#"
    error: 'func.call' op 'g' does not reference a valid function
    --> model.py:3:7
     = note: <stdin> records this location
    error: 'func.call' op 'g' does not reference a valid function
    --> <stdin>
     = note: at "dense/MatMul"
    "#);
}

#[test]
fn an_error_in_a_line_of_megabytes_is_short() {
    let padding = "x".repeat(1 << 20);
    let message =
        fails(&["print"], format!("\"a.b\"() {{a = \"{padding}\", b = ?, c = \"{padding}\"}} : () -> ()"));
    assert!(message.len() < 1000 && message.contains("b = ?"), "{message}");
    assert!(message.contains(&format!("<stdin>:1:{}", padding.len() + 22)), "{message}");
}

#[test]
fn other_formats_are_named() {
    let cases: [(&[u8], &str); 7] = [
        (b"ML\xEFR\x0D", "is MLIR bytecode"),
        (b"\x08\x09\x12\x07pytorch", "is an ONNX model"),
        (b"\x89HDF\r\n", "Keras"),
        (b"PK\x03\x04", "is a zip archive"),
        (b"\x40\0\0\0\0\0\0\0{\"w\"", "safetensors"),
        (b"\xFD7zXZ\0", "is compressed"),
        (b"\xFF\xFEm\0", "is UTF-16"),
    ];
    for (bytes, name) in cases {
        let message = fails(&["opt"], bytes);
        assert!(message.contains(name) && message.contains("help:"), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("saved_model.pb"), "").unwrap();
    assert!(fails(&["opt", folder.path().to_str().unwrap()], "").contains("from_saved_model"));
}

#[test]
fn diagnostics_are_held_against_expectations() {
    let flags = ["opt", "--split-input-file", "--verify-diagnostics"];
    let bad = "func.call @g() : () -> ()";
    let met = [
        format!("{bad} // expected-error {{{{valid function}}}}"),
        format!("// expected-error@+2 {{{{'g'}}}}\n\n{bad}"),
        format!("// expected-error @below {{{{'g'}}}}\n{bad}"),
        format!("{bad}\n// expected-error @above {{{{'g'}}}}"),
        SOURCE.to_owned(),
    ];
    assert_eq!(succeeds(&flags, met.join("\n// -----\n")), "// -----\n".repeat(4) + INLINED);
    let missed = [
        (bad.to_owned(), "unexpected error: 'func.call'"),
        (format!("{bad} // expected-error {{{{other}}}}"), "expected error \"other\" was not produced"),
        (format!("{bad} // expected-error @+1 {{{{'g'}}}}"), "expected error \"'g'\" was not produced"),
        (format!("{bad} // expected-note {{{{'g'}}}}"), "expected note \"'g'\" was not produced"),
        ("// expected-error @-1 {{x}}".to_owned(), "points at no line"),
        ("// expected-error-re {{{{.*}}}}".to_owned(), "regular expressions are not supported"),
    ];
    for (source, complaint) in missed {
        assert!(fails(&flags, &source).contains(complaint), "{source}");
    }
}

#[test]
fn a_file_is_replaced_only_on_success() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my modèle.mlir");
    let path = file.to_str().unwrap();
    fs::write(&file, SOURCE).unwrap();
    fails(&["opt", path, "-o", path, "--inline", "--transform-interpreter"], "");
    assert_eq!(fs::read_to_string(&file).unwrap(), SOURCE);
    assert_eq!(succeeds(&["opt", path, "-o", path], ""), "");
    assert_eq!(fs::read_to_string(&file).unwrap(), INLINED);
    assert!(fails(&["opt", path, "-o", &format!("{path}.d/out.mlir")], "").contains("cannot write"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = run(command(&["print"]).stdout(writer), SOURCE);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    symlink("target", &link).unwrap();
    succeeds(&["print", "-o", link.to_str().unwrap()], SOURCE);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    succeeds(&["opt", "-o", link.to_str().unwrap()], SOURCE);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), INLINED);
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn open_descriptors_are_written_in_place() {
    let log = tempfile::NamedTempFile::new().unwrap();
    for path in ["/dev/stdout", "/dev/fd/1"] {
        assert_eq!(succeeds(&["opt", "-o", path], SOURCE), INLINED);
        let appended = fs::File::options().append(true).open(&log).unwrap();
        assert!(run(command(&["opt", "-o", path]).stdout(appended), SOURCE).status.success());
    }
    assert_eq!(fs::read_to_string(&log).unwrap(), INLINED.repeat(2));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place() {
    assert_eq!(succeeds(&["opt", "-o", "/dev/null"], SOURCE), "");
    assert!(fails(&["opt", "-o", "/dev/full"], SOURCE).contains("No space left"));
}

#[test]
fn loaded_declarations_bring_their_custom_forms() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("toy.rules"), r#"op toy.beep() -> (): format "`twice` attr-dict";"#)
        .unwrap();
    for command in ["opt", "print"] {
        let output = succeeds(&[command, "--rules", folder.path().to_str().unwrap()], "toy.beep twice");
        assert_eq!(output, "module {\n  toy.beep twice\n}\n");
    }
}

#[cfg(unix)]
#[test]
fn no_output_overwrites_another_file_of_the_run() {
    const RULES: &str = "import \"../more.rules\";";
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("mine")).unwrap();
    let files = [("in.mlir", SOURCE), ("mine/a.rules", RULES), ("more.rules", "// None yet.")];
    files.iter().for_each(|(name, text)| fs::write(at(name), text).unwrap());
    fs::hard_link(at("in.mlir"), at("hard")).unwrap();
    for (link, target) in [("soft", "in.mlir"), ("dangling", "new.mlir"), ("here", ".")] {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    let isomer = |line: &str| {
        let mut command = command(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&folder);
        command
    };
    for (line, victim) in [
        ("opt in.mlir --stats in.mlir", "the input"),
        ("opt in.mlir --stats mine/../in.mlir", "the input"),
        ("opt in.mlir --stats hard", "the input"),
        ("opt soft --stats in.mlir", "the input"),
        ("opt in.mlir -o new.mlir --stats ./new.mlir", "the output"),
        ("opt in.mlir -o new.mlir --stats dangling", "the output"),
        ("opt in.mlir -o here/new.mlir --stats new.mlir", "the output"),
        ("opt in.mlir --rules mine --stats mine/a.rules", "a rule file"),
        ("opt in.mlir --rules mine -o more.rules", "a rule file"),
        ("print in.mlir --rules mine -o here/mine/a.rules", "a rule file"),
        ("explain in.mlir --egraph soft", "the input"),
        ("explain in.mlir --rules mine --egraph more.rules", "a rule file"),
    ] {
        let output = run(&mut isomer(line), "");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && message.contains(&format!("would overwrite {victim}")),
            "{line}: {message}"
        );
    }
    let redirected = isomer("opt --stats in.mlir").stdin(fs::File::open(at("in.mlir")).unwrap()).output();
    assert_eq!(redirected.unwrap().status.code(), Some(1));
    files.iter().for_each(|(name, text)| assert_eq!(&fs::read_to_string(at(name)).unwrap(), text));
    assert!(!at("new.mlir").exists());

    for line in [
        "opt in.mlir -o /dev/null --stats /dev/null",
        "print in.mlir -o in.mlir",
        "opt in.mlir -o soft --stats new.json",
    ] {
        assert!(run(&mut isomer(line), "").status.success(), "{line}");
    }
    assert_eq!(fs::read_to_string(at("in.mlir")).unwrap(), INLINED);
}

#[test]
fn a_budget_note_blames_no_rule_where_many_share_the_work() {
    let rule = |n| format!("rule r{n}: arith.muli(x, const c) if sum(range(0, 1000)) == {n} ==> x;\n");
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("many.rules");
    fs::write(&rules, "import arith;\n".to_owned() + &(0..300).map(rule).collect::<String>()).unwrap();
    let step = |n| format!("%p{n} = arith.muli %x{n}, %c : i32\n%x{} = arith.xori %p{n}, %x0 : i32\n", n + 1);
    let steps: String = (0..1000).map(step).collect();
    let source = format!(
        "func.func @f(%x0: i32) -> i32 {{\n%c = arith.constant 7 : i32\n{steps}return %x1000 : i32\n}}"
    );
    let output = run(&mut command(&["opt", "--rules", rules.to_str().unwrap()]), source);
    let note = String::from_utf8(output.stderr).unwrap();
    assert!(note.contains("rules shared the steps"), "{note}");
}

#[test]
fn weights_are_written_in_their_places() {
    let weights = |seed: usize, count: usize| {
        let digits = String::from_iter((0..count).map(|place| format!("{:02X}", place * seed % 251)));
        (format!("dense<\"0x{digits}\">"), format!("tensor<{count}xi8>"))
    };
    let [(large, large_type), (small, small_type)] = [weights(3, 300_000), weights(5, 101)];
    let part = format!(
        "%0 = arith.constant {large} : {large_type}
         %1 = \"t.op\"() {{map = affine_map<(d0) -> (d0)>, a = {small} : {small_type}}}
           : () -> tensor<1xf32, {small} : {small_type}> loc(fused<{small} : {small_type}>[\"a\"])
         func.func @f() attributes {{a = {small} : {small_type}}} {{ return }}\n"
    );
    let result =
        succeeds(&["print", "--split-input-file", "--mlir-print-debuginfo"], [&*part; 2].join("// -----\n"));
    for printed in result.split("// -----\n") {
        assert_eq!([&large, &small].map(|it| printed.matches(it).count()), [1, 4]);
        assert_eq!(printed.matches("0x").count(), 5 + printed.matches(&large_type).count());
        assert_eq!(succeeds(&["print"], printed), succeeds(&["print"], &part));
    }
}

#[test]
fn a_second_rewrite_does_not_count_the_input_again() {
    let source = "func.func @f(%x: i32) -> i32 {
        %0 = arith.andi %x, %x : i32  %1 = arith.muli %0, %x : i32  return %1 : i32 }";
    let costs = |passes: &[isomer::Pass]| {
        let module = &mut isomer::text::parse(source, "in.mlir").unwrap();
        let report = isomer::Optimizer::default().run(module, passes).unwrap();
        (report.cost_before(), report.cost_after())
    };
    let once = costs(&[isomer::Pass::Rewrite]);
    assert!(0 < once.1 && once.1 < once.0);
    assert_eq!(costs(&[isomer::Pass::Rewrite, isomer::Pass::Rewrite]), once);
}

#[test]
fn a_file_selects_the_rules_of_the_templates_that_it_uses() {
    let library = isomer::Library::builtin();
    let rule = library.select("tfl.lift_scale").unwrap()[0];
    for file in ["common/algebra.rules", "tfl/arithmetic.rules"] {
        assert!(library.select(file).unwrap().contains(&rule), "{file}");
    }
}
