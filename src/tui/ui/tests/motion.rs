//! Tests of the animation that moves the sub-board's frame from one step to the next.

use std::time::Duration;

use super::*;
use crate::scene::Ink;
use crate::tui::ui::kit::color;

fn moving(arguments: &str) -> App {
    let mut app = after(arguments, "");
    app.allow_motion(true);
    app
}

/// Presses `keys`, and returns every screen until the animation ends, with the time that took.
fn frames_after(app: &mut App, keys: &str) -> (Vec<Buffer>, Duration) {
    press(app, keys);
    let mut frames = vec![drawn(app)];
    let mut time = Duration::ZERO;
    while let Some(wait) = app.until_next_tick() {
        app.tick(wait);
        time += wait;
        frames.push(drawn(app));
    }
    (frames, time)
}

#[test]
fn it_ends_within_a_quarter_of_a_second_on_the_picture_that_no_motion_gives() {
    let cases = [
        ("", "n"),
        ("--step 6", "n"),
        ("-k 5 --step 3", "n"),
        ("-k 7 --step 88", "n"),
        ("-k 63", "n"),
        ("-k 63 --step 70", "7"),
        ("--size 250x250", "5"),
    ];
    for (arguments, keys) in cases {
        let (mut frames, time) = frames_after(&mut moving(arguments), keys);
        assert!(time <= Duration::from_millis(250));
        assert_eq!(frames.last(), Some(&drawn(&after(arguments, keys))), "{arguments}");
        // The key's effect is in the very first frame.
        let below_panes = |buffer: &Buffer| text_in(buffer, Rect::new(0, 20, 80, 4));
        assert_eq!(below_panes(&frames[0]), below_panes(&frames[frames.len() - 1]));
        frames.dedup();
        assert!(frames.len() >= 4, "{arguments}: {} frames", frames.len());
    }
}

#[test]
fn the_frame_returns_through_the_parent() {
    // Steps 3 and 4 are on adjacent 2×2 sub-boards, and the frame around each is nine columns wide.
    let (frames, _) = frames_after(&mut moving("--step 3"), "n");
    let frame = color(after("", "").settings.palette().unwrap().colour(Ink::Frame));
    let top_row = Rect::new(40, 2, 40, 1);
    let width =
        |buffer: &Buffer| top_row.positions().filter(|&place| buffer[place].bg == frame).count();
    let widths: Vec<_> = frames.iter().map(width).collect();
    assert_eq!((widths.iter().max(), widths.last()), (Some(&17), Some(&9)), "{widths:?}");
}

#[test]
fn it_is_left_out_on_request_at_high_speeds_and_for_a_key_that_is_held() {
    assert_eq!(frames_after(&mut moving("--motion off"), "n").0.len(), 1);
    assert_eq!(frames_after(&mut after("", ""), "n").0.len(), 1);
    assert_eq!(frames_after(&mut moving(""), "nnn").0.len(), 1);
    // At this speed, only the last step, where the replay stops, has time to be animated.
    assert_eq!(frames_after(&mut moving("--speed 10"), " ").0.len(), 21 + 5);
    assert!(frames_after(&mut moving("--speed 2"), " ").0.len() > 100);
}
