//! Any text as a hook's command or script. The first byte picks the language and the second the event.

#![no_main]

use hookctl::claude::Event;
use hookctl_fuzz::{Project, SETTINGS};
use serde_json::json;

/// Beyond the last of these, the text is the command itself.
const SCRIPTS: [(&str, &str); 6] =
    [("bash", "a.sh"), ("sh", "a.sh"), ("python3", "a.py"), ("node", "a.js"), ("bun", "a.ts"), ("pwsh -File", "a.ps1")];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [language, event, code @ ..] = input else { return };
    let event = &Event::all()[usize::from(*event) % Event::all().len()];
    let (command, _script) = match SCRIPTS.get(usize::from(*language) % (SCRIPTS.len() + 1)) {
        Some((program, name)) => (format!("{program} \"$CLAUDE_PROJECT_DIR\"/{name}"), Project::with(&[(name, code)])),
        None => (String::from_utf8_lossy(code).into_owned(), Project::with(&[])),
    };
    let settings = json!({"hooks": {event.name: [{"hooks": [{"type": "command", "command": command}]}]}});
    let project = Project::with(&[(SETTINGS, settings.to_string().as_bytes())]);
    project.check_lint();
    project.check_fixes();
});
