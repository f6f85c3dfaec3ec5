//! Facts that are noted on the way, and that do not change how the machine goes on.

mod comparisons;
mod delays;
mod sessions;
mod slips;
mod transcript;

pub use sessions::{AGENT_SDK, is_agent_sdk};
pub use slips::Searches;

use super::eval::Call;
use super::machine::Machine;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::Taint;

impl<'a> Machine<'a, '_> {
    /// Calls a function of the language's library, and notes what the call shows.
    pub fn call_library_and_note(&mut self, name: &str, call: &mut Call<'a>) -> Abstract<'a> {
        match name {
            _ if let Some(function) = name.strip_prefix(AGENT_SDK) => return self.call_agent_sdk(function, call),
            "os.getpid" => return Abstract::unknown(Taint::PROCESS_ID, call.place),
            "os.putenv" | "os.environ.setdefault" | "Deno.env.set" => {
                self.note_export(&call.argument(0).as_str().unwrap_or_default());
            }
            "json.load" | "json.loads" | "JSON.parse" => self.note_transcript_parse(&call.argument(0), call.place),
            _ => {}
        }
        self.noting_delays(name, call, |machine, call| machine.call_library(name, call))
    }

    /// Notes what a finished call of a function or of `method` shows, and gives its result.
    pub fn note_call(&mut self, method: Option<&str>, call: &Call<'a>, result: Abstract<'a>) -> Abstract<'a> {
        self.note_transcript_read(call, &result);
        for (keyword, _) in call.keywords {
            self.note_key(keyword);
        }
        match method {
            Some("lower" | "toLowerCase" | "casefold") => {
                return result.map(|text| match text.shape {
                    Shape::Input(_) => text.tainted(Taint::CASE_FOLDED),
                    _ => *text,
                });
            }
            Some("startswith" | "startsWith") => self.note_prefix_test(&call.receiver, &call.argument(0)),
            _ => {}
        }
        result
    }

    pub fn note_export(&mut self, name: &str) {
        self.facts.exported.insert(name.into());
    }

    /// A program's environment is built as an object in many ways, so any key in upper case may be a variable.
    pub fn note_key(&mut self, key: &str) {
        if !key.bytes().any(|byte| byte.is_ascii_lowercase()) {
            self.note_export(key);
        }
    }
}
