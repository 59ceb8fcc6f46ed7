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
const MAX_PATH_LENGTH: usize = 5;

/// The words in the border of a board's pane.
pub struct ViewCaption {
    pub title: String,
    /// The scale of an overview, for the bottom border.
    pub scale: String,
}

impl ViewCaption {
    /// The words for a pane called `name` that shows `view` of `board`.
    pub fn new(look: Look, name: &str, view: View, board: BoardSize, pane: Rect) -> Self {
        // The last blocks of a view may reach beyond the board.
        let Window { origin, height, width } = view.window();
        let part = Window {
            origin,
            height: height.min(board.rows - origin.row),
            width: width.min(board.cols - origin.col),
        };
        let mut title = name.to_owned();
        let mut scale = String::new();
        let mut short_scale = String::new();
        if view.is_overview() {
            scale = look.say(Phrase::Scale { size: Notation::size(view.block_level()) });
            let placement = Placement::in_pane(pane, view.size(), look.settings.painter());
            let ruler_is_in_border = placement.is_some_and(|at| at.ruler_y + 1 >= pane.bottom());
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
    let forms = match look.settings.colouring {
        _ if look.settings.colours == Colours::None => Vec::new(),
        Colouring::Three => vec![look.term(Term::FewColours).into()],
        Colouring::Orientation => {
            let corners = Quadrant::ALL.into_iter().zip(["┘", "└", "┐", "┌"]);
            let entries: Vec<_> = corners
                .map(|(lacking, corner)| KeyEntry {
                    hue: Hue::facing(lacking),
                    name: corner.into(),
                })
                .collect();
            vec![key_line(look, Term::Orientation, &entries)]
        }
        Colouring::Level => level_keys(look, run, view),
    };
    let longest = forms.into_iter().find(|line| line.width() <= room);
    longest.unwrap_or_else(|| look.term(Term::FinishedTiling).into())
}

/// A colour, and what it stands for.
struct KeyEntry {
    hue: Hue,
    name: String,
}

/// Keys to the colours of the levels in `view`, from the longest to the shortest. They give the size
/// of each level's sub-boards, because a level's own number could be taken for a tromino's.
fn level_keys(look: Look, run: &dyn Run, view: View) -> Vec<Line<'static>> {
    let depths = run.depths();
    let named_by = |name: fn(u32) -> String| -> Vec<KeyEntry> {
        let levels = depths
            .iter()
            .filter_map(|depth: &DepthCount| Some((depth.hue?, depth.size?.cols.ilog2())));
        let is_seen = |level: u32| level > view.block_level();
        let entry = |(hue, level)| is_seen(level).then(|| KeyEntry { hue, name: name(level) });
        levels.filter_map(entry).collect()
    };
    let [sizes, sides] = [Notation::size, Notation::side].map(named_by);
    if sizes.is_empty() {
        return Vec::new();
    }
    let mut keys =
        vec![key_line(look, Term::CentreOf, &sizes), key_line(look, Term::SubBoardOfSide, &sides)];
    // The smallest levels have the most trominoes, so they are the last to be left out.
    let shorter = (0..sides.len()).map(|first| key_line(look, Term::Side, &sides[first..]));
    keys.extend(shorter);
    keys
}

fn key_line(look: Look, heading: Term, entries: &[KeyEntry]) -> Line<'static> {
    let mut line = Line::from(look.term(heading));
    for KeyEntry { hue, name } in entries {
        let swatch = Span::styled("■", look.styles.sample(Ink::Piece(*hue)));
        line.extend([Span::raw(" "), swatch, Span::raw(name.clone())]);
    }
    line
}
