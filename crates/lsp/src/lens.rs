//! The lens above each rule, which verifies it on another thread.

use std::path::PathBuf;
use std::thread;

use isomer_lang::Span;
use lsp_server::{Notification, Request, RequestId, Response};
use lsp_types::notification::{Notification as _, ShowMessage};
use lsp_types::{
    CodeLens, CodeLensParams, Command, Diagnostic, DiagnosticSeverity, MessageType, ShowMessageParams, Uri,
};
use serde_json::json;

use crate::server::{Answer, Server};
use crate::snapshot::Snapshot;

pub const COMMAND: &str = "isomer.verify";

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What a verification sends to the server when it ends.
pub struct Outcome {
    id: RequestId,
    path: PathBuf,
    rule: String,
    report: Result<String, String>,
}

/// A verification that failed. It is shown for as long as the rule reads the same.
pub struct Refutation {
    path: PathBuf,
    rule: String,
    report: String,
}

impl Server<'_> {
    pub fn lenses(&mut self, request: CodeLensParams) -> Answer<Option<Vec<CodeLens>>> {
        let uri = request.text_document.uri;
        let (snapshot, file) = self.snapshot(&self.workspace.path(&uri))?;
        let analysis = &snapshot.analysis;
        let lens = |(name, _)| {
            let arguments =
                vec![json!(uri), json!(analysis.text(name)), json!(snapshot.range(name).start.line)];
            let command = Command::new("Verify".into(), COMMAND.into(), Some(arguments));
            CodeLens { range: snapshot.range(name), command: Some(command), data: None }
        };
        Ok(Some(analysis.rules(file).filter(|_| file >= analysis.program.first_new_file).map(lens).collect()))
    }

    /// Starts the work. The answer to `request` is the report.
    pub fn verify(&mut self, request: &Request) -> Answer<()> {
        let arguments = request.params.get("arguments").filter(|_| request.params["command"] == COMMAND);
        let (uri, name, line): (Uri, String, u32) =
            serde_json::from_value(arguments.cloned().unwrap_or_default()).map_err(|_| {
                format!("the one command is {COMMAND}, with a file, the name of a rule and its line")
            })?;
        let path = self.workspace.path(&uri);
        let (snapshot, file) = self.snapshot(&path)?;
        let (analysis, program) = (&snapshot.analysis, &snapshot.analysis.program);
        if let Some(error) = analysis.errors.first() {
            return Err(format!("`{name}` cannot be verified until this is mended: {}", error.message));
        }
        // Edits may have moved the rule since its lens was made, and two templates may each have one of this name.
        let namesakes = analysis.rules(file).filter(|(it, _)| analysis.text(*it) == name);
        let nearest = namesakes.min_by_key(|(it, _)| snapshot.range(*it).start.line.abs_diff(line));
        let (_, whole) = nearest.ok_or_else(|| format!("there is no rule `{name}` here"))?;
        let directions = program.catalog.directions.iter().zip(&program.rewrites);
        let mut rules = Vec::from_iter(directions.filter(|(_, it)| it.span == whole).map(|(it, _)| it.rule));
        rules.dedup();
        if rules.is_empty() {
            return Err(format!("`{name}` is in a template that nothing uses"));
        }

        let (files, rule) = (program.new_files().to_vec(), wording(&snapshot, whole).to_owned());
        let (host, done, id) = (self.host.clone(), self.finished.clone(), request.id.clone());
        let work = move || drop(done.send(Outcome { report: host.verify(files, &rules), id, path, rule }));
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map(drop)
            .map_err(|error| error.to_string())
    }

    /// Shows the first line of the report at once, and keeps a counterexample as a diagnostic.
    pub fn report(&mut self, Outcome { id, path, rule, report }: Outcome) {
        self.refutations.retain(|it| it.path != path || it.rule != rule);
        let (typ, text) = match report {
            Ok(text) => (MessageType::INFO, text),
            Err(text) => {
                self.refutations.push(Refutation { path: path.clone(), rule, report: text.clone() });
                (MessageType::WARNING, text)
            }
        };
        self.publish(&path);
        let message = text.lines().next().unwrap_or_default().to_owned();
        self.send(Notification::new(ShowMessage::METHOD.into(), ShowMessageParams { typ, message }));
        self.send(Response::new_ok(id, text));
    }

    pub fn refutations(&self, snapshot: &Snapshot, file: usize) -> Vec<Diagnostic> {
        let path = &snapshot.analysis.program.files[file].absolute;
        let show = |refutation: &Refutation| {
            let (name, _) =
                snapshot.analysis.rules(file).find(|it| wording(snapshot, it.1) == refutation.rule)?;
            let (severity, source) = (Some(DiagnosticSeverity::ERROR), Some("isomer verify".into()));
            Some(Diagnostic::new(
                snapshot.range(name),
                severity,
                None,
                source,
                refutation.report.clone(),
                None,
                None,
            ))
        };
        self.refutations.iter().filter(|it| it.path == *path).filter_map(show).collect()
    }
}

/// A rule's text with its modifiers, which stand before it on its line.
fn wording(snapshot: &Snapshot, rule: Span) -> &str {
    let before = snapshot.analysis.text(Span { start: 0, end: rule.start, ..rule });
    snapshot.analysis.text(Span { start: before.rfind('\n').map_or(0, |end| end + 1), ..rule })
}
