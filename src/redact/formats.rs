//! Credentials that their own shape gives away.

use super::literal::is_random;
use super::{Span, span_until};

/// How the tokens of widely used services start.
const PREFIXES: [&str; 21] = [
    "sk-", // Anthropic, OpenAI
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_", // Stripe
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_", // GitHub
    "glpat-",      // GitLab
    "xoxb-",
    "xoxp-",
    "xapp-", // Slack
    "AKIA",
    "ASIA", // AWS
    "AIza", // Google
    "npm_",
    "pypi-",
    "hf_",
];

/// Shorter words with such a start are names, as is `npm_config_cache`.
const SHORTEST_BODY: usize = 12;

/// The secret part of a token that starts with `word`.
pub fn token_at(text: &str, word: &Span) -> Option<Span> {
    let start = &text[word.clone()];
    let run = |from| span_until(text, from, |c| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
    if start.len() > SHORTEST_BODY
        && let Some(prefix) = PREFIXES.iter().find(|prefix| start.starts_with(*prefix))
    {
        let body = &start[prefix.len()..];
        let is_token = body.len() >= SHORTEST_BODY && (is_random(body) || !body.contains(['_', '-']));
        return is_token.then_some(word.start + prefix.len()..word.end);
    }
    let is_web_token = start.starts_with("eyJ") && text[word.end..].starts_with(".eyJ");
    if is_web_token {
        return Some(run(word.end + 1));
    }
    let is_telegram_bot = text[word.end..].starts_with(":AA") && start.trim_start_matches("bot").parse::<u64>().is_ok();
    is_telegram_bot.then(|| run(word.end + 1))
}

/// The lines of Base64 in a PEM private key, whose line ends may be escaped.
pub fn private_key_lines(text: &str) -> Vec<Span> {
    let mut lines = Vec::new();
    for (at, header) in text.match_indices("PRIVATE KEY-----") {
        let mut end = at + header.len();
        while let Some(line_end) = ["\r\n", "\n", "\\r\\n", "\\n"].iter().find(|it| text[end..].starts_with(*it)) {
            let line = span_until(text, end + line_end.len(), |c| !c.is_ascii_alphanumeric() && !"+/=".contains(c));
            end = line.end;
            if is_random(&text[line.clone()]) {
                lines.push(line);
            }
        }
    }
    lines
}
