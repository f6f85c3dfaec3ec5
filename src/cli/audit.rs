//! `hookctl audit`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::{Format, Status, output};
use crate::audit::{self, Category, MCP_FILE, WithDotfiles, report};
use crate::git::Repository;
use crate::lint;
use crate::settings::{Environment, Request};
use crate::text::{Disk, Files, absolute};

#[derive(Args)]
#[command(after_help = "Examples:
  hookctl audit ~/src/cloned
  hookctl audit --fail-on network,downloads-code,not-followed
  hookctl audit --recursive ~/src --format json

It runs nothing, and reads neither your own settings nor the repository's hookctl.toml.")]
pub struct Audit {
    /// Repositories, plugins or marketplaces [default: this project]
    paths: Vec<PathBuf>,
    /// Also audit every project and plugin below the folders
    #[arg(short, long)]
    recursive: bool,
    /// Exit with 1 if there is an effect of one of these kinds
    #[arg(long, value_enum, value_delimiter = ',', value_name = "KIND")]
    fail_on: Vec<Category>,
    /// How to print the inventory
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Audit {
    pub fn run(self, environment: &Environment) -> Result<Status> {
        let mut inventories = Vec::new();
        for root in self.roots(environment)? {
            let environment = Environment { cwd: root.clone(), ..environment.in_project(&root) };
            let files = WithDotfiles::new(&Disk, &environment);
            inventories.push(audit::audit(&files, &environment, &Request::repository())?);
        }
        audit::drop_repeats(&mut inventories);
        match self.format {
            Format::Json => output::print_json(&report::json(&inventories))?,
            Format::Text => output::print(&report::text(&inventories, environment, output::width()))?,
        }
        let mut effects = inventories.iter().flat_map(|inventory| inventory.effects());
        Ok(Status::from_failure(effects.any(|(_, effect)| self.fail_on.contains(&effect.kind))))
    }

    /// The folders that Claude Code would be started in, each before those inside it.
    fn roots(&self, environment: &Environment) -> Result<BTreeSet<PathBuf>> {
        let default = [if self.recursive { &environment.cwd } else { &environment.project }.clone()];
        let mut roots = BTreeSet::new();
        for given in if self.paths.is_empty() { &default[..] } else { &self.paths } {
            // This also makes sure that the path is there.
            let owning = lint::targets(environment, Request::repository(), std::slice::from_ref(given), false)?;
            let path = Disk.real_path(&absolute(&environment.cwd, given))?;
            if self.recursive && Disk.is_folder(&path) && !path.ends_with(".claude") {
                let found = lint::projects::below_with_marker_files(&path, &[MCP_FILE]);
                let checkouts = found.iter().filter(|root| Disk.exists(&root.join(".git"))).chain([&path]);
                roots.extend(checkouts.flat_map(|checkout| tracked_projects_below(checkout)));
                roots.extend(found);
            } else if Disk.exists(&path.join(MCP_FILE)) {
                roots.insert(path);
            } else {
                for target in owning {
                    roots.insert(Disk.real_path(&target.environment.project)?);
                }
            }
        }
        Ok(roots)
    }
}

/// A repository cannot hide a project that it ships by listing it in `.gitignore`.
fn tracked_projects_below(top: &Path) -> Vec<PathBuf> {
    let tracked = Repository::containing(top).map(|repository| repository.tracked_files()).unwrap_or_default();
    let project_of = |file: &PathBuf| {
        let is_marker = |path: &&Path| [".claude", ".claude-plugin", MCP_FILE].iter().any(|name| path.ends_with(name));
        let marker = file.ancestors().take_while(|path| *path != top).filter(is_marker).last()?;
        marker.parent().filter(|root| root.starts_with(top) && Disk.exists(marker)).map(Path::to_owned)
    };
    tracked.iter().filter_map(project_of).collect()
}
