//! The user's editor, opened at a line.

use std::path::Path;
use std::process::Command;

use crate::arena::Arena;
use crate::platform::Platform;
use crate::shell;

pub fn command(path: &Path, line: usize, platform: Platform) -> Command {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.trim().is_empty()));
    let words = words(chosen.as_deref().unwrap_or(platform.default_editor()), path, line);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

fn words(editor: &str, path: &Path, line: usize) -> Vec<String> {
    let split = shell::parse(editor, &Arena::default())
        .simple_commands()
        .first()
        .and_then(|simple| simple.words.iter().map(shell::Word::literal).collect::<Option<Vec<_>>>());
    // A path with spaces or backslashes is often set without quotes.
    let mut words = split
        .filter(|words| !words.is_empty() && !Path::new(editor).is_file())
        .unwrap_or_else(|| vec![editor.to_owned()]);
    let (name, path) = (Path::new(&words[0]).file_stem().unwrap_or_default().to_string_lossy(), path.display());
    let place = match &*name {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), format!("{path}:{line}")],
        "subl" | "zed" | "hx" => vec![format!("{path}:{line}")],
        "notepad" | "open" => vec![path.to_string()],
        _ => vec![format!("+{line}"), path.to_string()],
    };
    words.extend(place);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        assert_eq!(words("vim", "/a b".as_ref(), 7), ["vim", "+7", "/a b"]);
        assert_eq!(words("'/my apps/code' --wait", "/a".as_ref(), 7), ["/my apps/code", "--wait", "--goto", "/a:7"]);
    }
}
