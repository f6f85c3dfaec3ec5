//! Patterns against subjects, and replies against events. The first byte picks the event; the first line is the
//! pattern, and the rest the subject.

#![no_main]

use std::path::Path;

use hookctl::claude::condition::{Call, Rule};
use hookctl::claude::outcome::{Ending, Reply, judge};
use hookctl::claude::{Event, Matcher, allowlist};
use hookctl_fuzz::{Project, SETTINGS};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let text = String::from_utf8_lossy(bytes);
    let (pattern, subject) = text.split_once('\n').unwrap_or((&text, ""));
    let event = &Event::all()[usize::from(choice) % Event::all().len()];

    let matcher = Matcher::new(pattern, event);
    matcher.matches(event, subject);
    matcher.covers(&Matcher::new(subject, event), event);
    allowlist::allows(pattern, subject);
    allowlist::variables(subject).for_each(|(span, name)| assert!(subject[span].contains(name)));
    check_condition(&Rule::parse(pattern), subject);

    let handler = json!({"type": "command", "command": "true"});
    let conditional = json!({"type": "command", "command": "true", "if": pattern});
    let groups = [json!({"matcher": pattern, "hooks": [handler]}), json!({"matcher": subject, "hooks": [handler]})];
    let settings = json!({"hooks": {event.name: [groups[0], groups[1], {"hooks": [conditional]}]}});
    let project = Project::with(&[(SETTINGS, settings.to_string().as_bytes())]);
    project.check_lint();

    let config = project.config();
    for ending in [Ending::Exit(0), Ending::Exit(2), Ending::Http(200)] {
        let reply = Reply { ending, stdout: subject.into(), stderr: pattern.into() };
        judge(event, &config.hooks[0].handler, false, &reply);
    }
});

fn check_condition(rule: &Rule, subject: &str) {
    rule.matches(&Call {
        tool: rule.tool,
        subject: Some(subject),
        real_path: None,
        cwd: Path::new("/home/me/project/src"),
        project: Path::new("/home/me/project"),
        home: Path::new("/home/me"),
        command_line: Default::default(),
    });
}
