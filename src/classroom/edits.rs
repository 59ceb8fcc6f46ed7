//! Finds a lesson's questions again after its file has been saved.
//!
//! A question keeps its identity, and so its votes, when it is moved or retitled, when typos are
//! fixed, and when text or choices are added or removed. It becomes a new question when a number, a
//! formula, its board or a whole paragraph is replaced, because the pupils voted on something else.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::lesson::{self, Page, StyledText, TextStyle};
use crate::text::{Language, pattern};
use crate::tui::app::asking::QuestionPlace;

/// A passage or a choice counts as the same if at most this fraction of it has been retyped.
const MAX_RETYPED_OF_PASSAGE: f64 = 0.4;
const MAX_RETYPED_OF_CHOICE: f64 = 0.25;
/// Comparison takes quadratic time, so only this many characters of a text are compared.
const MAX_COMPARED: usize = 400;

/// One question as it is written in one version of the lesson file.
#[derive(Clone, Debug)]
pub struct Wording {
    page: usize,
    index: usize,
    content: Content,
    /// How many twins, or questions with identical content, come before this one and after it.
    twins_around: [usize; 2],
    /// The titles of the pages before and after this question's page.
    neighbours: [String; 2],
}

/// Everything that a pupil sees of a question.
#[derive(Clone, Debug, PartialEq)]
struct Content {
    title: String,
    /// The blocks that lead to the choices, and the caption.
    passages: Vec<String>,
    /// The numbers and formulas in the passages, and a description of the board.
    facts: Vec<String>,
    choices: Vec<Choice>,
}

/// One choice of a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub words: String,
    pub is_right: bool,
}

impl Wording {
    /// Every question of `course`.
    pub fn all(course: &lesson::Course) -> Vec<Self> {
        let pages = course.pages(Language::default());
        let title_of =
            |page: usize| pages.get(page).map(|page| page.title.clone()).unwrap_or_default();
        let mut all: Vec<Self> = Vec::new();
        for (page, shown) in pages.iter().enumerate() {
            for index in 0..shown.questions.len() {
                let content = Content::of(shown, index);
                let mut before = 0;
                for twin in all.iter_mut().filter(|other| other.content == content) {
                    twin.twins_around[1] += 1;
                    before += 1;
                }
                let neighbours = [page.wrapping_sub(1), page + 1].map(title_of);
                all.push(Self { page, index, content, twins_around: [before, 0], neighbours });
            }
        }
        all
    }

    /// Where the question is asked.
    pub fn place(&self) -> QuestionPlace {
        QuestionPlace::InLesson { page: self.page, index: self.index }
    }

    /// The question's choices, in order.
    pub fn choices(&self) -> &[Choice] {
        &self.content.choices
    }

    /// Returns the question in `new` that this one was edited into. `old` holds all the questions
    /// from before the edit, since one of those may match a candidate better.
    pub fn successor<'a>(&self, old: &[Self], new: &[&'a Self]) -> Option<&'a Self> {
        let has_better_claim = |rival: &Self, next: &Self| {
            rival.closeness_to(next) > self.closeness_to(next) && rival.may_become(next)
        };
        let candidates = new.iter().copied().filter(|next| self.may_become(next));
        candidates
            .filter(|next| !old.iter().any(|rival| has_better_claim(rival, next)))
            .max_by_key(|next| self.closeness_to(next))
    }

    /// Returns the question in `new` that is an unchanged copy of this one, if there is one.
    pub fn unchanged_in<'a>(&self, new: &[&'a Self]) -> Option<&'a Self> {
        let same = new.iter().copied().filter(|next| self.is_twin_of(next));
        same.max_by_key(|next| self.closeness_to(next))
    }

    /// Whether pupils could not tell this question from `other`.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.content == other.content
    }

    /// Whether no other question in this version of the file has the same content.
    pub fn is_unique(&self) -> bool {
        self.twins_around == [0, 0]
    }

    /// Returns, for each choice of `next`, its index in this wording, or `None` for a new choice.
    pub fn choices_kept_in(&self, next: &Self) -> Vec<Option<usize>> {
        let mut kept = vec![None; next.choices().len()];
        let is_mended = |old: &str, new: &str| {
            one_extends_other(&numbers(old), &numbers(new), str::eq)
                && is_alike(old, new, MAX_RETYPED_OF_CHOICE)
        };
        for is_match in [<str as PartialEq>::eq, is_mended] {
            for (index, new) in next.choices().iter().enumerate() {
                let mut free = (0..self.choices().len()).filter(|&old| !kept.contains(&Some(old)));
                let found = free.find(|&old| is_match(&self.choices()[old].words, &new.words));
                kept[index] = kept[index].or(found);
            }
        }
        kept
    }

    /// Whether an ordinary edit could have turned this question into `next`.
    fn may_become(&self, next: &Self) -> bool {
        let (old, new) = (&self.content, &next.content);
        if !one_extends_other(&old.facts, &new.facts, str::eq) {
            return false;
        }
        let pairs = self.choices_kept_in(next).into_iter().zip(&new.choices);
        let keeps_mark: Vec<_> = pairs
            .filter_map(|(was, now)| Some(old.choices[was?].is_right == now.is_right))
            .collect();
        // If both the text and the answer change, the question is new: "Is it slow?", "Is it fast?"
        let is_reversed = keeps_mark.contains(&false) && old.passages != new.passages;
        // If a question has no text, only its title distinguishes it from other questions.
        let has_words = !old.passages.is_empty() && !new.passages.is_empty();
        let has_same_title = numbers(&old.title) == numbers(&new.title)
            && is_alike(&old.title, &new.title, MAX_RETYPED_OF_PASSAGE);
        2 * keeps_mark.len() >= old.choices.len()
            && (has_words || has_same_title)
            && !is_reversed
            && one_extends_other(&old.passages, &new.passages, |old, new| {
                is_alike(old, new, MAX_RETYPED_OF_PASSAGE)
            })
    }

    /// Returns a sort key: the greater it is, the likelier that this question has become `next`.
    fn closeness_to(&self, next: &Self) -> impl Ord + use<> {
        let (old, new) = (&self.content, &next.content);
        let is_same_twin = old == new && self.twins_around == next.twins_around;
        let passages = old.passages.iter().filter(|words| new.passages.contains(words)).count();
        let neighbours = self.neighbours.iter().zip(&next.neighbours).filter(|(a, b)| a == b);
        let distance = [self.page.abs_diff(next.page), self.index.abs_diff(next.index)];
        (
            is_same_twin,
            old == new,
            old.title == new.title,
            passages,
            neighbours.count(),
            Reverse(distance),
        )
    }
}

