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
use crate::text::Word;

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
    pub help: Word,
    /// Its entry in the footer: how many of the first keys, and a word. Neighbours with the same
    /// word share an entry.
    pub hint: Option<(usize, Word)>,
}

/// Bindings that belong together, and where they apply.
pub struct Section {
    pub title: Word,
    pub contexts: &'static [Context],
    pub bindings: &'static [Binding],
}

const fn bind(keys: &'static [(Key, Action)], help: Word) -> Binding {
    Binding { keys, help, hint: None }
}

impl Binding {
    const fn footer(self, keys: usize, word: Word) -> Self {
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
    Section { title: Word::Board, contexts: &[Context::Explorer], bindings: &[
        bind(MOVE, Word::KeyMove).footer(4, Word::HintDefect),
        bind(LEAP, Word::KeyLeap),
        bind(GROW, Word::KeyGrow).footer(1, Word::HintSize),
        bind(SHRINK, Word::KeyShrink).footer(1, Word::HintSize),
        bind(RANDOM, Word::KeyRandom),
        bind(&[(Char('z'), ZoomIn)], Word::KeyZoomIn),
        bind(&[(Char('Z'), ZoomOut)], Word::KeyZoomOut),
        bind(&[(Char('f'), Fit)], Word::KeyFit),
    ] },
    Section { title: Word::Replay, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char(' '), PlayPause)], Word::KeyPlay).footer(1, Word::HintPlay),
        bind(&[(Char('n'), Next), (PageDown, Next)], Word::KeyNextStep).footer(1, Word::HintStep),
        bind(GO_BACK, Word::KeyPreviousStep).footer(1, Word::HintStep),
        bind(FIRST, Word::KeyFirstStep),
        bind(LAST, Word::KeyLastStep),
        bind(&[(Char('<'), Slower)], Word::KeySlower),
        bind(&[(Char('>'), Faster)], Word::KeyFaster),
        bind(TENTHS, Word::KeyTenth),
        bind(&[(Char(','), JumpBack), (Char('.'), JumpAhead)], Word::KeyJump),
    ] },
    Section { title: Word::Recursion, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char('s'), NextLine)], Word::KeyNextLine).footer(1, Word::HintLine),
        bind(&[(Char('S'), PreviousLine)], Word::KeyPreviousLine).footer(1, Word::HintLine),
        bind(&[(Char('N'), Skip)], Word::KeySkip),
        bind(&[(Char('P'), SkipBack)], Word::KeySkipBack),
        bind(&[(Char('u'), StepOut)], Word::KeyStepOut),
        bind(&[(Char('o'), SwitchOrder)], Word::KeyOrder),
        bind(&[(Char('T'), ToggleCost)], Word::KeyCost),
    ] },
    Section { title: Word::More, contexts: &[Context::Explorer], bindings: &[
        bind(&[(Char('t'), Open(Activity::Lesson))], Word::KeyLesson).footer(1, Word::HintLesson),
        bind(&[(Char('a'), Open(Activity::Quiz))], Word::KeyQuiz).footer(1, Word::HintQuiz),
        bind(&[(Char('m'), Open(Activity::Puzzle))], Word::KeyPuzzle).footer(1, Word::HintPuzzle),
        bind(&[(Tab, CyclePanes)], Word::KeyPanes).footer(1, Word::HintPanes),
        bind(&[(Char(':'), OpenPrompt)], Word::KeyPrompt).footer(1, Word::HintPrompt),
        bind(ESCAPE, Word::KeyCloseInspector),
    ] },
    Section { title: Word::Lesson, contexts: &[Context::Lesson], bindings: &[
        bind(GO_ON, Word::KeyLessonOn).footer(1, Word::HintNext),
        bind(GO_BACK, Word::KeyLessonBack).footer(1, Word::HintBack),
        bind(&[(Char('N'), Skip)], Word::KeyNextPage).footer(1, Word::HintPage),
        bind(&[(Char('P'), SkipBack)], Word::KeyPreviousPage).footer(1, Word::HintPage),
        bind(FIRST, Word::KeyFirstPage),
        bind(LAST, Word::KeyLastPage),
        bind(MOVE, Word::KeyMove).footer(4, Word::HintDefect),
    ] },
    Section { title: Word::Quiz, contexts: &[Context::Quiz], bindings: &[
        bind(ANSWERS, Word::KeyAnswer).footer(4, Word::HintAnswer),
        bind(MOVE, Word::KeyPreview).footer(4, Word::HintPreview),
        bind(GO_ON, Word::KeyQuizOn).footer(1, Word::HintNext),
        bind(RANDOM, Word::KeyNewQuiz).footer(1, Word::HintAgain),
    ] },
    Section { title: Word::Puzzle, contexts: &[Context::Puzzle], bindings: &[
        bind(MOVE, Word::KeyMovePiece).footer(4, Word::HintMove),
        bind(&[(Char('r'), Rotate), (Char('R'), RotateBack)], Word::KeyRotate).footer(1, Word::HintRotate),
        bind(&[(Char(' '), Confirm), (Enter, Confirm)], Word::KeyPlace).footer(1, Word::HintPlace),
        bind(&[(Char('x'), Remove), (Backspace, Remove), (Delete, Remove)], Word::KeyRemove).footer(1, Word::HintRemove),
        bind(&[(Char('u'), Undo)], Word::KeyUndo).footer(1, Word::HintUndo),
        bind(&[(Char('U'), Redo), (Ctrl('r'), Redo)], Word::KeyRedo).footer(1, Word::KeyRedo),
        bind(&[(Char('i'), Hint)], Word::KeyHint).footer(1, Word::HintHint),
        bind(&[(Char('f'), Finish)], Word::KeyFinish).footer(1, Word::HintFinish),
        bind(GROW, Word::KeyGrow).footer(1, Word::HintSize),
        bind(SHRINK, Word::KeyShrink).footer(1, Word::HintSize),
        bind(&[(Char('d'), Randomise)], Word::KeyRandom),
    ] },
    Section { title: Word::Review, contexts: &[Context::Review], bindings: &[
        bind(GO_ON, Word::KeyNextFault).footer(1, Word::HintFault),
        bind(GO_BACK, Word::KeyPreviousFault).footer(1, Word::HintFault),
        bind(MOVE, Word::KeyScroll).footer(4, Word::HintScroll),
    ] },
    Section { title: Word::Help, contexts: &[Context::Help], bindings: &[
        bind(&[(Char('n'), Next), (PageDown, Next), (Char(' '), Next), (Arrow(Right), Next), (Arrow(Down), Next)], Word::KeyNextPage)
            .footer(1, Word::HintPage),
        bind(&[(Char('p'), Previous), (PageUp, Previous), (Arrow(Left), Previous), (Arrow(Up), Previous)], Word::KeyPreviousPage)
            .footer(1, Word::HintPage),
        bind(&[(Esc, Close), (Char('?'), Close)], Word::KeyClose).footer(1, Word::HintClose),
    ] },
    Section { title: Word::Prompt, contexts: &[Context::Prompt], bindings: &[
        bind(&[(Enter, Confirm)], Word::KeyRun),
        bind(&[(Backspace, Erase)], Word::KeyErase),
        bind(&[(Ctrl('u'), EraseLine)], Word::KeyEraseLine),
        bind(ESCAPE, Word::KeyClose),
    ] },
    Section { title: Word::General, contexts: &[Context::Explorer, Context::Lesson, Context::Quiz, Context::Review], bindings: &[
        bind(&[(Char('c'), CycleColouring)], Word::KeyColouring),
    ] },
    Section { title: Word::General, contexts: &[Context::Lesson, Context::Quiz, Context::Puzzle], bindings: &[
        bind(ESCAPE, Word::KeyLeave).footer(1, Word::HintLeave),
    ] },
    Section { title: Word::General, contexts: &[Context::Explorer, Context::Lesson, Context::Quiz, Context::Puzzle, Context::Review], bindings: &[
        bind(&[(Char('?'), Help)], Word::KeyHelp).footer(1, Word::HintHelp),
    ] },
    Section { title: Word::General, contexts: Context::ALL.split_at(6).0, bindings: &[
        bind(&[(Char('w'), CycleLanguage)], Word::KeyLanguage),
        bind(&[(Char('q'), Request(Effect::Quit))], Word::KeyQuit).footer(1, Word::HintQuit),
    ] },
    Section { title: Word::General, contexts: &Context::ALL, bindings: &[
        bind(&[(Ctrl('c'), Request(Effect::Quit))], Word::KeyQuit),
        bind(&[(Ctrl('z'), Request(Effect::Suspend))], Word::KeySuspend),
        bind(&[(Ctrl('l'), Request(Effect::Repaint))], Word::KeyRepaint),
    ] },
];

/// An entry of the footer.
#[derive(Debug)]
pub struct Hint {
    pub keys: Vec<Key>,
    pub word: Word,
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
    pub fn bindings(self) -> impl Iterator<Item = (Word, &'static Binding)> {
        let sections = TABLE.iter().filter(move |section| section.contexts.contains(&self));
        sections.flat_map(|section| section.bindings.iter().map(|binding| (section.title, binding)))
    }

    /// What `key` does here, and the words for that unless it is just typed.
    pub fn lookup(self, key: Key) -> Option<(Action, Option<Word>)> {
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
                    is_general: title == Word::General,
                }),
            }
        }
        hints
    }
}
