//! The colour of each ink, in each theme.
//!
//! Neighbours differ in lightness or along the blue–yellow axis, so that colour-blind viewers can
//! tell them apart. The tests simulate three kinds of colour blindness.

use super::ink::{Floor, Hue, Ink, Shade};
use crate::board::tiling::Quadrant;

/// Red, green and blue.
pub type Rgb = [u8; 3];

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

/// A colour of the xterm palette, from 16 up. Those are the same whatever a terminal's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Xterm(pub u8);

impl Xterm {
    pub const BLACK: Self = Self(16);
    pub const WHITE: Self = Self(231);

    /// The palette is a cube of six strengths for each channel, and then a ramp of greys.
    pub fn rgb(self) -> Rgb {
        const STRENGTHS: [u8; 6] = [0, 95, 135, 175, 215, 255];
        match self.0 {
            grey @ 232.. => [8 + 10 * (grey - 232); 3],
            cube => {
                [36, 6, 1].map(|step| STRENGTHS[usize::from(cube.saturating_sub(16) / step % 6)])
            }
        }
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

/// A hue at full strength and faded, in one theme.
struct Tones {
    full: u8,
    faded: u8,
}

#[rustfmt::skip]
#[inline]
fn tones(hue: Hue, theme: Theme) -> Tones {
    let of = |full, faded| Tones { full, faded };
    match hue {
        Hue::Shade(Shade::FineEven)              => theme.pick(of( 33,  24), of(117, 195)),
        Hue::Shade(Shade::FineOdd)               => theme.pick(of( 26,  18), of( 75, 153)),
        Hue::Shade(Shade::FirstSpare)            => theme.pick(of(117,  67), of( 33, 111)),
        Hue::Shade(Shade::SecondSpare)           => theme.pick(of( 20,  17), of(195,  79)),
        Hue::Shade(Shade::ThirdSpare)            => theme.pick(of( 60,  54), of(104, 141)),
        Hue::Centre | Hue::Shade(Shade::Coarse)  => theme.pick(of(208, 137), of(208, 223)),
        Hue::QuadrantCentre                      => theme.pick(of(212, 132), of(168, 218)),
        Hue::SixteenthCentre                     => theme.pick(of( 78,  29), of( 35, 157)),
        Hue::EvenLevel                           => theme.pick(of( 38,  30), of(152, 158)),
        Hue::OddLevel                            => theme.pick(of(104,  61), of(146, 182)),
        Hue::Facing(orientation, shade) => {
            // Each list has a colour for each of a square's shades. Only the faded ones depend on the theme.
            let [full, on_dark, on_light] = match orientation {
                Quadrant::TopLeft     => [[ 33, 19,  81], [ 25, 17,  31], [110,  73,  80]],
                Quadrant::TopRight    => [[173, 95, 222], [137, 52, 180], [216, 181, 222]],
                Quadrant::BottomLeft  => [[ 36, 30, 121], [ 29, 23,  72], [121, 158, 195]],
                Quadrant::BottomRight => [[169, 90, 218], [132, 53, 139], [213, 218, 225]],
            };
            let index = shade as usize % full.len();
            of(full[index], theme.pick(on_dark, on_light)[index])
        }
    }
}

fn floor_grey(floor: Floor, theme: Theme) -> u8 {
    match floor {
        Floor::Outside => theme.pick(236, 255),
        Floor::Grandparent => theme.pick(238, 253),
        Floor::Parent => theme.pick(240, 252),
        Floor::Subject => theme.pick(243, 248),
        Floor::AlternateSubject => theme.pick(246, 245),
    }
}

impl Ink {
    /// Its colour among 256.
    #[inline]
    pub fn colour(self, theme: Theme) -> Xterm {
        Xterm(match self {
            Self::Backdrop => theme.pick(233, 231),
            Self::Bare(floor) => floor_grey(floor, theme),
            Self::Chequer(floor) => floor_grey(floor, theme) + 1,
            Self::Begun => theme.pick(249, 242),
            Self::Faded(hue) => tones(hue, theme).faded,
            Self::Piece(hue) => tones(hue, theme).full,
            Self::Turned(shade) => theme
                .pick([255, 250, 223, 194, 246, 189], [237, 242, 54, 23, 94, 18])[shade as usize],
            Self::Held => theme.pick(230, 229),
            Self::Current => theme.pick(226, 220),
            Self::Fault => theme.pick(201, 127),
            Self::Defect => theme.pick(196, 160),
            Self::Frame => theme.pick(253, 236),
            Self::Divider => theme.pick(241, 249),
        })
    }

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
            Self::Piece(_) | Self::Fault => BasicColour::Magenta,
            Self::Faded(_) => theme.pick(BasicColour::Blue, BasicColour::Cyan),
            Self::Current => BasicColour::Yellow,
            Self::Defect => BasicColour::Red,
            Self::Turned(_) | Self::Held => theme.pick(BasicColour::White, BasicColour::Black),
            _ => theme.pick(BasicColour::Black, BasicColour::White),
        }
    }

    /// Its colour on white paper, where lines part the cells and bare ones need little ink.
    pub fn on_paper(self) -> Xterm {
        match self {
            Self::Backdrop => Xterm(249),
            Self::Bare(Floor::Subject) | Self::Chequer(Floor::Subject) => Xterm(255),
            Self::Bare(Floor::AlternateSubject) | Self::Chequer(Floor::AlternateSubject) => {
                Xterm(253)
            }
            Self::Bare(_) | Self::Chequer(_) => Xterm::WHITE,
            Self::Begun => Xterm(250),
            Self::Frame => Xterm::BLACK,
            Self::Divider => Xterm(246),
            _ => self.colour(Theme::Light),
        }
    }

    /// Its grey on paper.
    pub fn grey(self) -> Xterm {
        match self {
            Self::Backdrop | Self::Divider => Xterm(246),
            Self::Bare(_) | Self::Chequer(_) => Xterm::WHITE,
            // The smallest trominoes are lightest, which saves toner and sets off the others.
            Self::Faded(_) | Self::Piece(Hue::Shade(Shade::FineEven | Shade::FineOdd)) => {
                Xterm(255)
            }
            Self::Begun | Self::Piece(_) | Self::Turned(_) | Self::Held => Xterm(251),
            Self::Current | Self::Fault => Xterm(244),
            Self::Defect | Self::Frame => Xterm::BLACK,
        }
    }
}
