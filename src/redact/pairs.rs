//! Credentials that a name gives away: `API_KEY=…`, `X-API-Key: …`, `?token=…`, `--password …`, `curl -u me:…`.
//!
//! The text may be inside a JSON string, so a quote may be escaped.

use super::literal::{is_name, is_ordinary, is_random};
use super::names::{Secrecy, is_one_of, secrecy};
use super::{Span, ahead, span_until};

/// What may stand before the credential in an `Authorization` header.
const SCHEMES: [&str; 9] = ["bearer", "basic", "token", "bot", "key", "apikey", "api-key", "oauth", "negotiate"];

/// Short options that take a password, each with the program that has it.
const PASSWORD_OPTIONS: [(&str, &str); 7] = [
    ("mysql", "-p"),
    ("mariadb", "-p"),
    ("sshpass", "-p"),
    ("mongo", "-p"),
    ("login", "-p"),
    ("redis-cli", "-a"),
    ("sqlcmd", "-P"),
];

/// Fields that say what a hook runs and when. They stay visible even if a broken `env` block seems to hold them.
const HOOK_FIELDS: [&str; 7] = ["command", "matcher", "type", "args", "if", "prompt", "shell"];

/// What the name of a block's member follows. Any other word in a block is part of a value, such as a URL.
const MEMBER_STARTS: [char; 9] = ['"', '\'', '“', '{', '[', ',', '-', '#', '\n'];

/// How a value is joined to its name.
#[derive(Clone, Copy, PartialEq)]
enum Joint {
    /// In a shell, an option, a header or a URL, where a word without quotes is text.
    Textual,
    /// In a program or in prose, where a word without quotes may be a name.
    Ambiguous,
    /// A comparison or a default: `getenv("TOKEN", "…")`.
    Loose,
}

struct Value {
    span: Span,
    is_quoted: bool,
}

/// The credential that follows the word `name`. In a block of `env` or `headers`, any name may have one.
pub fn value_after(text: &str, name: &Span, is_in_block: bool) -> Option<Span> {
    if let Some(password) = password_of_option(text, name) {
        return Some(password);
    }
    let word = &text[name.clone()];
    if word.eq_ignore_ascii_case("bearer") && text[name.end..].starts_with(' ') {
        return Some(bare(text, name.end + 1)).filter(|token| token.len() >= 8 && !is_name(&text[token.clone()]));
    }
    let (joint, start) = joint_after(text, name)?;
    let secrecy = secrecy(word);
    let starts_member = text[..name.start].trim_end_matches([' ', '\t']).ends_with(MEMBER_STARTS);
    let is_member = is_in_block && starts_member && joint != Joint::Loose && !HOOK_FIELDS.contains(&word);
    if secrecy == Secrecy::None && !is_member {
        return None;
    }
    let value = value_at(text, start);
    if let Some(credential) = after_scheme(text, value.span.start) {
        return Some(credential);
    }
    let content = &text[value.span.clone()];
    let is_text = value.is_quoted || joint == Joint::Textual || !is_name(content);
    let is_credential = match secrecy {
        _ if is_expression(text, &value) => false,
        _ if joint == Joint::Loose => value.is_quoted && is_random(content),
        Secrecy::Certain if is_text => !content.contains(' ') || is_member || names_password(word),
        _ if is_member => !is_ordinary(content),
        _ => is_random(content) && !content.contains('.'),
    };
    is_credential.then_some(value.span)
}

/// Whether it is a call, an index, or a variable that is a member of an object.
fn is_expression(text: &str, value: &Value) -> bool {
    let (content, after) = (&text[value.span.clone()], &text[value.span.end..]);
    let is_variable = is_name(content) && content.starts_with(char::is_lowercase);
    let is_default = text[..value.span.start].ends_with(":-");
    let ends_member = !is_default && after.trim_start_matches(' ').starts_with([',', '}', '+']);
    !value.is_quoted && (after.starts_with(['(', '[']) || is_variable && ends_member || content.contains(".env."))
}

fn names_password(name: &str) -> bool {
    name.to_ascii_lowercase().contains("pass")
}

