//! The rows of the key table: a keymap for each mode, and the general keys that they share.
//!
//! `[` and `O` must stay unbound, because after Esc they begin another key's escape sequence.

use super::{CLICKER_BACK, CLICKER_FORWARD, FooterEntry, KeyRow, Keymap, Situation};
use crate::board::chessboard::Resize::{Grow, Shrink};
use crate::replay::SidePane;
use crate::text::Term;
use crate::tui::app::action::Action::{Common, Own};
use crate::tui::app::action::Direction::{Down, Left, Right, Up};
use crate::tui::app::action::{
    Action, Activity, ClassAction, CommonAction, Direction, Effect, ExplorerAction, HelpAction,
    LessonAction, MenuAction, Motion, PromptAction, PuzzleAction, QuizAction, ReviewAction,
};
use crate::tui::app::key::Key::{
    self, Arrow, Backspace, Char, Ctrl, Delete, End, Enter, Esc, Home, PageDown, PageUp,
    ShiftArrow, Tab,
};
use crate::tui::app::settings::InputDevice;

const GROW: &[Key] = &[Char('+'), Char('=')];
const SHRINK: &[Key] = &[Char('-'), Char('_')];
const GO_ON: &[Key] = &[Char('n'), PageDown, Char(' '), Enter];
const GO_BACK: &[Key] = &[Char('p'), PageUp];
const LEAVE: &[Key] = &[Esc, Char('e')];
const FIRST: &[Key] = &[Char('g'), Home];
const GATHER: &[Key] = &[Char('F')];
const LAST: &[Key] = &[Char('G'), End];

#[rustfmt::skip]
pub fn explorer(device: InputDevice) -> Keymap<ExplorerAction> {
    use ExplorerAction::*;
    let go = |motion| Own(Go(motion));
    let open = |activity| Common(CommonAction::Open(activity));
    keymap([
        section(Term::Board, [
            directions(Arrow, "hjkl", Move, Term::KeyMove).essential().in_footer(4, Term::HintDefect),
            directions(ShiftArrow, "HJKL", Leap, Term::KeyLeap),
            bind(GROW, Own(Resize(Grow)), Term::KeyGrow).essential_as(Term::KeySize).in_footer(1, Term::HintSize),
            bind(SHRINK, Own(Resize(Shrink)), Term::KeyShrink).essential_as(Term::KeySize).in_footer(1, Term::HintSize),
            bind(&[Char('r')], Own(RandomDefect), Term::KeyRandom),
            bind(&[Backspace], Own(Undo), Term::KeyTakeBack),
            bind(&[Char('z')], Own(ZoomIn), Term::KeyZoomIn),
            bind(&[Char('Z')], Own(ZoomOut), Term::KeyZoomOut),
            bind(&[Char('f')], Own(Fit), Term::KeyFit),
        ]),
        section(Term::Replay, [
            bind(&[Char(' ')], Own(PlayPause), Term::KeyPlay).essential().in_footer(1, Term::HintPlay).offered(Situation::Playing, Term::HintPause),
            bind(&[Char('n'), PageDown], go(Motion::NextStep), Term::KeyNextStep).essential_as(Term::KeyStep).in_footer(1, Term::HintStep),
            bind(GO_BACK, go(Motion::PreviousStep), Term::KeyPreviousStep).essential_as(Term::KeyStep).in_footer(1, Term::HintStep),
            bind(FIRST, go(Motion::FirstStep), Term::KeyFirstStep),
            bind(LAST, go(Motion::LastStep), Term::KeyLastStep),
            bind(&[Char('<')], Own(Slower), Term::KeySlower).offered(Situation::Playing, Term::HintSpeed),
            bind(&[Char('>')], Own(Faster), Term::KeyFaster).offered(Situation::Playing, Term::HintSpeed),
            bind_each(('0'..='9').map(Char).zip((0..).map(Motion::ToTenth).map(go)), Term::KeyTenth),
            bind_each([(Char(','), go(Motion::JumpBack)), (Char('.'), go(Motion::JumpAhead))], Term::KeyJump),
        ]),
        section(Term::Recursion, [
            bind(&[Char('s')], go(Motion::NextLine), Term::KeyNextLine).essential().in_footer(1, Term::HintLine).offered(Situation::Code, Term::HintByLine),
            bind(&[Char('S')], go(Motion::PreviousLine), Term::KeyPreviousLine).offered(Situation::Code, Term::HintByLine),
            bind(&[Char('N')], go(Motion::Skip), Term::KeySkip),
            bind(&[Char('P')], go(Motion::SkipBack), Term::KeySkipBack),
            bind(&[Char('u')], go(Motion::StepOut), Term::KeyStepOut),
            bind(&[Char('o')], go(Motion::SwitchOrder), Term::KeyOrder),
            bind(&[Char('T')], Own(Toggle(SidePane::Tree)), Term::KeyTree).essential(),
            listing().offered(Situation::Listing, Term::HintListing),
            bind(&[Char('i')], Own(OpenSlipMenu), Term::KeyWhatIf).essential().offered(Situation::Slip, Term::HintSlip),
            bind(&[Char('x')], Own(GoToHarm), Term::KeyHarm).offered(Situation::Recording, Term::HintHarm),
        ]),
        section(Term::More, [
            bind(&[Char('t')], open(Activity::Lesson), Term::KeyLesson).essential().in_footer(1, Term::HintLesson),
            bind(&[Char('a')], open(Activity::Quiz), Term::KeyQuiz).in_footer(1, Term::HintQuiz),
            bind(&[Char('m')], open(Activity::Puzzle), Term::KeyPuzzle).in_footer(1, Term::HintPuzzle),
            bind(&[Tab], Own(CyclePanes), Term::KeyPanes).in_footer(1, Term::HintPanes),
            bind(&[Char(':')], Own(OpenPrompt), Term::KeyPrompt).in_footer(1, Term::HintPrompt),
            bind(LEAVE, Own(CloseSidePane), Term::KeyCloseSidePane).offered(Situation::SidePane, Term::HintClose),
        ]),
        general([colouring(), theme(), ascii().essential(), show_help(), language(), quit()]),
    ])
    .stepped_by(device, Go(Motion::Forward), Go(Motion::Back))
}

