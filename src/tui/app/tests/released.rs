//! Behaviour that must not change between releases: a seed's questions, and the lesson's clicks.

use super::*;
use crate::tui::app::quiz::Choice;

/// Describes each question by the number of the tromino that it names, followed by its choices:
/// `facing` for the four orientations, or else each sub-board as `side@row,col`.
fn questions(arguments: &str) -> Vec<String> {
    let mut app = after(&format!("quiz {arguments}"), "");
    let mut asked = Vec::new();
    for _ in 0..quiz(&app).question_count() {
        asked.push(match quiz(&app).prompt() {
            Phrase::AskFacing { number } => format!("{number} facing"),
            Phrase::AskSubBoard { number } => {
                let choices: Vec<_> = quiz(&app).choices().iter().map(sub_board).collect();
                format!("{number} {}", choices.join(" "))
            }
            other => panic!("{other:?} is no question"),
        });
        press(&mut app, "1n");
        wait(&mut app, 5000);
    }
    asked
}

fn sub_board(choice: &Choice) -> String {
    let Answer::Call(call) = choice.answer else { panic!("{choice:?} is no sub-board") };
    format!("{}@{},{}", call.window.width, call.window.origin.row, call.window.origin.col)
}

#[test]
fn a_seed_gives_the_questions_that_it_gave() {
    assert_eq!(
        questions("--seed 7"),
        [
            "3 facing",
            "5 4@0,4 2@2,2 2@4,4 2@6,6",
            "7 facing",
            "9 4@4,0 2@2,4 2@4,6 2@2,6",
            "12 facing",
            "14 2@2,6 2@6,2 2@6,0 4@4,4",
            "16 facing",
            "18 2@6,0 2@4,6 2@6,4 2@2,4",
            "20 facing",
            "20 2@6,6 2@4,2 2@0,6 8@0,0"
        ]
    );
    assert_eq!(
        questions("--seed 0 -k 2 --defect 3,0"),
        [
            "1 facing",
            "1 2@0,2 2@2,2 2@2,0 2@0,0",
            "3 facing",
            "3 2@2,0 2@0,0 2@2,2 4@0,0",
            "5 facing"
        ]
    );
    assert_eq!(
        questions("--seed 2024 -k 4"),
        [
            "2 facing",
            "14 4@4,4 2@6,4 2@4,2 2@6,0",
            "27 facing",
            "40 2@6,12 8@8,0 4@8,4 2@4,14",
            "50 facing",
            "59 4@12,4 2@12,4 2@0,6 8@8,8",
            "61 facing",
            "63 2@4,2 8@8,8 2@12,2 2@14,6",
            "77 facing",
            "84 2@8,2 2@14,14 4@0,8 2@8,6"
        ]
    );
}

/// A VHS tape that plays the lesson relies on these click counts.
#[test]
fn each_page_of_the_lesson_begins_at_the_click_that_it_did() {
    let mut app = after("lesson", "");
    let begins_page = |_: &usize| {
        press(&mut app, "n");
        lesson(&app).click_index() == 0
    };
    let first_clicks: Vec<_> = (1..=77).filter(begins_page).collect();
    assert_eq!(first_clicks, [4, 8, 14, 17, 20, 23, 31, 62, 69, 72, 77]);
}
