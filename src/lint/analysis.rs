//! What each command hook does, worked out once for all rules.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Context, Finding, Findings, Place};
use crate::claude::Event;
use crate::json::Node;
use crate::script::{self, Facts, File, Job, Language, Origin};
use crate::settings::Hook;
use crate::text::{Span, Splice};

/// Keeps the work linear: a script is judged against this many of its events and matchers.
const MAX_USES: usize = 64;

/// A command hook with the facts about it.
#[derive(Clone)]
pub struct Run<'a> {
    pub hook: &'a Hook,
    /// The event that the facts are for.
    pub event: Option<&'static Event>,
    pub command: &'a Node,
    pub facts: Arc<Facts>,
}

/// Where some code is written.
enum Holder<'a> {
    /// The handler's command, or one of its `args`.
    String(&'a Node),
    Script(Arc<File>),
}

pub struct Analysis<'a> {
    pub runs: Vec<Run<'a>>,
    /// The same, in the same order, as each would go once its hook fires and starts its script.
    as_meant: Vec<Run<'a>>,
    /// Indexes of the runs of the same code, one for each event and matcher.
    by_code: FxHashMap<OsString, SmallVec<[usize; 2]>>,
}

impl<'a> Analysis<'a> {
    fn of(context: &Context<'a>) -> Self {
        let hooks: Vec<&Hook> = context.hooks().collect();
        context.cache.scripts.borrow_mut().is_for_findings = true;
        let facts = context.cache.scripts.borrow_mut().analyse(&hooks, &context.config.environment, context.fs);
        let run = |(hook, facts): (&'a Hook, Option<Arc<Facts>>)| {
            Some(Run { hook, event: hook.event, command: hook.handler.command()?, facts: facts? })
        };
        let runs: Vec<Run> = hooks.into_iter().zip(facts).filter_map(run).collect();
        let as_meant = as_meant(&runs, context);
        let mut by_code = FxHashMap::<_, SmallVec<_>>::with_capacity_and_hasher(runs.len(), Default::default());
        for (index, run) in as_meant.iter().enumerate() {
            let uses = by_code.entry(run.code_key().into()).or_default();
            let is_known = |&other: &usize| {
                as_meant[other].event == run.event && as_meant[other].hook.matcher_text() == run.hook.matcher_text()
            };
            if uses.len() < MAX_USES && !uses.iter().any(is_known) {
                uses.push(index);
            }
        }
        Self { runs, as_meant, by_code }
    }
}

fn as_meant<'a>(runs: &[Run<'a>], context: &Context<'a>) -> Vec<Run<'a>> {
    let mut runs = runs.to_vec();
    let (mut dead, mut jobs) = (Vec::new(), Vec::new());
    for run in &mut runs {
        let meant = run.event.or_else(|| Event::resembling(&run.hook.event_name));
        let finds_no_script = run.facts.is_partial() && !run.facts.files().iter().any(|file| file.is_file());
        if (meant != run.event || finds_no_script)
            && let Some(job) = Job::of(run.hook, &context.config.environment)
        {
            run.event = meant;
            jobs.push(job.as_meant(meant));
            dead.push(run);
        }
    }
    let facts = context.cache.scripts.borrow_mut().analyse_mended(&jobs, context.fs);
    for (run, facts) in dead.into_iter().zip(facts) {
        run.facts = facts;
    }
    runs
}

impl<'a> Run<'a> {
    pub fn is_shared(&self) -> bool {
        self.hook.file.source.is_shared()
    }

    /// What tells its code from that of other hooks: the script, or else the command.
    fn code_key(&self) -> &OsStr {
        let script = self
            .facts
            .launches
            .iter()
            .find_map(|launch| launch.file.as_ref().filter(|_| launch.language != Language::Other));
        script.map_or(self.command.as_str().unwrap_or_default().as_ref(), |file| file.path.as_os_str())
    }

    pub fn is_exec_form(&self) -> bool {
        self.hook.handler.args().is_some()
    }

