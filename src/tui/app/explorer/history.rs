//! Taking back the last change of board, or the last jump of the replay.

use std::collections::VecDeque;

use super::own_program::Landing;
use super::{Explorer, Subject};
use crate::board::chessboard::{Chessboard, Growth};
use crate::replay::Progress;
use crate::replay::program::Slip;
use crate::text::Phrase;

/// How many changes can be taken back.
const MAX_BOOKMARKS: usize = 200;

/// A board, and a place in its replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bookmark {
    board: Chessboard,
    growth: Growth,
    slip: Option<Slip>,
    progress: Progress,
    zoom: u32,
}

#[derive(Clone, Debug, Default)]
pub struct History(VecDeque<Bookmark>);

impl Explorer {
    fn bookmark(&self) -> Bookmark {
        Bookmark {
            board: self.intended_board(),
            growth: self.growth,
            slip: self.slip(),
            progress: self.replay.progress(),
            zoom: self.zoom(),
        }
    }

    /// Makes a `change` that can be taken back, if it changes anything.
    pub(in crate::tui::app) fn undoably<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.bookmark();
        let result = change(self);
        if self.bookmark() != before {
            let History(bookmarks) = &mut self.history;
            if bookmarks.len() == MAX_BOOKMARKS {
                bookmarks.pop_front();
            }
            bookmarks.push_back(before);
        }
        result
    }

    /// Returns a notice if there is nothing to take back.
    pub(super) fn take_back(&mut self) -> Option<Phrase> {
        let Some(Bookmark { board, growth, slip, progress, zoom }) = self.history.0.pop_back()
        else {
            return Some(Phrase::NothingToUndo);
        };
        if self.own_program().is_some() {
            self.await_run(board, Landing::At(progress));
            return None;
        }
        self.subject = Subject::Textbook;
        self.start_on(board);
        self.growth = growth;
        // This slip has been run on this board before, so it cannot be refused.
        let _ = self.set_slip(slip);
        self.replay.go_to(progress);
        self.zoom_to(zoom);
        self.stop_here();
        None
    }
}
