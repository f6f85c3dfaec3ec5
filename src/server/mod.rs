//! `hookctl server`: a language server over the linter. It has no rules of its own and never runs a hook.
//!
//! A lint takes a few milliseconds, so each change lints the projects that it touches afresh. Only the last report
//! of each is kept.

mod actions;
mod completion;
mod cursor;
mod diagnostics;
mod dispatch;
mod documents;
mod hook_at;
mod hover;
mod ignore;
mod positions;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gen_lsp_types::Uri;
use lsp_server::{Connection, Response};
use serde_json::{Value, json};

use self::dispatch::Server;
use self::workspace::Workspace;
use crate::platform::real_path;
use crate::settings::{Environment, project};
use crate::text::{Disk, Files};

/// How a session has ended.
#[derive(Debug, PartialEq)]
pub enum Ending {
    /// The editor asked for it.
    Orderly,
    Abrupt,
}

pub fn serve_stdio(environment: &Environment) -> Result<Ending> {
    let (connection, threads) = Connection::stdio();
    let ending = serve(&connection, environment, &Disk)?;
    // The writing thread ends when the connection is gone.
    drop(connection);
    threads.join()?;
    Ok(ending)
}

fn serve(connection: &Connection, environment: &Environment, disk: &dyn Files) -> Result<Ending> {
    let (id, parameters) = connection.initialize_start()?;
    let server_info = json!({"name": "hookctl", "version": env!("CARGO_PKG_VERSION")});
    let answer = Response::new_ok(id, json!({"capabilities": capabilities(), "serverInfo": server_info}));
    connection.sender.send(answer.into())?;

    let mut environment = environment.clone();
    if let Some(root) = root_folder(&parameters) {
        environment.project = project::find(disk, &root, &environment.home);
    }
    // Messages name files from here.
    environment.cwd = environment.project.clone();
    let can_watch_files =
        parameters["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
    Ok(Server::new(connection, Workspace::new(environment, disk), can_watch_files).run())
}

fn capabilities() -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "executeCommandProvider": {"commands": [actions::APPLY_FIX]},
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": {"triggerCharacters": ["\"", "|"]},
    })
}

fn root_folder(parameters: &Value) -> Option<PathBuf> {
    let uri = parameters["workspaceFolders"][0]["uri"].as_str().or(parameters["rootUri"].as_str())?;
    real_path(&Uri::parse(uri).ok()?.to_file_path().ok()?).ok()
}

/// Half-typed code is what parsers are least tested on. A panic costs one answer, not the session.
fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("hookctl met an internal error")))
}

#[cfg(test)]
mod tests;
