//! Patterns on the path of a file tool.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use super::Call;
use crate::claude::wildcard;
use crate::text::{absolute_with_tilde, with_slashes};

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
    let from_root = in_posix_form(&with_slashes(path));
    let path = if pattern.starts_with("//") { Path::new(&from_root) } else { path };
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

/// `C:/Users` as `/c/Users`, which is how a pattern from the root names a drive.
fn in_posix_form(path: &str) -> String {
    match path.split_once(":/") {
        Some((drive, rest)) if drive.len() == 1 && drive != "/" => format!("/{}/{rest}", drive.to_lowercase()),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_from_the_root_names_a_drive_as_a_folder() {
        let here = Path::new("C:/app");
        let call = Call {
            tool: "Edit",
            subject: None,
            real_path: None,
            cwd: here,
            project: here,
            home: here,
            command_line: Default::default(),
        };
        for (pattern, expected) in [("//c/**/.env", true), ("//**/.env", true), ("/.env", true), ("//d/**", false)] {
            assert_eq!(matches_as_gitignore(pattern, Path::new("C:/app/.env"), &call), expected, "{pattern}");
        }
    }
}
