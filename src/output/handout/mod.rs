//! Writes a lesson as one self-contained web page, to read on a phone or to print.
//!
//! All of the lesson's text is escaped, and none of it goes into an attribute. So a lesson cannot
//! add a link, a script or a style to its handout.

use std::fmt::Alignment;

use itertools::Itertools;

use super::escaped;
use crate::lesson::markdown::maths;
use crate::lesson::{self, Block, BlockKind, ForHandout, Page, StyledText, Table, TextStyle};
use crate::text::{Language, Term};

/// The Content Security Policy. Even if markup were injected, it could run and fetch nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// The contents of a handout.
pub struct Handout {
    pub pages: Vec<HandoutPage>,
    pub language: Language,
    pub edition: Edition,
}

/// The version of a handout, which decides how much of the lesson it reveals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    /// For pupils before class. No answer is marked, and each page ends at its first question.
    BeforeClass,
    /// For pupils after class. Only the teacher's notes are left out.
    AfterClass,
    Teacher,
}

/// One page of the lesson, with all of its clicks.
pub struct HandoutPage {
    /// Counted from 1, as on the screen.
    pub number: usize,
    /// The page with the blocks that the handout shows, and their placeholders filled in.
    pub content: Page,
    pub figures: Vec<HandoutFigure>,
    /// Whether something that follows a question has been left out.
    pub is_cut: bool,
}

/// A picture, and the sentences under it.
pub struct HandoutFigure {
    pub svg: String,
    pub captions: Vec<Vec<StyledText>>,
    /// Whether the picture has small text, and so needs more width than a board.
    pub is_wide: bool,
}

impl Handout {
    /// Renders the handout as a complete HTML document.
    pub fn html(&self) -> String {
        let language = match self.language {
            Language::English => "en",
            Language::SimplifiedChinese => "zh-Hans",
            Language::TraditionalChinese => "zh-Hant",
        };
        let mut titles = self.pages.iter().map(|page| page.content.title.as_str());
        let title = escaped(titles.find(|title| !title.is_empty()).unwrap_or("tromino"));
        let sections: String = self.pages.iter().map(|page| self.section(page)).collect();
        format!(
            "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n{sections}</body>\n</html>\n",
            include_str!("style.css")
        )
    }

    fn section(&self, page: &HandoutPage) -> String {
        let content = &page.content;
        let mut text: String =
            content.blocks.iter().map(|block| self.block(block, content)).collect();
        if page.is_cut {
            text += &format!("<p class=\"cut\">{}</p>\n", self.language.term(Term::RestIsLeftOut));
        }
        let figures: String = page.figures.iter().map(figure).collect();
        let mut notes = String::new();
        if self.edition == Edition::Teacher && !content.notes.is_empty() {
            let paragraph =
                |note: &String| format!("<p>{}</p>", escaped(note).replace('\n', "<br>"));
            let paragraphs: String = content.notes.iter().map(paragraph).collect();
            notes =
                format!("<aside><b>{}</b>{paragraphs}</aside>\n", self.language.term(Term::Notes));
        }
        let layout = if page.figures.len() == 1 { "beside" } else { "below" };
        format!(
            "<section>\n<h2><span>{}</span>{}</h2>\n<div class=\"{layout}\">\n\
             <div class=\"text\">\n{text}{notes}</div>\n<div class=\"figures\">\n{figures}</div>\n</div>\n</section>\n",
            page.number,
            escaped(&content.title)
        )
    }

    fn block(&self, block: &Block, page: &Page) -> String {
        let words = inline(&block.words, block.kind == BlockKind::Formula);
        let item = |class: &str, marker: &str, words: &str| {
            let marker = escaped(marker);
            format!("<p class=\"item{class}\"><span>{marker}</span><span>{words}</span></p>")
        };
        let mut html = match &block.kind {
            BlockKind::Paragraph => format!("<p>{words}</p>"),
            BlockKind::Subtitle => format!("<h3>{words}</h3>"),
            BlockKind::Item { marker } => item("", marker.trim_end(), &words),
            &BlockKind::Choice { question, index } => {
                let number = (index + 1).to_string();
                if self.edition != Edition::BeforeClass && page.questions[question].is_right(index)
                {
                    item(" choice right", &number, &format!("{words} ✓"))
                } else {
                    item(" choice", &number, &words)
                }
            }
            BlockKind::Code => format!("<pre>{}</pre>", escaped(&lesson::plain(&block.words))),
            BlockKind::Formula => format!("<div class=\"formula\">{words}</div>"),
            BlockKind::Table(cells) => table(cells),
        };
        let is_item = matches!(block.kind, BlockKind::Item { .. } | BlockKind::Choice { .. });
        let indent = block.depth.saturating_sub(usize::from(is_item));
        if indent > 0 {
            html = format!("<div style=\"margin-left:{}em\">{html}</div>", 1.6 * indent as f32);
        }
        if block.is_quoted { format!("<blockquote>{html}</blockquote>\n") } else { html + "\n" }
    }
}

fn figure(HandoutFigure { svg, captions, is_wide }: &HandoutFigure) -> String {
    let caption = captions.iter().map(|words| inline(words, false)).join("<br>");
    let class = if *is_wide { " class=\"wide\"" } else { "" };
    format!("<figure{class}>{svg}<figcaption>{caption}</figcaption></figure>\n")
}

fn table(table: &Table) -> String {
    let row = |(index, cells): (usize, &Vec<Vec<StyledText>>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cell = |(words, alignment): (&Vec<StyledText>, &Alignment)| {
            let side = match alignment {
                Alignment::Left => "left",
                Alignment::Center => "center",
                Alignment::Right => "right",
            };
            format!("<{tag} style=\"text-align:{side}\">{}</{tag}>", inline(words, false))
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&table.alignments).map(cell).collect::<String>())
    };
    let rows: String = table.rows.iter().enumerate().map(row).collect();
    format!("<div class=\"table\"><table>\n{rows}</table></div>")
}

/// Renders `words` as HTML. With `stand_apart`, formulas are displayed as blocks, not inline.
fn inline(words: &[StyledText], stand_apart: bool) -> String {
    let element = |StyledText { text, style, for_handout }: &StyledText| {
        let text = escaped(text).replace('\n', "<br>");
        let html = match for_handout {
            Some(ForHandout::Tex(tex)) => maths::to_mathml(tex, stand_apart).unwrap_or(text),
            Some(ForHandout::Address(address)) => {
                format!("{text} <span class=\"address\">({})</span>", escaped(address))
            }
            None => text,
        };
        let tag = match style {
            TextStyle::Plain | TextStyle::Faint | TextStyle::Maths => return html,
            TextStyle::Emphasis => "em",
            TextStyle::Strong | TextStyle::Heading | TextStyle::Title => "strong",
            TextStyle::Code => "code",
            TextStyle::Struck => "del",
            TextStyle::Image => "small",
        };
        format!("<{tag}>{html}</{tag}>")
    };
    words.iter().map(element).collect()
}
