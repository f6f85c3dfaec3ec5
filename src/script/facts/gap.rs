//! Code that the analysis did not follow.

use std::fmt;

use compact_str::CompactString;

use crate::script::source::Place;

/// A place where the analysis stopped. What it saw before and beside that is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub reason: GapReason,
    /// The file or package that was not followed, if it has a name.
    pub target: Option<CompactString>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GapReason {
    /// The script is not there, or cannot be read.
    Missing,
    Binary,
    Minified,
    TooLarge,
    /// A module is imported whose code is not beside the script. A call into it is an [`Self::UnknownCall`].
    Package,
    /// Text is decoded, as from base64, and then run.
    DecodedText,
    /// The code, or the name of the program, is only known at run time.
    DynamicCode,
    UnknownLanguage,
    /// The code has a syntax error, or syntax that the parser does not know.
    Unparsed,
    /// A function is called whose code was not found.
    UnknownCall,
    /// A library's function or a method is called that is not known to be harmless. It is taken to make no decision.
    UnknownLibrary,
    /// A program or a function is given code in a language that is not followed. It is taken to make no decision.
    UnreadCode,
    /// The machine has no model of the construct, such as a trap or a third descriptor.
    Unsupported,
    /// The code takes more steps, or is nested deeper, than an analysis allows.
    Limit,
}

impl GapReason {
    /// Whether the code behind the gap may read the event, write output or exit.
    pub fn may_decide(self) -> bool {
        !matches!(self, Self::Package | Self::UnknownLibrary | Self::UnreadCode)
    }
}

/// As in "bin/guard is a binary". The target is the user's text.
impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.target.as_deref().unwrap_or("this code");
        let predicate = match self.reason {
            GapReason::Missing => "is missing or cannot be read",
            GapReason::Binary => "is a binary",
            GapReason::Minified => "is bundled or minified",
            GapReason::TooLarge => "is too large to analyse",
            GapReason::Package => "is a package whose code was not read",
            GapReason::DecodedText => "is decoded at run time",
            GapReason::DynamicCode => "is only known at run time",
            GapReason::UnknownLanguage => "is in a language that hookctl does not read",
            GapReason::Unparsed => "could not be parsed",
            GapReason::UnknownCall => "calls a function that hookctl did not find",
            GapReason::UnknownLibrary => "has effects that hookctl does not know",
            GapReason::UnreadCode => "is given code that hookctl does not follow",
            GapReason::Unsupported => "uses a construct that hookctl does not follow",
            GapReason::Limit => "is longer or more deeply nested than hookctl follows",
        };
        write!(formatter, "{subject} {predicate}")
    }
}
