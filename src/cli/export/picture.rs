//! The options of `export` that make a picture, still or animated.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Aspect, Export, Kind, PictureStyle, Subject};
use crate::board::tiling::Order;
use crate::cli::streams::{ProgressMeter, tell};
use crate::output::picture::{Composition, Design, Fonts, Medium, Sheet, tikz};
use crate::output::{picture, recording};
use crate::replay::{Emphasis, Numbers, Replay};
use crate::scene::{Theme, View};
use crate::text::notation::Base;
use crate::text::{Language, Phrase, notation};
use crate::tui::app::Colours;

const MIN_WIDTH: usize = 320;
const PICTURE_WIDTHS: Widths = Widths { default: 1200, max: 4096 };
const GIF_WIDTHS: Widths = Widths { default: 720, max: 1600 };
/// The default width of each picture in a strip.
const PANEL_WIDTH: usize = 600;
const MAX_STEPS_IN_STRIP: usize = 24;

/// The widths of a format, in pixels.
struct Widths {
    default: usize,
    max: usize,
}

/// The value of `--width`.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    Pixels(usize),
    Millimetres(f32),
}

pub fn read_width(text: &str) -> Result<Width, String> {
    let length = |unit: &str| text.strip_suffix(unit)?.trim().parse::<f32>().ok();
    match length("mm").or(length("cm").map(|centimetres| 10.0 * centimetres)) {
        Some(length) if tikz::WIDTHS.contains(&length) => Ok(Width::Millimetres(length)),
        Some(_) => Err(format!(
            "a length must be from {} to {} mm",
            tikz::WIDTHS.start(),
            tikz::WIDTHS.end()
        )),
        None => text.parse().map(Width::Pixels).map_err(|_| {
            "give pixels, as in 800, or for .tex a length, as in 80mm or 8cm".to_owned()
        }),
    }
}

/// What a format has room for, on one board.
struct Room {
    /// `None` if the board's cells would be too small.
    view: Option<View>,
    has_numbers: bool,
    /// What the user can do about too little room.
    advice: String,
}

impl Export {
    /// An SVG or a PNG.
    pub(super) fn sheet_file(&self, kind: Kind) -> Result<Vec<u8>> {
        let mut subject = self.subject()?;
        let replay = &subject.explorer.replay;
        let steps = self.strip_steps(replay)?;
        let sheet = self.sheet(PICTURE_WIDTHS, steps.len().max(1), subject.settings.base)?;
        let room = Self::room_on(&sheet, replay);
        let fonts = (kind == Kind::Png)
            .then(|| self.fonts_for(&mut subject.settings.language))
            .transpose()?;
        let drawing = sheet.draw(&self.composition(&subject, room, &steps)?);
        let Some(mut fonts) = fonts else { return Ok(picture::svg(&drawing)) };
        drawing.texts.iter().try_for_each(|lettering| fonts.cover(&lettering.text))?;
        picture::png(&drawing, &fonts)
    }

    pub(super) fn tex(&self) -> Result<Vec<u8>> {
        let subject = self.subject()?;
        let replay = &subject.explorer.replay;
        let steps = self.strip_steps(replay)?;
        let view = tikz::view(replay.board().size(), steps.len().max(1));
        let room = Room {
            view,
            has_numbers: view.is_some_and(tikz::has_room_for_numbers),
            advice: format!(
                "TikZ takes {} cells a side at most, and fewer with numbers or in a strip; export .svg instead",
                tikz::MAX_SIDE
            ),
        };
        let width = match self.width {
            Some(Width::Millimetres(length)) => Some(length),
            _ => None,
        };
        Ok(tikz::tikz(
            &self.composition(&subject, room, &steps)?,
            self.medium(),
            subject.settings.base,
            width,
        ))
    }

    pub(super) fn gif(&self) -> Result<Vec<u8>> {
        let explorer = self.explorer()?;
        let schedule = self.schedule(&explorer)?;
        let mut subject =
            Subject { explorer, aspect: Aspect::Step, settings: self.settings(), caption: None };
        let sheet = self.sheet(GIF_WIDTHS, 1, subject.settings.base)?;
        let fonts = self.fonts_for(&mut subject.settings.language)?;
        let design = self.design(&subject, Self::room_on(&sheet, &subject.explorer.replay))?;
        let mut meter = ProgressMeter::new(true);
        recording::gif(&design, &sheet, &fonts, subject.explorer.replay, &schedule, &mut |share| {
            meter.report(share)
        })
    }

    /// The value of `--width`, if that is in pixels.
    pub(super) fn pixels(&self) -> Option<usize> {
        match self.width? {
            Width::Pixels(pixels) => Some(pixels),
            Width::Millimetres(_) => None,
        }
    }

