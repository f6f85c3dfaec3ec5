//! Patterns on the path of a file tool.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use super::Call;
use crate::claude::wildcard;
use crate::text::absolute_with_tilde;

pub fn matches(pattern: &str, file: &str, call: &Call) -> bool {
    let written = absolute_with_tilde(call.cwd, call.home, file);
    [Some(written.as_path()), call.real_path].into_iter().flatten().any(|path| {
        let text = path.to_string_lossy();
        pattern == text
            || pattern.starts_with('*') && wildcard::matches(pattern, &text)
            || matches_as_gitignore(pattern, path, call)
    })
}

fn matches_as_gitignore(pattern: &str, path: &Path, call: &Call) -> bool {
    let (base, line) = match pattern {
        _ if pattern.starts_with("//") => (Path::new("/"), &pattern[1..]),
        _ if pattern.starts_with("~/") => (call.home, &pattern[1..]),
        _ if pattern.starts_with('/') => (call.project, pattern),
        _ => (call.cwd, pattern.strip_prefix("./").unwrap_or(pattern)),
    };
    let line = match line.strip_suffix("/**") {
        Some("") => "**".to_owned(),
        Some(folder) if !folder.contains('/') => format!("/{folder}"),
        folder => folder.unwrap_or(line).to_owned(),
    };
    // Claude Code knows neither `{a,b}` nor negated classes.
    let line = line.replace('{', r"\{").replace('}', r"\}").replace("[!", "[").replace("[^", "[");
    let Ok(relative) = path.strip_prefix(base) else { return false };
    let mut builder = GitignoreBuilder::new("");
    let rules = builder.case_insensitive(true).and_then(|builder| builder.add_line(None, &line)?.build());
    let mut with_parents = relative.ancestors().filter(|part| !part.as_os_str().is_empty());
    rules.is_ok_and(|rules| with_parents.any(|part| rules.matched(part, part != relative).is_ignore()))
}
