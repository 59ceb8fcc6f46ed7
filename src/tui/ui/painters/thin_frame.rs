//! A frame of thin lines, which needs no gutter and hides nothing.
//!
//! Each line is an eighth of a character, on that character's own colour. It runs in the characters
//! just outside the frame, or in those just inside where there is no room or text is in the way.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};

use super::canvas::Canvas;
use crate::scene::{Colour, FrameKind, FrameRect, Ink};
use crate::tui::layout::{PixelFrame, Placement};
use crate::tui::ui::kit::color;

/// What it costs to want a character that is taken, which is more than any loss of colour.
const COST_OF_TAKEN: u64 = 1 << 32;

/// A frame on whole characters. Its edges are grid lines of the screen, and may be off the picture.
pub struct ThinFrame {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    /// The picture with its margins.
    bounds: Rect,
    area: Rect,
    kind: FrameKind,
}

/// One way to draw a piece of a line.
#[derive(Clone, Copy)]
struct Stroke {
    position: Option<Position>,
    symbol: &'static str,
}

/// A piece of a line, one character long, with the ways to draw it from either side.
#[derive(Clone, Copy)]
struct Segment {
    outside: Stroke,
    inside: Stroke,
}

impl ThinFrame {
    /// The frame around `edges`, moved outwards where one runs through the middle of a row.
    pub fn new(edges: PixelFrame, placement: Placement) -> Self {
        let Rect { x, y, .. } = placement.area;
        Self {
            left: i32::from(x) + edges.left.round() as i32,
            right: i32::from(x) + edges.right.round() as i32,
            top: i32::from(y) + (edges.top.round() / 2.0).floor() as i32,
            bottom: i32::from(y) + (edges.bottom.round() / 2.0).ceil() as i32,
            bounds: placement.with_margins,
            area: placement.area,
            kind: FrameKind::Plain,
        }
    }

    /// The frame of a scene. Where it has moved outwards, the squares inside it grow to meet it.
    pub fn around(frame: &FrameRect, placement: Placement, canvas: &mut Canvas) -> Self {
        let pitch = placement.metrics.pitch as isize;
        let [left, top, right, bottom] =
            [frame.left, frame.top, frame.right, frame.bottom].map(|line| (line * pitch) as f64);
        let thin = Self {
            kind: frame.kind,
            ..Self::new(PixelFrame { left, top, right, bottom }, placement)
        };
        // At one pixel a square, growing would swallow the neighbours whole.
        if pitch > 1 {
            for x in thin.columns() {
                for (y, inner_half) in [(thin.top, 1), (thin.bottom - 1, 0)] {
                    if let Some(position) = thin.position(x, y) {
                        canvas.fill(position, canvas.halves(position)[inner_half]);
                    }
                }
            }
        }
        thin
    }

    /// The characters in which it would rather be drawn, and which text should leave to it.
    pub fn wanted(&self) -> HashSet<Position> {
        let segments = self.sides().into_iter().flatten();
        segments
            .filter_map(|segment| segment.outside.position.or(segment.inside.position))
            .collect()
    }

    /// Draws it around the characters that are `taken`, and adds its own to those.
    pub fn draw(&self, canvas: &Canvas, taken: &mut HashSet<Position>, buffer: &mut Buffer) {
        for side in self.sides() {
            // A side is drawn from within as a whole, or else its line would jog.
            let cost = |way: fn(&Segment) -> Stroke| -> u64 {
                side.iter().map(|segment| way(segment).cost(canvas, taken)).sum()
            };
            let is_inside = cost(|segment| segment.inside) < cost(|segment| segment.outside);
            for Segment { outside, inside } in side {
                let ways = if is_inside { [inside, outside] } else { [outside, inside] };
                match ways.into_iter().find(|way| way.cost(canvas, taken) < COST_OF_TAKEN) {
                    Some(stroke) => stroke.draw(self.colour(stroke, canvas), canvas, taken, buffer),
                    // Where text is in the way, the character above carries the line as its underline.
                    None => {
                        let lower = ways
                            .into_iter()
                            .find(|way| way.symbol == "▔")
                            .and_then(|way| way.position);
                        let upper = ways
                            .into_iter()
                            .find(|way| way.symbol == "▁")
                            .and_then(|way| way.position);
                        if let Some(position) =
                            upper.or(lower.map(|own| Position { y: own.y - 1, ..own }))
                        {
                            buffer[position].modifier |= Modifier::UNDERLINED;
                        }
                    }
                }
            }
        }
    }

    fn colour(&self, stroke: Stroke, canvas: &Canvas) -> Colour {
        let is_on_board = stroke.position.is_some_and(|position| self.area.contains(position));
        // Pieces at full strength are light in both themes, and a white line is lost on them.
        if self.kind == FrameKind::Locator && is_on_board {
            Colour::BLACK
        } else {
            canvas.palette.colour(Ink::Frame)
        }
    }

