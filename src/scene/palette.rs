//! The colour of each ink, in each theme.
//!
//! Gold is reserved for the current tromino, red for the defect, and greys for bare cells.
//! Neighbours differ in lightness or along the blue–yellow axis, so that colour-blind viewers can
//! tell them apart. `replay/tests/colours.rs` tests this for every palette.

use super::ink::{Hue, Ink, LevelColour, Shade};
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

/// The colours of one theme, for a screen with either true colour or 256 colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    pub theme: Theme,
    pub has_true_colour: bool,
}

/// A 24-bit colour, and the index of its best substitute in the 256-colour palette.
#[derive(Clone, Copy)]
pub struct Swatch(pub u32, pub u8);

impl Palette {
    /// Returns the true-colour palette of `theme`, as used for exported files.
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
            Ink::ToCome(shade)           => self.grey_of_shade(shade),
            Ink::Turned(shade)           => self.turned(shade),
            Ink::Backdrop                => self.pick(Swatch(0x14161a, 233), Swatch(0xffffff, 231)),
            Ink::Outside                 => self.pick(Swatch(0x2e323b, 236), Swatch(0xe9ebef, 255)),
            Ink::Bare                    => self.pick(Swatch(0x4b505d, 239), Swatch(0xd5d8df, 253)),
            Ink::Begun                   => self.pick(Swatch(0x9298a4, 246), Swatch(0xa6abb5, 248)),
            Ink::Held                    => self.pick(Swatch(0xf5ebc0, 230), Swatch(0xd9c27c, 180)),
            Ink::Current                 => self.pick(Swatch(0xffd23f, 220), Swatch(0xffbf00, 220)),
            // A faulty cell differs from every piece in lightness, which all viewers can see.
            Ink::Fault                   => self.pick(Swatch(0xfff0f3, 231), Swatch(0x4a0820,  52)),
            Ink::Defect                  => self.pick(Swatch(0xff3333, 196), Swatch(0xd81e28, 160)),
            Ink::Point | Ink::Overlap    => self.pick(Swatch(0xb5179e, 127), Swatch(0xb5179e, 127)),
            Ink::Frame | Ink::FrameOver(Shade::FineOdd)
                                         => self.pick(Swatch(0xe8ebf0, 255), Swatch(0x30343d, 236)),
            Ink::FrameOver(_)            => self.pick(Swatch(0xbcc6d8, 251), Swatch(0x525c70, 240)),
            Ink::Cut                     => self.pick(Swatch(0x8a909d, 245), Swatch(0x8a909d, 245)),
            Ink::Enclosing               => self.pick(Swatch(0x717785, 243), Swatch(0x9ba1ad, 247)),
        }
    }

    /// The colour for text on `ink`.
    pub fn lettering(self, ink: Ink) -> Colour {
        match ink {
            Ink::Fault => self.pick(Swatch(0xc4122f, 160), Swatch(0xffd9df, 224)),
            _ => self.colour(ink).lettering(),
        }
    }

    /// A turned piece is much brighter than the rest in the dark theme, and darker in the light.
    #[rustfmt::skip]
    fn turned(self, shade: Shade) -> Colour {
        match shade {
            Shade::Coarse      => self.pick(Swatch(0xdff4ff, 195), Swatch(0x16285c,  17)),
            Shade::FineEven    => self.pick(Swatch(0x3fa5f0,  39), Swatch(0x2456c4,  26)),
            Shade::FineOdd     => self.pick(Swatch(0x7fd8f0, 117), Swatch(0x15697a,  23)),
            Shade::FirstSpare  => self.pick(Swatch(0xb5c9ff, 153), Swatch(0x4b3aa8,  55)),
            Shade::SecondSpare => self.pick(Swatch(0x62d9c9,  80), Swatch(0x0f4a47,  24)),
            Shade::ThirdSpare  => self.pick(Swatch(0xc2f5e0, 158), Swatch(0x3d4f7a,  60)),
        }
    }

    #[rustfmt::skip]
    #[inline]
    fn of_hue(self, hue: Hue) -> Colour {
        match hue {
            Hue::Level(colour, Shade::Coarse) => self.of_level(colour),
            Hue::Gapless(colour, Shade::Coarse) => self.of_level_without_gaps(colour),
            Hue::Gapless(_, shade) => self.quiet_blue(shade),
            Hue::Level(_, shade) | Hue::Shade(shade) => self.of_shade(shade),
            Hue::Facing(orientation, shade) => {
                // Each list has a colour for each of the three shades of a board of side 2^k.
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

    #[rustfmt::skip]
    #[inline]
    fn of_level(self, colour: LevelColour) -> Colour {
        match colour {
            LevelColour::Blue   => self.pick(Swatch(0x6598de,  68), Swatch(0x5b8fda,  68)),
            LevelColour::Pink   => self.pick(Swatch(0xe992b5, 175), Swatch(0xde7aa7, 168)),
            LevelColour::Green  => self.pick(Swatch(0x6aba89, 115), Swatch(0x5daf7d,  29)),
            LevelColour::Violet => self.pick(Swatch(0xb8a7fd, 147), Swatch(0xb098fa, 105)),
            LevelColour::Orange => self.pick(Swatch(0xbd9470, 137), Swatch(0xb9905f, 137)),
            LevelColour::Teal   => self.pick(Swatch(0xaad2be,  73), Swatch(0x62998e,  66)),
        }
    }

    #[rustfmt::skip]
    #[inline]
    fn of_shade(self, shade: Shade) -> Colour {
        match shade {
            Shade::FineEven    => self.pick(Swatch(0x93c0ec, 110), Swatch(0x88b0e7,  75)),
            Shade::FineOdd     => self.pick(Swatch(0x5c8dd9,  68), Swatch(0x4e81d3,  68)),
            Shade::FirstSpare  => self.pick(Swatch(0x72cbd3,  66), Swatch(0x58bacc, 109)),
            Shade::SecondSpare => self.pick(Swatch(0xb3e5ff,  80), Swatch(0x3362ac,  25)),
            Shade::ThirdSpare  => self.pick(Swatch(0x8799c3, 153), Swatch(0x838bbe, 103)),
            Shade::Coarse      => self.of_level(LevelColour::Pink),
        }
    }

    /// Without gaps the defect is a single pixel, so the pink is less like its red. The other
    /// colours are stronger in the light theme, where they are surrounded by pale blues.
    #[rustfmt::skip]
    #[inline]
    fn of_level_without_gaps(self, colour: LevelColour) -> Colour {
        match colour {
            LevelColour::Blue | LevelColour::Orange => self.of_level(colour),
            LevelColour::Pink   => self.pick(Swatch(0xc98bb7, 139), Swatch(0xc77fb8, 133)),
            LevelColour::Green  => self.pick(Swatch(0x6aba89, 115), Swatch(0x2f9c5f,  29)),
            LevelColour::Violet => self.pick(Swatch(0xb8a7fd, 147), Swatch(0x7e5fe8,  63)),
            LevelColour::Teal   => self.pick(Swatch(0xaad2be,  73), Swatch(0x3f8078,  66)),
        }
    }

    #[rustfmt::skip]
    #[inline]
    fn quiet_blue(self, shade: Shade) -> Colour {
        match shade {
            Shade::FineEven    => self.pick(Swatch(0x233a63,  18), Swatch(0xccdffe, 153)),
            Shade::FineOdd     => self.pick(Swatch(0x3a5fa5,  25), Swatch(0x9bbbf2, 111)),
            Shade::FirstSpare  => self.pick(Swatch(0x5c5c8c,  60), Swatch(0x74a4ec,  68)),
            Shade::SecondSpare => self.pick(Swatch(0x4480d4,  33), Swatch(0x6874b0, 105)),
            Shade::ThirdSpare | Shade::Coarse =>
                self.pick(Swatch(0x7480bc, 104), Swatch(0x5c80d4,  25)),
        }
    }

    #[rustfmt::skip]
    #[inline]
    fn grey_of_shade(self, shade: Shade) -> Colour {
        match shade {
            Shade::FineEven    => self.pick(Swatch(0x20232a, 235), Swatch(0xf3f4f6, 255)),
            Shade::FineOdd     => self.pick(Swatch(0x353a45, 237), Swatch(0xdcdfe5, 253)),
            Shade::FirstSpare  => self.pick(Swatch(0x484d59, 239), Swatch(0xcbcfd7, 251)),
            Shade::SecondSpare => self.pick(Swatch(0x2a2e37, 236), Swatch(0xe8eaee, 254)),
            Shade::ThirdSpare  => self.pick(Swatch(0x3f444f, 238), Swatch(0xd3d7de, 252)),
            Shade::Coarse      => self.pick(Swatch(0x595f6d, 241), Swatch(0xb9bec9, 249)),
        }
    }
}

impl Hue {
    /// Returns the hue's colour on an eight-colour terminal. Only four are available for pieces.
    fn basic_colour(self) -> BasicColour {
        use BasicColour::{Blue, Cyan, Green, Magenta};
        match self {
            Self::Level(colour, _) | Self::Gapless(colour, _) => match colour {
                LevelColour::Blue => Blue,
                LevelColour::Pink | LevelColour::Orange => Magenta,
                LevelColour::Green | LevelColour::Teal => Green,
                LevelColour::Violet => Cyan,
            },
            Self::Shade(shade) => match shade {
                Shade::FineEven => Cyan,
                Shade::FineOdd => Blue,
                Shade::Coarse => Magenta,
                Shade::FirstSpare | Shade::SecondSpare | Shade::ThirdSpare => Green,
            },
            Self::Facing(Quadrant::TopLeft, _) => Blue,
            Self::Facing(Quadrant::TopRight, _) => Cyan,
            Self::Facing(Quadrant::BottomLeft, _) => Green,
            Self::Facing(Quadrant::BottomRight, _) => Magenta,
        }
    }
}

impl Ink {
    /// Returns the colour on an eight-colour terminal. Outlines and glyphs tell similar inks apart.
    pub fn basic_colour(self, theme: Theme) -> BasicColour {
        match self {
            Self::Piece(hue) => hue.basic_colour(),
            Self::Turned(_) => BasicColour::Cyan,
            Self::Point | Self::Overlap => BasicColour::Magenta,
            Self::Current => BasicColour::Yellow,
            Self::Defect => BasicColour::Red,
            Self::Fault | Self::Held => theme.pick(BasicColour::White, BasicColour::Black),
            _ => theme.pick(BasicColour::Black, BasicColour::White),
        }
    }

    /// Returns the colour for printing, where lines separate the cells and bare cells are pale.
    pub fn on_paper(self) -> Colour {
        match self {
            Self::Backdrop => Colour::Indexed(249),
            Self::Outside => Colour::hex(0xe9ebee),
            Self::Bare => Colour::WHITE,
            Self::Frame | Self::Cut => Colour::hex(0x14161a),
            Self::Enclosing => Colour::hex(0x747a86),
            _ => Palette::in_full(Theme::Light).colour(self),
        }
    }

    /// Returns the colour for printing in greyscale.
    pub fn grey(self) -> Colour {
        match self {
            Self::Backdrop | Self::Enclosing => Colour::Indexed(246),
            Self::Bare | Self::Outside | Self::ToCome(_) => Colour::WHITE,
            // The smallest trominoes are lightest, which saves toner and sets off the others.
            Self::Piece(Hue::Level(_, shade) | Hue::Shade(shade)) if shade != Shade::Coarse => {
                Colour::Indexed(255)
            }
            Self::Begun | Self::Piece(_) | Self::Turned(_) | Self::Held => Colour::Indexed(251),
            Self::Current | Self::Overlap | Self::Fault => Colour::Indexed(244),
            Self::Defect | Self::Point | Self::Frame | Self::FrameOver(_) | Self::Cut => {
                Colour::BLACK
            }
        }
    }
}

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// The intensities that each channel can have in the xterm palette's colour cube.
const CUBE_STRENGTHS: [u8; 6] = [0, 95, 135, 175, 215, 255];
/// How much the palette index grows for one step of red, of green and of blue.
const CUBE_STRIDES: [u8; 3] = [36, 6, 1];
const FIRST_OF_CUBE: u8 = 16;

/// A colour that is the same whatever a terminal's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Colour {
    /// An index of 16 or more into the xterm palette: the colour cube, and then a ramp of greys.
    Indexed(u8),
    True(Rgb),
}

impl Colour {
    pub const BLACK: Self = Self::Indexed(16);
    pub const WHITE: Self = Self::Indexed(231);

    /// Creates a colour from six hexadecimal digits, `0xRRGGBB`, as in CSS.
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

    /// Returns the squared RGB distance to `other`, a rough measure of how different they look.
    pub fn distance(self, other: Self) -> u32 {
        let channels = self.rgb().into_iter().zip(other.rgb());
        channels.map(|(channel, other)| u32::from(channel.abs_diff(other)).pow(2)).sum()
    }

    /// Converts the colour from sRGB to linear light, with each channel from 0 to 1.
    pub fn linear(self) -> [f32; 3] {
        self.rgb().map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        })
    }

    /// The contrast ratio with `other`, as WCAG 2 defines it: from 1 to 21.
    pub fn contrast(self, other: Self) -> f32 {
        let [luminance, other] = [self, other].map(|colour| {
            let [red, green, blue] = colour.linear();
            0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
        });
        luminance.max(other) / luminance.min(other)
    }

    /// Black or white, whichever is easier to read on this colour.
    pub fn lettering(self) -> Self {
        if self.is_dark() { Self::WHITE } else { Self::BLACK }
    }

    /// Whether white has more contrast with this colour than black has.
    pub fn is_dark(self) -> bool {
        // The contrasts with black and with white multiply to 21, so they are equal at √21.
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
