//! The one way from bytes to text, for every file and stream that people give the program.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The encoding in which `bytes` were saved, unless a byte-order mark says otherwise.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The bytes may be only the head of a stream, so a character that is cut off is no evidence.
    detector.feed(bytes, false);
    // Among the old encodings, those of Chinese Windows are by far the likeliest here.
    detector.guess(Some(b"cn"), Utf8Detection::Allow)
}

/// The text in `bytes`, in whichever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    text
}

/// The same text without what a terminal would obey and not show, such as colours.
pub fn decode_visible(bytes: &[u8]) -> String {
    anstream::adapter::strip_str(&decode(bytes)).collect()
}
