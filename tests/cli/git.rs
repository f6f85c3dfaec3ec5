//! Repositories of every kind that git makes, as `diff` and `lint` see them.

use hookctl::git::{LineEnds, Repository};
use hookctl::text::{Files, Presence};

use crate::common::{SETTINGS, Sandbox, command, settings};

const GUARD: &str = "#!/bin/sh\ngrep -q 'rm -rf' && exit 2\nexit 0\n";

fn guarded() -> Sandbox {
    let guard = command("sh \"$CLAUDE_PROJECT_DIR\"/tools/guard.sh");
    Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[guard])), ("tools/guard.sh", GUARD)])
}

/// `main` has the guard and one later commit. `pr`, which is checked out, removes the guard.
fn add_branches(sandbox: &Sandbox) {
    sandbox.commit();
    sandbox.git(&["branch", "pr"]);
    sandbox
        .write(".claude/skills/s/SKILL.md", "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: x}]\n---\n");
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "pr"]);
    sandbox.write(SETTINGS, "{}");
    sandbox.commit();
}

/// Makes a clone the sandbox's project.
fn clone(sandbox: &mut Sandbox, flags: &[&str]) {
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", hookctl::text::with_slashes(&sandbox.project));
    sandbox.git(&[&["clone", "-q"], flags, &[&url, "../clone"]].concat());
    sandbox.project = sandbox.root.join("clone");
}

