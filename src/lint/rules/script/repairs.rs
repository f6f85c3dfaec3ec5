//! Changes to a script's code, in whichever language it is written.

use crate::script::{Facts, Json, JsonMember, Language, Nesting, Place, Status, Stream, Write};

/// What to put at a place.
pub type Replacement = (Place, String);

/// Changes `old` to `new`, if that is all that stands at `place` but for quotes.
pub fn rename(facts: &Facts, place: Place, old: &str, new: &str) -> Option<Replacement> {
    let code = facts.excerpt(place);
    let start = code.find(old).filter(|_| code.trim_matches(QUOTES) == old)?;
    let word = place.part(start..start + old.len());
    (facts.written(word) == old).then(|| (word, new.into()))
}

const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];

/// Whether it puts a message or a report on stdout, and no decision.
pub fn is_plain_stdout(write: &Write) -> bool {
    write.stream == Stream::Stdout && write.json().is_none() && !write.may_be_output()
}

/// Sends a write to stderr, unless the same statement also prints JSON, or prints where the hook succeeds.
pub fn to_stderr(facts: &Facts, write: &Write) -> Option<Replacement> {
    let (place, code) = (write.place, facts.excerpt(write.place));
    let lets_through = |other: &Write| facts.endings_after(other).all(|ending| ending.status == Status::Code(0));
    let needs_stdout = |other: &Write| other.place == place && (other.json().is_some() || lets_through(other));
    if facts.written(place) != code || facts.writes.iter().any(needs_stdout) {
        return None;
    }
    let swap = |old: &str, new: &str| code.starts_with(old).then(|| (place.part(0..old.len()), new.to_owned()));
    match write.language {
        language if language.is_shell() => shell_to_stderr(place, code),
        Language::Python if code.starts_with("print(") => {
            let (before, _) = facts.around(place);
            let has_sys = before.split(['\n', ';']).any(|it| {
                it.trim().strip_prefix("import ").is_some_and(|names| names.split(',').any(|name| name.trim() == "sys"))
            });
            let arguments = code.strip_suffix(')')?.trim_end().trim_end_matches(',');
            let last_line = arguments.lines().next_back()?;
            let may_end_in_comment = last_line.contains('#') && code.contains('\n');
            let is_plain = !code.contains("file=") && !may_end_in_comment;
            let last = arguments.floor_char_boundary(arguments.len() - 1);
            (has_sys && is_plain)
                .then(|| (place.part(last..arguments.len()), format!("{}, file=sys.stderr", &arguments[last..])))
        }
        Language::Python => swap("sys.stdout.", "sys.stderr."),
        Language::JavaScript | Language::TypeScript => swap("console.log", "console.error")
            .or_else(|| swap("console.info", "console.error"))
            .or_else(|| swap("process.stdout.", "process.stderr.")),
        Language::PowerShell => powershell_to_stderr(place, code),
        _ => None,
    }
}

/// Only for a cmdlet with one string or variable.
fn powershell_to_stderr(place: Place, code: &str) -> Option<Replacement> {
    let (cmdlet, arguments) = code.split_once(' ')?;
    let colour =
        arguments.rsplit_once(" -ForegroundColor ").filter(|(_, colour)| colour.chars().all(char::is_alphabetic));
    let message = colour.map_or(arguments, |(message, _)| message);
    let is_one_value = match message.chars().next()? {
        quote @ ('"' | '\'') => message.ends_with(quote) && message.matches(quote).count() == 2,
        first => first == '$' && message[1..].chars().all(char::is_alphanumeric),
    };
    let prints =
        ["write-host", "write-output", "write-warning", "echo"].iter().any(|it| it.eq_ignore_ascii_case(cmdlet));
    (prints && is_one_value).then(|| (place, format!("[Console]::Error.WriteLine({message})")))
}

fn shell_to_stderr(place: Place, code: &str) -> Option<Replacement> {
    if let Some(rest) = code.strip_suffix("2>&1") {
        return Some((place.part(rest.len()..code.len()), ">&2".into()));
    }
    if code.starts_with("cat <<") {
        return Some((place.part(0..3), "cat >&2".into()));
    }
    let (last, character) = code.char_indices().next_back().filter(|_| !code.contains("<<"))?;
    Some((place.part(last..code.len()), format!("{character} >&2")))
}

/// How the keys and strings of an object are written.
pub struct Notation<'a> {
    key_quote: &'a str,
    string_quote: &'a str,
}

impl<'a> Notation<'a> {
    /// `None` unless `member` is written out in `object`.
    pub fn of(facts: &'a Facts, object: &Json, member: &JsonMember) -> Option<Self> {
        let (code, key) = (facts.written(object.place), facts.written(member.place));
        let is_literal = code.starts_with('{') && !code.starts_with("{{") && code.ends_with('}');
        if !is_literal || !object.place.contains(member.place) || key.trim_matches(QUOTES) != member.key {
            return None;
        }
        let key_quote = &key[..key.find(member.key.as_str())?];
        let string_quote = match key_quote {
            "" if facts.nesting(object.place) == Nesting::None && !code.contains('\'') => "\"",
            // Only single quotes keep the shell from a variable of jq's.
            "" if code.contains('$') && code == facts.excerpt(object.place) => "\"",
            "" => ["\\\"", "\"", "'"].into_iter().find(|quote| code.contains(quote))?,
            quote => quote,
        };
        Some(Self { key_quote, string_quote })
    }

    pub fn key(&self, name: &str) -> String {
        format!("{0}{name}{0}: ", self.key_quote)
    }

    pub fn member(&self, name: &str, text: &str) -> String {
        format!("{}{1}{text}{1}", self.key(name), self.string_quote)
    }
}

/// Puts `text` before what is written at `place`.
pub fn prepend(facts: &Facts, place: Place, text: &str) -> Replacement {
    (place, format!("{text}{}", facts.written(place)))
}
