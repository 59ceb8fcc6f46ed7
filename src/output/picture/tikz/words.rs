//! Text and names as LaTeX takes them.

use crate::board::tiling::Quadrant;
use crate::scene::{Floor, Hue, Ink, Shade};

/// `text` for pdflatex with no further packages, unless it is Chinese.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '^' if !characters.peek().is_some_and(char::is_ascii_alphanumeric) => {
                escaped += "\\textasciicircum{}"
            }
            '^' => {
                let exponent =
                    std::iter::from_fn(|| characters.next_if(char::is_ascii_alphanumeric));
                escaped += &format!("$^{{{}}}$", exponent.collect::<String>());
            }
            '×' => escaped += "$\\times$",
            '−' => escaped += "$-$",
            '→' => escaped += "$\\to$",
            '←' => escaped += "$\\gets$",
            '↑' => escaped += "$\\uparrow$",
            '↓' => escaped += "$\\downarrow$",
            '≤' => escaped += "$\\le$",
            '≥' => escaped += "$\\ge$",
            '≠' => escaped += "$\\ne$",
            'Θ' => escaped += "$\\Theta$",
            '·' => escaped += "$\\cdot$",
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '…' => escaped += "\\dots{}",
            '<' | '>' | '|' => escaped += &format!("${character}$"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped += &format!("\\{character}"),
            _ => escaped.push(character),
        }
    }
    // TeX would close up the wide gaps between the facts of a caption.
    escaped.replace("   ", "\\quad ")
}

/// The name of the colour for `ink`, which says what it is for.
pub fn colour_name(ink: Ink) -> String {
    let role = match ink {
        Ink::Backdrop => "lines".to_owned(),
        Ink::Bare(floor) | Ink::Chequer(floor) => floor_name(floor).to_owned(),
        Ink::Begun => "unfinished".to_owned(),
        Ink::Piece(hue) => hue_name(hue),
        Ink::Faded(hue) => format!("{}-faded", hue_name(hue)),
        Ink::Turned(hue) => format!("{}-turned", hue_name(hue)),
        Ink::Held => "held".to_owned(),
        Ink::Current => "current".to_owned(),
        Ink::Fault => "fault".to_owned(),
        Ink::Defect => "defect".to_owned(),
        Ink::Point => "point".to_owned(),
        Ink::Frame => "frame".to_owned(),
        Ink::Divider => "enclosing".to_owned(),
    };
    format!("tromino-{role}")
}

fn floor_name(floor: Floor) -> &'static str {
    match floor {
        Floor::Outside => "bare-outside",
        Floor::Parent => "bare-parent",
        Floor::Whole | Floor::Subject => "bare",
    }
}

fn hue_name(hue: Hue) -> String {
    match hue {
        Hue::Shade(shade) => shade_name(shade).to_owned(),
        Hue::Centre => "centre".to_owned(),
        Hue::QuadrantCentre => "quadrant".to_owned(),
        Hue::SixteenthCentre => "sixteenth".to_owned(),
        Hue::EvenLevel => "middle-a".to_owned(),
        Hue::OddLevel => "middle-b".to_owned(),
        Hue::Facing(orientation, shade) => {
            let lacking = match orientation {
                Quadrant::TopLeft => "top-left",
                Quadrant::TopRight => "top-right",
                Quadrant::BottomLeft => "bottom-left",
                Quadrant::BottomRight => "bottom-right",
            };
            format!("no-{lacking}-{}", shade_name(shade))
        }
    }
}

fn shade_name(shade: Shade) -> &'static str {
    match shade {
        Shade::Coarse => "large",
        Shade::FineEven => "small-a",
        Shade::FineOdd => "small-b",
        Shade::FirstSpare => "small-c",
        Shade::SecondSpare => "small-d",
        Shade::ThirdSpare => "small-e",
    }
}
