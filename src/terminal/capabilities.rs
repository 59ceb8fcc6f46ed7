//! What the environment says of the terminal. The terminal itself is never asked.

use std::io::{self, IsTerminal};

use anyhow::ensure;

use crate::app::Colours;
use crate::text::Language;

/// The settings that suit a terminal, where the user gives none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub colours: Colours,
    pub ascii: bool,
    pub language: Language,
}

impl Capabilities {
    pub fn detect() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let first = |names: &[&str]| {
            names.iter().filter_map(|name| variable(name)).find(|value| !value.is_empty())
        };
        let term = first(&["TERM"]).unwrap_or_default();
        let is_monochrome = term.starts_with("vt") && !term.starts_with("vte")
            || term.ends_with("-mono")
            || term.ends_with("-m");
        let is_console = ["linux", "ansi", "cons25"].iter().any(|name| term.starts_with(name));
        // SSH often passes no locale, so only one that names another encoding rules Unicode out.
        let locale =
            first(&["LC_ALL", "LC_CTYPE", "LANG"]).unwrap_or_default().to_ascii_lowercase();
        let ascii = is_monochrome
            || is_console
            || locale.split_once('.').is_some_and(|(_, encoding)| !encoding.starts_with("utf"));
        let colours = if is_monochrome || first(&["NO_COLOR"]).is_some() {
            Colours::None
        } else if is_console || term.ends_with("-16color") || term.ends_with("-color") {
            Colours::Basic16
        } else {
            Colours::Xterm256
        };
        let language = first(&["LC_ALL", "LC_MESSAGES", "LANG"])
            .filter(|_| !ascii)
            .map(|locale| Language::of_locale(&locale));
        Self { colours, ascii, language: language.unwrap_or_default() }
    }
}

/// Says why not, if there is no terminal for a full screen. Keys come from standard input unless
/// that `carries_board`.
pub fn ensure_usable(carries_board: bool) -> anyhow::Result<()> {
    const INSTEAD: &str = "`tromino print` writes the board as text";
    ensure!(
        io::stdout().is_terminal(),
        "standard output is not a terminal. Over SSH, use `ssh -t`; {INSTEAD}"
    );
    ensure!(
        carries_board || io::stdin().is_terminal(),
        "standard input is not a terminal, so no key could be read; {INSTEAD}"
    );
    ensure!(
        std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
        "TERM=dumb cannot show a full screen; {INSTEAD}"
    );
    ensure!(
        super::platform::keyboard().is_ok(),
        "there is no terminal to read keys from; {INSTEAD}"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect(variables: &str) -> (Colours, bool, Language) {
        let lookup = |name: &str| {
            variables
                .split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
                .map(String::from)
        };
        let Capabilities { colours, ascii, language } = Capabilities::from_variables(lookup);
        (colours, ascii, language)
    }

    #[test]
    fn a_bare_ssh_environment_gets_unicode_and_256_colours() {
        for variables in ["", "TERM=xterm", "TERM=screen LANG=C NO_COLOR=", "TERM=vte-256color"] {
            assert_eq!(detect(variables), (Colours::Xterm256, false, Language::English));
        }
    }

    #[test]
    fn old_terminals_get_what_they_can_show() {
        assert_eq!(
            detect("TERM=linux LANG=zh_CN.UTF-8"),
            (Colours::Basic16, true, Language::English)
        );
        assert_eq!(detect("TERM=vt100"), (Colours::None, true, Language::English));
        assert_eq!(
            detect("TERM=xterm LANG=zh_CN.GBK"),
            (Colours::Xterm256, true, Language::English)
        );
    }

    #[test]
    fn the_locale_and_no_color_are_heeded() {
        assert_eq!(
            detect("LANG=en_US.UTF-8 LC_ALL=zh_TW.utf8 NO_COLOR=1"),
            (Colours::None, false, Language::TraditionalChinese)
        );
    }
}
