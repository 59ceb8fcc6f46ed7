//! The options of `export` that record the screen.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ratatui::layout::Size;

use super::Export;
use crate::cli::progress::ProgressMeter;
use crate::output::recording::{self, KeyScript};
use crate::text::{self, notation};
use crate::tui::app::{App, Mode};
use crate::tui::layout::MIN_SCREEN;

const MAX_TERMINAL: Size = Size::new(300, 100);
/// A whole lesson takes a few hundred bytes.
const MAX_SCRIPT_BYTES: usize = 1 << 16;

impl Export {
    pub(super) fn cast(&self) -> Result<Vec<u8>> {
        let mut meter = ProgressMeter::new(true);
        let report = &mut |share| meter.report(share);
        let app_on = |explorer| App::new(self.settings(), Mode::Explorer(explorer));
        if !self.has_script() {
            let explorer = self.explorer()?;
            let schedule = self.schedule(&explorer)?;
            return Ok(recording::cast(app_on(explorer), self.terminal, &schedule, report));
        }
        // A script opens the explorer just as `tromino` would, even on a board with no tiling.
        let app = app_on(self.explore.explorer()?);
        let mut record = |text: &str| -> Result<_> {
            Ok(recording::scripted_cast(
                app.clone(),
                self.terminal,
                &KeyScript::read(text)?,
                report,
            )?)
        };
        match &self.keys_file {
            Some(path) => read_script(path)
                .and_then(|text| record(&text))
                .with_context(|| notation::printable(&path.display().to_string())),
            None => record(self.keys.as_deref().unwrap_or_default()).context("--keys"),
        }
    }
}

fn read_script(path: &Path) -> Result<String> {
    let input: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    input.take(MAX_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_SCRIPT_BYTES, "a script may have up to {MAX_SCRIPT_BYTES} bytes");
    Ok(text::decode_visible(&bytes))
}

pub fn read_terminal(text: &str) -> Result<Size, String> {
    // A terminal has its columns first, where a board has its rows.
    let size = notation::dimensions(text)
        .and_then(|size| Some(Size::new(size.rows.try_into().ok()?, size.cols.try_into().ok()?)));
    let is_allowed = |size: &Size| {
        (MIN_SCREEN.width..=MAX_TERMINAL.width).contains(&size.width)
            && (MIN_SCREEN.height..=MAX_TERMINAL.height).contains(&size.height)
    };
    size.filter(is_allowed)
        .ok_or_else(|| format!("the terminal must be from {MIN_SCREEN} to {MAX_TERMINAL}"))
}
