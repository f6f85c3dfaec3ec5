//! Byte offsets as the protocol counts: lines that end in LF, CRLF or CR, and columns in UTF-16 units.

use gen_lsp_types::{Position, Range, TextEdit};

use crate::text::{Span, Splice};

const BOM: char = '\u{feff}';

pub struct Positions<'a> {
    text: &'a str,
    /// The editor's text starts with a byte order mark that `text` lacks.
    has_bom: bool,
    line_starts: Vec<usize>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !is_inside_crlf(text, at + 1));
        Self { text, has_bom: false, line_starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect() }
    }

    /// For offsets into an editor's text as hookctl reads it, which is without its byte order mark.
    pub fn after_bom(text: &'a str) -> Self {
        Self { has_bom: text.starts_with(BOM), ..Self::new(text.strip_prefix(BOM).unwrap_or(text)) }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.line_starts[line]..offset].trim_end_matches('\r');
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, (units + self.hidden_units(line)) as u32)
    }

    pub fn range(&self, span: &Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position beyond its line or the text means the end of that.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.line_starts.get(line) else { return self.text.len() };
        let mut units = self.hidden_units(line);
        for (at, character) in self.text[start..].char_indices() {
            if units >= position.character as usize || matches!(character, '\r' | '\n') {
                return start + at;
            }
            units += character.len_utf16();
        }
        self.text.len()
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        start..self.offset(range.end).max(start)
    }

    pub fn edit(&self, splice: &Splice) -> TextEdit {
        let (mut span, mut text) = (splice.span.clone(), splice.text.clone());
        // No position lies between CR and LF, so an edit that ends there takes the LF along.
        if is_inside_crlf(self.text, span.end) {
            span.end += 1;
            text.push('\n');
        }
        TextEdit::new(self.range(&span), text)
    }

    fn hidden_units(&self, line: usize) -> usize {
        usize::from(self.has_bom && line == 0)
    }
}

fn is_inside_crlf(text: &str, offset: usize) -> bool {
    offset > 0 && text.as_bytes().get(offset - 1..=offset) == Some(b"\r\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_utf16_units_and_every_line_end() {
        let text = "a\r\né😀x\rz\n";
        let positions = Positions::new(text);
        for (character, line, column) in [('a', 0, 0), ('é', 1, 0), ('x', 1, 3), ('z', 2, 0)] {
            let offset = text.find(character).unwrap();
            assert_eq!(positions.position(offset), Position::new(line, column));
            assert_eq!(positions.offset(Position::new(line, column)), offset);
        }
        assert_eq!(positions.offset(Position::new(0, 99)), 1);
        assert_eq!(positions.offset(Position::new(99, 0)), text.len());
    }

    #[test]
    fn a_byte_order_mark_shifts_the_first_line() {
        let positions = Positions::after_bom("\u{feff}ab\nc");
        assert_eq!([positions.position(1), positions.position(3)], [Position::new(0, 2), Position::new(1, 0)]);
        assert_eq!(positions.offset(Position::new(0, 2)), 1);
    }

    #[test]
    fn removing_a_carriage_return_replaces_the_line_end() {
        let edit = Positions::new("a\r\nb").edit(&Splice::new(1..2, ""));
        assert_eq!(edit, TextEdit::new(Range::new(Position::new(0, 1), Position::new(1, 0)), "\n".into()));
    }
}
