use std::collections::HashSet;

use ratatui::layout::Position;

use super::*;
use crate::cli::Headless;
use crate::layout::{Painter, Placement};
use crate::scene::{Ink, Scene};
use crate::tiling::{Cell, Line, Order};

/// The app at 80×24 after `keys`.
pub fn after(arguments: &str, keys: &str) -> App {
    let mut program = Headless::open(arguments, 80, 24).unwrap();
    program.press(keys);
    program.app
}

pub fn press(app: &mut App, keys: &str) {
    keys.chars().for_each(|character| _ = app.press(Key::typed(character)));
}

fn step(arguments: &str, keys: &str) -> u128 {
    after(arguments, keys).explorer.replay.step()
}

fn defect(arguments: &str, keys: &str) -> (u64, u64) {
    let Cell { row, col } = after(arguments, keys).explorer.tiling().defect();
    (row, col)
}

fn wait(app: &mut App, milliseconds: u64) {
    app.update(Action::Tick(Duration::from_millis(milliseconds)));
}

fn replay_view(app: &App) -> crate::scene::View {
    app.explorer.replay_scene(5, Colouring::Level).view
}

fn count(scene: &Scene, ink: Ink) -> usize {
    scene.squares().filter(|(_, square)| square.ink == ink).count()
}

mod keys {
    use super::*;

    #[test]
    fn no_key_is_bound_twice_in_a_mode_and_each_does_what_its_row_says() {
        for context in Context::ALL {
            let mut seen = HashSet::from(["[".to_owned(), "O".to_owned()]);
            for (_, binding) in context.bindings() {
                for &(key, action) in binding.keys {
                    assert!(seen.insert(key.name()), "{key:?} in {context:?}");
                    assert_eq!(context.lookup(key), Some((action, Some(binding.help))));
                }
            }
        }
    }

    #[test]
    fn every_action_has_a_key_that_a_tape_can_send() {
        let is_plain = |key: &Key| !matches!(key, Key::Home | Key::End | Key::ShiftArrow(_));
        for (_, binding) in Context::ALL.into_iter().flat_map(Context::bindings) {
            assert!(binding.keys.iter().all(|(_, action)| {
                binding.keys.iter().any(|(key, same)| same == action && is_plain(key))
            }));
        }
    }

    #[test]
    fn the_documented_list_is_the_table() {
        let mut expected = String::new();
        for sections in keymap::TABLE.chunk_by(|a, b| a.title == b.title) {
            let english = |word| crate::text::Language::English.word(word);
            expected +=
                &format!("\n## {}\n\n| keys | action |\n|---|---|\n", english(sections[0].title));
            for binding in sections.iter().flat_map(|section| section.bindings) {
                expected += &format!(
                    "| `{}` | {} |\n",
                    binding.key_names().replace(' ', "` `"),
                    english(binding.help)
                );
            }
        }
        assert!(
            include_str!("../../docs/keys.md").replace('\r', "").ends_with(&expected),
            "docs/keys.md must end with:\n{expected}"
        );
    }

    #[test]
    fn the_readme_names_only_keys_that_are_bound() {
        let bound: Vec<_> =
            Context::Explorer.bindings().map(|(_, binding)| binding.key_names()).collect();
        let table =
            include_str!("../../README.md").lines().skip_while(|line| *line != "## Keys").skip(4);
        let rows: Vec<_> = table.map_while(|row| row.split('|').nth(1)).collect();
        assert!(rows.len() > 5);
        for name in rows.iter().flat_map(|keys| keys.split('`').skip(1).step_by(2)) {
            assert!(bound.iter().any(|names| names.split(' ').any(|own| own == name)), "{name}");
        }
    }

    #[test]
    fn full_width_keys_work() {
        assert_eq!(after("", "＋").explorer.tiling().k(), 4);
        assert_eq!(after("", "？").context(), Context::Help);
        assert_eq!(defect("", "：defect ３，４\r"), (3, 4));
    }

    #[test]
    fn esc_never_quits_and_q_is_text_at_the_prompt() {
        for keys in ["", "?", ":", "t", "a", "m", "s"] {
            assert_eq!(after("", keys).press(Key::Esc), None);
            assert_eq!(after("", keys).press(Key::Ctrl('c')), Some(Effect::Quit));
            assert_eq!(after("", keys).press(Key::Char('q')).is_none(), keys == ":");
        }
    }
}

mod exploring {
    use super::*;

    #[test]
    fn the_defect_moves_leaps_and_stops_at_the_edge() {
        assert_eq!(defect("", ""), (2, 5));
        assert_eq!(defect("", "kkkllllj"), (1, 7));
        assert_eq!(defect("-k 6 --defect 0,0", "JLLH"), (8, 8));
        assert_eq!(defect("-k 1 --defect 0,0", "JJ"), (1, 0));
        assert_eq!(step("--step 9", "lJr"), 9);
    }

