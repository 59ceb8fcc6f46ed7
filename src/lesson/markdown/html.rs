//! Reduces the HTML in a lesson to its text. None of it is ever passed on as markup.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use pulldown_cmark::{Event, Parser};
use regex_lite::{Captures, Regex};

use super::LessonParser;
use super::inline::{InlineText, visible};
use crate::text::pattern;

/// The elements that begin a new line.
const BLOCK_TAGS: &str = "article aside blockquote caption center dd details div dl dt figcaption \
    figure footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p section summary table tbody tfoot \
    thead tr ul";
/// The common inline elements. Any other word in angle brackets is text, as in `vector<int>`.
const INLINE_TAGS: &str = "abbr audio b big body cite code em font html i iframe ins kbd link mark \
    meta picture pre q samp small source span strong tt u var video";

impl LessonParser {
    /// Adds the text of `html`, and carries out the commands in its comments.
    pub(super) fn take_html(&mut self, html: &str) -> Result<()> {
        static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
            let tag = r#"<(?<end>/)?(?<name>[A-Za-z][\w-]*)(?<attributes>\s(?:"[^"]*"|'[^']*'|[^<>])*)?/?>"#;
            pattern(&format!("(?s)<!--(?<comment>.*?)(?:-->|(?<unclosed>$))|{tag}"))
        });
        let markup: Vec<_> = MARKUP.captures_iter(html).collect();
        let is_closed = markup.iter().all(|found| found.name("unclosed").is_none());
        ensure!(is_closed, "this comment is never closed with -->");
        let mut taken = 0;
        for found in markup {
            let range = found.get(0).map_or(0..0, |whole| whole.range());
            self.text.add(&with_entities_decoded(&html[taken..range.start]));
            taken = range.end;
            match found.name("comment") {
                Some(comment) => self.take_comment(&visible(comment.as_str().trim()))?,
                None => apply_tag(&found, &mut self.text),
            }
        }
        self.text.add(&with_entities_decoded(&html[taken..]));
        Ok(())
    }
}

fn apply_tag(tag: &Captures, text: &mut InlineText) {
    let name = tag["name"].to_ascii_lowercase();
    let attributes =
        tag.name("attributes").map_or("", |found| found.as_str().trim_matches([' ', '/']));
    let is_end = tag.name("end").is_some();
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    // In `a<b and c>d`, the "tag" is two comparisons.
    let is_comparison = name.len() == 1 && !attributes.is_empty() && !attributes.contains('=');
    match name.as_str() {
        _ if is_comparison => text.add(&tag[0]),
        "br" => text.add("\n"),
        "sup" | "sub" if is_end => text.end_capture(),
        "sup" => text.begin_script('^'),
        "sub" => text.begin_script('_'),
        "td" | "th" => text.add(if is_end { "  " } else { "" }),
        "del" | "s" | "strike" => text.is_struck = !is_end,
        "a" if is_end => text.end_link(),
        "a" => text.link = attribute(attributes, "href").or(text.link.take()),
        "img" => {
            text.begin_image(&attribute(attributes, "src").unwrap_or_default());
            text.add(&attribute(attributes, "alt").unwrap_or_default());
            text.end_capture();
        }
        _ if is_among(BLOCK_TAGS) => text.begin_line(),
        // Slide programs add elements of their own, such as `v-click`.
        _ if is_among(INLINE_TAGS) || name.contains('-') => {}
        _ => text.add(&tag[0]),
    }
}

fn attribute(attributes: &str, name: &str) -> Option<String> {
    let (_, rest) = attributes.split_once(&format!("{name}="))?;
    let value = match rest.chars().next()? {
        quote @ ('"' | '\'') => rest[1..].split(quote).next(),
        _ => rest.split_whitespace().next(),
    };
    value.map(with_entities_decoded)
}

/// Replaces each entity, such as `&nbsp;`, with its character. The Markdown parser knows them all.
fn with_entities_decoded(text: &str) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&#?\w+;"));
    let decode = |entity: &Captures| -> String {
        let text_of =
            |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
        Parser::new(&entity[0]).filter_map(text_of).collect()
    };
    ENTITY.replace_all(text, decode).into_owned()
}
