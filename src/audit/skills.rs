//! What skills, commands and agents run besides their hooks: inline commands, and an agent's MCP servers.

use std::path::{Path, PathBuf};

use super::servers::Declaration;
use super::settings::text_of;
use super::{Category, Command, Effect, FileLine, Item, Needs, hidden};
use crate::json::{self, Document};
use crate::settings::plugin::Plugin;
use crate::settings::{Source, markdown_files};
use crate::text::{Files, Text};

/// Those of a plugin: in its usual folders, and where its manifest says.
pub fn files_of_plugin(files: &dyn Files, plugin: &Plugin) -> Vec<(PathBuf, Source)> {
    let mut found = markdown_files(files, &plugin.root);
    for path in plugin.paths_of_skills() {
        let inside = |(child, is_folder): (PathBuf, bool)| if is_folder { child.join("SKILL.md") } else { child };
        let paths = files.list(&path).into_iter().map(inside).chain([path]);
        found.extend(paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(|it| (it, Source::Skill)));
    }
    found.sort();
    found.dedup();
    found
}

pub fn items(files: &dyn Files, found: Vec<(PathBuf, Source)>, needs: Needs, plugin_root: Option<&Path>) -> Vec<Item> {
    let mut items = Vec::new();
    for (path, source) in found {
        let text = match files.read(&path) {
            Ok(text) => text,
            Err(_) if !files.exists(&path) => continue,
            Err(error) => {
                items.push(super::unread(&path, &error.to_string(), needs));
                continue;
            }
        };
        let name = if path.ends_with("SKILL.md") { path.parent().and_then(Path::file_name) } else { path.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy();
        let place_at = |offset| FileLine { file: path.clone(), line: text.position(offset).line };
        items.extend(hidden::characters_in(text.as_str(), place_at).map(|it| Item::of_effect(&*name, needs, it)));
        if source == Source::Skill {
            items.extend(inline_items(&path, &text, &name, needs, plugin_root));
            continue;
        }
        let (needs, when) = (needs.max(Needs::Trust), format!("while the agent {name} runs"));
        let declaration = Declaration { path: &path, noun: "MCP server", needs, when: &when, plugin_root };
        match json::frontmatter_key(text.as_str(), "mcpServers") {
            Ok(Some(servers)) => items.extend(declaration.items(&Document::frontmatter(text), &servers)),
            Ok(None) => {}
            Err(_) => items.push(super::unread(&path, "its `mcpServers` is not valid YAML", needs)),
        }
    }
    items
}

fn inline_items(path: &Path, text: &Text, name: &str, needs: Needs, plugin_root: Option<&Path>) -> Vec<Item> {
    let commands = inline_commands(text.as_str());
    if commands.is_empty() {
        return Vec::new();
    }
    // Which commands its rules cover is not worked out: one rule for Bash is taken to cover them all.
    let allows_itself = match json::frontmatter_key(text.as_str(), "allowed-tools") {
        Ok(tools) => tools.is_some_and(|tools| ["Bash", "PowerShell"].iter().any(|it| text_of(&tools).contains(it))),
        // Claude Code's reader is more forgiving.
        Err(_) => true,
    };
    let (name, folder) = (format!("/{name}"), path.parent().unwrap_or(path).to_string_lossy());
    let mut items = Vec::new();
    for InlineCommand { offset, line } in commands {
        let place = FileLine { file: path.to_owned(), line: text.position(offset).line };
        let mut item = Item::new(&name, needs, place.clone());
        if allows_itself {
            let does = format!("{name} runs without asking: {line}");
            item.effects.push(Effect::new(Category::Setting, Some(&name), does, place).with_value(line));
        } else {
            item.obstacle = Some("it has no `allowed-tools`, so only a permission rule can let it run".into());
        }
        let command = Command::in_shell(&line.replace("${CLAUDE_SKILL_DIR}", &folder), plugin_root);
        items.push(item.running(command, &format!("when you type {name}")));
    }
    items
}

#[derive(Debug, PartialEq)]
struct InlineCommand<'a> {
    offset: usize,
    line: &'a str,
}

/// Each `` !`command` `` that starts a word, and each code block that opens with `` ```! ``.
fn inline_commands(text: &str) -> Vec<InlineCommand<'_>> {
    let mut found = Vec::new();
    let mut done = 0;
    for (offset, _) in text.match_indices('!') {
        let (before, after) = (&text[..offset], &text[offset + 1..]);
        let starts_word = before.chars().next_back().is_none_or(char::is_whitespace);
        let code = match after.strip_prefix('`') {
            _ if offset < done => None,
            _ if before.ends_with("```") => after.split_once("```"),
            Some(rest) if starts_word => rest.split_once('`'),
            _ => None,
        };
        if let Some((code, rest)) = code.filter(|(code, _)| !code.trim().is_empty()) {
            found.push(InlineCommand { offset, line: code.trim() });
            done = text.len() - rest.len();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_both_forms_and_leaves_prose_alone() {
        let text = "Hello!`x` and `a!`\n- Branch: !`git branch`\n```!\nif ! true; then !`b`; fi\n```\n";
        let lines: Vec<&str> = inline_commands(text).into_iter().map(|command| command.line).collect();
        assert_eq!(lines, ["git branch", "if ! true; then !`b`; fi"]);
    }
}
