//! Reads the pupil's name that a course site puts before each file, and gives the pupil a folder.
//!
//! | site | a file `main.c` becomes |
//! |---|---|
//! | Moodle | `Ann Lee_123_assignsubmission_file_main.c`, or lies in a folder of that name |
//! | Blackboard | `Lab 2_alee_attempt_2026-10-01-12-00-00_main.c` |
//! | Canvas | `leeann_123_4567_main.c`, or `anon_a1B2c_4567_main.c`; `main-1.c` if the name was used before |
//! | a Canvas quiz | `lee_ann123_question_77_4567_main.c` |
//!
//! Pupils' own file names can look like Canvas's, as `cs_1_101_ann.c` does, so a name in Canvas's
//! format needs more evidence.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::listing::{Content, ListedFile, Pupil};
use super::project::{self, Project};
use super::source::SourceFile;
use crate::text::pattern;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<pupil>(?<name>.+?)(?:_\d+)?)_assignsubmission_[a-z]+_?(?<own>.*)$")
});
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<pupil>.+)_attempt_(?<time>\d{4}(?:-\d\d){5})_?(?<own>.*)$"));
static CANVAS: LazyLock<Regex> = LazyLock::new(|| canvas_pattern(".+?"));
/// Canvas's pattern for a pupil whose name ends in a number, such as `group_1`.
static CANVAS_WITH_NUMBER: LazyLock<Regex> = LazyLock::new(|| canvas_pattern(r".+?_\d+"));
/// Canvas adds this to a file's name when the pupil has used the name before.
static REPEAT_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-\d+(\.\w+)$"));

/// Builds the regex for Canvas's file names. `name` is the pattern for the pupil's name.
fn canvas_pattern(name: &str) -> Regex {
    let anonymous = r"(?:LATE_)?(?<anonymous>anon_[A-Za-z0-9]{5})";
    let user = r"(?:_(?i:late))?_(?<user>[1-9]\d*)|(?<quiz_user>[1-9]\d*)_question_\d+";
    let file = r"(?:question_\d+_)?(?<file>[1-9]\d{0,17})_(?<own>.+)";
    pattern(&format!(r"^(?:{anonymous}|(?<name>{name})(?:{user}))_(?:{file}|(?:text|link)\.html)$"))
}

/// Moves each pupil's `entries` to a folder for that pupil, and restores the original file names.
pub fn by_pupil(entries: Vec<ListedFile>) -> Vec<ListedFile> {
    let (mut uploads, others): (Vec<_>, Vec<_>) =
        entries.into_iter().map(Upload::of).partition_result();
    let mut sorted: Vec<_> = others.into_iter().map(|entry| *entry).collect();
    reread_names_that_end_in_numbers(&mut uploads);
    let mut folders: BTreeMap<PathBuf, BTreeMap<String, Vec<Upload>>> = BTreeMap::new();
    for upload in uploads {
        let pupils = folders.entry(upload.folder.clone()).or_default();
        pupils.entry(upload.name.pupil.clone()).or_default().push(upload);
    }
    for pupils in folders.into_values() {
        let pupils: Vec<_> = pupils.into_values().map(PupilUploads::new).collect();
        let is_from_canvas = is_from_canvas(&pupils);
        let assignment = assignment_of(&pupils);
        let names: Vec<_> =
            pupils.iter().map(|pupil| pupil.uploads[0].name.shown.clone()).collect();
        for pupil in pupils {
            let UploadName { pupil: with_number, shown, .. } = &pupil.uploads[0].name;
            // Pupils with the same name keep the site's number, so that their marks are not
            // confused.
            let has_namesake = names.iter().filter(|&name| name == shown).count() > 1;
            let name = if has_namesake { with_number } else { shown };
            let name = name.strip_prefix(&assignment).unwrap_or(name).to_owned();
            let is_sure =
                pupil.canvas_name().is_none() || is_from_canvas || pupil.has_one_project();
            if is_sure {
                sorted.extend(pupil.into_folder(&name));
            } else {
                sorted.extend(pupil.uploads.into_iter().map(|upload| upload.entry));
            }
        }
    }
    sorted.sort_by(|one, other| one.path.cmp(&other.path));
    sorted
}

/// Parses Canvas names again where a pupil's name ends in a number, as in `group_1_11_900_main.c`.
/// The sign is that two files seem to share a number, which Canvas never allows, or that two pupils
/// seem to share a name.
fn reread_names_that_end_in_numbers(uploads: &mut [Upload]) {
    let clashes = |one: &Upload, other: &Upload| {
        one.full_name != other.full_name
            && one.name.shown == other.name.shown
            && (one.file_number() == other.file_number() || one.name.pupil != other.name.pupil)
    };
    let from_canvas = || uploads.iter().filter(|upload| upload.file_number().is_some());
    let clashing = from_canvas().filter(|one| from_canvas().any(|other| clashes(one, other)));
    let names: HashSet<_> = clashing.map(|upload| upload.name.shown.clone()).collect();
    for upload in uploads.iter_mut().filter(|upload| names.contains(&upload.name.shown)) {
        if let Some(name) = UploadName::parse(&upload.full_name, &CANVAS_WITH_NUMBER) {
            upload.name = name;
        }
    }
}

