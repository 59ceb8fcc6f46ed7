//! The lesson.

use super::*;
use crate::board::tiling::Statement;
use crate::text::Language;
use crate::tui::ui::tests::screen;

/// The page and the beat after each press of `key`, for as long as they change.
fn walk(app: &mut App, key: &str) -> Vec<[usize; 2]> {
    let mut places = Vec::new();
    loop {
        let place = [lesson(app).page_index(), lesson(app).beat_index()];
        if places.last() == Some(&place) {
            return places;
        }
        places.push(place);
        press(app, key);
    }
}

/// The app at each beat of the page with this number.
fn beats_of(page: usize, options: &str) -> Vec<App> {
    let arguments = format!("lesson --page {page} {options}");
    let count = lesson(&after(&arguments, "")).beat_count();
    (0..count).map(|clicks| after(&arguments, &"n".repeat(clicks))).collect()
}

#[test]
fn a_clicker_visits_every_beat_and_comes_back_the_same_way() {
    let mut app = after("lesson --defect 6,1", "");
    let forward = walk(&mut app, "n");
    let mut back = walk(&mut app, "p");
    back.reverse();
    assert_eq!(forward.last(), Some(&[11, 2]));
    assert_eq!(forward, back);
}

#[test]
fn every_click_changes_the_screen_and_a_page_ends_with_all_its_text() {
    for page in 1..=Lesson::PAGE_COUNT {
        let beats = beats_of(page, "--color never");
        let body = |app: &App| screen(app).lines().take(22).collect::<String>();
        assert!(beats.windows(2).all(|pair| body(&pair[0]) != body(&pair[1])), "page {page}");
        let last = beats.last().unwrap();
        let shown = lesson(last).beat(&last.settings).paragraphs;
        let most = beats.iter().map(|app| lesson(app).beat(&app.settings).paragraphs).max();
        for language in
            [Language::English, Language::SimplifiedChinese, Language::TraditionalChinese]
        {
            let paragraphs = language.say(&lesson(last).text()).split("\n\n").count();
            assert_eq!(most, Some(paragraphs), "page {page} ends with {shown} in {language:?}");
        }
    }
}

#[test]
fn the_code_page_runs_to_its_end_through_a_base_case_and_then_shows_real_code() {
    let mut lines = Vec::new();
    for app in beats_of(8, "") {
        if let Exhibit::Code { replay, .. } = lesson(&app).beat(&app.settings).exhibit {
            let moment = replay.moment();
            lines.push((moment.stack.len(), moment.line.unwrap().statement));
        }
    }
    assert!(lines.contains(&(3, Statement::TestSize)));
    assert!(lines.contains(&(1, Statement::Return)));
    assert!(screen(beats_of(8, "").last().unwrap()).contains("board[tr+s"));
}
