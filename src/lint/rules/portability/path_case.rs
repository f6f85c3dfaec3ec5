use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Audience;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::{Anchor, Launch, Nesting};
use crate::text::{Files, Splice, with_slashes};

pub static RULE: Rule = Rule {
    name: "path-case",
    severity: Severity::Error,
    summary: "A script's path differs from the file's name in upper and lower case",
    explanation: "macOS and Windows find `Guard.sh` under the name `guard.sh`, and Linux does not. So the hook works \
        for its author, and is skipped or blocks every call on Linux, in a container and in the cloud. Write the path \
        as the file is named.",
    evidence: "What a missing script does is recorded with Claude Code.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/Hooks/guard.sh""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let environment = &context.config.environment;
    let mut spellings = Spellings::default();
    for run in context.runs() {
        let audience = Audience::of(run.hook, context);
        for launch in run.facts.launches.iter().filter(|launch| launch.anchor != Anchor::Guess) {
            let Some(file) = &launch.file else { continue };
            let severity = match audience.affected_by(&[Platform::Linux]) {
                // Where names are compared exactly, a file that is found is spelt right.
                _ if file.is_file() && environment.platform == Platform::Linux => continue,
                Some(affected) if file.is_file() => affected.severity,
                None if file.is_file() => continue,
                None if !audience.is_this_machine() => Severity::Info,
                _ if launch.is_in_command && !run.facts.probes_script(launch) => Severity::Error,
                _ => Severity::Warning,
            };
            let Some(real) = spellings.correction(&file.path, run, context) else { continue };
            let message = format!("the file is named {}, so on Linux it is not found", environment.display(&real));
            run.report(findings, launch.place, message)
                .severity(severity)
                .help("write the path in the same case as the file")
                .safe_fix("correct the case", corrected(run, launch, &file.path, &real));
        }
    }
    demote_merging_fixes(context, findings);
}

/// The edit of the path's end, if that is written out where it is used.
fn corrected(run: &Run, launch: &Launch, path: &Path, real: &Path) -> Vec<Splice> {
    let same = path.iter().zip(real).take_while(|(written, real)| written == real).count();
    let [wrong, right] = [path, real].map(|path| with_slashes(&path.iter().skip(same).collect::<PathBuf>()));
    let (place, written) = (launch.place, run.facts.excerpt(launch.place));
    let is_plain = run.facts.nesting(place) == Nesting::None && !run.facts.probes_script(launch);
    let Some(at) = written.rfind(&wrong).filter(|_| is_plain) else { return Vec::new() };
    let start = place.span().start + at;
    run.replace(place.with_span(&(start..start + wrong.len())), &right)
}

/// The names in each folder that has been listed, by their lower case.
#[derive(Default)]
pub struct Spellings(FxHashMap<PathBuf, FxHashMap<String, Vec<PathBuf>>>);

impl Spellings {
    /// The file that `path` names where case does not count, if it is spelt otherwise.
    pub fn correction(&mut self, path: &Path, run: &Run, context: &Context) -> Option<PathBuf> {
        let environment = &context.config.environment;
        let mut roots = run.hook.file.plugin_root().into_iter().chain([&*environment.project, &*environment.home]);
        let root = roots.find(|root| path.starts_with(root))?;
        let mut real = root.to_owned();
        for name in path.strip_prefix(root).ok()? {
            let exact = real.join(name);
            let similar = self.listing(real, context.fs).get(&name.to_string_lossy().to_lowercase())?;
            real = if similar.contains(&exact) { exact } else { similar.first()?.clone() };
        }
        (real != path && context.fs.is_file(&real)).then_some(real)
    }

    fn listing(&mut self, folder: PathBuf, files: &dyn Files) -> &FxHashMap<String, Vec<PathBuf>> {
        self.0.entry(folder).or_insert_with_key(|folder| {
            let mut names = FxHashMap::<_, Vec<_>>::default();
            for (path, _) in files.list(folder) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
                names.entry(name).or_default().push(path);
            }
            names
        })
    }
}