/// The joint after a name, and the offset of the value.
fn joint_after(text: &str, name: &Span) -> Option<(Joint, usize)> {
    let word = &text[name.clone()];
    let after_name = ahead(text, name.end);
    let after_quote = after_name.trim_start_matches(['\\', '"', '\'', '”', ']']);
    let is_quoted = after_quote.len() < after_name.len();
    let rest = after_quote.trim_start_matches([' ', '\t']);
    let is_spaced = rest.len() < after_quote.len();
    let is_option = word.starts_with("--");
    let is_in_query = text[..name.start].ends_with(['?', '&']);
    let is_variable = || !word.contains(char::is_lowercase);
    let is_header = || word.contains('-') || word == "Authorization" || word == "Cookie";
    let textual_if = |is_textual| if is_textual { Joint::Textual } else { Joint::Ambiguous };

    let (joint, length) = match rest.as_bytes() {
        [b':', b'/' | b':', ..] | [b'=', b'>' | b'~', ..] => return None,
        [b'=', b'=', b'=', ..] => (Joint::Loose, 3),
        [b'=', b'=', ..] | [b'|', b'|', ..] | [b'?', b'?', ..] => (Joint::Loose, 2),
        [b':', b'-' | b'=', ..] => (Joint::Textual, 2),
        [b'=', b' ', ..] if !is_spaced => return None,
        [b'=', ..] => (textual_if(!is_spaced && (is_option || is_in_query || is_variable())), 1),
        [b':', ..] => (textual_if(is_header() && !is_quoted), 1),
        [b',', ..] if is_quoted && is_option => (Joint::Ambiguous, 1),
        [b',', ..] if is_quoted => (Joint::Loose, 1),
        [b'-', ..] => return None,
        _ if is_option && is_spaced && !is_quoted => (Joint::Ambiguous, 0),
        _ => return None,
    };
    // Only JSON puts a value on the line after its name.
    let value = if is_quoted { rest[length..].trim_start() } else { rest[length..].trim_start_matches([' ', '\t']) };
    Some((joint, name.end + after_name.len() - value.len()))
}

fn value_at(text: &str, start: usize) -> Value {
    let quotes = [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("“", "”")];
    let Some((opener, closer)) = quotes.into_iter().find(|(opener, _)| text[start..].starts_with(opener)) else {
        return Value { span: bare(text, start), is_quoted: false };
    };
    let start = start + opener.len();
    let rest = ahead(text, start);
    let mut characters = rest.char_indices();
    let mut length = rest.len();
    while let Some((at, character)) = characters.next() {
        if rest[at..].starts_with(closer) || matches!(character, '\r' | '\n') {
            length = at;
            break;
        }
        if character == '\\' {
            characters.next();
        }
    }
    Value { span: start..start + length, is_quoted: true }
}

/// A value without quotes.
fn bare(text: &str, start: usize) -> Span {
    span_until(text, start, |c| c.is_whitespace() || "\"'`\\;&|<>(){}[],".contains(c))
}

/// The credential in `Basic dXNlcg==`.
fn after_scheme(text: &str, start: usize) -> Option<Span> {
    let scheme = bare(text, start);
    let is_scheme = is_one_of(&text[scheme.clone()], &SCHEMES) && text[scheme.end..].starts_with(' ');
    is_scheme.then(|| bare(text, scheme.end + 1))
}

/// The password in `curl -u me:…`, `mysql -p…` and their like.
fn password_of_option(text: &str, option: &Span) -> Option<Span> {
    let word = Some(&text[option.clone()]).filter(|word| word.starts_with('-'))?;
    let is_short = !word.starts_with("--");
    let before = &text[text.ceil_char_boundary(option.start.saturating_sub(200))..option.start];
    let command = before.rsplit([';', '|', '&']).next()?;
    let ends_cluster = is_short && word.ends_with('u') && names_program(command, "curl");
    if ends_cluster || word == "-u" && !names_program(command, "rsync") || word == "--user" || word == "--proxy-user" {
        let login = argument_after(text, option.end)?;
        let (user, password) = text[login.clone()].split_once(':')?;
        // `docker run -u 1000:1000` names a user and a group, and `date -u +%H:%M` a format.
        if !user.chars().all(|c| c.is_alphanumeric() || "$_-.@{}".contains(c)) || password.parse::<u16>().is_ok() {
            return None;
        }
        let is_key_as_user = password.is_empty() && is_random(user);
        return Some(if is_key_as_user { login.start..login.end - 1 } else { login.end - password.len()..login.end });
    }
    if word == "-b" && names_program(command, "curl") {
        // Without a `=` it names a file of cookies.
        return argument_after(text, option.end).filter(|cookie| text[cookie.clone()].contains('='));
    }
    let (_, letter) =
        PASSWORD_OPTIONS.iter().find(|(name, letter)| word.starts_with(letter) && names_program(command, name))?;
    if word == *letter && !text[option.end..].starts_with('\'') {
        // After a space, MySQL's clients ask for the password and take the next word as the database.
        let prompts = command.contains("mysql") || command.contains("mariadb");
        return argument_after(text, option.end).filter(|_| !prompts);
    }
    Some(value_at(text, option.start + letter.len()).span)
}

/// Whether a word starts with `program`, or a path does after its `bin/`. `/var/lib/mysql` is no program.
fn names_program(command: &str, program: &str) -> bool {
    command.match_indices(program).any(|(at, _)| {
        let before = &command[..at];
        let is_inside_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '/');
        !is_inside_word || before.ends_with("bin/") || before.ends_with("\\n")
    })
}

/// The next word of a command line, or the next item in a list of arguments.
fn argument_after(text: &str, end: usize) -> Option<Span> {
    let after = ahead(text, end);
    let rest = match after.trim_start_matches(['\\', '"', '\'']).strip_prefix(',') {
        Some(rest) => rest.trim_start(),
        None => after.strip_prefix([' ', '='])?,
    };
    Some(value_at(text, end + after.len() - rest.len()).span)
}