#[rustfmt::skip]
pub fn lesson(device: InputDevice) -> Keymap<LessonAction> {
    use LessonAction::*;
    keymap([
        section(Term::Lesson, [
            bind_each(('1'..='9').map(Char).zip((0..).map(Answer).map(Own)), Term::HintAnswer).in_footer(9, Term::HintAnswer),
            bind(GO_ON, Own(Next), Term::KeyLessonOn).in_footer(1, Term::HintNext),
            bind(GO_BACK, Own(Previous), Term::KeyLessonBack).in_footer(1, Term::HintBack),
            bind(&[Char('i')], Own(ListPages), Term::KeyPages).in_footer(1, Term::HintPages),
            bind(&[Char('N')], Own(NextPage), Term::KeyNextPage),
            bind(&[Char('P')], Own(PreviousPage), Term::KeyPreviousPage),
            bind(FIRST, Own(FirstPage), Term::KeyFirstPage),
            bind(LAST, Own(LastPage), Term::KeyLastPage),
            listing(),
            directions(Arrow, "hjkl", Move, Term::KeyMove).in_footer(4, Term::HintDefect),
            bind(&[Char('o')], Common(CommonAction::OpenScene), Term::KeyOpenScene).in_footer(1, Term::HintOpen),
            bind(GROW, Own(Resize(Grow)), Term::KeyGrow).in_footer(1, Term::HintSize),
            bind(SHRINK, Own(Resize(Shrink)), Term::KeyShrink).in_footer(1, Term::HintSize),
            bind_each([(Char('J'), Own(Scroll(Down))), (Char('K'), Own(Scroll(Up)))], Term::KeyScrollText),
        ]),
        general([colouring(), leave(), theme(), ascii(), show_help(), language(), quit()]),
    ])
    .stepped_by(device, Next, Previous)
}

/// The quiz's keys. If the user `presents` the quiz to a class, moving on reveals the answer
/// without choosing one, and a key goes back for another vote.
#[rustfmt::skip]
pub fn quiz(device: InputDevice, presents: bool) -> Keymap<QuizAction> {
    use QuizAction::*;
    let answer = bind_each(('1'..='4').map(Char).zip((0..).map(Answer).map(Own)), Term::HintAnswer);
    let preview = directions(Arrow, "hjkl", Select, Term::KeyPreview).in_footer(4, Term::HintPreview);
    let stepping = if presents {
        let forward = bind(GO_ON, Own(Forward), Term::KeyReveal).in_footer(1, Term::HintNext);
        vec![forward, bind(GO_BACK, Own(Back), Term::HintBack).in_footer(1, Term::HintBack), answer, preview]
    } else {
        vec![answer.in_footer(4, Term::HintAnswer), preview, bind(GO_ON, Own(Next), Term::KeyQuizOn).in_footer(1, Term::HintNext)]
    };
    let changing = [
        bind(&[Char('r')], Own(NewQuiz), Term::KeyNewQuiz).in_footer(1, Term::HintAgain),
        bind(&[Backspace], Own(EarlierQuiz), Term::KeyEarlierQuiz),
    ];
    keymap([
        section(Term::Quiz, stepping.into_iter().chain(changing)),
        general([colouring(), leave(), theme(), ascii(), show_help(), language(), quit()]),
    ])
    .stepped_by(device, Forward, Back)
}

