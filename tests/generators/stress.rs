//! Programs that are known to make e-graphs explode, or that are simply large.

use std::fmt::Write;

/// Builds a function whose values all have one type.
struct Chain {
    ty: &'static str,
    arguments: usize,
    body: String,
    count: usize,
}

impl Chain {
    fn new(ty: &'static str) -> Self {
        Self { ty, arguments: 0, body: String::new(), count: 0 }
    }

    fn argument(&mut self) -> String {
        self.arguments += 1;
        format!("%arg{}", self.arguments - 1)
    }

    fn op(&mut self, text: &str) -> String {
        self.count += 1;
        writeln!(self.body, "  %{} = {text}", self.count).unwrap();
        format!("%{}", self.count)
    }

    fn arith(&mut self, name: &str, a: &str, b: &str) -> String {
        self.op(&format!("arith.{name} {a}, {b} : {}", self.ty))
    }

    fn finish(self, result: &str) -> String {
        let Self { ty, body, .. } = self;
        let arguments: Vec<String> = (0..self.arguments).map(|index| format!("%arg{index}: {ty}")).collect();
        format!("func.func @main({}) -> {ty} {{\n{body}  return {result} : {ty}\n}}\n", arguments.join(", "))
    }
}

/// Adds variables and constants in turn. At best there is one add for each variable, and one for all constants.
pub fn alternating_adds(adds: usize) -> String {
    let mut chain = Chain::new("i32");
    let mut sum = chain.argument();
    for index in 0..adds {
        let term = if index % 2 == 0 {
            chain.argument()
        } else {
            chain.op(&format!("arith.constant {index} : i32"))
        };
        sum = chain.arith("addi", &sum, &term);
    }
    chain.finish(&sum)
}

/// A chain that no rule shortens, with `x * 1` after every op, so that there is something to do all along it.
pub fn long_chain(ops: usize) -> String {
    let mut chain = Chain::new("i32");
    let (mut value, a, b, one) =
        (chain.argument(), chain.argument(), chain.argument(), chain.op("arith.constant 1 : i32"));
    for index in 0..ops {
        let (name, other) = [("addi", &a), ("muli", &one), ("xori", &b), ("muli", &one)][index % 4];
        value = chain.arith(name, &value, other);
    }
    chain.finish(&value)
}

/// One value, `x + 0`, with this many users.
pub fn many_users(users: usize) -> String {
    let mut chain = Chain::new("i32");
    let (x, mut value, zero) = (chain.argument(), chain.argument(), chain.op("arith.constant 0 : i32"));
    let shared = chain.arith("addi", &x, &zero);
    for index in 0..users {
        value = chain.arith(["muli", "xori"][index % 2], &value, &shared);
    }
    chain.finish(&value)
}

/// Blocks of relu, transpose, relu, reshape, relu, reshape and transpose. All of it is one relu.
pub fn commuting_blocks(blocks: usize) -> String {
    let [plain, turned, flat] = ["tensor<2x3x4xf32>", "tensor<4x2x3xf32>", "tensor<8x3xf32>"];
    let mut chain = Chain::new(plain);
    let mut value = chain.argument();
    let steps = [
        ("transpose", "[2, 0, 1]", plain, turned),
        ("reshape", "[8, 3]", turned, flat),
        ("reshape", "[4, 2, 3]", flat, turned),
        ("transpose", "[1, 2, 0]", turned, plain),
    ];
    for (name, how, from, to) in steps.into_iter().cycle().take(4 * blocks) {
        let how_type = format!("tensor<{}xi32>", how.split(',').count());
        let how = chain.op(&format!("arith.constant dense<{how}> : {how_type}"));
        value = chain.op(&format!("\"tfl.relu\"({value}) : ({from}) -> {from}"));
        value = chain.op(&format!("\"tfl.{name}\"({value}, {how}) : ({from}, {how_type}) -> {to}"));
    }
    chain.finish(&value)
}

/// Blocks of `relu(x + (fully_connected(x) * s + t))`. At best each is two ops.
pub fn residual_blocks(blocks: usize) -> String {
    let (ty, row, square) = ("tensor<1x4xf32>", "tensor<4xf32>", "tensor<4x4xf32>");
    let none = "fused_activation_function = \"NONE\"";
    let mut chain = Chain::new(ty);
    let mut x = chain.argument();
    for block in 0..blocks {
        let mut constant = |ty: &str, offset: usize| {
            chain.op(&format!("arith.constant dense<0.{}> : {ty}", 1000 + 3 * block + offset))
        };
        let (w, s, t) = (constant(square, 0), constant(row, 1), constant(row, 2));
        let attributes = format!("{none}, keep_num_dims = false, weights_format = \"DEFAULT\"");
        let y = chain.op(&format!(
            "\"tfl.fully_connected\"({x}, {w}, {t}) {{{attributes}}} : ({ty}, {square}, {row}) -> {ty}"
        ));
        let y = chain.op(&format!("\"tfl.mul\"({y}, {s}) {{{none}}} : ({ty}, {row}) -> {ty}"));
        let y = chain.op(&format!("\"tfl.add\"({y}, {t}) {{{none}}} : ({ty}, {row}) -> {ty}"));
        let y = chain.op(&format!("\"tfl.add\"({x}, {y}) {{{none}}} : ({ty}, {ty}) -> {ty}"));
        x = chain.op(&format!("\"tfl.relu\"({y}) : ({ty}) -> {ty}"));
    }
    chain.finish(&x)
}
