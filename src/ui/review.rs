//! A checked board beside the right one.

use super::canvas::Canvas;
use crate::app::Review;
use crate::layout::{Bands, Placement, halves};
use crate::notation::Notation;
use crate::text::{Phrase, Term};

pub fn draw(canvas: &mut Canvas, review: &Review, bands: &Bands) {
    let verdict = review.verdict();
    let panes = halves(bands.body).filter(|_| verdict.comparison.is_some());
    let (given, right) = panes.map_or((bands.body, None), |[given, right]| (given, Some(right)));

    // As many cells as leave room for their labels, which are what the student compares.
    let widest = verdict.board.labels().last().map_or(1, |&label| verdict.board.show(label).len());
    let has_room = |&cells: &usize| {
        Placement::in_pane(given, cells, canvas.settings.painter())
            .is_some_and(|at| at.metrics.pitch > widest.clamp(3, 8))
    };
    let view = review.view((1..=64).take_while(has_room).last().unwrap_or(1));

    let status = review.fault_index().map_or(String::new(), |index| {
        canvas.say(Phrase::FaultOf { number: index + 1, count: verdict.fault_count })
    });
    canvas.pane(given, canvas.term(Term::YourBoard), status);
    canvas.board(given, &review.given_scene(view, canvas.settings.colouring));
    if let Some((pane, scene)) = right.zip(review.right_scene(view, canvas.settings.colouring)) {
        canvas.pane(pane, canvas.term(Term::DivideAndConquer), "");
        canvas.board(pane, &scene);
    }
    let style = if verdict.is_correct() { canvas.theme.good() } else { canvas.theme.strong() };
    let said: Vec<_> = review
        .describe(Notation::full(canvas.settings.base))
        .into_iter()
        .map(|phrase| canvas.say(phrase))
        .collect();
    canvas.paragraph(bands.narration.union(bands.timeline), &said.join("\n"), style);
}
