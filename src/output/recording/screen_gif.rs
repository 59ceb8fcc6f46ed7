//! The program's own screen, as a GIF.

use anyhow::Result;

use super::FrameSink;
use super::canvas::Canvas;
use super::film::Film;
use crate::output::picture::Fonts;
use crate::tui::app::App;
use crate::tui::ui::Screen;
use ratatui::layout::Size;

pub struct ScreenGif {
    screen: Screen,
    canvas: Canvas,
    film: Film,
}

impl ScreenGif {
    /// A GIF that is `width` pixels wide, of a terminal of `size`.
    pub fn new(size: Size, width: usize, fonts: Fonts) -> Result<Self> {
        let canvas = Canvas::new(size, width, fonts);
        let film = Film::new(width, canvas.height())?;
        Ok(Self { screen: Screen::default(), canvas, film })
    }

    /// The width at which each character of a terminal of `size` has so many `pixels`.
    pub fn width_for(size: Size, pixels: usize) -> usize {
        Canvas::columns_with_margins(size) * pixels
    }
}

impl FrameSink for ScreenGif {
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool> {
        let has_changed = self.canvas.paint(self.screen.picture(app), app.settings.theme)?;
        if has_changed {
            self.film.show(self.canvas.pixels(), seconds)?;
        }
        Ok(has_changed)
    }

    fn finish(self: Box<Self>, seconds: f64) -> Result<Vec<u8>> {
        self.film.finish(seconds)
    }
}
