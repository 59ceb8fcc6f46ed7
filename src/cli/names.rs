//! What the command line calls each choice. These names are released: they may be added to, never changed.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::board::tiling::{Numbering, Order};
use crate::output::picture::PictureStyle;
use crate::replay::Numbers;
use crate::replay::program::{Listing, Slip, Syntax};
use crate::scene::{Colouring, Theme};
use crate::text::Format;
use crate::text::Language;
use crate::text::notation::Base;
use crate::tui::app::{Colours, MotionChoice, Round};
use crate::tui::layout::Panes;
use crate::tui::terminal::Pace;

/// A choice among named values.
pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    const NAMES: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, value)| value == self).map_or("", |&(name, _)| name)
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::NAMES.iter().map(|&(name, _)| name)).try_map(|given| {
            let known = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
            known.map(|&(_, value)| value).ok_or("unknown name")
        })
    }
}

impl Named for Base {
    const NAMES: &[(&str, Self)] = &[("0", Self::Zero), ("1", Self::One)];
}

impl Named for Order {
    const NAMES: &[(&str, Self)] = &[("depth", Self::Depth), ("level", Self::Level)];
}

impl Named for Panes {
    const NAMES: &[(&str, Self)] =
        &[("both", Self::Both), ("replay", Self::Replay), ("board", Self::Board)];
}

impl Named for Colouring {
    const NAMES: &[(&str, Self)] =
        &[("level", Self::Level), ("orientation", Self::Orientation), ("three", Self::Three)];
}

impl Named for Language {
    const NAMES: &[(&str, Self)] = &[
        ("en", Self::English),
        ("zh-CN", Self::SimplifiedChinese),
        ("zh-TW", Self::TraditionalChinese),
    ];
}

/// `--color`: as the environment suggests, or as given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColourChoice(pub Option<Colours>);

impl Named for ColourChoice {
    const NAMES: &[(&str, Self)] = &[
        ("auto", Self(None)),
        ("truecolor", Self(Some(Colours::True))),
        ("256", Self(Some(Colours::Xterm256))),
        ("16", Self(Some(Colours::Basic16))),
        ("never", Self(Some(Colours::None))),
    ];
}

impl Named for Numbering {
    const NAMES: &[(&str, Self)] =
        &[("tiles", Self::Tiles), ("calls", Self::Calls), ("rows", Self::Rows)];
}

impl Named for Format {
    const NAMES: &[(&str, Self)] = &[
        ("grid", Self::Grid),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("cells", Self::Cells),
        ("corners", Self::Corners),
    ];
}

impl Named for PictureStyle {
    const NAMES: &[(&str, Self)] =
        &[("color", Self::Colour), ("bw", Self::BlackAndWhite), ("worksheet", Self::Worksheet)];
}

impl Named for Numbers {
    const NAMES: &[(&str, Self)] =
        &[("all", Self::OnEveryCell), ("one", Self::OnOneCell), ("none", Self::None)];
}

impl Named for Pace {
    const NAMES: &[(&str, Self)] = &[("auto", Self::Auto), ("on", Self::On), ("off", Self::Off)];
}

impl Named for MotionChoice {
    const NAMES: &[(&str, Self)] = &[("auto", Self::Auto), ("off", Self::Off)];
}

impl Named for Theme {
    const NAMES: &[(&str, Self)] = &[("dark", Self::Dark), ("light", Self::Light)];
}

impl Named for Syntax {
    const NAMES: &[(&str, Self)] =
        &[("c", Self::C), ("java", Self::Java), ("python", Self::Python)];
}

impl Named for Listing {
    const NAMES: &[(&str, Self)] = &[
        ("c", Self::Real(Syntax::C)),
        ("java", Self::Real(Syntax::Java)),
        ("python", Self::Real(Syntax::Python)),
        ("outline", Self::Outline),
    ];
}

impl Named for Slip {
    const NAMES: &[(&str, Self)] = &[
        (Self::GlobalT.name(), Self::GlobalT),
        (Self::CounterByValue.name(), Self::CounterByValue),
        (Self::RowForColumn.name(), Self::RowForColumn),
        (Self::GreaterThan.name(), Self::GreaterThan),
        (Self::OffByOne.name(), Self::OffByOne),
        (Self::OldHole.name(), Self::OldHole),
        (Self::NoBaseCase.name(), Self::NoBaseCase),
    ];
}

impl Named for Round {
    const NAMES: &[(&str, Self)] = &[("1", Self::Replay), ("2", Self::Cost), ("3", Self::Code)];
}
