//! Tests that boards are found among a program's other output: traces, prompts and other boards.

use super::*;
use crate::board::tiling::{Order, Quadrant, SubBoard, Tiling};
use crate::check::read::Label;

/// The rows of a board, with `label` for each tromino and `mark` for the defect.
fn rows(tiling: Tiling, mark: &str, label: impl Fn(SubBoard) -> String) -> Vec<Vec<String>> {
    let value = |cell| tiling.covering(cell).map_or(mark.to_owned(), &label);
    let row = |row| (0..tiling.side()).map(|col| value(Cell::new(row, col))).collect();
    (0..tiling.side()).map(row).collect()
}

fn numbered(tiling: Tiling, mark: &str) -> Vec<Vec<String>> {
    rows(tiling, mark, |sub| sub.number().to_string())
}

fn joined(rows: &[Vec<String>], between: &str) -> String {
    rows.iter().map(|row| row.join(between) + "\n").collect()
}

fn padded(rows: &[Vec<String>], pad: impl Fn(&String) -> String) -> String {
    rows.iter().map(|row| row.iter().map(&pad).collect::<String>() + "\n").collect()
}

fn plain(tiling: Tiling) -> String {
    joined(&numbered(tiling, "0"), " ")
}

fn trace(tiling: Tiling, line: impl Fn(SubBoard) -> String) -> String {
    tiling.in_order(Order::Depth).map(|sub| line(sub) + "\n").collect()
}

fn boards(text: &str) -> Vec<Reading> {
    read_all(text.as_bytes(), Hints::default()).unwrap_or_else(|error| panic!("{error}:\n{text}"))
}

fn error(text: &str) -> String {
    read_all(text.as_bytes(), Hints::default()).unwrap_err().to_string()
}

/// Whether `board` has just the trominoes of `tiling`, whatever their labels.
fn shows(board: &Board, tiling: Tiling) -> bool {
    let has_one_label = |sub: SubBoard| {
        let [first, second, third] = sub.tromino().cells().map(|cell| board.at(cell));
        first == second && second == third && first != Label::NOTHING
    };
    board.size().rows == tiling.side()
        && board::is_tiling(board)
        && tiling.in_order(Order::Depth).all(has_one_label)
}

/// Asserts that what `program` prints is read as its one board, for every defect up to 8×8.
#[track_caller]
fn assert_found(program: impl Fn(Tiling) -> String) {
    for k in 1..=3 {
        for defect in BoardSize::of_k(k).window().cells() {
            let tiling = Tiling::clamped(k, defect);
            let text = program(tiling);
            let found = boards(&text);
            assert!(found.len() == 1 && shows(&found[0].board, tiling), "{text}\n{found:?}");
        }
    }
}

#[test]
fn bare_boards_and_earlier_stages_are_skipped() {
    for between in ["", "\n", "After:\n", "22\n"] {
        let bare = |tiling| joined(&rows(tiling, "-1", |_| "0".to_owned()), " ");
        assert_found(|tiling| bare(tiling) + between + &joined(&numbered(tiling, "-1"), " "));
    }
    assert_found(|tiling| {
        let stage = |step| {
            let label = |sub: SubBoard| if sub.number() <= step { sub.number() } else { 0 };
            joined(&rows(tiling, "X", |sub| label(sub).to_string()), " ") + "\n"
        };
        (0..=tiling.tromino_count()).map(stage).collect()
    });
    assert_eq!(boards(&"0 0 0 0\n".repeat(4)).len(), 1);
}

