//! A scene as rectangles of ink: the geometry that the half-block, SVG and raster painters share.

use super::{Frame, FrameKind, Ink, Label, Scene, Shade, Spot, Square};

/// A rectangle of pixels within the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// Where a label may go, and what it would be written on.
pub struct LabelSpot {
    pub area: PixelRect,
    pub ink: Ink,
}

/// The sizes of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metrics {
    /// From one square to the next.
    pub pitch: usize,
    /// The part of the pitch that parts two pieces.
    pub gutter: usize,
    /// The thickness of frames, and of the margin that leaves room for them.
    pub line: usize,
}

impl Metrics {
    /// The width of a picture of `squares` squares each way.
    pub fn extent(self, squares: usize) -> usize {
        squares * self.pitch - self.gutter + 2 * self.line
    }

    /// A gutter parts what otherwise needs shades: turned trominoes, and bare cells.
    fn shown(self, ink: Ink, (row, col): Spot) -> Ink {
        match (ink, self.gutter) {
            (Ink::Turned(_), 1..) => Ink::Turned(Shade::FineEven),
            (Ink::Bare(lighter), 0) if self.pitch > 1 => Ink::Bare(lighter + (row + col) as u8 % 2),
            _ => ink,
        }
    }

    pub fn square(self, (row, col): Spot) -> PixelRect {
        let side = self.pitch - self.gutter;
        PixelRect {
            x: self.line + col * self.pitch,
            y: self.line + row * self.pitch,
            width: side,
            height: side,
        }
    }
}

impl Scene {
    /// Gives `fill` every rectangle, from back to front.
    pub fn shapes(&self, metrics: Metrics, mut fill: impl FnMut(PixelRect, Ink)) {
        let extent = metrics.extent(self.side());
        fill(PixelRect { x: 0, y: 0, width: extent, height: extent }, Ink::Backdrop);
        let mut pen = Pen { metrics, extent: extent as isize, fill };
        // What runs in the gutters comes first, so that the pieces bridge it.
        let lies_behind = |frame: &&Frame| metrics.gutter > 0 && frame.kind == FrameKind::Locator;
        self.frames.iter().filter(lies_behind).for_each(|frame| pen.frame(frame));
        if metrics.gutter > 0 {
            self.frames
                .iter()
                .filter(|frame| frame.kind == FrameKind::Split)
                .for_each(|frame| pen.dividers(frame));
        }
        for ((row, col), square) in self.squares() {
            let square = Square { ink: metrics.shown(square.ink, (row, col)), ..square };
            let area = metrics.square((row, col));
            (pen.fill)(area, square.ink);
            if metrics.gutter == 0 || square.piece.is_none() {
                continue;
            }
            let joins =
                |next: Spot| next.0.max(next.1) < self.side() && square.joins(self.square(next));
            let (right, below) = ((row, col + 1), (row + 1, col));
            let across = PixelRect { x: area.x + area.width, width: metrics.gutter, ..area };
            let down = PixelRect { y: area.y + area.height, height: metrics.gutter, ..area };
            for (next, joint) in
                [(right, across), (below, down)].into_iter().filter(|&(next, _)| joins(next))
            {
                (pen.fill)(joint, square.ink.min(self.square(next).ink));
            }
            if [right, below, (row + 1, col + 1)].into_iter().all(joins) {
                (pen.fill)(PixelRect { x: across.x, width: metrics.gutter, ..down }, square.ink);
            }
        }
        self.frames.iter().filter(|frame| !lies_behind(frame)).for_each(|frame| pen.frame(frame));
        if let Some(defect) = self.defect().filter(|_| self.side() >= 16) {
            pen.reticle(defect);
        }
        // A frame may have no gutter to run in, but must not hide what it is there to point out.
        for &spot in &self.beacons {
            (pen.fill)(metrics.square(spot), self.square(spot).ink);
        }
    }

