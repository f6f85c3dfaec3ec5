//! Where the frontmatter of a Markdown file is, and where its `hooks` are.

use super::{JsonError, Node, yaml};
use crate::text::Span;

const FENCE: &str = "---";
/// Beyond the real frontmatter, a `hooks` key is looked for only this far down.
const MAX_LINES_BEFORE_HOOKS: usize = 100;

/// The YAML that has a `hooks` key.
pub(super) struct Block {
    pub whole: Span,
    /// The `hooks` key with its value.
    pub hooks: Span,
    /// Why Claude Code does not read it, although it was meant to be frontmatter.
    pub unread: Option<&'static str>,
}

/// The value of any top-level key in the frontmatter.
pub fn frontmatter_key(text: &str, key: &str) -> Result<Option<Node>, JsonError> {
    let Some(whole) = between_fences(text) else { return Ok(None) };
    let Some(entry) = entry(text, whole.clone(), key) else { return Ok(None) };
    Ok(yaml::parse_entry(text, whole, entry)?.get(key).cloned())
}

pub(super) fn find(text: &str) -> Option<Block> {
    let read = between_fences(text).and_then(|whole| Some((entry(text, whole.clone(), "hooks")?, whole)));
    let Some((hooks, whole)) = read else { return misplaced(text) };
    let is_cut_off = text[whole.start..hooks.start].contains(FENCE);
    let unread = is_cut_off.then_some("a `---` inside an earlier value ends the frontmatter before `hooks`");
    Some(Block { whole, hooks, unread })
}

/// Each line with its offset, and without the spaces at its end.
fn lines(text: &str, span: Span) -> impl Iterator<Item = (usize, &str)> {
    text[span.clone()].split_inclusive('\n').scan(span.start, |at, line| {
        *at += line.len();
        Some((*at - line.len(), line.trim_end()))
    })
}

fn between_fences(text: &str) -> Option<Span> {
    let mut lines = lines(text, 0..text.len()).peekable();
    lines.next().filter(|(_, line)| *line == FENCE)?;
    let (start, _) = *lines.peek()?;
    let (end, _) = lines.find(|(_, line)| *line == FENCE)?;
    Some(start..end)
}

fn has_key(line: &str, key: &str) -> bool {
    line.split_once(':').is_some_and(|(written, _)| written.trim_end().trim_matches(['"', '\'']) == key)
}

/// A top-level key with its value.
fn entry(text: &str, whole: Span, key: &str) -> Option<Span> {
    let mut lines = lines(text, whole.clone());
    let (start, _) = lines.find(|(_, line)| has_key(line, key))?;
    let next_key = lines.find(|(_, line)| line.starts_with(char::is_alphanumeric));
    Some(start..next_key.map_or(whole.end, |(at, _)| at))
}

fn is_dashes(line: &str) -> bool {
    line.len() >= FENCE.len() && line.bytes().all(|byte| byte == b'-')
}

/// Whether a line could be part of frontmatter, or a remark above it. Prose and code fences cannot.
fn is_like_frontmatter(line: &str) -> bool {
    let is_key = |key: &str| key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    line.is_empty()
        || is_dashes(line)
        || [" ", "\t", "- ", "#", "<!--", "-->"].iter().any(|start| line.starts_with(start))
            && !line.trim_start().starts_with("```")
        || line.split_once(':').is_some_and(|(key, _)| is_key(key))
}

/// A `hooks` key at the top of the file that is outside the frontmatter. One further down is an example in the text.
fn misplaced(text: &str) -> Option<Block> {
    let top = lines(text, 0..text.len()).take(MAX_LINES_BEFORE_HOOKS).take_while(|(_, line)| is_like_frontmatter(line));
    let top: Vec<(usize, &str)> = top.collect();
    let index = top.iter().position(|(_, line)| has_key(line, "hooks"))?;
    let (start, above) = (top[index].0, &top[..index]);
    let is_inside = |line: &str| line.is_empty() || line.starts_with([' ', '\t', '#']);
    let next = lines(text, start..text.len()).skip(1).find(|(_, line)| !is_inside(line));
    let end = next.map_or(text.len(), |(at, _)| at);
    let fences = above.iter().filter(|(_, line)| *line == FENCE).count();
    let reason = match above {
        [(_, FENCE), (_, FENCE), ..] => "the opening `---` is doubled, so the frontmatter is empty",
        [(_, FENCE), ..] if fences > 1 => "an earlier `---` ends the frontmatter before `hooks`",
        [(_, FENCE), ..] => "the frontmatter has no closing `---`",
        _ if fences > 0 => "frontmatter must start on the first line",
        _ => "the file does not start with a line of exactly `---`",
    };
    Some(Block { whole: start..end, hooks: start..end, unread: Some(reason) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOOKS: &str = "hooks:\n  Stop: []\n";

    #[test]
    fn says_why_hooks_are_not_read() {
        for (before, after, reason) in [
            ("---\n---\nname: a\n", "---\n", "doubled"),
            ("---\r\nname: a\r\n---\r\n\r\n---\r\n", "---\n", "earlier `---`"),
            ("---\ndescription: a --- b\n", "---\n", "inside an earlier value"),
            ("\n---\n", "---\n", "first line"),
            ("# Title\n---\n", "---\n", "first line"),
            ("---\n", "\nText.\n", "no closing"),
            ("----\n", "----\n", "exactly"),
        ] {
            let text = [before, HOOKS, after].concat();
            let block = find(&text).unwrap();
            assert!(block.unread.unwrap().contains(reason), "{text}");
            assert_eq!(text[block.hooks].trim_end(), HOOKS.trim_end());
        }
    }

    #[test]
    fn an_example_in_the_text_is_no_frontmatter() {
        for before in ["---\nname: a\n---\n# Use\n```yaml\n---\n", "---\nname: a\n---\nWrite it like this:\n"] {
            assert!(find(&[before, HOOKS].concat()).is_none(), "{before}");
        }
        assert!(find(&["---\n", HOOKS, "---\n"].concat()).unwrap().unread.is_none());
    }
}
