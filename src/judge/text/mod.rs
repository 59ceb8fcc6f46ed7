//! The messages of `judge` and `trace`. Each language has an exhaustive `match` on them, so a
//! missing translation is a compile error.

mod en;
mod zh_cn;
mod zh_tw;

use std::fmt;

use crate::text::{Language, Phrase};

/// A message about a program, with the values that go into its text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    // A sentence that is shared with the rest of tromino.
    Shared(Phrase),
    // Text that has no translation, such as a compiler's error.
    Verbatim { text: String },
    Code(&'static str),

    // Verdicts. Their English text is also their code in report files, so it must not change.
    VerdictCorrect,
    VerdictWrong,
    VerdictCrashed,
    VerdictTimeout,
    VerdictOutOfMemory,
    VerdictUnreadable,
    VerdictIgnoresInput,
    VerdictNoBuild,
    VerdictNotJudged,

    // How the files were grouped into submissions.
    IsClass { name: String, count: usize },
    IsOneSubmission { name: String, files: String },
    PassedOverUnopened { reason: String },
    PassedOverUnused,
    PassedOverSuperseded,
    PassedOverNoSource,
    PassedOverEmpty,
    PassedOverOfTools,
    HoldsNoProgram,
    IsNoProgram,
    ClassTally { correct: usize, count: usize },

    // Why a program was not judged.
    InputIsUnknown,
    GivenInput { input: String },
    PrintsBoard { size: String },
    CannotBeOpened { name: String, reason: String },
    HoldsSeveralPrograms { count: usize, files: String },
    UsesLooseFile { files: String },
    NeedsTool { language: String, tool: String },
    NeedsLibrary { name: String },
    ControlFails { language: String, reason: String },
    ScratchFails { reason: String },
    MayBeComputer { error: String },
    JudgingInterrupted,

    // What the teacher can do about an unjudged program. These never appear in a pupil's feedback.
    GiveInput,
    NameOneProgram,
    UseFolders,
    InstallIt,
    InstallIfMeant,
    CheckTools,
    MakeRoom,
    AllowIt,

    // Building.
    IsPython2,
    Forgiven { what: Box<Message> },
    OtherEncoding,
    ByteOrderMark,
    UnnamedFiles,
    MissingReturn,
    CppInCFile,
    OldC,
    SleepsAreSkipped,
    CompilerWarns { text: String },

    // How a program takes its input.
    ReadsInput { template: String, base: u64 },
    FunctionCountsFrom { base: u64 },
    TakesArguments { template: String, base: u64 },
    TakesOwnArguments { base: u64 },
    TakesSizeOnly { template: String },
    InputFrom { input: String, base: u64 },
    ReadsColumnFirst,
    IgnoresDefectItReads,
    PicksRandomDefect,
    MainShouldRead,

    // What a program printed.
    AllBoardsRight { count: usize },
    BoardsPassed { passed: usize, tried: usize },
    FailsAt { k: u32, cell: String },
    FailsAtSize { k: u32 },
    ToRepeat,
    ToRepeatUnpacked,
    MapOfDefects,
    LargerBoardShows { size: String },
    PrintsOneBoard,
    FixedBoardIsRight { size: String },
    FixedBoardIsWrong { size: String },
    PrintsWrongSize { rows: u64, cols: u64, side: u64 },
    ItCrashed { status: String },
    ItTimedOut { seconds: String },
    ItRanOutOfMemory { gibibytes: u64 },
    ItNeverStopped,
    ItIsUnreadable { reason: String },
    ItOpensWindow,
    GoesOnAfterBoard,

    // A program's traced function.
    FunctionIsRight { name: String, count: usize },
    FunctionIsWrong { name: String },
    FunctionIsWrongAt { name: String, lines: String },
    FunctionIsWrongAtSeveral { name: String, lines: String },
    FunctionFails { name: String, count: usize, tried: usize },
    FirstToGoWrong { k: u32, cell: String },
    LineAsMended,
    LinesAsMended,
    LineIsMendedBy { line: usize, old: String, new: String },
    NoLineIsNamed,
    BranchesAreEmpty { lines: String },
    OwnBoardsHideIt,
    FaultIsElsewhere,
    TooFewBoardsTraced { name: String },

    // Why the function was not traced.
    NotTraced { reason: Box<Message> },
    UntracedNoSource,
    UntracedNoRecursion,
    UntracedSyntax,
    UntracedNoWrites,
    UntracedOtherBoard,
    UntracedCopy,
    UntracedNeverCalled { name: String },
    UntracedStops { name: String, error: String },
    UntracedIdle { call: String },
    UntracedShape { call: String },
    UntracedUnknownInput,

    // Events in a trace.
    TestIsTrue { line: usize },
    TestIsFalse { line: usize },
    TestWithValues { outcome: Box<Message>, values: String },
    LineCalls { line: usize, call: String },
    LineWrites { line: usize, value: String, cell: String },
    LineTriesToWrite { line: usize, cell: String },
    LineWritesWrongCell { line: usize, cell: String, size: String, origin: String, right: String },
    LineWritesExtraCell { line: usize, cell: String, size: String, origin: String },
    LineWritesTwice { line: usize, cell: String, bare: String },
    LineWritesWrongNumber { line: usize, cell: String, value: i64, right: i64 },
    LineRepeatsNumber { line: usize, cell: String, value: i64 },
    LineGivesWrongSide { line: usize, size: String, origin: String, side: i64, right: u64 },
    LineGivesWrongOrigin { line: usize, size: String, origin: String, right: String },
    LineGivesNoQuadrant { line: usize, given: String, size: String, origin: String },
    LineGivesWrongHole { line: usize, size: String, origin: String, hole: String, right: String },
    LineGivesOutsideHole { line: usize, size: String, origin: String, hole: String, right: String },
    CallLeavesBare { size: String, origin: String, cell: String },
    CallSkipsQuadrant { size: String, origin: String, skipped: String },
    CallSplitsOneCell { line: usize, origin: String },
    TraceIsRight { name: String },
    TraceIsWrong { name: String },
    TraceTooDeep { name: String, depth: usize },
    TraceTooLong { count: usize },
    TraceCrashes { name: String, error: String },
    TraceHangs { name: String },

    // The `trace` command.
    JudgeSays { verdict: Box<Message>, summary: String },
    WaitingForSave,
    RunsUnconfined { reason: String },
    CannotTakeBoard { size: String },
}

