//! The function API, symbol tables and cloning.

use insta::assert_snapshot;
use isomer::ir::{self, Attribute, Function, Location, Mapping, Module, Op, Parameter, SymbolTable, Type};
use isomer::text::{self, PrintOptions};

const BRANCHING: &str = r#"
    func.func @f(%a: i8 {test.a}, %b: i16, %c: i32 {test.c}) -> (i8 {test.first}, i32) attributes {test.mark} {
      "test.branch"(%a)[^late] : (i8) -> ()
    ^early:
      return %0, %c : i8, i32
    ^late:
      %0 = "test.region"() ({ "test.use"(%a) : (i8) -> () }) : () -> i8
      "test.branch"()[^early, ^last] : () -> ()
    ^last:
      return %a, %c : i8, i32
    }"#;

/// The module after `edit` has had it and its function `@f`.
fn edited(source: &str, edit: impl FnOnce(&mut Module, &mut SymbolTable, Function)) -> String {
    let mut module = text::parse(source, "test.mlir").unwrap();
    let mut table = SymbolTable::new(&module, module.root());
    let function = Function::new(&module, table.lookup("f".into()).unwrap()).unwrap();
    edit(&mut module, &mut table, function);
    ir::verify(&module).unwrap();
    text::print(&module, &PrintOptions::default())
}

fn marked(width: u32) -> Parameter {
    Parameter { ty: Type::integer(width), attributes: [("test.new", Attribute::Unit)].into_iter().collect() }
}