    /// The command and then each of `args`.
    pub fn strings(&self) -> impl Iterator<Item = (&'a Node, &'a str)> + use<'a> {
        let all = std::iter::once(self.command).chain(self.hook.handler.args().unwrap_or_default());
        all.filter_map(|node| Some((node, node.as_str()?)))
    }

    /// What holds `place`, and the span there.
    fn holder(&self, place: script::Place) -> (Holder<'a>, Span) {
        let location = self.facts.locate(place);
        let holder = match location.origin {
            Origin::Command => Holder::String(self.command),
            Origin::Argument(index) => Holder::String(self.strings().nth(index + 1).map_or(self.command, |it| it.0)),
            Origin::File(file) => Holder::Script(file),
        };
        (holder, location.span)
    }

    pub fn place(&self, place: script::Place) -> Place {
        match self.holder(place) {
            (Holder::String(string), span) => Place::in_string(&self.hook.file, string, span),
            (Holder::Script(file), span) => Place::in_script(&file, span),
        }
    }

    pub fn command_place(&self) -> Place {
        Place::new(&self.hook.file, &self.command.span)
    }

    /// Reports at `place`. A finding in a script also shows the hook that runs it.
    pub fn report<'f>(
        &self,
        findings: &'f mut Findings,
        place: script::Place,
        message: impl Into<String>,
    ) -> &'f mut Finding {
        self.report_at(findings, self.place(place), message)
    }

    pub fn report_at<'f>(
        &self,
        findings: &'f mut Findings,
        place: Place,
        message: impl Into<String>,
    ) -> &'f mut Finding {
        let finding = findings.about(self.hook, place, message);
        if finding.place.path == self.hook.file.path {
            return finding;
        }
        finding.related(self.command_place(), format!("run by this {} hook", self.hook.event_name))
    }

    /// The splices that put `text` at `place`, in the file that [`Self::place`] names.
    pub fn replace(&self, place: script::Place, text: &str) -> Vec<Splice> {
        match self.holder(place) {
            (Holder::String(string), span) => self.hook.file.document.edit_string(string, &[Splice::new(span, text)]),
            (Holder::Script(_), span) => vec![Splice::new(span, text)],
        }
    }

    /// The same for those of several replacements that are in the file of `anchor`, each once.
    pub fn replace_all(
        &self,
        anchor: script::Place,
        replacements: impl IntoIterator<Item = (script::Place, String)>,
    ) -> Vec<Splice> {
        let (path, mut splices) = (self.place(anchor).path, Vec::new());
        for (place, text) in replacements {
            if self.place(place).path == path {
                splices.extend(self.replace(place, &text));
            }
        }
        splices.sort_by_key(|splice| splice.span.start);
        splices.dedup_by(|next, kept| next.span.start < kept.span.end);
        splices
    }

    /// What happens when the hook cannot start and ends with `status`, to follow "so".
    pub fn consequence_of(&self, status: i64) -> String {
        match self.hook.event.filter(|event| self.is_blocked_by(event, status)) {
            Some(event) => format!("the hook {} every time", event.exit_2_effect()),
            None if self.hook.event.is_some_and(|event| event.is_guard) => {
                "the hook is skipped and the call goes ahead".into()
            }
            None => "the hook does nothing".into(),
        }
    }

    /// Whether `event` is blocked each time if the hook's script always ends with `status`.
    pub fn is_blocked_by(&self, event: &Event, status: i64) -> bool {
        let is_whole_command = !self.facts.is_compound && self.facts.syntax_errors.is_empty();
        let status_counts = (is_whole_command
            || self.facts.endings.iter().all(|it| it.status == script::Status::Unknown))
            && !self.hook.handler.is_async();
        status_counts && event.can_block() && (status == 2 || self.hook.handler.blocks_on_failure())
    }
}

impl Place {
    pub fn in_script(file: &File, span: Span) -> Self {
        Self { path: file.path.clone(), text: file.text().cloned().unwrap_or_default(), span }
    }
}

impl<'a> Context<'a> {
    fn analysis(&self) -> &Analysis<'a> {
        self.analysis.get_or_init(|| Analysis::of(self))
    }

    /// The hooks with code that was not followed, which may have faults that no rule can see.
    pub fn partly_checked(&self) -> impl Iterator<Item = &'a Hook> {
        self.runs().iter().filter(|run| run.facts.is_partial()).map(|run| run.hook)
    }

    /// The scripts and modules that the rules so far have needed.
    pub(super) fn scripts_read(&self) -> Vec<Arc<File>> {
        self.cache.scripts.borrow().files_read()
    }

    /// Every command hook.
    pub fn runs(&self) -> &[Run<'a>] {
        &self.analysis().runs
    }

    /// Every command hook as its author meant it, for the rules about what a script does. So a misspelt event or a
    /// misquoted path does not hide the faults of the script.
    pub fn script_runs(&self) -> &[Run<'a>] {
        &self.analysis().as_meant
    }

    pub fn script_runs_with_event(&self) -> impl Iterator<Item = (&Run<'a>, &'static Event)> {
        self.script_runs().iter().filter_map(|run| Some((run, run.event?)))
    }

    /// The uses of the same script or command as `run`, its own included.
    pub fn runs_of_script(&self, run: &Run) -> impl Iterator<Item = &Run<'a>> + use<'_, 'a> {
        self.analysis().by_code.get(run.code_key()).into_iter().flatten().map(|&index| &self.script_runs()[index])
    }

    /// The runs that import the module in which `run` has `place`. None if that is in no module.
    pub fn runs_of_module(&self, run: &Run, place: script::Place) -> impl Iterator<Item = &Run<'a>> + use<'_, 'a> {
        let imports = |run: &Run, file: &File| run.facts.modules.iter().any(|module| module.path == file.path);
        let module = match run.facts.locate(place).origin {
            Origin::File(file) if imports(run, &file) => Some(file),
            _ => None,
        };
        module
            .into_iter()
            .flat_map(move |file| self.script_runs().iter().filter(move |other| imports(other, &file)).take(MAX_USES))
    }

    /// Whether the `env` setting of any file has the variable.
    pub fn sets_variable(&self, name: &str) -> bool {
        self.files().any(|file| file.document.get("env").is_some_and(|env| env.get(name).is_some()))
    }

    /// The command hooks on a known event.
    pub fn runs_with_event(&self) -> impl Iterator<Item = (&Run<'a>, &'static Event)> {
        self.runs().iter().filter_map(|run| Some((run, run.hook.event?)))
    }

    /// The hooks that decide on tool calls by a rule of their own.
    pub fn guards(&self) -> impl Iterator<Item = (&Run<'a>, &'static Event)> {
        self.runs_with_event()
            .filter(|(run, event)| event.is_guard && run.facts.refusals(event).any(|it| !it.1.is_trouble()))
    }

    /// Whether one firing can match both hooks, which are on `event`.
    pub fn can_both_fire(&self, first: &'a Hook, second: &'a Hook, event: &Event) -> bool {
        let (one, other) = (self.matcher(first), self.matcher(second));
        first.matcher_text() == second.matcher_text()
            || one.covers(other, event)
            || other.covers(one, event)
            || one.known_matches(event).any(|value| other.matches(event, value) == Some(true))
    }
}
