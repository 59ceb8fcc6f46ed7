//! Warns of the options that an export is given and does not use.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};

use super::picture::Width;
use super::{Export, Kind};
use crate::cli::streams::tell;

impl Export {
    /// Keeps the names of the options that were typed, since a default looks the same afterwards.
    pub fn note_given_options(&mut self, matches: &ArgMatches) {
        let command = Self::augment_args(Command::new("export"));
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let given = command.get_arguments().filter(|option| is_given(option.get_id().as_str()));
        self.given = given.filter_map(|option| option.get_long()).map(str::to_owned).collect();
    }

    pub(super) fn warn_of_unused_options(&self, kind: Kind) {
        for option in &self.given {
            if let Some(purpose) = self.other_purpose(option, kind) {
                tell(&format!("warning: --{option} is not used here; it is for {purpose}"));
            }
        }
    }

    /// What `option` is for, if that is not this export.
    fn other_purpose(&self, option: &str, kind: Kind) -> Option<&'static str> {
        let is_of_screen = matches!(kind, Kind::Cast | Kind::ScreenGif);
        let is_of_lesson = self.lesson.is_some();
        let is_of_replay = !kind.is_still() && !is_of_lesson && !self.has_script();
        let (is_used, purpose) = match option {
            "side" | "size" | "step" | "steps" | "line" | "order" | "slip" | "point"
            | "gradual" | "play" | "speed" | "panes" | "zoom" | "pan" | "tree" | "hide-code"
                if is_of_lesson =>
            {
                (false, "the explorer, and a lesson sets its own scenes")
            }
            "to" => (is_of_replay, "a recording of the replay"),
            "speed" | "motion" => (!kind.is_still(), "recordings: .gif and .cast"),
            "width" if matches!(self.width, Some(Width::Millimetres(_))) => {
                (kind == Kind::Tex, ".tex when it is a length; the other formats take pixels")
            }
            "width" => (
                !matches!(kind, Kind::Tex | Kind::Cast),
                ".svg, .png and .gif when it is in pixels; .tex takes a length such as 80mm",
            ),
            "steps" | "figure" => (kind.is_still(), "still pictures: .svg, .png and .tex"),
            "style" => {
                (self.style == self.style(), "a worksheet only in a still picture of the board")
            }
            "numbers" | "no-caption" => {
                (!is_of_screen, "pictures, and this shows the screen as it is")
            }
            "line" => (!is_of_replay, "still pictures, and recordings with --keys"),
            "tree" => (kind != Kind::Gif, "still pictures, a .cast, and a .gif with --keys"),
            "keys" | "keys-file" => (is_of_screen, "recordings: .gif and .cast"),
            "play" | "seed" | "gradual" => {
                (is_of_screen && self.has_script(), "recordings with --keys")
            }
            "terminal" | "panes" | "zoom" | "pan" | "ascii" | "show-keys" | "clicker"
            | "hide-code" => (
                is_of_screen,
                "recordings of the screen: a .cast, or a .gif with --keys or --lesson",
            ),
            "mouse" | "pace" => (false, "a real terminal"),
            _ => return None,
        };
        (!is_used).then_some(purpose)
    }
}

#[cfg(test)]
mod tests {
    use clap::FromArgMatches;

    use super::*;

    /// The compiler cannot check the names above, so this notices an option that is new or renamed.
    #[test]
    fn an_option_is_warned_of_somewhere_unless_every_export_uses_it() {
        let command = Export::augment_args(Command::new("export"));
        let exports =
            ["-o a.svg", "-o a.gif", "-o a.cast --lesson --style worksheet"].map(|line| {
                let words = std::iter::once("export").chain(line.split(' '));
                Export::from_arg_matches(&command.clone().get_matches_from(words)).unwrap()
            });
        let is_always_used = |option: &&str| {
            let uses = |export: &Export| export.other_purpose(option, export.kind().unwrap());
            exports.iter().map(uses).all(|other_purpose| other_purpose.is_none())
        };
        let options = command.get_arguments().filter_map(|option| option.get_long());
        assert_eq!(
            options.filter(is_always_used).collect::<Vec<_>>().join(" "),
            "output force lesson page click defect base palette color lang code theme"
        );
    }
}
