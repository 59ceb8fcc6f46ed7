//! Nothing is cut off at 80×24, in any language.

use super::*;
use crate::app::Key;

#[test]
fn in_the_explorer() {
    let boards = [
        "-k 0",
        "-k 1",
        "--step 0",
        "--step 20",
        "-k 13 --step 22369600",
        "-k 30",
        "-k 63",
        "-k 63 --order level",
    ];
    for (language, board) in
        LANGUAGES.into_iter().flat_map(|language| boards.map(|board| (language, board)))
    {
        let mut app = after(&format!("{board} {language} --base 1"), "");
        for key in format!("fnnN7l{}ccoSTG{}", "s".repeat(30), "s".repeat(30)).chars() {
            press(&mut app, &key.to_string());
            let shown = screen(&app);
            let say = |phrase: &Phrase| app.settings.language.say(phrase);
            let is_whole = |digits| {
                let sentences =
                    explorer(&app).narrate(Notation { base: app.settings.base, digits });
                sentences.iter().all(|sentence| shown.contains(&say(sentence)))
            };
            assert!([39, 19, 11, 7, 5].into_iter().any(is_whole), "{shown}");
            assert!(
                shown
                    .lines()
                    .next()
                    .unwrap()
                    .contains(&format!("k = {}", explorer(&app).tiling().k()))
            );
            assert_whole(&shown, &app.notice.as_ref().map_or(String::new(), say));
        }
    }
}

#[test]
fn at_the_prompt() {
    for language in LANGUAGES {
        let mut app = after(&format!("-k 63 {language}"), ":");
        assert_whole(&screen(&app), &app.settings.language.say(&Phrase::PromptUsage));
        press(&mut app, &format!("step {}\r", "9".repeat(90)));
        assert_whole(&screen(&app), &explorer(&app).tiling().tromino_count().to_string());
    }
}

#[test]
fn in_the_help_and_the_footer() {
    for language in LANGUAGES {
        for mut app in ["", "t", "a", "m"]
            .map(|keys| after(language, keys))
            .into_iter()
            .chain([reviewing(language)])
        {
            let keys = app.keys();
            let words = app.settings.language;
            assert_whole(
                screen(&app).lines().last().unwrap(),
                &format!("q {}", words.term(text::Term::HintQuit)),
            );
            let mut pages = String::new();
            for key in "?nnnn".chars() {
                press(&mut app, &key.to_string());
                pages += &screen(&app);
            }
            for row in keys.rows {
                let is_listed = |line: &str| {
                    line.contains(&Key::names(&row.keys)) && line.contains(words.term(row.help))
                };
                assert!(pages.lines().any(is_listed), "{row:?} is not in:\n{pages}");
            }
        }
    }
}

#[test]
fn in_the_lesson() {
    for language in LANGUAGES {
        let mut app = after(&format!("lesson {language}"), "");
        for _ in 0..60 {
            let Mode::Lesson(lesson) = &app.mode else { panic!("not in the lesson") };
            let words = app.settings.language;
            let pane = text_pane(&app, |bands| bands.body);
            assert_whole(&pane, &words.say(&lesson.text()));
            assert_whole(
                &screen(&app),
                &lesson
                    .caption(app.settings.device)
                    .map_or("cover(board, hole):".to_owned(), |caption| words.say(&caption)),
            );
            assert_eq!(
                lesson.code().is_some(),
                pane.lines().any(|line| line.ends_with("  return")),
                "{pane}"
            );
            press(&mut app, "n");
        }
    }
}

#[test]
fn in_the_quiz_and_the_puzzle() {
    for language in LANGUAGES {
        for (arguments, keys) in
            [("quiz -k 4 --seed 1", "1n12".repeat(10)), ("puzzle", "xuU  u rrlj ifxxf".to_owned())]
        {
            let mut app = after(&format!("{arguments} {language}"), "");
            for key in keys.chars() {
                press(&mut app, &key.to_string());
                let phrases = match &app.mode {
                    Mode::Quiz(quiz) => {
                        [vec![quiz.prompt()], quiz.explanation(Notation::full(app.settings.base))]
                            .concat()
                    }
                    Mode::Puzzle(puzzle) => {
                        [puzzle.status()].into_iter().chain(app.notice.clone()).collect()
                    }
                    _ => panic!("in another mode"),
                };
                phrases.iter().for_each(|phrase| {
                    assert_whole(&text_pane(&app, Bands::page), &app.settings.language.say(phrase))
                });
            }
        }
    }
}
