//! The colour of each ink.
//!
//! Neighbours differ in lightness or along the blue–yellow axis, so that colour-blind viewers can
//! tell them apart; the tests simulate three kinds of colour blindness.

use super::ink::{Hue, Ink, Shade};
use crate::tiling::Quadrant;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// A colour of the xterm palette, from 16 up: those are the same in every terminal theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xterm(pub u8);

impl Xterm {
    const BLACK: Self = Self(16);
    const WHITE: Self = Self(231);

    pub fn rgb(self) -> Rgb {
        match self.0 {
            grey @ 232.. => [8 + 10 * (grey - 232); 3],
            cube => [36, 6, 1].map(|step| {
                [0, 95, 135, 175, 215, 255][usize::from(cube.saturating_sub(16) / step % 6)]
            }),
        }
    }

    /// Each channel as a share of full light.
    pub fn linear(self) -> [f32; 3] {
        self.rgb().map(|channel| (f32::from(channel) / 255.0).powf(2.2))
    }

    pub fn luminance(self) -> f32 {
        let [red, green, blue] = self.linear();
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    /// Black or white, whichever is easier to read on this colour.
    pub fn lettering(self) -> Self {
        if self.luminance() > 0.18 { Self::BLACK } else { Self::WHITE }
    }
}

/// The colours of one hue.
struct Tones {
    full: u8,
    dimmed: u8,
    /// Its stand-in among the eight basic terminal colours.
    basic: u8,
}

fn tones(hue: Hue) -> Tones {
    let tones = |full, dimmed, basic| Tones { full, dimmed, basic };
    match hue {
        Hue::Shade(Shade::FineEven) => tones(75, 67, 6),
        Hue::Shade(Shade::FineOdd) => tones(26, 24, 4),
        Hue::Shade(Shade::Coarse) => tones(214, 137, 5),
        Hue::Level(level) => match level % 4 {
            2 => tones(78, 65, 2),
            3 => tones(175, 95, 5),
            0 => tones(214, 137, 7),
            _ => tones(143, 101, 5),
        },
        Hue::Facing(orientation, shade) => {
            let by_shade = |full: [u8; 3], dimmed: [u8; 3], basic| {
                tones(full[shade as usize], dimmed[shade as usize], basic)
            };
            match orientation {
                Quadrant::TopLeft => by_shade([33, 19, 117], [25, 17, 67], 4),
                Quadrant::TopRight => by_shade([173, 95, 222], [137, 52, 180], 6),
                Quadrant::BottomLeft => by_shade([36, 23, 121], [29, 23, 108], 2),
                Quadrant::BottomRight => by_shade([169, 90, 218], [132, 53, 139], 5),
            }
        }
    }
}

impl Ink {
    /// Its colour on a screen.
    pub fn colour(self) -> Xterm {
        Xterm(match self {
            Self::Backdrop => 233,
            Self::Bare(lighter) => 236 + lighter,
            Self::Ghost => 58,
            Self::CurrentGhost => 142,
            Self::Begun => 245,
            Self::Dimmed(hue) => tones(hue).dimmed,
            Self::Piece(hue) => tones(hue).full,
            Self::Turned(shade) => [255, 250, 223][shade as usize],
            Self::Held => 230,
            Self::Current => 226,
            Self::Hole => 213,
            Self::Fault => 208,
            Self::Defect => 196,
            Self::Frame => 253,
            Self::Divider => 247,
            Self::Locator => 251,
        })
    }

    /// Its colour among a terminal's eight basic ones, the only backgrounds that all of them have.
    /// Outlines and glyphs do the rest.
    pub fn basic_colour(self) -> u8 {
        match self {
            Self::Piece(hue) => tones(hue).basic,
            Self::Dimmed(_) => 4,
            Self::Current | Self::Fault => 3,
            Self::Hole => 5,
            Self::Defect => 1,
            Self::Turned(_) | Self::Held => 7,
            _ => 0,
        }
    }

    /// Its grey on paper.
    pub fn grey(self) -> Xterm {
        match self {
            Self::Backdrop => Xterm(240),
            Self::Bare(_) | Self::Ghost | Self::CurrentGhost => Xterm::WHITE,
            Self::Begun | Self::Piece(_) | Self::Dimmed(_) | Self::Turned(_) => Xterm(254),
            Self::Hole | Self::Held => Xterm(249),
            Self::Current | Self::Fault => Xterm(244),
            Self::Defect | Self::Frame | Self::Divider | Self::Locator => Xterm::BLACK,
        }
    }
}
