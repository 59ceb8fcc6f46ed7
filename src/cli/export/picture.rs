//! The part of `export` that makes a picture, still or animated.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Export, Kind, PictureContent, PictureStyle};
use crate::board::tiling::Order;
use crate::cli::streams::{ProgressMeter, tell};
use crate::lesson::Figure;
use crate::output::picture::{
    self, Composer, Composition, Fonts, PageRenderer, PictureTheme, tikz,
};
use crate::output::recording;
use crate::replay::{Emphasis, Numbers, Replay};
use crate::scene::{Theme, View};
use crate::text::notation::Base;
use crate::text::{Language, Phrase, notation};
use crate::tui::app::Colours;

const MIN_WIDTH: usize = 320;
const PICTURE_WIDTHS: WidthLimits = WidthLimits { default: 1200, max: 4096 };
const GIF_WIDTHS: WidthLimits = WidthLimits { default: 720, max: 1600 };
/// The default width of each picture in a strip.
const PANEL_WIDTH: usize = 600;
const MAX_STEPS_IN_STRIP: usize = 24;

/// A format's default and largest width, in pixels.
struct WidthLimits {
    default: usize,
    max: usize,
}

/// The value of `--width`.
#[derive(Clone, Copy, Debug)]
pub enum Width {
    Pixels(usize),
    Millimetres(f32),
}

/// Reads the value of `--width`, such as `800`, `80mm` or `8cm`.
pub fn read_width(text: &str) -> Result<Width> {
    let length = |unit: &str| text.strip_suffix(unit)?.trim().parse::<f32>().ok();
    let Some(length) = length("mm").or(length("cm").map(|centimetres| 10.0 * centimetres)) else {
        let pixels = text.parse().ok().map(Width::Pixels);
        return pixels.context("give pixels, as in 800, or for .tex a length, as in 80mm or 8cm");
    };
    let (min, max) = tikz::WIDTHS.into_inner();
    ensure!(tikz::WIDTHS.contains(&length), "a length must be from {min} to {max} mm");
    Ok(Width::Millimetres(length))
}

/// How much of one board fits in a picture.
struct Capacity {
    /// `None` if the board's cells would be too small.
    view: Option<View>,
    has_numbers: bool,
    /// What to tell the user if the board or its numbers do not fit.
    advice: String,
}

impl Export {
    /// Renders the picture as SVG or PNG.
    pub(super) fn svg_or_png(&self, kind: Kind) -> Result<Vec<u8>> {
        let mut subject = self.subject()?;
        let replay = &subject.explorer.replay;
        let steps = self.strip_steps(replay)?;
        let renderer = self.renderer(PICTURE_WIDTHS, steps.len().max(1), subject.settings.base)?;
        let capacity = Self::capacity_of(&renderer, replay);
        let fonts = (kind == Kind::Png)
            .then(|| self.fonts_for(&mut subject.settings.language))
            .transpose()?;
        let drawing = renderer.draw(&self.composition(&subject, capacity, &steps)?);
        let Some(mut fonts) = fonts else { return Ok(picture::svg(&drawing).into_bytes()) };
        drawing.texts.iter().try_for_each(|span| fonts.cover(&span.text))?;
        picture::png(&drawing, &fonts)
    }

    /// Renders an SVG for a handout. The caption is left out, because the handout sets it as HTML.
    pub(super) fn svg_without_caption(
        &self,
        subject: &PictureContent,
        width: usize,
    ) -> Result<String> {
        let renderer = PageRenderer::new(width, 1, self.picture_theme(), subject.settings.base);
        let capacity = Self::capacity_of(&renderer, &subject.explorer.replay);
        let composition =
            Composition { caption: None, ..self.composition(subject, capacity, &[])? };
        Ok(picture::svg(&renderer.draw(&composition)))
    }

