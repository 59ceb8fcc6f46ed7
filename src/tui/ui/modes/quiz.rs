//! The quiz: the stopped replay beside its question.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::board::tiling::Quadrant;
use crate::lesson::multiple_choice::Score;
use crate::replay::Numbers;
use crate::text::{Phrase, Term};
use crate::tui::app::{Answer, Quiz};
use crate::tui::layout::board_and_text;
use crate::tui::ui::kit::{Look, PaneBorder, Prose, choice_lead, style_of_mark, vote_bar};
use crate::tui::ui::painters::Picture;
use crate::tui::ui::panes::view_title;

/// From this height, there is room for blank rows around the choices.
const MIN_ROOMY_HEIGHT: u16 = 14;
/// From this height, each L-shaped choice is drawn, with a blank row between choices.
const MIN_HEIGHT_FOR_SHAPES: u16 = 19;
/// The indent of the bar of votes under a choice, which clears the choice's number and shape.
const BAR_INDENT: usize = 7;

/// Draws the board, and as much of the question and its explanation as fits.
pub fn draw(look: Look, quiz: &Quiz, page: Rect, buffer: &mut Buffer) {
    let [board_pane, text_pane] = board_and_text(page);
    let board = quiz.board();
    let view = look.settings.painter().view_of(board_pane, board.window());
    let title = view_title(look, look.term(Term::Board), view, board.size(), board_pane);
    PaneBorder::new(look, &title).render(board_pane, buffer);
    let largest = board.tromino_count();
    let numbers = Picture::numbers(look, view, board_pane, Numbers::OnOneCell, largest);
    let scene = quiz.scene(view, look.settings.colouring, numbers);
    Picture::new(look, &scene).render(board_pane, buffer);

    let title = look.say(Phrase::QuestionOf {
        round: quiz.round().number(),
        number: quiz.index() + 1,
        count: quiz.question_count(),
    });
    let Score { right, answered } = quiz.score();
    let score = (answered > 0).then(|| look.say(Phrase::Score { right, answered }));
    PaneBorder::new(look, &title)
        .status(score.unwrap_or_default())
        .footnote(look.say(Phrase::Seed { seed: quiz.seed() }))
        .render(text_pane, buffer);

    let area = PaneBorder::text_area(text_pane);
    // To fit the explanation on a short screen, drop the question first, and then the choices.
    let ways = [Asked::InFull, Asked::ChoicesOnly].map(|asked| text_of(look, quiz, asked, area));
    let is_asking = quiz.explanation().is_empty() && quiz.multiple_choice().rounds.is_empty();
    let fitting = ways.into_iter().find(|prose| is_asking || prose.height() <= area.height);
    let mut prose = fitting.unwrap_or_else(|| text_of(look, quiz, Asked::Not, area));
    if let Some(result) = quiz.multiple_choice().describe_result() {
        prose.paragraph(&look.say(result), look.strong());
    }
    prose.render(area, buffer);
}

/// How much of the question is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asked {
    InFull,
    ChoicesOnly,
    Not,
}

fn text_of(look: Look, quiz: &Quiz, asked: Asked, area: Rect) -> Prose<'static> {
    let mut prose = Prose::new(area.width);
    let gap = u16::from(area.height >= MIN_ROOMY_HEIGHT);
    if asked == Asked::InFull {
        prose.paragraph(&look.say(quiz.prompt()), look.strong());
        prose.gap(if quiz.choices().is_empty() { 0 } else { gap });
    }
    if asked == Asked::Not {
        let question = quiz.multiple_choice();
        for index in 0..quiz.choices().len() {
            for bar in question.bars(index) {
                prose.line(vote_bar(look, bar, &format!(" {}  ", index + 1), area.width));
            }
        }
    } else {
        add_choices(look, quiz, &mut prose, area);
        prose.gap(gap);
    }
    for phrase in quiz.explanation() {
        let style = match phrase {
            Phrase::Right => look.good(),
            Phrase::Wrong | Phrase::YouMissed => look.alarm(),
            _ => look.plain(),
        };
        prose.paragraph(&look.say(phrase), style);
    }
    prose
}

fn add_choices(look: Look, quiz: &Quiz, prose: &mut Prose, area: Rect) {
    let question = quiz.multiple_choice();
    for (index, choice) in quiz.choices().iter().enumerate() {
        let bars = question.bars(index);
        let mut text = look.say(choice.answer.words(look.full_notation()));
        if let Answer::Facing(lacking) = choice.answer
            && area.height >= MIN_HEIGHT_FOR_SHAPES
        {
            prose.gap((index > 0 && bars.is_empty()).into());
            text.insert_str(0, shape(look, lacking));
        }
        let mark = question.mark(index);
        let words = Span::styled(text, style_of_mark(look, mark));
        prose.line(Line::from_iter(choice_lead(look, mark, index).into_iter().chain([words])));
        for bar in bars {
            prose.line(vote_bar(look, bar, &" ".repeat(BAR_INDENT), area.width));
        }
    }
}

/// Returns a two-character picture of the L that lacks the given quadrant, followed by a space.
fn shape(look: Look, lacking: Quadrant) -> &'static str {
    let [blocks, ascii] = match lacking {
        Quadrant::TopLeft => ["▄█ ", "_| "],
        Quadrant::TopRight => ["█▄ ", "|_ "],
        Quadrant::BottomLeft => ["▀█ ", "-. "],
        Quadrant::BottomRight => ["█▀ ", ".- "],
    };
    if look.settings.ascii { ascii } else { blocks }
}