/// Returns the assignment name that Blackboard has put before every user name, such as `Lab 2_`.
fn assignment_of(pupils: &[PupilUploads]) -> String {
    let names = pupils.iter().map(|pupil| &pupil.uploads[0].name);
    let names: Vec<_> =
        names.filter(|name| matches!(name.site, CourseSite::Blackboard { .. })).collect();
    let first = names.first().map_or("", |name| &name.shown);
    let mut beginnings = first.rmatch_indices('_').map(|(index, _)| &first[..=index]);
    let shared = beginnings.find(|start| names.iter().all(|name| name.shown.starts_with(start)));
    shared.unwrap_or_default().to_owned()
}

/// Whether the last part of `path` has the form that a site gives to names.
pub fn looks_like_site_name(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| UploadName::parse(&name.to_string_lossy(), &CANVAS).is_some())
}

/// The parts of a file name that a course site has made.
struct UploadName {
    /// `pupil` identifies the pupil uniquely, and `shown` is the part of it that is their name.
    pupil: String,
    shown: String,
    /// The pupil's own name for the file. It is empty if there is none, as for a receipt.
    original: String,
    site: CourseSite,
}

/// The site that generated a file name, with the data that distinguishes versions of the file.
enum CourseSite {
    Moodle,
    /// Blackboard's downloads may hold every attempt. The times sort as text.
    Blackboard {
        time: String,
    },
    /// An answer that was typed into the page has no `file` number.
    Canvas {
        file: Option<u64>,
    },
}

impl UploadName {
    fn parse(name: &str, canvas: &Regex) -> Option<Self> {
        let parts =
            [&*MOODLE, &*BLACKBOARD, canvas].into_iter().find_map(|site| site.captures(name))?;
        let part = |group| parts.name(group).map(|found| found.as_str().to_owned());
        let original = part("own").filter(|name| !name.starts_with('.')).unwrap_or_default();
        if let Some(pupil) = part("pupil") {
            let site =
                part("time").map_or(CourseSite::Moodle, |time| CourseSite::Blackboard { time });
            let shown = part("name").unwrap_or(pupil.clone());
            return Some(Self { pupil, shown, original, site });
        }
        let name = part("anonymous").or(part("name"))?;
        let pupil = part("user")
            .or(part("quiz_user"))
            .map_or(name.clone(), |user| format!("{name}_{user}"));
        let file = part("file").and_then(|number| number.parse().ok());
        Some(Self { pupil, shown: name, original, site: CourseSite::Canvas { file } })
    }
}

/// A file with an [`UploadName`] somewhere in its path.
struct Upload {
    entry: ListedFile,
    name: UploadName,
    /// The folder that contains the site-generated path component, and that component in full.
    folder: PathBuf,
    full_name: String,
}

impl Upload {
    /// Finds the site-generated name in `entry`'s path. Returns `entry` as the error if there is
    /// none.
    fn of(entry: ListedFile) -> Result<Self, Box<ListedFile>> {
        let mut folder = PathBuf::new();
        for part in entry.place.clone().iter() {
            let full_name = part.to_string_lossy().into_owned();
            if let Some(name) = UploadName::parse(&full_name, &CANVAS) {
                return Ok(Self { entry, name, folder, full_name });
            }
            folder.push(part);
        }
        Err(Box::new(entry))
    }

    fn file_number(&self) -> Option<u64> {
        if let CourseSite::Canvas { file } = self.name.site { file } else { None }
    }

    /// Whether `other` is a later attempt. Only Blackboard's downloads hold more than the last.
    fn is_superseded_by(&self, other: &Self) -> bool {
        use CourseSite::Blackboard;
        let is_later = matches!(
            (&self.name.site, &other.name.site),
            (Blackboard { time }, Blackboard { time: later }) if time < later
        );
        is_later && self.entry.is_work() && other.entry.is_work()
    }

    /// Returns the file's path after it has been moved to the pupil's folder.
    fn new_place(&self) -> PathBuf {
        let original =
            if self.name.original.is_empty() { &self.full_name } else { &self.name.original };
        let mut place = self.folder.join(&self.name.pupil).join(original);
        place.extend(self.entry.place.iter().skip(self.folder.iter().count() + 1));
        place
    }
}

/// The uploads in one folder that bear one pupil's name.
struct PupilUploads {
    uploads: Vec<Upload>,
}

