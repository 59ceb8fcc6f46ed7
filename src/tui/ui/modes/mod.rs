//! A widget for each mode, and one for the help. Each fills the page between header and footer.

mod explorer;
mod help;
mod lesson;
mod puzzle;
mod quiz;
mod review;

pub use explorer::ExplorerPage;
pub use help::HelpPage;
pub use lesson::LessonPage;
pub use puzzle::PuzzlePage;
pub use quiz::QuizPage;
pub use review::ReviewPage;
