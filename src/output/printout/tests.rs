use proptest::prelude::*;

use super::*;
use crate::board::tiling::tests::reference::Textbook;
use crate::board::tiling::tests::{any_tiling, seeded};
use crate::board::tiling::{Cell, Numbering, Order, Tiling, Window};
use crate::text::notation::Base;

pub const BOARD: &str = "2 0 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5\n";

/// The whole finished board, with every option at its default.
pub fn whole(tiling: Tiling) -> Printout<'static> {
    Printout {
        solution: crate::board::chessboard::Solution::Square(tiling),
        window: tiling.window(),
        numbering: Numbering::Tiles,
        step: tiling.tromino_count(),
        order: Order::Depth,
        base: Base::Zero,
        mark: "0",
        first: 1,
    }
}

/// The text that `printout` gives in `format`.
pub fn printed(printout: Printout, format: Format) -> String {
    let mut out = Vec::new();
    printout.write(format, &mut out, &mut |_| {}).unwrap();
    String::from_utf8(out).unwrap()
}

/// The printout that gives [`BOARD`].
pub fn small() -> Printout<'static> {
    whole(Tiling::clamped(2, Cell::new(0, 1)))
}

/// Formats `board`, writing each value with `cell` and separating values with `between`.
pub fn aligned(board: &[Vec<u128>], cell: impl Fn(u128) -> String, between: &str) -> String {
    board
        .iter()
        .map(|row| row.iter().map(|&value| cell(value)).collect::<Vec<_>>().join(between) + "\n")
        .collect()
}

#[test]
fn each_format_is_written_as_documented() {
    assert_eq!(printed(small(), Format::Grid), BOARD);
    assert_eq!(
        printed(Printout { mark: "-1", step: 2, ..small() }, Format::Grid),
        " 2 -1  .  .\n 2  2  1  .\n .  1  1  .\n .  .  .  .\n"
    );
    assert_eq!(printed(small(), Format::Csv), BOARD.replace(' ', ","));
    assert_eq!(
        printed(Printout { step: 2, ..small() }, Format::Cells),
        "1 2 2 1 2 2\n0 0 1 0 1 1\n"
    );
    assert_eq!(
        printed(Printout { step: 2, base: Base::One, ..small() }, Format::Corners),
        "3 3 1\n2 1 2\n"
    );
    let json: serde_json::Value =
        printed(Printout { mark: "X", step: 1, ..small() }, Format::Json).parse().unwrap();
    assert_eq!(json["k"], 2);
    assert_eq!(json["defect"][1], 1);
    assert_eq!(
        [&json["board"][0][1], &json["board"][0][0], &json["board"][1][2]].map(ToString::to_string),
        ["\"X\"", "null", "1"]
    );
}

#[test]
fn grids_are_the_textbook_programs_at_every_width_of_number() {
    for k in 0..=9 {
        let tiling = Tiling::clamped(k, Cell::new(77 % (1 << k), 300 % (1 << k)));
        let textbook = Textbook::new(k, tiling.defect().row, tiling.defect().col);
        for (numbering, board) in
            Numbering::ALL.into_iter().zip([&textbook.tiles, &textbook.calls, &textbook.rows()])
        {
            let width = board.iter().flatten().max().unwrap().to_string().len();
            let expected = aligned(board, |value| format!("{value:>width$}"), " ");
            assert!(
                printed(Printout { numbering, ..whole(tiling) }, Format::Grid) == expected,
                "k = {k}, {numbering:?}"
            );
        }
    }
}

#[test]
fn level_order_lists_the_largest_sub_boards_first() {
    let listed = printed(
        Printout { order: Order::Level, step: 6, ..whole(Tiling::clamped(3, Cell::new(0, 0))) },
        Format::Corners,
    );
    assert_eq!(listed, "4 4 1\n2 2 1\n1 6 3\n6 1 2\n6 6 1\n1 1 1\n");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_window_shows_its_cells_in_aligned_columns_at_any_k(
        tiling in any_tiling(3..=63), row: u64, col: u64, height in 1..=8u64, width in 1..=8u64, numbering in 0..3usize,
    ) {
        let top = row % (tiling.side() - height + 1);
        let left = col % (tiling.side() - width + 1);
        let window = Window { origin: Cell::new(top, left), height, width };
        let numbering = Numbering::ALL[numbering];
        let text = printed(Printout { window, numbering, ..whole(tiling) }, Format::Grid);
        let expected = window.cells().map(|cell| tiling.covering(cell).map_or(0, |sub| numbering.label(&sub)).to_string());
        prop_assert_eq!(text.split_whitespace().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
        prop_assert!(text.lines().all(|line| line.len() + 1 == text.len() / height as usize));
    }
}
