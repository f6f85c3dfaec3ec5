//! `hookctl log`

use anyhow::{Result, bail};
use clap::Args;

use super::Status;
use crate::settings::Environment;

#[derive(Args)]
pub struct Log {}

impl Log {
    pub fn run(self, _: &Environment) -> Result<Status> {
        bail!("this command is not built yet")
    }
}
