//! What a terminal is showing, and the bytes that bring it to show the next picture.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use crate::tui::app::App;
use crate::tui::encoder::Encoder;

/// A shared picture keeps the bytes that lead to it from this many earlier ones.
const MAX_KEPT_CHANGES: usize = 8;

/// A picture that many terminals are shown, as a class's are. It is drawn once, and its difference
/// from an earlier one is encoded once.
pub struct SharedPicture {
    pub cells: Buffer,
    changes: Mutex<Vec<Change>>,
}

/// The bytes that turn an earlier picture into the one that holds this.
struct Change {
    from: Weak<SharedPicture>,
    bytes: String,
}

impl SharedPicture {
    /// The picture of `app`.
    pub fn of(app: &App) -> Arc<Self> {
        Arc::new(Self { cells: super::picture(app), changes: Mutex::default() })
    }

    fn change_from(&self, earlier: &Arc<Self>) -> String {
        let from = Arc::downgrade(earlier);
        let mut changes = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = changes.iter().find(|change| change.from.ptr_eq(&from)) {
            return known.bytes.clone();
        }
        let bytes = earlier.encoder().encode(self.cells.clone());
        if changes.len() < MAX_KEPT_CHANGES {
            changes.push(Change { from, bytes: bytes.clone() });
        }
        bytes
    }

    /// An encoder for a terminal that shows this picture.
    fn encoder(&self) -> Encoder {
        let mut encoder = Encoder::default();
        encoder.encode(self.cells.clone());
        encoder
    }
}

/// What a terminal is showing.
#[derive(Default)]
pub struct Screen {
    encoder: Encoder,
    /// The shared picture that it shows, if it does. The encoder is then out of date.
    shared: Option<Arc<SharedPicture>>,
}

impl Screen {
    /// Makes the next frame start from a cleared screen.
    pub fn forget(&mut self) {
        self.encoder.forget();
        self.shared = None;
    }

    /// The bytes that bring the terminal to show `app`. There are none if it looks as it did.
    pub fn frame(&mut self, app: &App) -> String {
        if let Some(shared) = self.shared.take() {
            self.encoder = shared.encoder();
        }
        let mut frame = self.encoder.blank(app.size());
        app.render(frame.area, &mut frame);
        self.encoder.encode(frame)
    }

    /// The same, for a `picture` that has been drawn already.
    pub fn frame_of(&mut self, picture: &Arc<SharedPicture>) -> String {
        match self.shared.replace(Arc::clone(picture)) {
            Some(earlier) => picture.change_from(&earlier),
            None => std::mem::take(&mut self.encoder).encode(picture.cells.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::app::tests::after;

    #[test]
    fn shared_pictures_give_the_bytes_that_a_screen_would_have_made_itself() {
        let apps = ["", "n", "w", "nt", "+", "a"].map(|keys| after("", keys));
        let pictures = apps.each_ref().map(SharedPicture::of);
        for (stride, own_at) in [(1, 9), (1, 2), (2, 9), (2, 0)] {
            let [mut plain, mut sharing] = [Screen::default(), Screen::default()];
            for (index, app) in apps.iter().enumerate().step_by(stride) {
                let bytes = if index == own_at {
                    sharing.frame(app)
                } else {
                    sharing.frame_of(&pictures[index])
                };
                assert_eq!(bytes, plain.frame(app));
            }
        }
    }
}