/// False if this git is too old for the flag.
fn init(sandbox: &mut Sandbox, flag: &str) -> bool {
    // The developer's own git is often newer than the system's.
    sandbox.env.insert("PATH".into(), std::env::var("PATH").unwrap());
    sandbox.command("git").args(["init", "-q", "-b", "main", flag]).output().unwrap().status.success()
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn other_formats_of_references_and_objects_give_the_same_answers() {
    for flag in ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"] {
        let mut sandbox = guarded();
        if !init(&mut sandbox, flag) {
            continue;
        }
        sandbox.hookctl(&["diff"]).expect(0, &["added PreToolUse"]);
        add_branches(&sandbox);
        sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
        for names in ["main", "HEAD~1", "main..pr", "main...pr", "main.."] {
            sandbox.hookctl(&["diff", names, "--exit-code"]).expect(1, &["removed PreToolUse", "1 hook changed"]);
        }
        sandbox.hookctl(&["diff", "pr..pr~1"]).expect(0, &["added PreToolUse"]);
        sandbox.hookctl(&["diff", "nowhere"]).expect(2, &["no branch, tag or commit `nowhere`"]);
        assert!(Repository::containing(&sandbox.project).unwrap().is_tracked(&sandbox.path(SETTINGS)), "{flag}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_range_leaves_out_the_work_tree() {
    let sandbox = guarded();
    add_branches(&sandbox);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.write(SETTINGS, settings("Stop", "", &[command("unsaved")]));
    sandbox.hookctl(&["diff", "main..pr"]).expect(0, &["removed PreToolUse", "1 hook changed in main..pr"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn an_object_that_a_partial_clone_lacks_is_an_error() {
    let mut sandbox = guarded();
    add_branches(&sandbox);
    clone(&mut sandbox, &["--filter=blob:none"]);
    sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
    sandbox.hookctl(&["diff", "origin/main", "--exit-code"]).expect(2, &["settings.json", "partial clone"]);
    sandbox.hookctl(&["lint", "--base", "origin/main"]).expect(2, &["partial clone"]);
    sandbox.git(&["fetch", "-q", "--refetch", "--no-filter"]);
    sandbox.hookctl(&["diff", "origin/main", "--exit-code"]).expect(1, &["removed PreToolUse"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_damaged_object_is_an_error() {
    let sandbox = guarded();
    sandbox.commit();
    let id = sandbox.command("git").args(["rev-parse", "HEAD:.claude"]).output().unwrap().stdout;
    let id = String::from_utf8(id).unwrap();
    std::fs::rename(sandbox.path(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim())), sandbox.path("../lost"))
        .unwrap();
    sandbox.hookctl(&["diff"]).expect(2, &["cannot read .claude of HEAD", "git fsck"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_shallow_clone_does_not_pass_the_tip_off_as_the_merge_base() {
    let mut sandbox = guarded();
    add_branches(&sandbox);
    clone(&mut sandbox, &["--depth=1", "--no-single-branch"]);
    sandbox.hookctl(&["diff"]).expect(0, &["No hook changed"]);
    sandbox.hookctl(&["diff", "origin/main"]).expect(2, &["shallow clone", "--unshallow"]);
    sandbox.git(&["fetch", "-q", "--deepen=1"]);
    sandbox.hookctl(&["diff", "origin/main"]).expect(0, &["removed PreToolUse", "1 hook changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_sparse_checkout_has_changed_nothing() {
    for flags in [&["--no-sparse-index", "src"][..], &["--sparse-index", "src"], &[".claude"], &["--no-cone", "/tools"]]
    {
        let sandbox = guarded();
        sandbox.write("src/main.c", "");
        sandbox.write(
            ".claude/skills/s/SKILL.md",
            "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: x}]\n---\n",
        );
        sandbox.commit();
        sandbox.write("tools/guard.sh", "exit 0\n");
        sandbox.commit();
        sandbox.git(&[&["sparse-checkout", "set"], flags].concat());
        sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
        sandbox.hookctl(&["diff", "HEAD~1"]).expect(0, &["weakened", "1 hook changed"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn converted_line_ends_and_lost_modes_are_no_change() {
    let sandbox =
        Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[command("./guard.sh")])), ("guard.sh", GUARD)]);
    sandbox.commit();
    sandbox.git(&["config", "core.autocrlf", "true"]);
    sandbox.git(&["config", "core.fileMode", "false"]);
    std::fs::remove_file(sandbox.path("guard.sh")).unwrap();
    sandbox.git(&["checkout", "-q", "."]);
    assert!(sandbox.read("guard.sh").contains("\r\n"));
    sandbox.write("guard.sh", sandbox.read("guard.sh"));
    sandbox.chmod("guard.sh", 0o644);
    sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
    sandbox.git(&["config", "core.autocrlf", "false"]);
    sandbox.hookctl(&["diff"]).expect(0, &["weakened", "CRLF"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_filter_is_no_change_and_hides_none() {
    let sandbox = guarded();
    sandbox.write(".gitattributes", "*.sh filter=words\n*.json filter=words\n");
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.git(&["config", "filter.words.clean", "sed s/rm.-rf/PATTERN/\\;s/Bash/TOOL/"]);
    sandbox.git(&["config", "filter.words.smudge", "sed 's/PATTERN/rm -rf/;s/TOOL/Bash/'"]);
    sandbox.commit();
    sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
    sandbox.write("tools/guard.sh", GUARD.replace("exit 2", "exit 0 # off"));
    sandbox.hookctl(&["diff"]).expect(0, &["weakened", "1 hook changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn nothing_that_the_repository_configures_is_run() {
    let mut sandbox = guarded();
    init(&mut sandbox, "--ref-format=reftable");
    sandbox.write(".gitattributes", "* filter=a=b\n");
    sandbox.commit();
    let witness = sandbox.path("../witness");
    sandbox.write("../witness", format!("#!/bin/sh\ntouch '{}'\ncat\n", sandbox.path("../ran").display()));
    for hook in ["post-index-change", "reference-transaction"] {
        sandbox.symlink(&format!(".git/hooks/{hook}"), witness.to_str().unwrap());
    }
    for key in ["core.fsmonitor", "core.pager", "core.sshCommand", "filter.a=b.clean", "filter.a=b.smudge"] {
        sandbox.git(&["config", key, witness.to_str().unwrap()]);
    }
    sandbox.git(&["config", "remote.origin.url", "host.invalid:repository"]);
    sandbox.git(&["config", "remote.origin.promisor", "true"]);
    // An index no newer than a file makes git read that file again, through its filter.
    let index = std::fs::File::options().write(true).open(sandbox.path(".git/index")).unwrap();
    index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();

    sandbox.hookctl(&["diff"]).expect(0, &["No hook changed"]);
    sandbox.hookctl(&["diff", ":tools/guard.sh"]).expect(2, &[]);
    sandbox.hookctl(&["diff", &"1".repeat(40)]).expect(2, &[]);
    sandbox.write("new.sh", "exit 0\n");
    Repository::containing(&sandbox.project).unwrap().stage_as_executable(&sandbox.path("new.sh")).unwrap();
    assert!(!sandbox.path("../ran").exists());
    let repository = Repository::containing(&sandbox.project).unwrap();
    assert_eq!(repository.is_executable_in_index(&sandbox.path("new.sh")), Some(true));
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_commit_has_its_own_files_and_links_and_the_rest_of_the_disk() {
    let sandbox = Sandbox::with(&[("real/a.sh", "#!/bin/sh\n"), ("../outside", "outside")]);
    sandbox.symlink("link", "real");
    sandbox.symlink("away", "../outside");
    sandbox.symlink("loop", "loop");
    sandbox.commit();
    sandbox.git(&["rm", "-q", "-r", "real", "link", "away"]);
    sandbox.write("later", "");
    let repository = Repository::containing(&sandbox.project).unwrap();
    let commit = repository.last_commit().unwrap().unwrap();
    let path = |name: &str| sandbox.project.join(name);
    assert_eq!(commit.presence(&path("link/../link/a.sh")), Presence::File { is_executable: true, bytes: 10 });
    assert_eq!(commit.real_path(&path("link/a.sh")).unwrap(), path("real/a.sh"));
    assert_eq!(commit.list(&path("link")), [(path("link/a.sh"), false)]);
    assert_eq!(commit.read(&path("away")).unwrap().as_str(), "outside");
    assert!(commit.is_link(&path("link")) && !commit.is_link(&path("real")) && commit.is_folder(&path(".git")));
    assert!(!commit.exists(&path("later")) && !commit.exists(&path("loop")));
    commit.check().unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn attributes_give_the_line_ends_of_a_checkout() {
    let rules = "* text=auto\n*.sh eol=lf\n*.png binary\n*.big filter=lfs\n";
    let sandbox = Sandbox::with(&[(".gitattributes", rules), ("windows/.gitattributes", "/*.sh eol=crlf\n")]);
    sandbox.commit();
    let repository = Repository::containing(&sandbox.project).unwrap();
    for (path, line_ends) in [
        ("a.py", LineEnds::Native),
        ("x/a.sh", LineEnds::Lf),
        ("windows/a.sh", LineEnds::Crlf),
        ("windows/x/a.sh", LineEnds::Lf),
        ("a.png", LineEnds::Untouched),
    ] {
        assert_eq!(repository.attributes(&sandbox.path(path)).line_ends, line_ends, "{path}");
    }
    assert!(repository.attributes(&sandbox.path("a.big")).is_filtered);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_submodule_that_moves_is_a_change_and_an_ignored_build_is_none() {
    let hooks = [command("sh vendor/guard.sh"), command("sh dist/built.sh")];
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &hooks)), (".gitignore", "dist/\n")]);
    sandbox.write("dist/built.sh", GUARD);
    sandbox.write("vendor/guard.sh", GUARD);
    sandbox.git(&["-C", "vendor", "init", "-q"]);
    sandbox.git(&["-C", "vendor", "add", "-A"]);
    sandbox.git(&["-C", "vendor", "commit", "-qm", "one"]);
    sandbox.commit();
    sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);
    sandbox.git(&["-C", "vendor", "commit", "-q", "--allow-empty", "-m", "two"]);
    sandbox.hookctl(&["diff"]).expect(0, &["vendor/guard.sh is in a submodule that went from", "1 hook changed"]);
}
