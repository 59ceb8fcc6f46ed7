//! The explorer's panes, narration and timeline.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use crate::replay::program::Slip;
use crate::text::{Phrase, Term};
use crate::tui::app::{Dialog, Explorer, slip_entries};
use crate::tui::layout::Bands;
use crate::tui::ui::kit::{Look, draw_paragraph};
use crate::tui::ui::panes::{
    BoardPane, MenuEntry, MenuPane, Narration, ReplayPane, SideColumn, Timeline,
};

pub struct ExplorerPage<'a> {
    pub look: Look,
    pub explorer: &'a Explorer,
    pub bands: Bands,
}

impl Widget for ExplorerPage<'_> {
    fn render(self, _page: Rect, buffer: &mut Buffer) {
        let Self { look, explorer, bands } = self;
        let areas = explorer.shown_areas(bands.body, look.settings.painter());
        if let Some(pane) = areas.board {
            BoardPane { look, explorer, has_status: true }.render(pane, buffer);
        }
        if let Some(pane) = areas.replay {
            ReplayPane { look, explorer, has_status: true }.render(pane, buffer);
        }
        if let Some(column) = areas.side {
            SideColumn::new(look, &explorer.replay, explorer.side_pane).render(column, buffer);
        }
        if let Some(Dialog::SlipMenu(menu)) = explorer.dialog {
            let entry = |(number, slip): (usize, Option<Slip>)| MenuEntry {
                number,
                name: slip.map_or("", Slip::name),
                words: look.term(slip.map_or(Term::NoSlip, Slip::summary)),
            };
            let entries = slip_entries().into_iter().enumerate().map(entry).collect();
            MenuPane { look, title: Term::WhatIf, entries, menu }.render(bands.body, buffer);
        }
        if let Some(Dialog::Prompt(prompt)) = &explorer.dialog {
            let (advice, style) = match &prompt.mistake {
                Some(mistake) => (mistake.clone().into(), look.alarm()),
                None => (Phrase::PromptUsage, look.plain()),
            };
            return draw_paragraph(&look.say(advice), style, bands.below_body(), buffer);
        }
        let current_number = explorer.replay.current_number();
        let sentences = |notation| explorer.narrate(notation, look.settings.listing);
        let narration = Narration { look, sentences, current_number };
        if explorer.has_steps() {
            narration.render(bands.narration, buffer);
            Timeline { look, explorer }.render(bands.timeline, buffer);
        } else {
            // There is no timeline, so the narration gets its row too.
            narration.render(bands.below_body(), buffer);
        }
    }
}
