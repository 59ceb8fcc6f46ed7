//! Lists the files in a folder or a zip, and reads those that are source code.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::WalkDir;

use super::source::{Location, ending_of, is_header};
use super::{ReadError, SourceFile, SourceLanguage, archive};
use crate::text::notation::printable;

const MAX_SOURCE_MEBIBYTES: u64 = 1;
/// These two hold for everything in one folder or zip, with the zips inside it.
const MAX_FILES: usize = 100_000;
const MAX_MEBIBYTES_OF_SOURCES: usize = 64;

/// Tools keep source code of their own in folders of these names.
const FOLDERS_OF_TOOLS: [&str; 6] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "node_modules", "site-packages", "venv"];
const OTHER_ARCHIVES: [&str; 5] = ["rar", "7z", "tar", "gz", "tgz"];

/// A file that was handed in.
#[derive(Debug)]
pub struct Entry {
    /// Its path below what was named. A zip counts as a folder.
    pub path: PathBuf,
    /// The same, but with a folder for the pupil whose name a course's site has put before the file's.
    pub place: PathBuf,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Source(SourceFile),
    /// It may hold a program, but could not be read.
    Unopened(ReadError),
    /// It is passed over.
    Other,
}

impl Entry {
    pub fn source(&self) -> Option<&SourceFile> {
        if let Content::Source(file) = &self.content { Some(file) } else { None }
    }
}

#[derive(Default)]
pub struct Listing {
    entries: Vec<Entry>,
    source_bytes: usize,
    /// How much has been unpacked of the zips that are inside others.
    pub(super) inner_zip_bytes: u64,
}

impl Listing {
    /// The files in the folder or the zip at `root`, at any depth.
    pub fn of_everything_in(root: &Path) -> Result<Vec<Entry>, ReadError> {
        let mut listing = Self::default();
        if !root.is_dir() {
            archive::list(&mut listing, File::open(root)?, Path::new(""), 0)?;
            return Ok(listing.entries);
        }
        let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        for found in walk.filter_entry(|found| !is_of_tools(Path::new(found.file_name()))) {
            let found = found.map_err(std::io::Error::from)?;
            if !found.path().is_file() {
                continue;
            }
            let path = found.path().strip_prefix(root).unwrap_or(found.path());
            let opened = File::open(found.path()).map_err(ReadError::from);
            if archive::is_zip(path) {
                let listed = opened.and_then(|zip| archive::list(&mut listing, zip, path, 0));
                listing.note_failure(path, listed)?;
            } else {
                listing.add(
                    path,
                    Location { path: found.path().to_owned(), is_zipped: false },
                    opened,
                )?;
            }
        }
        Ok(listing.entries)
    }

    /// The sources directly in `folder`, as far as they can be read.
    pub fn of_files_in(folder: &Path) -> Vec<Entry> {
        let mut listing = Self::default();
        let names = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        for name in names.map(|found| PathBuf::from(found.file_name())) {
            let path = folder.join(&name);
            if is_source(&name) && path.is_file() {
                let opened = File::open(&path).map_err(ReadError::from);
                if listing.add(&name, Location { path, is_zipped: false }, opened).is_err() {
                    break;
                }
            }
        }
        listing.entries.sort_by(|one, other| one.path.cmp(&other.path));
        listing.entries
    }

    pub fn source_at(path: &Path) -> Result<SourceFile, ReadError> {
        let place = place_of(Path::new(path.file_name().unwrap_or_default()));
        let bytes = read_at_most(File::open(path)?, MAX_SOURCE_MEBIBYTES)?;
        Ok(SourceFile::new(place, Location { path: path.to_owned(), is_zipped: false }, &bytes))
    }

    /// Adds a file that is no zip, and reads it if it is source code.
    pub(super) fn add(
        &mut self,
        path: &Path,
        location: Location,
        opened: Result<impl Read, ReadError>,
    ) -> Result<(), ReadError> {
        let content = if is_source(path) {
            match opened.and_then(|file| read_at_most(file, MAX_SOURCE_MEBIBYTES)) {
                Ok(bytes) => {
                    self.source_bytes += bytes.len();
                    Content::Source(SourceFile::new(place_of(path), location, &bytes))
                }
                Err(error) => Content::Unopened(error),
            }
        } else if OTHER_ARCHIVES.contains(&ending_of(path).as_str()) {
            Content::Unopened(ReadError::OtherArchive)
        } else {
            Content::Other
        };
        self.push(path, content)
    }

    /// A zip that cannot be opened concerns one pupil, so it is listed as that and the rest go on.
    pub(super) fn note_failure(
        &mut self,
        zip: &Path,
        listed: Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        match listed {
            Ok(()) | Err(ReadError::TooMuchInAll { .. }) => listed,
            Err(error) => self.push(zip, Content::Unopened(error)),
        }
    }

    fn push(&mut self, path: &Path, content: Content) -> Result<(), ReadError> {
        self.entries.push(Entry { path: path.to_owned(), place: place_of(path), content });
        let limit = if self.entries.len() > MAX_FILES {
            format!("{MAX_FILES} files")
        } else if self.source_bytes > MAX_MEBIBYTES_OF_SOURCES << 20 {
            format!("{MAX_MEBIBYTES_OF_SOURCES} MiB of source code")
        } else {
            return Ok(());
        };
        Err(ReadError::TooMuchInAll { limit })
    }
}

fn is_source(path: &Path) -> bool {
    SourceLanguage::of(path).is_some() || is_header(path)
}

/// Whether `path` is hidden, or leads through a folder that a tool has made.
pub fn is_of_tools(path: &Path) -> bool {
    let mut names = path.iter().map(|name| name.to_string_lossy());
    names.any(|name| name.starts_with('.') || FOLDERS_OF_TOOLS.contains(&&*name))
}

pub fn read_at_most(file: impl Read, mebibytes: u64) -> Result<Vec<u8>, ReadError> {
    let limit = mebibytes << 20;
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(ReadError::TooLarge { mebibytes }) } else { Ok(bytes) }
}

/// Moodle names a file or a folder `Name_123_assignsubmission_file_…`, and Canvas names a file
/// `name_123_4567_…`. The groups are the pupil in each of the two, and the pupil's own name for it.
pub static NAME_FROM_SITE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(?:(.+_\d+)_assignsubmission_file_?|([^_]+(?:_(?i:late))?_\d+)_\d+_)(.*)$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Gives each pupil a folder, and each name only characters that every system can store.
fn place_of(path: &Path) -> PathBuf {
    let mut place = PathBuf::new();
    for name in path {
        let name = printable(&name.to_string_lossy())
            .replace(['\\', ':', '*', '?', '"', '<', '>', '|'], "_");
        match NAME_FROM_SITE
            .captures(&name)
            .filter(|parts| !parts[3].is_empty() && !parts[3].starts_with('.'))
        {
            Some(parts) => place.extend(parts.iter().skip(1).flatten().map(|part| part.as_str())),
            None => place.push(name),
        }
    }
    place
}
