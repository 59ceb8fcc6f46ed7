//! Tests the encoder against an independent terminal emulator.

use std::num::NonZero;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

use super::*;
use crate::board::tiling::tests::seeded;

const SIZE: Size = Size::new(12, 5);

pub fn emulator(size: Size) -> vt100::Parser {
    vt100::Parser::new(NonZero::new(size.height).unwrap(), NonZero::new(size.width).unwrap(), 0)
}

fn emulated(colour: Color) -> vt100::Color {
    match colour {
        Color::Reset => vt100::Color::Default,
        Color::Indexed(index) => vt100::Color::Idx(index),
        Color::Rgb(red, green, blue) => vt100::Color::Rgb(red, green, blue),
        Color::Red => vt100::Color::Idx(1),
        Color::LightCyan => vt100::Color::Idx(14),
        other => panic!("no test uses {other}"),
    }
}

/// Asserts that `screen` shows the symbols, both colours and the attributes of `buffer`.
#[track_caller]
pub fn assert_shows(screen: &vt100::Screen, buffer: &Buffer) {
    for position in buffer.area.positions() {
        let cell = &buffer[position];
        let shown = screen.cell(position.y, position.x).unwrap();
        assert_eq!(shown.contents().trim(), cell.symbol().trim(), "at {position}");
        if shown.is_wide_continuation() {
            continue;
        }
        assert_eq!(shown.bgcolor(), emulated(cell.bg), "the background at {position}");
        let has = |attribute| cell.modifier.contains(attribute);
        assert_eq!(
            [shown.bold(), shown.italic(), shown.underline(), shown.inverse()],
            [Modifier::BOLD, Modifier::ITALIC, Modifier::UNDERLINED, Modifier::REVERSED].map(has),
            "the attributes at {position}"
        );
        let shows_foreground = cell.symbol() != " " || !cell.modifier.is_empty();
        if shows_foreground {
            assert_eq!(shown.fgcolor(), emulated(cell.fg), "the foreground at {position}");
        }
    }
}

#[test]
fn an_unchanged_frame_sends_nothing_and_clearing_asks_nothing() {
    let mut screen = MemoryBackend::screen(SIZE).unwrap();
    let mut frame = |clears_first: bool| {
        if clears_first {
            screen.clear().unwrap();
        }
        screen.draw(|frame| frame.render_widget("棋盘 board", frame.area())).unwrap();
        screen.backend_mut().take_output()
    };
    assert!(frame(false).contains("board"));
    assert_eq!(frame(false), "");
    let repainted = frame(true);
    assert!(repainted.contains("board") && !repainted.contains("\x1b[6n"));
}

/// A piece of styled text, and the column at which it starts.
#[derive(Clone, Debug)]
struct Scrawl {
    x: u16,
    text: &'static str,
    style: Style,
}

fn any_scrawl() -> impl Strategy<Value = Scrawl> {
    let colour = || {
        prop_oneof![
            prop::sample::select(vec![Color::Reset, Color::Red, Color::LightCyan]),
            any::<u8>().prop_map(Color::Indexed),
            any::<u32>().prop_map(Color::from_u32),
        ]
    };
    let all = vec![Modifier::BOLD, Modifier::ITALIC, Modifier::UNDERLINED, Modifier::REVERSED];
    let attributes = prop::sample::subsequence(all, 0..3).prop_map(Modifier::from_iter);
    let text = prop::sample::select(vec!["a", "  ", "x y", "▀▄", "棋盘", "L型", "a棋b"]);
    (0..SIZE.width, text, colour(), colour(), attributes).prop_map(
        |(x, text, fg, bg, attributes)| Scrawl {
            x,
            text,
            style: Style::new().fg(fg).bg(bg).add_modifier(attributes),
        },
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_changes_alone_bring_a_terminal_from_each_frame_to_the_next(
        frames in prop::collection::vec(prop::collection::vec(any_scrawl(), 0..=5), 6),
        page in prop::sample::select(vec![Color::Reset, Color::Indexed(233)]),
    ) {
        let mut screen = MemoryBackend::screen(SIZE).unwrap();
        let mut emulator = emulator(SIZE);
        for scrawls in frames {
            let drawn = screen.draw(|frame| {
                let buffer = frame.buffer_mut();
                // Each text gets its own row, so that none overwrites half of a wide character.
                for (y, scrawl) in (0..).zip(&scrawls) {
                    buffer.set_string(scrawl.x, y, scrawl.text, scrawl.style);
                }
                for cell in buffer.content.iter_mut().filter(|cell| cell.bg == Color::Reset) {
                    cell.bg = page;
                }
                prepare_for_diff(buffer);
            });
            let expected = drawn.unwrap().buffer.clone();
            emulator.process(screen.backend_mut().take_output().as_bytes());
            assert_shows(emulator.screen(), &expected);
        }
    }
}