#[rustfmt::skip]
pub fn puzzle(device: InputDevice) -> Keymap<PuzzleAction> {
    use PuzzleAction::*;
    keymap([
        section(Term::Puzzle, [
            directions(Arrow, "hjkl", Move, Term::KeyMovePiece).in_footer(4, Term::HintMove),
            bind_each([(Char('r'), Own(Rotate)), (Char('R'), Own(RotateBack))], Term::KeyRotate).in_footer(1, Term::HintRotate),
            bind(&[Char(' '), Enter], Own(Place), Term::KeyPlace).in_footer(1, Term::HintPlace),
            bind(&[Char('x'), Backspace, Delete], Own(Remove), Term::KeyRemove).in_footer(1, Term::HintRemove),
            bind(&[Char('u')], Own(Undo), Term::HintUndo).in_footer(1, Term::HintUndo),
            bind(&[Char('U'), Ctrl('r')], Own(Redo), Term::KeyRedo).in_footer(1, Term::KeyRedo),
            bind(&[Char('i')], Own(Hint), Term::HintHint).in_footer(1, Term::HintHint),
            bind(&[Char('f')], Own(Finish), Term::KeyFinish).in_footer(1, Term::HintFinish),
            bind(GROW, Own(Resize(Grow)), Term::KeyGrow).in_footer(1, Term::HintSize),
            bind(SHRINK, Own(Resize(Shrink)), Term::KeyShrink).in_footer(1, Term::HintSize),
            bind(&[Char('d')], Own(RandomDefect), Term::KeyRandom),
        ]),
        general([leave(), theme(), ascii(), show_help(), language(), quit()]),
    ])
    .guarded_from(device)
}

#[rustfmt::skip]
pub fn review() -> Keymap<ReviewAction> {
    use ReviewAction::*;
    keymap([
        section(Term::Review, [
            bind(GO_ON, Own(Next), Term::KeyNextFault).in_footer(1, Term::HintFault),
            bind(GO_BACK, Own(Previous), Term::KeyPreviousFault).in_footer(1, Term::HintFault),
            bind(&[Char('i')], Common(CommonAction::ReplaySlip), Term::KeyReplaySlip).in_footer(1, Term::HintReplaySlip),
            directions(Arrow, "hjkl", Scroll, Term::KeyScroll).in_footer(4, Term::HintScroll),
        ]),
        general([colouring(), theme(), ascii(), show_help(), language(), quit()]),
    ])
}

#[rustfmt::skip]
pub fn help(device: InputDevice) -> Keymap<HelpAction> {
    use HelpAction::*;
    let on = [Char('n'), PageDown, Char(' '), Arrow(Right), Arrow(Down)];
    let back = [Char('p'), PageUp, Arrow(Left), Arrow(Up)];
    keymap([
        section(Term::Help, [
            bind(&on, Own(NextPage), Term::KeyNextPage).in_footer(1, Term::HintPage),
            bind(&back, Own(PreviousPage), Term::KeyPreviousPage).in_footer(1, Term::HintPage),
            bind(&[Esc, Char('?')], Common(CommonAction::ToggleHelp), Term::HintClose).in_footer(1, Term::HintClose),
        ]),
        general([theme(), ascii(), language(), quit()]),
    ])
    .guarded_from(device)
}

#[rustfmt::skip]
pub fn slip_menu(device: InputDevice) -> Keymap<MenuAction> {
    let picks = ('0'..='7').map(Char).zip((0..).map(MenuAction::Pick).map(Own));
    menu(device, Term::WhatIf, [
        bind(&[Enter, Char(' ')], Own(MenuAction::Choose), Term::KeyChoose).in_footer(1, Term::HintRun),
        bind_each(picks, Term::KeyPick).in_footer(8, Term::HintRun),
    ])
}

pub fn page_menu(device: InputDevice) -> Keymap<MenuAction> {
    let choose = bind(&[Enter, Char(' ')], Own(MenuAction::Choose), Term::KeyGoToPage);
    menu(device, Term::Pages, [choose.in_footer(1, Term::HintPrompt)])
}

