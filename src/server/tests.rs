//! What cannot be tested through the binary: no input is known that makes it panic.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};

use super::*;
use crate::text::{Presence, Text};

/// The disk, but the first read panics.
#[derive(Debug, Default)]
struct Treacherous {
    has_panicked: AtomicBool,
}

impl Files for Treacherous {
    fn read(&self, path: &Path) -> io::Result<Text> {
        assert!(self.has_panicked.swap(true, Ordering::Relaxed), "a parser's fault");
        Disk.read(path)
    }

    fn presence(&self, path: &Path) -> Presence {
        Disk.presence(path)
    }

    fn list(&self, folder: &Path) -> Vec<(PathBuf, bool)> {
        Disk.list(folder)
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }
}

#[test]
fn a_panic_is_reported_and_the_next_edit_is_linted() {
    let folder = tempfile::tempdir().unwrap();
    let project = real_path(folder.path()).unwrap();
    let home = project.join("home");
    let environment = Environment {
        cwd: project.clone(),
        project: project.clone(),
        config_dir: home.join(".claude"),
        plugins_dir: home.join(".claude/plugins"),
        managed_dir: project.join("managed"),
        state_dir: project.join("state"),
        platform: crate::platform::Platform::CURRENT,
        home,
    };
    let (server, editor) = Connection::memory();
    let running = std::thread::spawn(move || serve(&server, &environment, &Treacherous::default()).unwrap());
    let notify =
        |method: &str, parameters| editor.sender.send(Notification::new(method.into(), parameters).into()).unwrap();
    let receive = || editor.receiver.recv_timeout(Duration::from_secs(60)).unwrap();
    let next_notification = || match receive() {
        Message::Notification(notification) => notification,
        other => panic!("{other:?}"),
    };
    editor.sender.send(Request::new(1.into(), "initialize".into(), json!({})).into()).unwrap();
    receive();
    notify("initialized", json!({}));

    let uri = Uri::from_file_path(project.join(".claude/settings.json")).unwrap();
    let item = json!({"uri": uri, "languageId": "json", "version": 1, "text": "{}"});
    notify("textDocument/didOpen", json!({"textDocument": item}));
    assert!(next_notification().params["message"].as_str().unwrap().contains("was not checked"));

    let change = json!({"textDocument": {"uri": uri, "version": 2}, "contentChanges": [{"text": "{,}"}]});
    notify("textDocument/didChange", change);
    assert_eq!(next_notification().params["diagnostics"][0]["code"], "invalid-json");
    notify("exit", Value::Null);
    assert_eq!(running.join().unwrap(), Ending::Abrupt);
}