impl PupilUploads {
    /// Removes Canvas's repeat numbers, such as `-1`, from the file names. A number stays if the
    /// pupil's code refers to the numbered name, or if only the number tells two files apart.
    fn new(mut uploads: Vec<Upload>) -> Self {
        let sources = uploads.iter().filter_map(|upload| upload.entry.source());
        let needed: BTreeSet<_> = sources.flat_map(|file| file.outline.needs.clone()).collect();
        let originals: BTreeSet<_> =
            uploads.iter().map(|upload| upload.name.original.clone()).collect();
        let plain = |name: &str| REPEAT_NUMBER.replace(name, "$1").into_owned();
        for upload in uploads.iter_mut().filter(|upload| upload.file_number().is_some()) {
            let name = &mut upload.name.original;
            let namesakes = originals.iter().filter(|other| plain(other) == plain(name)).count();
            if namesakes == 1 && !needed.contains(name) {
                *name = plain(name);
            }
        }
        Self { uploads }
    }

    fn canvas_name(&self) -> Option<&str> {
        let name = &self.uploads[0].name;
        matches!(name.site, CourseSite::Canvas { .. }).then_some(&name.shown)
    }

    fn has_two_files_of_one_name(&self) -> bool {
        let files = self.uploads.iter().filter(|upload| upload.file_number().is_some());
        !files
            .unique_by(|upload| &upload.full_name)
            .map(|upload| &upload.name.original)
            .all_unique()
    }

    /// Returns the sources with the paths that they would have in the pupil's folder.
    fn sources(&self) -> Vec<SourceFile> {
        let moved = |upload: &Upload| {
            Some(SourceFile { place: upload.new_place(), ..upload.entry.source()?.clone() })
        };
        self.uploads.iter().filter_map(moved).collect()
    }

    /// How many programs there are. Files such as `lab2-1.c` and `lab2-2.c` count as one.
    fn program_count(&self) -> usize {
        let sources = self.sources();
        let programs = project::entry_points(&Vec::from_iter(&sources));
        let mains = programs.iter().filter(|file| file.outline.has_main);
        let plain = |file: &&SourceFile| {
            REPEAT_NUMBER.replace(&file.place.to_string_lossy(), "$1").into_owned()
        };
        mains.map(plain).unique().count()
    }

    /// Whether there are several sources that form one program, which refers to them by their
    /// original names.
    fn has_one_project(&self) -> bool {
        let sources = self.sources();
        let mains = sources.iter().filter(|file| file.outline.has_main);
        let Ok(main) = mains.exactly_one() else { return false };
        let project = Project::new(main, &Vec::from_iter(&sources));
        let is_asked_for = |file: &SourceFile| {
            file.language.is_native()
                || sources.iter().any(|user| user.outline.needs.contains(&file.stem()))
        };
        sources.len() > 1
            && project.files.len() == sources.len()
            && project.files[1..].iter().all(is_asked_for)
    }

    /// Moves the files to the pupil's folder, and marks those that a later attempt replaces.
    fn into_folder(self, name: &str) -> Vec<ListedFile> {
        let is_superseded =
            |upload: &Upload| self.uploads.iter().any(|other| upload.is_superseded_by(other));
        let superseded: Vec<_> = self.uploads.iter().map(is_superseded).collect();
        let moved = |(upload, is_superseded): (Upload, bool)| {
            let place = upload.new_place();
            let content = match upload.entry.content {
                _ if is_superseded => Content::Superseded,
                Content::Source(file) => {
                    Content::Source(SourceFile { place: place.clone(), ..file })
                }
                other => other,
            };
            let pupil = Some(Pupil {
                folder: upload.folder.join(&upload.name.pupil),
                name: name.to_owned(),
            });
            ListedFile { path: upload.entry.path, place, pupil, content }
        };
        self.uploads.into_iter().zip(superseded).map(moved).collect()
    }
}

/// Whether the names in one folder really come from Canvas. In its downloads no two files have the
/// same number, most pupils have different names, and most hand in one program.
fn is_from_canvas(pupils: &[PupilUploads]) -> bool {
    let pupils: Vec<_> = pupils.iter().filter(|pupil| pupil.canvas_name().is_some()).collect();
    let names: HashSet<_> = pupils.iter().map(|pupil| pupil.canvas_name()).collect();
    let with_one_program = pupils.iter().filter(|pupil| pupil.program_count() <= 1).count();

    let uploads = pupils.iter().flat_map(|pupil| &pupil.uploads);
    let has_repeated_name = pupils.iter().any(|pupil| pupil.has_two_files_of_one_name());
    uploads.unique_by(|upload| &upload.full_name).filter_map(Upload::file_number).all_unique()
        && !has_repeated_name
        && names.len() > 1
        && 4 * names.len() >= 3 * pupils.len()
        && 2 * with_one_program >= pupils.len()
}
