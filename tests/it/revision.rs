//! Edited copies of the built-in rule files, of which only the changed rules are loaded.

use std::fs;
use std::path::Path;

use isomer::Library;
use isomer_lang::{SourceFile, read_files};
use tempfile::TempDir;

use crate::command::{fails, succeeds, write_file};

const PRODUCT: &str = "func.func @f(%x: i32) -> i32 {
  %c = arith.constant 8 : i32
  %0 = arith.muli %x, %c : i32
  %1 = arith.andi %0, %0 : i32
  return %1 : i32
}";

const FILE: &str = "arith/products.rules";
const SHIFT: &str = "rule multiply_as_shift:";
const OTHER: &str = "rule multiply_as_xor: arith.muli(x, const c) {..} ==> arith.xori(x, exponent(c));\n";

/// A copy in which `edit` has changed one file.
struct Copy(TempDir);

impl Copy {
    fn new(edit: impl Fn(&str) -> String) -> Self {
        let folder = TempDir::new().unwrap();
        for file in &Library::builtin().sources()[0] {
            write_file(&folder.path().join(file.path.strip_prefix("rules").unwrap()), &file.text);
        }
        let path = folder.path().join(FILE);
        fs::write(&path, edit(&fs::read_to_string(&path).unwrap())).unwrap();
        Self(folder)
    }

    fn files(&self) -> Vec<SourceFile> {
        read_files(&[self.0.path()]).unwrap()
    }

    fn is_revision(&self) -> bool {
        Library::builtin().with_revision(&self.files()).is_some()
    }

    fn arguments(&self) -> [&str; 4] {
        ["opt", "--no-builtin-rules", "--rules", self.0.path().to_str().unwrap()]
    }

    /// The result, which is the same when `--disable` has all files checked.
    fn optimize(&self) -> String {
        let result = succeeds(&self.arguments(), PRODUCT);
        assert_eq!(result, succeeds(&[&self.arguments()[..], &["--disable", "tfl"]].concat(), PRODUCT));
        assert!(!result.contains("arith.andi"), "{result}");
        result
    }
}

#[test]
fn a_new_rule_has_its_place_among_the_compiled_ones() {
    let before = Copy::new(|text| text.replace(SHIFT, &format!("{OTHER}{SHIFT}")));
    assert!(before.is_revision() && before.optimize().contains("arith.xori"));
    let after = Copy::new(|text| format!("{text}{OTHER}"));
    assert!(after.is_revision() && after.optimize().contains("arith.shli"));
}

#[test]
fn an_edited_file_keeps_its_place_before_later_files() {
    let rival = "rule rival: arith.addi(x, arith.subi(splat(0), y)) ==> arith.xori(x, y);";
    let copy = Copy::new(|text| format!("{text}{rival}"));
    let source = "func.func @f(%x: i32, %y: i32) -> i32 {
        %c = arith.constant 0 : i32  %0 = arith.subi %c, %y : i32  %1 = arith.addi %x, %0 : i32  return %1 : i32 }";
    assert!(copy.is_revision() && succeeds(&copy.arguments(), source).contains("arith.xori"));
    assert!(succeeds(&["opt"], source).contains("arith.subi %arg0, %arg1"));
}

#[test]
fn an_edited_rule_takes_the_place_of_the_compiled_one() {
    let copy =
        Copy::new(|text| text.replace("let amount = exponent(c)", "if false let amount = exponent(c)"));
    assert!(copy.is_revision() && copy.optimize().contains("arith.muli"));
}

#[test]
fn an_edited_function_has_all_files_checked() {
    let copy = Copy::new(|text| text.replace("all(count_ones(c) == 1)", "all(count_ones(c) == 2)"));
    assert!(!copy.is_revision() && copy.optimize().contains("arith.muli"));
}

#[test]
fn errors_are_those_of_the_whole() {
    let misspelt = Copy::new(|text| format!("{text}rule r: arith.mul(x, y) => x;"));
    let message = fails(&misspelt.arguments(), PRODUCT);
    assert!(message.contains("unknown op `arith.mul`") && message.contains(FILE), "{message}");
    let namesake = Copy::new(|text| format!("{text}rule merge_shifts: arith.muli(x, _) {{..}} => x;"));
    assert!(fails(&namesake.arguments(), PRODUCT).contains("two rules called `merge_shifts`"));
}

#[test]
fn every_built_in_file_can_be_revised() {
    let mut files = read_files(&[Path::new("rules")]).unwrap();
    files.iter_mut().for_each(|file| file.text.push_str("// edited\n"));
    let revised = Library::builtin().with_revision(&files).unwrap();
    let enabled = revised.catalog().rules.iter().enumerate().filter(|&(id, _)| revised.is_enabled(id));
    let names = Vec::from_iter(enabled.map(|(_, rule)| rule.name.clone()));
    assert_eq!(
        names,
        Vec::from_iter(Library::builtin().catalog().rules.iter().map(|rule| rule.name.clone()))
    );
}
