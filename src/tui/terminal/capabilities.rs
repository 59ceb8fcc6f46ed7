//! Detects the terminal's capabilities from the environment.

use std::io::{self, IsTerminal};

use anyhow::ensure;
use ratatui::layout::Size;

use crate::text::Language;
use crate::tui::app::Colours;

pub const DEFAULT_SIZE: Size = Size::new(80, 24);
/// No real terminal is larger, and a size reported in error must not exhaust the memory.
const MAX_SIZE: Size = Size::new(2000, 1000);

/// The default settings for a terminal, used where the user has not chosen any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    pub colours: Colours,
    pub ascii: bool,
    pub language: Language,
}

impl Capabilities {
    pub fn detect() -> Self {
        Self::from_variables(|name| std::env::var(name).ok(), system_locale)
    }

    pub fn from_variables(
        variable: impl Fn(&str) -> Option<String>,
        system_locale: impl FnOnce() -> Option<String>,
    ) -> Self {
        let first = |names: &[&str]| {
            names.iter().filter_map(|name| variable(name)).find(|value| !value.is_empty())
        };
        let term = first(&["TERM"]).unwrap_or_default();
        let is_monochrome = term.starts_with("vt") && !term.starts_with("vte")
            || term.ends_with("-mono")
            || term.ends_with("-m");
        let is_console = ["linux", "ansi", "cons25"].iter().any(|name| term.starts_with(name));
        // SSH often passes no locale, so assume Unicode unless the locale names another encoding.
        let locale =
            first(&["LC_ALL", "LC_CTYPE", "LANG"]).unwrap_or_default().to_ascii_lowercase();
        let ascii = is_monochrome
            || is_console
            || locale.split_once('.').is_some_and(|(_, encoding)| !encoding.starts_with("utf"));
        // GNU screen passes COLORTERM on to its programs, but misreads 24-bit colours. tmux, whose
        // TERM may also be `screen`, handles them correctly.
        let is_gnu_screen =
            first(&["STY"]).is_some() || term.starts_with("screen") && first(&["TMUX"]).is_none();
        let colorterm = first(&["COLORTERM"]).unwrap_or_default();
        let colours = if is_monochrome || first(&["NO_COLOR"]).is_some() {
            Colours::None
        } else if is_console || term.ends_with("-16color") || term.ends_with("-color") {
            Colours::Basic16
        } else if promises_true_colour(&term, &colorterm) && !is_gnu_screen {
            Colours::True
        } else {
            Colours::Xterm256
        };
        let messages = first(&["LC_ALL", "LC_MESSAGES", "LANG"]).or_else(system_locale);
        let language = preferred_language(first(&["LANGUAGE"]), messages).filter(|_| !ascii);
        Self { colours, ascii, language: language.unwrap_or_default() }
    }
}

/// Whether the terminal advertises 24-bit colour. SSH seldom passes `COLORTERM`, so the `TERM`
/// names of terminals known to support it count too.
fn promises_true_colour(term: &str, colorterm: &str) -> bool {
    const NAMES: [&str; 7] =
        ["direct", "truecolor", "kitty", "alacritty", "foot", "wezterm", "ghostty"];
    matches!(colorterm, "truecolor" | "24bit") || term.split('-').any(|part| NAMES.contains(&part))
}

/// As in gettext, the list in `LANGUAGE` comes before the locale, unless that is plain C.
fn preferred_language(list: Option<String>, locale: Option<String>) -> Option<Language> {
    let list =
        list.filter(|_| !matches!(locale.as_deref(), Some("C" | "POSIX"))).unwrap_or_default();
    list.split(':').chain(locale.as_deref()).find_map(Language::of_locale)
}

/// Whether the user reads Chinese, Japanese or Korean. Terminals that are set up for those may draw
/// `─` and `▄` two columns wide.
pub(super) fn has_cjk_locale() -> bool {
    let variables = ["LC_ALL", "LC_CTYPE", "LC_MESSAGES", "LANG", "LANGUAGE"];
    let mut locales = variables.into_iter().flat_map(std::env::var).chain(system_locale());
    locales.any(|locale| ["zh", "ja", "ko"].iter().any(|language| locale.starts_with(language)))
}

/// Returns the system's locale on Windows and macOS, which keep it outside the environment.
fn system_locale() -> Option<String> {
    #[cfg(any(windows, target_os = "macos"))]
    return sys_locale::get_locale();
    #[cfg(not(any(windows, target_os = "macos")))]
    None
}

