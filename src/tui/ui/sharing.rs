//! Rendered screens that are shared by many terminals, such as those of a class.
//!
//! Drawing and encoding a frame for each of 200 pupils would take most of a core. So each picture
//! is drawn once, and its difference from an earlier picture is encoded once.

use std::io;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ratatui::buffer::Buffer;

use crate::tui::encoder::{MemoryBackend, Screen};

/// The most encoded differences that a shared picture caches, one per earlier picture.
const MAX_KEPT_CHANGES: usize = 8;

/// A rendered screen of an app, with a cache of its encoded differences from earlier pictures.
pub struct SharedPicture {
    pub cells: Buffer,
    changes: Mutex<Vec<Change>>,
}

/// The bytes that update a terminal from the picture `from` to the picture that owns this change.
struct Change {
    from: Weak<SharedPicture>,
    bytes: String,
}

impl SharedPicture {
    /// Creates a shared picture from `cells`.
    pub fn new(cells: Buffer) -> Arc<Self> {
        Arc::new(Self { cells, changes: Mutex::default() })
    }

    fn change_from(&self, earlier: &Arc<Self>) -> io::Result<String> {
        let from = Arc::downgrade(earlier);
        let mut changes = self.changes.lock();
        if let Some(known) = changes.iter().find(|change| change.from.ptr_eq(&from)) {
            return Ok(known.bytes.clone());
        }
        let mut screen = MemoryBackend::screen(earlier.cells.area.as_size())?;
        earlier.draw_on(&mut screen)?;
        let bytes = self.draw_on(&mut screen)?;
        if changes.len() < MAX_KEPT_CHANGES {
            changes.push(Change { from, bytes: bytes.clone() });
        }
        Ok(bytes)
    }

    /// Draws the picture on `screen`, which must be the same size, and returns the bytes.
    fn draw_on(&self, screen: &mut Screen) -> io::Result<String> {
        screen.draw(|frame| frame.buffer_mut().content.clone_from_slice(&self.cells.content))?;
        Ok(screen.backend_mut().take_output())
    }
}

/// Tracks which shared picture a terminal shows, since such pictures bypass its own [`Screen`].
#[derive(Default)]
pub struct Sharing {
    shown: Option<Arc<SharedPicture>>,
}

impl Sharing {
    /// Returns the bytes that make the terminal of `screen` show `picture`.
    pub fn show(
        &mut self,
        picture: &Arc<SharedPicture>,
        screen: &mut Screen,
    ) -> io::Result<String> {
        match self.shown.replace(Arc::clone(picture)) {
            Some(earlier) => picture.change_from(&earlier),
            None => picture.draw_on(screen),
        }
    }

    /// Brings `screen` up to date with what its terminal shows, so that it can be drawn on again.
    pub fn end(&mut self, screen: &mut Screen) -> io::Result<()> {
        if let Some(picture) = self.shown.take() {
            picture.draw_on(screen)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::app::tests::after;
    use crate::tui::ui::{frame, picture};

    #[test]
    fn shared_pictures_give_the_bytes_that_a_screen_would_have_made_itself() {
        let apps = ["", "n", "w", "nt", "+", "a"].map(|keys| after("", keys));
        let pictures = apps.each_ref().map(|app| SharedPicture::new(picture(app)));
        for (stride, own_at) in [(1, 9), (1, 2), (2, 9), (2, 0)] {
            let [mut plain, mut screen] =
                [(); 2].map(|()| MemoryBackend::screen(apps[0].size()).unwrap());
            let mut sharing = Sharing::default();
            for (index, app) in apps.iter().enumerate().step_by(stride) {
                let bytes = if index == own_at {
                    sharing.end(&mut screen).unwrap();
                    frame(&mut screen, app)
                } else {
                    sharing.show(&pictures[index], &mut screen)
                };
                assert_eq!(bytes.unwrap(), frame(&mut plain, app).unwrap());
            }
        }
    }
}
