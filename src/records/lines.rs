//! Reads a file line by line, in bounded memory however long a line is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::mem;
use std::path::Path;

/// A longer line has its strings cut, so that it is still JSON and its other fields can be read.
const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_STRING_BYTES: usize = 16 << 10;
const READ_BYTES: usize = 128 << 10;

pub struct Lines {
    reader: BufReader<File>,
    line: Vec<u8>,
}

pub struct Line<'a> {
    /// Without a byte order mark, and without white space at its ends.
    pub bytes: &'a [u8],
    /// How much of the file it took.
    pub length: u64,
    pub is_shortened: bool,
    /// Only the last line can lack its end: Claude Code may be writing it.
    pub has_end: bool,
}

impl Lines {
    pub fn open(path: &Path, offset: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(Self { reader: BufReader::with_capacity(READ_BYTES, file), line: Vec::new() })
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut length = self.read_piece()?;
        let is_shortened = self.is_mid_line();
        let mut has_end = self.line.ends_with(b"\n");
        if is_shortened {
            let mut shortener = Shortener::default();
            shortener.push(&self.line);
            while self.is_mid_line() {
                length += self.read_piece()?;
                shortener.push(&self.line);
            }
            has_end = self.line.ends_with(b"\n");
            self.line = shortener.kept;
        }
        let bytes = self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii();
        Ok((length > 0).then_some(Line { bytes, length, is_shortened, has_end }))
    }

    /// As `read_until`, whose search for the line's end is several times slower.
    fn read_piece(&mut self) -> io::Result<u64> {
        self.line.clear();
        while !self.line.ends_with(b"\n") {
            let buffered = self.reader.fill_buf()?;
            let fitting = &buffered[..buffered.len().min(MAX_LINE_BYTES - self.line.len())];
            let length = memchr::memchr(b'\n', fitting).map_or(fitting.len(), |at| at + 1);
            if length == 0 {
                break;
            }
            self.line.extend_from_slice(&fitting[..length]);
            self.reader.consume(length);
        }
        Ok(self.line.len() as u64)
    }

    fn is_mid_line(&self) -> bool {
        self.line.len() == MAX_LINE_BYTES && !self.line.ends_with(b"\n")
    }
}

/// Copies JSON, leaving out the rest of each long string.
#[derive(Default)]
struct Shortener {
    kept: Vec<u8>,
    /// Where in `kept` the string starts that is being read.
    string_start: Option<usize>,
    is_escaped: bool,
    is_dropping: bool,
}

impl Shortener {
    fn push(&mut self, mut bytes: &[u8]) {
        loop {
            if self.is_dropping && !self.is_escaped {
                bytes = &bytes[droppable_length(bytes)..];
            }
            let Some(&byte) = bytes.split_off_first() else { return };
            let is_escaped = mem::take(&mut self.is_escaped);
            match self.string_start {
                None if byte == b'"' => self.string_start = Some(self.kept.len()),
                None => {}
                Some(_) if is_escaped => {}
                Some(_) if byte == b'"' => (self.string_start, self.is_dropping) = (None, false),
                Some(start) => {
                    self.is_escaped = byte == b'\\';
                    self.is_dropping =
                        self.is_dropping || self.kept.len() - start > MAX_STRING_BYTES && self.can_cut_before(byte);
                }
            }
            if !self.is_dropping && self.kept.len() < MAX_LINE_BYTES {
                self.kept.push(byte);
            }
        }
    }

    /// Not within a character, nor within an escape such as `\u00e9`.
    fn can_cut_before(&self, byte: u8) -> bool {
        let continues_character = byte & 0xc0 == 0x80;
        byte == b'\\' || !continues_character && !self.kept[self.kept.len() - 5..].contains(&b'\\')
    }
}

/// How much of the inside of a string comes before its closing quote, or before an escape that `bytes` cuts in two.
fn droppable_length(bytes: &[u8]) -> usize {
    let backslashes_before = |end: usize| bytes[..end].iter().rev().take_while(|&&byte| byte == b'\\').count();
    let closing_quote = memchr::memchr_iter(b'"', bytes).find(|&at| backslashes_before(at) % 2 == 0);
    closing_quote.unwrap_or_else(|| bytes.len() - backslashes_before(bytes.len()) % 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortened_line_is_still_json() {
        for unit in ["a", "é", r"\\", r#"\""#, r"\u00e9", r"ab\n"] {
            let line = format!(r#"{{"long": "{}", "last": "x"}}"#, unit.repeat(MAX_STRING_BYTES * 2));
            for piece_length in [1, 7, line.len()] {
                let mut shortener = Shortener::default();
                line.as_bytes().chunks(piece_length).for_each(|piece| shortener.push(piece));
                assert!(shortener.kept.len() < MAX_STRING_BYTES + 50, "{unit}");
                let shortened: serde_json::Value = serde_json::from_slice(&shortener.kept).unwrap();
                assert_eq!(shortened["last"], "x", "{unit}");
            }
        }
    }
}