    /// Draws the lines that part `frame`. They run over bare squares only, and never cut a piece.
    pub fn draw_cuts(
        &self,
        frame: &FrameRect,
        pitch: usize,
        canvas: &Canvas,
        taken: &mut HashSet<Position>,
        buffer: &mut Buffer,
    ) {
        let pixel = |line: isize| line as i32 * pitch as i32;
        let mut strokes = Vec::new();
        // Where the two meet, a character can carry only one. A gap of a column shows less than one of a row.
        if let Some(x) = frame.cut_down.map(pixel) {
            strokes
                .extend(self.rows().map(|y| self.stroke(i32::from(self.area.x) + x - 1, y, "▕")));
        }
        if let Some(y) = frame.cut_across.map(pixel) {
            let row = i32::from(self.area.y) + (y - 1).div_euclid(2);
            let symbol = if y % 2 == 0 { "▁" } else { "─" };
            strokes.extend(self.columns().map(|x| self.stroke(x, row, symbol)));
        }
        for stroke in strokes {
            let is_free = |position| {
                canvas.halves(position).iter().all(|ink| ink.is_bare())
                    && !taken.contains(&position)
            };
            if stroke.position.is_some_and(is_free) {
                stroke.draw(canvas.palette.colour(Ink::Divider), canvas, taken, buffer);
            }
        }
    }

    /// The sides that lie in the picture. The top and the bottom come first, because a row has
    /// less room to avoid them than a column has.
    fn sides(&self) -> Vec<Vec<Segment>> {
        let xs = i32::from(self.area.left())..=i32::from(self.area.right());
        let ys = i32::from(self.area.top())..=i32::from(self.area.bottom());
        let across = |y: i32, is_top: bool| {
            let segment =
                |x| Segment::between(self.stroke(x, y - 1, "▁"), self.stroke(x, y, "▔"), is_top);
            ys.contains(&y).then(|| self.columns().map(segment).collect())
        };
        let down = |x: i32, is_left: bool| {
            let segment =
                |y| Segment::between(self.stroke(x - 1, y, "▕"), self.stroke(x, y, "▏"), is_left);
            xs.contains(&x).then(|| self.rows().map(segment).collect())
        };
        let sides = [
            across(self.top, true),
            across(self.bottom, false),
            down(self.left, true),
            down(self.right, false),
        ];
        sides.into_iter().flatten().collect()
    }

    fn columns(&self) -> std::ops::Range<i32> {
        self.left.max(self.area.left().into())..self.right.min(self.area.right().into())
    }

    fn rows(&self) -> std::ops::Range<i32> {
        self.top.max(self.area.top().into())..self.bottom.min(self.area.bottom().into())
    }

    fn stroke(&self, x: i32, y: i32, symbol: &'static str) -> Stroke {
        Stroke { position: self.position(x, y), symbol }
    }

    fn position(&self, x: i32, y: i32) -> Option<Position> {
        let position = Position::new(x.try_into().ok()?, y.try_into().ok()?);
        self.bounds.contains(position).then_some(position)
    }
}

impl Segment {
    /// The segment between the character `before` its line and the one `after` it.
    fn between(before: Stroke, after: Stroke, is_before_outside: bool) -> Self {
        if is_before_outside {
            Self { outside: before, inside: after }
        } else {
            Self { outside: after, inside: before }
        }
    }
}

impl Stroke {
    /// A character has only two colours, so one whose halves differ loses one of them to the line.
    fn cost(self, canvas: &Canvas, taken: &HashSet<Position>) -> u64 {
        match self.position {
            None => 2 * COST_OF_TAKEN,
            Some(position) if taken.contains(&position) => COST_OF_TAKEN,
            Some(position) => {
                let [upper, lower] = canvas.halves(position).map(|ink| canvas.palette.colour(ink));
                upper.distance(lower).into()
            }
        }
    }

    fn draw(
        self,
        colour: Colour,
        canvas: &Canvas,
        taken: &mut HashSet<Position>,
        buffer: &mut Buffer,
    ) {
        let Some(position) = self.position else { return };
        let [upper, lower] = canvas.halves(position);
        // Of two halves, the one with more to say keeps its colour.
        let ground = match upper.max(lower) {
            Ink::Backdrop => Color::Reset,
            ink => color(canvas.palette.colour(ink)),
        };
        if upper != lower {
            // NoHooks, that would be a notch. So the whole of this edge moves by half a row.
            let is_same_edge =
                |&x: &u16| canvas.halves(Position { x, ..position }) == [upper, lower];
            let to_the_left = (0..position.x).rev().take_while(is_same_edge);
            for x in to_the_left.chain((position.x..u16::MAX).take_while(is_same_edge)) {
                if !taken.contains(&Position { x, ..position }) {
                    buffer[(x, position.y)].set_symbol(" ").set_bg(ground);
                }
            }
        }
        buffer[position].set_symbol(self.symbol).set_fg(color(colour)).set_bg(ground);
        taken.insert(position);
    }
}
