//! A multiple-choice question as it stands on the screen, in a lesson or in the quiz.

/// Which choices are right, which one has been chosen, and whether the answer is out. The words of
/// the choices belong to the lesson or the quiz.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MultipleChoice {
    is_right: Vec<bool>,
    pub chosen: Option<usize>,
    pub is_revealed: bool,
}

/// How a choice is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceMark {
    None,
    /// It has been chosen, and nothing is said about whether it is right.
    Chosen,
    Right,
    /// It has been chosen, and is wrong.
    Wrong,
}

impl MultipleChoice {
    /// Each choice has a digit for its key.
    pub const MAX_CHOICES: usize = 9;

    /// An open question, with a choice for each of `is_right`.
    pub fn new(is_right: Vec<bool>) -> Self {
        Self { is_right, chosen: None, is_revealed: false }
    }

    /// Adds a choice, and returns its index.
    pub fn add_choice(&mut self, is_right: bool) -> usize {
        self.is_right.push(is_right);
        self.is_right.len() - 1
    }

    /// How many choices there are.
    pub fn choice_count(&self) -> usize {
        self.is_right.len()
    }

    /// Whether it asks for an opinion, so that no choice is right or wrong.
    pub fn is_poll(&self) -> bool {
        !self.is_right.contains(&true)
    }

    /// The mark of the choice at `index`. It gives nothing away until the answer is revealed.
    pub fn mark(&self, index: usize) -> ChoiceMark {
        let is_chosen = self.chosen == Some(index);
        match (self.is_revealed && !self.is_poll(), is_chosen) {
            (true, _) if self.is_right[index] => ChoiceMark::Right,
            (true, true) => ChoiceMark::Wrong,
            (false, true) => ChoiceMark::Chosen,
            (_, false) => ChoiceMark::None,
        }
    }
}
