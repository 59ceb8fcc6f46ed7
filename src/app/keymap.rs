//! The one key table. Dispatch, the footer, the help and `docs/keys.md` all come from it.
//!
//! `[` and `O` must stay unbound: after Esc they begin the sequence of another key.

use super::Action::{self, *};
use super::Direction::{Down, Left, Right, Up};
use super::Key::{
    self, Arrow, Backspace, Char, Ctrl, Delete, End, Enter, Esc, Home, PageDown, PageUp,
    ShiftArrow, Tab,
};
use super::{Activity, Effect};
use crate::notation::narrow;
use crate::text::Term;

/// What has the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Explorer,
    Lesson,
    Quiz,
    Puzzle,
    Review,
    Help,
    Prompt,
}

/// A line of the help: some keys, what each does, and the words for it.
#[derive(Debug)]
pub struct Binding {
    pub keys: &'static [(Key, Action)],
    pub help: Term,
    /// Its entry in the footer: how many of the first keys, and a word. Neighbours with the same
    /// word share an entry.
    pub hint: Option<(usize, Term)>,
}

/// Bindings that belong together, and where they apply.
pub struct Section {
    pub title: Term,
    pub contexts: &'static [Context],
    pub bindings: &'static [Binding],
}

const fn bind(keys: &'static [(Key, Action)], help: Term) -> Binding {
    Binding { keys, help, hint: None }
}

impl Binding {
    const fn footer(self, keys: usize, word: Term) -> Self {
        Self { hint: Some((keys, word)), ..self }
    }

    pub fn key_names(&self) -> String {
        Key::names(self.keys.iter().map(|&(key, _)| key))
    }
}

#[rustfmt::skip]
const MOVE: &[(Key, Action)] = &[
    (Arrow(Left), Move(Left)), (Arrow(Up), Move(Up)), (Arrow(Down), Move(Down)), (Arrow(Right), Move(Right)),
    (Char('h'), Move(Left)), (Char('j'), Move(Down)), (Char('k'), Move(Up)), (Char('l'), Move(Right)),
];
#[rustfmt::skip]
const LEAP: &[(Key, Action)] = &[
    (ShiftArrow(Left), Leap(Left)), (ShiftArrow(Up), Leap(Up)), (ShiftArrow(Down), Leap(Down)), (ShiftArrow(Right), Leap(Right)),
    (Char('H'), Leap(Left)), (Char('J'), Leap(Down)), (Char('K'), Leap(Up)), (Char('L'), Leap(Right)),
];
#[rustfmt::skip]
const TENTHS: &[(Key, Action)] = &[
    (Char('0'), SeekTenth(0)), (Char('1'), SeekTenth(1)), (Char('2'), SeekTenth(2)), (Char('3'), SeekTenth(3)),
    (Char('4'), SeekTenth(4)), (Char('5'), SeekTenth(5)), (Char('6'), SeekTenth(6)), (Char('7'), SeekTenth(7)),
    (Char('8'), SeekTenth(8)), (Char('9'), SeekTenth(9)),
];
const ANSWERS: &[(Key, Action)] = &[
    (Char('1'), Answer(0)),
    (Char('2'), Answer(1)),
    (Char('3'), Answer(2)),
    (Char('4'), Answer(3)),
];
const GROW: &[(Key, Action)] = &[(Char('+'), Grow), (Char('='), Grow)];
const SHRINK: &[(Key, Action)] = &[(Char('-'), Shrink), (Char('_'), Shrink)];
const GO_ON: &[(Key, Action)] =
    &[(Char('n'), Next), (PageDown, Next), (Char(' '), Next), (Enter, Next)];
const GO_BACK: &[(Key, Action)] = &[(Char('p'), Previous), (PageUp, Previous)];
const FIRST: &[(Key, Action)] = &[(Char('g'), First), (Home, First)];
const LAST: &[(Key, Action)] = &[(Char('G'), Last), (End, Last)];
const RANDOM: &[(Key, Action)] = &[(Char('r'), Randomise)];
const ESCAPE: &[(Key, Action)] = &[(Esc, Close)];

