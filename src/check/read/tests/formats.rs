//! One board in many formats: separators, encodings and the text around it.

use super::*;
use crate::board::tiling::tests::reference::Textbook;
use crate::output::printout::Printout;
use crate::output::printout::tests::{BOARD, aligned, printed, small};

/// The board as it was understood, or the error.
fn understood(bytes: impl AsRef<[u8]>) -> String {
    let row = |board: &Board, labels: &[Label]| {
        labels.iter().map(|&label| board.show(label)).collect::<Vec<_>>().join(" ") + "\n"
    };
    match read(bytes.as_ref(), None, None) {
        Ok(Reading { board, .. }) => {
            let cols = board.size().cols as usize;
            board.labels().chunks(cols).map(|labels| row(&board, labels)).collect()
        }
        Err(error) => error.with_advice(),
    }
}

#[test]
fn a_board_is_found_however_it_is_formatted() {
    let rows = |format_row: fn(&str) -> String| BOARD.lines().map(format_row).collect::<String>();
    let separated =
        ["\t", ",", "; ", " | ", "，", "\u{3000}"].map(|separator| BOARD.replace(' ', separator));
    let formatted = [
        format!("Here is the board\n\n{BOARD}\nPress any key to continue . . ."),
        format!("k is 2 now\n{BOARD}"),
        format!("2 1 2\n{BOARD}5 tiles\n"),
        format!("Enter k: 2\nEnter row and column:{BOARD}"),
        format!("请输入k：请输入位置：{}请按任意键继续. . .", BOARD.trim_end()),
        BOARD.replace('\n', "\r\n"),
        BOARD.replace('\n', "\r"),
        BOARD.replace('1', "\x1b[1;31m1\x1b[0m").replace('3', "03"),
        format!(
            "\u{FEFF}{}",
            BOARD.replace('5', "５").replace('4', "4.0").replace('2', "2.000e+00")
        ),
        rows(|row| format!("+---+---+\n| {row} |\n")),
        rows(|row| format!("│{}│\n├──┤\n", row.replace(' ', "│"))),
        rows(|row| format!("[{}]\n", row.replace(' ', ", "))),
        rows(|row| format!("Row: {row}\n\n")),
        format!("board = [{}]", rows(|row| format!("[{}],", row.replace(' ', ",\n")))),
        ",0,1,2,3\n0,2,0,3,3\n1,2,2,1,3\n2,4,1,1,5\n3,4,4,5,5\n".to_owned(),
        BOARD.replace(' ', ""),
        format!("[[INFO]] hole = [(0, 1)]\n```\n{BOARD}```\nProcess finished with exit code 0"),
        format!("0,1,2,3\n{}", BOARD.replace(' ', ",")),
        "  a b c d\n4 2 0 3 3\n3 2 2 1 3\n2 4 1 1 5\n1 4 4 5 5\n".to_owned(),
        format!("[{}]", rows(|row| format!("[np.int64({})],", row.replace(' ', "), np.int64(")))),
        format!("****\n{}Press any key", BOARD.replace(' ', "").trim_end()),
    ];
    for text in separated.iter().chain(&formatted) {
        assert_eq!(understood(text), BOARD, "{text}");
    }
}

#[test]
fn the_defect_may_be_an_empty_field_or_a_word() {
    for text in [BOARD.replace(' ', ","), BOARD.replace(' ', " | "), BOARD.replace(' ', "\t")] {
        assert_eq!(understood(text.replace('0', "")), BOARD.replace('0', "."));
    }
    assert_eq!(understood(BOARD.replace('0', "hole")), BOARD.replace('0', "hole"));
    for closing in ["Press any key", " 请按任意键继续. . . "] {
        assert_eq!(understood(format!("0 1\n1 1{closing}")), "0 1\n1 1\n");
    }
}

#[test]
fn json_brings_its_own_base_and_defect() {
    let reading =
        read(printed(Printout { base: Base::One, ..small() }, Format::Json).as_bytes(), None, None)
            .unwrap();
    assert_eq!(reading.base, Some(Base::One));
    assert_eq!(reading.defect, Some(Cell::new(0, 1)));
}

