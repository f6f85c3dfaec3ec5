use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Format;

pub static RULE: Rule = Rule {
    name: "plugin-root-outside-plugin",
    severity: Severity::Error,
    summary: "`CLAUDE_PLUGIN_ROOT` in a hook that belongs to no plugin",
    explanation: "Only a plugin's hooks have `CLAUDE_PLUGIN_ROOT` and `CLAUDE_PLUGIN_DATA`. In a settings file, Claude \
        Code refuses to run a command with the braced form, without blocking anything, and the unbraced form is empty. \
        Start from `$CLAUDE_PROJECT_DIR`.",
    evidence: "Recorded with Claude Code, in `command` and in `args`.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "\"${CLAUDE_PLUGIN_ROOT}\"/.claude/hooks/guard.sh""#),
        GUARD_SCRIPT,
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| run.hook.file.format == Format::Settings) {
        for ((node, text), name) in run
            .strings()
            .filter(|it| it.1.contains("CLAUDE_PLUGIN_"))
            .flat_map(|it| [(it, "CLAUDE_PLUGIN_ROOT"), (it, "CLAUDE_PLUGIN_DATA")])
        {
            let is_tested = ["-n", "-z"].iter().any(|test| text.contains(&format!("{test} \"${name}\"")));
            let is_provided_for = is_tested || text.contains(&format!("{name}=")) || context.sets_variable(name);
            let spellings = [
                (format!("${{{name}}}"), "Claude Code refuses the command", true),
                (format!("${name}"), "the variable is empty", !is_provided_for),
            ];
            for (written, effect, is_fault) in spellings {
                let Some(at) = text.find(&written).filter(|_| is_fault) else { continue };
                let place = Place::in_string(&run.hook.file, node, at..at + written.len());
                let message = format!("outside a plugin {effect}, so {}", run.consequence_of(127));
                findings.about(run.hook, place, message).help("start the path from `${CLAUDE_PROJECT_DIR}`");
            }
        }
    }
}
