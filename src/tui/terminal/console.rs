//! The two ends of a terminal as the event loop knows it, be that this process's own or a pupil's.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use ratatui::layout::Size;

use super::decoder::Decoder;
use super::{Event, Link};

/// Where frames go.
pub trait Console {
    fn size(&self) -> Size;

    /// Sends `frame` as `link` wraps it. This may wait for as long as the terminal takes no more.
    fn send_frame(&self, link: &Link, frame: String) -> io::Result<()>;

    /// Hands the terminal back and stops until the program is continued, where that is possible.
    fn suspend(&self) -> io::Result<()> {
        Ok(())
    }

    /// Sets the terminal up again, after something else has had it.
    fn resume(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Turns the bytes from a terminal into events, and tells its link of the answers among them.
pub struct Listener {
    decoder: Decoder,
    last_chunk: Instant,
    link: Arc<Link>,
}

impl Listener {
    pub fn new(link: Arc<Link>) -> Self {
        Self { decoder: Decoder::default(), last_chunk: Instant::now(), link }
    }

    /// Takes some bytes that have arrived together.
    pub fn hear(&mut self, chunk: &[u8]) -> Vec<Event> {
        let silence = std::mem::replace(&mut self.last_chunk, Instant::now()).elapsed();
        let events = self.decoder.feed(chunk, silence);
        for _ in events.iter().filter(|event| **event == Event::Answer) {
            self.link.note_answer();
        }
        events
    }
}
