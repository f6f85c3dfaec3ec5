//! http hooks, against a server of our own on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use super::with_hooks;
use crate::common::Sandbox;

/// Puts the authority that signed the server's certificate in the sandbox, and returns its path.
fn authority(sandbox: &Sandbox) -> String {
    sandbox.write("authority.pem", include_str!("../../../testdata/tls/authority.pem"));
    sandbox.path("authority.pem").to_str().unwrap().to_owned()
}

/// Blocks every call, and gives the `X-Team` header as its reason. Returns its URL.
#[expect(deprecated, reason = "hookctl is built with ring")]
fn serve() -> String {
    let key = PrivatePkcs8KeyDer::from(&include_bytes!("../../../testdata/tls/server-key.der")[..]);
    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![include_bytes!("../../../testdata/tls/server.der")[..].into()], key.into());
    let (config, listener) = (Arc::new(config.unwrap()), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket));
            let lines = stream.by_ref().lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
            // A client that does not trust us sends nothing.
            let Some(length) = header("content-length: ") else { continue };
            stream.read_exact(&mut vec![0; length.parse().unwrap()]).unwrap();
            let body = json!({"decision": "block", "reason": header("x-team: ").unwrap_or("no")}).to_string();
            write!(stream.get_mut(), "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{body}", body.len()).unwrap();
            stream.get_mut().flush().unwrap();
        }
    });
    url
}

#[test]
fn the_systems_certificates_and_extra_ones_are_trusted_and_no_others() {
    let mut sandbox = with_hooks("PreToolUse", &[json!({"type": "http", "url": serve()})]);
    sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["certificate", "Verdict: none"]);
    for variable in ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"] {
        sandbox.env.insert(variable.into(), authority(&sandbox));
        sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Verdict: block"]);
        sandbox.env.remove(variable);
    }
}

#[test]
fn a_header_variable_that_the_server_sends_back_is_hidden() {
    let handler =
        json!({"type": "http", "url": serve(), "headers": {"X-Team": "$TEAM_TOKEN"}, "allowedEnvVars": ["TEAM_TOKEN"]});
    let mut sandbox = with_hooks("PreToolUse", &[handler]);
    sandbox.env.insert("NODE_EXTRA_CA_CERTS".into(), authority(&sandbox));
    sandbox.env.insert("TEAM_TOKEN".into(), "hunter2hunter2".into());
    let output = sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Claude sees: **************"]);
    assert!(!output.stdout.contains("hunter2"));
}
