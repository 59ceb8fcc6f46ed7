//! A scene as rectangles of ink: the geometry that the tile, SVG and raster painters share.
//!
//! A gutter (a gap) runs between any two squares, unless they belong to the same piece. Frames are
//! drawn in the gutters, behind any piece that crosses them. In a picture that is too small for
//! gutters, the frame is drawn over the surrounding squares, which
//! [show through](Ink::under_frame).

use std::ops::Range;

use super::{FrameKind, FrameRect, GridSize, Ink, Inscription, Scene, Spot, Square};

/// A rectangle of pixels within the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl PixelRect {
    /// The rectangle with `margin` more on every side.
    pub fn grown(self, margin: usize) -> Self {
        let Self { x, y, width, height } = self;
        Self {
            x: x - margin,
            y: y - margin,
            width: width + 2 * margin,
            height: height + 2 * margin,
        }
    }
}

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelSize {
    pub width: usize,
    pub height: usize,
}

/// The sizes of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metrics {
    /// The distance from one square to the next.
    pub pitch: usize,
    /// The part of the pitch that separates two pieces.
    pub gutter: usize,
    /// How far a frame reaches beyond its gutter on each side, over the edges of the squares.
    pub overhang: usize,
}

impl Metrics {
    /// The margin around the squares, which leaves room for a frame along the board's edge.
    pub fn margin(self) -> usize {
        self.gutter + self.overhang
    }

    /// The size of a whole picture, with its margin.
    pub fn extent(self, size: GridSize) -> PixelSize {
        let length = |squares: usize| squares * self.pitch - self.gutter + 2 * self.margin();
        PixelSize { width: length(size.cols), height: length(size.rows) }
    }

    #[inline]
    pub fn square(self, spot: Spot) -> PixelRect {
        let side = self.pitch - self.gutter;
        PixelRect {
            x: self.margin() + spot.col * self.pitch,
            y: self.margin() + spot.row * self.pitch,
            width: side,
            height: side,
        }
    }

    /// Returns where `inscription` may go: its own square, then a pair of squares if it may spread.
    pub fn rooms_for(self, inscription: &Inscription) -> impl Iterator<Item = PixelRect> + Clone {
        let spot = inscription.spot;
        let square = self.square(spot);
        let spread = inscription.spread.map(|col| PixelRect {
            width: square.width + self.pitch,
            ..self.square(Spot::new(spot.row, col.min(spot.col)))
        });
        std::iter::once(square).chain(spread)
    }

    /// Returns the pixels that a frame's thickness covers on the grid line before square `line`.
    fn frame_line(self, line: isize) -> Range<isize> {
        let start = line * self.pitch as isize;
        start..start + (self.gutter + 2 * self.overhang) as isize
    }
}

impl Scene {
    /// Calls `fill` for every rectangle of the picture, from back to front.
    pub fn shapes(&self, metrics: Metrics, fill: impl FnMut(PixelRect, Ink)) {
        let extent = metrics.extent(self.size());
        let mut brush = Brush { scene: self, metrics, extent, fill };
        if metrics.gutter == 0 {
            return brush.squares_without_gutters();
        }
        // The backdrop ends with the outer gutters, so a frame that overhangs them stands out.
        let inset = |length: usize| metrics.overhang as isize..(length - metrics.overhang) as isize;
        brush.rect(inset(extent.width), inset(extent.height), Ink::Backdrop);
        for (spot, square) in self.squares() {
            (brush.fill)(metrics.square(spot), square.ink);
        }
        for (spot, square) in self.squares().filter(|(_, square)| square.piece.is_some()) {
            brush.joints(spot, square.ink);
        }
        let (enclosing, others): (Vec<&FrameRect>, Vec<_>) =
            self.frames.iter().partition(|frame| frame.kind == FrameKind::Enclosing);
        for frame in enclosing {
            brush.lines(self.sides(frame), Ink::Enclosing);
        }
        for frame in &others {
            brush.lines(self.cuts(frame), Ink::Cut);
        }
        for frame in others {
            brush.lines(self.sides(frame), Ink::Frame);
        }
    }

    /// The four sides of `frame`.
    pub fn sides(&self, frame: &FrameRect) -> Vec<Stroke> {
        self.strokes(frame, &[frame.top, frame.bottom], &[frame.left, frame.right])
    }

    /// The lines that divide `frame`.
    pub fn cuts(&self, frame: &FrameRect) -> Vec<Stroke> {
        self.strokes(frame, frame.cut_across.as_slice(), frame.cut_down.as_slice())
    }

    /// The grid lines `rows` and `cols`, from one side of `frame` to the other, except where they
    /// would cross a piece.
    fn strokes(&self, frame: &FrameRect, rows: &[isize], cols: &[isize]) -> Vec<Stroke> {
        let across = rows
            .iter()
            .flat_map(|&y| (frame.left..frame.right).map(move |x| Edge::Top { row: y, col: x }));
        let down = cols
            .iter()
            .flat_map(|&x| (frame.top..frame.bottom).map(move |y| Edge::Left { row: y, col: x }));
        let mut strokes: Vec<Stroke> = Vec::new();
        for edge in across.chain(down).filter(|&edge| self.joint(edge).is_none()) {
            let (from, to) = match edge {
                Edge::Top { row: y, col: x } => (Corner { x, y }, Corner { x: x + 1, y }),
                Edge::Left { row: y, col: x } => (Corner { x, y }, Corner { x, y: y + 1 }),
            };
            let is_in_line = |last: &Stroke| last.from.x == to.x || last.from.y == to.y;
            match strokes.last_mut() {
                Some(last) if last.to == from && is_in_line(last) => last.to = to,
                _ => strokes.push(Stroke { from, to }),
            }
        }
        strokes
    }

