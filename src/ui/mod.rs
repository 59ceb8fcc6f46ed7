//! Draws the program: `&App` in, a buffer of characters out. Nothing here does I/O or reads a clock.

mod ascii;
mod board_pane;
mod canvas;
mod code_pane;
mod cost_pane;
mod explorer;
mod footer;
mod header;
mod help;
mod insets;
mod legend;
mod lesson;
mod narration;
mod paint;
mod puzzle;
mod quiz;
mod replay_pane;
mod review;
mod rulers;
mod screen;
mod stack_pane;
#[cfg(test)]
pub mod tests;
mod theme;
mod timeline;

use ratatui::buffer::Buffer;

pub use narration::narrate;
pub use screen::Screen;

use crate::app::{App, Mode, Overlay};
use crate::layout::{Bands, LEAST};
use crate::text::Phrase;
use canvas::Canvas;

/// Draws `app` into `buffer`, which must be blank and of the app's size.
pub fn draw(app: &App, buffer: &mut Buffer) {
    let area = buffer.area;
    let mut canvas = Canvas::new(buffer, app.settings);
    match Bands::new(app.size()) {
        Some(bands) => draw_bands(&mut canvas, app, &bands),
        None => {
            let request = canvas.say(Phrase::TooSmall {
                width: LEAST.width,
                height: LEAST.height,
                has_width: area.width,
                has_height: area.height,
            });
            canvas.paragraph(area, &request, canvas.theme.plain());
        }
    }
    if app.settings.ascii {
        ascii::convert(buffer);
    }
}

fn draw_bands(canvas: &mut Canvas, app: &App, bands: &Bands) {
    header::draw(canvas, app, bands.header);
    match (&app.overlay, &app.mode) {
        (Some(Overlay::Help { page }), _) => help::draw(canvas, &app.help(), *page, bands.page()),
        (_, Mode::Explorer) => explorer::draw(canvas, app, bands),
        (_, Mode::Lesson(lesson)) => lesson::draw(canvas, lesson, bands),
        (_, Mode::Quiz(quiz)) => quiz::draw(canvas, quiz, bands.page()),
        (_, Mode::Puzzle(puzzle)) => {
            puzzle::draw(canvas, puzzle, app.notice.as_ref(), bands.page())
        }
        (_, Mode::Review(review)) => review::draw(canvas, review, bands),
    }
    footer::draw(canvas, app, bands);
}
