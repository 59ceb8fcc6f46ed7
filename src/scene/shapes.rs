//! A scene as rectangles of ink: the geometry that the half-block, SVG and raster painters share.

use std::ops::Range;

use super::{FrameKind, FrameRect, GridSize, Ink, Inscription, Scene, Shade, Spot};

/// From this many squares a side, a defect too small for its glyph gets arms that point at it.
const MIN_SIDE_FOR_RETICLE: usize = 16;

/// A rectangle of pixels within the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelSize {
    pub width: usize,
    pub height: usize,
}

impl PixelSize {
    pub const fn square(side: usize) -> Self {
        Self { width: side, height: side }
    }
}

/// Where an inscription may go, and what it would be written on.
pub struct InscriptionRoom {
    pub area: PixelRect,
    pub ink: Ink,
}

/// The sizes of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metrics {
    /// The distance from one square to the next.
    pub pitch: usize,
    /// The part of the pitch that separates two pieces.
    pub gutter: usize,
    /// The thickness of frames, and of the margin that leaves room for them.
    pub line: usize,
}

impl Metrics {
    /// The size of a whole picture, with its margin.
    pub fn extent(self, size: GridSize) -> PixelSize {
        let length = |squares: usize| squares * self.pitch - self.gutter + 2 * self.line;
        PixelSize { width: length(size.cols), height: length(size.rows) }
    }

    pub fn square(self, spot: Spot) -> PixelRect {
        let side = self.pitch - self.gutter;
        PixelRect {
            x: self.line + spot.col * self.pitch,
            y: self.line + spot.row * self.pitch,
            width: side,
            height: side,
        }
    }

    /// Without a gutter, turned trominoes and bare cells need shades to be told apart.
    fn shown(self, ink: Ink, spot: Spot) -> Ink {
        match (ink, self.gutter) {
            (Ink::Turned(_), 1..) => Ink::Turned(Shade::FineEven),
            (Ink::Bare(lighter), 0) if self.pitch > 1 => {
                Ink::Bare(lighter + (spot.row + spot.col) as u8 % 2)
            }
            _ => ink,
        }
    }

    /// The pixels of the squares from `first` up to `end`, along either axis.
    fn span(self, first: isize, end: isize) -> Range<isize> {
        let start_of = |square: isize| self.line as isize + square * self.pitch as isize;
        start_of(first)..start_of(end) - self.gutter as isize
    }
}

impl Scene {
    /// Gives `fill` every rectangle, from back to front.
    pub fn shapes(&self, metrics: Metrics, fill: impl FnMut(PixelRect, Ink)) {
        let extent = metrics.extent(self.size());
        let mut brush = Brush { scene: self, metrics, extent, fill };
        brush.rect(0..extent.width as isize, 0..extent.height as isize, Ink::Backdrop);
        // What runs in the gutters comes first, so that the pieces bridge it.
        let has_gutter = metrics.gutter > 0;
        let lies_behind = |frame: &&FrameRect| has_gutter && frame.kind == FrameKind::Locator;
        for frame in self.frames.iter().filter(lies_behind) {
            brush.frame(frame);
        }
        for frame in self.frames.iter().filter(|frame| has_gutter && frame.kind == FrameKind::Split)
        {
            brush.dividers(frame);
        }
        for (spot, square) in self.squares() {
            let ink = metrics.shown(square.ink, spot);
            (brush.fill)(metrics.square(spot), ink);
            if has_gutter && square.piece.is_some() {
                brush.joints(spot, ink);
            }
        }
        for frame in self.frames.iter().filter(|frame| !lies_behind(frame)) {
            brush.frame(frame);
        }
        let is_large = self.size().longer_side() >= MIN_SIDE_FOR_RETICLE;
        if let Some(defect) = self.defect().filter(|_| is_large) {
            brush.reticle(defect);
        }
        // A frame may have no gutter to run in, but must not hide what it is there to point out.
        for &spot in &self.beacons {
            (brush.fill)(metrics.square(spot), self.square(spot).ink);
        }
    }

