//! Where the lesson comes from.

use std::sync::Arc;

use super::course::Course;

/// Reading a lesson takes the command line's parser, so whoever starts the program supplies it.
#[derive(Clone, Debug)]
pub enum LessonSource {
    /// Our own lesson, which is read only when it is first wanted.
    BuiltIn(fn() -> Arc<Course>),
    /// The last good version of a teacher's file, and what is wrong with the file now, if anything.
    File { course: Arc<Course>, problem: Option<String> },
}

impl LessonSource {
    pub fn course(&self) -> Arc<Course> {
        match self {
            Self::BuiltIn(read) => read(),
            Self::File { course, .. } => Arc::clone(course),
        }
    }

    pub fn problem(&self) -> Option<&str> {
        match self {
            Self::BuiltIn(_) => None,
            Self::File { problem, .. } => problem.as_deref(),
        }
    }
}
