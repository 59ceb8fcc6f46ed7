//! The Code pane: the program, with the line that has just run.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::board::tiling::Quadrant;
use crate::replay::program::{LineRole, Listing, ListingLine, Syntax};
use crate::replay::{Code, CodeName, Replay};
use crate::text::{self, Phrase, Term};
use crate::tui::ui::kit::{Look, PaneBorder, coloured, draw_paragraph, start_of_comment};

/// The height of the message that there is no listing.
const NO_LISTING_ROWS: u16 = 4;
/// The least height for code that cannot be folded and so must scroll.
const MIN_SCROLLING_ROWS: u16 = 8;
/// No screen has more rows than this.
const MAX_SCROLLING_ROWS: u16 = 200;

/// How much of the function is shown.
#[derive(Clone, Copy)]
struct Folding {
    /// How many of the four branches are open together.
    branches: usize,
    has_headings: bool,
}

/// The foldings that are tried in turn, until one fits.
const FOLDINGS: [Folding; 4] = [
    Folding { branches: 4, has_headings: true },
    Folding { branches: 2, has_headings: true },
    Folding { branches: 1, has_headings: true },
    Folding { branches: 1, has_headings: false },
];

/// One item of the folded code: a line or a fold marker.
#[derive(Clone, Copy)]
enum Shown {
    /// The line that has this index.
    Line(usize),
    /// A note that `branches` branches are folded away here.
    Fold {
        branches: usize,
        /// Whether it shares its row with the brace that closes the last open branch.
        after_brace: bool,
    },
}

/// The pane with the program's text.
pub struct CodePane {
    look: Look,
    /// The code to show, which has no lines if the run has no program.
    code: Code,
    is_by_line: bool,
    /// The columns inside the border.
    width: usize,
}

impl CodePane {
    pub fn new(look: Look, replay: &Replay, pane_width: u16) -> Self {
        let code = replay
            .run()
            .source()
            .map(|source| source.code(&replay.moment(), look.settings.listing));
        let none = Code {
            name: CodeName::Listing(Listing::Outline),
            lines: Vec::new(),
            current: Vec::new(),
            branch: None,
        };
        Self {
            look,
            code: code.unwrap_or(none),
            is_by_line: replay.is_by_line(),
            width: pane_width.saturating_sub(2).into(),
        }
    }

    /// Returns the heights, including the border, that the pane can fill exactly: first with the
    /// whole code, and then with less and less of it.
    pub fn heights(&self) -> Vec<u16> {
        let rows = |folding| {
            let rows: usize = self.folded(folding).iter().map(|&row| self.row_count(row)).sum();
            (rows as u16).max(NO_LISTING_ROWS)
        };
        let mut heights = Vec::from(FOLDINGS.map(rows));
        if let CodeName::File(_) = self.code.name {
            heights.extend((MIN_SCROLLING_ROWS..heights[0].min(MAX_SCROLLING_ROWS)).rev());
        }
        heights.into_iter().map(|rows| rows + 2).collect()
    }

    /// Returns the indices of the lines with a mistake, or none when stepping by line. When
    /// stepping by tromino, the pane shows the first of them.
    fn mistake(&self) -> impl Iterator<Item = usize> {
        (0..self.code.lines.len())
            .filter(|&index| self.code.lines[index].is_changed() && !self.is_by_line)
    }

    /// Returns the branch that stays open when the others fold: the one that is running or about to
    /// run or, when stepping by tromino, the first that contains a mistake.
    fn open_branch(&self) -> Quadrant {
        let changed = || self.mistake().find_map(|index| self.code.lines[index].quadrant);
        self.code.branch.or_else(changed).unwrap_or(Quadrant::TopLeft)
    }

    /// Returns the items that remain after `folding`. All four branches have the same shape, and a
    /// row is reserved for a fold note both before and after the open branches. So each line stays
    /// on the same row whichever branches are open.
    fn folded(&self, folding: Folding) -> Vec<Shown> {
        let group = |quadrant: Quadrant| quadrant as usize / folding.branches;
        let open = group(self.open_branch());
        let lines = &self.code.lines;
        let is_kept = |line: &ListingLine| {
            line.quadrant.is_none_or(|quadrant| group(quadrant) == open)
                && (folding.has_headings || line.role != LineRole::Heading)
        };
        let kept: Vec<_> = (0..lines.len()).filter(|&index| is_kept(&lines[index])).collect();
        let mut shown: Vec<_> = kept.iter().copied().map(Shown::Line).collect();
        let is_in_branch = |&index: &usize| lines[index].quadrant.is_some();
        let branches = kept.iter().position(is_in_branch).zip(kept.iter().rposition(is_in_branch));
        if let Some((first, last)) = branches.filter(|_| folding.branches < Quadrant::ALL.len()) {
            let before = open * folding.branches;
            let after = Quadrant::ALL.len() - before - folding.branches;
            // To save a row, the note shares the row of a closing brace.
            let after_brace = lines[kept[last]].text() == "}";
            let replaced = if after_brace { last..last + 1 } else { last + 1..last + 1 };
            shown.splice(replaced, [Shown::Fold { branches: after, after_brace }]);
            shown.insert(first, Shown::Fold { branches: before, after_brace: false });
        }
        shown
    }

