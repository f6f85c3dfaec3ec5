//! What one line of code looks like, in any of the languages: a comment, a message, an item of a list, or a match.

/// What a line has if it matches a text against a pattern.
const MATCHING: [&str; 13] = [
    "grep ",
    "=~",
    "==",
    "re.search",
    "re.match",
    "re.compile",
    ".test(",
    ".match(",
    ".includes(",
    "startswith(",
    "endswith(",
    " in ",
    "-match ",
];
/// A text with more words is a message.
const MAX_WORDS: usize = 6;

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || ["#", "//", "/*", "* "].iter().any(|start| line.starts_with(start))
}

/// Whether it only prints, so that a pattern in it is a mention.
pub fn is_message(line: &str) -> bool {
    let starts = ["echo ", "printf ", "print(", "console.", "sys.stderr.", "process.stderr."];
    starts.iter().any(|start| line.trim_start().starts_with(start)) && !line.contains("grep ")
}

/// `"rm -rf",`, `(r"sudo", "why"),` or `/x/i,`.
pub fn is_list_item(line: &str) -> bool {
    let start = line.trim_start_matches(['(', '[', '{', ' ']).trim_start_matches("re.compile(").trim_start_matches('r');
    start.starts_with(['"', '\'', '/']) && !line.contains("exit")
}

/// What stands before the `=` in `const BLOCKED =`.
pub fn is_declaration(name: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || "_ :[]-".contains(character);
    name.chars().all(is_plain) && !["if ", "elif ", "["].iter().any(|start| name.starts_with(start))
}

pub fn is_match(line: &str) -> bool {
    is_case_arm(line) || MATCHING.iter().any(|sign| line.contains(sign))
}

/// `*.env|*.pem) exit 2 ;;`
pub fn is_case_arm(line: &str) -> bool {
    line.split_once(')').is_some_and(|(head, _)| head.contains('*') && !head.contains(['(', '$']))
}

/// The parts between `|` of the texts that a line matches against. Its messages are not among them.
pub fn alternatives(line: &str) -> Vec<String> {
    let ends = ["; then", "&& {", "&& echo", "&& exit", ": print", ": sys.", ") {"];
    let condition = ends.iter().filter_map(|end| line.rfind(end)).min().map_or(line, |end| &line[..end]);
    let mut texts = match line.split_once(')') {
        Some((head, _)) if is_case_arm(line) => vec![head.rsplit(" in ").next().unwrap_or(head)],
        _ if let Some((_, regex)) = condition.split_once("=~ ") => vec![regex.split(" ]]").next().unwrap_or(regex)],
        _ => literals(condition),
    };
    if texts.is_empty() && !line.contains(['=', '(', ';', '{', '}', '[', ']']) {
        texts.push(line);
    }
    // In `(r"sudo", "Do not use sudo")` the second is the message.
    if is_list_item(line) && line.starts_with(['(', '[', '{']) {
        texts.truncate(1);
    }
    let is_pattern = |text: &&str| {
        let is_message = !text.contains('|') && text.split(' ').count() > MAX_WORDS || text.contains(". ");
        !text.starts_with(['$', '%']) && !text.starts_with(".tool_") && !is_message
    };
    let parts = texts.into_iter().filter(is_pattern).flat_map(|text| {
        let mut is_in_class = false;
        text.split(move |character| {
            is_in_class = character == '[' || is_in_class && character != ']';
            !is_in_class && matches!(character, '|' | '(' | ')')
        })
    });
    let parts = parts.map(|part| part.trim_matches([' ', '"', '\'', '*', '^', '$']).trim_start_matches("?:"));
    parts.filter(|part| part.contains(char::is_alphanumeric)).map(str::to_owned).collect()
}

/// What stands between quotes, and between the slashes of a JavaScript regular expression.
fn literals(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut open: Option<(char, usize)> = None;
    let mut previous = ' ';
    for (offset, character) in line.char_indices() {
        match open {
            Some((quote, start)) if character == quote && previous != '\\' => {
                found.push(&line[start..offset]);
                open = None;
            }
            None if character == '#' && previous == ' ' => break,
            None if matches!(character, '"' | '\'') || character == '/' && " ([!".contains(previous) => {
                open = Some((character, offset + 1));
            }
            _ => {}
        }
        previous = character;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_patterns_of_a_line_and_not_its_message() {
        for (line, expected) in [
            (r#"if echo "$c" | grep -qE 'rm -rf|(sudo|su) '; then echo "no" >&2; fi"#, &["rm -rf", "sudo", "su"][..]),
            (r#"*.env|*"git push"*) echo "no"; exit 2 ;;"#, &[".env", "git push"]),
            (r#"[[ $c =~ ^(rm|dd) ]] && exit 2"#, &["rm", "dd"]),
            (r#"(r"\bsudo\b", "Do not use sudo"),  # "root""#, &[r"\bsudo\b"]),
            (r#"if (/rm -rf|mkfs/.test(command)) {"#, &["rm -rf", "mkfs"]),
            (r#"printf '%s' "$c" | grep -E 'git[^;|]*clean'"#, &["git[^;|]*clean"]),
            (r#"BLOCKED = ["a", 'b']"#, &["a", "b"]),
        ] {
            assert_eq!(alternatives(line), expected, "{line}");
        }
    }
}
