//! The Code pane: the program, with the line that has just run.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::board::tiling::{Quadrant, Statement};
use crate::replay::program::{LineRole, Listing, ListingLine, Syntax};
use crate::replay::{CodeLine, Replay};
use crate::text::{Phrase, Term};
use crate::tui::ui::kit::{Look, PaneBorder, Prose, syntax};

const INDENT: usize = 2;
/// The rows that it takes to say that there is no listing.
const NO_LISTING_ROWS: u16 = 4;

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

pub struct CodePane {
    look: Look,
    listing: Listing,
    /// There are none where the run has no program.
    lines: Vec<ListingLine>,
    current: Option<CodeLine>,
    is_by_line: bool,
}

impl CodePane {
    pub fn new(look: Look, replay: &Replay) -> Self {
        let program = replay.run().program();
        let listing = program
            .map_or(Listing::Outline, |program| look.settings.listing.able_to_show(&program));
        let lines = program.map(|program| listing.lines(&program)).unwrap_or_default();
        Self {
            look,
            listing,
            lines,
            current: replay.moment().line,
            is_by_line: replay.is_by_line(),
        }
    }

    /// The heights that it fills, with the border: whole, and then folded more and more.
    pub fn heights(&self) -> [u16; 4] {
        FOLDINGS.map(|folding| (self.folded(folding).len() as u16).max(NO_LISTING_ROWS) + 2)
    }

    fn is_current(&self, line: &ListingLine) -> bool {
        self.current.is_some_and(|current| line.runs(current.statement, current.holds_hole))
    }

    /// The branch that is shown when the others fold: the one that is running or is about to, or
    /// at a whole step the first that has a mistake in it.
    fn open_branch(&self) -> Quadrant {
        let changed = self.lines.iter().filter(|line| line.is_changed() && !self.is_by_line);
        let running = self.current.and_then(|current| match current.statement {
            Statement::Return => Some(Quadrant::BottomRight),
            statement => statement.quadrant(),
        });
        running
            .or_else(|| changed.filter_map(|line| line.quadrant).next())
            .unwrap_or(Quadrant::TopLeft)
    }

    /// The lines that `folding` leaves. All four branches have the same shape, so each line keeps its
    /// row whichever of them are open.
    fn folded(&self, folding: Folding) -> Vec<&ListingLine> {
        let group = |quadrant: Quadrant| quadrant as usize / folding.branches;
        let open = group(self.open_branch());
        let is_kept = |line: &&ListingLine| {
            line.quadrant.is_none_or(|quadrant| group(quadrant) == open)
                && (folding.has_headings || line.role != LineRole::Heading)
        };
        self.lines.iter().filter(is_kept).collect()
    }

    /// The lines that are shown in `height` rows. Branches fold, and then the rest goes by pages.
    fn visible(&self, height: usize) -> Vec<&ListingLine> {
        let mut lines = Vec::new();
        for folding in FOLDINGS {
            lines = self.folded(folding);
            if lines.len() <= height {
                return lines;
            }
        }
        let current = lines.iter().position(|line| self.is_current(line)).unwrap_or(0);
        let first = (current / height.max(1) * height).min(lines.len() - height);
        lines.split_off(first)
    }

    fn set(&self, line: &ListingLine, width: usize) -> Line<'static> {
        let styles = self.look.styles;
        let is_current = self.is_current(line);
        let style = match line.role {
            _ if is_current => styles.highlight(),
            LineRole::Heading => styles.muted(),
            _ => styles.plain(),
        };
        // A line that is too long gives up its spaces after commas, and half of its indent.
        let is_tight = 1 + INDENT * line.indent + line.text().len() > width;
        let indent = " ".repeat(if is_tight { line.indent } else { INDENT * line.indent });
        let pointer = if is_current { '►' } else { ' ' };
        let mut set = Line::from(Span::styled(format!("{pointer}{indent}"), style));
        for fragment in &line.fragments {
            let text =
                if is_tight { fragment.text.replace(", ", ",") } else { fragment.text.clone() };
            match fragment.is_changed {
                true => set.push_span(Span::styled(text, styles.mistake())),
                false if style == styles.plain() => {
                    set.extend(syntax::coloured(&text, styles, style))
                }
                false => set.push_span(Span::styled(text, style)),
            }
        }
        if let (LineRole::Heading, Some(quadrant)) = (line.role, line.quadrant) {
            set.push_span(Span::styled(self.look.term(quadrant.into()), style));
        }
        set.push_span(Span::styled(" ".repeat(width.saturating_sub(set.width())), style));
        set
    }

    /// The language, and which branch is shown if the others are folded. The outline gives the
    /// quadrant that its loop has reached.
    fn status(&self, is_folded: bool) -> String {
        let language = match self.listing {
            Listing::Real(Syntax::C) => "C",
            Listing::Real(Syntax::Java) => "Java",
            Listing::Real(Syntax::Python) => "Python",
            Listing::Outline => {
                let quadrant = self.current.and_then(|line| line.statement.quadrant());
                let name = |quadrant: Quadrant| format!("q = {}", self.look.term(quadrant.into()));
                return quadrant.map(name).unwrap_or_default();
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
            .status(self.status(self.lines.len() > area.height.into()))
            .render(pane, buffer);
        if self.lines.is_empty() {
            let area = PaneBorder::text_area(pane);
            let reason = self.look.say(Phrase::NoListing);
            return Prose::new(area.width)
                .with(&reason, self.look.styles.plain())
                .render(area, buffer);
        }
        let lines = self
            .visible(area.height.into())
            .into_iter()
            .map(|line| self.set(line, area.width.into()));
        Text::from_iter(lines).render(area, buffer);
    }
}
