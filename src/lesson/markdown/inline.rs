//! Collects the text of one block, with its styles, links, images and formulas.

use super::maths;
use super::source::without_invisible;
use crate::lesson::{ForHandout, StyledText, TextStyle};
use crate::text;

/// A line break of the source file that falls inside a paragraph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnd {
    Wrapped,
    /// A deliberate break. The next line begins with `indent` spaces.
    Meant {
        indent: usize,
    },
}

impl LineEnd {
    /// The text that replaces this line break between the characters `before` and `after`.
    fn text_between(self, before: char, after: char) -> String {
        let is_wide = |character: char| text::width(&character.to_string()) == 2;
        match self {
            _ if before == '\n' || after == '\n' => String::new(),
            Self::Meant { indent } => format!("\n{:indent$}", ""),
            // Chinese has no space between its characters.
            Self::Wrapped if is_wide(before) && is_wide(after) => String::new(),
            Self::Wrapped => " ".to_owned(),
        }
    }
}

/// An element whose text is collected separately, and added in one piece when the element ends.
enum Capture {
    /// A `<sup>` or a `<sub>`, with its plain-text sign: `^` or `_`.
    Script(char),
    /// The alt text of the image at this address.
    Image(String),
}

/// The text of the block that is being read.
#[derive(Default)]
pub struct InlineText {
    words: Vec<StyledText>,
    /// The stack of open styles. `None` stands for marks that are literal text, as in `2*2*2`.
    styles: Vec<Option<TextStyle>>,
    /// Whether a `<del>` is open, which need not nest with Markdown's marks.
    pub is_struck: bool,
    /// Whether the block is a listing.
    pub is_code: bool,
    /// The address of the link that is open.
    pub link: Option<String>,
    capture: Option<(Capture, String)>,
    /// The line break, if any, that the source has had since the last text was added.
    pub line_end: Option<LineEnd>,
}

impl InlineText {
    /// Whether the block has no text yet.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Appends `text` in the style that is open.
    pub fn add(&mut self, text: &str) {
        self.push(StyledText::plain(text));
    }

    /// Appends the formula `tex` as plain text or, if it cannot be converted, as it was `typed`.
    pub fn add_formula(&mut self, tex: &str, typed: &str) {
        let tex = without_invisible(tex);
        let text = maths::to_text(&tex).unwrap_or_else(|| typed.to_owned());
        let for_handout = Some(ForHandout::Tex(tex));
        self.push(StyledText { text, style: TextStyle::Maths, for_handout });
    }

    /// Begins a new line, unless one has just begun.
    pub fn begin_line(&mut self) {
        self.line_end = Some(LineEnd::Meant { indent: 0 });
    }

    /// Opens `style` at `marks`, which begin `span`; `after` is the text that follows the span. The
    /// marks stay as text if they are a range, as in `1~3`, or inside a word, as in `a*b*c` and
    /// `2**k`.
    pub fn begin_style(&mut self, style: TextStyle, marks: &str, span: &str, after: &str) {
        let before = self.last_character().filter(|_| self.line_end.is_none());
        let inside = span.strip_prefix(marks).and_then(|rest| rest.chars().next());
        let after = after.chars().find(|&next| next != '\u{200B}');
        // Chinese has no spaces, so `**` between its characters means bold and not a power.
        let is_operand = |side: Option<char>, brackets: &str| {
            let side = side.filter(|character| marks == "*" || character.is_ascii());
            side.is_some_and(|character| {
                character.is_alphanumeric() || brackets.contains(character)
            })
        };
        let is_product = inside.is_some() && is_operand(before, ")）]") && is_operand(after, "(（");
        let is_literal = if style == TextStyle::Struck { marks == "~" } else { is_product };
        if is_literal {
            self.add(marks);
        }
        self.styles.push((!is_literal).then_some(style));
    }

    /// Closes the last style, at `marks`.
    pub fn end_style(&mut self, marks: &str) {
        if self.styles.pop() == Some(None) {
            self.add(marks);
        }
    }

