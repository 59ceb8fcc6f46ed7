//! The class's badge in the header, and the card that explains how to join.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use crate::text::{Phrase, Term};
use crate::tui::app::action::{Action, ClassAction};
use crate::tui::app::keymap::{self, Voting};
use crate::tui::ui::kit::{Look, PaneBorder, Prose};

/// The header keeps this many columns for k and the defect.
const MIN_HEADER_WIDTH: usize = 22;
const CARD_WIDTH: u16 = 64;

/// The class status that a screen shows, which depends on the viewer's role.
#[derive(Clone, Copy)]
pub enum ClassStatus<'a> {
    Teacher {
        invitation: &'a Invitation,
        attendance: &'a Attendance,
        shows_card: bool,
    },
    /// A pupil who follows the teacher's screen, with their voting state if a vote is open.
    Follower(Option<VoterState>),
    /// A pupil who is exploring their own copy instead of following.
    Wanderer(Option<VoterState>),
}

/// What someone needs to know to join.
#[derive(Debug)]
pub struct Invitation {
    /// A command for each address of the server. There is at least one.
    pub commands: Vec<String>,
    pub password: String,
    /// The host key's fingerprint, which `ssh` asks a pupil to confirm.
    pub fingerprint: String,
    /// The fingerprint that is shown by clients which prefer ECDSA to Ed25519.
    pub older_fingerprint: String,
    /// Whether the server listens on loopback, so that no other machine can join.
    pub is_only_local: bool,
}

/// What the server tells the teacher about the class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attendance {
    pub joined: usize,
    pub wandering: usize,
    /// How many have voted, if a vote is open.
    pub voted: Option<usize>,
    /// How many of the voters have left since they voted.
    pub absent_voters: usize,
    /// Why the last client that could not get in was turned away.
    pub turned_away: Option<Phrase>,
}

/// How far a pupil has got in the vote that is open. Choices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoterState {
    Undecided {
        choice_count: usize,
    },
    /// The pupil has selected this choice with the arrow keys, and Enter would vote for it.
    Selected(usize),
    Voted(usize),
}

/// Returns the name of the teacher's key for `action`. The key with which the teacher recalls all
/// pupils is also the key with which a pupil rejoins.
fn key_for(action: ClassAction) -> String {
    keymap::teacher().key_for(Action::Own(action))
}

/// Formats `status` as a badge for the right end of a header that is `width` columns wide.
pub fn class_badge(look: Look, status: ClassStatus, width: u16) -> Line<'static> {
    let key = || key_for(ClassAction::Recall);
    let stressed = |phrase| Span::styled(look.say(phrase), look.key());
    let parts = match status {
        ClassStatus::Teacher { invitation, attendance, .. } => {
            let Attendance { joined, wandering, voted, absent_voters, .. } = *attendance;
            let away = (wandering > 0).then(|| Phrase::Wandering { count: wandering, key: key() });
            let voted = voted.map(|count| Phrase::Voted { count, of: joined + absent_voters });
            let how = format!("{}  {}", invitation.commands[0], invitation.password);
            let counts = [Phrase::Joined { count: joined }].into_iter().chain(away).chain(voted);
            [Span::styled(how, look.plain())].into_iter().chain(counts.map(stressed)).collect()
        }
        ClassStatus::Wanderer(state) => {
            let words = match state {
                Some(VoterState::Undecided { .. } | VoterState::Selected(_)) => {
                    Phrase::RejoinToVote { key: key() }
                }
                Some(VoterState::Voted(_)) | None => Phrase::OwnCopy { key: key() },
            };
            vec![Span::styled(format!(" {} ", look.say(words)), look.highlight())]
        }
        ClassStatus::Follower(state) => {
            let vote = state.map(|state| match state {
                VoterState::Undecided { choice_count } => Phrase::VoteNow { count: choice_count },
                VoterState::Selected(choice) => {
                    let action = Action::Own(ClassAction::VoteForSelected);
                    let key = keymap::follower(Voting::Open).key_for(action);
                    Phrase::KeyVotesFor { key, choice: choice + 1 }
                }
                VoterState::Voted(choice) => Phrase::YourVote { choice: choice + 1 },
            });
            let following = Span::styled(look.term(Term::Following), look.muted());
            [following].into_iter().chain(vote.map(stressed)).collect()
        }
    };
    // Drop parts from the front until the line fits, but always keep the last.
    let from = |first: usize| {
        Line::from_iter(parts[first..].iter().flat_map(|part| [Span::raw("  "), part.clone()]))
    };
    let fits = |line: &Line| line.width() + MIN_HEADER_WIDTH <= width.into();
    (0..parts.len()).map(from).find(fits).unwrap_or_else(|| from(parts.len() - 1))
}

/// Draws the pop-up on the teacher's screen that says how to join.
pub fn draw_invitation(
    look: Look,
    invitation: &Invitation,
    attendance: &Attendance,
    page: Rect,
    buffer: &mut Buffer,
) {
    let column = page.centered_horizontally(Length(CARD_WIDTH));
    let mut prose = Prose::new(PaneBorder::text_area(column).width);
    let gap = u16::from(page.height >= 16 && page.width >= CARD_WIDTH);
    prose.paragraph(look.term(Term::JoinByName), look.plain());
    for command in &invitation.commands {
        prose.paragraph(command, look.key());
    }
    prose.paragraph(&format!("{} {}", look.term(Term::Password), invitation.password), look.key());
    prose.gap(gap);
    if invitation.is_only_local {
        prose.paragraph(look.term(Term::OnlyThisMachine), look.strong());
        prose.gap(gap);
    }
    if let Some(reason) = &attendance.turned_away {
        prose.paragraph(&look.say(reason.clone()), look.alarm());
        prose.gap(gap);
    }
    prose.paragraph(look.term(Term::Fingerprint), look.plain());
    prose.paragraph(&invitation.fingerprint, look.plain());
    prose.paragraph(&invitation.older_fingerprint, look.plain());
    prose.gap(gap);
    let again = key_for(ClassAction::ShowInvitation);
    let call = key_for(ClassAction::Recall);
    prose.paragraph(&look.say(Phrase::InvitationKeys { again, call }), look.muted());

    let pane = column.centered_vertically(Length(prose.height() + 2));
    // Whole rows are cleared, so that the border cuts no wide character in half.
    Clear.render(Rect { x: page.x, width: page.width, ..pane }, buffer);
    PaneBorder::new(look, look.term(Term::Class))
        .status(look.say(Phrase::Joined { count: attendance.joined }))
        .render(pane, buffer);
    prose.render(PaneBorder::text_area(pane), buffer);
}
