//! The scripts of the GitHub action, against a release and a remote that are folders.

#![cfg(unix)]

use std::process::Output;

use crate::common::{SETTINGS, Sandbox, command, settings};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn run_script(sandbox: &Sandbox, name: &str, variables: &[(&str, &str)]) -> Output {
    let mut script = sandbox.command("bash");
    script.arg(format!("{}/packaging/action/{name}", env!("CARGO_MANIFEST_DIR"))).envs(variables.iter().copied());
    script.env("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR")).env("INSTALL_ROOT", sandbox.path("../installed"));
    script.env("GITHUB_OUTPUT", sandbox.path("../output")).env("GITHUB_STEP_SUMMARY", sandbox.path("../summary"));
    script.output().unwrap()
}

/// A release for Linux on x64, whose binary is the text `binary`.
fn with_release() -> Sandbox {
    let sandbox = Sandbox::in_folder("hookctl");
    let name = format!("hookctl-v{VERSION}-linux-x64");
    let folder = format!("releases/download/v{VERSION}");
    sandbox.write(&format!("{folder}/{name}/hookctl"), "binary");
    let pack = format!("tar -czf {name}.tar.gz {name} && openssl dgst -sha256 -r *.gz | tr -d '*' > SHA256SUMS");
    assert!(sandbox.command("sh").args(["-c", &pack]).current_dir(sandbox.path(&folder)).status().unwrap().success());
    sandbox.commit();
    sandbox.git(&["tag", &format!("v{VERSION}")]);
    sandbox
}

fn download(sandbox: &Sandbox, reference: &str, processor: &str) -> Output {
    let server = format!("file://{}", sandbox.root.display());
    let variables = [
        ("GITHUB_SERVER_URL", server.as_str()),
        ("ACTION_REPOSITORY", "hookctl"),
        ("ACTION_REF", reference),
        ("RUNNER_OS", "Linux"),
        ("RUNNER_ARCH", processor),
    ];
    run_script(sandbox, "download.sh", &variables)
}

#[test]
fn uses_the_binary_of_a_release_and_builds_anything_else() {
    let sandbox = with_release();
    let (tag, commit) = (format!("v{VERSION}"), sandbox.read(".git/refs/heads/main"));
    for (reference, processor) in
        [(&*tag, "X64"), (commit.trim(), "X64"), ("main", "X64"), ("", "X64"), (&tag, "ARM64")]
    {
        assert!(download(&sandbox, reference, processor).status.success());
    }
    assert_eq!(sandbox.read("../output"), "found=true\nfound=true\nfound=false\nfound=false\nfound=false\n");
    assert_eq!(sandbox.read("../installed/bin/hookctl"), "binary");
}

#[test]
fn refuses_an_archive_with_another_checksum() {
    let sandbox = with_release();
    sandbox.write(&format!("releases/download/v{VERSION}/hookctl-v{VERSION}-linux-x64.tar.gz"), "other bytes");
    let output = download(&sandbox, &format!("v{VERSION}"), "X64");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stdout).contains("checksum"));
    assert!(!sandbox.path("../installed/bin/hookctl").exists());
}

#[test]
fn lints_what_a_pull_request_adds_in_a_shallow_checkout_below_the_workspace() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "bash", &[command("true")]))]);
    sandbox.commit();
    let base = sandbox.read(".git/refs/heads/main");
    sandbox
        .write(".claude/skills/s/SKILL.md", "---\nhooks:\n  stop:\n    - hooks: [{type: command, command: x}]\n---\n");
    sandbox.commit();
    let remote = url::Url::from_file_path(&sandbox.project).unwrap();
    sandbox.git(&["clone", "-q", "--depth=1", remote.as_str(), "../workspace/app"]);
    sandbox.symlink("../installed/bin/hookctl", env!("CARGO_BIN_EXE_hookctl"));
    let mut runner = sandbox;
    runner.project = runner.path("../workspace");

    let variables = [("TARGET", "app"), ("BASE", base.trim()), ("ARGS", ""), ("ONLY_NEW", "true")];
    let output = run_script(&runner, "lint.sh", &variables);
    let annotations = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(annotations.contains("file=app/.claude/skills/s/SKILL.md") && !annotations.contains("matcher-case"));
    assert!(runner.read("../summary").contains("added"));
}
