//! The explorer: defect, size, replay, cameras and prompt.

use ratatui::layout::Position;

use super::*;
use crate::board::tiling::Statement;
use crate::scene::{GridSize, View};
use crate::tui::layout::{Painter, Placement};

fn replay_view(app: &App) -> View {
    views(app)[1].unwrap()
}

#[test]
fn the_defect_moves_leaps_and_stops_at_the_edge() {
    assert_eq!(defect("", ""), Cell::new(2, 5));
    assert_eq!(defect("", "kkkllllj"), Cell::new(1, 7));
    assert_eq!(defect("-k 6 --defect 0,0", "JLLH"), Cell::new(8, 8));
    assert_eq!(defect("-k 1 --defect 0,0", "JJ"), Cell::new(1, 0));
    assert_eq!(step("--step 9", "lJr"), 9);
}

#[test]
fn k_scales_the_defect_and_restarts_the_replay() {
    assert_eq!([defect("", "+"), defect("", "-")], [Cell::new(4, 10), Cell::new(1, 2)]);
    assert_eq!(step("--step 9", "="), 1);
    assert_eq!((step("-k 1", "--"), step("-k 0", "+"), step("-k 63 --step 9", "+")), (0, 1, 9));
}

#[test]
fn steps_stay_within_the_replay() {
    assert_eq!(
        ["nn", "ppp", "g", "G", "Gn", "5", "..,"].map(|keys| step("", keys)),
        [3, 0, 0, 21, 21, 11, 2]
    );
    assert_eq!(step("-k 63", "9..."), (4u128.pow(63) - 1) / 3);
}

#[test]
fn sub_boards_are_skipped_and_finished() {
    assert_eq!(
        [
            step("--step 2", "N"),
            step("--step 7", "P"),
            step("--step 3", "u"),
            step("--step 3", "P")
        ],
        [7, 2, 7, 2]
    );
    assert_eq!(
        [step("", "N"), step("", "u"), step("", "P"), step("--step 0", "N")],
        [21, 21, 0, 1]
    );
}

#[test]
fn level_order_keeps_the_tromino_and_jumps_by_levels() {
    assert_eq!([step("--step 7", "o"), step("--step 7", "oo")], [3, 7]);
    assert_eq!(
        ["N", "NN", "NNN", "NNP", "NNnP"].map(|keys| step("--order level", keys)),
        [2, 6, 21, 2, 6]
    );
    for key in ["s", "S", "u"] {
        let app = after("--order level --step 3", key);
        assert_eq!(
            (explorer(&app).replay.order(), app.shared.notice),
            (Order::Depth, Some(Phrase::BackInDepthOrder))
        );
    }
}

#[test]
fn lines_step_both_ways_at_any_size_and_survive_a_move() {
    let arguments = "-k 63 --step 99999999999999999999999999999999999";
    let there_and_back = explored(arguments, &("s".repeat(200) + &"S".repeat(200)));
    assert_eq!(there_and_back.replay.moment(), explored(arguments, "").replay.moment());
    let line = |keys| {
        let replay = explored("--defect 3,4", keys).replay;
        replay.moment().line.filter(|_| replay.is_by_line()).and_then(|line| line.place.statement())
    };
    assert!(matches!(
        (line("ss"), line("ssh"), line("ss\x1b")),
        (Some(Statement::Mark(_)), Some(Statement::TestHole(_)), None)
    ));
}

#[test]
fn tab_cycles_the_panes_even_from_the_inspector() {
    let shown = |keys| {
        let areas = explored("", keys).areas(Bands::new(Size::new(80, 24)).unwrap().body);
        [areas.board, areas.replay, areas.side].map(|area| u8::from(area.is_some()))
    };
    assert_eq!(
        ["", "\t", "\t\t", "\t\t\t", "s", "s\t"].map(shown),
        [[1, 1, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 1, 0]]
    );
}

#[test]
fn playback_follows_the_clock_and_starts_over_at_the_end() {
    let mut app = after("--play", "");
    assert_eq!(app.until_next_tick(), Some(Duration::from_millis(500)));
    [200, 200, 200, 4900].into_iter().for_each(|time| wait(&mut app, time));
    assert_eq!(explorer(&app).replay.step(), 12);
    wait(&mut app, 60_000);
    assert_eq!((explorer(&app).replay.step(), app.until_next_tick()), (21, None));
    press(&mut app, " ");
    assert_eq!((explorer(&app).replay.step(), explorer(&app).playback.is_playing()), (0, true));
}

