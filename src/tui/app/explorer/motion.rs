//! Moving the explorer's replay by hand.

use super::Explorer;
use crate::board::tiling::Order;
use crate::text::Phrase;
use crate::tui::app::action::Motion;
use crate::tui::layout::SidePane;

/// A jump moves the replay by one part in this many.
const JUMPS_PER_REPLAY: u16 = 20;

impl Explorer {
    /// Returns a notice if the order had to change for `motion`, or could not.
    pub(super) fn go(&mut self, motion: Motion) -> Option<Phrase> {
        if motion == Motion::SwitchOrder && self.is_recorded() {
            return Some(Phrase::SlipNeedsDepthOrder);
        }
        let replay = &mut self.replay;
        // With no lines to go by, their keys go by steps, beside a pane that says why.
        let motion = match motion {
            Motion::NextLine | Motion::PreviousLine if !replay.has_lines() => {
                self.side_pane.get_or_insert(SidePane::Code);
                if motion == Motion::NextLine { Motion::NextStep } else { Motion::PreviousStep }
            }
            _ => motion,
        };
        let follows_code =
            matches!(motion, Motion::NextLine | Motion::PreviousLine | Motion::StepOut);
        let must_change_order = follows_code && replay.order() == Order::Level;
        if must_change_order {
            replay.set_order(Order::Depth);
        }
        let step = replay.step();
        let jump = replay.step_at(1, JUMPS_PER_REPLAY).max(1);
        match motion {
            Motion::Forward if replay.is_by_line() => replay.next_line(),
            Motion::Back if replay.is_by_line() => {
                let shown = replay.clone();
                replay.previous_line();
                // The first line is as far back as it goes, or the next click would be a step.
                if !replay.is_by_line() {
                    *replay = shown;
                }
            }
            Motion::Forward | Motion::NextStep => replay.seek(step + 1),
            Motion::Back | Motion::PreviousStep => replay.seek(step.saturating_sub(1)),
            Motion::FirstStep => replay.seek(0),
            Motion::LastStep => replay.seek(u128::MAX),
            Motion::ToTenth(tenths) => replay.seek(replay.step_at(tenths, 10)),
            Motion::JumpAhead => replay.seek(step + jump),
            Motion::JumpBack => replay.seek(step.saturating_sub(jump)),
            Motion::NextLine => replay.next_line(),
            Motion::PreviousLine => replay.previous_line(),
            Motion::Skip => replay.skip(),
            Motion::SkipBack => replay.skip_back(),
            Motion::StepOut => replay.step_out(),
            Motion::SwitchOrder => replay.set_order(match replay.order() {
                Order::Depth => Order::Level,
                Order::Level => Order::Depth,
            }),
        }
        self.stop_here();
        must_change_order.then_some(Phrase::BackInDepthOrder)
    }

    pub fn seek(&mut self, step: u128) {
        self.replay.seek(step);
        self.stop_here();
    }

    /// Whoever moves the replay by hand wants to look at where it lands.
    pub fn stop_here(&mut self) {
        self.playback.pause();
        self.old_defect = None;
        if self.replay.is_by_line() {
            self.side_pane.get_or_insert(SidePane::Code);
        }
    }
}
