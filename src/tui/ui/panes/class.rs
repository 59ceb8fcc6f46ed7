//! The class's badge in the header, and the card on how to join.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::text::{Phrase, Term};
use crate::tui::app::{App, Attendance, ClassRole, Teacher, VoterState};
use crate::tui::ui::kit::{Look, PaneBorder, Prose};

/// The header keeps this many columns for k and the defect.
const MIN_HEADER_WIDTH: usize = 22;
const CARD_WIDTH: u16 = 64;

/// The class's status for the right end of a header of `width`, or `None` outside a class.
pub fn class_badge(look: Look, app: &App, width: u16) -> Option<Line<'static>> {
    let styles = look.styles;
    let key = ClassRole::key_to_recall;
    let parts = match app.role.as_ref()? {
        ClassRole::Teacher(Teacher { invitation, attendance, ballots, .. }) => {
            let Attendance { joined, wandering, absent_voters, .. } = *attendance;
            let away = (wandering > 0).then(|| Phrase::Wandering { count: wandering, key: key() });
            let voted = ballots.open().map(|open| Phrase::Voted {
                count: ballots.get(open).vote_count(),
                of: joined + absent_voters,
            });
            let how = format!("{}  {}", invitation.commands[0], invitation.password);
            let counts = [Phrase::Joined { count: joined }].into_iter().chain(away).chain(voted);
            [Span::styled(how, styles.plain())]
                .into_iter()
                .chain(counts.map(|count| Span::styled(look.say(count), styles.key())))
                .collect()
        }
        ClassRole::Pupil(pupil) if pupil.is_wandering => {
            let words = match pupil.voter_state() {
                Some(VoterState::Undecided { .. } | VoterState::Selected(_)) => {
                    Phrase::RejoinToVote { key: key() }
                }
                Some(VoterState::Voted(_)) | None => Phrase::OwnCopy { key: key() },
            };
            vec![Span::styled(format!(" {} ", look.say(words)), styles.highlight())]
        }
        ClassRole::Pupil(pupil) => {
            let vote = pupil.voter_state().map(|state| {
                look.say(match state {
                    VoterState::Undecided { choice_count } => {
                        Phrase::VoteNow { count: choice_count }
                    }
                    VoterState::Selected(choice) => {
                        Phrase::KeyVotesFor { key: ClassRole::key_to_vote(), choice: choice + 1 }
                    }
                    VoterState::Voted(choice) => Phrase::YourVote { choice: choice + 1 },
                })
            });
            let vote = vote.map(|vote| Span::styled(vote, styles.key()));
            [Span::styled(look.term(Term::Following), styles.muted())]
                .into_iter()
                .chain(vote)
                .collect()
        }
    };
    // Drop parts from the front until the line fits, but always keep the last.
    let from = |first: usize| {
        Line::from_iter(parts[first..].iter().flat_map(|part| [Span::raw("  "), part.clone()]))
    };
    let fits = |line: &Line| line.width() + MIN_HEADER_WIDTH <= width.into();
    (0..parts.len()).map(from).find(fits).or(Some(from(parts.len() - 1)))
}

/// The pop-up on the teacher's screen that says how to join.
pub struct InvitationCard<'a> {
    pub look: Look,
    pub teacher: &'a Teacher,
}

impl Widget for InvitationCard<'_> {
    fn render(self, page: Rect, buffer: &mut Buffer) {
        let Self { look, teacher: Teacher { invitation, attendance, .. } } = self;
        let styles = look.styles;
        let column = page.centered_horizontally(Length(CARD_WIDTH));
        let mut prose = Prose::new(PaneBorder::text_area(column).width);
        let gap = u16::from(page.height >= 16 && page.width >= CARD_WIDTH);
        let heading = if invitation.keeps_names { Term::JoinByName } else { Term::JoinWith };
        prose.paragraph(look.term(heading), styles.plain());
        for command in &invitation.commands {
            prose.paragraph(command, styles.key());
        }
        prose.paragraph(
            &format!("{} {}", look.term(Term::Password), invitation.password),
            styles.key(),
        );
        prose.gap(gap);
        if invitation.is_only_local {
            prose.paragraph(look.term(Term::OnlyThisMachine), styles.strong());
            prose.gap(gap);
        }
        if let Some(reason) = &attendance.turned_away {
            prose.paragraph(&look.say(reason.clone()), styles.alarm());
            prose.gap(gap);
        }
        prose.paragraph(look.term(Term::Fingerprint), styles.plain());
        prose.paragraph(&invitation.fingerprint, styles.plain());
        prose.paragraph(&invitation.older_fingerprint, styles.plain());
        prose.gap(gap);
        prose.paragraph(
            &look.say(Phrase::InvitationKeys {
                again: ClassRole::key_to_invite(),
                call: ClassRole::key_to_recall(),
            }),
            styles.muted(),
        );

        let pane = column.centered_vertically(Length(prose.height() + 2));
        // Whole rows are cleared, so that the border cuts no wide character in half.
        Clear.render(Rect { x: page.x, width: page.width, ..pane }, buffer);
        PaneBorder::new(look, look.term(Term::Class))
            .status(look.say(Phrase::Joined { count: attendance.joined }))
            .render(pane, buffer);
        prose.render(PaneBorder::text_area(pane), buffer);
    }
}
