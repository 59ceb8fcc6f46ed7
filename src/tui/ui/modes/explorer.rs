//! The explorer's panes, narration and timeline.

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use crate::replay::program::Slip;
use crate::text::{Phrase, Term};
use crate::tui::app::{Dialog, Explorer, slip_entries};
use crate::tui::layout::Bands;
use crate::tui::ui::kit::{Look, draw_paragraph};
use crate::tui::ui::panes::{
    BoardPane, MenuEntry, ReplayPane, SideColumn, draw_menu, draw_narration, draw_timeline,
};

/// Draws the explorer's page, with any dialog that is open.
pub fn draw(look: Look, explorer: &Explorer, bands: Bands, buffer: &mut Buffer) {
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
        let entries: Vec<_> = slip_entries().into_iter().enumerate().map(entry).collect();
        draw_menu(look, Term::WhatIf, &entries, menu, bands.body, buffer);
    }
    if let Some(Dialog::Prompt(prompt)) = &explorer.dialog {
        let (advice, style) = match &prompt.mistake {
            Some(mistake) => (mistake.clone().into(), look.alarm()),
            None => (Phrase::PromptUsage, look.plain()),
        };
        return draw_paragraph(&look.say(advice), style, bands.below_body(), buffer);
    }
    let sentences = |notation| explorer.narrate(notation, look.settings.listing);
    if explorer.has_steps() {
        draw_narration(look, &explorer.replay, sentences, bands.narration, buffer);
        draw_timeline(look, explorer, bands.timeline, buffer);
    } else {
        // There is no timeline, so the narration gets its row too.
        draw_narration(look, &explorer.replay, sentences, bands.below_body(), buffer);
    }
}
