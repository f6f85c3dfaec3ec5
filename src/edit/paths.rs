//! How a handler names a file: from a variable, so that it works in any clone, in any current folder.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::bytes::{Regex, RegexBuilder};
use serde_json::Value;

use super::NewHook;
use crate::git::checkout_root;
use crate::settings::{Environment, Scope};
use crate::shell;
use crate::text::{Span, Splice, apply, with_slashes};

/// The folder that a path in a command starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Project,
    Plugin,
    Home,
}

impl Anchor {
    const ALL: [Self; 3] = [Self::Project, Self::Plugin, Self::Home];

    pub fn variable(self) -> &'static str {
        match self {
            Self::Project => "CLAUDE_PROJECT_DIR",
            Self::Plugin => "CLAUDE_PLUGIN_ROOT",
            Self::Home => "HOME",
        }
    }

    /// The ways to write its variable in sh, PowerShell and exec form.
    fn spellings(self) -> [String; 4] {
        let name = self.variable();
        [format!("${{{name}}}"), format!("${name}"), format!("${{env:{name}}}"), format!("$env:{name}")]
    }

    pub fn spelt(text: &str) -> Option<Self> {
        // Claude Code sets the variable, so a default of the current folder never counts.
        let text = text.replace(":-.}", "}");
        let anchor = Self::ALL.into_iter().find(|anchor| anchor.spellings().contains(&text));
        anchor.or((text == "~").then_some(Self::Home))
    }
}

/// A path as a command has it, without its quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenPath {
    /// `None` if it is absolute, or from the current folder.
    pub anchor: Option<Anchor>,
    /// With slashes.
    pub rest: String,
}

impl WrittenPath {
    /// How a hook of `scope` should name `path`.
    pub fn to(path: &Path, scope: Scope, environment: &Environment) -> Self {
        let below = |anchor, folder: &Path| Some((Some(anchor), path.strip_prefix(folder).ok()?.to_owned()));
        let in_checkout = || {
            let root = checkout_root(&environment.project).filter(|root| *root != environment.home)?;
            let up: PathBuf = environment.project.strip_prefix(root).ok()?.iter().map(|_| "..").collect();
            Some((Some(Anchor::Project), up.join(path.strip_prefix(root).ok()?)))
        };
        let own = match scope {
            Scope::User => None,
            // In the home folder the project's settings are the user's, and apply in every project.
            Scope::Project if scope.folder(environment) == environment.config_dir => None,
            Scope::Project | Scope::Local => below(Anchor::Project, &environment.project).or_else(in_checkout),
            Scope::Plugin => below(Anchor::Plugin, &scope.folder(environment)),
        };
        let (anchor, rest) = own.or_else(|| below(Anchor::Home, &environment.home)).unwrap_or((None, path.to_owned()));
        Self { anchor, rest: with_slashes(&rest) }
    }

    /// `None` if the word has a part that only a shell could work out.
    fn parse(word: &str) -> Option<Self> {
        let (first, after) = word.split_once('/').unwrap_or((word, ""));
        let anchor = Anchor::spelt(first);
        let rest = if anchor.is_some() { after } else { word };
        (!rest.contains(['$', '`', '*'])).then(|| Self { anchor, rest: rest.to_owned() })
    }

    fn for_sh(&self) -> String {
        let start = match self.anchor {
            None => return shell::quote(&self.rest).into_owned(),
            // Claude Code's documentation has the braces, and other tools look for them.
            Some(Anchor::Plugin) => "\"${CLAUDE_PLUGIN_ROOT}\"".to_owned(),
            Some(anchor) => format!("\"${}\"", anchor.variable()),
        };
        if self.rest.is_empty() { start } else { format!("{start}/{}", shell::quote(&self.rest)) }
    }

    pub fn for_powershell(&self) -> String {
        let mut word = match self.anchor {
            None => "\"".to_owned(),
            Some(Anchor::Home) => "\"$HOME/".to_owned(),
            Some(anchor) => format!("\"$env:{}/", anchor.variable()),
        };
        for character in self.rest.chars() {
            // PowerShell takes curly quotes for straight ones.
            word.extend(matches!(character, '`' | '$' | '"' | '\u{201c}'..='\u{201e}').then_some('`'));
            word.push(character);
        }
        word + "\""
    }

    /// Without a shell there is no `$HOME`.
    fn for_exec_form(&self, environment: &Environment) -> String {
        match self.anchor {
            None => self.rest.clone(),
            Some(Anchor::Home) => with_slashes(&environment.home.join(&self.rest)),
            Some(anchor) => format!("${{{}}}/{}", anchor.variable(), self.rest),
        }
    }
}

/// The folder for the scripts that hookctl installs.
pub fn scripts_folder(scope: Scope, environment: &Environment) -> PathBuf {
    scope.folder(environment).join("hooks")
}

/// One word of sh by which a hook of `scope` names `path`.
pub fn shell_word(scope: Scope, environment: &Environment, path: &Path) -> String {
    WrittenPath::to(path, scope, environment).for_sh()
}

