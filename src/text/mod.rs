//! The program's words in each language, and helpers that measure, wrap and decode text.

mod en;
mod measure;
mod messages;
pub mod notation;
mod phrase;
pub mod template;
mod term;
mod zh_cn;
mod zh_tw;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use regex_lite::Regex;

pub use measure::{pad, shortened, width, wrap, wrap_code};
pub use messages::{InputError, UnsuitableBoard};
pub use notation::{Format, corner_code};
pub use phrase::Phrase;
pub use term::Term;

/// A language of the user interface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    SimplifiedChinese,
    TraditionalChinese,
}

impl Language {
    /// Every language.
    pub const ALL: [Self; 3] = [Self::English, Self::SimplifiedChinese, Self::TraditionalChinese];

    /// The supported language, if any, for a locale name such as `zh_TW.UTF-8` or `zh-Hans`.
    pub fn of_locale(locale: &str) -> Option<Self> {
        let locale = locale.to_ascii_lowercase();
        let parts: Vec<_> = locale.split(['_', '-', '.', '@']).collect();
        match parts[..] {
            ["zh", "tw" | "hk" | "mo" | "hant", ..] => Some(Self::TraditionalChinese),
            ["zh", ..] => Some(Self::SimplifiedChinese),
            ["en", ..] => Some(Self::English),
            _ => None,
        }
    }

    /// The language after this one, for the key that cycles through them.
    pub fn next(self) -> Self {
        match self {
            Self::English => Self::SimplifiedChinese,
            Self::SimplifiedChinese => Self::TraditionalChinese,
            Self::TraditionalChinese => Self::English,
        }
    }

    /// The built-in lesson in this language, as Markdown.
    pub fn lesson(self) -> &'static str {
        match self {
            Self::English => include_str!("lessons/en.md"),
            Self::SimplifiedChinese => include_str!("lessons/zh-CN.md"),
            Self::TraditionalChinese => include_str!("lessons/zh-TW.md"),
        }
    }

    /// The label for `term` in this language.
    pub fn term(self, term: Term) -> &'static str {
        match self {
            Self::English => en::term(term),
            Self::SimplifiedChinese => zh_cn::term(term),
            Self::TraditionalChinese => zh_tw::term(term),
        }
    }

    /// The sentence for `phrase` in this language.
    pub fn say(self, phrase: &Phrase) -> String {
        match self {
            Self::English => en::say(phrase),
            Self::SimplifiedChinese => zh_cn::say(phrase),
            Self::TraditionalChinese => zh_tw::say(phrase),
        }
    }
}

/// The phrase in English, for the command line.
impl std::fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&en::say(self))
    }
}

/// Compiles a regular expression that is hard-coded in this program. Panics if it is invalid.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

/// Guesses the encoding of `bytes`; a byte-order mark overrides the guess when decoding. The
/// country hint is Singapore, which means "GBK, but perhaps Big5", whereas China would rule Big5
/// out.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    encoding_in(bytes, b"sg")
}

/// Guesses the encoding of `bytes`. `country` decides between legacy encodings that fit equally.
fn encoding_in(bytes: &[u8], country: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The bytes may be only the start of a stream, so a truncated last character must not count.
    detector.feed(bytes, false);
    detector.guess(Some(country), Utf8Detection::Allow)
}

/// Decodes `bytes`, in whichever encoding they were saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

/// Decodes a file that was written by a user of `language`.
pub fn decode_for(bytes: &[u8], language: Language) -> Cow<'_, str> {
    let country = if language == Language::TraditionalChinese { b"tw" } else { b"sg" };
    encoding_in(bytes, country).decode(bytes).0
}

/// Decodes `bytes`, and removes escape sequences such as colours.
pub fn decode_visible(bytes: &[u8]) -> String {
    anstream::adapter::strip_str(&decode(bytes)).collect()
}

/// Decodes a printed board, and removes escape sequences. Its borders alone look more like Big5
/// than GBK, though GBK is likelier, so the country hint is China.
pub fn decode_board(bytes: &[u8]) -> String {
    anstream::adapter::strip_str(&encoding_in(bytes, b"cn").decode(bytes).0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locales_pick_a_script() {
        let of = |locales: [&str; 3]| locales.map(Language::of_locale);
        assert_eq!(of(["zh_CN.UTF-8", "zh", "zh_SG"]), [Some(Language::SimplifiedChinese); 3]);
        assert_eq!(
            of(["zh_TW.UTF-8", "zh-Hant", "zh_HK"]),
            [Some(Language::TraditionalChinese); 3]
        );
        assert_eq!(of(["C", "", "fr_FR"]), [None; 3]);
    }

    #[test]
    fn chinese_wraps_by_width_and_never_starts_a_line_with_punctuation() {
        assert_eq!(wrap("棋盘覆盖，特殊方格。", 8), ["棋盘覆", "盖，特殊", "方格。"]);
    }

    #[test]
    fn chinese_keeps_to_the_words_of_the_textbooks() {
        for source in [include_str!("zh_cn.rs"), include_str!("zh_tw.rs")]
            .into_iter()
            .chain([include_str!("../judge/text/zh_cn.rs"), include_str!("../judge/text/zh_tw.rs")])
            .chain(Language::ALL.map(Language::lesson))
        {
            for word in
                ["空缺", "象限", "内角", "內角", "切线", "切線", "基本情形", "号骨牌", "號骨牌"]
            {
                assert!(!source.contains(word), "{word}");
            }
        }
    }

    #[test]
    fn a_cell_stays_on_one_line() {
        assert_eq!(wrap("hole at (12, 13)", 13), ["hole at", "(12, 13)"]);
        assert_eq!(wrap("step 12…89", 8), ["step", "12…89"]);
    }
}
