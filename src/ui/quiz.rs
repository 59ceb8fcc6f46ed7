//! The quiz: the stopped replay beside its question.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::canvas::{Canvas, below};
use crate::app::{Choice, Quiz, quadrant_term};
use crate::layout::board_and_text;
use crate::notation::Notation;
use crate::text::{Phrase, Term};
use crate::tiling::Quadrant;

pub fn draw(canvas: &mut Canvas, quiz: &Quiz, page: Rect) {
    let [board, pane] = board_and_text(page);
    canvas.pane(board, canvas.term(Term::Replay), "");
    canvas.board(board, &quiz.scene(canvas.detail(board), canvas.settings.colouring));

    let title =
        canvas.say(Phrase::QuestionOf { number: quiz.index() + 1, count: quiz.question_count() });
    let mut area = canvas.pane(
        pane,
        &title,
        canvas.say(Phrase::Score { right: quiz.score(), answered: quiz.results().len() }),
    );
    canvas.footnote(pane, &canvas.say(Phrase::Seed { seed: quiz.seed() }));
    let (notation, gap) = (Notation::full(canvas.settings.base), u16::from(area.height >= 14));
    let explanation = quiz.explanation(notation);
    // On a short screen the explanation needs the question's room.
    if explanation.is_empty() || area.height >= 14 {
        area =
            below(canvas.paragraph(area, &canvas.say(quiz.prompt()), canvas.theme.strong()), gap);
        for (index, choice) in quiz.choices().into_iter().flatten().enumerate() {
            // Pictures on neighbouring rows would run together.
            let is_pictured = matches!(choice, Choice::Facing(_)) && pane.height >= 21;
            canvas.line(area, choice_line(canvas, quiz, index, choice, is_pictured));
            area = below(area, 1 + u16::from(is_pictured && index < 3));
        }
        area = below(area, gap);
    }
    for phrase in explanation {
        let style = match phrase {
            Phrase::Right => canvas.theme.good(),
            Phrase::Wrong => canvas.theme.alarm(),
            _ => canvas.theme.plain(),
        };
        area = canvas.paragraph(area, &canvas.say(phrase), style);
    }
}

fn choice_line(
    canvas: &Canvas,
    quiz: &Quiz,
    index: usize,
    choice: Choice,
    is_pictured: bool,
) -> Line<'static> {
    let text = match choice {
        Choice::Facing(lacking) => {
            let picture = if is_pictured { shape(canvas, lacking) } else { "" };
            picture.to_owned()
                + &canvas.say(Phrase::ChoiceLacks { quadrant: quadrant_term(lacking) })
        }
        Choice::SubBoard(sub) => canvas.say(Phrase::ChoiceSubBoard {
            size: Notation::size(sub.level()),
            origin: Notation::full(canvas.settings.base).cell(sub.origin()),
        }),
    };
    let (mark, style) = match (quiz.revealed(), quiz.selected() == Some(index)) {
        (Some(right), _) if right == index => ("►", canvas.theme.good()),
        (Some(_), true) => ("×", canvas.theme.alarm()),
        (None, true) => ("►", canvas.theme.strong()),
        _ => (" ", canvas.theme.plain()),
    };
    Line::from(vec![
        Span::styled(mark, style),
        Span::styled(format!("{} ", index + 1), canvas.theme.key()),
        Span::styled(format!(" {text}"), style),
    ])
}

/// The L in two characters, and a space.
fn shape(canvas: &Canvas, lacking: Quadrant) -> &'static str {
    let shapes = if canvas.settings.ascii {
        ["_| ", "|_ ", "-. ", ".- "]
    } else {
        ["▄█ ", "█▄ ", "▀█ ", "█▀ "]
    };
    shapes[lacking as usize]
}
