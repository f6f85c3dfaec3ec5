//! git, whose subcommands differ as much as programs do.

use super::Run;
use super::network::is_remote;
use crate::script::domain::Abstract;
use crate::script::facts::{FileChange, Taint};
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::effects::Table;
use crate::script::interpreter::machine::Machine;

enum Subcommand {
    Inspects,
    /// It only lists, if it has no operand or one of the options or subcommands for that.
    Lists,
    ChangesRepository,
    Fetches,
    Pushes,
    Clones,
    Configures,
}

static SUBCOMMANDS: Table<Subcommand> = Table::new(&[
    (
        Subcommand::Inspects,
        "status diff diff-{index,files,tree} log shortlog show show-{ref,branch} blame grep describe name-rev cherry \
         rev-{parse,list} ls-{files,tree} cat-file check-{ignore,attr,ref-format} merge-base for-each-ref \
         count-objects var version",
    ),
    (Subcommand::Lists, "branch tag remote stash worktree reflog symbolic-ref"),
    (
        Subcommand::ChangesRepository,
        "add rm mv commit checkout switch restore reset clean merge rebase revert cherry-pick apply am init notes gc \
         update-{index,ref}",
    ),
    (Subcommand::Fetches, "fetch pull ls-remote"),
    (Subcommand::Pushes, "push"),
    (Subcommand::Clones, "clone"),
    (Subcommand::Configures, "config"),
]);

impl<'a> Machine<'a, '_> {
    pub(super) fn record_git(&mut self, run: &mut Run<'a, '_>) {
        let name = run.arguments.operands.first().and_then(Abstract::as_str).unwrap_or_default();
        let (operands, place) = (run.arguments.operands_from(1), run.place);
        let path = |path| Abstract::string(path, Taint::NONE, place);
        match SUBCOMMANDS.get(&name) {
            Some(Subcommand::Inspects) => return,
            Some(Subcommand::Lists) if only_lists(&name, run) => return,
            Some(Subcommand::Configures) if only_reads_configuration(run) => return,
            Some(Subcommand::Configures) => {
                let file = if run.arguments.has("--global --system") { "~/.gitconfig" } else { ".git/config" };
                self.record_write(FileChange::Other, &path(file), run.inflow, place);
            }
            Some(Subcommand::Lists | Subcommand::ChangesRepository) => {
                self.record_write(FileChange::Other, &path(".git"), run.inflow, place);
            }
            Some(Subcommand::Fetches) => self.record_remote(run, Taint::NONE),
            Some(Subcommand::Pushes) => self.record_remote(run, Taint::FILE),
            Some(Subcommand::Clones) => {
                let url = operands.first().copied().unwrap_or_default();
                self.record_request(&url, Taint::NONE, place);
                let folder = operands.get(1).copied().unwrap_or_else(|| self.file_name_in(&url));
                self.record_write(FileChange::Other, &folder, Taint::DOWNLOAD, place);
            }
            None => {}
        }
        // It may start the repository's own hooks, filters and helpers.
        run.is_known = false;
    }

    fn record_remote(&mut self, run: &Run<'a, '_>, sent: Taint) {
        match run.arguments.operands.get(1).filter(|remote| is_remote(remote)) {
            Some(url) => self.record_request(url, sent, run.place),
            None => self.record_contact(Some("the git remote"), sent, run.place),
        }
    }
}

fn only_lists(subcommand: &str, run: &Run) -> bool {
    let (arguments, operands) = (&run.arguments, run.arguments.operands_from(1));
    let starts_with = |names: &[&str]| operands.first().is_some_and(|first| is_one_of(first, names));
    match subcommand {
        "branch" | "tag" => {
            !arguments.has("-d -D -m -M -u --delete --move --set-upstream-to --unset-upstream --edit-description")
                && (operands.is_empty() || arguments.has("-l --list --contains --merged --no-merged --points-at"))
        }
        "symbolic-ref" => operands.len() == 1 && !arguments.has("-d --delete"),
        "remote" => operands.is_empty() || starts_with(&["get-url"]),
        "reflog" => operands.is_empty() || starts_with(&["show"]),
        _ => starts_with(&["list", "show"]),
    }
}

fn only_reads_configuration(run: &Run) -> bool {
    let operands = run.arguments.operands_from(1);
    run.arguments.has("-l --list --get --get-all --get-regexp")
        || operands.first().is_some_and(|first| is_one_of(first, &["get", "list"]))
        || operands.len() == 1 && !run.arguments.has("--unset --unset-all --remove-section") && !operands[0].is("edit")
}