    #[test]
    fn k_scales_the_defect_and_restarts_the_replay() {
        assert_eq!((defect("", "+"), defect("", "-"), step("--step 9", "=")), ((4, 10), (1, 2), 1));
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
                (app.explorer.replay.order(), app.notice),
                (Order::Depth, Some(Phrase::Word(Word::BackInDepthOrder)))
            );
        }
    }

    #[test]
    fn lines_step_both_ways_at_any_size_and_survive_a_move() {
        let arguments = "-k 63 --step 99999999999999999999999999999999999";
        let there_and_back = after(arguments, &("s".repeat(200) + &"S".repeat(200)));
        assert_eq!(
            there_and_back.explorer.replay.line(),
            after(arguments, "").explorer.replay.place()
        );
        let line =
            |keys| after("--defect 3,4", keys).explorer.replay.line().map(|place| place.line());
        assert!(matches!(
            (line("ss"), line("ssh"), line("ss\x1b")),
            (Some(Line::Mark(_)), Some(Line::TestHole(_)), None)
        ));
    }

    #[test]
    fn tab_cycles_the_panes_even_from_the_inspector() {
        let shown = |keys| {
            let areas = after("", keys).explorer.areas(Bands::new(Size::new(80, 24)).unwrap().body);
            [areas.board, areas.replay, areas.inspector].map(|area| u8::from(area.is_some()))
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
        assert_eq!(app.explorer.replay.step(), 12);
        wait(&mut app, 60_000);
        assert_eq!((app.explorer.replay.step(), app.until_next_tick()), (21, None));
        press(&mut app, " ");
        assert_eq!((app.explorer.replay.step(), app.explorer.playback.is_playing()), (0, true));
    }

    #[test]
    fn speeds_climb_a_ladder_with_ends() {
        let speed = |keys: &str| after("--speed 3", keys).explorer.playback.speed.per_second();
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
            (after("", ":k10\r").explorer.tiling().k(), after("-k 9", ":zoom 4\r").explorer.zoom()),
            (10, 4)
        );
        for command in ["k 64", "defect 8,0", "step 22", "cell 2,5", "zoom 2", "!sh", "w file"] {
            let app = after("", &format!(":{command}\r"));
            assert!(
                matches!(app.overlay, Some(Overlay::Prompt(Prompt { text, mistake: Some(_) })) if text == command)
            );
        }
        assert_eq!(step("", ":step 200\r\x7f\r"), 20);
    }

    #[test]
    fn the_replay_camera_keeps_the_tromino_in_sight_and_mostly_holds_still() {
        let (mut app, mut moves) = (after("-k 63", ""), 0);
        for _ in 0..1500 {
            let before = replay_view(&app);
            press(&mut app, "n");
            let (view, focus) = (replay_view(&app), app.explorer.replay.focus().unwrap());
            assert!(view.window().contains(focus.origin()) && view.window().width >= focus.side());
            assert_eq!(
                count(&app.explorer.replay_scene(5, Colouring::Level).build(), Ink::Current),
                3
            );
            moves += usize::from(view != before);
        }
        assert!((20..50).contains(&moves), "{moves}");
    }

    #[test]
    fn racing_shows_the_whole_board_until_a_pause() {
        let mut app = after("-k 10 --speed 50 --play", "");
        wait(&mut app, 1000);
        assert_eq!(replay_view(&app).window(), app.explorer.tiling().window());
        press(&mut app, " ");
        assert_eq!(replay_view(&app).zoom(), 0);
    }

    #[test]
    fn a_zoomed_view_follows_the_defect() {
        let mut app = after("-k 63 --zoom 59", "");
        for key in "lllllllllllllllllllllJKKHrrLLLLLLLLL+-ZZf".chars() {
            press(&mut app, &key.to_string());
            assert!(app.explorer.board_view(5).window().contains(app.explorer.tiling().defect()));
        }
        assert_eq!(app.explorer.board_view(5).window(), app.explorer.tiling().window());
    }

    #[test]
    fn the_mouse_drags_the_defect_and_seeks() {
        let (mut app, bands) = (after("", ""), Bands::new(Size::new(80, 24)).unwrap());
        let picture = Placement::in_pane(
            app.explorer.areas(bands.body).board.unwrap(),
            8,
            Painter::HalfBlocks,
        )
        .unwrap()
        .area;
        app.update(Action::Click(Position::new(picture.x + 6, picture.y + 7)));
        assert_eq!(app.explorer.tiling().defect(), Cell::new(3, 1));
        app.update(Action::Drag(Position::new(79, 22)));
        assert_eq!(
            (app.explorer.tiling().defect(), app.explorer.replay.step()),
            (Cell::new(7, 7), 1)
        );
        app.update(Action::Click(Position::new(bands.timeline_bar().right() - 1, 22)));
        assert_eq!(app.explorer.replay.step(), 21);
    }

    #[test]
    fn a_seed_gives_the_same_defects_in_every_release() {
        // The top three bits of SplitMix64's first two outputs from seed 0: E220… and 6E78….
        assert_eq!(defect("--seed 0", "r"), (7, 3));
    }
}

