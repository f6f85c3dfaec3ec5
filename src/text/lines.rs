//! Byte offsets as lines and columns.

use serde::Serialize;

/// Both start at 1. A column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Characters are counted from a checkpoint, so that a one-line file costs no more than others.
const CHECKPOINT_BYTES: usize = 512;

#[derive(Clone, Debug)]
pub struct Lines {
    starts: Vec<usize>,
    characters_before_checkpoint: Vec<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let totals = text.as_bytes().chunks(CHECKPOINT_BYTES).scan(0, |total, chunk| {
            *total += characters(chunk);
            Some(*total)
        });
        Self {
            starts: std::iter::once(0).chain(after_breaks).collect(),
            characters_before_checkpoint: std::iter::once(0).chain(totals).collect(),
        }
    }

    /// Where the line of this index starts.
    pub fn start(&self, index: usize) -> Option<usize> {
        self.starts.get(index).copied()
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.min(text.len());
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = |offset: usize| {
            let checkpoint = offset / CHECKPOINT_BYTES;
            self.characters_before_checkpoint[checkpoint]
                + characters(&text.as_bytes()[checkpoint * CHECKPOINT_BYTES..offset])
        };
        Position { line, column: before(offset) - before(self.starts[line - 1]) + 1 }
    }
}

fn characters(bytes: &[u8]) -> usize {
    if bytes.is_ascii() { bytes.len() } else { bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count() }
}

/// The offset at which the line holding `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_checkpoints() {
        let text = format!("a\r\n{}x", "é".repeat(700));
        assert_eq!(Lines::new(&text).position(&text, text.len() - 1), Position { line: 2, column: 701 });
    }
}
