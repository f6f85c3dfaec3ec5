//! Calls an http hook.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::process::MAX_OUTPUT_BYTES;
use crate::claude::allowlist;
use crate::claude::outcome::{Ending, Reply};
use crate::json::Node;
use crate::settings::{Config, Hook, URL_REFUSED};
use crate::text::{Splice, apply};

/// The headers with their variables replaced, and the values that were put in.
pub fn headers(hook: &Hook, config: &Config) -> (Vec<(String, String)>, Vec<String>) {
    let Some(headers) = hook.handler.get("headers") else { return Default::default() };
    let (allowed, env) = (config.switches().header_variables(hook), config.switches().env());
    let value_of = |name: &str| {
        allowed
            .contains(&name)
            .then(|| env.get(name).cloned().or_else(|| std::env::var(name).ok()))
            .flatten()
            .unwrap_or_default()
    };
    let mut values = Vec::new();
    let expanded = headers.members().map(|header| {
        let text = header.node.as_str().unwrap_or_default();
        let splices: Vec<Splice> =
            allowlist::variables(text).map(|(span, name)| Splice::new(span, value_of(name))).collect();
        values.extend(splices.iter().map(|splice| splice.text.clone()));
        (header.key.to_string(), apply(text, &splices).replace(['\r', '\n', '\0'], ""))
    });
    (expanded.collect(), values)
}

pub fn post(hook: &Hook, config: &Config, body: &str, timeout: Duration, stop: &AtomicBool) -> Reply {
    let url = hook.handler.get("url").and_then(Node::as_str).and_then(|url| url::Url::parse(url).ok());
    let Some(url) = url.filter(|_| hook.state.why() != Some(URL_REFUSED)) else {
        return Ending::Failed("its URL is not in `allowedHttpHookUrls`".into()).into();
    };
    let (headers, body) = (headers(hook, config).0, body.to_owned());
    let (sender, answer) = mpsc::channel();
    // On a thread of its own, so that Ctrl-C need not wait for the server.
    std::thread::spawn(move || sender.send(request(url.as_str(), &headers, &body, timeout)));
    loop {
        match answer.recv_timeout(Duration::from_millis(20)) {
            Ok(Ok(reply)) => return reply,
            Ok(Err(ureq::Error::Io(error))) if error.kind() != std::io::ErrorKind::TimedOut => {
                return Ending::Failed(error.kind().to_string()).into();
            }
            Ok(Err(ureq::Error::Timeout(_) | ureq::Error::Io(_))) => return Ending::TimedOut.into(),
            Ok(Err(error)) => return Ending::Failed(error.to_string()).into(),
            Err(RecvTimeoutError::Timeout) if !stop.load(Ordering::Relaxed) => {}
            Err(_) => return Ending::TimedOut.into(),
        }
    }
}

fn request(url: &str, headers: &[(String, String)], body: &str, timeout: Duration) -> Result<Reply, ureq::Error> {
    let agent = ureq::Agent::config_builder()
        .timeout_global(Some(timeout))
        .max_redirects(0)
        .http_status_as_error(false)
        .build()
        .new_agent();
    let is_typed = headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let request = if is_typed { agent.post(url) } else { agent.post(url).content_type("application/json") };
    let response = headers.iter().fold(request, |request, (name, value)| request.header(name, value)).send(body)?;
    let ending = Ending::Http(response.status().as_u16());
    let mut bytes = Vec::new();
    response.into_body().into_reader().take(MAX_OUTPUT_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(Reply { stdout: String::from_utf8_lossy(&bytes).into_owned(), ..ending.into() })
}
