//! Pointing into a command, a script, or code that is quoted inside one of them.

use std::sync::Arc;

use compact_str::CompactString;
use smallvec::SmallVec;

use super::file::File;
use crate::text::Span;

/// Stands in embedded code for a part that is only known at run time. It is a name in every language.
pub const HOLE: &str = "__hole__";

/// A span in one of the texts of an analysis. `Facts::locate` says where it is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub(in crate::script) source: SourceId,
    start: u32,
    end: u32,
}

pub type SourceId = u32;

impl Place {
    pub fn new(source: SourceId, span: &Span) -> Self {
        Self { source, start: span.start as u32, end: span.end as u32 }
    }

    pub fn span(self) -> Span {
        self.start as usize..self.end as usize
    }

    /// Another span of the same text.
    pub fn with_span(self, span: &Span) -> Self {
        Self::new(self.source, span)
    }

    /// The bytes `inner` of it.
    pub fn part(self, inner: Span) -> Self {
        let start = self.start as usize;
        self.with_span(&(start + inner.start..start + inner.end))
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, other: Self) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub origin: Origin,
    /// In the file's text, or in the decoded string of the handler.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Command,
    /// An item of `args`.
    Argument(usize),
    File(Arc<File>),
}

/// What lies between a piece of code and the text in which it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    None,
    /// A string of the shell, as after `bash -c`.
    InShell,
    InProgram,
}

#[derive(Debug)]
pub enum Source {
    Handler(Origin, Box<str>),
    File(Arc<File>),
    /// Text put together from strings of other sources, such as the code after `python -c`.
    Embedded {
        text: CompactString,
        pieces: SmallVec<[(Span, Place); 1]>,
        is_in_shell: bool,
    },
}

#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        self.0.push(source);
        self.0.len() as SourceId - 1
    }

    pub fn text(&self, id: SourceId) -> &str {
        match &self.0[id as usize] {
            Source::Handler(_, text) => text,
            Source::Embedded { text, .. } => text,
            Source::File(file) => file.code().unwrap_or_default(),
        }
    }

    pub fn file(&self, id: SourceId) -> Option<&Arc<File>> {
        if let Source::File(file) = &self.0[id as usize] { Some(file) } else { None }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.0.len()).map(|id| self.text(id as SourceId))
    }

    pub fn excerpt(&self, place: Place) -> &str {
        self.text(place.source).get(place.span()).unwrap_or_default()
    }

    /// Whether the text was put together from several values, or has parts that are not known.
    pub fn is_assembled(&self, id: SourceId) -> bool {
        matches!(&self.0[id as usize], Source::Embedded { text, pieces, .. } if pieces.len() > 1 || text.contains(HOLE))
    }

    pub fn nesting(&self, place: Place) -> Nesting {
        match self.0[place.source as usize] {
            Source::Embedded { is_in_shell: true, .. } => Nesting::InShell,
            Source::Embedded { .. } => Nesting::InProgram,
            _ => Nesting::None,
        }
    }

    /// The code at `place` as it is written, escapes included.
    pub fn written(&self, place: Place) -> &str {
        self.excerpt(self.outermost(place))
    }

    pub fn locate(&self, place: Place) -> Location {
        let place = self.outermost(place);
        let origin = match &self.0[place.source as usize] {
            Source::Handler(origin, _) => origin.clone(),
            Source::File(file) => Origin::File(file.clone()),
            Source::Embedded { .. } => Origin::Command,
        };
        Location { origin, span: place.span() }
    }

    fn outermost(&self, place: Place) -> Place {
        let Source::Embedded { text, pieces, .. } = &self.0[place.source as usize] else { return place };
        let span = place.span();
        let piece_at = |offset| pieces.get(pieces.partition_point(|piece| piece.0.end <= offset)).or(pieces.last());
        let outer_span = |(piece, outer): &(Span, Place), offset: usize| {
            let within = written_span(self.excerpt(*outer), &text[piece.clone()], offset.saturating_sub(piece.start));
            outer.with_span(&(outer.span().start + within.start..outer.span().start + within.end))
        };
        let last = span.end.saturating_sub(1).max(span.start);
        let (Some(first_piece), Some(last_piece)) = (piece_at(span.start), piece_at(last)) else {
            return Place::default();
        };
        let (first, last) = (outer_span(first_piece, span.start), outer_span(last_piece, last));
        let is_in_order = first.source == last.source && first.start <= last.start;
        self.outermost(if is_in_order { Place { end: last.end, ..first } } else { first_piece.1 })
    }
}

/// Where the character at `offset` of `value` stands in `written`, which is `value` with quotes and escapes.
/// All of `written` if it is something else, such as the name of a variable.
fn written_span(written: &str, value: &str, offset: usize) -> Span {
    let mut rest = written.char_indices().peekable();
    for (at, wanted) in value.char_indices() {
        let found = loop {
            let Some((start, next)) = rest.next() else { return 0..written.len() };
            let is_escape_of_wanted = |&(_, escaped): &(usize, char)| {
                next == '\\' && (escaped == wanted || matches!((escaped, wanted), ('n', '\n') | ('t', '\t')))
            };
            let escape = rest.next_if(|pair| written.len() > value.len() && is_escape_of_wanted(pair));
            match escape {
                Some((escaped_at, escaped)) => break start..escaped_at + escaped.len_utf8(),
                None if next == wanted => break start..start + next.len_utf8(),
                None => {}
            }
        };
        if offset < at + wanted.len_utf8() {
            return found;
        }
    }
    0..written.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_character_behind_quotes_and_escapes() {
        assert_eq!(written_span(r#"'a\"é\nb'"#, "a\"é\nb", 1), 2..4);
        assert_eq!(written_span(r#"'a\"é\nb'"#, "a\"é\nb", 5), 8..9);
        assert_eq!(written_span("$X", "value", 2), 0..2);
    }
}