/// Returns the size to draw at. If the terminal reports none, as on a serial line, this falls back
/// on `COLUMNS` and `LINES`, and then on the default size.
pub fn usable_size(reported: Size) -> Size {
    let length = |reported: u16, variable: &str, default: u16| {
        let from_environment =
            std::env::var(variable).ok().and_then(|value| value.trim().parse().ok());
        [reported].into_iter().chain(from_environment).find(|&length| length > 0).unwrap_or(default)
    };
    Size {
        width: length(reported.width, "COLUMNS", DEFAULT_SIZE.width).min(MAX_SIZE.width),
        height: length(reported.height, "LINES", DEFAULT_SIZE.height).min(MAX_SIZE.height),
    }
}

/// Fails with the reason if there is no terminal that can run a full-screen program. Standard input
/// must be a terminal too, unless a board is piped into it (`carries_board`).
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

    /// The pseudo-variable `system` stands for the locale that the system gives.
    fn detect(variables: &str) -> Capabilities {
        let lookup = |name: &str| {
            variables
                .split(' ')
                .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
                .map(String::from)
        };
        Capabilities::from_variables(lookup, || lookup("system"))
    }

    #[test]
    fn a_bare_ssh_environment_gets_unicode_and_256_colours() {
        let expected =
            Capabilities { colours: Colours::Xterm256, ascii: false, language: Language::English };
        for variables in ["", "TERM=xterm", "TERM=screen LANG=C NO_COLOR=", "TERM=vte-256color"] {
            assert_eq!(detect(variables), expected);
        }
    }

    #[test]
    fn true_colour_is_used_only_where_it_is_promised() {
        for variables in
            ["COLORTERM=truecolor", "COLORTERM=24bit", "TERM=xterm-direct", "TERM=foot"]
        {
            assert_eq!(detect(variables).colours, Colours::True, "{variables}");
        }
        assert_eq!(detect("COLORTERM=rxvt TERM=xterm-256color").colours, Colours::Xterm256);
        assert_eq!(detect("COLORTERM=truecolor TERM=linux").colours, Colours::Basic16);
    }

    #[test]
    fn gnu_screen_gets_256_colours_whatever_it_inherits() {
        let colours = |variables| detect(&format!("COLORTERM=truecolor {variables}")).colours;
        for variables in [
            "TERM=screen",
            "TERM=screen.xterm-kitty",
            "TERM=xterm-256color STY=1.pts-0",
            "TERM=screen-256color STY=1.pts-0 TMUX=socket",
        ] {
            assert_eq!(colours(variables), Colours::Xterm256, "{variables}");
        }
        assert_eq!(colours("TERM=screen-256color TMUX=socket"), Colours::True);
    }

    #[test]
    fn old_terminals_get_what_they_can_show() {
        let in_ascii = |colours| Capabilities { colours, ascii: true, language: Language::English };
        assert_eq!(detect("TERM=linux LANG=zh_CN.UTF-8"), in_ascii(Colours::Basic16));
        assert_eq!(detect("TERM=vt100"), in_ascii(Colours::None));
        assert_eq!(detect("TERM=xterm LANG=zh_CN.GBK"), in_ascii(Colours::Xterm256));
    }

    #[test]
    fn the_locale_and_no_color_are_heeded() {
        assert_eq!(
            detect("LANG=en_US.UTF-8 LC_ALL=zh_TW.utf8 NO_COLOR=1"),
            Capabilities {
                colours: Colours::None,
                ascii: false,
                language: Language::TraditionalChinese
            }
        );
    }

    #[test]
    fn the_language_list_comes_first_and_the_system_last() {
        let language = |variables| detect(variables).language;
        assert_eq!(
            language("LANGUAGE=fr:zh_TW:en LC_ALL=en_US.UTF-8"),
            Language::TraditionalChinese
        );
        assert_eq!(language("LANGUAGE=en_GB:zh LANG=zh_CN.UTF-8"), Language::English);
        assert_eq!(language("LANGUAGE=zh_CN LC_ALL=C"), Language::English);
        assert_eq!(language("system=zh-Hans-CN"), Language::SimplifiedChinese);
        assert_eq!(language("system=zh-Hans-CN LANG=en_US.UTF-8"), Language::English);
    }
}
