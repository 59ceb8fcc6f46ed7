//! The colours that the recursion's scenes bring together, in both themes.

use std::collections::BTreeSet;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::scene;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::tests::any_covering;
use crate::board::tiling::tests::{every_board, seeded};
use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::replay::{self, SceneRequest};
use crate::scene::{Colouring, Floor, Ink, Scene, Shade, Theme, View, Xterm};

const THEMES: [Theme; 2] = [Theme::Dark, Theme::Light];
const COLOURINGS: [Colouring; 3] = [Colouring::Level, Colouring::Orientation, Colouring::Three];

/// The inks of every two squares that share an edge and are of different pieces.
fn neighbours(scene: &Scene) -> Vec<[Ink; 2]> {
    let mut pairs = Vec::new();
    for (spot, square) in scene.squares() {
        for next in [spot.below(), spot.right()] {
            if scene.size().contains(next) && !square.joins(scene.square(next)) {
                pairs.push([square.ink, scene.square(next).ink]);
            }
        }
    }
    pairs
}

/// Every pair of inks that touch somewhere on these boards, finished.
fn touching() -> BTreeSet<[Ink; 2]> {
    let mut pairs = BTreeSet::new();
    let small = every_board(4).map(|(tiling, _)| tiling);
    for tiling in small.chain([Tiling::clamped(6, Cell::new(21, 42))]) {
        for colouring in COLOURINGS {
            pairs.extend(neighbours(&scene(tiling, 6, |request| request.colouring = colouring)));
        }
    }
    for board in rectangles() {
        let run = replay::on(board);
        for colouring in COLOURINGS {
            let request = SceneRequest::finished(View::of_cells(board.window()), colouring);
            pairs.extend(neighbours(
                &run.scene(&SceneRequest { numbers: replay::Numbers::None, ..request }),
            ));
        }
    }
    pairs
}

/// Every rectangle up to 14×14 with every defect that has a tiling, and some up to the limit.
fn rectangles() -> Vec<Chessboard> {
    let sizes = (2..=14).flat_map(|rows| (2..=14).map(move |cols| BoardSize { rows, cols }));
    let small =
        sizes.flat_map(|size| size.window().cells().map(move |cell| Chessboard::new(size, cell)));
    let mut runner = TestRunner::new(seeded(0));
    let large =
        (0..24).map(|_| Chessboard::from(&any_covering().new_tree(&mut runner).unwrap().current()));
    small.filter(|board| board.obstacle().is_none()).chain(large).collect()
}

/// The CIE76 distance for the viewer who sees the least of it: one with normal sight, protanopia,
/// deuteranopia or tritanopia. The matrices are those of Machado, Oliveira and Fernandes (2009).
fn least_distance(a: Xterm, b: Xterm) -> f32 {
    let sights = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    let apply = |matrix: [[f32; 3]; 3], v: [f32; 3]| {
        matrix.map(|row| (row[0] * v[0] + row[1] * v[1] + row[2] * v[2]).clamp(0.0, 1.0))
    };
    let lab = |colour: Xterm, sight| {
        let relative_xyz = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
        let [x, y, z] =
            apply(relative_xyz, apply(sight, colour.linear())).map(|t| t.max(0.009).cbrt());
        [116.0 * y, 500.0 * (x - y), 200.0 * (y - z)]
    };
    let distance = |sight| {
        lab(a, sight).iter().zip(lab(b, sight)).map(|(p, q)| (p - q).powi(2)).sum::<f32>().sqrt()
    };
    sights.map(distance).into_iter().fold(f32::MAX, f32::min)
}

fn faded(ink: Ink) -> Ink {
    if let Ink::Piece(hue) = ink { Ink::Faded(hue) } else { ink }
}

#[test]
fn neighbours_differ_in_every_colouring_even_for_colour_blind_viewers() {
    let mut faults = BTreeSet::new();
    for pair in touching() {
        for theme in THEMES {
            for (inks, min_distance) in [(pair, 12.0), (pair.map(faded), 8.0)] {
                let [a, b] = inks.map(|ink| ink.colour(theme));
                let distance = least_distance(a, b);
                if distance < min_distance {
                    faults
                        .insert(format!("{theme:?}: {} and {} are {distance:.1} apart", a.0, b.0));
                }
            }
        }
    }
    assert_eq!(faults, BTreeSet::new());
}

#[test]
fn lettering_is_readable_and_the_current_tromino_is_brightest_on_dark() {
    let pieces = touching().into_iter().flatten().flat_map(|ink| [ink, faded(ink)]);
    let turned = Shade::OF_SQUARES
        .into_iter()
        .chain([Shade::FirstSpare, Shade::SecondSpare, Shade::ThirdSpare])
        .map(Ink::Turned);
    let others = [Ink::Fault, Ink::Frame, Ink::Held, Ink::SUBJECT, Ink::OUTSIDE];
    for ink in pieces.chain(turned).chain(others) {
        for theme in THEMES {
            let ground = ink.colour(theme);
            assert!(ground.contrast(ground.lettering()) >= 4.5, "{ink:?}");
        }
        let brightness = |ink: Ink| ink.colour(Theme::Dark).contrast(Xterm::BLACK);
        assert!(ink == Ink::Held || brightness(ink) < brightness(Ink::Current), "{ink:?}");
    }
}

#[test]
fn bare_cells_stand_two_to_one_against_their_lines_wherever_they_are_the_subject() {
    for theme in THEMES {
        for floor in [Floor::Subject, Floor::AlternateSubject] {
            for ink in [Ink::Bare(floor), Ink::Chequer(floor)] {
                let contrast = ink.colour(theme).contrast(Ink::Backdrop.colour(theme));
                assert!(contrast >= 2.0, "{ink:?} in {theme:?}");
            }
        }
    }
}
