//! The lesson, the quiz and the puzzle.

use super::*;
use crate::app::action::LessonAction;
use crate::scene::Spot;
use crate::tiling::Tiling;

pub(super) fn quiz(app: &App) -> &Quiz {
    if let Mode::Quiz(quiz) = &app.mode { quiz } else { panic!("not in the quiz") }
}

fn puzzle(arguments: &str, keys: &str) -> Puzzle {
    if let Mode::Puzzle(puzzle) = after(&format!("puzzle {arguments}"), keys).mode {
        puzzle
    } else {
        panic!("not in the puzzle")
    }
}

#[test]
fn esc_returns_to_the_explorer_as_it_was_and_loses_no_work() {
    for keys in ["tnnnjl", "a1n2", "m +d "] {
        let mut app = after("--step 9 --play", "l>");
        let left = format!("{:?}", explorer(&app));
        press(&mut app, keys);
        let mode = format!("{:?}", app.mode);
        press(&mut app, "\x1b");
        assert_eq!(format!("{:?}", explorer(&app)), left);
        press(&mut app, &keys[..1]);
        assert_eq!(format!("{:?}", app.mode), mode);
    }
}

#[test]
fn a_clicker_visits_every_beat_and_comes_back_the_same_way() {
    let mut lesson = Lesson::new(&Tiling::clamped(3, Cell::new(6, 1)));
    let mut walk = |action| {
        let mut places = vec![(lesson.page_index(), lesson.beat())];
        for _ in 0..80 {
            lesson.update(action);
            places.push((lesson.page_index(), lesson.beat()));
        }
        places.dedup();
        places
    };
    let forward = walk(LessonAction::Next);
    let mut back = walk(LessonAction::Previous);
    back.reverse();
    assert_eq!((forward.last(), &forward), (Some(&(9, 2)), &back));
}

#[test]
fn the_quiz_scores_by_the_recursion_and_gives_nothing_away() {
    for (k, seed) in (2..=4).flat_map(|k| (0..10).map(move |seed| (k, seed))) {
        let mut app = after(&format!("quiz -k {k} --seed {seed}"), "");
        let total = quiz(&app).question_count();
        for asked in 0..total {
            wait(&mut app, 5000);
            let choices = quiz(&app).choices().unwrap();
            let scene = quiz(&app).scene(4, Colouring::Level, Numbers::All);
            let (Phrase::AskFacing { number: shown } | Phrase::AskSubBoard { number: shown }) =
                quiz(&app).prompt()
            else {
                panic!("no question")
            };
            let number = shown + u128::from(matches!(choices[0], Choice::Call(_)));
            let next = quiz(&app).tiling().at_step(number, Order::Depth).unwrap();
            assert!(
                next.tromino()
                    .cells()
                    .iter()
                    .all(|&cell| scene.square(scene.view().spot(cell).unwrap()).ink.is_bare())
            );
            assert!(scene.inscriptions.iter().all(|inscription| inscription.text != "o"));
            assert_eq!(quiz(&app).selected(), None);

            let is_right = |choice: &Choice| {
                [Choice::Call(next.into()), Choice::Facing(next.tromino().orientation())]
                    .contains(choice)
            };
            assert_eq!(choices.iter().filter(|choice| is_right(choice)).count(), 1);
            // The first is answered wrongly.
            let chosen = choices.iter().position(|choice| is_right(choice) == (asked > 0)).unwrap();
            press(&mut app, &format!("{}n", chosen + 1));
        }
        assert_eq!(quiz(&app).prompt(), Phrase::QuizOver { right: total - 1, count: total });
    }
}

#[test]
fn pieces_are_placed_removed_undone_and_redone() {
    assert_eq!(
        [" ", "  ", " x", " u", " uU", " xu", " +u"].map(|keys| puzzle("", keys).placed()),
        [1, 1, 0, 0, 1, 1, 1]
    );
    assert_eq!(puzzle("--defect 0,0", "").status(), Phrase::Completions { ways: 30_355 });
    assert_eq!(puzzle("-k 1 --defect 0,0", "rr ").status(), Phrase::Won);
}

#[test]
fn a_dead_end_is_told_at_once_and_the_hint_finds_its_cause() {
    // The second piece walls in the top-left cell.
    let keys = "jjjjj kkkkkrr llll ";
    assert!(matches!(puzzle("-k 4", keys).status(), Phrase::Stuck { .. }));
    let dead_end = puzzle("-k 4", keys).scene();
    assert_eq!(
        (dead_end.square(Spot::new(0, 0)).ink, count(&dead_end, Ink::Fault)),
        (Ink::Fault, 1)
    );
    assert_eq!(puzzle("-k 4", &format!("{keys}f")).placed(), 3);
    let mended = puzzle("-k 4", &format!("{keys}ix"));
    assert_eq!((mended.placed(), mended.status()), (2, Phrase::Completable));
}

#[test]
fn hints_and_the_finish_fit_a_tiling_that_is_not_the_recursions() {
    for ending in ["f".to_owned(), "i ".repeat(20)] {
        let finished = puzzle("", &format!("R {ending}"));
        assert_eq!((finished.placed(), finished.status()), (21, Phrase::Won));
        assert!(
            finished
                .scene()
                .square(Spot::new(0, 0))
                .joins(finished.scene().square(Spot::new(1, 1)))
        );
    }
}

#[test]
fn a_hint_on_a_bare_board_teaches_the_centre_tromino() {
    assert_eq!(after("puzzle", "i").notice, Some(Phrase::HintCentre));
    assert_eq!(puzzle("", "i").scene().square(Spot::new(4, 3)).ink, Ink::Current);
}
