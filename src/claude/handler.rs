//! The five kinds of handler and their fields.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Command,
    Http,
    McpTool,
    Prompt,
    Agent,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Command, Self::Http, Self::McpTool, Self::Prompt, Self::Agent];
}
