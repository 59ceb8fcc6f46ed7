//! The listings, and the program with a slip in it.

use super::*;
use crate::replay::program::Slip;
use crate::text::UnsuitableBoard;
use crate::text::notation::Notation;
use crate::tui::ui::tests::screen;

#[test]
fn the_code_stays_open_while_stepping_by_tromino() {
    for keys in ["sn", "snp", "sG"] {
        assert!(screen(&after("", keys)).contains("cover(int tr"), "{keys}");
    }
}

#[test]
fn every_listing_is_at_the_same_line() {
    for lines in 1..40 {
        let keys = "s".repeat(lines);
        for listing in ["java", "python", "outline"] {
            let other = explored(&format!("--code {listing}"), &keys);
            assert_eq!(other.replay.moment(), explored("", &keys).replay.moment());
        }
    }
}

#[test]
fn the_menu_picks_a_slip_or_none() {
    assert_eq!(explored("", "i\r").slip(), Some(Slip::GlobalT));
    assert_eq!(explored("", "ijj\r").slip(), Some(Slip::RowForColumn));
    assert_eq!(explored("", "i6i\x1b").slip(), Some(Slip::OldHole));
    assert_eq!(explored("", "i6i0").slip(), None);
}

#[test]
fn a_large_board_is_refused_with_the_reason() {
    let refusal = Some(UnsuitableBoard::ForSlip { max: 5 }.into());
    assert_eq!(after("-k 6", "i").shared.notice, refusal);
    let grown = after("-k 5 --slip old-hole", "+");
    assert_eq!(grown.shared.notice, Some(Phrase::SlipDropped { max: 5 }));
    assert_eq!(explorer(&grown).slip(), None);
}

#[test]
fn a_slip_is_introduced_by_its_line_and_passes_on_some_boards() {
    let arguments = "-k 1 --defect 0,0 --slip off-by-one";
    assert!(
        screen(&after(arguments, ""))
            .contains("With board[tr+s][tc+s-1] = t, this board still comes out right")
    );
    assert!(screen(&after(arguments, "l")).contains("out wrong"));
}

#[test]
fn where_a_slip_passes_the_way_to_its_harm_leads_to_another_board() {
    for slip in crate::replay::program::Slip::ALL {
        for k in 0..=3 {
            let arguments = format!("-k {k} --slip {}", slip.name());
            let passed = explored(&arguments, "").replay.run().first_harm().is_none();
            let app = after(&arguments, "x");
            let replay = &explorer(&app).replay;
            assert_eq!(Some(replay.progress()), replay.run().first_harm(), "{arguments}");
            assert_eq!(
                matches!(app.shared.notice, Some(Phrase::WentToFailure { .. })),
                passed,
                "{arguments}"
            );
        }
    }
}

#[test]
fn the_first_harm_is_on_the_changed_line_and_has_its_reason() {
    let shown = screen(&after("--slip global-t", "x"));
    assert!(shown.contains("board[tr+s-1][tc+s] = tile"), "{shown}");
    let app = after("--slip global-t", "x");
    let said = explorer(&app).narrate(Notation::full(app.settings.base), app.settings.listing);
    assert!(matches!(said[1], Phrase::HarmWrongNumber { tile: 3, t: 2 }), "{said:?}");
}
