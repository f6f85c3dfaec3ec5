//! Committed files that are made from the source. `SNAPSHOTS=overwrite cargo test` writes them anew.

use clap::CommandFactory;

use crate::common::{SETTINGS, Sandbox, command, settings};

#[track_caller]
fn assert_current(path: &str, text: String) {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    snapbox::assert_data_eq!(
        text,
        snapbox::Data::read_from(path.as_ref(), Some(snapbox::data::DataFormat::Text)).raw()
    );
}

#[test]
fn the_rules_page_is_current() {
    assert_current("docs/rules.md", hookctl::lint::reference_page());
}

#[test]
fn the_completions_are_current() {
    for (shell, file) in
        [("bash", "hookctl.bash"), ("zsh", "_hookctl"), ("fish", "hookctl.fish"), ("powershell", "hookctl.ps1")]
    {
        assert_current(&format!("completions/{file}"), Sandbox::new().hookctl(&["completions", shell]).stdout);
    }
}

/// One page, with a section for each command.
#[test]
fn the_man_page_is_current() {
    let mut page = Vec::new();
    let root = hookctl::cli::Cli::command();
    let man = clap_mangen::Man::new(root.clone());
    [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_options_section,
    ]
    .iter()
    .for_each(|render| render(&man, &mut page).unwrap());
    for command in root.get_subcommands() {
        let help = command
            .clone()
            .bin_name(format!("hookctl {}", command.get_name()))
            .term_width(72)
            .render_help()
            .to_string();
        let mut section = clap_mangen::roff::Roff::new();
        section.control("SH", [format!("HOOKCTL {}", command.get_name().to_uppercase()).as_str()]).control("nf", []);
        section.text([clap_mangen::roff::roman(help.trim_end())]).control("fi", []).to_writer(&mut page).unwrap();
    }
    assert_current("docs/hookctl.1", String::from_utf8(page).unwrap());
}

#[test]
fn every_command_has_examples_and_every_flag_a_description() {
    let mut root = hookctl::cli::Cli::command().disable_help_subcommand(true);
    root.build();
    for command in root.get_subcommands() {
        assert!(
            command.get_after_help().is_some_and(|help| help.to_string().starts_with("Example")),
            "{}",
            command.get_name()
        );
        assert!(command.get_arguments().all(|argument| argument.get_help().is_some()), "{}", command.get_name());
    }
}

#[test]
fn recipes_events_rules_and_ids_are_completed() {
    let mut sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("true")]))]);
    let id = sandbox.id_of("true");
    sandbox.env.insert("HOOKCTL_COMPLETE".into(), "fish".into());
    for (words, candidate) in [
        (["add", "noti"], "notification"),
        (["run", "PreTo"], "PreToolUse"),
        (["explain", "matcher-c"], "matcher-case"),
        (["disable", ""], &id),
    ] {
        sandbox.hookctl(&[&["--", "hookctl"], &words[..]].concat()).expect(0, &[candidate]);
    }
}