#[test]
fn traces_are_skipped() {
    let lines: [fn(SubBoard) -> String; 6] = [
        |sub| format!("{} {}", sub.origin().row, sub.origin().col),
        |sub| format!("{} {} {}", sub.origin().row, sub.origin().col, sub.level()),
        |sub| format!("{} {} {} LL", sub.number(), sub.hole().row, sub.hole().col),
        |sub| format!("{:?}", [sub.origin(), sub.hole()].map(|cell| (cell.row, cell.col))),
        |sub| format!("Placing {} at ({}, {})", sub.number(), sub.hole().row, sub.hole().col),
        |sub| format!("tile: {:?}", sub.tromino().cells().map(|cell| (cell.row, cell.col))),
    ];
    for line in lines {
        for between in ["\n", "Board:\n"] {
            assert_found(|tiling| trace(tiling, line) + between + &plain(tiling));
        }
    }
    // `lines[0]` and `lines[2]` are as wide as some board, and would be read as its rows.
    for line in [lines[1], lines[3], lines[4], lines[5]] {
        assert_found(|tiling| trace(tiling, line) + &plain(tiling));
    }
    let tiling = Tiling::clamped(2, Cell::new(0, 1));
    assert!(error(&(trace(tiling, lines[2]) + &plain(tiling))).contains("9 by 4"));
}

#[test]
fn rules_prompts_and_echoes_are_skipped() {
    assert_found(|tiling| {
        let rule = "* ".repeat(tiling.side() as usize) + "\n";
        format!("{rule}{}{rule}", plain(tiling))
    });
    for between in ["", "\n", "Board:\n"] {
        assert_found(|tiling| {
            let Cell { row, col } = tiling.defect();
            format!("{}\n{row} {col}\n{between}{}", tiling.k(), plain(tiling))
        });
    }
    for prompt in ["> ", ">>>", "k? ", "Enter k, row and col ", "请输入位置"] {
        assert_found(|tiling| format!("{prompt}{}", plain(tiling)));
        assert_found(|tiling| format!("{prompt}{}", joined(&numbered(tiling, "X"), " ")));
    }
}

#[test]
fn a_blank_defect_is_found_anywhere() {
    for prompt in ["", "Hole: \n", "Hole: "] {
        let program = |tiling, text: fn(&[Vec<String>]) -> String| {
            format!("{prompt}{}", text(&numbered(tiling, " ")))
        };
        assert_found(|tiling| program(tiling, |rows| joined(rows, " ")));
        assert_found(|tiling| program(tiling, |rows| padded(rows, |value| format!("{value:>4}"))));
        assert_found(|tiling| program(tiling, |rows| padded(rows, |value| format!("{value}\t"))));
    }
    assert!(board::is_tiling(&boards("2 2 3\n2 1 3 3\n4 1 1 5\n4 4 5 5\n")[0].board));
    // A cell that is simply not printed moves the rest of its row, and that is a fault.
    assert!(!board::is_tiling(&boards("2 3 3\n2 2 1 3\n4 1 1 5\n4 4 5 5\n")[0].board));
}

#[test]
fn any_printable_label_is_read() {
    for first in [b' ', b'0', b'M', b'i'] {
        let label = |sub: SubBoard| char::from(first + sub.number() as u8).to_string();
        assert_found(|tiling| joined(&rows(tiling, " ", label), " "));
        assert_found(|tiling| format!("Hole: {}", joined(&rows(tiling, "@@", label), " ")));
        assert_found(|tiling| joined(&rows(tiling, "H", label), ""));
    }
    assert_found(|tiling| {
        joined(&rows(tiling, "hole", |sub| format!("tile{}", sub.number())), " ")
    });
}

#[test]
fn orientations_become_labels_of_their_own() {
    let names = [
        ["4", "3", "1", "2"],
        ["0", "1", "2", "3"],
        ["UL", "UR", "LL", "LR"],
        ["upper-left", "upper-right", "lower-left", "lower-right"],
        ["左上", "右上", "左下", "右下"],
    ];
    for names in names {
        let name = |sub: SubBoard| {
            let facing = sub.tromino().orientation();
            names[Quadrant::ALL.iter().position(|&one| one == facing).unwrap()].to_owned()
        };
        assert_found(|tiling| joined(&rows(tiling, "7", name), " "));
    }
}

#[test]
fn labels_that_are_no_orientations_are_kept() {
    for text in [
        "2 2 2 2\n2 1 0 2\n2 1 1 2\n2 2 2 2\n",
        "4 4 3 3\n4 2 7 3\n2 2 2 1\n2 1 1 1\n",
        "4 4 3 3\n4 0 7 3\n0 0 0 1\n0 0 1 1\n",
    ] {
        assert_eq!(boards(text)[0].notes, [], "{text}");
    }
}

