//! The test harness: a teacher and pupils who share a real [`Class`], with no network between them.

mod agreement;
mod answers;
mod editing;
mod following;
mod voting;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;

use super::class::OpenConnection;
use super::pupil::Pupil;
use super::register::Identity;
use super::{Class, ResultsFile, Teacher};
use crate::output::{Destination, Inputs};
use crate::text::Language;
use crate::tui::Program;
use crate::tui::app::tests::{after, lesson, quiz};
use crate::tui::app::{Effect, Key};
use crate::tui::ui::Invitation;
use crate::tui::ui::tests::text_in;

const LESSON: &str = "\
# Warm-up

How many, for k = 2?

- [ ] four
- [x] five
- [ ] =六, or \"so\"

<!-- pause -->

Fifteen cells.

# Poll

- [ ] easy
- [ ] hard

# Last

- [x] yes
- [ ] no
";

struct Visitor {
    pupil: Pupil,
    _connection: OpenConnection,
}

struct Room {
    class: Arc<Class>,
    teacher: Teacher,
    pupils: Vec<Visitor>,
    folder: tempfile::TempDir,
}

impl Room {
    /// Creates a class with a pupil for each of `names`. The teacher closes the card that says how
    /// to join, and then presses `keys`.
    fn new(names: &[&str], keys: &str) -> Self {
        Self::with_lesson(LESSON, names, keys)
    }

    fn with_lesson(text: &str, names: &[&str], keys: &str) -> Self {
        let mut app = after("--seed 3", "");
        app.reload_lesson(Ok(crate::cli::parse_lesson(text)));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("day.csv");
        let destination = Destination::new(&path, false, &Inputs::new([])).unwrap();
        let file = ResultsFile::begin(&path, &destination).unwrap();
        let class = Class::new(app.clone(), Some(file));
        let invitation = Invitation {
            commands: vec!["ssh -p 2222 NAME@192.168.100.20".to_owned()],
            password: "123-456-789".to_owned(),
            fingerprint: format!("SHA256:{}", "x".repeat(43)),
            older_fingerprint: format!("SHA256:{}", "y".repeat(43)),
            is_only_local: true,
        };
        let teacher = Teacher::new(app, Arc::clone(&class), Arc::new(invitation));
        let mut room = Self { class, teacher, pupils: Vec::new(), folder };
        names.iter().for_each(|name| room.join(name));
        room.teach(&format!(" {keys}"));
        room
    }

    fn join(&mut self, name: &str) {
        let who = Identity { name: name.to_owned(), address: [127, 0, 0, 1].into() };
        let _connection = self.class.admit(who, None, mpsc::channel().0).unwrap();
        let pupil = Pupil::new(Arc::clone(&self.class), _connection.visit, mpsc::channel().1);
        self.pupils.push(Visitor { pupil, _connection });
        self.exchange();
    }

    fn exchange(&mut self) {
        self.teacher.exchange();
        self.pupils.iter_mut().for_each(|visitor| visitor.pupil.exchange());
        self.teacher.exchange();
    }

    fn teach(&mut self, keys: &str) -> String {
        press(&mut self.teacher, keys);
        self.exchange();
        screen(&self.teacher)
    }

    /// What the teacher sees after saving the lesson as `text`.
    fn save(&mut self, text: &str) -> String {
        self.teacher.app.reload_lesson(Ok(crate::cli::parse_lesson(text)));
        self.teach("")
    }

    /// What the pupil at `index` sees after pressing `keys`.
    fn pupil(&mut self, index: usize, keys: &str) -> String {
        press(&mut self.pupils[index].pupil, keys);
        self.exchange();
        screen(&self.pupils[index].pupil)
    }

    fn results(&self) -> PathBuf {
        self.folder.path().join("day.csv")
    }

    /// The rows of the results, without their times.
    fn rows(&self) -> Vec<String> {
        let text = std::fs::read_to_string(self.results()).unwrap();
        text.lines().skip(1).map(|row| row.split_once(',').unwrap().1.to_owned()).collect()
    }

    fn summary(&self) -> String {
        self.class.summary(Language::English).unwrap_or_default()
    }
}

fn press(program: &mut dyn Program, keys: &str) {
    keys.chars().for_each(|character| _ = program.press(Key::typed(character)));
}

fn picture(program: &dyn Program) -> Buffer {
    let size = program.app().size();
    let mut terminal = Terminal::new(TestBackend::new(size.width, size.height)).unwrap();
    terminal.draw(|frame| program.render(frame)).unwrap().buffer.clone()
}

fn screen(program: &dyn Program) -> String {
    let buffer = picture(program);
    text_in(&buffer, buffer.area)
}

#[track_caller]
fn assert_shows(screen: &str, parts: &[&str]) {
    for part in parts {
        assert!(screen.contains(part), "{part:?} is not in:\n{screen}");
    }
}

#[track_caller]
fn assert_hides(screen: &str, parts: &[&str]) {
    for part in parts {
        assert!(!screen.contains(part), "{part:?} is in:\n{screen}");
    }
}
