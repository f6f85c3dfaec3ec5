//! Completion of events, matcher values and handler fields, from the tables in `claude`.

use gen_lsp_types::{CompletionItem, CompletionItemKind, CompletionParams, TextEdit};

use super::cursor::{Cursor, Level, Quotes};
use super::hover::{GROUP_FIELDS, TYPE_PURPOSE};
use super::workspace::Workspace;
use crate::claude::Event;
use crate::claude::handler::{FIELDS, HandlerKind};
use crate::claude::schema::Type;
use crate::settings::Format;
use crate::text::Span;

struct Candidate {
    label: &'static str,
    kind: CompletionItemKind,
    detail: Option<String>,
}

impl Candidate {
    fn field(label: &'static str, purpose: &str) -> Self {
        Self { label, kind: CompletionItemKind::Field, detail: Some(purpose.into()) }
    }

    fn string(label: &'static str) -> Self {
        Self { label, kind: CompletionItemKind::EnumMember, detail: None }
    }

    fn keyword(label: &'static str) -> Self {
        Self { label, kind: CompletionItemKind::Keyword, detail: None }
    }
}

pub fn items(workspace: &Workspace, parameters: &CompletionParams) -> Option<Vec<CompletionItem>> {
    let at = &parameters.text_document_position_params;
    let open = workspace.hook_file(&at.text_document.uri)?;
    let positions = open.document.positions();
    let (text, offset) = (positions.text(), positions.offset(at.position));
    let cursor = Cursor::at(text, offset, open.file.format)?;
    let candidates = match &cursor.value_of {
        None => keys(&cursor)?,
        Some(key) => values(&cursor, key)?,
    };
    let span = replaced_span(&cursor, text, offset)?;
    let is_json = open.file.format != Format::Frontmatter;
    let item = |Candidate { label, kind, detail }| {
        let new_text = match cursor.quotes {
            Quotes::None if is_json && kind != CompletionItemKind::Keyword => format!("\"{label}\""),
            Quotes::OnlyOpening if is_json => format!("{label}\""),
            // Without the space, YAML would take it for more of the same text.
            Quotes::None if !is_json && text[..span.start].ends_with([':', '-']) => format!(" {label}"),
            _ => label.to_owned(),
        };
        CompletionItem {
            label: label.into(),
            kind: Some(kind),
            detail,
            text_edit: Some(TextEdit::new(positions.range(&span), new_text).into()),
            ..CompletionItem::default()
        }
    };
    Some(candidates.into_iter().map(item).collect())
}

/// The word under the cursor; in a matcher, one of its alternatives.
fn replaced_span(cursor: &Cursor, text: &str, offset: usize) -> Option<Span> {
    let before = text.get(cursor.word.start..offset)?;
    let after = text.get(offset..cursor.word.end)?;
    let start = before.rfind(['|', ',', ' ', '(', '^']).map_or(cursor.word.start, |at| cursor.word.start + at + 1);
    let length = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
    Some(start..offset + length)
}

fn keys(cursor: &Cursor) -> Option<Vec<Candidate>> {
    let mut keys: Vec<Candidate> = Vec::new();
    match cursor.level()? {
        Level::Events => keys.extend(Event::all().iter().map(|event| Candidate {
            label: event.name,
            kind: CompletionItemKind::Event,
            detail: Some(format!("Fires {}", event.fires)),
        })),
        Level::Group(event) => {
            let has_matchers = event.is_none_or(|event| event.matched.is_some());
            let useful = GROUP_FIELDS.iter().filter(|(name, _)| has_matchers || *name != "matcher");
            keys.extend(useful.map(|(name, purpose)| Candidate::field(name, purpose)));
        }
        Level::Handler(_) => {
            keys.push(Candidate::field("type", TYPE_PURPOSE));
            let kind = cursor.handler_kind();
            let fitting = FIELDS.iter().filter(|field| kind.is_none_or(|kind| field.kinds.contains(&kind)));
            keys.extend(fitting.map(|field| Candidate::field(field.name, field.purpose)));
            keys.dedup_by_key(|key| key.label);
        }
    }
    keys.retain(|key| !cursor.has_sibling(key.label));
    Some(keys)
}

fn values(cursor: &Cursor, key: &str) -> Option<Vec<Candidate>> {
    let strings = |values: &[&'static str]| values.iter().copied().map(Candidate::string).collect();
    match (cursor.level()?, key) {
        (Level::Group(event), "matcher") => Some(strings(event?.matcher_values())),
        (Level::Handler(event), "type") => {
            let kinds = event.map_or(HandlerKind::ALL.into(), Event::handler_kinds);
            Some(kinds.iter().map(|kind| Candidate::string(kind.name())).collect())
        }
        (Level::Handler(_), _) => match FIELDS.iter().find(|field| field.name == key)?.wanted {
            Type::OneOf(values) => Some(strings(values)),
            Type::Boolean if cursor.quotes == Quotes::None => Some(["true", "false"].map(Candidate::keyword).into()),
            _ => None,
        },
        _ => None,
    }
}
