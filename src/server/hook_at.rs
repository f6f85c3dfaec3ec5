//! The command hook under the cursor, and the way to its script.

use std::sync::Arc;

use gen_lsp_types::{DefinitionParams, Location, Range};

use super::workspace::{OpenHookFile, Workspace};
use crate::script::{self, Facts, Launch, Origin};
use crate::settings::Hook;

pub struct CommandHook<'a> {
    pub hook: &'a Hook,
    pub facts: Arc<Facts>,
}

pub fn command_hook<'a>(workspace: &Workspace, open: &OpenHookFile<'a>, offset: usize) -> Option<CommandHook<'a>> {
    let mut hooks = open.project.checked.report.hooks.iter().map(|checked| &checked.hook);
    let hook = hooks.find(|hook| hook.file.path == open.file.path && hook.span().contains(&offset))?;
    let facts = script::analyse(&[hook], &open.project.target.environment, &workspace.view()).pop()??;
    Some(CommandHook { hook, facts })
}

/// The script whose path the cursor is on, or else all that the hook's command names.
pub fn definition(workspace: &Workspace, parameters: &DefinitionParams) -> Option<Vec<Location>> {
    let at = &parameters.text_document_position_params;
    let open = workspace.hook_file(&at.text_document.uri)?;
    let offset = open.document.positions().offset(at.position);
    let found = command_hook(workspace, &open, offset)?;
    let mut launches: Vec<&Launch> = found.facts.launches.iter().filter(|launch| launch.is_in_command).collect();
    if let Some(pointed) = launches.iter().find(|launch| found.is_named_at(launch, offset)) {
        launches = vec![pointed];
    }
    let scripts = launches.into_iter().filter_map(|launch| launch.file.as_ref()).filter(|file| file.is_file());
    let uris = scripts.filter_map(|file| workspace.uri_of(open.project, &file.path));
    let mut locations: Vec<Location> = uris.map(|uri| Location { uri, range: Range::default() }).collect();
    locations.dedup();
    (!locations.is_empty()).then_some(locations)
}

impl CommandHook<'_> {
    fn is_named_at(&self, launch: &Launch, offset: usize) -> bool {
        let location = self.facts.locate(launch.place);
        match (location.origin, self.hook.handler.command()) {
            (Origin::Command, Some(command)) => {
                self.hook.file.document.locate(command, location.span).contains(&offset)
            }
            _ => false,
        }
    }
}
