//! The line of source that a finding points at, safe to print.

use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Snippet};
use rustc_hash::FxHashMap;

use crate::lint::Place;
use crate::redact;
use crate::settings::Environment;
use crate::text::{is_control, line_start, printable, shorten};

pub struct Excerpts<'a> {
    environment: &'a Environment,
    width: usize,
    /// Each file's text without credentials. A line alone may not show that it holds one.
    redacted: FxHashMap<&'a Path, String>,
}

impl<'a> Excerpts<'a> {
    pub fn new(environment: &'a Environment, width: usize) -> Self {
        Self { environment, width, redacted: FxHashMap::default() }
    }

    /// The first line of `place`. The library cuts it down to the terminal's width.
    pub fn of(
        &mut self,
        place: &'a Place,
        kind: AnnotationKind,
        label: Option<&str>,
    ) -> Snippet<'static, Annotation<'static>> {
        let source = self.redacted.entry(&place.path).or_insert_with(|| redact::text(place.text.as_str()).into());
        let start = source.floor_char_boundary(place.span.start);
        let ahead =
            source[start..source.floor_char_boundary(start + 4 * self.width)].lines().next().unwrap_or_default();
        // A label stands beside the mark, and needs the room.
        let longest_mark = if label.is_some() { self.width / 4 } else { self.width * 3 / 4 };
        let (marked, after) = ahead.split_at(ahead.floor_char_boundary(place.span.len().min(longest_mark)));

        let mut line = without_controls(&source[line_start(source, start)..start]);
        let mark_start = line.len();
        line += &without_controls(marked);
        let mark = mark_start..line.len();
        line += &without_controls(after);

        let label = label.map(|label| shorten(&printable(label), self.width).into_owned());
        Snippet::source(line)
            .line_start(place.start().line)
            .path(self.environment.display(&place.path))
            .annotation(kind.span(mark).label(label))
    }
}

/// One character for another, since the library counts the column. It shows ASCII's controls itself.
fn without_controls(text: &str) -> String {
    text.replace(|character: char| is_control(character) && !character.is_ascii(), "\u{fffd}")
}
