//! What an http hook may call, and which variables it may send.

use url::Url;

use super::wildcard;
use crate::text::Span;

/// Each `$NAME` and `${NAME}` in a header's value. Only names in upper case count.
pub fn variables(text: &str) -> impl Iterator<Item = (Span, &str)> {
    text.match_indices('$').filter_map(|(at, _)| {
        let is_braced = text[at + 1..].starts_with('{');
        let rest = &text[at + 1 + usize::from(is_braced)..];
        let name = rest.split(|c: char| !matches!(c, 'A'..='Z' | '0'..='9' | '_')).next()?;
        let is_whole =
            name.starts_with(|c: char| !c.is_ascii_digit()) && (!is_braced || rest[name.len()..].starts_with('}'));
        is_whole.then(|| (at..at + 1 + name.len() + 2 * usize::from(is_braced), name))
    })
}

/// A pattern of `allowedHttpHookUrls` is matched part by part.
pub fn allows(pattern: &str, url: &str) -> bool {
    if pattern == "*" {
        return true;
    }
    let (Ok(url), Some((scheme, rest))) = (Url::parse(url), pattern.split_once("://")) else { return false };
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (host, port) = match authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
        Some((host, port)) => (host, Some(port)),
        None => (authority, None),
    };
    let port_fits = match port {
        None => host == "*" || url.port().is_none(),
        Some(port) => port == "*" || port.parse().ok() == url.port_or_known_default(),
    };
    wildcard::matches(&scheme.to_lowercase(), url.scheme())
        && wildcard::matches(&host.to_lowercase(), url.host_str().unwrap_or_default())
        && port_fits
        && (path.is_empty() || wildcard::matches(path, &url[url::Position::BeforePath..url::Position::AfterQuery]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_in_the_host_stays_out_of_the_path() {
        assert!(allows("https://*.example.com/*", "https://a.example.com/x/y?z"));
        assert!(!allows("https://*.example.com/*", "https://other.test/.example.com/"));
        assert!(!allows("http://localhost/x", "http://localhost:8080/x"));
    }
}
