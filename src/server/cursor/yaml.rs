//! The cursor in frontmatter that is written in YAML's block style, told by indentation.

use super::{Cursor, Member, Quotes};
use crate::text::{Span, line_start};

const FENCE: &str = "---";

/// `  - key: value`
struct Line<'a> {
    /// Where the key starts.
    column: usize,
    starts_item: bool,
    key: &'a str,
    /// What follows the colon.
    rest: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Self {
        let content = line.trim_start_matches([' ', '-']);
        let column = line.len() - content.len();
        let (key, rest) = content.split_once(':').map_or((content, None), |(key, rest)| (key, Some(rest)));
        Self { column, starts_item: line[..column].contains('-'), key, rest }
    }

    fn is_blank(&self) -> bool {
        self.key.trim().is_empty() || self.key.starts_with('#')
    }

    fn member(&self) -> Member {
        let unquoted = |text: &str| text[scalar(text).0].to_owned();
        Member { key: unquoted(self.key), value: unquoted(self.rest.unwrap_or_default()) }
    }
}

pub fn scan(text: &str, offset: usize) -> Option<Cursor> {
    let start = line_start(text, offset);
    let mut above = text[..start].lines();
    if above.next()?.trim_end() != FENCE || above.clone().any(|line| line.trim_end() == FENCE) {
        return None;
    }
    let mut below = text[start..].lines();
    let own = Line::parse(below.next().unwrap_or_default());
    let above = above.rev().map(Line::parse).filter(|line| !line.is_blank());
    let below = below.take_while(|line| line.trim_end() != FENCE).map(Line::parse).filter(|line| !line.is_blank());

    let mut cursor = Cursor::default();
    let key_start = start + own.column;
    let (part_start, part) = match own.rest {
        Some(rest) if offset > key_start + own.key.len() => {
            cursor.value_of = Some(own.member().key);
            (key_start + own.key.len() + 1, rest)
        }
        _ => (key_start, own.key),
    };
    let (word, quotes) = scalar(part);
    (cursor.word, cursor.quotes) = (part_start + word.start..part_start + word.end, quotes);

    let (mut column, mut is_in_own_object) = (own.column, !own.starts_item);
    for line in above {
        if line.column < column {
            cursor.keys.insert(0, line.member().key);
            (column, is_in_own_object) = (line.column, false);
        } else if line.column == column && is_in_own_object {
            cursor.siblings.push(line.member());
            is_in_own_object = !line.starts_item;
        }
    }
    let later = below.take_while(|line| line.column > own.column || line.column == own.column && !line.starts_item);
    cursor.siblings.extend(later.filter(|line| line.column == own.column).map(|line| line.member()));
    Some(cursor)
}

/// Where in `text` its scalar is, without quotes or a comment.
fn scalar(text: &str) -> (Span, Quotes) {
    let content = text.trim_start();
    let start = text.len() - content.len();
    match content.chars().next() {
        Some(quote @ ('"' | '\'')) => match content[1..].find(quote) {
            Some(length) => (start + 1..start + 1 + length, Quotes::Both),
            None => (start + 1..text.len(), Quotes::OnlyOpening),
        },
        _ => (start..start + content.split(" #").next().unwrap_or_default().trim_end().len(), Quotes::None),
    }
}
