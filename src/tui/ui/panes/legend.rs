//! The legend in the border of a board's pane, which says what the colours stand for.

use itertools::Itertools;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Quadrant, Tiling};
use crate::scene::{Colouring, Glyph, Hue, Ink, LevelColour, Scene, Shade, View};
use crate::text::{self, Phrase, Term};
use crate::tui::app::Colours;
use crate::tui::layout::{Painter, Placement};
use crate::tui::ui::kit::Look;
use crate::tui::ui::painters::outline_sample;

/// Builds legends for one picture, with swatches in the same colours as the picture.
pub struct Legend {
    look: Look,
    view: View,
    has_gaps: bool,
    has_glyphs: bool,
    /// The greatest width of a legend, in columns.
    room: usize,
}

/// A colour, and what it stands for.
struct Entry {
    swatch: Vec<Span<'static>>,
    name: String,
}

impl Legend {
    /// Prepares legends of at most `room` columns for a picture of `view` in `pane`.
    pub fn new(look: Look, view: View, pane: Rect, room: usize) -> Self {
        let placement = Placement::in_pane(pane, view.size(), look.settings.painter());
        let has_gaps = placement.is_none_or(|at| at.has_gaps());
        let has_glyphs = placement.is_none_or(|at| at.has_room_for_glyphs());
        Self { look, view, has_gaps, has_glyphs, room }
    }

