//! Manage and lint Claude Code hooks. CONTRIBUTING.md describes the layout.

pub mod arena;
pub mod claude;
pub mod cli;
pub mod diff;
pub mod edit;
pub mod json;
pub mod lint;
pub mod parallel;
pub mod platform;
pub mod run;
pub mod script;
pub mod settings;
pub mod shell;
pub mod text;
pub mod tui;