    /// The first place for `label` that `fits`: its own square, or else two squares of its piece.
    pub fn label_spot(
        &self,
        label: &Label,
        metrics: Metrics,
        fits: impl Fn(usize) -> bool,
    ) -> Option<LabelSpot> {
        let own = metrics.square(label.spot);
        let spread = label.spread.map(|col| PixelRect {
            width: own.width + metrics.pitch,
            ..metrics.square((label.spot.0, col.min(label.spot.1)))
        });
        let area = std::iter::once(own).chain(spread).find(|area| fits(area.width))?;
        Some(LabelSpot { area, ink: metrics.shown(self.square(label.spot).ink, label.spot) })
    }
}

/// Draws lines that may run off the picture.
struct Pen<F> {
    metrics: Metrics,
    extent: isize,
    fill: F,
}

impl<F: FnMut(PixelRect, Ink)> Pen<F> {
    fn rect(&mut self, (left, right): (isize, isize), (top, bottom): (isize, isize), ink: Ink) {
        let [left, right, top, bottom] =
            [left, right, top, bottom].map(|edge| edge.clamp(0, self.extent) as usize);
        if left < right && top < bottom {
            (self.fill)(
                PixelRect { x: left, y: top, width: right - left, height: bottom - top },
                ink,
            );
        }
    }

    /// The pixels of the squares from `first` up to `end`.
    fn span(&self, first: isize, end: isize) -> (isize, isize) {
        let Metrics { pitch, gutter, line } = self.metrics;
        (
            line as isize + first * pitch as isize,
            line as isize + end * pitch as isize - gutter as isize,
        )
    }

    fn dividers(&mut self, frame: &Frame) {
        if frame.bottom - frame.top >= 2 {
            let (across, down) =
                (self.span(frame.left, frame.right), self.span(frame.top, frame.bottom));
            let gutter = self.metrics.gutter as isize;
            let middle = |(start, end): (isize, isize)| {
                ((start + end - gutter) / 2, (start + end + gutter) / 2)
            };
            self.rect(across, middle(down), Ink::Divider);
            self.rect(middle(across), down, Ink::Divider);
        }
    }

    fn frame(&mut self, frame: &Frame) {
        let line = self.metrics.line as isize;
        let ((left, right), (top, bottom)) =
            (self.span(frame.left, frame.right), self.span(frame.top, frame.bottom));
        let (left, right, top, bottom) = (left - line, right + line, top - line, bottom + line);
        let ink = if frame.kind == FrameKind::Locator { Ink::Locator } else { Ink::Frame };
        // Where its line would hide whole cells, a locator is only its corners.
        let arm = match (frame.kind, self.metrics.pitch) {
            (FrameKind::Locator, 1) => (3 * line).max((right - left) / 6),
            _ => (right - left).max(bottom - top),
        };
        let ends = |start: isize, end: isize, length: isize| {
            [(start, end.min(start + length)), (start.max(end - length), end)]
        };
        for (across_length, down_length) in [(arm, line), (line, arm)] {
            for across in ends(left, right, across_length) {
                for down in ends(top, bottom, down_length) {
                    self.rect(across, down, ink);
                }
            }
        }
    }

    /// Four arms that point at a square too small to carry a glyph. They keep clear of its neighbours.
    /// They are dark, so that they cannot be taken for pieces.
    fn reticle(&mut self, (row, col): Spot) {
        if self.metrics.pitch + 2 > 3 * self.metrics.line {
            return;
        }
        let (across, down) =
            (self.span(col as isize, col as isize + 1), self.span(row as isize, row as isize + 1));
        let (gap, length) = (self.metrics.pitch as isize, 4 * self.metrics.pitch as isize);
        let arms = |(start, end): (isize, isize)| {
            [(start - gap - length, start - gap), (end + gap, end + gap + length)]
        };
        for (horizontal, vertical) in arms(across).into_iter().zip(arms(down)) {
            self.rect(horizontal, down, Ink::Backdrop);
            self.rect(across, vertical, Ink::Backdrop);
        }
    }
}