#[test]
fn speeds_climb_a_ladder_with_ends() {
    let speed = |keys: &str| explored("--speed 3", keys).playback.speed.per_second();
    assert_eq!(
        [speed(">"), speed("<"), speed(&">".repeat(40)), speed(&"<".repeat(40))],
        [5.0, 2.0, 1e9, 0.1]
    );
}

#[test]
fn the_prompt_goes_places_and_keeps_a_mistake_for_editing() {
    assert_eq!(
        [step("", ":step 20\r"), step("", ":cell 4,7\r"), step("--base 1", ":cell (5, 8)\r")],
        [20, 19, 19]
    );
    assert_eq!(
        (
            explored("", ":k10\r").board().tiling().unwrap().k(),
            explored("-k 9", ":zoom 4\r").zoom()
        ),
        (10, 4)
    );
    for command in ["k 64", "defect 8,0", "step 22", "cell 2,5", "zoom 2", "!sh", "w file"] {
        let app = after("", &format!(":{command}\r"));
        assert_eq!(prompt(&app).text, command);
        assert!(prompt(&app).mistake.is_some());
    }
    assert_eq!(step("", ":step 200\r\x7f\r"), 20);
}

#[test]
fn the_replay_camera_keeps_the_tromino_in_sight_and_mostly_holds_still() {
    let mut app = after("-k 63", "");
    let mut moves = 0;
    for _ in 0..1500 {
        let before = replay_view(&app);
        press(&mut app, "n");
        let view = replay_view(&app);
        let focus = explorer(&app).replay.moment().call().unwrap().window;
        assert!(view.window().contains(focus.origin) && view.window().width >= focus.width);
        moves += usize::from(view != before);
    }
    // The first 60 steps go straight down. After those, the view moves about once for each 8×8.
    assert!((60..160).contains(&moves), "{moves}");
}

#[test]
fn racing_shows_the_whole_board_until_a_pause() {
    let mut app = after("-k 10 --speed 50 --play", "");
    wait(&mut app, 1000);
    assert_eq!(replay_view(&app).window(), explorer(&app).board().window());
    press(&mut app, " ");
    assert_eq!(replay_view(&app).block_level(), 0);
}

#[test]
fn a_zoomed_view_follows_the_defect() {
    let mut app = after("-k 63 --zoom 59", "");
    for key in "lllllllllllllllllllllJKKHrrLLLLLLLLL+-ZZf".chars() {
        press(&mut app, &key.to_string());
        assert!(views(&app)[0].unwrap().window().contains(explorer(&app).board().defect()));
    }
    assert_eq!(views(&app)[0].unwrap().window(), explorer(&app).board().window());
}

#[test]
fn the_mouse_drags_the_defect_and_seeks() {
    let mut app = after("", "");
    let bands = Bands::new(app.size()).unwrap();
    let picture = Placement::in_pane(
        explorer(&app).areas(bands.body).board.unwrap(),
        GridSize::square(8),
        Painter::Tiles,
    )
    .unwrap()
    .area;
    app.point(Pointer::Click(Position::new(picture.x + 6, picture.y + 7)));
    assert_eq!(explorer(&app).board().defect(), Cell::new(3, 1));
    app.point(Pointer::Drag(Position::new(79, 22)));
    assert_eq!(
        (explorer(&app).board().defect(), explorer(&app).replay.step()),
        (Cell::new(7, 7), 1)
    );
    app.point(Pointer::Click(Position::new(Bands::timeline_bar(bands.timeline).right() - 1, 22)));
    assert_eq!(explorer(&app).replay.step(), 21);
}

#[test]
fn the_mark_on_turned_pieces_goes_with_the_next_key() {
    assert_eq!(explored("", "l").old_defect, Some(Cell::new(2, 5)));
    for key in ["c", ">", "T", "~"] {
        assert_eq!(explored("", &format!("l{key}")).old_defect, None);
    }
}

#[test]
fn backspace_takes_back_changes_of_board_and_jumps_but_not_single_steps() {
    let place = |keys: &str| {
        let explorer = explored("--step 9", keys);
        (explorer.board(), explorer.slip(), explorer.replay.progress())
    };
    let back = |times| "\x7f".repeat(times);
    assert_ne!(place("---+++").0, place("").0);
    assert_eq!(place(&format!("---+++{}", back(6))), place(""));
    for change in ["l", "r", "G", "7", "N", "u", ":size 5x8\r", ":cell 7,7\r", "i1", "+nnn"] {
        assert_eq!(place(&format!("ss{change}{}", back(1))), place("ss"), "{change}");
    }
    assert_eq!(after("", &format!("nnp{}", back(1))).shared.notice, Some(Phrase::NothingToUndo));
}
