//! The fields of a transcript's records that hookctl reads. Any may be absent, and all others are ignored.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: Str<'a>,
    pub subtype: Str<'a>,
    pub uuid: Str<'a>,
    pub timestamp: Str<'a>,
    pub cwd: Str<'a>,
    pub prompt_id: Str<'a>,
    pub permission_mode: Str<'a>,
    pub agent_id: Str<'a>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub is_api_error_message: Option<bool>,
    pub effort: Option<&'a RawValue>,
    pub requested_model: Str<'a>,
    pub message: Message<'a>,
    pub attachment: Attachment<'a>,
    pub tool_use_result: Option<&'a RawValue>,
    pub tool_denial_kind: Str<'a>,
    pub permission_decision: Option<PermissionDecision<'a>>,
    /// Of a system record.
    pub content: Content<'a>,
    pub hook_infos: Vec<HookInfo<'a>>,
    #[serde(rename = "toolUseID")]
    pub tool_use_id: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Message<'a> {
    pub model: Str<'a>,
    pub stop_reason: Str<'a>,
    pub content: Content<'a>,
}

/// Text, a tool call or a tool's result.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: Str<'a>,
    pub text: Str<'a>,
    pub id: Str<'a>,
    pub name: Str<'a>,
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Str<'a>,
    pub content: Content<'a>,
    pub is_error: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: Str<'a>,
    pub hook_event: Str<'a>,
    /// Such as `PreToolUse:Bash`.
    pub hook_name: Str<'a>,
    #[serde(rename = "toolUseID")]
    pub tool_use_id: Str<'a>,
    pub command: Str<'a>,
    pub exit_code: Option<i64>,
    pub duration_ms: Option<f64>,
    pub timed_out: Option<bool>,
    pub stdout: Str<'a>,
    pub stderr: Str<'a>,
    pub decision: Str<'a>,
    pub blocking_error: BlockingError<'a>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct BlockingError<'a> {
    pub blocking_error: Str<'a>,
    pub command: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct HookInfo<'a> {
    pub command: Str<'a>,
    pub duration_ms: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, bound(deserialize = "'de: 'a"))]
pub struct PermissionDecision<'a> {
    pub decision: Str<'a>,
    pub source: Str<'a>,
    pub reason_code: Str<'a>,
}

impl Record<'_> {
    pub fn is_in_subagent(&self) -> bool {
        self.is_sidechain == Some(true) || !self.agent_id.is_empty()
    }
}

/// A message's content is a string or a list of blocks.
#[derive(Default)]
pub struct Content<'a> {
    string: Cow<'a, str>,
    blocks: Vec<Block<'a>>,
}

impl<'a> Content<'a> {
    pub fn blocks(&self, kind: &'static str) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(move |block| *block.kind == *kind)
    }

    pub fn text(&self) -> Cow<'_, str> {
        if self.blocks.is_empty() {
            return Cow::Borrowed(&self.string);
        }
        self.blocks("text").map(|block| &*block.text).collect::<Vec<_>>().join("\n").into()
    }
}

/// A string that is empty for `null`. JavaScript cuts texts between the halves of a surrogate pair, which a `String`
/// would refuse, so it is read as bytes.
#[derive(Default)]
pub struct Str<'a>(Cow<'a, str>);

impl Str<'_> {
    pub fn given(&self) -> Option<&str> {
        Some(&*self.0).filter(|text| !text.is_empty())
    }
}

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Str<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Content::deserialize(deserializer)?.string))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_option(ContentVisitor)
    }
}

/// The strict check is much the faster, and nearly always passes.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of blocks")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Content::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Content { string: decode(bytes), blocks: Vec::new() })
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content { string: decode(bytes).into_owned().into(), blocks: Vec::new() })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut content = Content::default();
        while let Some(block) = items.next_element()? {
            content.blocks.push(block);
        }
        Ok(content)
    }
}
