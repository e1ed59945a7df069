//! `isomer lsp`, as an editor drives it.

use std::collections::HashMap;
use std::fs;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::{command, folder, write_file};

const OPS: &str = "\
/// Flips the sign.
op toy.neg(x): elementwise, means -x;
op toy.scale(x) {factor: i64, mode: str = \"é\"}:
  elementwise, means x * factor, format \"$x `by` $factor attr-dict `:` type($result) where _ = $result\";
family Unary = toy.neg | toy.scale;

/// Twice as much.
fn doubled(n: int) -> int => 2 * n;

template twice(Op) {
  rule undo: Op(Op(x)) if doubled(1) > 0 ==> x;
}
";

const USER: &str = "\
import \"../toy\";
import arith;
rule merge: toy.scale(toy.scale(x) {factor}) {factor: 2, mode: \"😀\"} ==> toy.scale(x) {factor: doubled(factor)};
rule turn: toy.neg(toy.scale(y) {..rest}) if rank(y) > 0 <=> toy.scale(toy.neg(y)) {..rest};
rule back: arith.subi(arith.muli(a, b), arith.muli(a, b)) => arith.xori(a, a);
";

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    folder: TempDir,
    texts: HashMap<String, String>,
    diagnostics: HashMap<String, Value>,
    version: i32,
}

impl Editor {
    fn start() -> Self {
        Self::start_with(&mut command(&["lsp"]))
    }

    fn start_with(server: &mut Command) -> Self {
        let folder = TempDir::with_prefix("my é ").unwrap();
        for (name, text) in [("toy/ops.rules", OPS), ("user/user.rules", USER)] {
            write_file(&folder.path().join(name), text);
        }
        let mut server = server.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let (texts, diagnostics) = Default::default();
        let mut editor = Self { server, output, folder, texts, diagnostics, version: 0 };
        editor.ask("initialize", json!({"capabilities": {}})).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name);
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        };
        format!("file://{}", path.to_str().unwrap().bytes().map(escape).collect::<String>())
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server is running");
        if let Message::Notification(Notification { params, .. }) = &message
            && let Some(uri) = params["uri"].as_str()
        {
            self.diagnostics.insert(uri.into(), params["diagnostics"].clone());
        }
        message
    }

    fn ask(&mut self, method: &str, parameters: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), parameters));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Opens or changes a file, and returns its messages.
    fn write(&mut self, name: &str, text: &str) -> Vec<String> {
        self.version += 1;
        let document =
            json!({"uri": self.uri(name), "version": self.version, "languageId": "isomer", "text": text});
        let method =
            if self.texts.insert(name.into(), text.into()).is_some() { "didChange" } else { "didOpen" };
        let parameters = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify(&format!("textDocument/{method}"), parameters);
        while !matches!(self.receive(), Message::Notification(it) if it.params["version"] == self.version) {}
        self.messages(name)
    }

    fn messages(&mut self, name: &str) -> Vec<String> {
        // Whatever the server had to say comes before its answer.
        assert!(self.ask("isomer/unknown", json!({})).is_err());
        self.diagnostics.get(&self.uri(name)).map_or(Vec::new(), |all| strings(all, "/message"))
    }

    /// A request at the `|` in `marked`, which is a part of the file.
    fn at(&mut self, method: &str, name: &str, marked: &str, mut parameters: Value) -> Result<Value, String> {
        let text = &self.texts[name];
        let before = &text[..text.find(&marked.replace('|', "")).unwrap() + marked.find('|').unwrap()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": column});
        parameters["textDocument"] = json!({"uri": self.uri(name)});
        parameters["range"] = json!({"start": position, "end": position});
        parameters["position"] = position;
        self.ask(&format!("textDocument/{method}"), parameters)
    }

    /// The text of a file after the edits that are for it.
    fn edited(&self, name: &str, change: &Value) -> String {
        let saved = || fs::read_to_string(self.folder.path().join(name)).unwrap();
        let mut text = self.texts.get(name).cloned().unwrap_or_else(saved);
        let edits = change.as_array().or(change["changes"][self.uri(name)].as_array());
        for edit in edits.into_iter().flatten().rev() {
            text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

fn strings(list: &Value, pointer: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().as_str().unwrap().into()).collect()
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let [start, end] = ["start", "end"].map(|side| {
        let [line, column] = ["line", "character"].map(|key| range[side][key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + String::from_utf16(&Vec::from_iter(text[start..].encode_utf16().take(column))).unwrap().len()
    });
    start..end
}

const FILE: &str = "user/user.rules";

#[test]
fn diagnostics_follow_edits_and_unsaved_buffers() {
    let mut editor = Editor::start();
    assert_eq!(editor.write(FILE, USER), [""; 0]);
    editor.write("toy/ops.rules", &OPS.replace("doubled", "double"));
    assert_eq!(editor.messages(FILE), ["unknown function `doubled`\nhelp: did you mean `double`?"]);
    editor.write("user/new.rules", "fn doubled(n: int) -> int => n;");
    assert_eq!(editor.messages(FILE), [""; 0]);

    // A template is checked where it is used, and a file that does not end still declares its names.
    fs::write(editor.folder.path().join("user/more.rules"), "use twice(toy.neg);\nop u.f(").unwrap();
    let messages = editor.write("toy/ops.rules", &format!("{}fn last(", OPS.replace("==> x", "==> z")));
    assert_eq!(messages.len(), 2);
    assert!(messages[0].starts_with("unknown name `z`") && messages[1].starts_with("unexpected end of file"));
    assert_eq!(editor.messages(FILE), [""; 0]);
    assert_eq!(editor.messages("user/more.rules").len(), 1);

    assert!(editor.write("alone/a.rules", "extern fn f() -> int;")[0].starts_with("no Rust function"));
}

#[test]
fn fixes_mend_what_they_are_offered_for() {
    let mut editor = Editor::start();
    let rule = |rest: &str| format!("\u{feff}import \"../toy\";\r\n\r\nrule r: {rest}\r\n");
    for (before, after) in [
        (
            rule("toy.scale(x) {mode: \"😀\", ..} => toy.ngg(x);"),
            rule("toy.scale(x) {mode: \"😀\", ..} => toy.neg(x);"),
        ),
        (rule("toy.scale(x) {factor} => x;"), rule("toy.scale(x) {factor: _factor} => x;")),
        (rule("toy.scale(x) {..rest} => x;"), rule("toy.scale(x) {..} => x;")),
        (rule("toy.neg(x) => x"), rule("toy.neg(x) => x;")),
        (rule("toy.neg(x) if size(x) > 10^6 => x;"), rule("toy.neg(x) if size(x) > pow(10, 6) => x;")),
        (
            "// é\nrule r: math.absf(x) => x;".into(),
            "// é\nimport math;\n\nrule r: math.absf(x) => x;".into(),
        ),
    ] {
        assert_eq!(editor.write("fix/a.rules", &before).len(), 1, "{before}");
        let actions =
            editor.at("codeAction", "fix/a.rules", "|rule r", json!({"context": {"diagnostics": []}}));
        assert_eq!(editor.edited("fix/a.rules", &actions.unwrap()[0]["edit"]), after);
    }
}

#[test]
fn completion_knows_the_place_in_a_broken_item() {
    let mut editor = Editor::start();
    let mut labels = |marked: &str| {
        editor.write(FILE, &format!("{USER}{}", marked.replace('|', "")));
        let items = editor.at("completion", FILE, marked, json!({})).unwrap();
        (strings(&items, "/label"), items)
    };
    let (names, items) = labels("rule new: toy.neg(input) => toy.sc|");
    for name in ["toy.scale", "arith.addi", "doubled", "shape", "Unary", "input"] {
        assert!(names.contains(&name.into()), "{name}");
    }
    assert!(!names.contains(&"tfl.add".into()));
    assert_eq!(items[0]["textEdit"]["range"]["start"]["character"], 28);
    assert_eq!(labels("rule new: toy.scale(f(x)) {|").0, ["factor", "mode"]);
    assert_eq!(labels("rule new: toy.scale(x) {factor: f(1, 2), m|} => x;").0, ["mode"]);
    assert!(labels("op u.f(x): pure, |").0.contains(&"means".into()));
    assert!(labels("stable r|").0.contains(&"rule".into()));
    assert_eq!(labels("// toy.|").0, [""; 0]);
    let item = items.as_array().unwrap().iter().find(|it| it["label"] == "doubled").unwrap();
    let resolved = editor.ask("completionItem/resolve", item.clone()).unwrap();
    assert!(resolved["documentation"]["value"].as_str().unwrap().ends_with("Twice as much."));
}

#[test]
fn hover_and_definition_reach_imports_builtins_and_the_prelude() {
    let mut editor = Editor::start();
    editor.write(FILE, &format!("{USER}rule broken: toy.neg(("));
    let mut hover =
        |marked| editor.at("hover", FILE, marked, json!({})).unwrap()["contents"]["value"].clone();
    let neg = "```isomer\nop toy.neg(x): elementwise, means -x\n```\n\nFlips the sign.";
    assert_eq!(hover("turn: toy.|neg"), neg);
    assert_eq!(hover("broken: toy.|neg"), neg);
    assert_eq!(hover("doubled(|factor)"), "```isomer\nfactor: int\n```");
    assert!(hover("|rank(y)").as_str().unwrap().contains("fn rank("));

    for (marked, file, name) in [
        ("|doubled(", "ops.rules", "doubled"),
        ("{|factor: 2", "ops.rules", "factor"),
        ("arith.|subi", "ops.rules", "arith.subi"),
        ("|rank(y)", "prelude.rules", "rank"),
    ] {
        let place = editor.at("definition", FILE, marked, json!({})).unwrap()[0].clone();
        let path =
            PathBuf::from(place["uri"].as_str().unwrap()[7..].replace("%20", " ").replace("%C3%A9", "é"));
        let text = fs::read_to_string(&path).unwrap();
        assert!(path.ends_with(file));
        assert_eq!(&text[bytes(&text, &place["range"])], name);
        let there = json!({"textDocument": {"uri": place["uri"]}, "position": place["range"]["start"]});
        assert!(editor.ask("textDocument/hover", there).unwrap().is_object());
    }
}

#[test]
fn references_and_rename_span_folders() {
    let (mut editor, ops) = (Editor::start(), "toy/ops.rules");
    editor.write(ops, OPS);
    let found =
        editor.at("references", ops, "fn |doubled", json!({"context": {"includeDeclaration": false}}));
    assert_eq!(strings(&found.unwrap(), "/uri"), [editor.uri(ops), editor.uri(FILE)]);

    editor.write(FILE, &USER.replace('\n', "\r\n"));
    let mut rename = |file, marked, name: &str| {
        let change = editor.at("rename", file, marked, json!({"newName": name}))?;
        Ok::<_, String>([ops, FILE].map(|file| editor.edited(file, &change).replace('\r', "")))
    };
    for (file, marked, old, new) in [
        (ops, "fn |doubled", "doubled", "twofold"),
        (FILE, "turn: |toy.neg", "toy.neg", "toy.minus"),
        (ops, "twice(|Op", "Op", "F"),
        (FILE, "rank(|y)", "(y)", "(z)"),
    ] {
        let renamed = rename(file, marked, new.trim_matches(['(', ')']));
        assert_eq!(renamed.unwrap(), [OPS, USER].map(|text| text.replace(old, new)));
    }
    let variable = USER.replace("{factor}", "{factor: k}").replace("(factor)", "(k)");
    assert_eq!(rename(FILE, "doubled(|factor", "k").unwrap(), [OPS, &variable]);
    let attribute = USER.replace("{factor:", "{by:").replace("{factor}", "{by: factor}");
    assert_eq!(rename(ops, "{|factor", "by").unwrap(), [OPS.replace("factor", "by"), attribute]);
    for (marked, name, reason) in [
        ("|rank(y)", "order", "is built in"),
        ("muli(a, |b)", "a", "already stands for"),
        ("|doubled(", "rank", "error"),
        ("|doubled(", "if", "is not a name"),
    ] {
        let refusal = rename(FILE, marked, name).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn formatting_edits_only_sound_files() {
    let mut editor = Editor::start();
    let mut format = |text| {
        editor.write("a/a.rules", text);
        let edits = editor.at(
            "formatting",
            "a/a.rules",
            "|op",
            json!({"options": {"tabSize": 8, "insertSpaces": false}}),
        );
        edits.unwrap().as_array().map(|edits| editor.edited("a/a.rules", &json!(edits)))
    };
    assert_eq!(format("// é\nop  t.f( x ); // 😀").unwrap(), "// é\nop t.f(x); // 😀\n");
    assert_eq!(format("op  t.f( x"), None);
}

#[test]
fn a_lens_verifies_the_unsaved_rule_and_shows_the_counterexample() {
    let (mut editor, file) = (Editor::start(), "a/a.rules");
    let wrong = "import \"../toy\";\nrule cancel: toy.neg(toy.neg(x)) => toy.neg(x);\n";
    editor.write(file, wrong);
    let lens = editor.at("codeLens", file, "|rule", json!({})).unwrap()[0]["command"].clone();
    let report = editor.ask("workspace/executeCommand", lens.clone()).unwrap();
    assert!(report.as_str().unwrap().contains("a.cancel: FALSE"), "{report}");
    assert!(editor.messages(file)[0].contains("func.func"));
    assert_eq!(editor.write(file, &format!("\n{wrong}")).len(), 1);
    assert_eq!(editor.write(file, &wrong.replace("=> toy.neg(x)", "if is_float(x) => x")), [""; 0]);

    assert!(editor.ask("workspace/executeCommand", lens).unwrap().as_str().unwrap().contains("tested on"));
}

#[test]
#[cfg(unix)]
fn requests_are_answered_while_a_rule_is_verified() {
    use std::os::unix::fs::PermissionsExt;
    // This solver waits until it is deleted, or gives up after a minute.
    let waiting = "#!/bin/sh\nn=0; while [ -e \"$0\" ] && [ $((n += 1)) -lt 600 ]; do sleep 0.1; done";
    let tools = folder(&[("z3", waiting)]);
    fs::set_permissions(tools.path().join("z3"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.path().display(), std::env::var("PATH").unwrap());
    let (mut editor, file) = (Editor::start_with(command(&["lsp"]).env("PATH", path)), "a/a.rules");
    editor.write(file, "import \"../toy\";\nrule cancel: toy.neg(toy.neg(x)) => x;\n");
    let lens = editor.at("codeLens", file, "|rule", json!({})).unwrap()[0]["command"].clone();
    editor.send(Request::new(2.into(), "workspace/executeCommand".into(), lens));
    editor.send(Request::new(3.into(), "isomer/unknown".into(), json!({})));
    let answers = std::iter::repeat_with(|| editor.receive());
    let mut answers =
        answers.filter_map(|it| if let Message::Response(it) = it { Some(it.id) } else { None });
    assert_eq!(answers.next(), Some(3.into()));
    drop(tools);
    assert_eq!(answers.next(), Some(2.into()));
}

#[test]
fn the_shipped_rules_are_clean_and_no_place_breaks_the_server() {
    let mut editor = Editor::start();
    for file in ["rules/common/algebra.rules", "rules/targets/gpu.rules"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        assert_eq!(editor.write(path.to_str().unwrap(), &fs::read_to_string(&path).unwrap()), [""; 0]);
    }
    let mut editor = Editor::start();
    assert!(!editor.write(FILE, &USER.replace("==>", "\r==> é \"")).is_empty());
    for (line, character) in (0..8).flat_map(|line| (0..120).step_by(5).map(move |column| (line, column))) {
        let place = json!({"textDocument": {"uri": editor.uri(FILE)}, "position": {"line": line, "character": character}});
        for method in ["textDocument/hover", "textDocument/definition", "textDocument/completion"] {
            editor.ask(method, place.clone()).unwrap();
        }
    }
    assert!(editor.ask("textDocument/hover", json!({})).is_err());
    editor.ask("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}