    /// The first place whose width `fits`: the inscription's own square, or else two of its piece.
    pub fn room_for(
        &self,
        inscription: &Inscription,
        metrics: Metrics,
        fits: impl Fn(usize) -> bool,
    ) -> Option<InscriptionRoom> {
        let spot = inscription.spot;
        let own = metrics.square(spot);
        let spread = inscription.spread.map(|col| PixelRect {
            width: own.width + metrics.pitch,
            ..metrics.square(Spot::new(spot.row, col.min(spot.col)))
        });
        let area = std::iter::once(own).chain(spread).find(|area| fits(area.width))?;
        Some(InscriptionRoom { area, ink: metrics.shown(self.square(spot).ink, spot) })
    }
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

    /// Bridges the gutters to the right of `spot` and below it, where its piece goes on.
    fn joints(&mut self, spot: Spot, ink: Ink) {
        let scene = self.scene;
        let joins = |next: Spot| {
            scene.size().contains(next) && scene.square(spot).joins(scene.square(next))
        };
        let area = self.metrics.square(spot);
        let gutter = self.metrics.gutter;
        let beside = PixelRect { x: area.x + area.width, width: gutter, ..area };
        let under = PixelRect { y: area.y + area.height, height: gutter, ..area };
        for (next, joint) in [(spot.right(), beside), (spot.below(), under)] {
            if joins(next) {
                (self.fill)(joint, ink.min(scene.square(next).ink));
            }
        }
        if [spot.right(), spot.below(), spot.below().right()].into_iter().all(joins) {
            (self.fill)(PixelRect { x: beside.x, width: gutter, ..under }, ink);
        }
    }

    /// Draws the two lines between the quadrants of `frame`.
    fn dividers(&mut self, frame: &FrameRect) {
        if frame.bottom - frame.top < 2 {
            return;
        }
        let across = self.metrics.span(frame.left, frame.right);
        let down = self.metrics.span(frame.top, frame.bottom);
        let gutter = self.metrics.gutter as isize;
        let middle = |span: &Range<isize>| {
            (span.start + span.end - gutter) / 2..(span.start + span.end + gutter) / 2
        };
        self.rect(across.clone(), middle(&down), Ink::Divider);
        self.rect(middle(&across), down, Ink::Divider);
    }

    /// Draws a frame as two arms from each corner, which meet unless it is a small locator.
    fn frame(&mut self, frame: &FrameRect) {
        let line = self.metrics.line as isize;
        let widened = |span: Range<isize>| span.start - line..span.end + line;
        let across = widened(self.metrics.span(frame.left, frame.right));
        let down = widened(self.metrics.span(frame.top, frame.bottom));
        let ink = if frame.kind == FrameKind::Locator { Ink::Locator } else { Ink::Frame };
        // Where its line would hide whole cells, a locator is only its corners.
        let arm = match (frame.kind, self.metrics.pitch) {
            (FrameKind::Locator, 1) => (3 * line).max(across.len() as isize / 6),
            _ => across.len().max(down.len()) as isize,
        };
        let ends = |span: &Range<isize>, length: isize| {
            [
                span.start..span.end.min(span.start + length),
                span.start.max(span.end - length)..span.end,
            ]
        };
        for (width, height) in [(arm, line), (line, arm)] {
            for columns in ends(&across, width) {
                for rows in ends(&down, height) {
                    self.rect(columns.clone(), rows, ink);
                }
            }
        }
    }

    /// Draws four dark arms that point at a square which is too small to carry a glyph.
    fn reticle(&mut self, spot: Spot) {
        if self.metrics.pitch + 2 > 3 * self.metrics.line {
            return;
        }
        let across = self.metrics.span(spot.col as isize, spot.col as isize + 1);
        let down = self.metrics.span(spot.row as isize, spot.row as isize + 1);
        let gap = self.metrics.pitch as isize;
        let reach = 5 * gap;
        let arms = |span: &Range<isize>| {
            [span.start - reach..span.start - gap, span.end + gap..span.end + reach]
        };
        for (horizontal, vertical) in arms(&across).into_iter().zip(arms(&down)) {
            self.rect(horizontal, down.clone(), Ink::Backdrop);
            self.rect(across.clone(), vertical, Ink::Backdrop);
        }
    }
}
