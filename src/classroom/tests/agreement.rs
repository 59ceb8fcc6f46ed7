//! A property test: whatever happens in a class, the screens, the summary and the results file
//! agree with a simple model of who pressed what, and no answer is revealed early.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::*;
use crate::board::tiling::tests::seeded;

const NAMES: [&str; 4] = ["ann", "bo", "me", "me"];
const FRUITS: [&str; 3] = ["apple", "kiwi", "plum"];

#[derive(Clone, Debug)]
enum Happening {
    Join(usize),
    Drop(usize),
    PupilKey(usize, char),
    Click(char),
    Save(Edit, usize),
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    MendWord,
    MoveAnswer,
    RotateChoices,
    MoveToFront,
    Insert,
    Delete,
}

fn happening() -> impl Strategy<Value = Happening> {
    use Edit::*;
    let key = |keys: &str| prop::sample::select(keys.chars().collect::<Vec<_>>());
    let edits = vec![MendWord, MoveAnswer, RotateChoices, MoveToFront, Insert, Delete];
    prop_oneof![
        2 => (0..NAMES.len()).prop_map(Happening::Join),
        1 => (0..9usize).prop_map(Happening::Drop),
        8 => (0..9usize, key("123123123nNpGF")).prop_map(|(who, key)| Happening::PupilKey(who, key)),
        5 => key("nnnnppNP").prop_map(Happening::Click),
        2 => (prop::sample::select(edits), 0..9usize).prop_map(|(edit, page)| Happening::Save(edit, page)),
    ]
}

/// A page with one question. Only its `tag` distinguishes it from the other pages.
#[derive(Clone)]
struct Page {
    tag: usize,
    has_typo: bool,
    choices: [&'static str; 3],
    right: &'static str,
}

impl Page {
    fn new(tag: usize) -> Self {
        Self { tag, has_typo: false, choices: FRUITS, right: FRUITS[tag % 3] }
    }

    fn text(&self) -> String {
        let Self { tag, has_typo, choices, right } = self;
        let item = |fruit| format!("- [{}] {fruit}\n", if fruit == *right { 'x' } else { ' ' });
        let word = if *has_typo { "Whihc" } else { "Which" };
        let items = choices.map(item).concat();
        format!("# Quiz\n\n{word} is <{tag}>?\n\n{items}\n<!-- pause -->\n\nSecret {tag}.\n\n")
    }
}

/// Who voted for what in one round.
type Votes = BTreeMap<usize, &'static str>;

#[derive(Default)]
struct History {
    rounds: Vec<Votes>,
    is_round_under_way: bool,
    /// How many rounds there were when the answer was first shown.
    rounds_before_answer: Option<usize>,
}

struct Model {
    room: Room,
    pages: Vec<Page>,
    deleted: Vec<Page>,
    /// `people` has each person's name, and `present` has the person for each of the room's pupils.
    people: Vec<&'static str>,
    present: Vec<usize>,
    histories: BTreeMap<usize, History>,
}

fn tag_on(screen: &str) -> usize {
    screen.split(['<', '>']).nth(1).unwrap().parse().unwrap()
}

impl Model {
    fn new() -> Self {
        let pages: Vec<_> = (10..13).map(Page::new).collect();
        let room = Room::with_lesson(&pages.iter().map(Page::text).collect::<String>(), &[], "t");
        let (deleted, people, present, histories) = Default::default();
        Self { room, pages, deleted, people, present, histories }
    }

    fn page(&self, tag: usize) -> &Page {
        self.pages.iter().chain(&self.deleted).find(|page| page.tag == tag).unwrap()
    }

    fn apply(&mut self, happening: Happening) {
        let count = self.present.len();
        match happening {
            Happening::Join(name) => self.join(NAMES[name]),
            Happening::Drop(_) | Happening::PupilKey(..) if count == 0 => {}
            Happening::Drop(index) => {
                self.room.pupils.remove(index % count);
                self.present.remove(index % count);
            }
            Happening::PupilKey(index, key) => self.press(index % count, key),
            Happening::Click(key) => self.click(key),
            Happening::Save(edit, index) => self.save(edit, index % self.pages.len()),
        }
    }

    fn join(&mut self, name: &'static str) {
        let known = self.people.iter().position(|&other| other == name && name != "me");
        if known.is_none_or(|person| !self.present.contains(&person)) {
            self.present.push(known.unwrap_or(self.people.len()));
            self.people.extend(known.is_none().then_some(name));
            self.room.join(name);
        }
    }

    fn press(&mut self, index: usize, key: char) {
        let (teachers, pupil_screen) = (self.room.teach(""), self.room.pupil(index, ""));
        let tag = tag_on(&teachers);
        let is_open = teachers.lines().next().unwrap().contains("voted");
        let is_for_another = tag_on(&pupil_screen) != tag && !pupil_screen.contains("Secret");
        if let Some(digit) = key.to_digit(10).filter(|_| is_open && !is_for_another) {
            let fruit = self.page(tag).choices[digit as usize - 1];
            let history = self.histories.entry(tag).or_default();
            if !std::mem::replace(&mut history.is_round_under_way, true) {
                history.rounds.push(Votes::new());
            }
            history.rounds.last_mut().unwrap().insert(self.present[index], fruit);
        }
        self.room.pupil(index, &key.to_string());
    }