    /// The squares before and after `edge`.
    pub fn beside(&self, edge: Edge) -> [Option<Square>; 2] {
        match edge {
            Edge::Top { row, col } => [self.square_at(row - 1, col), self.square_at(row, col)],
            Edge::Left { row, col } => [self.square_at(row, col - 1), self.square_at(row, col)],
        }
    }

    /// The ink of the piece that runs through `edge`, if one does.
    pub fn joint(&self, edge: Edge) -> Option<Ink> {
        let [Some(before), Some(after)] = self.beside(edge) else { return None };
        before.joins(after).then(|| before.ink.min(after.ink))
    }
}

/// The top or left edge of the square at a row and column, which may lie outside the scene.
#[derive(Clone, Copy)]
pub enum Edge {
    Top { row: isize, col: isize },
    Left { row: isize, col: isize },
}

/// Draws the parts of a scene, and clips what runs off the picture.
struct Brush<'a, F> {
    scene: &'a Scene,
    metrics: Metrics,
    extent: PixelSize,
    fill: F,
}

impl<F: FnMut(PixelRect, Ink)> Brush<'_, F> {
    fn rect(&mut self, across: Range<isize>, down: Range<isize>, ink: Ink) {
        let clip = |edge: isize, extent: usize| edge.clamp(0, extent as isize) as usize;
        let x = clip(across.start, self.extent.width);
        let y = clip(down.start, self.extent.height);
        let width = clip(across.end, self.extent.width).saturating_sub(x);
        let height = clip(down.end, self.extent.height).saturating_sub(y);
        if width > 0 && height > 0 {
            (self.fill)(PixelRect { x, y, width, height }, ink);
        }
    }

    /// Fills the gutters to the right of `spot` and below it, where the same piece continues.
    fn joints(&mut self, spot: Spot, ink: Ink) {
        let scene = self.scene;
        let joins = |next: Spot| {
            scene.size().contains(next) && scene.square(spot).joins(scene.square(next))
        };
        let PixelRect { x, y, width, height } = self.metrics.square(spot);
        let columns = x as isize..(x + width) as isize;
        let rows = y as isize..(y + height) as isize;
        let line_beside = columns.end..columns.end + self.metrics.gutter as isize;
        let line_under = rows.end..rows.end + self.metrics.gutter as isize;
        if joins(spot.right()) {
            self.rect(line_beside.clone(), rows, ink.min(scene.square(spot.right()).ink));
        }
        if joins(spot.below()) {
            self.rect(columns, line_under.clone(), ink.min(scene.square(spot.below()).ink));
        }
        if [spot.right(), spot.below(), spot.below().right()].into_iter().all(joins) {
            self.rect(line_beside, line_under, ink);
        }
    }

    fn lines(&mut self, strokes: Vec<Stroke>, ink: Ink) {
        let metrics = self.metrics;
        let span = |first, last| metrics.frame_line(first).start..metrics.frame_line(last).end;
        for Stroke { from, to } in strokes {
            self.rect(span(from.x, to.x), span(from.y, to.y), ink);
        }
    }

    /// Draws the squares with no gaps, and then the main frame over the squares that surround it.
    fn squares_without_gutters(&mut self) {
        let scene = self.scene;
        let frame = scene.frames.last().filter(|frame| frame.kind == FrameKind::Plain);
        for (spot, square) in scene.squares() {
            let is_odd = |frame: &FrameRect| frame.is_in_odd_part(spot);
            let is_darker = square.ink == Ink::Bare && frame.is_some_and(is_odd);
            let ink = if is_darker { Ink::Outside } else { square.ink };
            (self.fill)(self.metrics.square(spot), ink);
        }
        let Some(&FrameRect { top, left, bottom, right, .. }) = frame else { return };
        let margin = self.metrics.margin() as isize;
        let pitch = self.metrics.pitch as isize;
        let pixels = |index: isize| margin + index * pitch..margin + (index + 1) * pitch;
        let mut cover = |row: isize, col: isize| {
            // Beyond the squares, the frame lies on the picture's margin.
            let ink =
                scene.square_at(row, col).map_or(Ink::Frame, |square| square.ink.under_frame());
            self.rect(pixels(col), pixels(row), ink);
        };
        for col in left - 1..=right {
            cover(top - 1, col);
            cover(bottom, col);
        }
        for row in top..bottom {
            cover(row, left - 1);
            cover(row, right);
        }
    }
}

impl FrameRect {
    /// Whether `spot` is past exactly one of the two cuts. Without gutters the cuts cannot be
    /// drawn, so the bare parts between them alternate between two greys instead.
    fn is_in_odd_part(&self, spot: Spot) -> bool {
        let is_beyond =
            |cut: Option<isize>, index: usize| cut.is_some_and(|cut| index as isize >= cut);
        is_beyond(self.cut_across, spot.row) != is_beyond(self.cut_down, spot.col)
    }
}

/// A point at which grid lines cross. Line `n` runs just before square `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Corner {
    pub y: isize,
    pub x: isize,
}

/// A straight line from one corner to another, to the right or downwards.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Corner,
    pub to: Corner,
}