    /// Renders the picture as TikZ.
    pub(super) fn tex(&self) -> Result<Vec<u8>> {
        let subject = self.subject()?;
        let replay = &subject.explorer.replay;
        let steps = self.strip_steps(replay)?;
        let view = tikz::view(replay.board().size(), steps.len().max(1));
        let capacity = Capacity {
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
        let composition = self.composition(&subject, capacity, &steps)?;
        Ok(tikz::tikz(&composition, self.picture_theme(), subject.settings.base, width))
    }

    /// Renders the replay as an animated GIF.
    pub(super) fn gif(&self) -> Result<Vec<u8>> {
        let explorer = self.explorer()?;
        let schedule = self.schedule(&explorer)?;
        let mut subject =
            PictureContent { explorer, figure: None, settings: self.settings(), caption: None };
        let renderer = self.renderer(GIF_WIDTHS, 1, subject.settings.base)?;
        let fonts = self.fonts_for(&mut subject.settings.language)?;
        let capacity = Self::capacity_of(&renderer, &subject.explorer.replay);
        let composer = self.composer(&subject, capacity)?;
        let mut meter = ProgressMeter::new(true);
        let report = &mut |share| meter.report(share);
        recording::gif(&composer, &renderer, &fonts, subject.explorer.replay, &schedule, report)
    }

    /// The value of `--width`, if that is in pixels.
    pub(super) fn pixels(&self) -> Option<usize> {
        match self.width? {
            Width::Pixels(pixels) => Some(pixels),
            Width::Millimetres(_) => None,
        }
    }

    /// Composes the still picture that the options ask for. `steps` is empty except for a strip.
    fn composition(
        &self,
        subject: &PictureContent,
        capacity: Capacity,
        steps: &[u128],
    ) -> Result<Composition> {
        let replay = &subject.explorer.replay;
        let composer = self.composer(subject, capacity)?;
        if self.style() == PictureStyle::Worksheet {
            ensure!(steps.is_empty(), "a worksheet has one board: give --step, not --steps");
            self.ensure_fair_task(&composer, replay)?;
            return Ok(composer.worksheet(replay));
        }
        Ok(match (subject.figure, replay.board().tiling()) {
            _ if !steps.is_empty() => composer.strip(replay, steps),
            (Some(Figure::Drawn(figure)), Some(tiling)) => composer.figure(figure, tiling),
            (Some(Figure::Tree { depths }), _) => composer.tree(replay, depths),
            (Some(Figure::Finished | Figure::Drawn(_)), _) => composer.board(replay.run()),
            _ => composer.step(replay, Emphasis::Full),
        })
    }

    /// Refuses a worksheet that a pupil could not finish as its task says.
    fn ensure_fair_task(&self, composer: &Composer, replay: &Replay) -> Result<()> {
        ensure!(
            composer.slip.is_none(),
            "a worksheet shows the correct program, so it takes no --slip"
        );
        let step = replay.step();
        if step > 0 {
            ensure!(
                !replay.is_at_last_step(),
                "at step {step} this worksheet has nothing left to do"
            );
            ensure!(
                replay.order() == Order::Depth,
                "a worksheet numbers the trominoes in depth order, so --step cannot go with --order level"
            );
            ensure!(
                composer.numbers != Numbers::None || self.numbers.is_some(),
                "the trominoes that are placed have no room for their numbers: give a smaller board"
            );
        }
        Ok(())
    }

    /// Parses `--steps`. Returns no steps if the option is absent or `--lesson` is given.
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

    fn picture_theme(&self) -> PictureTheme {
        let has_colours = self.settings().colours != Colours::None;
        match self.explore.screen.look.theme {
            _ if self.style() != PictureStyle::Colour || !has_colours => PictureTheme::Grey,
            Some(Theme::Dark) => PictureTheme::Dark,
            Some(Theme::Light) | None => PictureTheme::Paper,
        }
    }

    fn renderer(
        &self,
        widths: WidthLimits,
        panel_count: usize,
        base: Base,
    ) -> Result<PageRenderer> {
        let WidthLimits { default, max } = widths;
        let in_a_row = picture::panels_in_a_row(panel_count);
        let width = self.pixels().unwrap_or(default.max(PANEL_WIDTH * in_a_row));
        // The pictures of a strip may be half as wide as one that stands alone.
        let min = MIN_WIDTH.max(MIN_WIDTH / 2 * in_a_row);
        ensure!(
            (min..=max).contains(&width),
            "--width must be from {min} to {max} for this picture, not {width}"
        );
        Ok(PageRenderer::new(width, panel_count, self.picture_theme(), base))
    }

    fn capacity_of(renderer: &PageRenderer, replay: &Replay) -> Capacity {
        let board = replay.board();
        let view = renderer.panel.view(board.size());
        Capacity {
            view,
            has_numbers: view
                .is_some_and(|view| renderer.panel.has_room_for_numbers(view, replay.last_step())),
            advice: "give a smaller board, or a larger --width if it is below the limit".to_owned(),
        }
    }

    /// Builds the composer for `subject`. Fails if the board or its numbers exceed `capacity`.
    fn composer(&self, subject: &PictureContent, capacity: Capacity) -> Result<Composer> {
        let too_small =
            |purpose| anyhow!("this board's cells are too small {purpose}: {}", capacity.advice);
        let is_worksheet = self.style() == PictureStyle::Worksheet;
        // The tree draws no cells, so it suits a board of any size.
        let view = match subject.figure {
            Some(Figure::Tree { .. }) if self.steps.is_none() && !is_worksheet => {
                View::of_cells(subject.explorer.board().window())
            }
            _ => capacity.view.ok_or_else(|| too_small("to draw"))?,
        };
        ensure!(!is_worksheet || !view.is_overview(), too_small("to fill in"));
        let numbers = match self.numbers {
            Some(Numbers::None) => Numbers::None,
            Some(_) if !capacity.has_numbers => return Err(too_small("for numbers")),
            None if !capacity.has_numbers => Numbers::None,
            chosen => chosen.unwrap_or(Numbers::OnOneCell),
        };
        Ok(Composer {
            settings: subject.settings,
            view,
            numbers,
            slip: subject.explorer.slip(),
            points: subject.explorer.points.clone(),
            lesson_caption: subject.caption.clone(),
            has_text: !self.no_caption,
        })
    }

    /// Finds fonts for the captions in `language`. If there are none, changes `language` to
    /// English, or fails if `--lang` chose the language.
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