#[rustfmt::skip]
fn menu(device: InputDevice, title: Term, choosing: impl IntoIterator<Item = Binding<MenuAction>>) -> Keymap<MenuAction> {
    use MenuAction::*;
    let moving = [
        bind(&[Arrow(Up), Char('k'), Arrow(Left), PageUp], Own(Previous), Term::KeyEntryAbove).in_footer(1, Term::HintMove),
        bind(&[Arrow(Down), Char('j'), Arrow(Right), PageDown], Own(Next), Term::KeyEntryBelow).in_footer(1, Term::HintMove),
    ];
    let close = bind(&[Esc, Char('e'), Char('i')], Own(Close), Term::HintClose).in_footer(1, Term::HintClose);
    keymap([section(title, moving.into_iter().chain(choosing).chain([close])), general([language(), quit()])])
        .guarded_from(device)
}

/// The prompt's keys. Every character is typed as text, so the general letter keys are left out.
#[rustfmt::skip]
pub fn prompt() -> Keymap<PromptAction> {
    use PromptAction::*;
    let keys = keymap([
        section(Term::Prompt, [
            bind(&[Enter], Own(Run), Term::KeyRun),
            bind(&[Backspace], Own(Erase), Term::KeyErase),
            bind(&[Ctrl('u')], Own(EraseLine), Term::KeyEraseLine),
            bind(&[Esc], Own(Close), Term::HintClose),
        ]),
        general([]),
    ]);
    Keymap { typing: Some(Box::new(Type)), ..keys }
}

/// The teacher's keys, which a class adds to every mode. No mode may bind the same keys.
#[rustfmt::skip]
pub fn teacher() -> Keymap<ClassAction> {
    keymap([section(Term::Class, [
        bind(&[Char('I')], Own(ClassAction::ShowInvitation), Term::KeyInvitation),
        bind(GATHER, Own(ClassAction::Recall), Term::KeyCallBack),
    ])])
}

/// The keys of the card that shows how to join a class. Any other key only closes the card.
#[rustfmt::skip]
pub fn invitation() -> Keymap<ClassAction> {
    let close = bind(&[Char(' ')], Own(ClassAction::ShowInvitation), Term::HintClose).in_footer(1, Term::HintClose);
    keymap([
        section(Term::Class, [close]),
        general([theme().in_footer(1, Term::HintTheme), ascii(), language().in_footer(1, Term::HintLanguage), quit()]),
    ])
}

/// Whether a follower's screen has anything to vote on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Voting {
    /// The mode asks no questions.
    Impossible,
    /// This part of a lesson has no question, but a late vote on an earlier question may arrive.
    NotAsked,
    Open,
    Closed,
}

/// A pupil's keys while following the teacher. Any other key of the mode stops the following.
#[rustfmt::skip]
pub fn follower(voting: Voting) -> Keymap<ClassAction> {
    use ClassAction::*;
    let rejoin = bind(GATHER, Own(Recall), Term::KeyRejoin);
    let digits = bind_each(('1'..='9').map(Char).zip((0..).map(Vote).map(Own)), Term::KeyVote);
    let select = directions(Arrow, "hjkl", Select, Term::KeySelect);
    let cast = bind(&[Enter, Char(' ')], Own(VoteForSelected), Term::KeyVoteForSelected);
    // A vote that arrives just too late must not make the pupil stop following.
    let voting_keys = match voting {
        Voting::Impossible => Vec::new(),
        Voting::NotAsked => vec![digits],
        Voting::Open => vec![digits.in_footer(9, Term::HintVote), select.in_footer(4, Term::HintSelect), cast],
        Voting::Closed => vec![digits, select, cast],
    };
    keymap([
        section(Term::Class, [rejoin].into_iter().chain(voting_keys)),
        general([theme().in_footer(1, Term::HintTheme), ascii(), language().in_footer(1, Term::HintLanguage), show_help(), quit()]),
    ])
}

/// The two main buttons of a presenter's clicker.
pub(super) fn clicker<A: Copy>(forward: A, back: A) -> Keymap<A> {
    let forward = bind(&CLICKER_FORWARD, Own(forward), Term::KeyForward);
    let back = bind(&CLICKER_BACK, Own(back), Term::HintBack);
    let buttons = [forward.in_footer(1, Term::HintNext), back.in_footer(1, Term::HintBack)];
    keymap([section(Term::Clicker, buttons)])
}

/// Builds the General section: the mode's `chosen` keys, then the keys that work everywhere.
fn general<A: Copy>(chosen: impl IntoIterator<Item = Binding<A>>) -> Vec<Binding<A>> {
    let request = |effect| Common(CommonAction::Request(effect));
    let everywhere = [
        bind(&[Ctrl('c')], request(Effect::Quit), Term::HintQuit),
        bind(&[Ctrl('z')], request(Effect::Suspend), Term::KeySuspend),
        bind(&[Ctrl('l')], request(Effect::Repaint), Term::KeyRepaint),
    ];
    section(Term::General, chosen.into_iter().chain(everywhere))
}

