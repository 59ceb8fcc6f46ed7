//! What part of the board a pane shows, at what scale, and what its colours stand for.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use crate::board::tiling::{BoardSize, Quadrant, Window};
use crate::replay::{DepthCount, Run};
use crate::scene::{Colouring, Hue, Ink, View};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Colours;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::{Look, PaneBorder};

/// The columns of a pane's top border that its title leaves to the status and the corners.
const STATUS_WIDTH: usize = 17;
/// A place is named by its row and column up to this side, and by its quadrants above it.
const MAX_SIDE_IN_NUMBERS: u64 = 1 << 16;
/// A key to the colours is worth its room only with this many entries, or all that there are.
const MIN_KEY_ENTRIES: usize = 3;
const MAX_PATH_LENGTH: usize = 5;

/// The words in the border of a board's pane.
pub struct ViewCaption {
    pub title: String,
    /// The scale of an overview, for the bottom border.
    pub scale: String,
}

impl ViewCaption {
    /// The words for `view`, which is of `part` of the board and perhaps of what is around that.
    pub fn new(
        look: Look,
        name: &str,
        view: View,
        part: Window,
        board: BoardSize,
        pane: Rect,
    ) -> Self {
        let mut title = name.to_owned();
        let mut scale = String::new();
        let mut short_scale = String::new();
        if view.is_overview() {
            scale = look.say(Phrase::Scale { size: Notation::size(view.block_level()) });
            let placement = Placement::in_pane(pane, view.size(), look.settings.painter());
            let ruler_is_in_border =
                placement.is_some_and(|at| at.with_margins.bottom() + 1 >= pane.bottom());
            if ruler_is_in_border || text::width(&scale) > PaneBorder::footnote_room(pane) {
                scale.clear();
                let in_words =
                    look.say(Phrase::InBlocks { size: Notation::size(view.block_level()) });
                let has_room = part == board.window()
                    && text::width(name) + text::width(&in_words) + STATUS_WIDTH
                        <= pane.width.into();
                short_scale = if has_room {
                    in_words
                } else {
                    format!(" 1:{}", Notation::side(view.block_level()))
                };
            }
        }
        if part != board.window() {
            let room = usize::from(pane.width)
                .saturating_sub(STATUS_WIDTH + text::width(&title) + short_scale.len());
            title = format!("{title} {}", name_part(look, part, board, room));
        }
        Self { title: title + &short_scale, scale }
    }
}

/// Names `part` by its corner, or by the last quadrants on the way down to it.
fn name_part(look: Look, part: Window, board: BoardSize, room: usize) -> String {
    let size = Notation::dimensions(part.size());
    if board.cols <= MAX_SIDE_IN_NUMBERS {
        let origin = look.full_notation().cell(part.origin);
        let in_full = look.say(Phrase::PartAt { size: size.clone(), origin: origin.clone() });
        return if text::width(&in_full) <= room {
            in_full
        } else {
            look.say(Phrase::From { origin })
        };
    }
    let arrows: Vec<_> = board.window().quadrants_towards(part).map(quadrant_arrow).collect();
    let shown =
        room.saturating_sub(text::width(&size) + " …".chars().count()).clamp(2, MAX_PATH_LENGTH);
    let hidden = arrows.len().saturating_sub(shown);
    let ellipsis = if hidden > 0 { "…" } else { "" };
    format!("{size} {ellipsis}{}", String::from_iter(&arrows[hidden..]))
}

/// An arrow from the centre of a square into `quadrant`.
pub fn quadrant_arrow(quadrant: Quadrant) -> char {
    match quadrant {
        Quadrant::TopLeft => '↖',
        Quadrant::TopRight => '↗',
        Quadrant::BottomLeft => '↙',
        Quadrant::BottomRight => '↘',
    }
}

/// A key to the finished board, with as much as fits into `room` columns: to the glyph for
/// impossible defects if it has any, and otherwise to its colours.
pub fn key(look: Look, run: &dyn Run, view: View, room: usize) -> Line<'static> {
    if run.board().has_impossible_defects() {
        look.term(Term::ImpossibleDefects).into()
    } else {
        colours(look, run, view, room)
    }
}

fn colours(look: Look, run: &dyn Run, view: View, room: usize) -> Line<'static> {
    let swatch = |hue| Span::styled("■", look.styles.sample(Ink::Piece(hue)));
    let entries: Vec<_> = match look.settings.colouring {
        _ if look.settings.colours == Colours::None => {
            return look.term(Term::FinishedTiling).into();
        }
        Colouring::Three => return look.term(Term::FewColours).into(),
        Colouring::Orientation => {
            let corners = Quadrant::ALL.into_iter().zip(["┘", "└", "┐", "┌"]);
            corners
                .map(|(lacking, corner)| [swatch(Hue::facing(lacking)), Span::raw(corner)])
                .collect()
        }
        Colouring::Level => {
            // A size cannot be taken for a tromino's number, as a level could.
            let entry = |depth: DepthCount| {
                let size = depth.size.filter(|size| size.cols >> view.block_level() > 1)?;
                Some([swatch(depth.hue?), Notation::dimensions(size).into()])
            };
            run.depths().into_iter().map_while(entry).take(room / 2).collect()
        }
    };
    // Swatches say nothing without their heading, so it is all or nothing.
    let is_by_level = look.settings.colouring == Colouring::Level;
    let mut line =
        Line::from(look.term(if is_by_level { Term::SubBoardOfEach } else { Term::Orientation }));
    let needed = entries.len().clamp(1, MIN_KEY_ENTRIES);
    let mut shown = 0;
    for [swatch, name] in entries {
        if line.width() + " ■ ".chars().count() + name.width() > room {
            break;
        }
        line.extend([Span::raw(" "), swatch, Span::raw(" "), name]);
        shown += 1;
    }
    if shown >= needed { line } else { look.term(Term::FinishedTiling).into() }
}