    /// The still picture that the options ask for. `steps` is empty unless that is a strip.
    fn composition(&self, subject: &Subject, room: Room, steps: &[u128]) -> Result<Composition> {
        let replay = &subject.explorer.replay;
        let design = self.design(subject, room)?;
        if self.style() == PictureStyle::Worksheet {
            ensure!(steps.is_empty(), "a worksheet has one board: give --step, not --steps");
            self.ensure_fair_task(&design, replay)?;
            return Ok(design.worksheet(replay));
        }
        Ok(match (subject.aspect, replay.board().tiling()) {
            _ if !steps.is_empty() => design.strip(replay, steps),
            (Aspect::Drawn(figure), Some(tiling)) => design.figure(figure, tiling),
            (Aspect::Tree { depths }, _) => design.tree(replay, depths),
            (Aspect::Step, _) => design.step(replay, Emphasis::Full),
            (Aspect::Finished | Aspect::Drawn(_), _) => design.board(replay.run()),
        })
    }

    /// Refuses a worksheet that a pupil could not finish as its task says.
    fn ensure_fair_task(&self, design: &Design, replay: &Replay) -> Result<()> {
        ensure!(
            design.slip.is_none(),
            "a worksheet shows the correct program, so it takes no --slip"
        );
        if replay.step() > 0 {
            ensure!(
                !replay.is_at_last_step(),
                "at step {} this worksheet has nothing left to do",
                replay.step()
            );
            ensure!(
                replay.order() == Order::Depth,
                "a worksheet numbers the trominoes in depth order, so --step cannot go with --order level"
            );
            ensure!(
                design.numbers != Numbers::None || self.numbers.is_some(),
                "the trominoes that are placed have no room for their numbers: give a smaller board"
            );
        }
        Ok(())
    }

    fn strip_steps(&self, replay: &Replay) -> Result<Vec<u128>> {
        let Some(text) = self.steps.as_ref().filter(|_| self.lesson.is_none()) else {
            return Ok(Vec::new());
        };
        let words = notation::words(text);
        ensure!(
            (1..=MAX_STEPS_IN_STRIP).contains(&words.len()),
            "--steps takes from 1 to {MAX_STEPS_IN_STRIP} steps, such as 1,2,7,21"
        );
        let read = |word: &String| notation::read_step(word, replay.last_step()).context("--steps");
        words.iter().map(read).collect()
    }

    fn medium(&self) -> Medium {
        let has_colours = self.settings().colours != Colours::None;
        match self.explore.screen.look.theme {
            _ if self.style() != PictureStyle::Colour || !has_colours => Medium::Grey,
            Some(Theme::Dark) => Medium::Dark,
            Some(Theme::Light) | None => Medium::Paper,
        }
    }

    fn sheet(&self, widths: Widths, panel_count: usize, base: Base) -> Result<Sheet> {
        let Widths { default, max } = widths;
        let in_a_row = picture::panels_in_a_row(panel_count);
        let width = self.pixels().unwrap_or(default.max(PANEL_WIDTH * in_a_row));
        // The pictures of a strip may be half as wide as one that stands alone.
        let min = MIN_WIDTH.max(MIN_WIDTH / 2 * in_a_row);
        ensure!(
            (min..=max).contains(&width),
            "--width must be from {min} to {max} for this picture, not {width}"
        );
        Ok(Sheet::new(width, panel_count, self.medium(), base))
    }

    fn room_on(sheet: &Sheet, replay: &Replay) -> Room {
        let board = replay.board();
        let view = sheet.plate.view(board.size());
        Room {
            view,
            has_numbers: view
                .is_some_and(|view| sheet.plate.has_room_for_numbers(view, replay.last_step())),
            advice: "give a smaller board, or a larger --width if it is below the limit".to_owned(),
        }
    }

    fn design(&self, subject: &Subject, room: Room) -> Result<Design> {
        let too_small =
            |purpose| anyhow!("this board's cells are too small {purpose}: {}", room.advice);
        // The tree draws no cells, so it suits a board of any size.
        let view = match subject.aspect {
            Aspect::Tree { .. }
                if self.steps.is_none() && self.style() != PictureStyle::Worksheet =>
            {
                View::of_cells(subject.explorer.board().window())
            }
            _ => room.view.ok_or_else(|| too_small("to draw"))?,
        };
        ensure!(
            self.style() != PictureStyle::Worksheet || !view.is_overview(),
            too_small("to fill in")
        );
        let numbers = match self.numbers {
            Some(Numbers::None) => Numbers::None,
            Some(_) if !room.has_numbers => return Err(too_small("for numbers")),
            None if !room.has_numbers => Numbers::None,
            chosen => chosen.unwrap_or(Numbers::OnOneCell),
        };
        Ok(Design {
            settings: subject.settings,
            view,
            numbers,
            slip: subject.explorer.slip(),
            points: subject.explorer.points.clone(),
            own_caption: subject.caption.clone(),
            has_words: !self.no_caption,
        })
    }

    /// Finds fonts for our own words. A language that only the locale asked for gives way to English.
    pub(super) fn fonts_for(&self, language: &mut Language) -> Result<Fonts> {
        let mut fonts = Fonts::built_in();
        if !self.no_caption && fonts.cover(&language.say(&Phrase::BareBoard)).is_err() {
            ensure!(
                self.explore.screen.look.lang.is_none(),
                "no installed font has Chinese characters; install one, or export .svg, or give --lang en"
            );
            tell("warning: no installed font has Chinese characters, so the words are in English");
            *language = Language::English;
        }
        Ok(fonts)
    }
}
