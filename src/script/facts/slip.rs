//! Code that is valid and yet fails when it runs, through a peculiarity of the shell or of a tool.

use super::points::Point;
use crate::script::source::Place;

#[derive(Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub place: Place,
    pub(in crate::script) point: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlipKind {
    /// Under `set -e`, a grep that finds nothing ends the script.
    FatalMiss,
    /// Under `set -e`, `((n++))` ends the script while `n` is 0.
    FatalIncrement,
    /// JSON is parsed after an `echo` has turned its escapes into characters.
    EchoedJson,
    /// grep takes the pattern that is written at this place for an option.
    PatternAsOption(Place),
    /// A jq variable has the name of a keyword.
    KeywordAsVariable,
    /// Text that may hold a quote or a line break is put into JSON as it is.
    UnescapedText,
}
