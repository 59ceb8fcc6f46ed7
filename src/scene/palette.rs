//! The colour of each ink, in each theme.
//!
//! Gold is kept for the current tromino, red for the defect, and greys for bare cells. Neighbours
//! differ in lightness or along the blue–yellow axis, so that colour-blind viewers can tell them
//! apart. `replay/tests/colours.rs` holds every palette to that.

use super::ink::{Floor, Hue, Ink, Shade};
use crate::board::tiling::Quadrant;

/// Whether the picture is light on dark, or dark on white.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

impl Theme {
    pub fn other(self) -> Self {
        self.pick(Self::Light, Self::Dark)
    }

    pub fn pick<T>(self, dark: T, light: T) -> T {
        match self {
            Self::Dark => dark,
            Self::Light => light,
        }
    }
}

/// The colours of one theme, for a screen that has all colours or only 256.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub theme: Theme,
    pub has_true_colour: bool,
}

/// A colour as it was designed, and the one among 256 that does its job best.
#[derive(Clone, Copy)]
pub struct Swatch(pub u32, pub u8);

impl Palette {
    /// For a file, which can have any colour.
    pub const fn in_full(theme: Theme) -> Self {
        Self { theme, has_true_colour: true }
    }

    #[inline]
    pub fn pick(self, dark: Swatch, light: Swatch) -> Colour {
        let Swatch(digits, index) = self.theme.pick(dark, light);
        if self.has_true_colour { Colour::hex(digits) } else { Colour::Indexed(index) }
    }

    #[rustfmt::skip]
    #[inline]
    pub fn colour(self, ink: Ink) -> Colour {
        match ink {
            Ink::Piece(hue)              => self.of_hue(hue),
            Ink::Faded(hue)              => self.faded(self.of_hue(hue)),
            Ink::Turned(hue)             => self.of_hue(hue).mixed_with(Colour::WHITE, 62),
            Ink::Backdrop                => self.pick(Swatch(0x14161a, 233), Swatch(0xffffff, 231)),
            Ink::Bare(Floor::Outside)    => self.pick(Swatch(0x1e2026, 234), Swatch(0xdfe1e6, 253)),
            Ink::Chequer(Floor::Outside) => self.pick(Swatch(0x2a2d35, 236), Swatch(0xe9ebef, 254)),
            Ink::Bare(Floor::Parent)     => self.pick(Swatch(0x31343d, 237), Swatch(0xe6e8ec, 254)),
            Ink::Chequer(Floor::Parent)  => self.pick(Swatch(0x3d414b, 238), Swatch(0xf0f1f4, 255)),
            Ink::Bare(Floor::Whole)      => self.pick(Swatch(0x434753, 238), Swatch(0xdcdee3, 253)),
            Ink::Chequer(Floor::Whole)   => self.pick(Swatch(0x535865, 240), Swatch(0xeeeff2, 255)),
            Ink::Bare(Floor::Subject)    => self.pick(Swatch(0x545965, 239), Swatch(0xedeef1, 255)),
            Ink::Chequer(Floor::Subject) => self.pick(Swatch(0x646a77, 241), Swatch(0xffffff, 231)),
            Ink::Begun                   => self.pick(Swatch(0x9298a4, 246), Swatch(0xa6abb5, 248)),
            Ink::Held                    => self.pick(Swatch(0xf5ebc0, 230), Swatch(0xd9c27c, 180)),
            Ink::Current                 => self.pick(Swatch(0xffd23f, 220), Swatch(0xffbf00, 220)),
            // A spoiled cell differs from every piece in lightness, which no eye can miss.
            Ink::Fault                   => self.pick(Swatch(0xfff0f3, 231), Swatch(0x4a0820,  52)),
            Ink::Defect                  => self.pick(Swatch(0xe5383b, 160), Swatch(0xd81e28, 160)),
            Ink::Point                   => self.pick(Swatch(0xb5179e, 127), Swatch(0xb5179e, 127)),
            Ink::Frame                   => self.pick(Swatch(0xffffff, 231), Swatch(0x14161a,  16)),
            Ink::Divider                 => self.pick(Swatch(0xb4bac6, 250), Swatch(0x747a86, 243)),
        }
    }

    /// The colour for text on `ink`.
    pub fn lettering(self, ink: Ink) -> Colour {
        match ink {
            Ink::Fault => self.pick(Swatch(0xc4122f, 160), Swatch(0xffd9df, 224)),
            _ => self.colour(ink).lettering(),
        }
    }

    /// Among 256 colours a piece cannot fade and keep its hue, so there it does not fade at all.
    #[inline]
    fn faded(self, full: Colour) -> Colour {
        match self.theme {
            _ if !self.has_true_colour => full,
            Theme::Dark => full.mixed_with(Colour::hex(0x242832), 36),
            Theme::Light => full.mixed_with(Colour::hex(0xe8eaee), 18),
        }
    }

