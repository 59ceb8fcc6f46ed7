//! `tromino serve`: the teacher's screen, with an SSH server for the class.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::explore::Explore;
use super::reopening::{path_argument, reopening_command, with_file};
use super::streams::{tell, write_out};
use super::teach::turn_to;
use super::{full_screen, lesson_file};
use crate::classroom::{Class, ResultsFile, Server, ServerOptions, Teacher, random_password};
use crate::judge::build::shell_words;
use crate::output::{Destination, Inputs, unused_sibling};
use crate::text::notation::printable_path;
use crate::text::{Language, Phrase, Term};
use crate::tui::Hooks;
use crate::tui::app::{Activity, App, Mode};
use crate::tui::terminal::{self, Capabilities, Pace, TerminalOptions, session};
use crate::tui::ui::Invitation;

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2222);

const PASSWORD_VARIABLE: &str = "TROMINO_PASSWORD";

const AFTER_HELP: &str = "\
The explorer's options work here too, such as -k, --lang and --clicker; `tromino help` lists them.

Examples:
  tromino serve --listen 0.0.0.0                              the explorer, for the room
  tromino serve mine.md --listen 0.0.0.0 --results today.csv  your lesson, and keep the votes";

#[derive(Args, Debug)]
#[command(after_help = AFTER_HELP)]
pub struct Serve {
    /// Start in this lesson, which is a Markdown file [default: in the explorer]
    lesson: Option<PathBuf>,

    /// Start at this page of LESSON, or of the built-in lesson if none is named
    #[arg(long, value_name = "N", help_heading = "Class")]
    page: Option<usize>,

    /// Write each join and vote to this file, with the pupil's user name
    #[arg(long, value_name = "FILE.csv", help_heading = "Class")]
    results: Option<PathBuf>,

    /// Let --results replace a file
    #[arg(long, requires = "results", help_heading = "Class")]
    force: bool,

    /// An address, a port or both; 0.0.0.0 opens the class to the room
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = DEFAULT_ADDRESS, value_parser = read_address, help_heading = "Class")]
    listen: SocketAddr,

    /// What pupils must type [default: a random one]
    #[arg(long, env = PASSWORD_VARIABLE, hide_env_values = true, value_parser = read_password, help_heading = "Class")]
    password: Option<String>,

    /// The server's private key, which is made if it is not there [default: in your data folder]
    #[arg(long, value_name = "FILE", help_heading = "Class")]
    host_key: Option<PathBuf>,

    #[command(flatten)]
    explore: Explore,
}

impl Serve {
    fn app(&self, suggested: Capabilities) -> Result<App> {
        let mut app = self.explore.app(suggested)?;
        if self.lesson.is_some() || self.page.is_some() {
            app.shared.lesson_source =
                lesson_file::lesson_source(self.lesson.as_deref(), app.settings.language)?;
            app.open(Activity::Lesson)?;
        }
        if let (Mode::Lesson(lesson), Some(page)) = (&mut app.shared.mode, self.page) {
            turn_to(lesson, page)?;
        }
        Ok(app)
    }

    /// Serves until the teacher quits or, if there is no terminal, until a signal arrives.
    pub fn run(&self, suggested: Capabilities) -> Result<()> {
        let app = self.app(suggested)?;
        let language = app.settings.language;
        // With no terminal there is no teacher, and each visitor explores alone.
        if !io::stdout().is_terminal() || !io::stdin().is_terminal() {
            let server = self.bind(language, tell)?;
            let announcement = self.announcement(&server.invitation, language);
            let class = Class::new(app, self.open_results()?);
            server.run_until_stopped(Arc::clone(&class), || write_out(&announcement))?;
            return ensure_results_are_whole(&class, language);
        }
        terminal::ensure_usable(false)?;
        let server = self.bind(language, |_| {})?;
        let class = Class::new(app.clone(), self.open_results()?);
        let mut teacher = Teacher::new(app, Arc::clone(&class), Arc::clone(&server.invitation));
        server.start(Arc::clone(&class))?;
        let at_signal = Arc::clone(&class);
        session::before_fatal_signal(move || at_signal.end());
        // Ctrl-Z is disabled, because suspending this process would freeze the whole class.
        let options = TerminalOptions { suspend: None, ..self.explore.screen.terminal() };
        let outcome =
            full_screen::show(&mut teacher, self.lesson.as_deref(), options, Hooks::new());
        class.end();
        outcome?;
        let app = teacher.app;
        let summary = class.summary(app.settings.language).unwrap_or_default();
        write_out(&format!("{summary}{}\n", self.restarting_command(app, suggested)?))?;
        ensure_results_are_whole(&class, language)
    }

