//! The quiz: the stopped replay beside its question.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::board::tiling::Quadrant;
use crate::replay::Numbers;
use crate::scene::View;
use crate::text::notation::Notation;
use crate::text::{Phrase, Term};
use crate::tui::app::{Answer, Quiz};
use crate::tui::layout::board_and_text;
use crate::tui::ui::kit::{Look, PaneBorder, Prose};
use crate::tui::ui::painters::Picture;

/// From this height, the question and its explanation have room together.
const MIN_ROOMY_HEIGHT: u16 = 14;
/// From this height, each L can be pictured, with a blank row to keep it from the next.
const MIN_HEIGHT_FOR_SHAPES: u16 = 19;

pub struct QuizPage<'a> {
    pub look: Look,
    pub quiz: &'a Quiz,
}

impl Widget for QuizPage<'_> {
    fn render(self, page: Rect, buffer: &mut Buffer) {
        let Self { look, quiz } = self;
        let [board_pane, text_pane] = board_and_text(page);
        PaneBorder::new(look, look.term(Term::Board)).render(board_pane, buffer);
        let view =
            View::fitting(quiz.board().size().window(), look.settings.painter().detail(board_pane));
        let scene = quiz.scene(
            view,
            look.settings.colouring,
            Picture::numbers(
                look,
                view,
                board_pane,
                Numbers::OnOneCell,
                quiz.board().tromino_count(),
            ),
        );
        Picture::new(look, &scene).render(board_pane, buffer);

        let title = look.say(Phrase::QuestionOf {
            round: quiz.round().number(),
            number: quiz.index() + 1,
            count: quiz.question_count(),
        });
        let answered = quiz.answered_count();
        let score =
            (answered > 0).then(|| look.say(Phrase::Score { right: quiz.score(), answered }));
        PaneBorder::new(look, &title)
            .status(score.unwrap_or_default())
            .footnote(look.say(Phrase::Seed { seed: quiz.seed() }))
            .render(text_pane, buffer);

        let area = PaneBorder::text_area(text_pane);
        let explanation = quiz.explanation();
        let mut prose = Prose::new(area.width);
        // On a short screen the explanation needs the question's room.
        if explanation.is_empty() || area.height >= MIN_ROOMY_HEIGHT {
            self.add_question(&mut prose, area.height);
        }
        for phrase in explanation {
            let style = match phrase {
                Phrase::Right => look.styles.good(),
                Phrase::Wrong | Phrase::YouMissed => look.styles.alarm(),
                _ => look.styles.plain(),
            };
            prose.paragraph(&look.say(phrase), style);
        }
        prose.render(area, buffer);
    }
}

impl QuizPage<'_> {
    fn add_question(&self, prose: &mut Prose, height: u16) {
        let look = self.look;
        let gap = u16::from(height >= MIN_ROOMY_HEIGHT);
        prose.paragraph(&look.say(self.quiz.prompt()), look.styles.strong());
        prose.gap(if self.quiz.choices().is_empty() { 0 } else { gap });
        for (index, choice) in self.quiz.choices().iter().enumerate() {
            let text = match &choice.answer {
                &Answer::Facing(lacking) => {
                    let has_shape = height >= MIN_HEIGHT_FOR_SHAPES;
                    prose.gap((has_shape && index > 0).into());
                    let shape = if has_shape { self.shape(lacking) } else { "" };
                    shape.to_owned() + &look.say(Phrase::ChoiceLacks { quadrant: lacking.into() })
                }
                Answer::Call(call) => look.say(Phrase::ChoiceSubBoard {
                    size: Notation::dimensions(call.window.size()),
                    origin: look.full_notation().cell(call.window.origin),
                }),
                Answer::Words(words) => look.say(words.clone()),
            };
            prose.line(self.choice_line(index, &text));
        }
        prose.gap(gap);
    }

    fn choice_line(&self, index: usize, text: &str) -> Line<'static> {
        let styles = self.look.styles;
        let is_selected = self.quiz.selected() == Some(index);
        let mark = match self.quiz.revealed() {
            Some(right) if right == index => Span::styled("►", styles.good()),
            Some(_) if is_selected => Span::styled("×", styles.alarm()),
            None if is_selected => Span::styled("►", styles.strong()),
            _ => Span::styled(" ", styles.plain()),
        };
        let text = Span::styled(format!(" {text}"), mark.style);
        Line::from(vec![mark, Span::styled(format!("{} ", index + 1), styles.key()), text])
    }

    /// The L in two characters, and a space.
    fn shape(&self, lacking: Quadrant) -> &'static str {
        let [blocks, ascii] = match lacking {
            Quadrant::TopLeft => ["▄█ ", "_| "],
            Quadrant::TopRight => ["█▄ ", "|_ "],
            Quadrant::BottomLeft => ["▀█ ", "-. "],
            Quadrant::BottomRight => ["█▀ ", ".- "],
        };
        if self.look.settings.ascii { ascii } else { blocks }
    }
}