/// Every binding, in the order of the help and the footer.
#[rustfmt::skip]
pub const TABLE: &[Section] = &[
    Section { title: Term::Board, contexts: &[Context::Explorer], bindings: &[
        bind(MOVE, Term::KeyMove).footer(4, Term::HintDefect),
        bind(LEAP, Term::KeyLeap),
        bind(GROW, Term::KeyGrow).footer(1, Term::HintSize),
        bind(SHRINK, Term::KeyShrink).footer(1, Term::HintSize),
        bind(RANDOM, Term::KeyRandom),
        bind(&[(Char('z'), ZoomIn)], Term::KeyZoomIn),
        bind(&[(Char('Z'), ZoomOut)], Term::KeyZoomOut),
        bind(&[(Char('f'), Fit)], Term::KeyFit),
    ] },
    Section { title: Term::Replay, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char(' '), PlayPause)], Term::KeyPlay).footer(1, Term::HintPlay),
        bind(&[(Char('n'), Next), (PageDown, Next)], Term::KeyNextStep).footer(1, Term::HintStep),
        bind(GO_BACK, Term::KeyPreviousStep).footer(1, Term::HintStep),
        bind(FIRST, Term::KeyFirstStep),
        bind(LAST, Term::KeyLastStep),
        bind(&[(Char('<'), Slower)], Term::KeySlower),
        bind(&[(Char('>'), Faster)], Term::KeyFaster),
        bind(TENTHS, Term::KeyTenth),
        bind(&[(Char(','), JumpBack), (Char('.'), JumpAhead)], Term::KeyJump),
    ] },
    Section { title: Term::Recursion, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char('s'), NextLine)], Term::KeyNextLine).footer(1, Term::HintLine),
        bind(&[(Char('S'), PreviousLine)], Term::KeyPreviousLine).footer(1, Term::HintLine),
        bind(&[(Char('N'), Skip)], Term::KeySkip),
        bind(&[(Char('P'), SkipBack)], Term::KeySkipBack),
        bind(&[(Char('u'), StepOut)], Term::KeyStepOut),
        bind(&[(Char('o'), SwitchOrder)], Term::KeyOrder),
        bind(&[(Char('T'), ToggleCost)], Term::KeyCost),
    ] },
    Section { title: Term::More, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char('t'), Open(Activity::Lesson))], Term::KeyLesson).footer(1, Term::HintLesson),
        bind(&[(Char('a'), Open(Activity::Quiz))], Term::KeyQuiz).footer(1, Term::HintQuiz),
        bind(&[(Char('m'), Open(Activity::Puzzle))], Term::KeyPuzzle).footer(1, Term::HintPuzzle),
        bind(&[(Tab, CyclePanes)], Term::KeyPanes).footer(1, Term::HintPanes),
        bind(&[(Char(':'), OpenPrompt)], Term::KeyPrompt).footer(1, Term::HintPrompt),
        bind(ESCAPE, Term::KeyCloseInspector),
    ] },
    Section { title: Term::Lesson, contexts: &[Context::Lesson], bindings: &[
        bind(GO_ON, Term::KeyLessonOn).footer(1, Term::HintNext),
        bind(GO_BACK, Term::KeyLessonBack).footer(1, Term::HintBack),
        bind(&[(Char('N'), Skip)], Term::KeyNextPage).footer(1, Term::HintPage),
        bind(&[(Char('P'), SkipBack)], Term::KeyPreviousPage).footer(1, Term::HintPage),
        bind(FIRST, Term::KeyFirstPage),
        bind(LAST, Term::KeyLastPage),
        bind(MOVE, Term::KeyMove).footer(4, Term::HintDefect),
    ] },
    Section { title: Term::Quiz, contexts: &[Context::Quiz], bindings: &[
        bind(ANSWERS, Term::KeyAnswer).footer(4, Term::HintAnswer),
        bind(MOVE, Term::KeyPreview).footer(4, Term::HintPreview),
        bind(GO_ON, Term::KeyQuizOn).footer(1, Term::HintNext),
        bind(RANDOM, Term::KeyNewQuiz).footer(1, Term::HintAgain),
    ] },
    Section { title: Term::Puzzle, contexts: &[Context::Puzzle], bindings: &[
        bind(MOVE, Term::KeyMovePiece).footer(4, Term::HintMove),
        bind(&[(Char('r'), Rotate), (Char('R'), RotateBack)], Term::KeyRotate).footer(1, Term::HintRotate),
        bind(&[(Char(' '), Confirm), (Enter, Confirm)], Term::KeyPlace).footer(1, Term::HintPlace),
        bind(&[(Char('x'), Remove), (Backspace, Remove), (Delete, Remove)], Term::KeyRemove).footer(1, Term::HintRemove),
        bind(&[(Char('u'), Undo)], Term::KeyUndo).footer(1, Term::HintUndo),
        bind(&[(Char('U'), Redo), (Ctrl('r'), Redo)], Term::KeyRedo).footer(1, Term::KeyRedo),
        bind(&[(Char('i'), Hint)], Term::KeyHint).footer(1, Term::HintHint),
        bind(&[(Char('f'), Finish)], Term::KeyFinish).footer(1, Term::HintFinish),
        bind(GROW, Term::KeyGrow).footer(1, Term::HintSize),
        bind(SHRINK, Term::KeyShrink).footer(1, Term::HintSize),
        bind(&[(Char('d'), Randomise)], Term::KeyRandom),
    ] },
    Section { title: Term::Review, contexts: &[Context::Review], bindings: &[
        bind(GO_ON, Term::KeyNextFault).footer(1, Term::HintFault),
        bind(GO_BACK, Term::KeyPreviousFault).footer(1, Term::HintFault),
        bind(MOVE, Term::KeyScroll).footer(4, Term::HintScroll),
    ] },
    Section { title: Term::Help, contexts: &[Context::Help], bindings: &[
        bind(&[(Char('n'), Next), (PageDown, Next), (Char(' '), Next), (Arrow(Right), Next), (Arrow(Down), Next)], Term::KeyNextPage)
            .footer(1, Term::HintPage),
        bind(&[(Char('p'), Previous), (PageUp, Previous), (Arrow(Left), Previous), (Arrow(Up), Previous)], Term::KeyPreviousPage)
            .footer(1, Term::HintPage),
        bind(&[(Esc, Close), (Char('?'), Close)], Term::KeyClose).footer(1, Term::HintClose),
    ] },
    Section { title: Term::Prompt, contexts: &[Context::Prompt], bindings: &[
        bind(&[(Enter, Confirm)], Term::KeyRun),
        bind(&[(Backspace, Erase)], Term::KeyErase),
        bind(&[(Ctrl('u'), EraseLine)], Term::KeyEraseLine),
        bind(ESCAPE, Term::KeyClose),
    ] },
    Section { title: Term::General, contexts: &[Context::Explorer, Context::Lesson, Context::Quiz, Context::Review], bindings: &[
        bind(&[(Char('c'), CycleColouring)], Term::KeyColouring),
    ] },
    Section { title: Term::General, contexts: &[Context::Lesson, Context::Quiz, Context::Puzzle], bindings: &[
        bind(ESCAPE, Term::KeyLeave).footer(1, Term::HintLeave),
    ] },
    Section { title: Term::General, contexts: &[Context::Explorer, Context::Lesson, Context::Quiz, Context::Puzzle, Context::Review], bindings: &[
        bind(&[(Char('?'), Help)], Term::KeyHelp).footer(1, Term::HintHelp),
    ] },
    Section { title: Term::General, contexts: Context::ALL.split_at(6).0, bindings: &[
        bind(&[(Char('w'), CycleLanguage)], Term::KeyLanguage),
        bind(&[(Char('q'), Request(Effect::Quit))], Term::KeyQuit).footer(1, Term::HintQuit),
    ] },
    Section { title: Term::General, contexts: &Context::ALL, bindings: &[
        bind(&[(Ctrl('c'), Request(Effect::Quit))], Term::KeyQuit),
        bind(&[(Ctrl('z'), Request(Effect::Suspend))], Term::KeySuspend),
        bind(&[(Ctrl('l'), Request(Effect::Repaint))], Term::KeyRepaint),
    ] },
];

