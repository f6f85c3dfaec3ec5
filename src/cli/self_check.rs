//! `hookctl self-check`

use anyhow::{Result, bail};
use clap::Args;

use super::Status;
use crate::settings::Environment;

#[derive(Args)]
pub struct SelfCheck {}

impl SelfCheck {
    pub fn run(self, _: &Environment) -> Result<Status> {
        bail!("this command is not built yet")
    }
}
