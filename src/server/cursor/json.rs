//! The cursor in JSON that may lack quotes, commas and brackets.

use super::{Cursor, Member, Quotes};
use crate::text::Span;

enum Token {
    /// `{` or `[`
    Open {
        is_object: bool,
    },
    Close,
    Colon,
    Comma,
    /// A string, a number or a bare word.
    Scalar {
        word: Span,
        quotes: Quotes,
    },
}

/// An object or array that has not been closed yet.
#[derive(Default)]
struct Open {
    is_object: bool,
    members: Vec<Member>,
    /// The last member has had its colon, but no value.
    awaits_value: bool,
}

pub fn scan(text: &str, offset: usize) -> Option<Cursor> {
    let mut tokens = Tokens { text, at: 0 }.peekable();
    let mut stack: Vec<Open> = Vec::new();
    let is_before = |(span, token): &(Span, Token)| match token {
        Token::Scalar { .. } => span.end < offset,
        _ => span.end <= offset,
    };
    while let Some((_, token)) = tokens.next_if(is_before) {
        take(&mut stack, token, text);
    }

    let (innermost, outer) = stack.split_last_mut().filter(|(innermost, _)| innermost.is_object)?;
    let mut cursor = Cursor {
        keys: outer.iter().filter_map(|open| Some(open.members.last()?.key.clone())).collect(),
        word: offset..offset,
        ..Cursor::default()
    };
    if std::mem::take(&mut innermost.awaits_value) {
        cursor.value_of = innermost.members.pop().map(|member| member.key);
    }
    let is_at = |(span, token): &(Span, Token)| span.start <= offset && matches!(token, Token::Scalar { .. });
    if let Some((_, Token::Scalar { word, quotes })) = tokens.next_if(is_at) {
        (cursor.word, cursor.quotes) = (word, quotes);
    }
    // The value of a key that the cursor is on belongs to no sibling.
    if tokens.next_if(|(_, token)| matches!(token, Token::Colon)).is_some() {
        tokens.next_if(|(_, token)| matches!(token, Token::Scalar { .. }));
    }

    let depth = stack.len();
    for (_, token) in tokens {
        if stack.len() == depth && matches!(token, Token::Close) {
            break;
        }
        take(&mut stack, token, text);
    }
    cursor.siblings = stack.swap_remove(depth - 1).members;
    Some(cursor)
}

fn take(stack: &mut Vec<Open>, token: Token, text: &str) {
    let follows_colon = stack.last_mut().is_some_and(|open| std::mem::take(&mut open.awaits_value));
    match (token, stack.last_mut()) {
        (Token::Open { is_object }, _) => stack.push(Open { is_object, ..Open::default() }),
        (Token::Close, _) => drop(stack.pop()),
        (Token::Colon, Some(open)) => open.awaits_value = true,
        (Token::Scalar { word, .. }, Some(open)) if open.is_object => match open.members.last_mut() {
            Some(member) if follows_colon => member.value = text[word].into(),
            _ => open.members.push(Member { key: text[word].into(), value: String::new() }),
        },
        _ => {}
    }
}

struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = (Span, Token);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_blanks_and_comments();
        let (start, rest) = (self.at, &self.text[self.at..]);
        let (length, token) = match rest.chars().next()? {
            opener @ ('{' | '[') => (1, Token::Open { is_object: opener == '{' }),
            '}' | ']' => (1, Token::Close),
            ':' => (1, Token::Colon),
            ',' => (1, Token::Comma),
            '"' => {
                let end = 1 + string_length(&rest[1..]);
                let is_closed = rest[end..].starts_with('"');
                let quotes = if is_closed { Quotes::Both } else { Quotes::OnlyOpening };
                (end + usize::from(is_closed), Token::Scalar { word: start + 1..start + end, quotes })
            }
            _ => {
                let length = rest.find(|c: char| c.is_whitespace() || "{}[]:,\"".contains(c)).unwrap_or(rest.len());
                (length, Token::Scalar { word: start..start + length, quotes: Quotes::None })
            }
        };
        self.at += length;
        Some((start..self.at, token))
    }
}

impl Tokens<'_> {
    fn skip_blanks_and_comments(&mut self) {
        let mut rest = self.text[self.at..].trim_start();
        while let Some((_, closer)) = [("//", "\n"), ("/*", "*/")].iter().find(|(opener, _)| rest.starts_with(opener)) {
            rest = rest.split_once(closer).map_or("", |(_, after)| after).trim_start();
        }
        self.at = self.text.len() - rest.len();
    }
}

/// Up to the closing quote, or to the end of the line if there is none.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices() {
        if matches!(character, '\r' | '\n') || character == '"' && !is_escaped {
            return at;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}
