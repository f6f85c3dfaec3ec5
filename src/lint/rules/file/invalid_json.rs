use super::{Intent, consequence};
use crate::claude::handler::HandlerKind;
use crate::claude::tool;
use crate::json::{Document, JsonError, Mistake};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Effect;

pub static RULE: Rule = Rule {
    name: "invalid-json",
    severity: Severity::Error,
    summary: "The file is not strict JSON, so Claude Code skips all of it",
    explanation: "One comment, trailing comma or curly quote switches off every hook in the file, and its \
        `permissions.deny` too. Claude Code goes on with the other files. hookctl reads past the mistake, so \
        that it can report the rest as well.",
    evidence: "the `syntax/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]},
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for file in context.files() {
        let document = &file.document;
        // After one doubtful mistake the others may have been misread. A comment leaves no doubt about the rest.
        let mut errors = document.errors.iter().filter(|error| error.mistake != Mistake::Comment);
        let is_read_for_certain = errors.all(|error| has_one_reading(error, document));
        for error in &document.errors {
            let message = format!("this file has {}: {}", error.mistake, consequence(file, Effect::VoidsFile));
            let finding = findings.add(Place::new(file, &error.span), message);
            let title = match error.mistake {
                Mistake::Comment => "remove the comment",
                Mistake::TrailingComma => "remove the comma",
                Mistake::MissingComma => "add the comma",
                Mistake::SingleQuotes | Mistake::CurlyQuotes | Mistake::Unquoted => "use plain double quotes",
                Mistake::OddSpace(_) => "replace it with plain spacing",
                Mistake::BadEscape => "double the backslashes",
                Mistake::InnerQuote | Mistake::RawControl => "escape it",
                Mistake::SecondDocument => "join the two objects",
                Mistake::Expected(_) => "write it as JSON does",
                Mistake::Encoding(_) => {
                    finding.help("save the file as UTF-8");
                    continue;
                }
                Mistake::TooDeep | Mistake::Yaml(_) => continue,
            };
            let intent = Intent::certain_if(is_read_for_certain && error.mistake != Mistake::Comment);
            intent.offer(finding, title, error.repair.iter().cloned().collect());
        }
    }
}

fn has_one_reading(error: &JsonError, document: &Document) -> bool {
    let Some(repair) = &error.repair else { return false };
    let written = &document.source()[repair.span.clone()];
    match error.mistake {
        Mistake::TrailingComma | Mistake::MissingComma | Mistake::OddSpace(_) | Mistake::Expected(_) => true,
        Mistake::SingleQuotes | Mistake::CurlyQuotes => {
            let mut inside = written.chars();
            let is_single = inside.next() == Some('\'');
            inside.next_back();
            // A backslash may or may not escape, and an inner quote may have ended the string or been curled too.
            let doubtful = if is_single { "\\\n\u{fffd}'" } else { "\\\n\u{fffd}‘’“”„" };
            !inside.any(|character| doubtful.contains(character))
        }
        // Any other bare value, such as `off` or `undefined`, may not be meant as a string.
        Mistake::Unquoted => {
            let is_key = document.source()[repair.span.end..].trim_start().starts_with(':');
            is_key || HandlerKind::named(written).is_some() || tool::is_known(written)
        }
        Mistake::SecondDocument => only_adds_hooks(document, error.span.start),
        _ => false,
    }
}

/// Whether the object from `start` on is a pasted snippet that changes no setting and replaces no hooks.
fn only_adds_hooks(document: &Document, start: usize) -> bool {
    let Some(root) = &document.root else { return false };
    let (first, second) = root.all_members().split_at(root.children_before(start));
    second.iter().all(|later| match first.iter().rfind(|earlier| earlier.key == later.key) {
        Some(earlier) => earlier.node.to_value() == later.node.to_value(),
        None => later.key == "hooks",
    })
}
