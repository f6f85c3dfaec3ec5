//! Reads a JSON text with jsonc-parser. What that refuses is first mended by [`super::syntax`].

use compact_str::CompactString;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast};

use super::syntax::{self, Mended};
use super::{JsonError, MAX_DEPTH, Member, Node, NodeValue, string};
use crate::text::Span;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};
/// A mended text keeps its offsets, so it has no room for a missing comma.
const ANY_COMMAS: ParseOptions = ParseOptions { allow_trailing_commas: true, allow_missing_commas: true, ..STRICT };

#[derive(Default)]
pub(super) struct Parsed {
    pub root: Option<Node>,
    pub errors: Vec<JsonError>,
    /// Where reading had to stop. What was open there ends there.
    pub cut: Option<usize>,
}

pub(super) fn parse(text: &str) -> Parsed {
    // jsonc-parser skips more kinds of space than `JSON.parse` does.
    if !text.contains(syntax::is_odd_space)
        && let Some(root) = read(text, &STRICT, None)
    {
        return Parsed { root: Some(root), ..Parsed::default() };
    }
    let Mended { stand_in, errors, cut } = syntax::mend(text);
    let original = &text[..cut.unwrap_or(text.len())];
    Parsed { root: read(&stand_in, &ANY_COMMAS, Some(original)), errors, cut }
}

/// `original` is given if `text` only stands in for it.
fn read(text: &str, options: &ParseOptions, original: Option<&str>) -> Option<Node> {
    let root = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), options).ok()?.value?;
    Converter { original }.node(&root, 0)
}

struct Converter<'a> {
    original: Option<&'a str>,
}

impl Converter<'_> {
    /// `None` past [`MAX_DEPTH`].
    fn node(&self, value: &ast::Value, depth: usize) -> Option<Node> {
        let span = self.span(value.range());
        let value = match value {
            ast::Value::NullKeyword(_) => NodeValue::Null,
            ast::Value::BooleanLit(boolean) => NodeValue::Boolean(boolean.value),
            ast::Value::NumberLit(number) => NodeValue::Number(number.value.parse().ok()?),
            ast::Value::StringLit(string) => NodeValue::String(self.string(&string.value, &span)),
            _ if depth == MAX_DEPTH => return None,
            ast::Value::Array(array) => {
                NodeValue::Array(array.elements.iter().map(|item| self.node(item, depth + 1)).collect::<Option<_>>()?)
            }
            ast::Value::Object(object) => {
                let mut members = Vec::with_capacity(object.properties.len());
                for ast::ObjectProp { name, value, .. } in &object.properties {
                    let key_span = self.span(name.range());
                    let key = self.string(name.as_str(), &key_span);
                    members.push(Member::new(key, key_span, self.node(value, depth + 1)?));
                }
                NodeValue::object(members)
            }
        };
        Some(Node { span, value })
    }

    /// The brackets that close a text which was cut short are not in the original.
    fn span(&self, range: Range) -> Span {
        range.start..self.original.map_or(range.end, |original| range.end.min(original.len()))
    }

    fn string(&self, parsed: &str, span: &Span) -> CompactString {
        match self.original {
            None => parsed.into(),
            Some(original) => string::decode(&original[span.clone()]).into(),
        }
    }
}
