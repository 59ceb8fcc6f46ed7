//! The Call stack pane: each call's size, origin, hole and own `t`, beside the global counter.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use super::canvas::{Canvas, below, status_room};
use crate::app::Replay;
use crate::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tiling::{Cell, Order, Place, Statement, SubBoard};

pub fn draw(canvas: &mut Canvas, replay: &Replay, pane: Rect) {
    let title = canvas.term(Term::CallStack);
    let counter = replay.place().map_or(0, |place| place.counter());
    let status = canvas.say_within(status_room(pane, title), |notation| Phrase::Counter {
        count: notation.number(counter),
    });
    // The counter belongs to the code, which runs in depth order.
    canvas.pane(pane, title, if replay.order() == Order::Depth { status } else { String::new() });
    let area = pane.inner(Margin::new(1, 1));
    let Some(place) = replay.place() else {
        canvas.paragraph(
            area.inner(Margin::new(1, 0)),
            &canvas.say(Phrase::NoCallYet),
            canvas.theme.plain(),
        );
        return;
    };

    // The innermost calls matter most, then the outermost.
    let stack = replay.tiling().stack_of(&place.sub());
    let room = usize::from(area.height) - 1;
    let hidden = match room {
        _ if stack.len() <= room => 0..0,
        4.. => 1..stack.len() + 2 - room,
        _ => 0..stack.len() - room,
    };
    let shown = stack[..hidden.start].iter().chain(&stack[hidden.end..]);
    // Five numbers share what a size, two commas and three spaces leave.
    let notation = Notation {
        base: canvas.settings.base,
        digits: (usize::from(area.width).saturating_sub(9) / 5).max(4),
    };
    let is_spacious = replay.tiling().k() <= 6 && area.width >= 32;
    let mut rows = vec![
        [Term::Size, Term::At, Term::Hole]
            .map(|word| canvas.term(word))
            .into_iter()
            .chain(["t"])
            .map(String::from)
            .collect(),
    ];
    rows.extend(shown.map(|sub| columns(sub, place, notation, is_spacious)));

    let lines = table(&rows, area.width.into());
    let mut rest = area;
    for (index, line) in lines.iter().enumerate() {
        if index == 2 && hidden.start == 1 {
            canvas.line(
                rest,
                Span::styled(
                    canvas.say(Phrase::MoreCalls { count: hidden.len() }),
                    canvas.theme.muted(),
                ),
            );
            rest = below(rest, 1);
        }
        let style = match index {
            0 => canvas.theme.muted(),
            _ if index + 1 == lines.len() => canvas.theme.highlight(),
            _ => canvas.theme.plain(),
        };
        canvas.line(rest, Span::styled(line, style));
        rest = below(rest, 1);
    }
}

fn columns(sub: &SubBoard, place: Place, notation: Notation, is_spacious: bool) -> Vec<String> {
    let has_number = *sub != place.sub() || place.statement() != Statement::TestSize;
    let t = if has_number { notation.number(sub.number()) } else { "-".to_owned() };
    let tight = |cell: Cell| {
        [cell.row, cell.col].map(|place| notation.number(notation.base.show(place))).join(",")
    };
    match is_spacious {
        true => vec![
            Notation::size(sub.level()),
            notation.cell(sub.origin()),
            notation.cell(sub.hole()),
            t,
        ],
        false => vec![Notation::side(sub.level()), tight(sub.origin()), tight(sub.hole()), t],
    }
}

/// Lines of `width` columns, with as much air between the columns as there is room for.
fn table(rows: &[Vec<String>], width: usize) -> Vec<String> {
    let widths: Vec<_> = (0..4)
        .map(|column| rows.iter().map(|row| text::width(&row[column])).max().unwrap_or(0))
        .collect();
    let spare = width.saturating_sub(widths.iter().sum());
    let (indent, gap) = (usize::from(spare > 3), (spare.saturating_sub(1) / 3).clamp(1, 3));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| text::pad(cell, width + gap));
        text::pad(&(" ".repeat(indent) + &cells.collect::<String>()), width)
    };
    rows.iter().map(line).collect()
}
