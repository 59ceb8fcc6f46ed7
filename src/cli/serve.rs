//! `tromino serve`: the teacher's screen, with an SSH server for the class.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;

use super::explore::Explore;
use super::full_screen::FullScreen;
use super::lesson_file;
use super::options::ScreenOptions;
use super::streams::{tell, write_out};
use crate::classroom::{Class, Server, ServerOptions, TeacherHandle, random_password};
use crate::text::{Language, Term};
use crate::tui::app::{Activity, App, ClassRole, Invitation};
use crate::tui::terminal::{Capabilities, Pace, TerminalOptions, session};

const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 2222);

#[derive(Args, Debug)]
pub struct Serve {
    /// Start in this lesson, which is a Markdown file [default: in the explorer]
    lesson: Option<PathBuf>,

    /// An address, a port or both; 0.0.0.0 opens the class to the room
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = DEFAULT_ADDRESS, value_parser = read_address, help_heading = "Server")]
    listen: SocketAddr,

    /// What pupils must type [default: a random one]
    #[arg(long, env = "TROMINO_PASSWORD", hide_env_values = true, value_parser = read_password, help_heading = "Server")]
    password: Option<String>,

    /// The server's private key, which is made if it is not there [default: in your data folder]
    #[arg(long, value_name = "FILE", help_heading = "Server")]
    host_key: Option<PathBuf>,

    #[command(flatten)]
    explore: Explore,
}

impl FullScreen for Serve {
    fn app(&self, suggested: Capabilities) -> Result<App> {
        let mut app = self.explore.app(suggested)?;
        if self.lesson.is_some() {
            app.shared.lesson_source =
                lesson_file::lesson_source(self.lesson_file(), app.settings.language)?;
            app.open(Activity::Lesson)?;
        }
        Ok(app)
    }

    fn screen_options(&self) -> &ScreenOptions {
        &self.explore.screen
    }

    fn lesson_file(&self) -> Option<&Path> {
        self.lesson.as_deref()
    }

    fn run(&self) -> Result<()> {
        let suggested = Capabilities::detect();
        let mut app = self.app(suggested)?;
        // With no terminal there is no teacher, and each visitor explores alone.
        if !io::stdout().is_terminal() || !io::stdin().is_terminal() {
            let server = self.bind(tell)?;
            let announcement = self.announcement(&server.invitation, app.settings.language);
            return server.run_until_stopped(Class::new(app), || write_out(&announcement));
        }
        let server = self.bind(|_| {})?;
        app.role = Some(ClassRole::teacher(Arc::clone(&server.invitation)));
        let class = Class::new(app.clone());
        server.start(Arc::clone(&class))?;
        let at_signal = Arc::clone(&class);
        session::before_fatal_signal(move || at_signal.end());
        // Ctrl-Z is disabled, because suspending this process would freeze the whole class.
        let options = TerminalOptions { suspend: None, ..self.screen_options().terminal() };
        let outcome = self.run_with(
            app,
            suggested,
            options,
            Some(Box::new(TeacherHandle(Arc::clone(&class)))),
        );
        class.end();
        outcome
    }
}

impl Serve {
    fn bind(&self, log: fn(&str)) -> Result<Server> {
        Server::bind(ServerOptions {
            address: self.listen,
            password: self.password.clone().map_or_else(random_password, Ok)?,
            host_key: self.host_key.as_deref(),
            is_paced: self.explore.screen.link.pace != Pace::Off,
            log,
        })
    }

    /// How to join, for a server that has no terminal. A password that the user chose is left out,
    /// since this text may end up in a log.
    fn announcement(&self, invitation: &Invitation, language: Language) -> String {
        let mut lines = vec![language.term(Term::JoinWith).to_owned()];
        lines.extend(invitation.commands.iter().cloned());
        lines.extend(
            self.password
                .is_none()
                .then(|| format!("{} {}", language.term(Term::Password), invitation.password)),
        );
        lines.extend(
            invitation.is_only_local.then(|| language.term(Term::OnlyThisMachine).to_owned()),
        );
        lines.extend([language.term(Term::Fingerprint).to_owned(), invitation.fingerprint.clone()]);
        lines.join("\n") + "\n"
    }
}

/// Reads `--listen`, where the IP address or the port may be left out.
fn read_address(text: &str) -> Result<SocketAddr, String> {
    let text = text.replace("localhost", "127.0.0.1");
    let with_default_port =
        || text.parse().map(|ip| SocketAddr::new(ip, DEFAULT_ADDRESS.port())).ok();
    let with_default_ip =
        || text.parse().map(|port| SocketAddr::new(DEFAULT_ADDRESS.ip(), port)).ok();
    let address = text.parse().ok().or_else(with_default_port).or_else(with_default_ip);
    address.ok_or_else(|| {
        "give an IP address, a port or both, as in 0.0.0.0, 2200 or [::]:2200".to_owned()
    })
}

fn read_password(text: &str) -> Result<String, &'static str> {
    let can_be_typed = !text.is_empty() && !text.contains(char::is_control);
    can_be_typed
        .then(|| text.to_owned())
        .ok_or("a password must have some characters, and no control characters")
}