    fn click(&mut self, key: char) {
        let before = self.room.teach("");
        let after = self.room.teach(&key.to_string());
        let history = self.histories.entry(tag_on(&after)).or_default();
        let is_open = |screen: &str| screen.lines().next().unwrap().contains("voted");
        history.is_round_under_way &= is_open(&after);
        if after.contains("Secret") && key == 'n' && tag_on(&before) == tag_on(&after) {
            assert!(history.rounds.is_empty() || !is_open(&before), "the bars come first");
            history.rounds_before_answer.get_or_insert(history.rounds.len());
        }
    }

    fn save(&mut self, edit: Edit, index: usize) {
        let new_tag = 10 + self.pages.len() + self.deleted.len();
        let is_last = self.pages.len() == 1;
        let page = &mut self.pages[index];
        match edit {
            Edit::MendWord => page.has_typo ^= true,
            Edit::MoveAnswer => page.right = page.choices[0],
            Edit::RotateChoices => page.choices.rotate_left(1),
            Edit::MoveToFront => self.pages[..=index].rotate_right(1),
            Edit::Insert => self.pages.insert(index, Page::new(new_tag)),
            Edit::Delete if is_last => {}
            Edit::Delete => self.deleted.push(self.pages.remove(index)),
        }
        let after = self.room.save(&self.pages.iter().map(Page::text).collect::<String>());
        self.histories.entry(tag_on(&after)).or_default().is_round_under_way &=
            !after.contains("Secret");
    }

    fn check_screens(&mut self) {
        let teachers = self.room.teach("");
        let pupils: Vec<_> =
            (0..self.present.len()).map(|index| self.room.pupil(index, "")).collect();
        for shown in pupils.iter().chain([&teachers]) {
            let tag = tag_on(shown);
            let history = self.histories.get(&tag);
            if history.is_none_or(|history| history.rounds_before_answer.is_none()) {
                assert_hides(shown, &["Secret", "got it right", "Your score"]);
            }
            let is_bar = |row: &&str| row.contains(['━', '·']) && !row.contains("page");
            let bars =
                shown.lines().filter(is_bar).map(|row| row.split_whitespace().last().unwrap());
            let bars: Vec<usize> = bars.map(|count| count.parse().unwrap()).collect();
            let rounds = history.map_or(&[][..], |history| &history.rounds);
            if !bars.is_empty() || (shown.contains("Secret") && !rounds.is_empty()) {
                // An earlier round's bar is drawn with another character, so `is_bar` matches it
                // only if it is empty.
                let of_fruit = |fruit| {
                    let count = move |votes: &Votes| {
                        votes.values().filter(|&&voted| voted == fruit).count()
                    };
                    let earlier = rounds.iter().rev().nth(1).map(count).filter(|&count| count == 0);
                    earlier.into_iter().chain(rounds.last().map(count))
                };
                let expected: Vec<_> =
                    self.page(tag).choices.into_iter().flat_map(of_fruit).collect();
                assert_eq!(bars, expected, "{shown}");
            }
        }
        for (shown, &person) in pupils.iter().zip(&self.present) {
            if shown.contains("Your score") {
                assert_shows(shown, &[&format!("is {}.", self.score(person))]);
            }
        }
    }

    fn score(&self, person: usize) -> String {
        let is_right = |(&tag, history): (&usize, &History)| {
            let before = history.rounds[..history.rounds_before_answer?].iter().rev();
            let fruit = before.chain(&history.rounds).find_map(|votes| votes.get(&person))?;
            Some(*fruit == self.page(tag).right)
        };
        let marks: Vec<_> = self.histories.iter().filter_map(is_right).collect();
        format!("{}/{}", marks.iter().filter(|&&is_right| is_right).count(), marks.len())
    }

    fn check_records(&self) {
        let (mut votes, mut counts) = (BTreeMap::new(), BTreeSet::new());
        for (&tag, history) in &self.histories {
            for (round, cast) in (1..).zip(&history.rounds) {
                for (person, &fruit) in cast {
                    let right = if fruit == self.page(tag).right { "yes" } else { "no" };
                    let key = format!("{tag} {round} {} {}", person + 1, self.people[*person]);
                    votes.insert(key, format!("{fruit} {right}"));
                }
                for fruit in FRUITS {
                    let count = cast.values().filter(|&&voted| voted == fruit).count();
                    let mark = if fruit == self.page(tag).right { 'x' } else { ' ' };
                    counts.insert(format!("{tag} {round} {count}  [{mark}] {fruit}"));
                }
            }
        }
        let rows = self.room.rows();
        let in_file = rows.iter().filter(|row| row.starts_with("vote")).map(|row| {
            let [_, pupil, name, question, round, fruit, right] =
                row.split(',').collect::<Vec<_>>().try_into().unwrap();
            (format!("{} {round} {pupil} {name}", tag_on(question)), format!("{fruit} {right}"))
        });
        assert_eq!(in_file.collect::<BTreeMap<_, _>>(), votes);
        let summary = self.room.summary();
        let in_summary = summary.trim_end().split("\n\n").skip(1).flat_map(|part| {
            let round =
                part.split_once("(round ").map_or("1", |(_, rest)| rest.split(')').next().unwrap());
            let choices = part.lines().filter(|line| line.contains("  ["));
            choices.map(move |line| format!("{} {round} {}", tag_on(part), line.trim_start()))
        });
        assert_eq!(in_summary.collect::<BTreeSet<_>>(), counts);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_account_of_the_votes_agrees(happenings in prop::collection::vec(happening(), 60)) {
        let mut model = Model::new();
        for happening in happenings {
            model.apply(happening);
            model.check_screens();
            model.check_records();
        }
    }
}
