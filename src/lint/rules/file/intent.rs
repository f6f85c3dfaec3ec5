//! What the author meant by something that Claude Code does not understand. A fix is safe only if there is no doubt.

use crate::claude::handler::FIELDS;
use crate::json::{Member, Node};
use crate::lint::Finding;
use crate::settings::{Entry, HookFile};
use crate::text::Splice;

/// How sure it is that a fix gives what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Intent {
    /// It was broken on purpose, to keep it from running.
    Parked,
    Likely,
    Certain,
}

impl Intent {
    pub fn certain_if(condition: bool) -> Self {
        if condition { Self::Certain } else { Self::Likely }
    }

    /// Whether the name `written` stands for `right`.
    ///
    /// Wrong case, a missing letter and two swapped letters are slips. Whatever is added to a name may be deliberate.
    pub fn of_spelling(written: &str, right: &str) -> Self {
        const PARKING_MARKS: &[&str] = &["x", "xx", "z", "zz", "no", "not", "off", "old"];
        let (own, wanted) = (plain(written), plain(right));
        let is_edge_marked = !written.starts_with(char::is_alphabetic) || !written.ends_with(char::is_alphabetic);
        let added = own.strip_prefix(&wanted).or_else(|| own.strip_suffix(&wanted));
        if is_edge_marked && written.trim() != right || added.is_some_and(|added| PARKING_MARKS.contains(&added)) {
            return Self::Parked;
        }
        let adds_no_letter = own.len() <= wanted.len() && own.chars().all(|letter| wanted.contains(letter));
        Self::certain_if(adds_no_letter && strsim::osa_distance(&own, &wanted) <= 1)
    }

    /// Whether a value in the place of a group or handler is meant as one, and would do what all of its fields say.
    /// `None` for a note and for whatever else cannot become one.
    pub fn of_entry(node: &Node) -> Option<Self> {
        if let Some(text) = node.as_str() {
            let starts_like_command = text.starts_with(|c: char| c.is_ascii_lowercase() || "./~$\"".contains(c));
            return (starts_like_command && !text.starts_with("//") && !says_no(node)).then_some(Self::Likely);
        }
        node.members().next()?;
        if node.members().any(is_off_switch) {
            return Some(Self::Parked);
        }
        let is_group = node.get("hooks").is_some();
        let is_understood = |key: &str| {
            matches!(key, "matcher" | "hooks") || !is_group && is_handler_field(key) || is_remark(key) || is_switch(key)
        };
        Some(Self::certain_if(node.members().all(|member| is_understood(&member.key))))
    }

    /// Gives the finding a safe fix, an unsafe one or none.
    pub fn offer(self, finding: &mut Finding, title: impl Into<String>, splices: Vec<Splice>) -> &mut Finding {
        match self {
            Self::Certain => finding.safe_fix(title, splices),
            Self::Likely => finding.unsafe_fix(title, splices),
            Self::Parked => finding.help(format!(
                "to keep it off, make it valid and use `hookctl disable`; to let it run, {}",
                title.into()
            )),
        }
    }
}

/// In lower case, and without anything but letters and digits.
pub fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_handler_field(key: &str) -> bool {
    key == "type" || FIELDS.iter().any(|field| field.name == key)
}

/// Whether the field is there for people.
pub fn is_remark(key: &str) -> bool {
    const REMARKS: &[&str] =
        &["", "description", "comment", "comments", "name", "id", "note", "notes", "label", "title", "reason"];
    REMARKS.contains(&plain(key).as_str())
}

/// What other tools' hook formats call `matcher` and `if`, as [`plain`] gives them.
pub const FOREIGN_MATCHERS: &[&str] = &["tools", "tool", "toolname", "match", "matchers", "matches"];
pub const FOREIGN_CONDITIONS: &[&str] =
    &["condition", "conditions", "when", "filter", "pattern", "patterns", "paths", "files", "filepattern", "glob"];

/// Whether the handler or its group has a field that is meant to limit when it runs, and that Claude Code ignores.
pub fn has_ignored_limit(file: &HookFile, entry: &Entry) -> bool {
    let is_foreign = |key: &str| {
        let key = plain(key);
        FOREIGN_MATCHERS.contains(&key.as_str()) || FOREIGN_CONDITIONS.contains(&key.as_str())
    };
    let handler = &entry.handler;
    let is_own = |key: &str| handler.kind().is_some_and(|kind| kind.field(key).is_some());
    if handler.node.members().any(|field| is_foreign(&field.key) && !is_own(&field.key)) {
        return true;
    }
    let mut enclosing = file.document.path_to(entry.group.start).into_iter();
    let Some(group) = enclosing.find(|node| node.span == entry.group && node.span != entry.span()) else {
        return false;
    };
    handler.node.get_str("matcher").is_some_and(|matcher| matcher != entry.matcher_text())
        || group.members().any(|field| field.key == "if" || is_foreign(&field.key))
}

const ON_SWITCHES: &[&str] = &["enabled", "enable", "active", "on", "isenabled", "isactive", "hooksenabled"];
const OFF_SWITCHES: &[&str] =
    &["disabled", "disable", "skip", "off", "inactive", "paused", "parked", "ignored", "isdisabled", "disablehooks"];

const OFF_STATES: &[&str] = &["off", "disabled", "inactive", "deactivated", "paused", "parked"];

/// Whether the field would switch a hook on or off, if Claude Code knew it.
pub fn is_switch(key: &str) -> bool {
    let key = plain(key);
    ON_SWITCHES.contains(&key.as_str()) || OFF_SWITCHES.contains(&key.as_str())
}

/// Whether the field marks its object as off, as `"enabled": false` and `"comment": "Disabled for now"` do.
pub fn is_off_switch(member: &Member) -> bool {
    let key = plain(&member.key);
    let value = &member.node;
    if ON_SWITCHES.contains(&key.as_str()) {
        says_no(value)
    } else if OFF_SWITCHES.contains(&key.as_str()) || key == "disabledreason" {
        !says_no(value) && !value.is_array() && !value.is_object()
    } else if is_remark(&member.key) || matches!(key.as_str(), "status" | "state" | "mode") {
        let words = value.as_str().unwrap_or_default().split(|c: char| !c.is_alphabetic());
        let mut opening = words.filter(|word| !word.is_empty()).take(2);
        opening.any(|word| OFF_STATES.contains(&word.to_lowercase().as_str()))
    } else {
        false
    }
}

pub fn says_no(value: &Node) -> bool {
    let is_no = |word: &str| matches!(word, "" | "0" | "false" | "no" | "none" | "never") || OFF_STATES.contains(&word);
    value.is_null()
        || value.as_bool() == Some(false)
        || value.as_number() == Some(0.0)
        || value.as_str().is_some_and(|text| is_no(&plain(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_slips_from_parked_names() {
        let all = |names: &[&str], intent| {
            names.iter().for_each(|name| assert_eq!(Intent::of_spelling(name, "PreToolUse"), intent, "{name}"));
        };
        all(&["pretooluse", "pre_tool_use", "PreTolUse", "PreToolUes", "PreToolUse "], Intent::Certain);
        all(&["PreToolUser", "PreToolUze", "PreXToolUse", "PreTolUs"], Intent::Likely);
        all(
            &["_PreToolUse", "PreToolUse_", "xPreToolUse", "PreToolUse2", "NoPreToolUse", "#PreToolUse"],
            Intent::Parked,
        );
    }
}
