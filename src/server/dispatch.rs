//! The loop that reads the editor's messages and answers them.

use anyhow::Result;
use gen_lsp_types::{LspNotificationMethod, LspRequestMethod, MessageType};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::diagnostics::Publisher;
use super::workspace::Workspace;
use super::{Ending, actions, catching_panics, completion, hook_at, hover};
use crate::text::printable;

/// Changes to these outside the editor are noticed at once; changes to other scripts, at the next edit.
const WATCHED: &str = "**/{.claude,.claude-plugin,hooks}/**";

pub struct Server<'a> {
    connection: &'a Connection,
    workspace: Workspace<'a>,
    publisher: Publisher,
    /// Whether the editor can be asked to tell of changes on the disk.
    can_watch_files: bool,
    is_shut_down: bool,
}

impl<'a> Server<'a> {
    pub fn new(connection: &'a Connection, workspace: Workspace<'a>, can_watch_files: bool) -> Self {
        Self { connection, workspace, publisher: Publisher::default(), can_watch_files, is_shut_down: false }
    }

    fn watch_files(&self) {
        let registration = json!({
            "id": "hookctl-files",
            "method": "workspace/didChangeWatchedFiles",
            "registerOptions": {"watchers": [{"globPattern": WATCHED}]},
        });
        self.send(Request::new(0.into(), "client/registerCapability".into(), json!({"registrations": [registration]})));
    }

    pub fn run(mut self) -> Ending {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => {
                    self.refresh();
                    let response = self.answer(request);
                    self.send(response);
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => {
                    if let Err(error) = catching_panics(|| self.take_note(notification)) {
                        self.tell("window/logMessage", &format!("{error:#}"));
                    }
                }
                Message::Response(_) => {}
            }
        }
        if self.is_shut_down { Ending::Orderly } else { Ending::Abrupt }
    }

    /// Lints only while no message is waiting, so that it does not fall behind a fast typist.
    fn next_message(&mut self) -> Option<Message> {
        if let Ok(message) = self.connection.receiver.try_recv() {
            return Some(message);
        }
        self.refresh();
        self.connection.receiver.recv().ok()
    }

    fn refresh(&mut self) {
        if !self.workspace.has_changed() {
            return;
        }
        for failure in self.workspace.lint() {
            self.tell("window/showMessage", &failure);
        }
        match catching_panics(|| Ok(self.publisher.updates(&self.workspace))) {
            Ok(updates) => {
                for update in updates {
                    self.send(Notification::new("textDocument/publishDiagnostics".into(), update));
                }
            }
            Err(error) => self.tell("window/logMessage", &format!("{error:#}")),
        }
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::Initialized if self.can_watch_files => self.watch_files(),
            LspNotificationMethod::TextDocumentDidOpen => self.workspace.open(serde_json::from_value(params)?),
            LspNotificationMethod::TextDocumentDidChange => self.workspace.change(serde_json::from_value(params)?),
            LspNotificationMethod::TextDocumentDidClose => self.workspace.close(serde_json::from_value(params)?),
            LspNotificationMethod::TextDocumentDidSave | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.workspace.mark_all_stale();
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Response {
        let workspace = &self.workspace;
        match LspRequestMethod::from(request.method.as_str()) {
            _ if self.is_shut_down => refuse(&request, ErrorCode::InvalidRequest, "the server is shut down"),
            LspRequestMethod::Shutdown => {
                self.is_shut_down = true;
                Response::new_ok(request.id, Value::Null)
            }
            LspRequestMethod::TextDocumentHover => respond(&request, |at| Ok(hover::hover(workspace, &at))),
            LspRequestMethod::TextDocumentDefinition => respond(&request, |at| Ok(hook_at::definition(workspace, &at))),
            LspRequestMethod::TextDocumentCompletion => respond(&request, |at| Ok(completion::items(workspace, &at))),
            LspRequestMethod::TextDocumentCodeAction => respond(&request, |at| Ok(actions::offer(workspace, &at))),
            LspRequestMethod::WorkspaceExecuteCommand => {
                let response = respond(&request, |command| actions::execute(workspace, command));
                self.workspace.mark_all_stale();
                response
            }
            _ => refuse(&request, ErrorCode::MethodNotFound, "hookctl does not support this request"),
        }
    }

    fn tell(&self, method: &str, message: &str) {
        self.send(Notification::new(method.into(), json!({"type": MessageType::Error, "message": printable(message)})));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has gone, the next read ends the loop.
        let _ = self.connection.sender.send(message.into());
    }
}

fn respond<Parameters: DeserializeOwned, Answer: Serialize>(
    request: &Request,
    handler: impl FnOnce(Parameters) -> Result<Answer>,
) -> Response {
    let parameters = match Parameters::deserialize(&request.params) {
        Ok(parameters) => parameters,
        Err(error) => return refuse(request, ErrorCode::InvalidParams, &error.to_string()),
    };
    match catching_panics(|| handler(parameters)) {
        Ok(answer) => Response::new_ok(request.id.clone(), answer),
        Err(error) => refuse(request, ErrorCode::RequestFailed, &format!("{error:#}")),
    }
}

fn refuse(request: &Request, code: ErrorCode, message: &str) -> Response {
    Response::new_err(request.id.clone(), code as i32, printable(message).into_owned())
}
