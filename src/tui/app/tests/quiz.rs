//! The quiz.

use super::*;
use crate::scene::View;
use crate::text::notation::Notation;
use crate::tui::app::quiz::Choice;
use crate::tui::ui::tests::screen;

fn right_index(app: &App) -> usize {
    quiz(app).choices().iter().position(|choice| choice.mistake.is_none()).unwrap()
}

/// Gives the right answer or a wrong one, and waits for the next question.
fn answer(app: &mut App, is_right: bool) {
    let chosen = (right_index(app) + usize::from(!is_right)) % 4;
    press(app, &format!("{}n", chosen + 1));
    wait(app, 5000);
}

/// The app at each question of a round.
fn questions(arguments: &str) -> Vec<App> {
    let mut app = after(&format!("quiz {arguments}"), "");
    let mut asked = Vec::new();
    for _ in 0..quiz(&app).question_count() {
        asked.push(app.clone());
        answer(&mut app, true);
    }
    asked
}

fn formula(choice: &Choice) -> &str {
    let Answer::Words(Phrase::Formula { text }) = &choice.answer else { panic!("{choice:?}") };
    text
}

#[test]
fn the_first_round_follows_the_recursion_and_gives_nothing_away() {
    for (k, seed) in (2..=4).flat_map(|k| (0..10).map(move |seed| (k, seed))) {
        for app in questions(&format!("-k {k} --seed {seed}")) {
            let quiz = quiz(&app);
            let number = match quiz.prompt() {
                Phrase::AskFacing { number } => number,
                Phrase::AskSubBoard { number } => number + 1,
                other => panic!("{other:?} is no question"),
            };
            let next = quiz.tiling().at_step(number, Order::Depth).unwrap();
            let view = View::of_cells(quiz.tiling().window());
            let scene = quiz.scene(view, Colouring::Level, Numbers::OnOneCell);
            for cell in next.tromino().cells() {
                assert!(scene.square(view.spot(cell).unwrap()).ink.is_bare());
            }
            assert!(scene.inscriptions.iter().all(|inscription| inscription.text != "o"));
            assert_eq!(quiz.selected(), None);

            let right = [Answer::Call(next.into()), Answer::Facing(next.tromino().orientation())];
            for choice in quiz.choices() {
                assert_eq!(right.contains(&choice.answer), choice.mistake.is_none());
            }
        }
    }
}

#[test]
fn later_rounds_have_four_different_choices_and_spread_the_right_ones_evenly() {
    for (round, seed) in (2..=3).flat_map(|round| (0..20).map(move |seed| (round, seed))) {
        let mut right_counts = [0; 4];
        for app in questions(&format!("--round {round} --seed {seed}")) {
            let choices = quiz(&app).choices();
            for choice in choices {
                assert_eq!(choices.iter().filter(|other| other.answer == choice.answer).count(), 1);
            }
            assert_eq!(choices.iter().filter(|choice| choice.mistake.is_none()).count(), 1);
            right_counts[right_index(&app)] += 1;
        }
        assert_eq!(right_counts, [2; 4]);
    }
}

#[test]
fn the_right_arguments_are_those_of_a_call_that_is_really_made() {
    for seed in 0..20 {
        for app in &questions(&format!("--round 3 --seed {seed}"))[..4] {
            let board = quiz(app).board();
            let tiling = crate::board::tiling::Tiling::clamped(3, board.defect());
            let calls: Vec<_> = tiling
                .within(tiling.window())
                .map(|sub| {
                    let Cell { row, col } = sub.origin();
                    let hole = sub.hole();
                    format!("cover({row}, {col}, {}, {}, {})", hole.row, hole.col, sub.side())
                })
                .collect();
            let right = formula(&quiz(app).choices()[right_index(app)]);
            assert!(calls.iter().any(|call| call == right), "{right}");
        }
    }
}

#[test]
fn a_round_ends_with_its_score_then_what_was_missed_and_then_the_next_round() {
    let mut app = after("quiz --seed 7", "");
    for index in 0..10 {
        answer(&mut app, ![1, 4].contains(&index));
    }
    assert_eq!(quiz(&app).prompt(), Phrase::QuizOver { right: 8, count: 10 });
    for missed in [1, 4] {
        press(&mut app, "n");
        assert_eq!(quiz(&app).index(), missed);
        assert_eq!(quiz(&app).explanation()[0], Phrase::YouMissed);
    }
    press(&mut app, "n");
    assert_eq!(screen(&app), screen(&after("quiz --seed 7 --round 2", "")));
}

#[test]
fn a_choice_that_covers_the_defect_is_said_to() {
    let third = &questions("--seed 7")[2];
    assert_eq!(quiz(third).choices()[1].mistake, Some(Phrase::YoursCoversDefect));
}

#[test]
fn no_question_is_asked_twice_and_each_is_about_the_board_beside_it() {
    for seed in 0..60 {
        let asked = questions(&format!("--seed {seed} --round 3"));
        let prompts: Vec<_> = asked[..4].iter().map(|app| quiz(app).prompt()).collect();
        assert!((1..4).all(|index| !prompts[..index].contains(&prompts[index])), "{prompts:?}");
    }
    let first = after("quiz --seed 7 --round 2", "");
    let size = Notation::dimensions(quiz(&first).board().size());
    assert_eq!(quiz(&first).prompt(), Phrase::AskTrominoCount { size });
}

#[test]
fn new_questions_lose_no_score() {
    let state = |keys: &str| {
        let app = after("quiz --seed 5", keys);
        (quiz(&app).seed(), quiz(&app).score(), quiz(&app).revealed())
    };
    assert_eq!(state("1rrr\x7f"), state("1"));
    assert_eq!(state("1r2\x7f"), state("1"));
    assert_eq!(state("1r2\x7f\x7f"), state("1r2"));
    assert_ne!(state("1r2").0, state("1").0);
}
