//! Each command, through the real binary.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod add;
mod browser;
mod diff;
mod edit;
mod generated;
mod lint;
mod properties;
mod recipes;
mod run;
mod secrets;
mod show;
mod writing;
