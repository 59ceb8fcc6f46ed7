//! What if: the menu of classic mistakes, and running the program with one of them.

use std::sync::Arc;

use super::{Dialog, Explorer};
use crate::board::tiling::Order;
use crate::replay::program::Slip;
use crate::replay::{Run, SlippedRun};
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
        self.slip
    }

    /// The run for the current board and slip.
    pub(super) fn new_run(&self) -> Arc<dyn Run> {
        match self.slip.zip(self.board.tiling()) {
            Some((slip, tiling)) => Arc::new(SlippedRun::new(slip, tiling)),
            None => self.right_run.clone(),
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
        self.slip = slip;
        self.replay.set_order(Order::Depth);
        self.replay.switch_run(self.new_run());
        if slip.is_some() {
            self.seek(u128::MAX);
        }
        Ok(())
    }

    pub(super) fn open_slip_menu(&mut self) -> Option<Phrase> {
        if let Err(refusal) = self.ensure_board_suits_slips() {
            return Some(refusal.into());
        }
        let current =
            slip_entries().iter().position(|&entry| entry.is_some() && entry == self.slip);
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
        let Some(slip) = self.slip else {
            return Some(Phrase::NoSlipYet {
                key: Self::key_for(super::ExplorerAction::OpenSlipMenu),
            });
        };
        let mut notice = None;
        if self.replay.run().first_harm().is_none() {
            let failing = slip.failing_board(self.board.tiling()?)?;
            self.start_on(failing.into());
            let cell = Notation::full(base).cell(failing.defect());
            notice = Some(Phrase::WentToFailure { size: Notation::size(failing.k()), cell });
        }
        self.replay.go_to(self.replay.run().first_harm()?);
        self.side_pane = Some(SidePane::Code);
        self.stop_here();
        notice
    }
}
