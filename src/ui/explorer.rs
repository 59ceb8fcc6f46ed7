//! The explorer's panes, narration and timeline.

use ratatui::layout::Rect;

use super::canvas::{Canvas, below};
use super::{board_pane, code_pane, cost_pane, narration, replay_pane, stack_pane, timeline};
use crate::app::{App, Explorer, Overlay};
use crate::layout::Bands;
use crate::text::Phrase;

pub fn draw(canvas: &mut Canvas, app: &App, bands: &Bands) {
    let (explorer, areas) = (&app.explorer, app.explorer.areas(bands.body));
    if let Some(pane) = areas.board {
        board_pane::draw(canvas, explorer, pane);
    }
    if let Some(pane) = areas.replay {
        replay_pane::draw(canvas, explorer, pane, areas.board.is_none());
    }
    if let Some(column) = areas.inspector {
        inspector(canvas, explorer, column);
    }
    match &app.overlay {
        Some(Overlay::Prompt(prompt)) => {
            let (text, style) = match &prompt.mistake {
                Some(mistake) => (canvas.say(mistake.clone()), canvas.theme.alarm()),
                None => (canvas.say(Phrase::PromptUsage), canvas.theme.plain()),
            };
            canvas.paragraph(bands.narration.union(bands.timeline), &text, style);
        }
        _ => {
            narration::draw(canvas, &explorer.replay, bands.narration);
            timeline::draw(canvas, explorer, bands);
        }
    }
}

/// Code, Call stack and Cost; where all three do not fit, Cost takes the place of Code on request.
fn inspector(canvas: &mut Canvas, explorer: &Explorer, column: Rect) {
    let has_room_for_all = column.height >= code_pane::HEIGHT + cost_pane::HEIGHT + 8;
    let mut rest = column;
    if has_room_for_all || !explorer.shows_cost {
        code_pane::draw(
            canvas,
            &explorer.replay,
            Rect { height: code_pane::HEIGHT.min(rest.height), ..rest },
        );
        rest = below(rest, code_pane::HEIGHT);
    }
    let shows_cost = has_room_for_all || explorer.shows_cost;
    if shows_cost {
        rest.height = rest.height.saturating_sub(cost_pane::HEIGHT);
        cost_pane::draw(canvas, &explorer.replay, below(column, rest.bottom() - column.y));
    }
    if rest.height >= 4 {
        stack_pane::draw(canvas, &explorer.replay, rest);
        if !shows_cost {
            cost_pane::summarise(canvas, &explorer.replay, rest);
        }
    }
}