/// Makes a command handler name other files. `new_place` is asked about each word that could be a path.
pub fn rewrite(
    hook: &NewHook,
    scope: Scope,
    environment: &Environment,
    mut new_place: impl FnMut(&WrittenPath) -> Option<PathBuf>,
) -> Result<NewHook> {
    let Some(command) = hook.handler.command().and_then(|node| node.as_str()) else { return Ok(hook.clone()) };
    let mut moved = |word: &str| Some(WrittenPath::to(&new_place(&WrittenPath::parse(word)?)?, scope, environment));
    let (new_command, new_args) = match hook.handler.args() {
        None => (rewrite_line(command, hook.handler.uses_powershell(), &mut moved), None),
        Some(args) => {
            let mut word =
                |word: &str| moved(word).map_or_else(|| word.to_owned(), |new| new.for_exec_form(environment));
            let new_args: Value = args.iter().map(|arg| word(arg.as_str().unwrap_or_default())).collect();
            (word(command), Some(new_args))
        }
    };
    let mut rewritten = hook.clone();
    for (name, value) in [("command", Some(new_command.into())), ("args", new_args)] {
        if let Some(value) = value.filter(|value| hook.handler.get(name).is_some_and(|old| old.to_value() != *value)) {
            rewritten = rewritten.with_field(name, &value)?;
        }
    }
    Ok(rewritten)
}

/// A run of plain, escaped and quoted pieces. It is enough to find the paths of both sh and PowerShell.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?:[^ \t\r\n"'\\;&|()<>=`]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+"#;
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
});

/// The words of a command line, each with its text without quotes.
fn words(line: &str, is_powershell: bool) -> impl Iterator<Item = (Span, String)> {
    WORD.find_iter(line.as_bytes()).map(move |found| {
        let plain = line[found.range()].replace(['"', '\''], "");
        (found.range(), if is_powershell { plain.replace('\\', "/") } else { plain.replace("\\ ", " ") })
    })
}

/// Each word of a command handler that could be a path.
pub fn written_paths(hook: &NewHook) -> Vec<WrittenPath> {
    let Some(command) = hook.handler.command().and_then(|node| node.as_str()) else { return Vec::new() };
    match hook.handler.args() {
        None => {
            words(command, hook.handler.uses_powershell()).filter_map(|(_, word)| WrittenPath::parse(&word)).collect()
        }
        Some(args) => [command]
            .into_iter()
            .chain(args.iter().filter_map(|arg| arg.as_str()))
            .filter_map(WrittenPath::parse)
            .collect(),
    }
}

fn rewrite_line(line: &str, is_powershell: bool, moved: &mut impl FnMut(&str) -> Option<WrittenPath>) -> String {
    let mut splices = Vec::new();
    for (span, plain) in words(line, is_powershell) {
        let Some(new) = moved(&plain) else { continue };
        // PowerShell runs a quoted path only after its call operator.
        let call = if is_powershell && line[..span.start].trim().is_empty() { "& " } else { "" };
        let text = if is_powershell { new.for_powershell() } else { new.for_sh() };
        splices.push(Splice::new(span, format!("{call}{text}")));
    }
    apply(line, &splices)
}

/// Makes a plugin's hook work outside the plugin, whose files are in `root`. Its paths have been rewritten, but the
/// command may still compute one from `CLAUDE_PLUGIN_ROOT`, or a script may read that variable. Then it is set.
pub fn without_plugin(
    hook: &NewHook,
    script_reads_root: bool,
    root: &Path,
    scope: Scope,
    environment: &Environment,
) -> Result<NewHook> {
    let is_used = |name: &str| ["$", "${", "env:"].iter().any(|start| hook.json.contains(&format!("{start}{name}")));
    if let Some(name) = ["CLAUDE_PLUGIN_DATA", "user_config"].into_iter().find(|name| is_used(name)) {
        bail!("the {} hook uses `{name}`, which only a plugin's hooks have", hook.event.name);
    }
    let needs_root = script_reads_root || is_used(Anchor::Plugin.variable());
    let Some(command) = hook.handler.command().and_then(|node| node.as_str()).filter(|_| needs_root) else {
        return Ok(hook.clone());
    };
    ensure!(
        hook.handler.args().is_none(),
        "the {} hook needs `CLAUDE_PLUGIN_ROOT`, which outside a plugin only a shell can set; write it without `args`",
        hook.event.name
    );
    let (name, root) = (Anchor::Plugin.variable(), WrittenPath::to(root, scope, environment));
    // Claude Code refuses a command that has the variable in braces.
    let braced = format!("${{{name}}}");
    let line = match hook.handler.uses_powershell() {
        true => {
            format!("$env:{name} = {}; {}", root.for_powershell(), command.replace(&braced, &format!("$env:{name}")))
        }
        false => format!("export {name}={}; {}", root.for_sh(), command.replace(&braced, &format!("${name}"))),
    };
    hook.with_field("command", &line.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_however_they_are_quoted() {
        let mut moved = |word: &str| {
            let written = WrittenPath::parse(word).filter(|path| path.anchor == Some(Anchor::Plugin))?;
            Some(WrittenPath { anchor: Some(Anchor::Project), ..written })
        };
        for (line, is_powershell, expected) in [
            ("${CLAUDE_PLUGIN_ROOT}/a.sh -x", false, r#""$CLAUDE_PROJECT_DIR"/a.sh -x"#),
            (r#"node "$CLAUDE_PLUGIN_ROOT/é b.js"|cat"#, false, r#"node "$CLAUDE_PROJECT_DIR"/'é b.js'|cat"#),
            (r#"x --rules="${CLAUDE_PLUGIN_ROOT}"/r"#, false, r#"x --rules="$CLAUDE_PROJECT_DIR"/r"#),
            ("$CLAUDE_PLUGIN_ROOT/$name", false, "$CLAUDE_PLUGIN_ROOT/$name"),
            (r"${CLAUDE_PLUGIN_ROOT}\a.ps1", true, r#"& "$env:CLAUDE_PROJECT_DIR/a.ps1""#),
        ] {
            assert_eq!(rewrite_line(line, is_powershell, &mut moved), expected);
        }
    }
}