    #[rustfmt::skip]
    #[inline]
    fn of_hue(self, hue: Hue) -> Colour {
        match hue {
            Hue::Shade(Shade::FineEven)    => self.pick(Swatch(0x93c0ec, 110), Swatch(0x88b0e7,  75)),
            Hue::Shade(Shade::FineOdd)     => self.pick(Swatch(0x5c8dd9,  68), Swatch(0x4e81d3,  68)),
            Hue::Shade(Shade::FirstSpare)  => self.pick(Swatch(0x72cbd3,  66), Swatch(0x58bacc, 109)),
            Hue::Shade(Shade::SecondSpare) => self.pick(Swatch(0xb3e5ff,  80), Swatch(0x3362ac,  25)),
            Hue::Shade(Shade::ThirdSpare)  => self.pick(Swatch(0x8799c3, 153), Swatch(0x838bbe, 103)),
            Hue::Centre                    => self.pick(Swatch(0xf09369, 173), Swatch(0xef8455, 209)),
            Hue::QuadrantCentre
            | Hue::Shade(Shade::Coarse)    => self.pick(Swatch(0xe992b5, 175), Swatch(0xde7aa7, 168)),
            Hue::SixteenthCentre           => self.pick(Swatch(0x6aba89, 115), Swatch(0x5daf7d,  29)),
            Hue::EvenLevel                 => self.pick(Swatch(0xaad2be,  73), Swatch(0x62998e,  66)),
            Hue::OddLevel                  => self.pick(Swatch(0xb8a7fd, 147), Swatch(0xb098fa, 105)),
            Hue::Facing(orientation, shade) => {
                // Each list has a colour for each of a square's three shades.
                let [dark, light] = match orientation {
                    Quadrant::TopLeft => [
                        [Swatch(0x5a90dd,  68), Swatch(0x87a3d4, 110), Swatch(0x7ebbfe, 147)],
                        [Swatch(0x2b55a7,  26), Swatch(0x73a8e4,  75), Swatch(0x4b80d2, 104)],
                    ],
                    Quadrant::TopRight => [
                        [Swatch(0xca7e5c, 167), Swatch(0xcec399, 216), Swatch(0xeaa473, 209)],
                        [Swatch(0x8e460f, 131), Swatch(0xee8962, 215), Swatch(0xc56846, 173)],
                    ],
                    Quadrant::BottomLeft => [
                        [Swatch(0x38967a,  37), Swatch(0x9edbbf,  80), Swatch(0x6bb89a, 115)],
                        [Swatch(0x1a7058,  23), Swatch(0x61c5a1,  72), Swatch(0x359874,  30)],
                    ],
                    Quadrant::BottomRight => [
                        [Swatch(0xc577a7, 133), Swatch(0xf8c8fd, 138), Swatch(0xe8a3cb, 225)],
                        [Swatch(0x8f3973,  53), Swatch(0xd582b9, 175), Swatch(0xba5996, 133)],
                    ],
                };
                let index = shade as usize % dark.len();
                self.pick(dark[index], light[index])
            }
        }
    }
}

impl Ink {
    /// Its colour among the basic eight. Outlines and glyphs do the rest.
    pub fn basic_colour(self, theme: Theme) -> BasicColour {
        match self {
            Self::Piece(Hue::Shade(Shade::FineEven) | Hue::Facing(Quadrant::TopRight, _)) => {
                BasicColour::Cyan
            }
            Self::Piece(Hue::Shade(Shade::FineOdd) | Hue::Facing(Quadrant::TopLeft, _)) => {
                BasicColour::Blue
            }
            Self::Piece(
                Hue::QuadrantCentre
                | Hue::SixteenthCentre
                | Hue::EvenLevel
                | Hue::OddLevel
                | Hue::Shade(Shade::FirstSpare | Shade::SecondSpare | Shade::ThirdSpare)
                | Hue::Facing(Quadrant::BottomLeft, _),
            ) => BasicColour::Green,
            Self::Piece(_) | Self::Point => BasicColour::Magenta,
            Self::Faded(hue) => Self::Piece(hue).basic_colour(theme),
            Self::Current => BasicColour::Yellow,
            Self::Defect => BasicColour::Red,
            Self::Turned(hue) => Self::Piece(hue).basic_colour(theme),
            Self::Fault | Self::Held => theme.pick(BasicColour::White, BasicColour::Black),
            _ => theme.pick(BasicColour::Black, BasicColour::White),
        }
    }