fn colouring<A: Copy>() -> Binding<A> {
    bind(&[Char('c')], Common(CommonAction::CycleColouring), Term::KeyColouring)
}

fn theme<A: Copy>() -> Binding<A> {
    bind(&[Char('C')], Common(CommonAction::SwitchTheme), Term::KeyTheme)
}

fn ascii<A: Copy>() -> Binding<A> {
    bind(&[Char('A')], Common(CommonAction::SwitchAscii), Term::KeyAscii)
}

fn listing<A: Copy>() -> Binding<A> {
    bind(&[Char('v')], Common(CommonAction::CycleListing), Term::KeyListing)
}

fn leave<A: Copy>() -> Binding<A> {
    bind(LEAVE, Common(CommonAction::Leave), Term::KeyLeave).in_footer(1, Term::HintLeave)
}

fn show_help<A: Copy>() -> Binding<A> {
    bind(&[Char('?')], Common(CommonAction::ToggleHelp), Term::HintHelp)
        .in_footer(1, Term::HintHelp)
}

fn language<A: Copy>() -> Binding<A> {
    bind(&[Char('w')], Common(CommonAction::CycleLanguage), Term::KeyLanguage)
}

fn quit<A: Copy>() -> Binding<A> {
    let action = Common(CommonAction::Request(Effect::Quit));
    bind(&[Char('q')], action, Term::HintQuit).in_footer(1, Term::HintQuit)
}

/// A row of the table, and what each of its keys does.
struct Binding<A> {
    row: KeyRow,
    actions: Vec<(Key, Action<A>)>,
}

fn keymap<A>(sections: impl IntoIterator<Item = Vec<Binding<A>>>) -> Keymap<A> {
    let mut keymap = Keymap { rows: Vec::new(), actions: Vec::new(), typing: None };
    for binding in sections.into_iter().flatten() {
        keymap.rows.push(binding.row);
        keymap.actions.extend(binding.actions);
    }
    keymap
}

fn section<A>(title: Term, bindings: impl IntoIterator<Item = Binding<A>>) -> Vec<Binding<A>> {
    let mut bindings = Vec::from_iter(bindings);
    bindings.iter_mut().for_each(|binding| binding.row.section = title);
    bindings
}

/// Binds all of `keys` to one action.
fn bind<A: Copy>(keys: &[Key], action: Action<A>, help: Term) -> Binding<A> {
    bind_each(keys.iter().map(|&key| (key, action)), help)
}

/// Binds each key to its own action, with one line of the help for all of them.
fn bind_each<A>(keys: impl IntoIterator<Item = (Key, Action<A>)>, help: Term) -> Binding<A> {
    let actions = Vec::from_iter(keys);
    let keys = actions.iter().map(|&(key, _)| key).collect();
    let row = KeyRow { section: Term::General, keys, help, essential: None, footer: Vec::new() };
    Binding { row, actions }
}

/// Binds four arrows, and four `letters` in vi's order: left, down, up, right.
fn directions<A>(
    arrow: fn(Direction) -> Key,
    letters: &str,
    action: fn(Direction) -> A,
    help: Term,
) -> Binding<A> {
    let arrows = [Left, Up, Down, Right].map(|direction| (arrow(direction), direction));
    let letters = letters.chars().map(Char).zip([Left, Down, Up, Right]);
    let keys = arrows.into_iter().chain(letters);
    bind_each(keys.map(|(key, direction)| (key, Own(action(direction)))), help)
}

impl<A> Binding<A> {
    /// Lists the binding on the first page of the help.
    fn essential(self) -> Self {
        let help = self.row.help;
        self.essential_as(help)
    }

    /// Like `essential`, but described by `words`. Adjacent bindings with equal words share a line.
    fn essential_as(mut self, words: Term) -> Self {
        self.row.essential = Some(words);
        self
    }

    /// Shows the binding's first `key_count` keys in the footer, beside `word`.
    fn in_footer(mut self, key_count: usize, word: Term) -> Self {
        self.row.footer.push(FooterEntry { key_count, word, only_in: None });
        self
    }

    /// Shows the binding's first key at the front of the footer, beside `word`, during `situation`.
    fn offered(mut self, situation: Situation, word: Term) -> Self {
        self.row.footer.push(FooterEntry { key_count: 1, word, only_in: Some(situation) });
        self
    }
}