impl Message {
    /// The message in `language`.
    pub fn in_language(&self, language: Language) -> String {
        match language {
            Language::English => en::say(self),
            Language::SimplifiedChinese => zh_cn::say(self),
            Language::TraditionalChinese => zh_tw::say(self),
        }
    }

    /// Returns advice for the teacher, if this message is a reason for not judging a program.
    pub fn remedy(&self) -> Option<Self> {
        Some(match self {
            Self::InputIsUnknown => Self::GiveInput,
            Self::HoldsSeveralPrograms { .. } => Self::NameOneProgram,
            Self::UsesLooseFile { .. } => Self::UseFolders,
            Self::NeedsTool { .. } => Self::InstallIt,
            Self::NeedsLibrary { .. } => Self::InstallIfMeant,
            Self::ControlFails { .. } => Self::CheckTools,
            Self::ScratchFails { .. } => Self::MakeRoom,
            Self::MayBeComputer { .. } => Self::AllowIt,
            _ => return None,
        })
    }
}

/// The message in English, for the command line and for codes in files.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&en::say(self))
    }
}

/// The full-screen interface can switch language at any time, so it gets all three translations.
impl From<Message> for Phrase {
    fn from(message: Message) -> Self {
        let [english, simplified, traditional] =
            Language::ALL.map(|language| message.in_language(language));
        Self::Translated { english, simplified, traditional }
    }
}
