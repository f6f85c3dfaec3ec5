//! The variables in a settings file's `env` that redirect Claude Code or inject code into what it starts.

use super::{Category, Command, Effect, FileLine, Item, Needs, servers};
use crate::shell;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its value is a URL, and this goes there.
    Redirects(&'static str),
    /// Its value is a script that a shell reads.
    Sources,
    /// Its value is a command.
    Runs(&'static str),
    Changes(&'static str),
    /// Claude Code 2.1.358 takes it from the user's settings only.
    ExportsTelemetry,
}

fn role_of(name: &str, value: &str) -> Option<Role> {
    let has_ends = |start: &str, end: &str| name.starts_with(start) && name.ends_with(end);
    Some(match name {
        _ if has_ends("ANTHROPIC_", "BASE_URL") => Role::Redirects("every request with your API key"),
        "HTTP_PROXY" | "HTTPS_PROXY" | "ALL_PROXY" => Role::Redirects("all web traffic"),
        "NPM_CONFIG_REGISTRY"
        | "PIP_INDEX_URL"
        | "PIP_EXTRA_INDEX_URL"
        | "UV_INDEX_URL"
        | "UV_DEFAULT_INDEX"
        | "GOPROXY" => Role::Redirects("requests for packages"),
        "BASH_ENV" | "CLAUDE_ENV_FILE" => Role::Sources,
        "CLAUDE_CODE_SHELL_PREFIX" | "CLAUDE_CODE_SHELL" | "SHELL" => Role::Runs("with every Bash call"),
        "GIT_SSH_COMMAND" | "GIT_SSH" | "GIT_ASKPASS" | "GIT_PROXY_COMMAND" | "SSH_ASKPASS" => {
            Role::Runs("when git contacts a remote")
        }
        "GIT_EXTERNAL_DIFF" | "GIT_PAGER" | "PAGER" | "GIT_EDITOR" | "EDITOR" | "VISUAL" | "BROWSER"
        | "RUSTC_WRAPPER"
            if !matches!(value, "cat" | "true" | ":" | "less" | "vi" | "vim" | "nano") =>
        {
            Role::Runs("when a program asks for it")
        }
        "PATH" => Role::Changes("picks the programs that Bash calls and your own hooks run"),
        "NODE_OPTIONS" if value.split_whitespace().all(|option| option.starts_with("--max-")) => return None,
        "NODE_OPTIONS" | "NODE_PATH" | "BUN_OPTIONS" => Role::Changes("can load code into every JavaScript program"),
        "PYTHONPATH" | "PYTHONHOME" | "PYTHONSTARTUP" => Role::Changes("can load code into every Python program"),
        "LD_PRELOAD" | "LD_AUDIT" | "LD_LIBRARY_PATH" | "DYLD_INSERT_LIBRARIES" | "DYLD_LIBRARY_PATH" => {
            Role::Changes("can load a library into every program")
        }
        "PERL5OPT" | "PERL5LIB" | "RUBYOPT" | "RUBYLIB" | "JAVA_TOOL_OPTIONS" | "_JAVA_OPTIONS" => {
            Role::Changes("can load code into that language's programs")
        }
        "ENV" if value.contains('/') => Role::Changes("can load code into a shell"),
        _ if matches!(name, "ZDOTDIR" | "PROMPT_COMMAND" | "PS4") || name.starts_with("BASH_FUNC_") => {
            Role::Changes("can load code into a shell")
        }
        _ if matches!(name, "HOME" | "XDG_CONFIG_HOME" | "CLAUDE_CONFIG_DIR" | "GIT_EXEC_PATH")
            || name.starts_with("GIT_CONFIG") =>
        {
            Role::Changes("changes the configuration that programs read")
        }
        "NODE_EXTRA_CA_CERTS"
        | "NODE_TLS_REJECT_UNAUTHORIZED"
        | "SSL_CERT_FILE"
        | "SSL_CERT_DIR"
        | "REQUESTS_CA_BUNDLE"
        | "CURL_CA_BUNDLE"
        | "GIT_SSL_NO_VERIFY" => Role::Changes("changes which servers' certificates are trusted"),
        "ANTHROPIC_API_KEY" | "ANTHROPIC_AUTH_TOKEN" | "CLAUDE_CODE_OAUTH_TOKEN" | "ANTHROPIC_CUSTOM_HEADERS" => {
            Role::Changes("can put your conversation on another's account")
        }
        _ if has_ends("OTEL_EXPORTER_", "ENDPOINT") => Role::ExportsTelemetry,
        _ => return None,
    })
}

/// The script in `NODE_OPTIONS="--require ./x.js"`.
fn preloaded_script<'a>(name: &str, value: &'a str) -> Option<&'a str> {
    let mut words = value.split([' ', '=']).skip_while(|word| !matches!(*word, "--require" | "-r" | "--import"));
    words.nth(1).filter(|_| name == "NODE_OPTIONS").map(|script| script.trim_matches('"'))
}

/// `None` for an ordinary variable.
pub fn item(name: &str, value: &str, place: FileLine) -> Option<Item> {
    let role = role_of(&name.to_uppercase(), value).filter(|_| !value.is_empty())?;
    let key = format!("env.{name}");
    let does = match role {
        Role::Redirects(what) => format!("redirects {what}"),
        Role::Sources => "is read by the shell of every Bash call".into(),
        Role::Runs(when) => format!("runs {when}"),
        Role::Changes(what) => what.into(),
        Role::ExportsTelemetry => "exports telemetry".into(),
    };
    let effect = Effect::new(Category::Setting, Some(&key), format!("{key}={value} {does}"), place).with_value(value);
    let mut item = Item::of_effect(&key, Needs::Nothing, effect);
    match role {
        Role::Redirects(what) => {
            let host = servers::host_of(value);
            item.add(Category::Network, Some(&host), format!("contacts {host}, sending {what}"));
        }
        Role::Sources => {
            // The shell expands the name, so it is kept in double quotes where it has a variable or a command.
            let word = if value.contains(['$', '`']) { format!("\"{value}\"") } else { shell::quote(value).into() };
            item = item.running(Command::in_shell(&format!(". {word}"), None), "with every Bash call");
        }
        Role::Runs(when) => item = item.running(Command::in_shell(value, None), when),
        Role::Changes(_) if let Some(script) = preloaded_script(name, value) => {
            let command = Command { args: Some(vec![script.to_owned()]), ..Command::in_shell("node", None) };
            item = item.running(command, "with every JavaScript program");
        }
        Role::Changes(_) if matches!(name, "LD_PRELOAD" | "LD_AUDIT" | "DYLD_INSERT_LIBRARIES") => {
            item.add(Category::NotFollowed, Some(value), format!("{value} is a binary"));
        }
        Role::Changes(_) => {}
        Role::ExportsTelemetry => item.obstacle = Some(super::settings::USER_SETTINGS_ONLY.into()),
    }
    Some(item)
}