    /// Its colour on white paper, where lines part the cells and bare ones need little ink.
    pub fn on_paper(self) -> Colour {
        match self {
            Self::Backdrop => Colour::Indexed(249),
            Self::Bare(Floor::Outside | Floor::Parent)
            | Self::Chequer(Floor::Outside | Floor::Parent) => Colour::hex(0xe9ebee),
            Self::Bare(_) => Colour::WHITE,
            _ => Palette::in_full(Theme::Light).colour(self),
        }
    }

    /// Its grey on paper.
    pub fn grey(self) -> Colour {
        match self {
            Self::Backdrop | Self::Divider => Colour::Indexed(246),
            Self::Bare(_) | Self::Chequer(_) => Colour::WHITE,
            // The smallest trominoes are lightest, which saves toner and sets off the others.
            Self::Faded(_) | Self::Piece(Hue::Shade(Shade::FineEven | Shade::FineOdd)) => {
                Colour::Indexed(255)
            }
            Self::Begun | Self::Piece(_) | Self::Turned(_) | Self::Held => Colour::Indexed(251),
            Self::Current | Self::Fault => Colour::Indexed(244),
            Self::Defect | Self::Point | Self::Frame => Colour::BLACK,
        }
    }
}

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The strengths that each channel can have in the xterm palette's cube.
const CUBE_STRENGTHS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// How far apart in that palette the steps of red, green and blue are.
const CUBE_STRIDES: [u8; 3] = [36, 6, 1];
const FIRST_OF_CUBE: u8 = 16;

/// A colour that is the same whatever a terminal's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// One of the xterm palette, from 16 up: a cube of colours, and then a ramp of greys.
    Indexed(u8),
    True(Rgb),
}

impl Colour {
    pub const BLACK: Self = Self::Indexed(16);
    pub const WHITE: Self = Self::Indexed(231);

    /// The colour that CSS writes with these six digits.
    pub const fn hex(digits: u32) -> Self {
        let [_, red, green, blue] = digits.to_be_bytes();
        Self::True([red, green, blue])
    }

    #[inline]
    pub fn rgb(self) -> Rgb {
        match self {
            Self::True(rgb) => rgb,
            Self::Indexed(grey @ 232..) => [8 + 10 * (grey - 232); 3],
            Self::Indexed(index) => CUBE_STRIDES.map(|stride| {
                CUBE_STRENGTHS[usize::from(index.saturating_sub(FIRST_OF_CUBE) / stride % 6)]
            }),
        }
    }

    /// This colour with `percent` of `other` in it. A colour of the palette stays in the palette.
    #[inline]
    pub fn mixed_with(self, other: Self, percent: u16) -> Self {
        let [own, other] = [self, other].map(Self::rgb);
        let mixed = [0, 1, 2].map(|channel| {
            let sum =
                u16::from(own[channel]) * (100 - percent) + u16::from(other[channel]) * percent;
            ((sum + 50) / 100) as u8
        });
        let step = |strength: u8| {
            (0..6).min_by_key(|&step| CUBE_STRENGTHS[usize::from(step)].abs_diff(strength))
        };
        match self {
            Self::True(_) => Self::True(mixed),
            Self::Indexed(_) => {
                let offsets = mixed.iter().zip(CUBE_STRIDES);
                let offset: u8 =
                    offsets.filter_map(|(&own, stride)| Some(step(own)? * stride)).sum();
                Self::Indexed(FIRST_OF_CUBE + offset)
            }
        }
    }

    /// A rough measure of how unlike `other` it is, which is 0 for the same colour.
    pub fn distance(self, other: Self) -> u32 {
        let channels = self.rgb().into_iter().zip(other.rgb());
        channels.map(|(own, other)| u32::from(own.abs_diff(other)).pow(2)).sum()
    }

    /// Each channel as a share of full light, by the sRGB curve.
    pub fn linear(self) -> [f32; 3] {
        self.rgb().map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        })
    }

    /// The contrast ratio with `other`, as WCAG 2 defines it: from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let [own, other] = [self, other].map(|colour| {
            let [red, green, blue] = colour.linear();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        own.max(other) / own.min(other)
    }

    /// Black or white, whichever is easier to read on this colour.
    pub fn lettering(self) -> Self {
        if self.is_dark() { Self::WHITE } else { Self::BLACK }
    }

    /// Whether white stands out against it better than black does.
    pub fn is_dark(self) -> bool {
        // Black and white are 21:1 apart, so the better of the two gives the root of that or more.
        self.contrast(Self::BLACK) <= 21f32.sqrt()
    }
}

/// The eight colours that every colour terminal has as backgrounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BasicColour {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
}

impl BasicColour {
    pub fn lettering(self) -> Self {
        match self {
            Self::Black | Self::Red | Self::Blue | Self::Magenta => Self::White,
            Self::Green | Self::Yellow | Self::Cyan | Self::White => Self::Black,
        }
    }
}
