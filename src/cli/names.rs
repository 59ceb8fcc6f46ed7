//! The command-line name of each enum value. Names may be added, but released ones must not change.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::board::tiling::{Numbering, Order};
use crate::output::picture::PictureStyle;
use crate::replay::program::{Listing, Slip, Syntax};
use crate::replay::{Numbers, Panes};
use crate::scene::{Colouring, Theme};
use crate::text::notation::{Base, numbering_name};
use crate::text::{Format, Language};
use crate::tui::app::{Colours, MotionChoice, Round};
use crate::tui::terminal::Pace;

/// Implements clap's `ValueEnum` with the given names. The types cannot derive it, because their
/// modules do not depend on clap.
macro_rules! value_enum {
    ($type:ty: $($name:expr => $value:expr),+ $(,)?) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$($value),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let mut names = [$($name),+].into_iter().zip(Self::value_variants());
                names.find(|(_, value)| *value == self).map(|(name, _)| name.into())
            }
        }
    };
}

/// Returns the command-line name of `value`.
pub fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|known| known.get_name().to_owned()).unwrap_or_default()
}

value_enum!(Base: "0" => Self::Zero, "1" => Self::One);
value_enum!(Order: "depth" => Self::Depth, "level" => Self::Level);
value_enum!(Panes: "both" => Self::Both, "replay" => Self::Replay, "board" => Self::Board);
value_enum!(Colouring:
    "level" => Self::Level,
    "orientation" => Self::Orientation,
    "three" => Self::Three,
);
value_enum!(Language:
    "en" => Self::English,
    "zh-CN" => Self::SimplifiedChinese,
    "zh-TW" => Self::TraditionalChinese,
);

/// The value of `--color`. `None` is `auto`, which detects the colours from the environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColourChoice(pub Option<Colours>);

value_enum!(ColourChoice:
    "auto" => Self(None),
    "truecolor" => Self(Some(Colours::True)),
    "256" => Self(Some(Colours::Xterm256)),
    "16" => Self(Some(Colours::Basic16)),
    "never" => Self(Some(Colours::None)),
);
value_enum!(Numbering:
    numbering_name(Self::Tiles) => Self::Tiles,
    numbering_name(Self::Calls) => Self::Calls,
    numbering_name(Self::Rows) => Self::Rows,
);
value_enum!(Format:
    "grid" => Self::Grid,
    "csv" => Self::Csv,
    "json" => Self::Json,
    "cells" => Self::Cells,
    "corners" => Self::Corners,
);
value_enum!(PictureStyle:
    "color" => Self::Colour,
    "bw" => Self::BlackAndWhite,
    "worksheet" => Self::Worksheet,
);
value_enum!(Numbers: "all" => Self::OnEveryCell, "one" => Self::OnOneCell, "none" => Self::None);
value_enum!(Pace: "auto" => Self::Auto, "on" => Self::On, "off" => Self::Off);
value_enum!(MotionChoice: "auto" => Self::Auto, "off" => Self::Off);
value_enum!(Theme: "dark" => Self::Dark, "light" => Self::Light);
value_enum!(Syntax: "c" => Self::C, "java" => Self::Java, "python" => Self::Python);
value_enum!(Listing:
    "c" => Self::Real(Syntax::C),
    "java" => Self::Real(Syntax::Java),
    "python" => Self::Real(Syntax::Python),
    "outline" => Self::Outline,
);
value_enum!(Slip:
    Self::GlobalT.name() => Self::GlobalT,
    Self::CounterByValue.name() => Self::CounterByValue,
    Self::RowForColumn.name() => Self::RowForColumn,
    Self::GreaterThan.name() => Self::GreaterThan,
    Self::OffByOne.name() => Self::OffByOne,
    Self::OldHole.name() => Self::OldHole,
    Self::NoBaseCase.name() => Self::NoBaseCase,
);
value_enum!(Round: "1" => Self::Replay, "2" => Self::Cost, "3" => Self::Code);
