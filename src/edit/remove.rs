//! Takes hooks out, with the containers that they leave empty.

use anyhow::Result;

use super::Change;
use super::draft::{Draft, check_editable};
use super::editor::{Editor, Route};
use crate::settings::{Config, Format, Hook, HookFile};

pub fn remove(config: &Config, hooks: &[&Hook]) -> Result<Change> {
    let mut draft = Draft::new(config);
    // From the end of a file, so that the offsets of the others stay valid.
    let mut ordered = hooks.to_vec();
    ordered.sort_by_key(|hook| (&hook.file.path, std::cmp::Reverse(hook.index)));
    ordered.dedup_by_key(|hook| &hook.id);
    for hook in &ordered {
        check_editable(config, hook)?;
        draft.edit(&hook.file, |editor| take_out(editor, editor.route_to(hook.span().start), &hook.file))?;
    }
    draft.notes.extend(super::toggle::surviving_copies(config, &ordered));
    draft.finish(format!("removed {}", super::describe(config, &ordered)))
}

pub(super) fn take_out(editor: &mut Editor, handler: Route, file: &HookFile) -> Result<()> {
    // A plugin's hooks file does not load without its `hooks` object.
    let least_depth = if file.format == Format::PluginHooks { 2 } else { 1 };
    let mut route = handler;
    while route.0.len() > least_depth {
        let parent = editor.expect(&route.parent())?;
        let is_groups_list = route.0.len() > 2
            && route == route.parent().key("hooks")
            && editor.expect(&route.parent().parent())?.is_array();
        if parent.items().len() + parent.all_members().len() > 1 && !is_groups_list {
            break;
        }
        route = route.parent();
    }
    editor.remove(&route)
}
