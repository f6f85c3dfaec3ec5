//! Credentials in URLs: before the host, and in the path of a webhook. The host itself is never hidden.

use super::literal::{is_name, is_random};
use super::{Span, ahead, span_until};

/// After each of these, the rest of the path lets anyone post.
const WEBHOOKS: [&str; 13] = [
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discord.com/api/v9/webhooks/",
    "discord.com/api/v10/webhooks/",
    "discordapp.com/api/webhooks/",
    "api.telegram.org/bot",
    "webhook.office.com/webhookb2/",
    "open.feishu.cn/open-apis/bot/v2/hook/",
    "open.larksuite.com/open-apis/bot/v2/hook/",
    "hooks.zapier.com/hooks/catch/",
    "maker.ifttt.com/trigger/",
];

/// The credentials of the URL that starts with `word`, or that is the value of a `url` field named by it.
pub fn credentials_after(text: &str, word: &Span) -> Vec<Span> {
    let rest = &text[word.end..];
    let mut found = Vec::new();
    if rest.starts_with('.') {
        found.extend(webhook_path(text, word.start));
    } else if let Some(separator) = ["://", ":\\/\\/"].iter().find(|separator| rest.starts_with(*separator)) {
        found.extend(login(text, word.end + separator.len()));
    } else if &text[word.clone()] == "url" {
        found.extend(password_in_field(text, word.end));
    } else if text[word.clone()].ends_with("proxy") || text[word.clone()].ends_with("PROXY") {
        // A proxy needs no scheme.
        let value = ahead(text, word.end).trim_start_matches(['\\', '"', '\'', ':', '=', ' ']);
        found.extend(login(text, word.end + ahead(text, word.end).len() - value.len()));
    }
    found
}

fn ends_url(character: char) -> bool {
    character.is_whitespace() || "\"'`".contains(character)
}

fn webhook_path(text: &str, start: usize) -> Option<Span> {
    let prefix = WEBHOOKS.iter().find(|prefix| text[start..].starts_with(*prefix))?;
    // After a bot's token comes the method that is called.
    let punctuation = if prefix.ends_with('/') { "_-@/" } else { "_-:" };
    Some(span_until(text, start + prefix.len(), |c| !c.is_ascii_alphanumeric() && !punctuation.contains(c)))
}

/// The password in `me:…@host`, and a token that stands for the user.
fn login(text: &str, start: usize) -> Vec<Span> {
    let authority = &text[span_until(text, start, |c| c == '/' || ends_url(c))];
    let Some(length) = authority.rfind('@').or_else(|| login_with_slash(text, start, authority)) else {
        return Vec::new();
    };
    let login = &text[start..start + length];
    let mut found = Vec::new();
    match login.split_once(':') {
        Some((user, password)) => {
            found.push(start + length - password.len()..start + length);
            if is_random(user) && (user.len() >= 20 || password.is_empty() || password == "x-oauth-basic") {
                found.push(start..start + user.len());
            }
        }
        None if !is_name(login) || login.len() >= 12 => found.push(start..start + length),
        None => {}
    }
    found
}

/// The length of a login whose password has a `/` that should have been escaped.
fn login_with_slash(text: &str, start: usize, authority: &str) -> Option<usize> {
    let (user, after_colon) = authority.split_once(':')?;
    let is_port = after_colon.chars().all(|c| c.is_ascii_digit() || c == '*') || after_colon.starts_with('$');
    if is_port || authority.starts_with('[') {
        return None;
    }
    let password = span_until(text, start + user.len() + 1, |c| c == '@' || c == ':' || ends_url(c));
    text[password.end..].starts_with('@').then_some(password.end - start)
}

/// In a `url` field the scheme may be missing or mistyped, and the password may hold a space.
fn password_in_field(text: &str, key_end: usize) -> Option<Span> {
    let after_key = ahead(text, key_end);
    let value = after_key.trim_start_matches('"').strip_prefix(':')?.trim_start_matches([' ', '"']);
    let url = span_until(text, key_end + after_key.len() - value.len(), |c| c == '"' || c == '\n');
    let whole = &text[url.clone()];
    let after_scheme = whole.split_once(':').map(|(_, rest)| rest).filter(|rest| rest.starts_with(['/', '\\']));
    let rest = after_scheme.unwrap_or(whole).trim_start_matches(['/', '\\']);
    let (login, _) = rest.split('/').next()?.rsplit_once('@')?;
    let start = url.end - rest.len();
    Some(start + login.find(':')? + 1..start + login.len())
}
