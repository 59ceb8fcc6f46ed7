//! Draws the program with ratatui: `&App` in, bytes out. Nothing here does I/O or reads a clock.
//!
//! Imports point one way: `modes` arranges `panes`, which draw boards with `painters`, and all of
//! them write text with `kit`.

mod kit;
mod modes;
mod painters;
mod panes;
mod sharing;
#[cfg(test)]
pub mod tests;

use std::io;

use kit::Look;
pub use panes::{Attendance, ClassStatus, Invitation, VoterState};
use panes::{Footer, class_badge, draw_caption, draw_header, draw_invitation};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
pub use sharing::{SharedPicture, Sharing};

use super::app::{App, Hint, Mode};
use super::encoder::{self, MemoryBackend, Screen};
use super::layout::{Bands, MIN_SCREEN};
use crate::text::Phrase;

/// Draws the screen of a user who is not in a class.
impl Widget for &App {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        FullScreen { app: self, hints: self.hints(), class: None }.render(area, buffer);
    }
}

/// The whole screen: an app, its key hints and, in a class, the class's status.
pub struct FullScreen<'a> {
    pub app: &'a App,
    /// The keys that the footer offers.
    pub hints: Vec<Hint>,
    pub class: Option<ClassStatus<'a>>,
}

impl Widget for FullScreen<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { app, hints, class } = self;
        let look = Look { settings: app.shown_settings() };
        match app.bands() {
            Some(bands) => {
                let badge = class.map(|class| class_badge(look, class, bands.header.width));
                let badge = badge.unwrap_or_default();
                let width = bands.header.width.saturating_sub(badge.width() as u16);
                draw_header(look, &app.shared.mode, Rect { width, ..bands.header }, buffer);
                badge.right_aligned().render(bands.header, buffer);
                draw_page(app, look, bands, buffer);
                if let Some(ClassStatus::Teacher { invitation, attendance, shows_card: true }) =
                    class
                {
                    draw_invitation(look, invitation, attendance, bands.page(), buffer);
                }
                // The puzzle's keys do not all fit in the footer, so its page lists them if it can.
                let own_keys_are_listed = app.help_page.is_none()
                    && matches!(app.shared.mode, Mode::Puzzle(_))
                    && modes::puzzle::lists_keys(bands.page());
                Footer { look, app, hints, own_keys_are_listed }.render(bands.footer, buffer);
                if let Some(words) = &app.shared.caption {
                    // A caption replaces the explorer's narration, so that the two do not compete.
                    // Other pages have no rows to spare, so there the caption covers the footer.
                    let is_narrated = app.explorer().is_some() && app.help_page.is_none();
                    let place = if is_narrated { bands.below_body() } else { bands.footer };
                    draw_caption(look, words, place, buffer);
                }
            }
            None => {
                let request = look.say(Phrase::TooSmall {
                    width: MIN_SCREEN.width,
                    height: MIN_SCREEN.height,
                    has_width: area.width,
                    has_height: area.height,
                });
                kit::draw_paragraph(&request, look.plain(), area, buffer);
            }
        }
        look.paint_page(buffer);
        if app.settings.ascii {
            kit::convert_to_ascii(buffer);
        }
        encoder::prepare_for_diff(buffer);
    }
}

/// Draws everything between the header and the footer.
fn draw_page(app: &App, look: Look, bands: Bands, buffer: &mut Buffer) {
    let area = bands.page();
    if let Some(page) = app.help_page {
        return modes::help::draw(look, &app.help(), page, area, buffer);
    }
    match &app.shared.mode {
        Mode::Explorer(explorer) => modes::explorer::draw(look, explorer, bands, buffer),
        Mode::Lesson(lesson) => modes::lesson::draw(look, lesson, bands, buffer),
        Mode::Quiz(quiz) => modes::quiz::draw(look, quiz, area, buffer),
        Mode::Puzzle(puzzle) => {
            let notice = app.shared.notice.as_ref();
            modes::puzzle::draw(look, puzzle, &app.hints(), notice, area, buffer);
        }
        Mode::Review(review) => modes::review::draw(look, review, bands, buffer),
    }
}

/// Draws `app` on `screen` without an event loop, and returns the bytes to send. They are empty if
/// the screen has not changed.
pub fn frame(screen: &mut Screen, app: &App) -> io::Result<String> {
    if screen.size()? != app.size() {
        *screen = MemoryBackend::screen(app.size())?;
    }
    screen.draw(|frame| frame.render_widget(app, frame.area()))?;
    Ok(screen.backend_mut().take_output())
}

/// Renders `app` into a new buffer of the app's size.
pub fn picture(app: &App) -> Buffer {
    let mut buffer = Buffer::empty(app.size().into());
    app.render(buffer.area, &mut buffer);
    buffer
}
