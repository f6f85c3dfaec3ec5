//! Each command, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod action;
mod add;
mod audit;
mod browser;
mod diff;
mod edit;
mod effects;
mod fix;
mod generated;
mod git;
mod lint;
mod log;
mod plugin;
mod portability;
mod powershell;
mod properties;
mod recipes;
mod replay;
mod reports;
mod run;
mod secrets;
mod self_check;
mod server;
mod sets;
mod show;
mod undo;
mod writing;
