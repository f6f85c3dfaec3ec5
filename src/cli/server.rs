//! `hookctl server`

use anyhow::Result;
use clap::Args;

use super::Status;
use crate::server::{self, Ending};
use crate::settings::Environment;

#[derive(Args)]
#[command(after_help = "Example, for an editor to start:
  hookctl server")]
pub struct Server {
    /// Accepted because some editors pass it; stdio is the only transport
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Server {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        Ok(Status::from_failure(server::serve_stdio(environment)? == Ending::Abrupt))
    }
}
