//! The scenes of the recursion, and the colours that they bring together.

use crate::run::{Focus, Progress, Recipe, Recursion, Run};
use crate::scene::{Colouring, Hue, Ink, Scene, Shade, Spot, View, Xterm};
use crate::tiling::tests::every_board;
use crate::tiling::{Cell, Order, Tiling, Window};

const COLOURINGS: [Colouring; 3] = [Colouring::Level, Colouring::Orientation, Colouring::Three];

/// The finished board in at most 2^`detail` squares each way, with `change` made to the recipe.
fn scene(tiling: Tiling, detail: u32, change: impl FnOnce(&mut Recipe)) -> Scene {
    let mut recipe = Recipe::finished(View::fitting(tiling.window(), detail), Colouring::Level);
    change(&mut recipe);
    Recursion(tiling).scene(&recipe)
}

/// The inks of every two squares that share an edge and are of different pieces.
fn neighbours(scene: &Scene) -> Vec<(Ink, Ink)> {
    let mut pairs = Vec::new();
    for (spot, square) in scene.squares() {
        for next in [spot.below(), spot.right()] {
            if scene.size().contains(next) && !square.joins(scene.square(next)) {
                pairs.push((square.ink, scene.square(next).ink));
            }
        }
    }
    pairs
}

/// CIE76 distance, for the viewer who sees the least of it: one with normal sight, protanopia,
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

/// Every pair of inks that touch somewhere on these boards, finished.
fn touching() -> std::collections::BTreeSet<(Ink, Ink)> {
    let boards =
        every_board(4).map(|(tiling, _)| tiling).chain([Tiling::clamped(6, Cell::new(21, 42))]);
    boards
        .flat_map(|tiling| {
            COLOURINGS.map(|colouring| {
                neighbours(&scene(tiling, 6, |recipe| recipe.colouring = colouring))
            })
        })
        .flatten()
        .collect()
}

#[test]
fn neighbours_differ_in_every_colouring_even_for_colour_blind_viewers() {
    let dimmed = |ink| if let Ink::Piece(hue) = ink { Ink::Dimmed(hue) } else { ink };
    let too_close = |(a, b): (Ink, Ink), least| {
        let distance = least_distance(a.colour(), b.colour());
        (distance < least).then(|| format!("{:?} and {:?}: {distance:.0}", a.colour(), b.colour()))
    };
    let pairs = touching().into_iter().filter(|(a, b)| a <= b);
    let faults: Vec<_> = pairs
        .flat_map(|(a, b)| [too_close((a, b), 12.0), too_close((dimmed(a), dimmed(b)), 8.0)])
        .flatten()
        .collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn lettering_is_readable_and_the_current_tromino_is_brightest() {
    let hues = touching()
        .into_iter()
        .filter_map(|(ink, _)| if let Ink::Piece(hue) = ink { Some(hue) } else { None });
    let turned = [Shade::FineEven, Shade::FineOdd, Shade::Coarse].map(Ink::Turned);
    let others =
        [Ink::Hole, Ink::Defect, Ink::Frame, Ink::Locator, Ink::Ghost].into_iter().chain(turned);
    for ink in hues.flat_map(|hue| [Ink::Piece(hue), Ink::Dimmed(hue)]).chain(others) {
        let ground = ink.colour().luminance() + 0.05;
        let lettering = ink.colour().lettering().luminance() + 0.05;
        assert!(ground.max(lettering) / ground.min(lettering) >= 4.5, "{ink:?}");
        assert!(ink.colour().luminance() < Ink::Current.colour().luminance(), "{ink:?}");
    }
}

#[test]
fn an_overview_is_the_smaller_board_with_the_real_levels() {
    let huge = Tiling::clamped(63, Cell::new(5 << 59 | 12_345, 11 << 59));
    let overview = scene(huge, 4, |_| {});
    let small = scene(Tiling::clamped(4, Cell::new(5, 11)), 4, |_| {});
    assert!(overview.squares().zip(small.squares()).all(|((_, a), (_, b))| a.piece == b.piece));
    assert_eq!(overview.square(Spot::new(8, 8)).ink, Ink::Piece(Hue::Level(63)));
}

#[test]
fn a_block_is_covered_only_once_its_own_sub_board_is_finished() {
    let tiling = Tiling::clamped(4, Cell::new(5, 10));
    for (order, step) in [Order::Depth, Order::Level]
        .into_iter()
        .flat_map(|order| (0..=85).map(move |step| (order, step)))
    {
        let scene = scene(tiling, 2, |recipe| recipe.progress = Progress::Step { step, order });
        for (spot, square) in scene.squares().filter(|(_, square)| square.ink != Ink::Defect) {
            let mut cells = Window::square(scene.view().cell(spot), 4).cells();
            let is_covered = cells.all(|cell| tiling.covering(cell).unwrap().step(order) <= step);
            assert_eq!(
                matches!(square.ink, Ink::Piece(_)),
                is_covered,
                "{order:?} {step} {spot:?}"
            );
        }
    }
}

#[test]
fn a_step_shows_its_tromino_hole_and_quadrants_and_dims_the_rest() {
    let tiling = Tiling::clamped(3, Cell::new(2, 5));
    let focus = tiling.at_step(12, Order::Depth);
    let scene = scene(tiling, 3, |recipe| {
        recipe.progress = Progress::at_step(12);
        recipe.focus = focus.map(|sub| Focus::on(sub.into()));
    });
    let inks = [(5, 1), (4, 3), (4, 0), (4, 2), (7, 7), (2, 5), (1, 1)]
        .map(|(row, col)| scene.square(Spot { row, col }).ink);
    assert_eq!(
        inks,
        [
            Ink::Current,
            Ink::Hole,
            Ink::BARE_EVEN,
            Ink::BARE_ODD,
            Ink::BARE,
            Ink::Defect,
            Ink::Dimmed(Hue::Level(2))
        ]
    );
}

#[test]
fn just_the_trominoes_that_turned_are_marked() {
    let moved = Tiling::clamped(3, Cell::new(0, 4));
    let scene = scene(moved, 3, |recipe| recipe.old_defect = Some(Cell::new(0, 3)));
    assert_eq!(
        scene.squares().filter(|(_, square)| matches!(square.ink, Ink::Turned(_))).count(),
        3 * 7
    );
}
