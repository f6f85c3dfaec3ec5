//! Manage and lint Claude Code hooks. ARCHITECTURE.md is the map.

pub mod arena;
pub mod audit;
pub mod claude;
pub mod cli;
pub mod diff;
pub mod edit;
pub mod git;
pub mod json;
pub mod lint;
pub mod platform;
pub mod records;
pub mod redact;
pub mod replay;
pub mod run;
pub mod script;
pub mod self_check;
pub mod server;
pub mod settings;
pub mod shell;
pub mod text;
pub mod tui;
