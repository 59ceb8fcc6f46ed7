//! Reduces the HTML in a lesson to its text. None of it is ever passed on as markup.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use pulldown_cmark::{Event, Parser};
use regex_lite::{Captures, Regex};

use crate::text::pattern;

/// The elements that begin a new line.
const BLOCK_TAGS: &str = "article aside blockquote caption center dd details div dl dt figcaption \
    figure footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p section summary table tbody tfoot \
    thead tr ul";
/// The common inline elements. Any other word in angle brackets is text, as in `vector<int>`.
const INLINE_TAGS: &str = "abbr audio b big body cite code em font html i iframe ins kbd link mark \
    meta picture pre q samp small source span strong tt u var video";

/// A piece of HTML, classified by its effect on the text.
pub enum HtmlPart<'a> {
    Text(String),
    Comment(&'a str),
    LineBreak,
    /// The start or the end of a block-level element.
    BlockEdge,
    /// A `<sup>` or a `<sub>`, with its plain-text sign: `^` or `_`.
    BeginScript(char),
    EndScript,
    BeginStruck,
    EndStruck,
    /// The start of a link to this address, and the end of one.
    BeginLink(String),
    EndLink,
    Image {
        words: String,
        address: String,
    },
}

/// The parts of `html`, in order.
pub fn parts(html: &str) -> Result<Vec<HtmlPart<'_>>> {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let tag =
            r#"<(?<end>/)?(?<name>[A-Za-z][\w-]*)(?<attributes>\s(?:"[^"]*"|'[^']*'|[^<>])*)?/?>"#;
        pattern(&format!("(?s)<!--(?<comment>.*?)(?<close>-->|$)|{tag}"))
    });
    let mut parts = Vec::new();
    let mut taken = 0;
    for found in MARKUP.captures_iter(html) {
        let range = found.get(0).map_or(0..0, |whole| whole.range());
        parts.push(HtmlPart::Text(with_entities_decoded(&html[taken..range.start])));
        taken = range.end;
        match found.name("comment") {
            Some(_) if found["close"].is_empty() => {
                bail!("this comment is never closed with -->")
            }
            Some(comment) => parts.push(HtmlPart::Comment(comment.as_str().trim())),
            None => parts.extend(effect_of(&found)),
        }
    }
    parts.push(HtmlPart::Text(with_entities_decoded(&html[taken..])));
    Ok(parts)
}

fn effect_of(tag: &Captures) -> Option<HtmlPart<'static>> {
    let name = tag["name"].to_ascii_lowercase();
    let attributes =
        tag.name("attributes").map_or("", |found| found.as_str().trim_matches([' ', '/']));
    let is_end = tag.name("end").is_some();
    let is_among = |names: &str| names.split(' ').any(|known| known == name);
    // In `a<b and c>d`, the "tag" is two comparisons.
    let is_comparison = name.len() == 1 && !attributes.is_empty() && !attributes.contains('=');
    Some(match name.as_str() {
        _ if is_comparison => HtmlPart::Text(tag[0].to_owned()),
        "br" => HtmlPart::LineBreak,
        "sup" | "sub" if is_end => HtmlPart::EndScript,
        "sup" => HtmlPart::BeginScript('^'),
        "sub" => HtmlPart::BeginScript('_'),
        "td" | "th" => HtmlPart::Text(if is_end { "  " } else { "" }.to_owned()),
        "del" | "s" | "strike" if is_end => HtmlPart::EndStruck,
        "del" | "s" | "strike" => HtmlPart::BeginStruck,
        "a" if is_end => HtmlPart::EndLink,
        "a" => HtmlPart::BeginLink(attribute(attributes, "href")?),
        "img" => {
            let [words, address] =
                ["alt", "src"].map(|name| attribute(attributes, name).unwrap_or_default());
            HtmlPart::Image { words, address }
        }
        _ if is_among(BLOCK_TAGS) => HtmlPart::BlockEdge,
        // Slide programs add elements of their own, such as `v-click`.
        _ if is_among(INLINE_TAGS) || name.contains('-') => return None,
        _ => HtmlPart::Text(tag[0].to_owned()),
    })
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
