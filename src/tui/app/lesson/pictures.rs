//! The pictures of the lesson.

use crate::board::tiling::{Cell, Quadrant, Tiling, Tromino, Window};
use crate::replay::{Focus, Progress, Recursion, Run, SceneRequest, hue_of};
use crate::scene::{Colouring, FrameKind, Glyph, Hue, Ink, Scene, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illustration {
    Bare,
    Covered,
    FourLs,
    /// The square around the defect, doubled this many times.
    Rings {
        count: u32,
    },
    Split,
    /// The split board, with the quadrant that holds the defect picked out.
    DefectQuadrant,
    /// The split board with its centre tromino.
    Centre,
    /// The quadrants pulled apart, each with its hole, and the first few of them covered.
    Apart {
        covered: usize,
    },
    LargeLs {
        block_level: u32,
    },
}

impl Illustration {
    pub fn is_pulled_apart(self) -> bool {
        matches!(self, Self::Apart { .. })
    }

    /// Whether pieces of one colour lie side by side in it.
    pub fn needs_gaps(self) -> bool {
        matches!(self, Self::Rings { count: 1.. } | Self::LargeLs { .. })
    }

    /// Whether the picture is one board, whose rows and columns can be numbered.
    pub fn has_rulers(self) -> bool {
        self != Self::FourLs && !self.is_pulled_apart()
    }

    pub fn scene(self, tiling: &Tiling, colouring: Colouring) -> Scene {
        let run = Recursion(*tiling);
        let finished = SceneRequest::finished(View::of_cells(tiling.window()), colouring);
        let split = |step| {
            let focus = Some(Focus::on(tiling.whole().into()));
            run.scene(&SceneRequest { progress: Progress::at_step(step), focus, ..finished })
        };
        match self {
            Self::Bare => run.scene(&SceneRequest { progress: Progress::BARE, ..finished }),
            Self::Covered => run.scene(&finished),
            Self::FourLs => orientations(tiling),
            Self::Rings { count } => rings_of_three(tiling, count),
            Self::Split => split(0),
            Self::DefectQuadrant => pick_defect_quadrant(split(0), tiling),
            Self::Centre => split(1),
            Self::Apart { covered } => pulled_apart(tiling, covered, colouring),
            Self::LargeLs { block_level } => large_ls(tiling, colouring, block_level),
        }
    }
}

/// The four 2×2 boards side by side, with a frame around the one that has the user's defect.
fn orientations(tiling: &Tiling) -> Scene {
    /// From one small board to the next: its two cells, and one for the gap.
    const SPACING: u64 = 3;
    let window = Window::square(Cell::default(), SPACING + 2);
    let mut scene = Scene::new(View::of_cells(window), Ink::Backdrop);
    for orientation in Quadrant::ALL {
        let block = Cell::default().towards(orientation, SPACING);
        let missing = block.towards(orientation, 1);
        scene.place(Tromino { block, orientation }, Ink::Piece(Hue::facing(orientation)));
        if orientation == tiling.whole().tromino().orientation() {
            scene.mark_defect(missing);
            scene.frame(Window::square(block, 2), FrameKind::Plain);
        } else {
            scene.tint(missing, Ink::OUTSIDE);
        }
    }
    scene
}

fn pick_defect_quadrant(mut scene: Scene, tiling: &Tiling) -> Scene {
    let window = tiling.whole().child(tiling.whole().tromino().orientation()).window();
    scene.tint_bare(tiling.window(), Ink::OUTSIDE);
    scene.tint_bare(window, Ink::SUBJECT);
    scene.frame(window, FrameKind::Plain);
    scene
}

/// The four quadrants with an empty row and column between them. The first `covered` are tiled.
fn pulled_apart(tiling: &Tiling, covered: usize, colouring: Colouring) -> Scene {
    let window = Window::square(Cell::default(), tiling.side() + 1);
    let mut scene = Scene::new(View::of_cells(window), Ink::Backdrop);
    let whole = tiling.whole();
    for (index, quadrant) in Quadrant::ALL.into_iter().enumerate() {
        let sub = whole.child(quadrant);
        let shifted = |cell: Cell| cell.towards(quadrant, 1);
        for cell in sub.window().cells() {
            scene.tint(shifted(cell), Ink::BARE);
        }
        for inner in tiling.within(sub.window()).filter(|inner| index < covered && *inner != whole)
        {
            let tromino = Tromino { block: shifted(inner.tromino().block), ..inner.tromino() };
            scene.place(tromino, Ink::Piece(hue_of(&inner, colouring, 0)));
        }
        if sub.hole() == tiling.defect() {
            scene.mark_defect(shifted(sub.hole()));
        } else {
            let piece = scene.new_piece();
            scene.paint(shifted(sub.hole()), Some(piece), Ink::Piece(hue_of(&whole, colouring, 0)));
            scene.mark(shifted(sub.hole()), Glyph::Hole);
        }
    }
    scene
}

/// Each doubling of the square around the defect adds three equal squares.
fn rings_of_three(tiling: &Tiling, rings: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::BARE);
    for level in 1..=rings {
        let sub = tiling.whole().descendant(tiling.defect(), level);
        for quadrant in sub.tromino().orientation().others() {
            let square = sub.child(quadrant).window();
            let piece = scene.new_piece();
            for cell in square.cells() {
                scene.paint(cell, Some(piece), Ink::Piece(hue_of(&sub, Colouring::Level, 0)));
            }
            scene.inscribe(square.origin, &square.width.pow(2).to_string());
        }
    }
    scene.mark_defect(tiling.defect());
    scene
}

/// The real trominoes, each in the colour of the large L, made of blocks, that it is part of.
fn large_ls(tiling: &Tiling, colouring: Colouring, block_level: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::BARE);
    let in_blocks = tiling.resized(tiling.k() - block_level);
    for sub in tiling.within(tiling.window()) {
        let tromino = sub.tromino();
        let Some(large) = in_blocks.covering(tromino.corner().block(block_level)) else {
            // It lies in the defect's own block.
            scene.place(tromino, Ink::Begun);
            continue;
        };
        scene.place(tromino, Ink::Piece(hue_of(&large, colouring, 0)));
        // Without colour, a shared letter shows what belongs together.
        let letter = char::from(b'A' + (large.number() - 1) as u8);
        scene.inscribe(tromino.corner(), &letter.to_string());
    }
    scene.mark_defect(tiling.defect());
    scene
}