    /// Returns the rows to show in `height`. Branches are folded first, and then the code scrolls.
    fn visible(&self, height: usize) -> Vec<Line<'static>> {
        let fits = |lines: &Vec<Shown>| lines.len() <= height;
        let [.., tightest] = FOLDINGS;
        let lines = FOLDINGS
            .into_iter()
            .map(|folding| self.folded(folding))
            .find(fits)
            .unwrap_or_else(|| self.folded(tightest));
        let running = lines.iter().position(
            |line| matches!(line, Shown::Line(index) if self.code.current.contains(index)),
        );
        let laid_out: Vec<_> = lines.iter().map(|&line| self.rows_of(line)).collect();
        let rows_before = |line: usize| laid_out[..line].iter().map(Vec::len).sum::<usize>();
        let first = match self.code.name {
            // A built-in listing has one row per line, and scrolls a whole page at a time.
            CodeName::Listing(_) => running.unwrap_or(0) / height.max(1) * height,
            // In a user's file, put the line below the middle, so that the condition that led to it
            // is visible above.
            CodeName::File(_) => {
                let wanted = self.mistake().next().or(running).unwrap_or(0);
                let room_above = height.saturating_sub(laid_out[wanted].len()) * 2 / 3;
                let top = rows_before(wanted).saturating_sub(room_above);
                (0..=wanted).map(rows_before).find(|&start| start >= top).unwrap_or(top)
            }
        };
        let mut rows: Vec<_> = laid_out.into_iter().flatten().collect();
        rows.split_off(first.min(rows.len().saturating_sub(height)))
    }

    /// Counts the rows of `shown`. A built-in line always takes one, so it need not be laid out.
    fn row_count(&self, shown: Shown) -> usize {
        match shown {
            Shown::Line(index) if self.code.lines[index].number.is_some() => {
                self.rows_of_line(index).len()
            }
            Shown::Line(_) | Shown::Fold { .. } => 1,
        }
    }

    fn rows_of(&self, shown: Shown) -> Vec<Line<'static>> {
        match shown {
            Shown::Line(index) => self.rows_of_line(index),
            Shown::Fold { branches: count, after_brace } => {
                let before = if after_brace { "} " } else { "" };
                let mut row = Line::raw(format!(" {:INDENT$}{before}", ""));
                if count > 0 {
                    let note = self.look.say(Phrase::BranchesFolded { count });
                    row.push_span(Span::styled(note, self.look.muted()));
                }
                vec![row]
            }
        }
    }

    /// Returns the border's status: the file's name, or the language and, if the code is folded,
    /// the open branch. For the outline, it is the quadrant that the loop has reached.
    fn status(&self, is_folded: bool) -> String {
        let language = match &self.code.name {
            CodeName::File(name) => return text::shortened(name, self.width / 2),
            CodeName::Listing(Listing::Real(Syntax::C)) => "C",
            CodeName::Listing(Listing::Real(Syntax::Java)) => "Java",
            CodeName::Listing(Listing::Real(Syntax::Python)) => "Python",
            CodeName::Listing(Listing::Outline) => {
                let name = |quadrant: Quadrant| format!("q = {}", self.look.term(quadrant.into()));
                return self.code.branch.map(name).unwrap_or_default();
            }
        };
        let branch = self.look.say(Phrase::BranchOf { number: self.open_branch() as usize + 1 });
        if is_folded { format!("{language}  {branch}") } else { language.to_owned() }
    }
}

impl Widget for &CodePane {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let area = PaneBorder::inside(pane);
        PaneBorder::new(self.look, self.look.term(Term::Code))
            .status(self.status(self.code.lines.len() > area.height.into()))
            .render(pane, buffer);
        if self.code.lines.is_empty() {
            let reason = self.look.say(Phrase::NoListing);
            return draw_paragraph(&reason, self.look.plain(), PaneBorder::text_area(pane), buffer);
        }
        // Rendering a `Text` would measure each span twice, and style the whole pane twice.
        for (line, row) in self.visible(area.height.into()).iter().zip(area.rows()) {
            if line.style != Style::new() {
                buffer.set_style(row, line.style);
            }
            buffer.set_line(row.x, row.y, line, row.width);
        }
    }
}

