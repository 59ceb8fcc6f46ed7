//! The Code pane: the program, with the line that has just run.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::board::tiling::Quadrant;
use crate::replay::program::{LineRole, Listing, ListingLine, Syntax};
use crate::replay::{CodeLine, Replay};
use crate::text::{Phrase, Term};
use crate::tui::ui::kit::{Look, PaneBorder, Prose};

const INDENT: usize = 2;
/// The rows that it takes to say that there is no listing.
const NO_LISTING_ROWS: u16 = 4;

pub struct CodePane {
    look: Look,
    listing: Listing,
    /// There are none where the run has no program.
    lines: Vec<ListingLine>,
    current: Option<CodeLine>,
}

impl CodePane {
    pub fn new(look: Look, replay: &Replay) -> Self {
        let program = replay.run().program();
        let listing = program
            .map_or(Listing::Outline, |program| look.settings.listing.able_to_show(&program));
        let lines = program.map(|program| listing.lines(&program)).unwrap_or_default();
        Self { look, listing, lines, current: replay.moment().line }
    }

    /// The height at which nothing is folded, with the border.
    pub fn full_height(&self) -> u16 {
        (self.lines.len() as u16).max(NO_LISTING_ROWS) + 2
    }

    fn is_current(&self, line: &ListingLine) -> bool {
        self.current.is_some_and(|current| line.runs(current.statement, current.holds_hole))
    }

    /// The branch that stays open when the others fold: the one that is running, or else the first
    /// that has a mistake in it.
    fn open_branch(&self) -> Option<Quadrant> {
        let changed =
            self.lines.iter().filter(|line| line.fragments.iter().any(|part| part.is_changed));
        let running = self.current.and_then(|current| current.statement.quadrant());
        running.or_else(|| changed.filter_map(|line| line.quadrant).next())
    }

    /// The lines that are shown in `height` rows. Branches fold, and then the rest scrolls.
    fn visible(&self, height: usize) -> Vec<&ListingLine> {
        if self.lines.len() <= height {
            return self.lines.iter().collect();
        }
        let open = self.open_branch();
        let is_kept = |line: &&ListingLine| {
            line.quadrant.is_none() || line.quadrant == open || line.role == LineRole::Heading
        };
        let kept: Vec<_> = self.lines.iter().filter(is_kept).collect();
        let current = kept.iter().position(|line| self.is_current(line));
        let end_of_branch = kept.iter().rposition(|line| open.is_some() && line.quadrant == open);
        let first = (end_of_branch.max(current).unwrap_or(0) + 1).saturating_sub(height);
        kept[first.min(current.unwrap_or(first))..].to_vec()
    }

    fn set(&self, line: &ListingLine, is_folded: bool, width: usize) -> Line<'static> {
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
            set.push_span(Span::styled(
                text,
                if fragment.is_changed { styles.mistake() } else { style },
            ));
        }
        if let (LineRole::Heading, Some(quadrant)) = (line.role, line.quadrant) {
            let ellipsis = if is_folded { " …" } else { "" };
            set.push_span(Span::styled(
                format!("{}{ellipsis}", self.look.term(quadrant.into())),
                style,
            ));
        }
        set.push_span(Span::styled(" ".repeat(width.saturating_sub(set.width())), style));
        set
    }

    /// The language, or for the outline the quadrant that its loop has reached.
    fn status(&self) -> String {
        match self.listing {
            Listing::Real(Syntax::C) => "C".to_owned(),
            Listing::Real(Syntax::Java) => "Java".to_owned(),
            Listing::Real(Syntax::Python) => "Python".to_owned(),
            Listing::Outline => {
                let quadrant = self.current.and_then(|line| line.statement.quadrant());
                quadrant
                    .map(|quadrant| format!("q = {}", self.look.term(quadrant.into())))
                    .unwrap_or_default()
            }
        }
    }
}

impl Widget for CodePane {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        PaneBorder::new(self.look, self.look.term(Term::Code))
            .status(self.status())
            .render(pane, buffer);
        if self.lines.is_empty() {
            let area = PaneBorder::text_area(pane);
            let reason = self.look.say(Phrase::NoListing);
            return Prose::new(area.width)
                .with(&reason, self.look.styles.plain())
                .render(area, buffer);
        }
        let area = PaneBorder::inside(pane);
        let has_folds = self.lines.len() > area.height.into();
        let open = self.open_branch();
        let lines = self
            .visible(area.height.into())
            .into_iter()
            .map(|line| self.set(line, has_folds && line.quadrant != open, area.width.into()));
        Text::from_iter(lines).render(area, buffer);
    }
}
