use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::portability::{Audience, is_bare_powershell_script};
use crate::lint::{Context, Edit, Findings, Fix, Rule, Severity};
use crate::script::{Anchor, Language, Runner};
use crate::shell::quote;
use crate::text::Presence;

pub static RULE: Rule = Rule {
    name: "not-executable",
    severity: Severity::Error,
    summary: "A script that is run by its path lacks the executable bit",
    explanation: "The shell refuses the script with status 126, so a guard is skipped without a word. Git keeps its \
        own copy of the bit: a script that works for you can still arrive without it in every clone. Run `chmod +x` \
        and commit that, or put the interpreter before the path.",
    evidence: "Recorded with Claude Code. Seen in 9 of 177 public repositories.",
    bad: &[GUARD_HOOK, (".claude/hooks/guard.sh (not executable)", GUARD_SCRIPT.1)],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| run.facts.program("chmod").is_none()) {
        for launch in run.facts.launches.iter().filter(|it| it.runner == Runner::Direct && it.anchor != Anchor::Guess) {
            let Some(file) = &launch.file else { continue };
            // The bit would not help these.
            if file.is_batch() || launch.path.ends_with(".exe") || is_bare_powershell_script(launch, run) {
                continue;
            }
            // Windows does not look at it.
            if Audience::of(run.hook, context).is_windows_alone() {
                continue;
            }
            let Presence::File { is_executable, .. } = file.presence else { continue };
            let name = || context.config.environment.display(&file.path);
            if !is_executable {
                let message = format!("{} is not executable, so {}", name(), run.consequence_of(126));
                let finding =
                    run.report(findings, launch.place, message).help(format!("run `chmod +x {}`", quote(&name())));
                let title = "make it executable".into();
                // Without a `#!` line, sh would then read code of another language.
                let is_foreign = Language::of_extension(&launch.path).is_some_and(|language| !language.is_shell());
                let is_safe = file.shebang().is_some() || !is_foreign;
                finding.fix = Some(Fix { title, is_safe, path: file.path.clone(), edit: Edit::MakeExecutable });
            } else if run.is_shared()
                && !context.is_commit()
                && context.repository(&file.path).and_then(|it| it.is_executable_in_index(&file.path)) == Some(false)
            {
                let message =
                    format!("git has {} as not executable, so in a fresh clone {}", name(), run.consequence_of(126));
                let help = format!("run `git update-index --chmod=+x {}` and commit", quote(&name()));
                run.report(findings, launch.place, message).severity(Severity::Warning).help(help);
            }
        }
    }
}
