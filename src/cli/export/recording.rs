//! The part of `export` that records the screen.

use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::{Export, Kind};
use crate::cli::lesson_file::BUILT_IN;
use crate::cli::record::{MAX_TERMINAL, USUAL_CHARACTER_WIDTH};
use crate::cli::streams::ProgressMeter;
use crate::output::recording::{
    Cast, FrameSink, KeyScript, Recorder, Rehearsal, ScreenGif, gif_width,
};
use crate::text;
use crate::text::notation;
use crate::tui::app::{App, Explorer, Mode};
use crate::tui::layout::MIN_SCREEN;

/// The size limit of a script: enough for the most keys allowed, each with a caption and a comment.
const MAX_SCRIPT_MIB: usize = 8;

const MIN_CHARACTER_WIDTH: usize = 3;
const MAX_GIF_WIDTH: usize = 4096;

impl Export {
    /// Records the screen as an asciinema cast or a GIF, and returns the file's bytes.
    pub(super) fn screen_recording(&self, kind: Kind) -> Result<Vec<u8>> {
        let mut app = match self.lesson_app()? {
            Some(app) => app,
            None => {
                // A script opens the explorer as `tromino` would, even on a board with no tiling.
                let explorer = if self.has_script() {
                    Explorer::open(&self.explore.setup()?)
                } else {
                    self.explorer()?
                };
                App::new(self.settings(), Mode::Explorer(explorer), BUILT_IN)
            }
        };
        let mut file = Vec::new();
        let sink: Box<dyn FrameSink> = match kind {
            Kind::Cast => Box::new(Cast::new(&mut file, self.terminal)?),
            _ => Box::new(ScreenGif::new(
                &mut file,
                self.terminal,
                self.screen_width()?,
                self.fonts_for(&mut app.settings.language)?,
            )?),
        };
        let schedule = match &app.shared.mode {
            Mode::Explorer(explorer) if !self.has_script() => Some(self.schedule(explorer)?),
            _ => None,
        };
        let source = self.keys_file.as_deref().map(notation::printable_path);
        let source = || source.clone().unwrap_or_else(|| "--keys".to_owned());
        let script = self.script().with_context(source)?;
        let play = |recorder: Recorder| match (&script, &schedule) {
            (Some(script), _) => recorder.play_script(script).with_context(source),
            (None, Some(schedule)) => recorder.play_replay(schedule),
            (None, None) => recorder.play_lesson(),
        };
        play(Recorder::new(app.clone(), self.terminal, Box::<Rehearsal>::default(), &mut |_| {}))?;
        let mut meter = ProgressMeter::new(true);
        play(Recorder::new(app, self.terminal, sink, &mut |share| meter.report(share)))?;
        Ok(file)
    }

    /// The script of `--keys` or `--keys-file`, if either was given.
    fn script(&self) -> Result<Option<KeyScript>> {
        let text = self.keys_file.as_deref().map(read_script).transpose()?.or(self.keys.clone());
        text.as_deref().map(KeyScript::read).transpose()
    }

    /// The width in pixels of a GIF of the screen.
    fn screen_width(&self) -> Result<usize> {
        let width_for = |pixels| gif_width(self.terminal, pixels);
        let min = width_for(MIN_CHARACTER_WIDTH);
        let width = self.pixels().unwrap_or(width_for(USUAL_CHARACTER_WIDTH));
        ensure!(
            (min..=MAX_GIF_WIDTH).contains(&width),
            "--width must be from {min} to {MAX_GIF_WIDTH} for this terminal, not {width}"
        );
        Ok(width)
    }
}

/// Reads a script from `path`, or from standard input for `-`.
fn read_script(path: &Path) -> Result<String> {
    let input: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take((MAX_SCRIPT_MIB << 20) as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_SCRIPT_MIB << 20, "a script may have up to {MAX_SCRIPT_MIB} MiB");
    Ok(text::decode_visible(&bytes))
}

/// Reads the value of `--terminal`, such as `80x24`.
pub fn read_terminal(text: &str) -> Result<Size, String> {
    // `dimensions` parses ROWSxCOLS, but a terminal's size is COLSxROWS, so `rows` is the width.
    let size = notation::dimensions(text)
        .and_then(|size| Some(Size::new(size.rows.try_into().ok()?, size.cols.try_into().ok()?)));
    let is_allowed = |size: &Size| {
        (MIN_SCREEN.width..=MAX_TERMINAL.width).contains(&size.width)
            && (MIN_SCREEN.height..=MAX_TERMINAL.height).contains(&size.height)
    };
    size.filter(is_allowed)
        .ok_or_else(|| format!("the terminal must be from {MIN_SCREEN} to {MAX_TERMINAL}"))
}
