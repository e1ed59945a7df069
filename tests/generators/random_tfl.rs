//! Seeded random tfl graphs, dense in rewrite opportunities and in near misses.

use std::fmt::Write;

use fastrand::Rng;
use itertools::Itertools;

/// A function `@main` of about `steps` ops.
pub fn random_tfl(seed: u64, steps: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let shape = vec![rng.usize(1..3), rng.usize(3..5), rng.usize(3..5), rng.usize(3..5)];
    let input = Value { name: "%x".into(), shape, element: "f32" };
    let mut graph = Graph { rng, body: String::new(), count: 0, values: vec![input.clone()] };
    for _ in 0..steps {
        let x = graph.earlier(0.1);
        let next = match graph.rng.u8(0..23) {
            0..6 => graph.arithmetic(&x),
            6..11 => graph.clamp(&x),
            11 => graph.pointwise(&x),
            12..16 => graph.movement(&x),
            16..18 => graph.dense(&x),
            18..21 => graph.window(&x),
            _ => graph.join(&x),
        };
        graph.values.push(next);
    }
    let results = [graph.earlier(0.0), graph.earlier(1.0)];
    let (names, types) =
        (results.iter().map(|value| &value.name).join(", "), results.iter().map(Value::ty).join(", "));
    format!(
        "func.func @main(%x: {}) -> ({types}) {{\n{}  return {names} : {types}\n}}\n",
        input.ty(),
        graph.body
    )
}

#[derive(Clone)]
struct Value {
    name: String,
    shape: Vec<usize>,
    element: &'static str,
}

impl Value {
    fn ty(&self) -> String {
        format!("tensor<{}{}>", self.shape.iter().map(|extent| format!("{extent}x")).join(""), self.element)
    }

    fn channels(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }
}

struct Graph {
    rng: Rng,
    body: String,
    count: usize,
    values: Vec<Value>,
}

impl Graph {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// The last value or, with this chance, a recent one, which is then shared.
    fn earlier(&mut self, chance: f32) -> Value {
        let back = if self.rng.f32() < chance { self.rng.usize(..self.values.len().min(5)) } else { 0 };
        self.values[self.values.len() - 1 - back].clone()
    }

    fn define(&mut self, shape: &[usize], element: &'static str, op: &str) -> Value {
        let value = Value { name: format!("%{}", self.count), shape: shape.to_vec(), element };
        self.count += 1;
        writeln!(self.body, "  {} = {op} {}", value.name, value.ty()).unwrap();
        value
    }

    fn op(&mut self, name: &str, operands: &[&Value], shape: &[usize], attributes: &str) -> Value {
        let (names, types) = (
            operands.iter().map(|value| &value.name).join(", "),
            operands.iter().map(|value| value.ty()).join(", "),
        );
        self.define(shape, "f32", &format!("\"tfl.{name}\"({names}) {{{attributes}}} : ({types}) ->"))
    }

    fn constant(
        &mut self,
        shape: &[usize],
        element: &'static str,
        words: impl Iterator<Item = u32>,
    ) -> Value {
        let hex = words.map(|word| format!("{:08X}", word.swap_bytes())).join("");
        self.define(shape, element, &format!("arith.constant dense<\"0x{hex}\"> :"))
    }

    fn ints(&mut self, shape: &[usize], items: &[usize]) -> Value {
        self.constant(shape, "i32", items.iter().map(|&item| item as u32))
    }

    fn number(&mut self, choices: &[f32]) -> Value {
        let number = self.pick(choices);
        self.constant(&[], "f32", [number.to_bits()].into_iter())
    }

    fn weights(&mut self, shape: &[usize], scale: f32) -> Value {
        let mut rng = self.rng.fork();
        let weight = move || (0.3 + 1.2 * rng.f32()) * if rng.bool() { scale } else { -scale };
        self.constant(
            shape,
            "f32",
            std::iter::repeat_with(weight).take(shape.iter().product()).map(f32::to_bits),
        )
    }

    fn activation(&mut self) -> String {
        let name = if self.rng.f32() < 0.7 { "NONE" } else { self.pick(&["RELU", "RELU6", "RELU_N1_TO_1"]) };
        format!("fused_activation_function = \"{name}\"")
    }

    fn either_order(&mut self, name: &str, x: &Value, other: &Value, attributes: &str) -> Value {
        let operands = if self.rng.bool() { [x, other] } else { [other, x] };
        self.op(name, &operands, &x.shape, attributes)
    }

    fn arithmetic(&mut self, x: &Value) -> Value {
        let some_axes: Vec<usize> = x.shape.iter().map(|&extent| self.pick(&[1, extent])).collect();
        let other = match self.rng.u8(0..5) {
            0 | 1 => self.number(&[0.0, 1.0, -1.0, 6.0, 0.5, -2.0]),
            2 | 3 => self.weights(&[x.channels()], 1.0),
            _ => self.weights(&some_axes, 1.0),
        };
        let (name, activation) = (self.pick(&["add", "add", "mul", "mul", "sub"]), self.activation());
        self.either_order(name, x, &other, &activation)
    }

