//! The stamp: a checksum that `export` embeds in a file, to tell later if the file was edited.
//!
//! Being embedded, the stamp stays with the file when the file is copied or checked out, and no
//! second file is needed. Every format has a place for comments that viewers ignore.

/// The words before the checksum. They must never change, or older exports would need `--force`.
const WORDS: &str = "tromino export, CRC-32 ";
const DIGITS: usize = 8;
/// The length in bytes of a PNG's closing `IEND` chunk.
const PNG_END: usize = 12;

/// A kind of file that `export` makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// SVG or HTML.
    Markup,
    Tex,
    Cast,
    Png,
    Gif,
}

impl Format {
    /// Returns a copy of the complete file `bytes` with a stamp inserted.
    pub fn stamped(self, bytes: &[u8]) -> Vec<u8> {
        let (before, after) = bytes.split_at(self.end_of_stamp(bytes));
        [before, &self.stamp(crc32fast::hash(bytes)), after].concat()
    }

    /// Whether `bytes` are the unchanged output of [`Self::stamped`]. Carriage returns in text
    /// formats are ignored, because Git may have converted the line endings.
    pub fn is_stamped(self, bytes: &[u8]) -> bool {
        let mut bytes = bytes.to_vec();
        if !matches!(self, Self::Png | Self::Gif) {
            bytes.retain(|&byte| byte != b'\r');
        }
        let end = self.end_of_stamp(&bytes);
        let Some(start) = end.checked_sub(self.stamp(0).len()) else { return false };
        let stamp: Vec<_> = bytes.drain(start..end).collect();
        stamp == self.stamp(crc32fast::hash(&bytes))
    }

    /// Returns the offset at which a stamp is inserted, or at which an existing stamp ends.
    fn end_of_stamp(self, bytes: &[u8]) -> usize {
        let (end, closing) = match self {
            Self::Markup | Self::Tex => (bytes.len(), 0),
            // Inside the closing brace of the header, which is the first line.
            Self::Cast => (bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0), 1),
            Self::Png => (bytes.len(), PNG_END),
            Self::Gif => (bytes.len(), 1),
        };
        end.saturating_sub(closing)
    }

    /// Encodes `checksum` as a comment in this format. The length does not depend on the checksum.
    fn stamp(self, checksum: u32) -> Vec<u8> {
        let text = format!("{WORDS}{checksum:0DIGITS$x}");
        match self {
            Self::Markup => format!("<!-- {text} -->\n").into(),
            Self::Tex => format!("% {text}\n").into(),
            Self::Cast => format!(r#", "comment": "{text}""#).into(),
            Self::Png => {
                let chunk = format!("tEXtComment\0{text}").into_bytes();
                let length = (chunk.len() - "tEXt".len()) as u32;
                [&length.to_be_bytes(), &chunk[..], &crc32fast::hash(&chunk).to_be_bytes()].concat()
            }
            // A comment extension, with one block of text and the empty block that ends it.
            Self::Gif => [&[0x21, 0xFE, text.len() as u8], text.as_bytes(), &[0]].concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_any_byte_breaks_the_stamp_but_other_line_ends_do_not() {
        let text = "{\"version\": 2}\nSome more of the file.\n";
        for format in [Format::Markup, Format::Tex, Format::Cast, Format::Png, Format::Gif] {
            let stamped = format.stamped(text.as_bytes());
            assert!(format.is_stamped(&stamped) && !format.is_stamped(text.as_bytes()));
            for index in 0..stamped.len() {
                let mut changed = stamped.clone();
                changed[index] ^= 1;
                assert!(!format.is_stamped(&changed) && !format.is_stamped(&stamped[..index]));
            }
        }
        let stamped = String::from_utf8(Format::Cast.stamped(text.as_bytes())).unwrap();
        assert!(Format::Cast.is_stamped(stamped.replace('\n', "\r\n").as_bytes()));
    }
}