#[test]
fn several_boards_come_in_order_right_or_wrong() {
    let small = Tiling::clamped(1, Cell::new(0, 1));
    let large = Tiling::clamped(2, Cell::new(3, 0));
    for between in ["", "\n", "CASE:2\n", "Next: ", "----\n"] {
        let wrong = [plain(small).replacen('1', "2", 1), plain(large).replacen('5', "4", 1)];
        let found = boards(
            &[&plain(small), &wrong[0], &wrong[1], &plain(large)].map(String::as_str).join(between),
        );
        let are_right: Vec<_> = found.iter().map(|one| board::is_tiling(&one.board)).collect();
        assert_eq!(are_right, [true, false, false, true], "{between}");
    }
    assert_eq!(boards("[[0, 1], [1, 1]] [[1, 1], [1, 0]]").len(), 2);
    assert!(error("0 1\n1 1\n\n2 0 3 3\n2 2 1 3\n4 1 1 5\n").contains("3 by 4"));
}

#[test]
fn arrays_are_read_as_numpy_and_node_print_them() {
    let lists = |rows: Vec<Vec<String>>, format_row: fn(String) -> String| -> String {
        rows.iter().map(|row| format_row(row.join(", "))).collect()
    };
    let dresses: [fn(String) -> String; 4] = [
        |row| format!("[np.int64({})]\n", row.replace(", ", "), np.int64(")),
        |row| format!("[{}]\n", row.replacen(", ", "\n ", 1)),
        |row| format!("Int32Array(8) [\n  {row}\n]\n"),
        |row| format!("array([{row}], dtype=int32),\n"),
    ];
    for format_row in dresses {
        assert_found(|tiling| lists(numbered(tiling, "0"), format_row));
        assert_found(|tiling| format!("[{}]", lists(numbered(tiling, "0"), format_row)));
    }
    let node_row = |row| format!("  [ {row} ],\n");
    assert_found(|tiling| format!("[\n{}]", lists(numbered(tiling, "<1 empty item>"), node_row)));
    assert_eq!(boards("0 3E+00\n3 3\n")[0].board.labels()[1].number(), Some(3));
}

#[test]
fn what_cannot_be_read_gets_its_true_cause() {
    assert!(error("[[1 1 2 ... 8 9 9]\n ...\n [3 3 4 ... 6 7 7]]").contains("savetxt"));
    assert!(error("[[1, 1,\n ... 28 more items\n],\n[1, 2]]").contains("Node.js"));
    assert!(error("+--+--+\n|##|  |\n+--+  +\n|     |\n+--+--+\n").contains("needs a label"));
    assert!(error("┌─┬─┐\n│X│ │\n├─┘ │\n└───┘\n").contains("needs a label"));
}

#[test]
fn a_list_keeps_its_size_when_its_codes_are_in_another_order() {
    let tiling = Tiling::clamped(2, Cell::new(2, 1));
    let text = trace(tiling, |sub| {
        let corner = sub.tromino().corner();
        let code = 5 - crate::text::corner_code(sub.tromino().orientation());
        format!("{} {} {code}", corner.row + 1, corner.col + 1)
    });
    let reading = &boards(&text)[0];
    let mut lacking = Quadrant::ALL;
    lacking.reverse();
    assert_eq!(reading.board.size(), BoardSize::square(4));
    let [one, two, three, four] = lacking.map(Into::into);
    assert!(reading.notes.contains(&Phrase::NoteOtherShapeCodes { one, two, three, four }));
}

#[test]
fn lists_of_cells_are_read_behind_prose() {
    let line = |sub: SubBoard| {
        format!("Piece: {:?}", sub.tromino().cells().map(|cell| (cell.row, cell.col)))
    };
    assert_found(|tiling| format!("Size and hole: 2 0\n{}", trace(tiling, line)));
}

#[test]
fn a_wrong_2x2_board_is_not_mended_by_the_lines_around_it() {
    for text in ["9 0\n1 1\n1\n", "1\n1 0\n1 1\n# 9\n", "1 1\n1 1\n1\n"] {
        assert!(!boards(text).iter().any(|one| board::is_tiling(&one.board)), "{text}");
    }
}
