//! The YAML frontmatter of skills, commands and agents.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{JsonError, MAX_DEPTH, Member, Mistake, Node, NodeValue, string};
use crate::text::Span;

/// Bounds the memory that anchors and aliases can expand to.
const MAX_COPIED_BYTES: usize = 16 << 20;

/// Parses the `whole` frontmatter, or failing that only one `entry` of it.
pub(super) fn parse_entry(text: &str, whole: Span, entry: Span) -> Result<Node, JsonError> {
    // Claude Code forgives mistakes in the other keys, such as a colon in `description`.
    parse(text, whole).or_else(|_| parse(text, entry))
}

/// A sequence or mapping whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    is_mapping: bool,
    children: Vec<Node>,
}

fn parse(text: &str, span: Span) -> Result<Node, JsonError> {
    // The parser counts characters.
    let offsets: Vec<usize> = text[span.clone()].char_indices().map(|(at, _)| span.start + at).collect();
    let offset = |marker: &saphyr_parser::Marker| offsets.get(marker.index()).copied().unwrap_or(span.end);
    let fail = |mistake, at: usize| JsonError { mistake, span: at..at, repair: None };
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: FxHashMap<usize, Node> = FxHashMap::default();
    let mut copied_bytes = 0;
    for event in Parser::new_from_str(&text[span.clone()]) {
        let (event, place) = event.map_err(|error| fail(Mistake::Yaml(error.info().into()), offset(error.marker())))?;
        let start = offset(&place.start);
        let here = start..start + text[start..offset(&place.end).max(start)].trim_end().len();
        let mut copy = |node: &Node, depth: usize| {
            copied_bytes += weigh(node, depth).ok_or_else(|| fail(Mistake::TooDeep, start))?;
            if copied_bytes > MAX_COPIED_BYTES {
                let limit = format!("its aliases grow past hookctl's limit of {} MB", MAX_COPIED_BYTES >> 20);
                return Err(fail(Mistake::Yaml(limit), start));
            }
            Ok(node.clone())
        };
        let (node, anchor) = match event {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_mapping = matches!(event, Event::MappingStart(..));
                open.push(Open { start, anchor, is_mapping, children: Vec::new() });
                if open.len() > MAX_DEPTH {
                    return Err(fail(Mistake::TooDeep, start));
                }
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(closed) = open.pop() else { continue };
                let anchor = closed.anchor;
                (close(closed, text, here), anchor)
            }
            Event::Scalar(value, style, anchor, _) => (scalar_node(text, &value, style, here), anchor),
            Event::Alias(anchor) => {
                let Some(node) = anchors.get(&anchor) else { continue };
                // What is inside keeps its place at the anchor, which is where a fix belongs.
                (Node { span: here, ..copy(node, open.len())? }, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node, open.len())?);
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => return Ok(node),
        }
    }
    Err(fail(Mistake::Yaml("no value".into()), span.start))
}

/// The bytes of memory that a copy takes. `None` if at `depth` it would nest too deeply.
fn weigh(node: &Node, depth: usize) -> Option<usize> {
    if depth > MAX_DEPTH {
        return None;
    }
    let members = node.all_members().iter().map(|member| Some(member.key.len() + weigh(&member.node, depth + 1)?));
    let inside: Option<usize> = members.chain(node.items().iter().map(|item| weigh(item, depth + 1))).sum();
    Some(size_of::<Member>() + node.as_str().map_or(0, str::len) + inside?)
}

fn close(open: Open, text: &str, closer: Span) -> Node {
    let is_flow = text[open.start..].starts_with(['[', '{']);
    let last_end = open.children.last().map_or(open.start, |last| last.span.end);
    let span = open.start..if is_flow { closer.end } else { last_end }.max(open.start);
    if !open.is_mapping {
        return Node { span, value: NodeValue::Array(open.children.into()) };
    }
    let mut children = open.children.into_iter();
    let members = std::iter::from_fn(|| {
        let (key, node) = (children.next()?, children.next()?);
        Some(Member::new(key.as_str().unwrap_or(&text[key.span.clone()]).into(), key.span, node))
    });
    Node { span, value: NodeValue::object(members.collect()) }
}