    /// Closes the link. A web address is kept for the handout, unless the link's text shows it.
    pub fn end_link(&mut self) {
        let is_on_web = |address: &String| {
            ["http://", "https://", "ftp://", "www."].iter().any(|start| address.starts_with(start))
        };
        let is_shown =
            |address: &String| self.words.last().is_some_and(|last| last.text.ends_with(address));
        if let Some(address) =
            self.link.take().filter(is_on_web).filter(|address| !is_shown(address))
        {
            let for_handout = Some(ForHandout::Address(visible(&address)));
            self.words.push(StyledText { for_handout, ..StyledText::plain("") });
        }
    }

    /// Begins a superscript or a subscript, which is written with `sign` in plain text.
    pub fn begin_script(&mut self, sign: char) {
        self.end_capture();
        self.capture = Some((Capture::Script(sign), String::new()));
    }

    /// Begins the alt text of the image at `address`.
    pub fn begin_image(&mut self, address: &str) {
        self.end_capture();
        self.capture = Some((Capture::Image(visible(address)), String::new()));
    }

    /// Ends a script or an image.
    pub fn end_capture(&mut self) {
        match self.capture.take() {
            None => {}
            Some((Capture::Script(sign), words)) => self.add(&maths::script(sign, &words)),
            // Marp's background images, whose alt text starts with `bg`, are not part of the text.
            Some((Capture::Image(_), words)) if words.split(' ').next() == Some("bg") => {}
            Some((Capture::Image(address), words)) => self.push(image(words, address)),
        }
    }

    /// Returns the text so far, made safe to show and with no trailing space, and resets for the
    /// next block.
    pub fn take(&mut self) -> Vec<StyledText> {
        self.end_capture();
        self.line_end = None;
        self.is_code = false;
        self.is_struck = false;
        let mut words = std::mem::take(&mut self.words);
        let has_content =
            |run: &StyledText| !run.text.trim().is_empty() || run.for_handout.is_some();
        words.truncate(words.iter().rposition(has_content).map_or(0, |last| last + 1));
        for run in &mut words {
            run.text = visible(&run.text);
        }
        if let Some(last) = words.last_mut() {
            last.text.truncate(last.text.trim_end().len());
        }
        words
    }

    fn last_character(&self) -> Option<char> {
        self.words.iter().rev().find_map(|run| run.text.chars().next_back())
    }

    /// Appends `run`, in its own style unless an open style takes precedence.
    pub fn push(&mut self, mut run: StyledText) {
        run.text = without_invisible(&run.text);
        if let Some((_, captured)) = &mut self.capture {
            return captured.push_str(&run.text);
        }
        // After a tag that begins a line, the spaces before the next text are only indentation.
        let is_indentation =
            self.line_end.is_some() && run.text.trim_matches([' ', '\t']).is_empty();
        let Some(first) = run.text.chars().next().filter(|_| !is_indentation) else { return };
        if let Some((line_end, last)) = self.line_end.take().zip(self.last_character()) {
            self.add(&line_end.text_between(last, first));
        }
        let of_block = [(self.is_code, TextStyle::Code), (self.is_struck, TextStyle::Struck)];
        let of_block = of_block.into_iter().filter_map(|(is_open, style)| is_open.then_some(style));
        run.style = self.styles.iter().flatten().copied().chain(of_block).fold(run.style, Ord::max);
        let is_text = |run: &StyledText| run.for_handout.is_none() && run.style != TextStyle::Image;
        match self.words.last_mut() {
            Some(last) if last.style == run.style && is_text(last) && is_text(&run) => {
                last.text += &run.text
            }
            _ => self.words.push(run),
        }
    }
}

/// The run shown for the image at `address`: its alt text `words`, or else its file name.
fn image(words: String, address: String) -> StyledText {
    let is_file = !address.is_empty() && !address.starts_with("data:");
    let path = address.split(['?', '#']).next().filter(|_| is_file);
    let name = path.and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or("…");
    let text = if words.trim().is_empty() { name.to_owned() } else { words };
    let for_handout = is_file.then_some(ForHandout::Address(address));
    StyledText { text, style: TextStyle::Image, for_handout }
}

/// `text` with plain spaces for all white space but line breaks, and `?` for control characters.
pub fn visible(text: &str) -> String {
    const TAB: &str = "    ";
    let shown = |character: char| match character {
        '\n' => '\n',
        _ if character.is_whitespace() => ' ',
        _ if character.is_control() => '?',
        _ => character,
    };
    without_invisible(text).replace('\t', TAB).chars().map(shown).collect()
}
