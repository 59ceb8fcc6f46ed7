//! Colours as terminals and files take them, and how they contrast.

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