#[test]
fn other_encodings_are_read() {
    let text = format!("棋盘覆盖：\r\n{BOARD}");
    assert_eq!(understood(encoding_rs::GBK.encode(&text).0), BOARD);
    for encoding in [encoding_rs::GBK, encoding_rs::BIG5] {
        assert_eq!(understood(encoding.encode(&BOARD.replace(' ', "│")).0), BOARD, "{encoding:?}");
    }
    for (mark, order) in [
        ("\u{FEFF}", u16::to_le_bytes as fn(u16) -> [u8; 2]),
        ("", u16::to_le_bytes),
        ("", u16::to_be_bytes),
    ] {
        assert_eq!(
            understood(format!("{mark}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()),
            BOARD
        );
    }
}

#[test]
fn random_bytes_are_refused() {
    let mut state = 1u64;
    let mut next_byte = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state.to_be_bytes()[0]
    };
    for _ in 0..50 {
        let bytes: Vec<_> = std::iter::repeat_with(&mut next_byte).take(20_000).collect();
        assert!(understood(&bytes).contains("no board"), "{}", understood(&bytes));
    }
}

#[test]
fn numbers_and_letters_that_touch_are_split_by_width() {
    let board = Textbook::new(5, 6, 19).tiles;
    let plain = aligned(&board, |value| value.to_string(), " ");
    let right = aligned(&board, |value| format!("{value:>3}"), "");
    let left = aligned(&board, |value| format!("{value:<3}"), "");
    for text in [
        format!("k, row and column:{right}Done.\n"),
        right.lines().map(|row| format!("    {row}\n")).collect(),
        right,
        left,
    ] {
        assert_eq!(understood(&text), plain);
    }
    assert_eq!(
        understood("Result\nB#CC\nBBAC\nDAAE\nDDEE\n"),
        "B # C C\nB B A C\nD A A E\nD D E E\n"
    );
}

#[test]
fn what_is_ambiguous_names_its_line_and_cause() {
    let cases = [
        (BOARD.replace("4 1 1 5", "4 1 15"), "line 3 has 3 values, but line 2 has 4"),
        (BOARD.replace("4 4 5 5\n", ""), "lines 1 to 3 hold 3 by 4 values"),
        ("[[1, 1],\n [1]]".to_owned(), "line 2: row 2 has 1 values"),
        (aligned(&Textbook::new(3, 0, 0).tiles, |value| value.to_string(), ""), "run together"),
        ("Process finished with exit code 0\n".to_owned(), "no board"),
        (
            "    b = [[0] * n for _ in range(n)]\nNameError: name 'n' is not defined\n".to_owned(),
            "no board",
        ),
        ("2 2 4096 1 1 7\n".to_owned(), "line 1: this lies far beyond"),
        ("2 1 2\n".to_owned(), "give --format"),
        ("Segmentation fault\n".to_owned(), "no board"),
        ("Enter k: 3\n".to_owned(), "no board"),
        (String::new(), "no board"),
        ("\x7fELF\x02\x01\0\0\0\0\0\0".to_owned(), "not text"),
    ];
    for (text, cause) in cases {
        assert!(understood(&text).contains(cause), "{text}: {}", understood(&text));
    }
}

#[test]
fn endless_input_is_refused_at_the_stated_limit() {
    let error = read(std::io::repeat(b'1'), None, None).unwrap_err().to_string();
    assert!(error.contains("512 MiB") && error.contains("endless"), "{error}");
}

#[test]
fn a_board_beyond_the_largest_is_refused() {
    for text in [("1 ".repeat(8192) + "\n").repeat(3), "8192 8192 1\n2048 2048 1\n".repeat(9)] {
        assert!(understood(&text).contains("too large"), "{}", understood(&text));
    }
}

#[test]
fn a_large_board_of_touching_letters_is_read() {
    let text = ("AB".repeat(600) + "\n").repeat(1200);
    assert_eq!(read(text.as_bytes(), None, None).unwrap().board.size(), BoardSize::square(1200));
}