mod teaching {
    use super::*;

    fn quiz(app: &App) -> &Quiz {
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
            let mut app = after("--step 9 --play", "l");
            let explorer = format!("{:?}", app.explorer);
            press(&mut app, keys);
            let mode = format!("{:?}", app.mode);
            press(&mut app, "\x1b");
            assert_eq!(
                (app.context(), format!("{:?}", app.explorer)),
                (Context::Explorer, explorer)
            );
            press(&mut app, &keys[..1]);
            assert_eq!(format!("{:?}", app.mode), mode);
        }
    }

    #[test]
    fn a_clicker_visits_every_beat_and_comes_back_the_same_way() {
        let mut lesson = Lesson::new(&Tiling::clamped(3, Cell::new(6, 1)), 0);
        let mut walk = |action| {
            let mut places = vec![(lesson.page(), lesson.beat())];
            for _ in 0..80 {
                lesson.update(action);
                places.push((lesson.page(), lesson.beat()));
            }
            places.dedup();
            places
        };
        let (forward, mut back) = (walk(Action::Next), walk(Action::Previous));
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
                let (choices, scene) =
                    (quiz(&app).choices().unwrap(), quiz(&app).scene(4, Colouring::Level));
                let (Phrase::AskFacing(shown) | Phrase::AskSubBoard(shown)) = quiz(&app).prompt()
                else {
                    panic!("no question")
                };
                let number = shown + u128::from(matches!(choices[0], Choice::SubBoard(_)));
                let next = quiz(&app).tiling().at_step(number, Order::Depth).unwrap();
                assert!(
                    next.tromino()
                        .cells()
                        .iter()
                        .all(|&cell| scene.square(scene.view().spot(cell).unwrap()).ink.is_bare())
                );
                assert_eq!((count(&scene, Ink::Hole), quiz(&app).selected()), (0, None));

                let is_right = |choice: &Choice| {
                    [Choice::SubBoard(next), Choice::Facing(next.tromino().orientation())]
                        .contains(choice)
                };
                assert_eq!(choices.iter().filter(|choice| is_right(choice)).count(), 1);
                // The first is answered wrongly.
                let chosen =
                    choices.iter().position(|choice| is_right(choice) == (asked > 0)).unwrap();
                press(&mut app, &format!("{}n", chosen + 1));
            }
            assert_eq!(quiz(&app).prompt(), Phrase::QuizOver(total - 1, total));
        }
    }

    #[test]
    fn a_seed_gives_a_class_the_same_quiz() {
        let questions = |seed| {
            format!("{:?}", quiz(&after(&format!("quiz --seed {seed}"), "")))
                .split_once("questions")
                .unwrap()
                .1
                .to_owned()
        };
        assert!(questions(7) == questions(7) && questions(7) != questions(8));
    }

    #[test]
    fn pieces_are_placed_removed_undone_and_redone() {
        assert_eq!(
            [" ", "  ", " x", " u", " uU", " xu", " +u"].map(|keys| puzzle("", keys).placed()),
            [1, 1, 0, 0, 1, 1, 1]
        );
        assert_eq!(puzzle("--defect 0,0", "").status(), Phrase::Completions(30_355));
        assert_eq!(puzzle("-k 1 --defect 0,0", "rr ").status(), Phrase::Word(Word::Won));
    }

    #[test]
    fn a_dead_end_is_told_at_once_and_the_hint_finds_its_cause() {
        // The second piece walls in the top-left cell.
        let keys = "jjjjj kkkkkrr llll ";
        assert!(matches!(puzzle("-k 4", keys).status(), Phrase::Stuck(..)));
        assert_eq!(puzzle("-k 4", &format!("{keys}f")).placed(), 3);
        let mended = puzzle("-k 4", &format!("{keys}ix"));
        assert_eq!((mended.placed(), mended.status()), (2, Phrase::Word(Word::Completable)));
    }

    #[test]
    fn hints_and_the_finish_fit_a_tiling_that_is_not_the_recursions() {
        for ending in ["f".to_owned(), "i ".repeat(20)] {
            let finished = puzzle("", &format!("R {ending}"));
            assert_eq!((finished.placed(), finished.status()), (21, Phrase::Word(Word::Won)));
            assert!(finished.scene().square((0, 0)).joins(finished.scene().square((1, 1))));
        }
    }
}
