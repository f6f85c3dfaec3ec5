//! The syntax tree, which lives in an arena and borrows from the parsed text. Every span is a range of bytes in that.

use crate::text::Span;

#[derive(Debug, Default)]
pub struct Script<'a> {
    /// As much as could be parsed.
    pub body: List<'a>,
    pub error: Option<ParseError<'a>>,
    pub bashisms: &'a [Bashism],
}

#[derive(Clone, Debug)]
pub struct ParseError<'a> {
    pub message: &'a str,
    pub span: Span,
    /// Whether the code is certainly wrong, and not just beyond the parser.
    pub is_certain: bool,
}

impl<'a> ParseError<'a> {
    /// Code that was not understood, which need not be the code's fault.
    pub fn doubtful(message: &'a str) -> Self {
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

pub type List<'a> = &'a [Statement<'a>];

#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub command: Command<'a>,
    pub redirects: &'a [Redirect<'a>],
    pub keyword: Option<Keyword>,
    pub is_negated: bool,
    /// The `&` that ends it.
    pub background: Option<Span>,
    pub span: Span,
}

/// The keyword of a statement that runs like a more common one, and so shares its [`Command`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// `for ((...))`, a [`Command::While`] without a condition.
    ArithmeticFor,
    /// A [`Command::For`].
    Select,
    /// A [`Command::Group`] of what is timed.
    Time,
}

#[derive(Clone, Debug)]
pub enum Command<'a> {
    Simple(&'a Simple<'a>),
    Pipeline(List<'a>),
    /// `a && b || c`, evaluated from the left.
    Chain {
        first: &'a Statement<'a>,
        rest: &'a [(Connector, Statement<'a>)],
    },
    Group(List<'a>),
    Subshell(List<'a>),
    /// Each branch is a condition and its body.
    If {
        branches: &'a [(List<'a>, List<'a>)],
        otherwise: List<'a>,
    },
    /// `while`, `until` and `for ((...))`.
    While {
        condition: List<'a>,
        body: List<'a>,
    },
    /// `words` is `None` for a loop over the arguments.
    For {
        variable: &'a str,
        words: Option<&'a [Word<'a>]>,
        body: List<'a>,
    },
    Case {
        subject: &'a Word<'a>,
        arms: &'a [Arm<'a>],
    },
    /// `[[ ... ]]`
    Test(&'a Test<'a>),
    /// `(( ... ))`
    Arithmetic(Arithmetic<'a>),
    Function {
        name: &'a str,
        body: &'a Statement<'a>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    And,
    Or,
}

#[derive(Debug, Default)]
pub struct Simple<'a> {
    /// Those before the command's name.
    pub assignments: &'a [Assignment<'a>],
    /// The name and the arguments. An operand such as `a=b` of `export` or `local` is in `declared` instead.
    pub words: &'a [Word<'a>],
    pub declared: &'a [Assignment<'a>],
    pub span: Span,
}

#[derive(Debug)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// One word, unless `is_array`.
    pub values: &'a [Word<'a>],
    pub is_array: bool,
    /// `+=`, or an assignment to one element.
    pub keeps_old_value: bool,
}

#[derive(Debug)]
pub struct Arm<'a> {
    pub patterns: &'a [Word<'a>],
    pub body: List<'a>,
}

#[derive(Debug)]
pub enum Test<'a> {
    Word(Word<'a>),
    Not(&'a Test<'a>),
    Unary { operator: &'a str, operand: Word<'a> },
    Binary { left: Word<'a>, operator: &'a str, right: Word<'a> },
    Joined(&'a Test<'a>, Connector, &'a Test<'a>),
}

#[derive(Clone, Debug)]
pub struct Arithmetic<'a> {
    /// The variables and expansions that it reads.
    pub operands: &'a [Word<'a>],
    pub assigned: &'a [&'a str],
}

#[derive(Debug)]
pub struct Redirect<'a> {
    pub descriptor: i32,
    pub kind: RedirectKind,
    /// As written, without the descriptor: `>>`, `<<-`.
    pub operator: &'static str,
    /// The file, the other descriptor, or the text of a here-document or here-string.
    pub target: Word<'a>,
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
pub struct Word<'a> {
    pub parts: &'a [Part<'a>],
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Part<'a> {
    pub kind: PartKind<'a>,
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

#[derive(Clone, Debug)]
pub enum PartKind<'a> {
    /// With its escapes resolved.
    Literal(&'a str),
    Variable {
        name: &'a str,
        modifier: Modifier<'a>,
    },
    /// `$(...)` or backquotes.
    Substitution(List<'a>),
    /// `<(...)` or `>(...)`
    Process(List<'a>),
    Arithmetic(Arithmetic<'a>),
}

#[derive(Clone, Debug)]
pub enum Modifier<'a> {
    None,
    /// `${name:-word}` and `${name:=word}`
    Default(&'a Word<'a>),
    /// `${name:+word}`
    Alternative(&'a Word<'a>),
    /// `${name[1]}`
    Item(usize),
    /// `${name%/*}`
    Folder,
    /// As [`Self::Other`], with a pattern or a message that runs a command.
    Substituting(&'a Word<'a>),
    /// Anything else that is computed from the value, such as its length or a slice.
    Other,
}

impl<'a> Word<'a> {
    /// Its text, if it has no quotes and no expansion.
    pub fn plain(&self) -> Option<&'a str> {
        if let [only @ Part { quoting: Quoting::None, .. }] = self.parts { only.literal() } else { None }
    }

    /// Its value, if it has no expansion.
    pub fn literal(&self) -> Option<String> {
        self.parts.iter().map(Part::literal).collect()
    }

    /// Whether expanding it can run a command, and so set `$?`.
    pub fn runs_command(&self) -> bool {
        self.parts.iter().any(|part| match &part.kind {
            PartKind::Substitution(_) => true,
            PartKind::Arithmetic(arithmetic) => arithmetic.operands.iter().any(Word::runs_command),
            PartKind::Variable {
                modifier: Modifier::Default(word) | Modifier::Alternative(word) | Modifier::Substituting(word),
                ..
            } => word.runs_command(),
            PartKind::Variable { .. } | PartKind::Literal(_) | PartKind::Process(_) => false,
        })
    }
}

impl<'a> Part<'a> {
    pub fn literal(&self) -> Option<&'a str> {
        match self.kind {
            PartKind::Literal(text) => Some(text),
            _ => None,
        }
    }
}

impl Redirect<'_> {
    /// Whether it adds to a file and keeps what is there.
    pub fn appends(&self) -> bool {
        matches!(self.operator, ">>" | "&>>")
    }
}

impl Simple<'_> {
    /// The command's name, if it is literal.
    pub fn name(&self) -> Option<String> {
        self.words.first()?.literal()
    }
}