#[test]
fn creates_declarations_and_bodies() {
    assert_snapshot!(edited("func.func private @f()", |module, table, _| {
        let external = Function::create(module, "f", &[marked(1)], &[marked(2)], Location::Unknown);
        external.set_private(module);
        assert_eq!(external.callable_region(module), None);
        assert_eq!(table.insert(module, external.op()), "f_0");

        let defined = Function::create(module, "f", &[marked(1)], &[], Location::Unknown);
        let (entry, exit) = (defined.add_entry_block(module), defined.add_block(module));
        let mut jump = Op::new("test.jump", &[], Location::Unknown);
        jump.successors.push(exit);
        for (block, op) in [(entry, jump), (exit, Op::new("func.return", &[], Location::Unknown))] {
            let op = module.add_op(op, &[]);
            module.append(block, op);
        }
        assert_eq!(module[defined.callable_region(module).unwrap()].blocks(), [entry, exit]);
        table.insert(module, defined.op());
    }), @r#"
    module {
      func.func private @f()
      func.func private @f_0(i1 {test.new}) -> (i2 {test.new})
      func.func @f_1(%arg0: i1 {test.new}) {
        "test.jump"()[^bb1] : () -> ()
      ^bb1:  // pred: ^bb0
        return
      }
    }
    "#);
}

#[test]
fn a_new_type_drops_the_attributes_of_lost_positions() {
    let source = "func.func private @f(i8 {test.a}, i8 {test.b}) -> (i8, i8 {test.second})";
    assert_snapshot!(edited(source, |module, _, f| {
        f.set_type(module, Type::function(&[Type::integer(1)], &[Type::integer(2)]));
        assert_eq!(module[f.op()].attribute("res_attrs"), None);
    }), @r"
    module {
      func.func private @f(i1 {test.a}) -> i2
    }
    ");
}

#[test]
fn edits_keep_type_attributes_and_body_in_step() {
    assert_snapshot!(edited(BRANCHING, |module, _, f| {
        let new = f.insert_argument(module, 1, marked(64)).unwrap();
        f.insert_result(module, 2, marked(64), |_, _| new);
        f.erase_arguments(module, &[2]).unwrap();
        f.erase_results(module, &[1]);
        f.permute_arguments(module, &[1, 2, 0]).unwrap();
        f.permute_results(module, &[1, 0]).unwrap();
    }), @r#"
    module {
      func.func @f(%arg0: i64 {test.new}, %arg1: i32 {test.c}, %arg2: i8 {test.a}) -> (i64 {test.new}, i8 {test.first}) attributes {test.mark} {
        "test.branch"(%arg2)[^bb2] : (i8) -> ()
      ^bb1:  // pred: ^bb2
        return %arg0, %0 : i64, i8
      ^bb2:  // pred: ^bb0
        %0 = "test.region"() ({
          "test.use"(%arg2) : (i8) -> ()
        }) : () -> i8
        "test.branch"()[^bb1, ^bb3] : () -> ()
      ^bb3:  // pred: ^bb2
        return %arg0, %arg2 : i64, i8
      }
    }
    "#);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let refused = edited(BRANCHING, |module, _, f| {
        let used = f.erase_arguments(module, &[1, 2]).unwrap_err();
        assert_eq!(used.to_string(), "test.mlir:5:7: cannot erase an argument that this op uses");
        let repeated = f.permute_results(module, &[1, 1]).unwrap_err();
        assert_eq!(repeated.message, "[1, 1] is not a permutation of the 2 results of @f");
    });
    assert_eq!(refused, edited(BRANCHING, |_, _, _| {}));
}

#[test]
fn a_copy_is_equal_and_shares_nothing() {
    let copied = edited(BRANCHING, |module, table, f| {
        let copy = f.duplicate(module);
        table.retain(module, |_| false);
        table.insert(module, copy.op());
    });
    assert_eq!(copied, edited(BRANCHING, |_, _, _| {}));
}

#[test]
fn mapped_arguments_leave_the_signature_of_a_copy() {
    let source = "func.func @f(%a: i8 {test.a}, %b: i8 {test.b}) -> i8 { return %a : i8 }";
    assert_snapshot!(edited(source, |module, table, f| {
        let constant = module.add_op(Op::new("test.constant", &[], Location::Unknown), &[Type::integer(8)]);
        let first = module[f.entry_block(module).unwrap()].arguments[0];
        let mut mapping: Mapping = [first].into_iter().zip(module[constant].results()).collect();
        let copy = f.duplicate_with(module, &mut mapping);
        let entry = copy.entry_block(module).unwrap();
        module.set_ops(entry, [&[constant], module[entry].ops()].concat());
        table.insert(module, copy.op());
    }), @r#"
    module {
      func.func @f(%arg0: i8 {test.a}, %arg1: i8 {test.b}) -> i8 {
        return %arg0 : i8
      }
      func.func @f_0(%arg0: i8 {test.b}) -> i8 {
        %0 = "test.constant"() : () -> i8
        return %0 : i8
      }
    }
    "#);
}

#[test]
fn clones_into_another_function() {
    let cloned = edited(BRANCHING, |module, table, f| {
        let target =
            Function::create(module, "f", &f.arguments(module), &f.results(module), Location::Unknown);
        f.clone_into(module, target, &mut Mapping::default());
        table.retain(module, |_| false);
        table.insert(module, target.op());
    });
    assert_eq!(cloned, edited(BRANCHING, |_, _, _| {}));
}

#[test]
fn renaming_follows_every_use_in_scope() {
    let source = r#"
        func.func private @f()
        func.func @taken() {
          call @f() : () -> ()
          "test.refer"() {all = [{one = @f}, @nested::@f], opaque = #test.name<@taken>} : () -> ()
          return
        }
        module @nested {
          func.func @f() { call @f() : () -> ()  return }
        }"#;
    assert_snapshot!(edited(source, |module, table, f| {
        assert_eq!(table.uses(module, "f".into()).len(), 2);
        let inner = table.resolve(module, &text::parse_attribute("@nested::@f").unwrap()).unwrap();
        assert_eq!(SymbolTable::around(module, inner).uses(module, "f".into()).len(), 1);
        assert_eq!(table.rename(module, "f".into(), "taken".into()).unwrap(), "taken_0");
        assert_eq!((table.lookup("f".into()), table.lookup("taken_0".into())), (None, Some(f.op())));
        assert_eq!(table.rename(module, "taken".into(), "free".into()), None);
    }), @r#"
    module {
      func.func private @taken_0()
      func.func @taken() {
        call @taken_0() : () -> ()
        "test.refer"() {all = [{one = @taken_0}, @nested::@f], opaque = #test.name<@taken>} : () -> ()
        return
      }
      module @nested {
        func.func @f() {
          call @f() : () -> ()
          return
        }
      }
    }
    "#);
}
