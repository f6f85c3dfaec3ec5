//! A file's text together with the bytes it came from, so that an edit keeps every other byte.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use super::{Lines, Position, Splice};

/// Over a hundred times the largest settings file seen in public.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn too_large() -> io::Error {
    let message = format!("it is larger than hookctl's limit of {} MB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Reads a regular file. A FIFO or a device is refused unopened, because opening one can hang.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    read_regular(path, metadata.len())
}

/// Reads what is already known to be a regular file of this length.
pub fn read_regular(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    // Files under /proc claim to be empty and can block or never end.
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// Decoded text, without its byte order mark.
#[derive(Clone, Debug, Default)]
pub struct Text {
    text: String,
    encoding: Encoding,
    /// Kept only when they differ from `text`: a BOM, UTF-16 or invalid bytes.
    original: Option<Vec<u8>>,
    lines: OnceLock<Lines>,
}

impl Text {
    pub fn read(path: &Path) -> io::Result<Self> {
        read_bytes(path).map(Self::decode)
    }

    pub fn decode(bytes: Vec<u8>) -> Self {
        let (text, found, _) = encoding_rs::UTF_8.decode(&bytes);
        let encoding = match found.name() {
            "UTF-16LE" => Encoding::Utf16Le,
            "UTF-16BE" => Encoding::Utf16Be,
            _ => Encoding::Utf8,
        };
        let text = text.into_owned();
        let original = (text.as_bytes() != bytes).then_some(bytes);
        Self { text, encoding, original, lines: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The bytes as they are on disk.
    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn bom_len(&self) -> usize {
        encoding_rs::Encoding::for_bom(self.bytes()).map_or(0, |(_, length)| length)
    }

    pub fn position(&self, offset: usize) -> Position {
        self.lines().position(&self.text, offset)
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    /// Applies splices that do not overlap. Bytes outside them stay, even invalid ones.
    pub fn spliced(&self, splices: &[Splice]) -> Self {
        if self.original.is_none() {
            return super::apply(&self.text, splices).into();
        }
        let mut ordered: Vec<&Splice> = splices.iter().collect();
        ordered.sort_by_key(|splice| (splice.span.start, splice.span.end));
        let mut rest = &self.bytes()[self.bom_len()..];
        let mut bytes = self.bytes()[..self.bom_len()].to_vec();
        let mut done = 0;
        for splice in ordered {
            let kept = self.byte_length(&self.text[done..splice.span.start], rest);
            bytes.extend(&rest[..kept]);
            bytes.extend(self.encode(&splice.text));
            rest = &rest[kept..];
            rest = &rest[self.byte_length(&self.text[splice.span.clone()], rest)..];
            done = splice.span.end;
        }
        bytes.extend(rest);
        Self::decode(bytes)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 => text.into(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    /// How many bytes at the start of `bytes` decoded to `piece`.
    fn byte_length(&self, piece: &str, bytes: &[u8]) -> usize {
        if self.encoding != Encoding::Utf8 {
            return (piece.encode_utf16().count() * 2).min(bytes.len());
        }
        let (mut wanted, mut length) = (piece.len(), 0);
        for chunk in bytes.utf8_chunks() {
            if wanted <= chunk.valid().len() {
                return length + wanted;
            }
            wanted -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            length += chunk.valid().len() + chunk.invalid().len();
        }
        length
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_splice_keeps_invalid_bytes_and_the_bom() {
        let text = Text::decode(b"\xef\xbb\xbfcaf\xe9 au lait".to_vec());
        let at = text.as_str().find("lait").unwrap();
        assert_eq!(text.spliced(&[Splice::new(at..at + 4, "thé")]).bytes(), b"\xef\xbb\xbfcaf\xe9 au th\xc3\xa9");
    }

    #[test]
    fn new_text_follows_utf16() {
        let text = Text::decode(b"\xff\xfea\0b\0".to_vec());
        assert_eq!(text.spliced(&[Splice::insert(1, "é")]).bytes(), b"\xff\xfea\0\xe9\0b\0");
    }
}
