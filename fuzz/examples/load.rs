//! Any bytes as each kind of file that holds hooks. The first byte picks the kind.

#![no_main]

use hookctl::json::{Document, Mistake, Node};
use hookctl::text::{Splice, Text};
use hookctl_fuzz::{Project, SETTINGS};
use serde_json::value::RawValue;

const MANIFEST: &str = ".claude-plugin/plugin.json";
const PLUGIN_HOOKS: &str = "hooks/hooks.json";
const PATHS: [&str; 5] =
    [SETTINGS, ".claude/skills/a/SKILL.md", PLUGIN_HOOKS, MANIFEST, ".claude-plugin/marketplace.json"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&kind, bytes)) = input.split_first() else { return };
    let text = Text::decode(bytes.to_vec());
    assert_eq!(hookctl::redact::text(text.as_str()).len(), text.as_str().len());
    let json = Document::json(text.clone());
    check_agrees_with_serde(&json);
    check_document(&json);
    check_document(&Document::frontmatter(text));
    let path = PATHS[usize::from(kind) % PATHS.len()];
    let _plugin = (path == PLUGIN_HOOKS).then(|| Project::with(&[(MANIFEST, br#"{"name": "a"}"#)]));
    Project::with(&[(path, bytes)]).check_lint();
});

fn check_agrees_with_serde(document: &Document) {
    let is_exempt = document.source().trim().is_empty()
        || document.errors.iter().any(|error| matches!(error.mistake, Mistake::TooDeep | Mistake::Encoding(_)));
    if !is_exempt {
        let is_valid = serde_json::from_str::<&RawValue>(document.source()).is_ok();
        assert_eq!(document.errors.is_empty(), is_valid);
        assert!(document.root.is_some() || !is_valid);
    }
}

fn check_document(document: &Document) {
    for error in &document.errors {
        assert!(document.source().get(error.span.clone()).is_some());
        document.text.spliced(error.repair.as_slice());
    }
    document.root.iter().for_each(|root| check_node(document, root));
}

fn check_node(document: &Document, node: &Node) {
    let source = document.source();
    assert!(source.get(node.span.clone()).is_some());
    if let Some(value) = node.as_str() {
        let inner = value.floor_char_boundary(value.len() / 3)..value.ceil_char_boundary(value.len() / 2);
        assert!(source.get(document.locate(node, inner.clone())).is_some());
        document.text.spliced(&document.edit_string(node, &[Splice::new(inner, "é\"")]));
    }
    for member in node.all_members() {
        assert!(source.get(member.key_span.clone()).is_some() && source.get(member.span()).is_some());
        check_node(document, &member.node);
    }
    node.items().iter().for_each(|item| check_node(document, item));
}