    fn clamp(&mut self, x: &Value) -> Value {
        let (name, bounds) =
            match self.pick(&["relu", "relu6", "relu_n1_to_1", "maximum", "maximum", "minimum"]) {
                "maximum" => ("maximum", [0.0, -1.0, -2.0]),
                "minimum" => ("minimum", [6.0, 1.0, 3.0]),
                named => return self.op(named, &[x], &x.shape, ""),
            };
        let bound = self.number(&bounds);
        self.either_order(name, x, &bound, "")
    }

    fn pointwise(&mut self, x: &Value) -> Value {
        let name = self.pick(&["neg", "abs", "tanh", "logistic"]);
        self.op(name, &[x], &x.shape, "")
    }

    fn movement(&mut self, x: &Value) -> Value {
        if self.rng.bool() {
            let mut order: Vec<usize> = (0..x.shape.len()).collect();
            self.rng.shuffle(&mut order);
            let shape: Vec<usize> = order.iter().map(|&axis| x.shape[axis]).collect();
            let order = self.ints(&[order.len()], &order);
            return self.op("transpose", &[x, &order], &shape, "");
        }
        let mut shape = vec![x.shape.iter().product::<usize>()];
        for _ in 0..self.pick(&[1, 2, 3, 3]) {
            let rest = shape.pop().unwrap();
            let extent = self.pick(&(1..7).filter(|divisor| rest % divisor == 0).collect_vec());
            shape.extend([extent, rest / extent]);
        }
        let wanted = self.ints(&[shape.len()], &shape);
        self.op("reshape", &[x, &wanted], &shape, "")
    }

    fn dense(&mut self, x: &Value) -> Value {
        let units = self.rng.usize(3..5);
        let (weights, bias) = (
            self.weights(&[units, x.channels()], (x.channels() as f32).sqrt().recip()),
            self.weights(&[units], 1.0),
        );
        let attributes = format!("{}, keep_num_dims = true, weights_format = \"DEFAULT\"", self.activation());
        self.op(
            "fully_connected",
            &[x, &weights, &bias],
            &[&x.shape[..x.shape.len() - 1], &[units]].concat(),
            &attributes,
        )
    }

    fn window(&mut self, x: &Value) -> Value {
        let &[n, mut h, mut w, c @ ..=8] = x.shape.as_slice() else { return self.clamp(x) };
        let mut x = x.clone();
        if self.rng.f32() < 0.3 {
            (h, w) = (h + 2, w + 2);
            let padding = self.ints(&[4, 2], &[0, 0, 1, 1, 1, 1, 0, 0]);
            x = self.op("pad", &[&x, &padding], &[n, h, w, c], "");
        }
        let (k, stride) = (self.pick(&[1, 3, 3]), self.pick(&[1, 1, 2]));
        let (padding, lost) = if h.min(w) >= k && self.rng.bool() { ("VALID", k - 1) } else { ("SAME", 0) };
        let (h, w) = ((h - lost).div_ceil(stride), (w - lost).div_ceil(stride));
        let common = format!(
            "{}, padding = \"{padding}\", stride_h = {stride} : i32, stride_w = {stride} : i32",
            self.activation()
        );
        let (name, filter, units, extra) =
            match self.pick(&["conv_2d", "conv_2d", "depthwise_conv_2d", "max_pool_2d", "average_pool_2d"]) {
                name @ "conv_2d" => (name, [4, k, k, c], 4, ""),
                name @ "depthwise_conv_2d" => (name, [1, k, k, c], c, ", depth_multiplier = 1 : i32"),
                pool => {
                    let attributes = format!("{common}, filter_height = {k} : i32, filter_width = {k} : i32");
                    return self.op(pool, &[&x], &[n, h, w, c], &attributes);
                }
            };
        let (filter, bias) = (self.weights(&filter, 0.5 / k as f32), self.weights(&[units], 1.0));
        let attributes = format!("{common}, dilation_h_factor = 1 : i32, dilation_w_factor = 1 : i32{extra}");
        self.op(name, &[&x, &filter, &bias], &[n, h, w, units], &attributes)
    }

    fn join(&mut self, x: &Value) -> Value {
        let alike =
            self.values.iter().rev().take(12).filter(|value| value.shape == x.shape).cloned().collect_vec();
        let other = &alike[self.rng.usize(..alike.len())];
        match self.rng.u8(0..4) {
            0 if x.shape.iter().product::<usize>() < 100 => {
                let (axis, mut shape) = (self.rng.usize(..x.shape.len()), x.shape.clone());
                shape[axis] *= 2;
                self.op(
                    "concatenation",
                    &[x, other],
                    &shape,
                    &format!("axis = {axis} : i32, fused_activation_function = \"NONE\""),
                )
            }
            1 => self.op("maximum", &[x, other], &x.shape, ""),
            _ => self.op("add", &[x, other], &x.shape, "fused_activation_function = \"NONE\""),
        }
    }
}
