//! Manage and lint Claude Code hooks. CONTRIBUTING.md describes the layout.

pub mod claude;
pub mod json;
pub mod platform;
pub mod settings;
pub mod shell;
pub mod text;