const INDENT: usize = 2;
/// In a pane narrower than this, a user's code is indented by half of `INDENT` per level.
const ROOMY_WIDTH: usize = 50;
/// The extra indent for the continuation rows of a wrapped line.
const HANGING_INDENT: &str = "  ";

// Turning one line of code into rows.
impl CodePane {
    /// The rows of the line at `index`, each as wide as the pane.
    fn rows_of_line(&self, index: usize) -> Vec<Line<'static>> {
        let line = &self.code.lines[index];
        let is_current = self.code.current.contains(&index);
        let mut rows = match line.number {
            Some(number) => self.wrapped(line, number, is_current),
            None => vec![self.squeezed(line, is_current)],
        };
        for row in &mut rows {
            let padding = " ".repeat(self.width.saturating_sub(row.width()));
            row.push_span(Span::styled(padding, self.style_of(line, is_current)));
        }
        rows
    }

    fn style_of(&self, line: &ListingLine, is_current: bool) -> Style {
        match line.role {
            // We do not know which part of a user's line is wrong, so the whole row is marked.
            _ if line.number.is_some() && line.is_changed() => self.look.mistake().not_underlined(),
            _ if is_current => self.look.highlight(),
            LineRole::Heading => self.look.muted(),
            _ => self.look.plain(),
        }
    }

    fn spans(&self, text: &str, is_mistake: bool, style: Style) -> Vec<Span<'static>> {
        let look = self.look;
        match is_mistake {
            true => vec![Span::styled(text.to_owned(), look.mistake())],
            false if style == look.plain() => coloured(text, look, style),
            false => vec![Span::styled(text.to_owned(), style)],
        }
    }

    /// Lays out a built-in line on one row. If the line is too long, the spaces after its commas
    /// are dropped and its indent is halved.
    fn squeezed(&self, line: &ListingLine, is_current: bool) -> Line<'static> {
        let style = self.style_of(line, is_current);
        let is_tight = 1 + INDENT * line.indent + line.text().len() > self.width;
        let indent = " ".repeat(if is_tight { line.indent } else { INDENT * line.indent });
        let mut row = Line::from(Span::styled(format!("{}{indent}", pointer(is_current)), style));
        for fragment in &line.fragments {
            let text =
                if is_tight { fragment.text.replace(", ", ",") } else { fragment.text.clone() };
            row.extend(self.spans(&text, fragment.is_changed, style));
        }
        if let (LineRole::Heading, Some(quadrant)) = (line.role, line.quadrant) {
            row.push_span(Span::styled(self.look.term(quadrant.into()), style));
        }
        row
    }

    /// Lays out a line of a user's file as it was written, wrapped over as many rows as it needs.
    fn wrapped(&self, line: &ListingLine, number: usize, is_current: bool) -> Vec<Line<'static>> {
        let style = self.style_of(line, is_current);
        let quiet = if is_current || line.is_changed() { style } else { self.look.muted() };
        let step = if self.width < ROOMY_WIDTH { INDENT / 2 } else { INDENT };
        let indent = (step * line.indent).min(self.width / 3);
        let last_number = self.code.lines.last().and_then(|last| last.number);
        let digits = last_number.map_or(0, |last| last.to_string().len());
        let margin = format!("{}{number:>digits$} {:indent$}", pointer(is_current), "");
        let margin_width = margin.chars().count();
        let room = self.width.saturating_sub(margin_width);
        let text = line.text();
        let is_python = matches!(&self.code.name, CodeName::File(name) if name.ends_with(".py"));
        let start_of_comment = start_of_comment(&text, is_python).unwrap_or(text.len());
        // Wrapping changes only spaces, so counting the other characters finds the comment's start.
        let mut code_left =
            text[..start_of_comment].chars().filter(|&character| character != ' ').count();
        let mut rows = Vec::new();
        for part in crate::text::wrap_code(&text, room, HANGING_INDENT.len()) {
            let margin = if rows.is_empty() { margin.clone() } else { " ".repeat(margin_width) };
            let starts: Vec<_> =
                part.match_indices(|character| character != ' ').map(|(start, _)| start).collect();
            let (code, comment) =
                part.split_at(starts.get(code_left).copied().unwrap_or(part.len()));
            code_left = code_left.saturating_sub(starts.len());
            let mut row = Line::from(Span::styled(margin, quiet));
            row.extend(self.spans(code, false, style));
            row.push_span(Span::styled(comment.to_owned(), quiet));
            rows.push(row);
        }
        rows
    }
}

fn pointer(is_current: bool) -> char {
    if is_current { '►' } else { ' ' }
}
