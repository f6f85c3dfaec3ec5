//! An editor's side of the protocol, talking to the real binary.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};
use url::Url;

use crate::common::Sandbox;

pub struct Editor<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    input: ChildStdin,
    messages: Receiver<Message>,
    /// By URI, as are the last diagnostics.
    pub texts: BTreeMap<String, String>,
    pub diagnostics: BTreeMap<String, Vec<Value>>,
    version: i32,
}

impl<'a> Editor<'a> {
    pub fn start(sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookctl"));
        let mut server = command.arg("server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(message);
            }
        });
        let (texts, diagnostics) = Default::default();
        let mut editor = Self { sandbox, server, input, messages, texts, diagnostics, version: 0 };
        editor.request("initialize", json!({"rootUri": editor.uri("."), "capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.sandbox.path(path)).unwrap().into()
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        Message::from(Notification::new(method.into(), parameters)).write(&mut self.input).unwrap();
    }

    /// The server publishes its diagnostics before it answers.
    pub fn exchange(&mut self, method: &str, parameters: Value) -> Response {
        Message::from(Request::new(1.into(), method.into(), parameters)).write(&mut self.input).unwrap();
        loop {
            match self.messages.recv_timeout(Duration::from_secs(60)).unwrap() {
                Message::Response(response) => return response,
                Message::Notification(Notification { method, params }) if method.ends_with("publishDiagnostics") => {
                    let diagnostics = params["diagnostics"].as_array().unwrap().clone();
                    self.diagnostics.insert(params["uri"].as_str().unwrap().into(), diagnostics);
                }
                other => assert!(format!("{other:?}").contains("logMessage"), "{other:?}"),
            }
        }
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.exchange(method, parameters).response_result.unwrap()
    }

    /// Opens the file, or replaces its text, without saving it.
    pub fn set(&mut self, path: &str, text: &str) {
        self.set_uri(self.uri(path), text);
    }

    fn set_uri(&mut self, uri: String, text: &str) {
        self.version += 1;
        let mut document = json!({"uri": uri, "version": self.version});
        if self.texts.insert(uri, text.into()).is_some() {
            self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            );
        } else {
            (document["languageId"], document["text"]) = ("plaintext".into(), text.into());
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
    }

    pub fn close(&mut self, path: &str) {
        self.texts.remove(&self.uri(path));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
    }

    /// The errors and warnings that are shown in the file.
    pub fn alarms(&mut self, path: &str) -> Vec<Value> {
        self.exchange("hookctl/noSuchRequest", Value::Null);
        let shown = self.diagnostics.get(&self.uri(path)).into_iter().flatten();
        shown.filter(|diagnostic| diagnostic["severity"].as_u64() < Some(3)).cloned().collect()
    }

    pub fn rules(&mut self, path: &str) -> Vec<String> {
        self.alarms(path).iter().map(|diagnostic| diagnostic["code"].as_str().unwrap().into()).collect()
    }

    /// Asks about the place that `‸` marks in the text.
    pub fn ask(&mut self, method: &str, path: &str, marked: &str) -> Value {
        self.set(path, &marked.replace('‸', ""));
        let before = marked.split_once('‸').unwrap().0;
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({"line": before.matches('\n').count(), "character": column});
        let parameters = json!({"textDocument": {"uri": self.uri(path)}, "position": position});
        self.request(&format!("textDocument/{method}"), parameters)
    }

    /// Those for the file's first error or warning.
    pub fn actions(&mut self, path: &str) -> Vec<Value> {
        let diagnostic = self.alarms(path).remove(0);
        let parameters = json!({"textDocument": {"uri": self.uri(path)}, "range": diagnostic["range"], "context": {"diagnostics": []}});
        self.request("textDocument/codeAction", parameters).as_array().unwrap().clone()
    }

    /// Carries out the action for the file's first error or warning whose title starts so.
    pub fn apply(&mut self, path: &str, title: &str) {
        let actions = self.actions(path);
        let action = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        let action = action.unwrap_or_else(|| panic!("{actions:#?}"));
        for (uri, edits) in action["edit"]["changes"].as_object().into_iter().flatten() {
            self.set_uri(uri.clone(), &edited(&self.texts[uri], edits.as_array().unwrap()));
        }
        if let Some([create, fill]) = action["edit"]["documentChanges"].as_array().map(Vec::as_slice) {
            self.set_uri(create["uri"].as_str().unwrap().into(), &edited("", fill["edits"].as_array().unwrap()));
        }
        if action["command"].is_object() {
            self.request("workspace/executeCommand", action["command"].clone());
        }
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn edited(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.map(|line| line.encode_utf16().count()).sum::<usize>() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<&Value> = edits.iter().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    let mut units: Vec<u16> = text.encode_utf16().collect();
    for edit in edits.into_iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
