//! Splices that add to and take from JSON containers, in the style of the text around them.

use crate::json::{Document, Node};
use crate::text::{Span, Splice, line_start};

/// Adds items to the end of an array, or `"key": value` members to the end of an object. It only inserts.
pub fn append(document: &Document, container: &Node, items: &[String]) -> Splice {
    let text = document.source();
    let style = Style::of(document);
    let Some(last) = container.child_span(container.children_before(container.span.end).wrapping_sub(1)) else {
        let inside = container.span.start + 1..container.span.end - 1;
        let is_root = document.root.as_ref().is_some_and(|root| root.span == container.span);
        let siblings_share_line = document
            .path_to(container.span.start)
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|parent| is_one_line(text, &parent.span));
        if siblings_share_line && !is_root {
            return Splice::insert(
                inside.start,
                items.iter().map(|item| style.lay_out(item, None)).collect::<Vec<_>>().join(&style.comma),
            );
        }
        let outer = indentation(text, container.span.start);
        let inner = format!("{outer}{}", style.unit);
        let lines: Vec<String> =
            items.iter().map(|item| format!("{}{inner}{}", style.newline, style.lay_out(item, Some(&inner)))).collect();
        let closing =
            if text[inside.clone()].contains('\n') { String::new() } else { format!("{}{outer}", style.newline) };
        let at = if closing.is_empty() { inside.start } else { inside.end };
        return Splice::insert(at, lines.join(",") + &closing);
    };
    let indent = indentation(text, last.start);
    let has_own_line = text[..last.start].trim_end_matches([' ', '\t']).ends_with('\n');
    let is_compact = container.is_array() && is_one_line(text, &last) && text[last.clone()].starts_with('{');
    let lay_out = |item: &String| match has_own_line {
        true => format!(",{}{indent}{}", style.newline, style.lay_out(item, Some(indent).filter(|_| !is_compact))),
        false => format!("{}{}", style.comma, style.lay_out(item, Some(indent).filter(|_| !is_one_line(text, &last)))),
    };
    Splice::insert(last.end, items.iter().map(lay_out).collect::<String>())
}

/// Takes out the item or member that holds `offset`. It is the exact inverse of [`append`].
pub fn remove(container: &Node, offset: usize) -> Splice {
    let index = container.children_before(offset);
    let child = container.child_span(index).unwrap_or(offset..offset);
    Splice::delete(
        match (index.checked_sub(1).and_then(|it| container.child_span(it)), container.child_span(index + 1)) {
            (Some(previous), _) => previous.end..child.end,
            (None, Some(next)) => child.start..next.start,
            (None, None) if child.start == container.span.start + 1 => child,
            (None, None) => container.span.start + 1..container.span.end - 1,
        },
    )
}

/// Puts `json` in the place of a value.
pub fn replace(document: &Document, node: &Node, json: &str) -> Splice {
    let text = document.source();
    let parent = document.path_to(node.span.start).into_iter().rev().find(|outer| outer.span != node.span);
    let is_inline = parent.is_some_and(|parent| is_one_line(text, &parent.span));
    let indent = Some(indentation(text, node.span.start)).filter(|_| !is_inline);
    Splice::new(node.span.clone(), Style::of(document).lay_out(json, indent))
}

fn is_one_line(text: &str, span: &Span) -> bool {
    memchr::memchr(b'\n', text[span.clone()].as_bytes()).is_none()
}

fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Each fix asks for the style, so it must not take a search of the whole file.
const MAX_LINES_FOR_STYLE: usize = 100;

struct Style {
    newline: &'static str,
    /// One level of indentation.
    unit: String,
    colon: String,
    /// Between items on one line.
    comma: String,
}

impl Style {
    fn of(document: &Document) -> Self {
        let text = document.source();
        let first = document.root.as_ref().and_then(|root| root.all_members().first());
        let colon = first.map(|member| &text[member.key_span.end..member.node.span.start]);
        let colon = colon.filter(|colon| !colon.contains('\n')).unwrap_or(": ");
        let starts = (1..MAX_LINES_FOR_STYLE).map_while(|index| document.text.lines().start(index));
        let has_text = |line: &str| line.trim_start_matches([' ', '\t', '\r']).starts_with(|next| next != '\n');
        let indented = starts.map(|start| &text[start..]).find(|line| line.starts_with([' ', '\t']) && has_text(line));
        let has_crlf = document.text.lines().start(1).is_some_and(|second| text[..second].ends_with("\r\n"));
        Self {
            newline: if has_crlf { "\r\n" } else { "\n" },
            unit: indented.map_or("  ", |line| indentation(line, 0)).to_owned(),
            colon: colon.to_owned(),
            comma: if colon.ends_with(' ') { ", " } else { "," }.to_owned(),
        }
    }

    /// Respaces valid JSON, leaving its strings and numbers as written. Without `indent` it stays on one line.
    fn lay_out(&self, json: &str, indent: Option<&str>) -> String {
        let mut result = String::new();
        let mut depth = 0;
        let line_break = |depth| indent.map(|indent| format!("{}{indent}{}", self.newline, self.unit.repeat(depth)));
        let mut characters = json.chars();
        while let Some(character) = characters.next() {
            match character {
                '"' => {
                    result.push('"');
                    copy_string(&mut characters, &mut result);
                }
                '{' | '[' => {
                    result.push(character);
                    depth += 1;
                    if !characters.as_str().trim_start().starts_with(['}', ']']) {
                        result.extend(line_break(depth));
                    }
                }
                '}' | ']' => {
                    depth -= 1;
                    if !result.ends_with(['{', '[']) {
                        result.extend(line_break(depth));
                    }
                    result.push(character);
                }
                ',' => result += &line_break(depth).map_or(self.comma.clone(), |line| format!(",{line}")),
                ':' => result += &self.colon,
                _ if character.is_whitespace() => {}
                _ => result.push(character),
            }
        }
        result
    }
}

/// Copies up to and with the closing quote.
fn copy_string(characters: &mut std::str::Chars, result: &mut String) {
    while let Some(character) = characters.next() {
        result.push(character);
        match character {
            '\\' => result.extend(characters.next()),
            '"' => return,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::apply;

    #[test]
    fn appends_in_the_style_of_the_file_and_removes_again() {
        for (before, after) in [
            ("{\r\n\t\"a\": 1\r\n}", "{\r\n\t\"a\": 1,\r\n\t\"b\": [\r\n\t\t\"c, d\"\r\n\t]\r\n}"),
            (r#"{"a":1}"#, r#"{"a":1,"b":["c, d"]}"#),
            (r#"{ "a": 1 }"#, r#"{ "a": 1, "b": ["c, d"] }"#),
            ("{}\n", "{\n  \"b\": [\n    \"c, d\"\n  ]\n}\n"),
        ] {
            let document = Document::json(before.into());
            let splice = append(&document, document.root.as_ref().unwrap(), &[r#""b":["c, d"]"#.into()]);
            assert_eq!(apply(before, &[splice]), after);
            let grown = Document::json(after.into());
            let splice = remove(grown.root.as_ref().unwrap(), grown.get("b").unwrap().span.start);
            assert_eq!(apply(after, &[splice]), before);
        }
    }
}