fn scalar_node(text: &str, value: &str, style: ScalarStyle, mut span: Span) -> Node {
    match style {
        ScalarStyle::Plain => return Node { span, value: plain_value(value) },
        // The parser's span starts on the line after the `|` or `>`, which an edit must replace too.
        // For the last value of the text, it starts at the indicator itself.
        ScalarStyle::Literal | ScalarStyle::Folded => {
            if text[..span.start].trim_end_matches(' ').ends_with('\n') {
                span.start = text[..span.start].rfind(['|', '>']).unwrap_or(span.start);
            }
        }
        // The parser's span takes in a comment after the closing quote.
        ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => {
            span.end = span.start + quoted_length(&text[span.clone()]);
        }
    }
    Node { span, value: NodeValue::String(value.into()) }
}

fn quoted_length(literal: &str) -> usize {
    let bytes = literal.as_bytes();
    let mut at = 1;
    while at < bytes.len() {
        match (bytes[0], &bytes[at..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [next, ..]) if quote == *next => return at + 1,
            _ => at += 1,
        }
    }
    literal.len()
}

fn plain_value(value: &str) -> NodeValue {
    match value {
        "" | "~" | "null" | "Null" | "NULL" => NodeValue::Null,
        "true" | "True" | "TRUE" => NodeValue::Boolean(true),
        "false" | "False" | "FALSE" => NodeValue::Boolean(false),
        _ => match value.parse::<f64>() {
            Ok(number) if number.is_finite() => NodeValue::Number(number),
            _ => NodeValue::String(value.into()),
        },
    }
}

/// `value` as a scalar that is right in any place.
pub(super) fn scalar(value: &str) -> String {
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '|' | '.' | '*'))
        && matches!(plain_value(value), NodeValue::String(_));
    if is_plain {
        value.to_owned()
    } else if value.contains(char::is_control) {
        string::quote(value)
    } else {
        format!("'{}'", value.replace('\'', "''"))
    }
}

/// Where the bytes `inner` of a scalar's value stand in its literal; all of it if that is unclear.
pub(super) fn locate(literal: &str, value: &str, inner: Span) -> Span {
    let found = value.get(inner.clone()).filter(|piece| !piece.is_empty()).and_then(|piece| {
        let earlier = value[..inner.start].matches(piece).count();
        literal.match_indices(piece).nth(earlier)
    });
    found.map_or(0..literal.len(), |(at, piece)| at..at + piece.len())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse_frontmatter(text: &str) -> Result<Node, JsonError> {
        let block = crate::json::frontmatter::find(text).unwrap();
        parse_entry(text, block.whole, block.hooks)
    }

    #[test]
    fn a_block_at_the_very_end_has_its_own_span() {
        let text = "---\nhooks:\n  a: >-\n    x\n  b: >-\n    y\n---\n";
        let root = parse_frontmatter(text).unwrap();
        let written: Vec<&str> = root.get("hooks").unwrap().members().map(|m| &text[m.node.span.clone()]).collect();
        assert_eq!(written, [">-\n    x", ">-\n    y"]);
    }

    #[test]
    fn reads_hooks_beside_a_broken_description() {
        let text =
            "---\r\ndescription: é: b: c\r\nhooks:\r\n  a: 'é''s' # c\r\n  b: |\r\n    x\r\n  c: [5, true]\r\n---\r\n";
        let root = parse_frontmatter(text).unwrap();
        assert_eq!(root.to_value(), json!({"hooks": {"a": "é's", "b": "x\n", "c": [5, true]}}));
        let written: Vec<&str> = root.get("hooks").unwrap().members().map(|m| &text[m.node.span.clone()]).collect();
        assert_eq!(written, ["'é''s'", "|\r\n    x", "[5, true]"]);
    }

    #[test]
    fn aliases_cannot_explode() {
        let levels: String = (1..30).map(|n| format!("  a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
        let long = format!("  b: &b {}\n  c: [{}]\n", "x".repeat(100_000), "*b,".repeat(1000));
        let deep: String = (1..200).map(|n| format!("  a{n}: &a{n} [*a{}]\n", n - 1)).collect();
        for yaml in [levels, long, deep] {
            let error = parse_frontmatter(&format!("---\nhooks:\n  a0: &a0 x\n{yaml}---\n")).unwrap_err();
            assert!(error.mistake.to_string().contains("hookctl's limit"));
        }
    }

    #[test]
    fn an_alias_stands_where_it_is_written() {
        let text = "---\nhooks:\n  a: &a [x]\n  b: *a\n---\n";
        let root = parse_frontmatter(text).unwrap();
        assert_eq!(&text[root.get("hooks").unwrap().member("b").unwrap().span()], "b: *a");
    }
}
