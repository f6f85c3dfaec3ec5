//! Calls an http hook.

use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ureq::Agent;

use super::process::MAX_OUTPUT_BYTES;
use super::tls;
use crate::claude::allowlist;
use crate::claude::outcome::{Ending, Reply};
use crate::json::Node;
use crate::settings::{Config, Hook, URL_REFUSED};
use crate::text::{Splice, apply};

/// As Claude Code has it: the settings' `env` comes before the process's own.
fn variable(name: &str, config: &Config) -> Option<String> {
    config.switches().env().remove(name).or_else(|| std::env::var(name).ok())
}

pub struct Header {
    pub name: String,
    /// With its variables replaced.
    pub value: String,
    /// The name and value of each.
    pub variables: Vec<(String, String)>,
}

pub fn headers(hook: &Hook, config: &Config) -> Vec<Header> {
    let Some(written) = hook.handler.get("headers") else { return Vec::new() };
    let allowed = config.switches().header_variables(hook);
    let mut headers = Vec::new();
    for member in written.members() {
        let text = member.node.as_str().unwrap_or_default();
        let (mut splices, mut variables) = (Vec::new(), Vec::new());
        for (span, name) in allowlist::variables(text) {
            let value = variable(name, config).filter(|_| allowed.contains(&name)).unwrap_or_default();
            splices.push(Splice::new(span, &value));
            variables.push((name.to_owned(), value));
        }
        let value = apply(text, &splices).replace(['\r', '\n', '\0'], "");
        headers.push(Header { name: member.key.to_string(), value, variables });
    }
    headers
}

pub fn post(hook: &Hook, config: &Config, body: &str, timeout: Duration, stop: &AtomicBool) -> Reply {
    let url = hook.handler.get("url").and_then(Node::as_str).and_then(|url| url::Url::parse(url).ok());
    let Some(url) = url.filter(|_| hook.state.why() != Some(URL_REFUSED)) else {
        return Ending::Failed("its URL is not in `allowedHttpHookUrls`".into()).into();
    };
    let (headers, body) = (headers(hook, config), body.to_owned());
    let mut agent = Agent::config_builder().timeout_global(Some(timeout)).max_redirects(0).http_status_as_error(false);
    if url.scheme() == "https" {
        let extra = variable(tls::EXTRA_CERTIFICATES, config).map(|path| config.environment.project.join(path));
        agent = agent.tls_config(tls::config(extra.as_deref()));
    }
    let agent = agent.build().new_agent();
    let (sender, answer) = mpsc::channel();
    // On a thread of its own, so that Ctrl-C need not wait for the server.
    std::thread::spawn(move || sender.send(request(&agent, url.as_str(), &headers, &body)));
    loop {
        match answer.recv_timeout(Duration::from_millis(20)) {
            Ok(Ok(reply)) => return reply,
            Ok(Err(ureq::Error::Io(error))) if error.kind() != std::io::ErrorKind::TimedOut => {
                // What is wrong with a certificate is in the inner error.
                return Ending::Failed(error.get_ref().map_or(error.kind().to_string(), ToString::to_string)).into();
            }
            Ok(Err(ureq::Error::Timeout(_) | ureq::Error::Io(_))) => return Ending::TimedOut.into(),
            Ok(Err(error)) => return Ending::Failed(error.to_string()).into(),
            Err(RecvTimeoutError::Timeout) if !stop.load(Ordering::Relaxed) => {}
            Err(_) => return Ending::TimedOut.into(),
        }
    }
}

fn request(agent: &Agent, url: &str, headers: &[Header], body: &str) -> Result<Reply, ureq::Error> {
    let is_typed = headers.iter().any(|header| header.name.eq_ignore_ascii_case("content-type"));
    let request = if is_typed { agent.post(url) } else { agent.post(url).content_type("application/json") };
    let response =
        headers.iter().fold(request, |request, header| request.header(&header.name, &header.value)).send(body)?;
    let ending = Ending::Http(response.status().as_u16());
    let mut bytes = Vec::new();
    response.into_body().into_reader().take(MAX_OUTPUT_BYTES as u64).read_to_end(&mut bytes)?;
    Ok(Reply { stdout: String::from_utf8_lossy(&bytes).into_owned(), ..ending.into() })
}
