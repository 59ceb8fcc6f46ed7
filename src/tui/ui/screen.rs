//! A ratatui `Terminal` over our encoder. The event loop, recordings and tests all draw through it.

use ratatui::Terminal;
use ratatui::buffer::Buffer;

use crate::tui::app::App;
use crate::tui::encoder::Encoder;

/// What a terminal is showing.
pub struct Screen {
    terminal: Terminal<Encoder>,
}

impl Default for Screen {
    fn default() -> Self {
        let Ok(terminal) = Terminal::new(Encoder::default());
        Self { terminal }
    }
}

impl Screen {
    /// Makes the next frame start from a cleared screen.
    pub fn forget(&mut self) {
        // Resizing clears the screen. Unlike `Terminal::clear`, it leaves the cursor alone.
        let area = self.terminal.get_frame().area();
        let Ok(()) = self.terminal.resize(area);
    }

    /// The bytes that bring the terminal to show `app`. There are none if it looks as it did.
    pub fn frame(&mut self, app: &App) -> String {
        self.draw(app);
        self.terminal.backend_mut().take_output()
    }

    /// The same, for a `picture` that has been drawn already.
    pub fn frame_of(&mut self, picture: &Buffer) -> String {
        self.terminal.backend_mut().set_size(picture.area.as_size());
        let Ok(_) = self
            .terminal
            .draw(|frame| frame.buffer_mut().content.clone_from_slice(&picture.content));
        self.terminal.backend_mut().take_output()
    }

    /// What the screen holds for `app`, for someone who has no use for the bytes.
    pub fn picture(&mut self, app: &App) -> &Buffer {
        self.terminal.backend_mut().take_output();
        self.draw(app)
    }

    fn draw(&mut self, app: &App) -> &Buffer {
        self.terminal.backend_mut().set_size(app.size());
        let Ok(frame) = self.terminal.draw(|frame| frame.render_widget(app, frame.area()));
        frame.buffer
    }
}