    fn bind(&self, language: Language, log: fn(&str)) -> Result<Server> {
        Server::bind(ServerOptions {
            address: self.listen,
            password: self.password.clone().map_or_else(random_password, Ok)?,
            host_key: self.host_key.as_deref(),
            is_paced: self.explore.screen.link.pace != Pace::Off,
            keeps_names: self.results.is_some(),
            language,
            log,
        })
    }

    /// Creates the `--results` file. Call this after everything else that can fail, so that a
    /// failed start replaces no file.
    fn open_results(&self) -> Result<Option<ResultsFile>> {
        let open = |path: &Path| {
            let is_csv = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
            ensure!(is_csv, "the name must end in .csv");
            let inputs =
                Inputs::new(self.lesson.as_deref().into_iter().chain(self.host_key.as_deref()));
            Ok(ResultsFile::begin(path, &Destination::new(path, self.force, &inputs)?)?)
        };
        let context = |path: &Path| format!("--results {}", printable_path(path));
        self.results.as_deref().map(|path| open(path).with_context(|| context(path))).transpose()
    }

    /// Builds the command that restarts the server at the teacher's place in the lesson or
    /// explorer.
    fn restarting_command(&self, mut app: App, suggested: Capabilities) -> Result<String> {
        if !matches!(app.shared.mode, Mode::Lesson(_)) {
            app.leave();
            if self.lesson.is_some() {
                app.open(Activity::Lesson)?;
            }
        }
        let line = reopening_command(&app, &self.explore.screen, None, suggested);
        let mut line = line.context("a class has no checked board")?;
        line.command = with_file("tromino serve", self.lesson.as_deref());
        let listen = (self.listen != DEFAULT_ADDRESS).then(|| self.listen.to_string());
        line.value("--listen", listen.map(|address| shell_words(&[address])));
        // Leave out a password that came from the environment: it will be read from there again,
        // and should not be shown.
        if let Some(password) = &self.password
            && std::env::var(PASSWORD_VARIABLE).as_ref() != Ok(password)
        {
            line.flag(&shell_words(&[format!("--password={password}")]), true);
        }
        line.value("--host-key", self.host_key.as_deref().map(path_argument));
        let next_results = self.results.as_deref().map(unused_sibling);
        line.value("--results", next_results.as_deref().map(path_argument));
        Ok(line.to_string())
    }

    /// Returns the joining instructions for a server that has no terminal. A password that the user
    /// chose is left out, since this text may end up in a log.
    fn announcement(&self, invitation: &Invitation, language: Language) -> String {
        let password = format!("{} {}", language.term(Term::Password), invitation.password);
        let mut lines = vec![language.term(Term::JoinByName)];
        lines.extend(invitation.commands.iter().map(String::as_str));
        lines.extend(self.password.is_none().then_some(password.as_str()));
        lines.extend(invitation.is_only_local.then_some(language.term(Term::OnlyThisMachine)));
        lines.push(language.term(Term::Fingerprint));
        lines.push(&invitation.fingerprint);
        lines.push(&invitation.older_fingerprint);
        lines.join("\n") + "\n"
    }
}

/// Fails if any results could not be saved. If they went to a file other than the one that
/// `--results` named, tells the user which.
fn ensure_results_are_whole(class: &Class, language: Language) -> Result<()> {
    match class.results_warning() {
        Some(problem @ Phrase::ResultsAreNotSaved { .. }) => bail!(language.say(&problem)),
        warning => warning.iter().for_each(|warning| tell(&language.say(warning))),
    }
    Ok(())
}

/// Hides the explorer's options in the help of `serve`, which points to them instead.
pub fn with_own_options_only(serve: clap::Command) -> clap::Command {
    serve.mut_args(|option| {
        let is_explorers = option.get_help_heading().is_some_and(|heading| heading != "Class");
        option.hide(is_explorers)
    })
}

/// Reads `--listen`, where the IP address or the port may be left out.
fn read_address(text: &str) -> Result<SocketAddr> {
    let text = text.replace("localhost", "127.0.0.1");
    let with_default_port =
        || text.parse().map(|ip| SocketAddr::new(ip, DEFAULT_ADDRESS.port())).ok();
    let with_default_ip =
        || text.parse().map(|port| SocketAddr::new(DEFAULT_ADDRESS.ip(), port)).ok();
    let address = text.parse().ok().or_else(with_default_port).or_else(with_default_ip);
    address.context("give an IP address, a port or both, as in 0.0.0.0, 2200 or [::]:2200")
}

fn read_password(text: &str) -> Result<String> {
    let can_be_typed = !text.is_empty() && !text.contains(char::is_control);
    ensure!(can_be_typed, "a password must have some characters, and no control characters");
    Ok(text.to_owned())
}
