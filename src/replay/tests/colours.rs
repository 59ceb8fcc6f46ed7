//! Tests that colours which meet in a scene can be told apart, in every palette.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::scene;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::tests::any_covering;
use crate::board::tiling::tests::{every_board, seeded};
use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::replay::{self, SceneRequest};
use crate::scene::{Colour, Colouring, Hue, Ink, LevelColour, Palette, Scene, Shade, Theme, View};

const PALETTES: [Palette; 4] = [
    Palette::in_full(Theme::Dark),
    Palette::in_full(Theme::Light),
    Palette { theme: Theme::Dark, has_true_colour: false },
    Palette { theme: Theme::Light, has_true_colour: false },
];
const COLOURINGS: [Colouring; 3] = [Colouring::Level, Colouring::Orientation, Colouring::Three];

const SHADES: [Shade; 3] = Shade::OF_SQUARES;

/// Returns the inks of every pair of adjacent squares that belong to different pieces.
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

/// The pairs take long to find, so the tests share them.
static TOUCHING: LazyLock<BTreeSet<[Ink; 2]>> = LazyLock::new(touching);

/// Collects every pair of inks that are adjacent on a sample of finished boards.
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

/// Returns every board up to 14×14 that has a tiling, and a sample of boards up to the size limit.
fn rectangles() -> Vec<Chessboard> {
    let sizes = (2..=14).flat_map(|rows| (2..=14).map(move |cols| BoardSize { rows, cols }));
    let small =
        sizes.flat_map(|size| size.window().cells().map(move |cell| Chessboard::new(size, cell)));
    let mut runner = TestRunner::new(seeded(0));
    let large =
        (0..24).map(|_| Chessboard::from(&any_covering().new_tree(&mut runner).unwrap().current()));
    small.filter(|board| board.obstacle().is_none()).chain(large).collect()
}

