//! Patterns on a command of the PowerShell tool. Case does not count, and an alias stands for its cmdlet.

use tree_sitter::{Node, Parser};

use super::bash::{MAX_COMMAND_BYTES, command_matches};

/// Each cmdlet with the aliases that Claude Code resolves.
const ALIASES: &[(&str, &[&str])] = &[
    ("add-content", &["ac"]),
    ("clear-content", &["clc"]),
    ("clear-host", &["clear", "cls"]),
    ("clear-item", &["cli"]),
    ("copy-item", &["copy", "cp", "cpi"]),
    ("export-csv", &["epcsv"]),
    ("foreach-object", &["%", "foreach"]),
    ("format-list", &["fl"]),
    ("format-table", &["ft"]),
    ("get-childitem", &["dir", "gci", "ls"]),
    ("get-command", &["gcm"]),
    ("get-content", &["cat", "gc", "type"]),
    ("get-history", &["h", "history"]),
    ("get-item", &["gi"]),
    ("get-itemproperty", &["gp"]),
    ("get-location", &["gl", "pwd"]),
    ("get-process", &["gps", "ps"]),
    ("get-service", &["gsv"]),
    ("get-variable", &["gv"]),
    ("import-module", &["ipmo"]),
    ("invoke-command", &["icm"]),
    ("invoke-expression", &["iex"]),
    ("invoke-item", &["ii"]),
    ("invoke-restmethod", &["irm"]),
    ("invoke-webrequest", &["iwr"]),
    ("measure-object", &["measure"]),
    ("move-item", &["mi", "move", "mv"]),
    ("new-item", &["md", "mkdir", "ni"]),
    ("pop-location", &["popd"]),
    ("push-location", &["pushd"]),
    ("remove-item", &["del", "erase", "rd", "ri", "rm", "rmdir"]),
    ("remove-itemproperty", &["rp"]),
    ("rename-item", &["ren", "rni"]),
    ("select-object", &["select"]),
    ("select-string", &["sls"]),
    ("set-item", &["si"]),
    ("set-itemproperty", &["sp"]),
    ("set-location", &["cd", "chdir", "sl"]),
    ("set-variable", &["sv"]),
    ("start-job", &["sajb"]),
    ("start-process", &["saps", "start"]),
    ("start-sleep", &["sleep"]),
    ("stop-process", &["kill", "spps"]),
    ("tee-object", &["tee"]),
    ("where-object", &["?", "where"]),
    ("write-output", &["echo", "write"]),
];

/// Whether the pattern fits any command in `source`. Every pattern fits what cannot be parsed.
pub fn matches(pattern: &str, source: &str) -> bool {
    let Some(commands) = commands(&source.to_lowercase()) else { return true };
    let pattern = pattern.trim().to_lowercase();
    let name_end = pattern.find(' ').unwrap_or(pattern.trim_end_matches(":*").len());
    let resolved_pattern = format!("{}{}", cmdlet(&pattern[..name_end]), &pattern[name_end..]);
    commands.iter().any(|Command { name, arguments }| {
        command_matches(&pattern, &format!("{name}{arguments}"))
            || command_matches(&resolved_pattern, &format!("{}{arguments}", cmdlet(name)))
    })
}

struct Command {
    name: String,
    /// Each with a space before it.
    arguments: String,
}

/// The name without its module, its `.exe` or its alias.
pub fn cmdlet(name: &str) -> &str {
    let name = match name.split_once('\\') {
        Some((module, bare)) if !module.starts_with('.') && !module.contains(':') && !bare.contains('\\') => bare,
        _ => name,
    };
    let name = name.strip_suffix(".exe").unwrap_or(name);
    ALIASES.iter().find(|(_, aliases)| aliases.contains(&name)).map_or(name, |(cmdlet, _)| cmdlet)
}

/// Also those in blocks and substitutions.
fn commands(source: &str) -> Option<Vec<Command>> {
    if source.len() > MAX_COMMAND_BYTES {
        return None;
    }
    // The grammar wants the last statement ended, and knows no name with a `/` or that starts like the keyword `foreach`.
    let source = format!("{source}\n");
    let stand_in = source.replace('/', "\\").replace("foreach-", "each_of-");
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_powershell::LANGUAGE.into()).ok()?;
    let tree = parser.parse(&stand_in, None).filter(|tree| !tree.root_node().has_error())?;
    let (mut commands, mut pending) = (Vec::new(), vec![tree.root_node()]);
    while let Some(node) = pending.pop() {
        if node.kind() == "command" {
            commands.extend(spellings(node, &source).into_iter().flatten());
        }
        pending.extend(node.named_children(&mut node.walk()));
    }
    Some(commands)
}

/// The command as it is written, and without quotes and redirections.
fn spellings(node: Node, source: &str) -> Option<[Command; 2]> {
    let name = node.child_by_field_name("command_name")?;
    let written = source[name.end_byte()..node.end_byte()].trim_end().to_owned();
    let (mut plain, mut end) = (String::new(), name.end_byte());
    if let Some(elements) = node.child_by_field_name("command_elements") {
        for element in elements.named_children(&mut elements.walk()) {
            let text = &source[element.byte_range()];
            if element.kind() == "redirection" || text.trim().is_empty() {
                continue;
            }
            if element.start_byte() > end || text.starts_with(' ') {
                plain.push(' ');
            }
            plain.push_str(unquoted(text.trim()));
            end = element.end_byte();
        }
    }
    Some([written, plain].map(|arguments| Command { name: unquoted(&source[name.byte_range()]).to_owned(), arguments }))
}

fn unquoted(word: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| word.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(word)
}
