use std::sync::mpsc::{self, Sender};

use proptest::prelude::*;
use ratatui::buffer::Buffer;

use super::transcript::Transcript;
use super::*;
use crate::board::tiling::tests::seeded;
use crate::output::recording::{KeyScript, Recorder};
use crate::tui::app::tests::{after, every_key_list};
use crate::tui::app::{Direction, Effect};
use crate::tui::ui;

/// Gives `app` each event after its wait in milliseconds, as the event loop would. Returns the
/// recorded script.
fn transcribed(app: &mut App, inputs: &[(u64, Event)]) -> String {
    let mut file = String::new();
    let rewrite = |offset: u64, text: &str| {
        file.replace_range(offset as usize.., text);
        Ok(())
    };
    let mut transcript = Box::new(Transcript::new(rewrite, "command", None));
    for (milliseconds, event) in inputs {
        let mut wait = Duration::from_millis(*milliseconds);
        while !wait.is_zero() {
            // A real clock wakes a little late.
            let late = Duration::from_micros(730);
            let elapsed = app.until_next_tick().map_or(wait, |due| wait.min(due + late));
            transcript.before_tick(app, elapsed);
            app.tick(elapsed);
            wait -= elapsed;
        }
        transcript.before_event(app, event);
        match event {
            Event::Key(key) if app.clone().press(*key) == Some(Effect::Quit) => break,
            Event::Key(key) => _ = app.press(*key),
            Event::Paste(text) => app.paste(text),
            Event::TakeBackEscape => app.take_back_escape(),
            _ => {}
        }
        transcript.exchange(app);
    }
    transcript.finish().unwrap();
    file
}

fn typed(milliseconds: u64, text: &str) -> Vec<(u64, Event)> {
    text.chars().map(|character| (milliseconds, Event::Key(Key::typed(character)))).collect()
}

fn script_of(inputs: &[Vec<(u64, Event)>]) -> String {
    let script = transcribed(&mut after("", ""), &inputs.concat());
    script.strip_prefix("# command\n").unwrap().trim_end().replace('\n', " ")
}

#[test]
fn waits_are_rounded_and_repeats_are_joined() {
    let right = |wait| vec![(wait, Event::Key(Key::Arrow(Direction::Right)))];
    let inputs = [typed(480, "nn"), typed(910, "n"), right(45_000), right(31), right(34)];
    assert_eq!(script_of(&inputs), "n*3 2s Right Right*2@50ms");
}

#[test]
fn a_wait_is_exact_while_the_replay_plays() {
    assert_eq!(script_of(&[typed(700, " "), typed(1234, " ")]), "Space Space@1.25s");
    assert_eq!(script_of(&[typed(700, " "), typed(1234, "q")]), "Space Ctrl-C@1.25s");
    assert_eq!(script_of(&[typed(700, " "), typed(90_000, "q")]), "Space 11s");
}

#[test]
fn what_a_script_may_not_hold_is_left_out() {
    assert_eq!(script_of(&[typed(600, "~q")]), "1s");
    assert_eq!(script_of(&[typed(600, ":kk\r\x7f 4\rn")]), ": \"k 4\" Enter n");
    assert_eq!(script_of(&[typed(600, "n\x1a")]), "n Ctrl-L");
    let split_key = [typed(600, ":k\x1b"), vec![(5, Event::TakeBackEscape)], typed(600, "2\r")];
    assert_eq!(script_of(&split_key), ": \"k2\" Enter");
}

/// A sink that sends the last screen of a recording down a channel.
struct LastScreen {
    app: Option<App>,
    sender: Sender<Buffer>,
}

impl FrameSink for LastScreen {
    fn add_frame(&mut self, app: &App, _: f64) -> Result<bool> {
        self.app = Some(app.clone());
        Ok(true)
    }

    fn finish(self: Box<Self>, _: f64) -> Result<()> {
        Ok(self.sender.send(ui::picture(&self.app.unwrap()))?)
    }
}

fn any_input() -> impl Strategy<Value = Vec<(u64, Event)>> {
    let lists = every_key_list();
    let rows = lists.iter().flatten();
    let goes_on = |key: &Key| ![Key::Char('q'), Key::Ctrl('c')].contains(key);
    let keys: Vec<Key> = rows.flat_map(|row| row.keys.clone()).filter(goes_on).collect();
    let wait = prop_oneof![0..80u64, 80..1500u64, 1500..6000u64];
    let command = prop::sample::select(vec![":k 4\r", ":size 5x8\r", ":no\r\x1b", ":st", " ", ">"]);
    prop_oneof![
        8 => (wait.clone(), prop::sample::select(keys))
            .prop_map(|(wait, key)| vec![(wait, Event::Key(key))]),
        3 => (wait.clone(), command).prop_map(|(wait, text)| typed(wait, text)),
        1 => wait.prop_map(|wait| vec![(wait, Event::Key(Key::Esc)), (40, Event::TakeBackEscape)]),
        1 => Just(vec![(0, Event::Paste("ep 3".to_owned()))]),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_script_ends_on_the_screen_on_which_it_was_recorded(
        start in prop::sample::select(vec!["", "-k 6 --play --speed 777", "--size 7x7", "lesson", "quiz", "puzzle"]),
        inputs in prop::collection::vec(any_input(), 0..30),
    ) {
        let open = || after(&format!("{start} --seed 5 --motion off"), "");
        let mut live = open();
        // Scripts leave out unbound keys and refused commands, so end with Ctrl-U and Ctrl-L to
        // clear whatever those left on the live screen.
        let inputs = [inputs.concat(), typed(300, "\x15\x0c")].concat();
        let script = transcribed(&mut live, &inputs);
        live.set_own_notice(None);

        let (sender, screens) = mpsc::channel();
        let sink = Box::new(LastScreen { app: None, sender });
        let played = Recorder::new(open(), live.size(), sink, &mut |_| {})
            .play_script(&KeyScript::read(&script).unwrap());
        prop_assert!(played.is_ok(), "{played:?} in\n{script}");
        prop_assert!(screens.recv().unwrap() == ui::picture(&live), "{script}");
    }
}
