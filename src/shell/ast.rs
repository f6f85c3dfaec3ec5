//! The syntax tree. Every span is a range of bytes in the parsed text.

use std::sync::Arc;

use crate::text::Span;

#[derive(Debug, Default)]
pub struct Script {
    /// As much as could be parsed.
    pub body: List,
    pub error: Option<SyntaxError>,
    pub bashisms: Vec<Bashism>,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
    /// The parser rejects a few valid forms, so only a second, independent check makes an error certain.
    pub is_certain: bool,
}

impl SyntaxError {
    /// Code that was not understood, which need not be the code's fault.
    pub fn doubtful(message: String) -> Self {
        Self { message, span: 0..0, is_certain: false }
    }
}

/// Syntax that bash has and dash lacks.
#[derive(Clone, Debug)]
pub struct Bashism {
    pub syntax: &'static str,
    pub in_dash: InDash,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InDash {
    /// The shell exits with status 2.
    Aborts,
    /// The command fails and the script goes on.
    Fails,
    /// It is accepted and means something else.
    Differs,
}

pub type List = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub command: Command,
    pub redirects: Vec<Redirect>,
    pub is_negated: bool,
    /// The `&` that ends it.
    pub background: Option<Span>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Command {
    Simple(Simple),
    Pipeline(List),
    /// `a && b || c`, evaluated from the left.
    Chain {
        first: Box<Statement>,
        rest: Vec<(Connector, Statement)>,
    },
    Group(List),
    Subshell(List),
    /// Each branch is a condition and its body.
    If {
        branches: Vec<(List, List)>,
        otherwise: List,
    },
    /// `while`, `until` and `for ((...))`.
    While {
        condition: List,
        body: List,
    },
    /// `words` is `None` for a loop over the arguments.
    For {
        variable: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    /// `[[ ... ]]`
    Test(Test),
    /// `(( ... ))`
    Arithmetic(Arithmetic),
    Function {
        name: String,
        body: Arc<Statement>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Debug, Default)]
pub struct Simple {
    /// Those before the command's name.
    pub assignments: Vec<Assignment>,
    /// The name and the arguments. An operand such as `a=b` of `export` or `local` is in `declared` instead.
    pub words: Vec<Word>,
    pub declared: Vec<Assignment>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    /// One word, unless `is_array`.
    pub values: Vec<Word>,
    pub is_array: bool,
    /// `+=`, or an assignment to one element.
    pub keeps_old_value: bool,
}

#[derive(Debug)]
pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
}

#[derive(Debug)]
pub enum Test {
    Word(Word),
    Not(Box<Test>),
    Unary { operator: String, operand: Word },
    Binary { left: Word, operator: String, right: Word },
    Joined(Box<Test>, Connector, Box<Test>),
}

#[derive(Debug, Default)]
pub struct Arithmetic {
    /// The variables and expansions that it reads.
    pub operands: Vec<Word>,
    pub assigned: Vec<String>,
}

#[derive(Debug)]
pub struct Redirect {
    pub descriptor: i32,
    pub kind: RedirectKind,
    /// The file, the other descriptor, or the text of a here-document or here-string.
    pub target: Word,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    /// `&>`
    WriteBoth,
    /// `>&` and `<&`
    Duplicate,
    /// A here-document or a here-string.
    Text,
}

#[derive(Debug, Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Part {
    pub kind: PartKind,
    pub quoting: Quoting,
    /// Without the quotes around it.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    None,
    Single,
    Double,
}

#[derive(Debug)]
pub enum PartKind {
    /// With its escapes resolved.
    Literal(String),
    Variable {
        name: String,
        modifier: Modifier,
    },
    /// `$(...)` or backquotes.
    Substitution(List),
    /// `<(...)` or `>(...)`
    Process(List),
    Arithmetic(Arithmetic),
}

#[derive(Debug)]
pub enum Modifier {
    None,
    /// `${name:-word}` and `${name:=word}`
    Default(Word),
    /// `${name:+word}`
    Alternative(Word),
    /// `${name%/*}`
    Folder,
    /// Anything else that is computed from the value, such as its length or a slice.
    Other,
}

impl Word {
    /// Its value, if it has no expansion.
    pub fn literal(&self) -> Option<String> {
        self.parts.iter().map(Part::literal).collect()
    }
}

impl Part {
    pub fn literal(&self) -> Option<&str> {
        match &self.kind {
            PartKind::Literal(text) => Some(text),
            _ => None,
        }
    }
}

impl Simple {
    /// The command's name, if it is literal.
    pub fn name(&self) -> Option<String> {
        self.words.first()?.literal()
    }
}