impl Content {
    fn of(page: &Page, index: usize) -> Self {
        let click = &page.clicks[page.last_click_asking(index)];
        let mut lead = lesson::lead_of_question(&page.blocks, index).to_vec();
        let mut passages: Vec<Vec<StyledText>> = lead
            .iter_mut()
            .map(|block| block.all_words().map(|run| run.clone()).collect())
            .collect();
        passages.extend(click.caption.clone());
        // A title counts as part of the question's text only if it is itself a question.
        if page.title.contains(['?', '？']) {
            passages.insert(0, vec![StyledText::plain(&page.title)]);
        }
        let mut facts = Vec::new();
        for StyledText { text, style, .. } in passages.iter().flatten() {
            facts.extend(numbers(text));
            facts.extend((*style == TextStyle::Maths).then(|| text.clone()));
        }
        let lesson::LessonScene { setup, figure, .. } = &*click.scene;
        let picture = (setup.board, setup.step, setup.line, setup.slip, &setup.points, figure);
        facts.extend(click.scene.has_picture().then(|| format!("{picture:?} {}", click.advance)));
        let blocks = page.blocks.iter().filter(|block| block.question() == Some(index));
        let choice = |(number, block): (usize, &lesson::Block)| Choice {
            words: lesson::plain(&block.words),
            is_right: page.questions[index].is_right(number),
        };
        Self {
            title: page.title.clone(),
            passages: passages.iter().map(|words| lesson::plain(words)).collect(),
            facts,
            choices: blocks.enumerate().map(choice).collect(),
        }
    }
}

/// Whether the longer list has a match for each item of the shorter one, in the same order.
fn one_extends_other(one: &[String], other: &[String], is_match: fn(&str, &str) -> bool) -> bool {
    let (shorter, longer) = if one.len() <= other.len() { (one, other) } else { (other, one) };
    let mut rest = longer.iter();
    shorter.iter().all(|item| rest.any(|candidate| is_match(item, candidate)))
}

/// Whether one text contains the other, or at most `max_share` of it has been retyped. Texts with
/// different numbers of negations, such as "not", are never alike.
fn is_alike(one: &str, other: &str, max_share: f64) -> bool {
    static NEGATION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:not|no|never|cannot)\b|n['’]t\b|[不没沒非无無]"));
    let [one, other]: [String; 2] =
        [one, other].map(|text| text.to_lowercase().chars().take(MAX_COMPARED).collect());
    let length = one.chars().count().max(other.chars().count());
    let is_extended = one.contains(&other) || other.contains(&one);
    NEGATION.find_iter(&one).count() == NEGATION.find_iter(&other).count()
        && (is_extended || strsim::osa_distance(&one, &other) as f64 <= max_share * length as f64)
}

/// Returns the numbers in `text`, in digits or words, except "one", which is often just a pronoun.
fn numbers(text: &str) -> Vec<String> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let words = "zero|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|sixteen";
        pattern(&format!(r"[0-9０-９]+|\b(?:{words})\b|[零二两兩三四五六七八九十]+"))
    });
    NUMBER.find_iter(&text.to_lowercase()).map(|found| found.as_str().to_owned()).collect()
}