    /// Returns the legend for the tiling of `board`. It explains the mark for impossible defects if
    /// the board has any, and otherwise the colours.
    pub fn of_board(&self, board: Chessboard, is_map: bool) -> Line<'static> {
        let look = self.look;
        if board.has_impossible_defects() {
            // If the board has no tiling, the impossible cells are uncovered and drawn darker.
            let ink = if board.has_tiling() { Ink::Point } else { Ink::Outside };
            let glyph = Glyph::Impossible.text();
            let mark = if self.has_glyphs { vec![glyph.into()] } else { self.swatch(&[ink]) };
            return line(None, &[self.entry(mark, Term::ImpossibleDefects)]);
        }
        let mut forms = match (look.settings.colouring, board.tiling()) {
            _ if is_map => self.of_map(board),
            _ if look.settings.colours == Colours::None => Vec::new(),
            (Colouring::Three, _) => vec![look.term(Term::FewColours).into()],
            (Colouring::Orientation, _) => vec![self.of_orientations()],
            (Colouring::Level, Some(tiling)) => self.of_levels(&tiling),
            (Colouring::Level, None) => Vec::new(),
        };
        forms.extend((!is_map).then(|| look.term(Term::FinishedTiling).into()));
        forms.into_iter().find(|form| form.width() <= self.room).unwrap_or_default()
    }

    /// Returns a legend of how many trominoes turned when the defect moved, with their highlight.
    pub fn of_turned(&self, count: u128) -> Line<'static> {
        let look = self.look;
        let swatch = if self.has_gaps {
            self.sample(Ink::Turned(Shade::Coarse))
        } else {
            self.swatch(&Shade::OF_SQUARES.map(Ink::Turned))
        };
        let room = self.room.saturating_sub(swatch.len() + 1);
        let in_full = look.say(Phrase::MoveTurned { count });
        let words = if text::width(&in_full) <= room {
            in_full
        } else {
            look.say_within(room, |notation| Phrase::Turned { count: notation.number(count) })
        };
        line(None, &[Entry { swatch, name: format!(" {words}") }])
    }

    /// Returns the legend for the puzzle's three kinds of piece.
    pub fn of_puzzle(&self) -> Line<'static> {
        let entries = [
            self.entry(self.smallest_swatch(1), Term::Placed),
            self.entry(self.sample(Ink::Current), Term::InHand),
            self.entry(self.sample(Ink::Overlap), Term::Overlap),
        ];
        // Without colour, a placed piece is only an outline.
        let first = usize::from(self.look.settings.colours == Colours::None);
        line(None, &entries[first..])
    }

    /// Returns alternative legends for a map, longest first.
    fn of_map(&self, board: Chessboard) -> Vec<Line<'static>> {
        let settings = self.look.settings;
        let mut entries = vec![
            self.entry(self.sample(Ink::Current), Term::Now),
            self.entry(self.sample(Ink::ToCome(Shade::Coarse)), Term::ToCome),
        ];
        let has_levels =
            settings.colouring == Colouring::Level && settings.colours != Colours::None;
        if let Some(tiling) = board.tiling().filter(|_| has_levels) {
            let swatches = self.swatch_of_levels(&self.levels(&tiling));
            entries.insert(0, self.entry(swatches, Term::Placed));
        }
        (0..entries.len()).map(|first| line(None, &entries[first..])).collect()
    }

    fn of_orientations(&self) -> Line<'static> {
        let corners = Quadrant::ALL.into_iter().zip(["┘", "└", "┐", "┌"]);
        let entry = |(lacking, corner): (Quadrant, &str)| Entry {
            swatch: self.swatch(&[Ink::Piece(Hue::facing(lacking))]),
            name: corner.to_owned(),
        };
        line(Some(self.look.term(Term::Orientation)), &corners.map(entry).collect::<Vec<_>>())
    }

    /// Returns alternative legends for the levels in view, longest first.
    fn of_levels(&self, tiling: &Tiling) -> Vec<Line<'static>> {
        let look = self.look;
        let levels = self.levels(tiling);
        // The round of cuts that places a level's trominoes. Cutting the whole board is round 1.
        let cut = |level: &u32| tiling.k() + 1 - level;
        let (Some(first), Some(last)) = (levels.first().map(cut), levels.last().map(cut)) else {
            return Vec::new();
        };
        let named = |name: &dyn Fn(u32) -> String| -> Vec<Entry> {
            let entry =
                |&level| Entry { swatch: self.swatch_of_levels(&[level]), name: name(cut(&level)) };
            levels.iter().map(entry).collect()
        };
        let in_full = named(&|number| format!(" {}", look.say(Phrase::NthCut { number })));
        let in_short = named(&|number| look.say(Phrase::Nth { number }));
        let name = format!(" {}", look.say(Phrase::Cuts { first, last }));
        let as_range = Entry { swatch: self.swatch_of_levels(&levels), name };
        vec![
            line(None, &in_full),
            line(Some(look.term(Term::Cut)), &in_short),
            line(None, &[as_range]),
        ]
    }

    /// The levels that have a tromino in view, the largest first.
    fn levels(&self, tiling: &Tiling) -> Vec<u32> {
        let window = self.view.window();
        // If a level's sub-boards are at most half as wide as the view, a whole one is in view.
        let half_level = window.width.ilog2().saturating_sub(1);
        let larger = tiling
            .sub_boards(window, half_level.max(self.view.block_level()) + 1)
            .filter(|sub| sub.tromino().cells().into_iter().any(|cell| window.contains(cell)));
        let levels =
            (self.view.block_level() + 1..=half_level).chain(larger.map(|sub| sub.level()));
        levels.sorted().rev().dedup().collect()
    }

    fn swatch_of_levels(&self, levels: &[u32]) -> Vec<Span<'static>> {
        let swatch = |&level: &u32| match level == self.view.block_level() + 1 {
            true => self.smallest_swatch(level),
            false => self.swatch(&[Ink::Piece(Hue::of_level(level))]),
        };
        levels.iter().flat_map(swatch).collect()
    }

    /// Returns the swatch of the smallest trominoes in view, which use two shades without gaps.
    fn smallest_swatch(&self, level: u32) -> Vec<Span<'static>> {
        let shades = [Shade::FineOdd, Shade::FineEven];
        let inks = shades.map(|shade| Ink::Piece(Hue::Level(LevelColour::of(level), shade)));
        self.swatch(if self.has_gaps { &inks[..1] } else { &inks })
    }

    fn swatch(&self, inks: &[Ink]) -> Vec<Span<'static>> {
        let style = |ink: &Ink| self.look.sample(ink.on_screen(self.has_gaps));
        inks.iter().map(|ink| Span::styled("■", style(ink))).collect()
    }

    /// Returns the swatch of `ink` or, in a picture of outlines, the character that represents it.
    fn sample(&self, ink: Ink) -> Vec<Span<'static>> {
        match self.look.settings.painter() {
            Painter::Tiles => self.swatch(&[ink]),
            Painter::Outlines => vec![outline_sample(self.look, ink)],
        }
    }

    fn entry(&self, swatch: Vec<Span<'static>>, meaning: Term) -> Entry {
        Entry { swatch, name: format!(" {}", self.look.term(meaning)) }
    }
}

/// Returns the legend for the marks that lines of code put on `scene`, for the lower border of
/// `pane`. It is empty if the marks have no room, or if the ruler needs that border.
pub fn code_marks(look: Look, scene: &Scene, pane: Rect) -> Line<'static> {
    let placement = Placement::in_pane(pane, scene.size(), look.settings.painter());
    if !placement.is_some_and(|at| at.has_room_for_glyphs() && at.ruler_y + 1 < pane.bottom()) {
        return Line::default();
    }
    let unwritten = Glyph::Unwritten.text();
    let has_unwritten = scene.inscriptions.iter().any(|written| written.text == unwritten);
    let entries = [
        has_unwritten.then(|| format!("{unwritten} {}", look.term(Term::NotWritten))),
        scene.named().map(|_| format!("[ ] {}", look.term(Term::UsedByLine))),
    ];
    Line::raw(entries.iter().flatten().join("  "))
}

/// Joins `entries` into one line, after the `heading` if there is one.
fn line(heading: Option<&'static str>, entries: &[Entry]) -> Line<'static> {
    let mut line = Line::from_iter(heading);
    for Entry { swatch, name } in entries {
        if !line.spans.is_empty() {
            line.push_span(" ");
        }
        line.extend(swatch.iter().cloned());
        line.push_span(name.clone());
    }
    line
}