/// An entry of the footer.
#[derive(Debug)]
pub struct Hint {
    pub keys: Vec<Key>,
    pub word: Term,
    /// It is one of the general keys, which are the last to make way on a narrow screen.
    pub is_general: bool,
}

impl Context {
    /// The prompt, where letters are text, comes last.
    pub const ALL: [Self; 7] = [
        Self::Explorer,
        Self::Lesson,
        Self::Quiz,
        Self::Puzzle,
        Self::Review,
        Self::Help,
        Self::Prompt,
    ];

    /// The bindings that apply here, each with its section's title.
    pub fn bindings(self) -> impl Iterator<Item = (Term, &'static Binding)> {
        let sections = TABLE.iter().filter(move |section| section.contexts.contains(&self));
        sections.flat_map(|section| section.bindings.iter().map(|binding| (section.title, binding)))
    }

    /// What `key` does here, and the words for that unless it is just typed.
    pub fn lookup(self, key: Key) -> Option<(Action, Option<Term>)> {
        // An input method may send full-width forms.
        let key = if let Char(character) = key { Char(narrow(character)) } else { key };
        let bound = self.bindings().find_map(|(_, binding)| {
            binding
                .keys
                .iter()
                .find(|&&(bound, _)| bound == key)
                .map(|&(_, action)| (action, Some(binding.help)))
        });
        match key {
            Char(character) if self == Self::Prompt => Some((Type(character), None)),
            _ => bound,
        }
    }

    /// The name of the first key for `action`, for sentences that mention one.
    pub fn key_for(self, action: Action) -> String {
        let mut keys = self.bindings().flat_map(|(_, binding)| binding.keys);
        keys.find(|&&(_, bound)| bound == action).map_or_else(String::new, |(key, _)| key.name())
    }

    pub fn hints(self) -> Vec<Hint> {
        let mut hints: Vec<Hint> = Vec::new();
        for (title, binding) in self.bindings() {
            let Some((count, word)) = binding.hint else { continue };
            let keys = binding.keys[..count].iter().map(|&(key, _)| key);
            match hints.last_mut() {
                Some(last) if last.word == word => last.keys.extend(keys),
                _ => hints.push(Hint {
                    keys: keys.collect(),
                    word,
                    is_general: title == Term::General,
                }),
            }
        }
        hints
    }
}
