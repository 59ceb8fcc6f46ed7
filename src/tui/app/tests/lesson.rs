//! The lesson.

use super::*;
use crate::board::tiling::Statement;
use crate::tui::ui::tests::screen;

/// Presses `key` until the position stops changing, and returns each page and click visited.
fn walk(app: &mut App, key: &str) -> Vec<[usize; 2]> {
    let mut places = Vec::new();
    loop {
        let place = [lesson(app).page_index(), lesson(app).click_index()];
        if places.last() == Some(&place) {
            return places;
        }
        places.push(place);
        press(app, key);
    }
}

/// The app at each click of the page with this number.
fn clicks_of(page: usize, options: &str) -> Vec<App> {
    let arguments = format!("lesson --page {page} {options}");
    let count = lesson(&after(&arguments, "")).click_count();
    (0..count).map(|clicks| after(&arguments, &"n".repeat(clicks))).collect()
}

#[test]
fn a_clicker_visits_every_click_and_comes_back_the_same_way() {
    let mut app = after("lesson --defect 6,1", "");
    let forward = walk(&mut app, "n");
    let mut back = walk(&mut app, "p");
    back.reverse();
    assert_eq!(forward.last(), Some(&[11, 2]));
    assert_eq!(forward, back);
}

#[test]
fn every_click_changes_the_screen() {
    for page in 1..=12 {
        let clicks = clicks_of(page, "--color never");
        let body = |app: &App| screen(app).lines().take(22).collect::<String>();
        assert!(clicks.windows(2).all(|pair| body(&pair[0]) != body(&pair[1])), "page {page}");
    }
}

#[test]
fn the_code_page_runs_to_its_end_through_a_base_case_and_then_shows_real_code() {
    let clicks = clicks_of(8, "");
    let moments = clicks.iter().map(|app| lesson(app).explorer().replay.moment());
    let lines: Vec<_> = moments
        .filter_map(|moment| Some((moment.stack.len(), moment.line?.place.statement()?)))
        .collect();
    assert!(lines.contains(&(3, Statement::TestSize)));
    assert!(lines.contains(&(1, Statement::Return)));
    assert!(screen(clicks.last().unwrap()).contains("board[tr+s"));
}

#[test]
fn the_list_of_pages_jumps_to_one() {
    let mut app = after("lesson", "i");
    assert!(screen(&app).contains("Four Ls"));
    press(&mut app, "jj ");
    assert_eq!([lesson(&app).page_index(), lesson(&app).click_index()], [2, 0]);
}

#[test]
fn a_scene_opens_in_the_explorer_as_it_stands_and_the_lesson_waits() {
    let mut app = after("lesson --page 6", "nl");
    let before = screen(&app);
    let scene = lesson(&app).explorer().clone();
    press(&mut app, "o");
    assert_eq!(explorer(&app).board(), scene.board());
    assert_eq!(explorer(&app).replay.step(), scene.replay.step());
    press(&mut app, "nnt");
    assert_eq!(screen(&app), before);
}
