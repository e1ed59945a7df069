//! Seeded arith programs: an `i32` and an `f32` chain of residual blocks, with the redundancy that importers leave.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;

const ARGUMENTS: usize = 8;

/// A function `@main` of about `ops` ops, constants included, all of which reach the return.
pub fn random_arith(seed: u64, ops: usize) -> String {
    let mut program = Program { rng: Rng::with_seed(seed), body: String::new(), count: 0, is_float: false };
    let mut ends = ["%xi".to_owned(), "%xf".to_owned()];
    while program.count < ops {
        program.is_float = program.rng.bool();
        let end = &mut ends[usize::from(program.is_float)];
        *end = program.block(end);
    }
    let weights = (0..ARGUMENTS).map(|k| format!("%i{k}: i32, %f{k}: f32")).join(", ");
    let (body, ends) = (program.body, ends.join(", "));
    format!(
        "func.func @main(%xi: i32, %xf: f32, {weights}) -> (i32, f32) {{\n{body}  return {ends} : i32, f32\n}}\n"
    )
}

struct Program {
    rng: Rng,
    body: String,
    count: usize,
    is_float: bool,
}

impl Program {
    fn emit(&mut self, text: &str) -> String {
        self.count += 1;
        writeln!(
            self.body,
            "  %{} = arith.{text} : {}",
            self.count,
            if self.is_float { "f32" } else { "i32" }
        )
        .unwrap();
        format!("%{}", self.count)
    }

    fn constant(&mut self, number: f32) -> String {
        self.emit(&if self.is_float {
            format!("constant {number:.1}")
        } else {
            format!("constant {}", number as i32)
        })
    }

    fn op(&mut self, kind: &str, a: &str, b: &str) -> String {
        let suffix = match (kind, self.is_float) {
            ("max" | "min", true) => "imumf",
            ("max" | "min", false) => "si",
            (_, true) => "f",
            (_, false) => "i",
        };
        self.emit(&format!("{kind}{suffix} {a}, {b}"))
    }

    fn with_constant(&mut self, kind: &str, a: &str, number: Option<f32>) -> String {
        let number = number.unwrap_or_else(|| self.rng.u16(2..1000).into());
        let constant = self.constant(number);
        self.op(kind, a, &constant)
    }

    fn pick(&mut self, kinds: &[&'static str]) -> &'static str {
        kinds[self.rng.usize(..kinds.len())]
    }

    /// A weight, or an earlier value of this block.
    fn other(&mut self, earlier: &[String]) -> String {
        if !earlier.is_empty() && self.rng.f32() < 0.3 {
            return earlier[self.rng.usize(..earlier.len())].clone();
        }
        format!("%{}{}", if self.is_float { 'f' } else { 'i' }, self.rng.usize(..ARGUMENTS))
    }

    fn block(&mut self, x: &str) -> String {
        let mut earlier = Vec::new();
        let weight = self.other(&earlier);
        let mut h = self.op("mul", x, &weight);
        for _ in 0..self.rng.usize(3..=10) {
            let next = self.step(&h, &earlier);
            earlier.push(std::mem::replace(&mut h, next));
        }
        self.op("add", x, &h)
    }

    fn step(&mut self, h: &str, earlier: &[String]) -> String {
        let (w, kind) = (self.other(earlier), self.pick(&["add", "mul"]));
        match self.rng.u8(0..100) {
            0..58 => {
                let kind = self.pick(&["add", "add", "mul", "mul", "sub", "max", "min"]);
                self.op(kind, h, &w)
            }
            58..72 => self.with_constant(kind, h, None),
            72..76 => self.with_constant("add", h, Some(-0.0)),
            76..81 => self.with_constant("mul", h, Some(1.0)),
            81..87 => {
                let once = self.with_constant(kind, h, None);
                self.with_constant(kind, &once, None)
            }
            87..91 => {
                let capped = self.with_constant("min", h, Some(1.0));
                self.with_constant("max", &capped, Some(-1.0))
            }
            91..97 => {
                let first = self.op(kind, h, &w);
                let again = if self.rng.bool() { self.op(kind, h, &w) } else { self.op(kind, &w, h) };
                let other = self.other(earlier);
                let product = self.op("mul", &first, &other);
                self.op("add", &product, &again)
            }
            _ => {
                let sum = self.op("add", h, &w);
                self.op("sub", &sum, &w)
            }
        }
    }
}
