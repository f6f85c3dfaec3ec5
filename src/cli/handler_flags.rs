//! The flags that `add` and `set` have for a handler's fields.

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::{Map, Value};

use crate::claude::handler::HandlerKind;
use crate::edit::{field_name, field_value};

#[derive(Args, Default)]
#[command(next_help_heading = "Handler fields")]
pub struct HandlerFlags {
    /// The handler's type [default: follows from the other fields]
    #[arg(long = "type", value_name = "TYPE", value_parser = PossibleValuesParser::new(HandlerKind::NAMES))]
    kind: Option<String>,
    /// A shell command; with --arg or --exec, a program. For stop-gate and format, the command that they run
    #[arg(long, allow_hyphen_values = true)]
    pub command: Option<String>,
    /// One argument of the program or --script, passed as it is; repeat it for more
    #[arg(long, allow_hyphen_values = true, alias = "args")]
    pub arg: Vec<String>,
    /// Run the program without a shell, also with no --arg
    #[arg(long)]
    exec: bool,
    /// Where an http hook posts the event
    #[arg(long)]
    url: Option<String>,
    /// A header of an http hook; repeat it for more
    #[arg(long, value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// A variable that headers may hold
    #[arg(long, value_name = "NAME", value_delimiter = ',', alias = "allowed-env-vars")]
    allowed_env_var: Vec<String>,
    /// The server of an mcp_tool hook
    #[arg(long)]
    server: Option<String>,
    /// The tool of an mcp_tool hook
    #[arg(long)]
    tool: Option<String>,
    /// The input of an mcp_tool hook
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// The question of a prompt or agent hook
    #[arg(long)]
    prompt: Option<String>,
    /// The model of a prompt or agent hook
    #[arg(long)]
    model: Option<String>,
    /// Run only on calls that fit one permission rule, such as 'Bash(git push *)'
    #[arg(long = "if", value_name = "RULE")]
    condition: Option<String>,
    /// Give up after this long
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    timeout: Option<String>,
    /// Do not wait for it; it then cannot block
    #[arg(long = "async", value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    is_async: Option<bool>,
    /// As --async, but exit 2 wakes Claude
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    async_rewake: Option<bool>,
    /// What a crash or timeout of the hook does
    #[arg(long, value_name = "WHAT", value_parser = ["continue", "block"])]
    on_failure: Option<String>,
    /// Shown while it runs
    #[arg(long, value_name = "TEXT")]
    status_message: Option<String>,
    /// The shell of a command
    #[arg(long, value_parser = ["bash", "powershell"])]
    shell: Option<String>,
    /// Run it once a session; works only in a skill
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    once: Option<bool>,
    /// Let Claude go on after a prompt hook has blocked
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    continue_on_block: Option<bool>,
    /// Any other field; the value is JSON or text
    #[arg(long, value_name = "NAME=VALUE")]
    field: Vec<String>,
}

impl HandlerFlags {
    /// The fields that were given, in the order in which they are written.
    pub fn fields(&self) -> Result<Vec<(String, Value)>> {
        let header = |header: &String| {
            let (name, value) = header.split_once([':', '=']).context("write --header as 'Name: value'")?;
            Ok((name.trim().to_owned(), value.trim().into()))
        };
        let headers: Map<String, Value> = self.header.iter().map(header).collect::<Result<_>>()?;
        let text =
            |name: &'static str, text: &Option<String>| (name, text.as_deref().map(|text| field_value(name, text)));
        let named = [
            text("type", &self.kind),
            text("command", &self.command),
            ("args", (self.exec || !self.arg.is_empty()).then(|| self.arg.clone().into())),
            text("url", &self.url),
            ("headers", (!headers.is_empty()).then(|| headers.into())),
            ("allowedEnvVars", (!self.allowed_env_var.is_empty()).then(|| self.allowed_env_var.clone().into())),
            text("server", &self.server),
            text("tool", &self.tool),
            text("input", &self.input),
            text("prompt", &self.prompt),
            text("model", &self.model),
            text("if", &self.condition),
            text("timeout", &self.timeout),
            ("async", self.is_async.map(Value::from)),
            ("asyncRewake", self.async_rewake.map(Value::from)),
            text("onFailure", &self.on_failure),
            text("statusMessage", &self.status_message),
            text("shell", &self.shell),
            ("once", self.once.map(Value::from)),
            ("continueOnBlock", self.continue_on_block.map(Value::from)),
        ];
        let other = self.field.iter().map(|field| {
            let (name, text) = field.split_once('=').context("write --field as NAME=VALUE")?;
            field_name(name).map(|name| (name.clone(), field_value(&name, text)))
        });
        named.into_iter().filter_map(|(name, value)| Some(Ok((name.to_owned(), value?)))).chain(other).collect()
    }
}
