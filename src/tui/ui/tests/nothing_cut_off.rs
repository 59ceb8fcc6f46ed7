//! Nothing is cut off at 80×24, in any language.

use super::*;
use crate::replay::program::Slip;
use crate::tui::app::tests::{lesson, quiz};
use crate::tui::app::{Answer, Key};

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
        for key in format!("fnnN7l{}vvvccoSTG{}", "s".repeat(30), "s".repeat(30)).chars() {
            press(&mut app, &key.to_string());
            assert_explorer_is_whole(&app);
        }
    }
}

#[track_caller]
fn assert_explorer_is_whole(app: &App) {
    let shown = screen(app);
    let say = |phrase: &Phrase| app.settings.language.say(phrase);
    let is_whole = |digits| {
        let notation = Notation { base: app.settings.base, digits };
        let sentences = explorer(app).narrate(notation, app.settings.listing);
        sentences.iter().all(|sentence| shown.contains(&say(sentence)))
    };
    assert!([39, 19, 11, 7, 5].into_iter().any(is_whole), "{shown}");
    let header = shown.lines().next().unwrap();
    assert!(header.contains(&format!("k = {}", explorer(app).board().tiling().unwrap().k())));
    assert_whole(&shown, &app.shared.notice.as_ref().map_or(String::new(), say));
}

#[test]
fn on_rectangles() {
    let boards = [
        "--size 253x256 --defect 200,200",
        "--size 10x253 --defect 2,123",
        "--size 254x5 --defect 100,2",
        "--size 254x5 --defect 252,2",
        "--size 2x254 --defect 1,251",
        "--size 255x256",
        "--size 1x256",
        "--side 5 --defect 1,1",
        "--side 7 --defect 3,3",
    ];
    for language in LANGUAGES {
        for board in boards {
            let mut app = after(&format!("{board} {language} --base 1"), "");
            for key in "fnnNNN9nnnnsTG".chars() {
                press(&mut app, &key.to_string());
                let shown = screen(&app).split_whitespace().collect::<String>();
                let notation = Notation::full(app.settings.base);
                for sentence in explorer(&app).narrate(notation, app.settings.listing) {
                    let said = app.settings.language.say(&sentence).replace(' ', "");
                    assert!(shown.contains(&said), "{board}: {said} is not in\n{}", screen(&app));
                }
            }
        }
    }
}

#[test]
fn with_a_slip() {
    for language in LANGUAGES {
        for slip in Slip::ALL {
            for board in ["-k 2", "-k 5 --defect 20,20 --code python"] {
                let mut app = after(&format!("{board} --slip {} {language}", slip.name()), "");
                for key in format!("fNx{}G{}", "s".repeat(20), "S".repeat(5)).chars() {
                    press(&mut app, &key.to_string());
                    assert_explorer_is_whole(&app);
                }
            }
            let menu = after(language, "i");
            assert_whole(&screen(&menu), menu.settings.language.term(slip.summary()));
        }
    }
}

#[test]
fn at_the_prompt() {
    for language in LANGUAGES {
        let mut app = after(&format!("-k 63 {language}"), ":");
        assert_whole(&screen(&app), &app.settings.language.say(&Phrase::PromptUsage));
        press(&mut app, &format!("step {}\r", "9".repeat(90)));
        assert_whole(&screen(&app), &explorer(&app).board().tromino_count().to_string());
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
            let keys = app.keymap();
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
        for _ in 0..80 {
            let (lesson, settings) = (lesson(&app), app.shown_settings());
            let arrangement = lesson.arrange(Bands::new(app.size()).unwrap(), &settings);
            assert_eq!([arrangement.start, arrangement.turns()], [0, 0], "{}", screen(&app));
            let caption = text_in(&drawn(&app), arrangement.caption_area);
            assert_whole(&caption, &lesson.caption(&settings).unwrap_or_default());
            let text = text_in(&drawn(&app), arrangement.text_area);
            for row in &arrangement.rows {
                assert_whole(&text, &crate::lesson::plain(&row.words));
            }
            press(&mut app, "n");
        }
    }
}

#[track_caller]
fn assert_in_text_pane(app: &App, phrases: impl IntoIterator<Item = Phrase>) {
    let pane = text_pane(app, Bands::page);
    for phrase in phrases {
        assert_whole(&pane, &app.settings.language.say(&phrase));
    }
}

#[test]
fn in_the_quiz() {
    for language in LANGUAGES {
        for round in 1..=3 {
            for answer in 1..=4 {
                let arguments = format!("quiz -k 4 --seed {answer} --round {round} {language}");
                let mut app = after(&arguments, "");
                let keys = format!("{answer}n{answer}").repeat(12) + "nnnn";
                for key in keys.chars() {
                    press(&mut app, &key.to_string());
                    let quiz = quiz(&app);
                    let choices = quiz.choices().iter().filter_map(|choice| match &choice.answer {
                        Answer::Words(words) => Some(words.clone()),
                        Answer::Facing(_) | Answer::Call(_) => None,
                    });
                    assert_in_text_pane(&app, choices.chain([quiz.prompt()]));
                    assert_in_text_pane(&app, quiz.explanation());
                }
            }
        }
    }
}

#[test]
fn in_the_puzzle() {
    for language in LANGUAGES {
        let mut app = after(&format!("puzzle {language}"), "");
        for key in "xuU  u rrlj ifxxf".chars() {
            press(&mut app, &key.to_string());
            let Mode::Puzzle(puzzle) = &app.shared.mode else { panic!("not in the puzzle") };
            assert_in_text_pane(
                &app,
                [puzzle.status()].into_iter().chain(app.shared.notice.clone()),
            );
        }
    }
}
