//! Text whose weights are spelled only as it is written out, since they would double the memory of a run.

use std::io::{self, Write};

use isomer_ir::spelling::Weights;

/// This many bytes of a weight are spelled at a time, which keeps their digits in the processor's cache.
const PIECE: usize = 1 << 17;

/// A printed module, or any other bytes.
#[derive(Default)]
pub struct Printed {
    pub(super) text: Vec<u8>,
    pub(super) weights: Weights,
}

impl From<Vec<u8>> for Printed {
    fn from(text: Vec<u8>) -> Self {
        Self { text, weights: Weights::new() }
    }
}

impl Printed {
    /// `self`, and then `other`.
    pub fn then(mut self, other: Self) -> Self {
        if self.text.is_empty() {
            return other;
        }
        self.weights.extend(other.weights.into_iter().map(|(at, bytes)| (self.text.len() + at, bytes)));
        self.text.extend(other.text);
        self
    }

    /// The number of bytes.
    pub fn size(&self) -> usize {
        self.text.len() + self.digits()
    }

    fn digits(&self) -> usize {
        self.weights.iter().map(|(_, bytes)| 2 * bytes.len()).sum()
    }

    /// Writes the bytes, in few and large pieces.
    pub fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let (mut pending, mut done) = (String::with_capacity(self.digits().min(4 * PIECE)), 0);
        for (at, bytes) in &self.weights {
            pending.push_str(str::from_utf8(&self.text[done..*at]).map_err(io::Error::other)?);
            done = *at;
            for piece in bytes.chunks(PIECE) {
                faster_hex::hex_append_upper(piece, &mut pending);
                if pending.len() >= PIECE {
                    output.write_all(pending.as_bytes())?;
                    pending.clear();
                }
            }
        }
        output.write_all(pending.as_bytes())?;
        output.write_all(&self.text[done..])
    }

    /// The bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        if self.weights.is_empty() {
            return self.text;
        }
        let mut bytes = Vec::with_capacity(self.size());
        self.write(&mut bytes).expect("a vector takes any write");
        bytes
    }
}
