//! What if: the menu of classic mistakes, and running the program with one of them.

use std::sync::Arc;

use super::own_program::Landing;
use super::{Dialog, Explorer, Subject};
use crate::board::tiling::Order;
use crate::replay::program::Slip;
use crate::replay::{RecordedRun, Run};
use crate::text::Phrase;
use crate::text::UnsuitableBoard;
use crate::text::notation::{Base, Notation};
use crate::tui::app::Menu;
use crate::tui::app::action::MenuAction;
use crate::tui::layout::{Panes, SidePane};

/// The entries of the menu of slips. The first is the correct program.
pub fn slip_entries() -> Vec<Option<Slip>> {
    [None].into_iter().chain(Slip::ALL.map(Some)).collect()
}

impl Explorer {
    pub fn slip(&self) -> Option<Slip> {
        if let Subject::Slip(slip) = self.subject { Some(slip) } else { None }
    }

    /// The run of the subject on the current board.
    pub(super) fn new_run(&self) -> Arc<dyn Run> {
        match (&self.subject, self.board.tiling()) {
            (Subject::Slip(slip), Some(tiling)) => Arc::new(RecordedRun::of_slip(*slip, tiling)),
            (Subject::Own(own), _) => Arc::clone(&own.run),
            _ => self.right_run.clone(),
        }
    }

    /// Says why not, if a slip cannot be run on this board.
    fn ensure_board_suits_slips(&self) -> Result<(), UnsuitableBoard> {
        match self.board.size().k() {
            Some(..=Slip::MAX_K) => Ok(()),
            _ => Err(UnsuitableBoard::ForSlip { max: Slip::MAX_K }),
        }
    }

    /// Runs the program with `slip`, and shows how that ends. With none, it is the correct program.
    pub fn set_slip(&mut self, slip: Option<Slip>) -> Result<(), UnsuitableBoard> {
        if slip.is_some() {
            self.ensure_board_suits_slips()?;
        }
        self.set_subject(slip.map_or(Subject::Textbook, Subject::Slip));
        Ok(())
    }

    /// Replays `subject`. A mistake is shown by how it ends.
    pub(super) fn set_subject(&mut self, subject: Subject) {
        self.subject = subject;
        self.replay.set_order(Order::Depth);
        self.replay.switch_run(self.new_run());
        if self.slip().is_some() || self.replay.run().first_harm().is_some() {
            self.seek(u128::MAX);
        }
    }

    pub(super) fn open_slip_menu(&mut self) -> Option<Phrase> {
        if self.own_program().is_some() {
            return Some(Phrase::SlipsAreOurs);
        }
        if let Err(refusal) = self.ensure_board_suits_slips() {
            return Some(refusal.into());
        }
        let current =
            slip_entries().iter().position(|&entry| entry.is_some() && entry == self.slip());
        self.dialog = Some(Dialog::SlipMenu(Menu { selected: current.unwrap_or(1) }));
        None
    }

    pub(in crate::tui::app) fn update_menu(&mut self, action: MenuAction) -> Option<Phrase> {
        let Some(Dialog::SlipMenu(menu)) = self.dialog else { return None };
        let entries = slip_entries();
        let mut menu = Some(menu);
        let chosen = Menu::update(&mut menu, action, entries.len());
        self.dialog = menu.map(Dialog::SlipMenu);
        let slip = entries[chosen?];
        // The wrong board is best seen beside the right one.
        if slip.is_some() {
            self.panes = Panes::Both;
            self.side_pane = None;
        }
        self.set_slip(slip).err().map(Phrase::from)
    }

    /// Goes to the first line that does harm, on another board if there is none on this one.
    pub(super) fn go_to_harm(&mut self, base: Base) -> Option<Phrase> {
        if !self.replay.has_lines() {
            return self.ensure_board_suits_slips().err().map(Phrase::from);
        }
        let failing = match &self.subject {
            _ if self.replay.run().first_harm().is_some() => {
                self.show_harm();
                return None;
            }
            Subject::Textbook => {
                return Some(Phrase::NoSlipYet {
                    key: Self::key_for(super::ExplorerAction::OpenSlipMenu),
                });
            }
            Subject::Slip(slip) => {
                let failing = slip.failing_board(self.board.tiling()?)?.into();
                self.start_on(failing);
                self.show_harm();
                failing
            }
            Subject::Own(own) => {
                let Some(failing) = own.failing else { return Some(Phrase::NoBoardFails) };
                self.await_run(failing, Landing::AtHarm);
                failing
            }
        };
        let cell = Notation::full(base).cell(failing.defect());
        Some(Phrase::WentToFailure { size: Notation::dimensions(failing.size()), cell })
    }

    pub(super) fn show_harm(&mut self) {
        let Some(harm) = self.replay.run().first_harm() else { return };
        self.replay.go_to(harm);
        self.side_pane = Some(SidePane::Code);
        self.stop_here();
    }
}