/// Returns the smallest CIE76 distance between `a` and `b` under normal vision, protanopia,
/// deuteranopia and tritanopia. The matrices are those of Machado, Oliveira and Fernandes (2009).
fn least_distance(a: Colour, b: Colour) -> f32 {
    let sights = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    let apply = |matrix: [[f32; 3]; 3], v: [f32; 3]| {
        matrix.map(|row| (row[0] * v[0] + row[1] * v[1] + row[2] * v[2]).clamp(0.0, 1.0))
    };
    let lab = |colour: Colour, sight| {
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

/// Returns every hue of a piece on the sample boards, both in a file and on a screen with gaps.
fn hues() -> BTreeSet<Hue> {
    let hue = |ink| if let Ink::Piece(hue) = ink { Some(hue) } else { None };
    TOUCHING.iter().flatten().flat_map(|&ink| [ink, ink.on_screen(true)]).filter_map(hue).collect()
}

#[test]
fn neighbours_differ_in_every_colouring_even_for_colour_blind_viewers() {
    let mut faults = BTreeSet::new();
    let without_gaps = TOUCHING.iter().map(|inks| inks.map(|ink| ink.on_screen(false)));
    let pairs = TOUCHING.iter().copied().chain(without_gaps);
    for (inks, palette) in pairs.flat_map(|inks| PALETTES.map(|palette| (inks, palette))) {
        let [a, b] = inks.map(|ink| palette.colour(ink));
        let distance = least_distance(a, b);
        if distance < 12.0 {
            faults.insert(format!("{palette:?}: {inks:?} are {distance:.1} apart"));
        }
    }
    assert_eq!(faults, BTreeSet::new());
}

#[test]
fn a_piece_is_never_taken_for_a_bare_cell_a_spoiled_cell_or_the_current_tromino() {
    let mut faults = BTreeSet::new();
    for (palette, hue) in hues().into_iter().flat_map(|hue| PALETTES.map(|palette| (palette, hue)))
    {
        let piece = palette.colour(Ink::Piece(hue));
        // The twelve orientation hues cannot all contrast with grey as much as the other hues do.
        let min_contrast = if matches!(hue, Hue::Facing(..)) { 1.25 } else { 1.5 };
        for bare in [Ink::Bare, Ink::Outside] {
            let other = palette.colour(bare);
            if piece.contrast(other) < min_contrast || least_distance(piece, other) < 12.0 {
                faults.insert(format!("{palette:?}: {hue:?} and {bare:?}"));
            }
        }
        for special in [Ink::Current, Ink::Fault] {
            if least_distance(piece, palette.colour(special)) < 15.0 {
                faults.insert(format!("{palette:?}: {hue:?} and {special:?}"));
            }
        }
    }
    assert_eq!(faults, BTreeSet::new());
}

/// The inks that the pieces of `levels` have on a square board with no gaps.
fn gapless(levels: std::ops::RangeInclusive<u32>) -> Vec<Ink> {
    let shades = |level| if level == 1 { &SHADES[..2] } else { &SHADES[2..] };
    let inks = |level| {
        let ink = move |&shade| Ink::Piece(Hue::Level(LevelColour::of(level), shade));
        shades(level).iter().map(ink)
    };
    levels.flat_map(inks).map(|ink| ink.on_screen(false)).collect()
}

#[test]
fn without_gaps_the_smallest_pieces_recede_and_everything_else_stands_out() {
    let mut faults = BTreeSet::new();
    for palette in PALETTES {
        let mut expect_apart = |some: &[Ink], others: &[Ink], least: f32| {
            for (&one, &other) in
                some.iter().flat_map(|one| others.iter().map(move |other| (one, other)))
            {
                let distance = least_distance(palette.colour(one), palette.colour(other));
                if one != other && distance < least {
                    faults.insert(format!("{palette:?}: {one:?} and {other:?}, {distance:.1}"));
                }
            }
        };
        let [turned, to_come] = [Ink::Turned, Ink::ToCome].map(|ink| SHADES.map(ink));
        expect_apart(&gapless(1..=1), &gapless(2..=6), 12.0);
        expect_apart(&gapless(1..=6), &[Ink::Current, Ink::Defect], 15.0);
        expect_apart(&gapless(1..=1), &[turned, to_come].concat(), 10.0);
        expect_apart(&turned, &turned, 10.0);
        expect_apart(&to_come, &to_come, 5.0);

        let on_page = |ink: &Ink| palette.colour(*ink).contrast(palette.colour(Ink::Backdrop));
        let brightest_small = gapless(1..=1).iter().map(on_page).fold(0.0, f32::max);
        assert!(gapless(2..=6).iter().all(|ink| on_page(ink) > brightest_small), "{palette:?}");
    }
    assert_eq!(faults, BTreeSet::new());
}

#[test]
fn the_frame_of_a_map_is_bright_against_what_it_passes_over() {
    for palette in PALETTES {
        for ink in [gapless(1..=1), SHADES.map(Ink::ToCome)[..2].to_vec()].concat() {
            let contrast = palette.colour(ink.under_frame()).contrast(palette.colour(ink));
            assert!(contrast >= 4.5, "{ink:?} in {palette:?}: {contrast}");
        }
    }
}

#[test]
fn a_level_keeps_its_colour_on_a_board_of_any_size() {
    for k in [3, 4, 5, 6] {
        let tiling = Tiling::clamped(k, Cell::new(1, 6));
        let shown = scene(tiling, k, |_| {});
        for sub in tiling.within(tiling.window()) {
            let square = shown.square(shown.view().spot(sub.tromino().corner()).unwrap());
            assert_eq!(square.ink.on_screen(true), Ink::Piece(Hue::of_level(sub.level())));
        }
    }
    let six_levels: BTreeSet<_> = (1..=6).map(Hue::of_level).collect();
    assert_eq!(six_levels.len(), 6);
}

#[test]
fn lettering_is_readable_on_every_ink() {
    let pieces = hues().into_iter().map(Ink::Piece).chain(SHADES.map(Ink::Turned));
    let others =
        [Ink::Fault, Ink::Frame, Ink::Held, Ink::Current, Ink::Defect, Ink::Bare, Ink::Outside];
    for ink in pieces.chain(others) {
        for palette in PALETTES {
            assert!(
                palette.colour(ink).contrast(palette.lettering(ink)) >= 4.5,
                "{ink:?} in {palette:?}"
            );
        }
    }
}

#[test]
fn bare_cells_can_be_counted_and_frames_show_among_them() {
    for palette in PALETTES {
        let [backdrop, frame, enclosing] =
            [Ink::Backdrop, Ink::Frame, Ink::Enclosing].map(|ink| palette.colour(ink));
        for bare in [Ink::Bare, Ink::Outside].map(|ink| palette.colour(ink)) {
            assert!(least_distance(bare, backdrop) >= 5.0, "{bare:?} in {palette:?}");
            assert!(frame.contrast(bare) >= 4.5, "{bare:?} in {palette:?}");
            assert!(enclosing.contrast(bare) >= 1.5, "{bare:?} in {palette:?}");
        }
    }
}
