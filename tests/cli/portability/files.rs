//! Faults that lie in the files around a hook.

use super::{finding, project};
use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, in_parallel, settings};

#[test]
fn node_reads_a_script_as_its_package_says() {
    let (require, import) = ("const os = require('os');\n", "import os from 'os';\n");
    let both = format!("{import}{require}");
    let rows = [
        ("module", "node HOOKS/a.js", require, true),
        ("module", "HOOKS/a.js", "#!/usr/bin/env node\nfunction main() { require('os'); }\nmain();\n", true),
        (
            "module",
            "node HOOKS/a.js",
            "import path from 'path';\nconst f = path.join(path.sep, __dirname, 'a');\n",
            true,
        ),
        ("module", "node HOOKS/a.js", "module.exports = {};\n", true),
        ("", "node HOOKS/a.mjs", require, true),
        ("", "node HOOKS/a.js", &both, true),
        ("commonjs", "node HOOKS/a.js", import, true),
        ("module", "node HOOKS/a.cjs", import, true),
        ("module", "node HOOKS/a.cjs", require, false),
        ("module", "bun HOOKS/a.js", require, false),
        ("module", "node HOOKS/a.js", "// require('os')\nconst text = `require('os')`;\n", false),
        (
            "module",
            "node HOOKS/a.js",
            "import m from 'module';\nconst require = m.createRequire('/');\nrequire('os');\n",
            false,
        ),
        ("commonjs", "node HOOKS/a.js", "import('os');\n", false),
        ("", "node HOOKS/a.js", import, false),
        ("", "node HOOKS/a.js", require, false),
    ];
    in_parallel(&rows, |&(kind, line, code, is_wrong)| {
        let sandbox = project(line, &[(line.rsplit('/').next().unwrap(), code)]);
        sandbox.write("package.json", format!("{{\"type\": \"{kind}\"}}"));
        let expected: &[&str] = if is_wrong { &["wrong-module-system"] } else { &[] };
        (sandbox.alarms() == expected)
            .then_some(())
            .ok_or_else(|| format!("{kind} {line} {code}: {:?}", sandbox.alarms()))
    });
    let nearer = project("node HOOKS/a.js", &[("a.js", require), ("package.json", "{}")]);
    nearer.write("package.json", "{\"type\": \"module\"}");
    assert_eq!(nearer.alarms(), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_shared_hook_needs_its_script_in_git() {
    let with = |line, ignored: &str| {
        let sandbox = project(line, &[("a.js", "require('./lib/b.js');\n"), ("lib/b.js", ""), ("dist/c.js", "")]);
        sandbox.write(".gitignore", ignored);
        sandbox.commit();
        sandbox
    };
    let ignored = with("node HOOKS/a.js", ".claude/*\n!.claude/settings.json\n");
    assert_eq!(ignored.alarms(), ["ignored-script"]);
    ignored.git(&["clean", "-fdxq"]);
    assert_eq!(ignored.alarms(), ["ignored-script"]);
    let module = with("node HOOKS/a.js", "lib/\n");
    assert_eq!(module.alarms(), ["ignored-script"]);
    module.git(&["add", "-f", ".claude/hooks/lib"]);
    assert_eq!(module.alarms(), [""; 0]);
    for (line, ignored) in [
        ("node HOOKS/a.js", ".claude/\n"),
        ("node HOOKS/dist/c.js", "dist\n"),
        ("[ -f HOOKS/lib/b.js ] && node HOOKS/lib/b.js; true", "lib/\n"),
    ] {
        assert_eq!(with(line, ignored).alarms(), [""; 0], "{line}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix paths")]
fn an_interpreter_that_is_gone_is_reported_wherever_it_is_named() {
    let personal = |line: &str| {
        let sandbox = Sandbox::with(&[("../home/a.py", "#!/usr/local/Cellar/python@3.1/3.1.4/bin/python3.1\n")]);
        sandbox.write(USER, settings("SessionStart", "", &[command(line)]));
        sandbox.alarms()
    };
    for line in [
        "/usr/local/Cellar/node/2.3.0/bin/node -v",
        "exec /usr/bin/python3.1 ~/a.py",
        "~/a.py",
        "\"$HOME\"/.venv/bin/python -V",
    ] {
        assert_eq!(personal(line), ["missing-interpreter"], "{line}");
    }
    assert_eq!(personal("~/.nvm/versions/node/v2.3.0/bin/node -v"), ["missing-script"]);
    for line in ["/bin/sh -c date", "/usr/bin/python3.1 ~/a.py || python3 ~/a.py"] {
        assert_eq!(personal(line), [""; 0], "{line}");
    }
    assert_eq!(finding(&project("/usr/bin/python3.1 -V", &[]), "missing-interpreter")["severity"], "warning");
}

#[test]
fn two_copies_of_one_tool_run_twice() {
    let with = |first: &str, second: &str| {
        let sandbox = Sandbox::with(&[
            ("../home/go/bin/notes", "#!/bin/sh\necho old\n"),
            ("../home/.local/bin/notes", "#!/bin/sh\necho new\n"),
            ("../home/a/start.sh", "#!/bin/sh\ndate\n"),
            ("../home/b/start.sh", "#!/bin/sh\ndate\n"),
            ("../home/c/start.sh", "#!/bin/sh\npwd\n"),
            ("../home/a/node_modules/notes/cli.js", "1"),
            ("../home/b/node_modules/notes/cli.js", "2"),
        ]);
        sandbox.write(SETTINGS, settings("SessionStart", "", &[command(first)]));
        sandbox.write(LOCAL, settings("SessionStart", "", &[command(second)]));
        sandbox.alarms()
    };
    for (first, second) in [
        ("~/go/bin/notes start", "\"$HOME\"/.local/bin/notes start"),
        ("notes start", "~/go/bin/notes start"),
        ("~/a/start.sh", "sh ~/b/start.sh"),
        ("node ~/a/node_modules/notes/cli.js", "node ~/b/node_modules/notes/cli.js"),
    ] {
        assert_eq!(with(first, second), ["runs-twice"], "{first}");
    }
    for (first, second) in [("~/go/bin/notes start", "~/.local/bin/notes sync"), ("~/a/start.sh", "~/c/start.sh")] {
        assert_eq!(with(first, second), [""; 0], "{first}");
    }
}
