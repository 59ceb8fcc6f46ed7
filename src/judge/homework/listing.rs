//! Lists the files in a folder or a zip, with the zips inside it, and reads the source code.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::source::{Location, SourceFile, SourceLanguage, extension_of, is_header};
use crate::text;
use crate::text::notation::printable;

const MAX_SOURCE_MEBIBYTES: u64 = 1;
/// How deeply zips may nest: enough for a class's zip, a pupil's zip in it, and a project's in
/// that.
const MAX_NESTING: usize = 3;
/// A zip inside another is held in memory while it is listed.
const MAX_INNER_MEBIBYTES: u64 = 256;
// These three limits apply to the total for one folder or zip, including nested zips.
const MAX_FILES: usize = 100_000;
const MAX_MEBIBYTES_OF_SOURCES: usize = 64;
const MAX_INNER_GIBIBYTES_IN_ALL: u64 = 4;

/// Folders with these names hold the source code of tools, and not the pupil's.
const TOOL_FOLDERS: [&str; 7] =
    ["__MACOSX", "__pycache__", "CMakeFiles", "env", "node_modules", "site-packages", "venv"];
/// The names, without extensions, of files that virtualenv and VS Code leave beside a program.
const TOOL_FILES: [&str; 2] = ["activate_this", "tempCodeRunnerFile"];
const OTHER_ARCHIVES: [&str; 5] = ["rar", "7z", "tar", "gz", "tgz"];

/// Why a file, a folder or a zip could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ListingError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
    #[error("it is larger than {mebibytes} MiB")]
    TooLarge { mebibytes: u64 },
    #[error("it is a zip nested inside {MAX_NESTING} other zips")]
    TooDeep,
    #[error("only zips are opened; unpack it first")]
    OtherArchive,
    #[error(
        "it is a symbolic link, which could lead to anyone's files; name it on the command line to judge it"
    )]
    Link,
    #[error("it has more than {limit}; name the submissions in it")]
    TooMuchInAll { limit: String },
}

/// A pupil whose name a course site has put in a file name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pupil {
    /// The folder into which their files are moved.
    pub folder: PathBuf,
    /// Their name or number, as the site gave it.
    pub name: String,
}

/// A file that was handed in.
#[derive(Debug)]
pub struct ListedFile {
    /// The path relative to the folder or the zip that the user named. A zip counts as a folder.
    pub path: PathBuf,
    /// `path` in characters that every system can store, and moved into the folder of its `pupil`.
    pub place: PathBuf,
    /// The file's owner, if a course site has named one.
    pub pupil: Option<Pupil>,
    pub content: Content,
}

/// What kind of file a [`ListedFile`] is.
#[derive(Debug)]
pub enum Content {
    Source(SourceFile),
    /// A file that may hold a program, but could not be read.
    Unopened(ListingError),
    /// Any other file, such as a report.
    Other,
    /// A folder or a zip with nothing in it.
    EmptyFolder,
    /// A hidden file or folder, or one that a tool has made. Its contents are not listed.
    ToolFiles,
    /// Work that the pupil has replaced with a later attempt.
    Superseded,
}

impl ListedFile {
    /// Returns the source code, if this is a source file.
    pub fn source(&self) -> Option<&SourceFile> {
        if let Content::Source(file) = &self.content { Some(file) } else { None }
    }

    /// Whether this is source code, or an unreadable file that may hold some.
    pub fn is_work(&self) -> bool {
        matches!(self.content, Content::Source(_) | Content::Unopened(_))
    }
}

/// The files in the folder or the zip at `root`, at any depth.
pub fn list_all(root: &Path) -> Result<Vec<ListedFile>, ListingError> {
    let mut lister = FileLister::default();
    if root.is_dir() {
        lister.add_tree(root, WalkDir::new(root).min_depth(1))?;
    } else {
        lister.add_zip(File::open(root)?, Path::new(""), 0)?;
    }
    Ok(lister.entries)
}

/// Like [`list_all`] for `folder`, as if it held only `paths`.
pub fn list_some(folder: &Path, paths: &[&Path]) -> Result<Vec<ListedFile>, ListingError> {
    let mut lister = FileLister::default();
    paths.iter().try_for_each(|path| lister.add_tree(folder, WalkDir::new(path)))?;
    Ok(lister.entries)
}

/// Lists the source files directly in `folder`, up to the overall limits. Links are left out.
pub fn sources_in(folder: &Path) -> Vec<ListedFile> {
    let mut lister = FileLister::default();
    let found = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let files = found.filter(|found| found.file_type().is_ok_and(|kind| kind.is_file()));
    for name in files.map(|file| PathBuf::from(file.file_name())).filter(|name| is_source(name)) {
        if lister.add_file_on_disk(&name, &folder.join(&name)).is_err() {
            break;
        }
    }
    lister.entries.sort_by(|one, other| one.path.cmp(&other.path));
    lister.entries
}

/// Reads the source file at `path`.
pub fn source_at(path: &Path) -> Result<SourceFile, ListingError> {
    let place = portable_path(Path::new(path.file_name().unwrap_or_default()));
    let bytes = read_at_most(File::open(path)?, MAX_SOURCE_MEBIBYTES)?;
    Ok(SourceFile::new(place, Location { path: path.to_owned(), is_zipped: false }, &bytes))
}

/// Whether `path` is named like a zip.
pub fn is_zip(path: &Path) -> bool {
    extension_of(path) == "zip"
}

/// Collects files, and keeps their totals within the limits.
#[derive(Default)]
struct FileLister {
    entries: Vec<ListedFile>,
    source_bytes: usize,
    /// The total size of the nested zips that have been unpacked so far.
    inner_zip_bytes: u64,
}

impl FileLister {
    /// Adds the files that `walk` finds, with paths relative to `root`.
    fn add_tree(&mut self, root: &Path, walk: WalkDir) -> Result<(), ListingError> {
        let below_root = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let mut walk = walk.sort_by_file_name().into_iter();
        while let Some(found) = walk.next() {
            let found = match found {
                Ok(found) => found,
                Err(error) if error.depth() == 0 => return Err(io::Error::from(error).into()),
                Err(error) => {
                    let path = below_root(error.path().unwrap_or(root));
                    let kind = io::Error::from(error).kind();
                    self.push(&path, Content::Unopened(ListingError::Io(kind.into())))?;
                    continue;
                }
            };
            let path = below_root(found.path());
            let kind = found.file_type();
            if belongs_to_tools(&found.file_name().to_string_lossy()) {
                if kind.is_dir() {
                    walk.skip_current_dir();
                }
                self.push(&path, Content::ToolFiles)?;
            } else if kind.is_symlink() {
                self.push(&path, Content::Unopened(ListingError::Link))?;
            } else if kind.is_file() {
                self.add_file_on_disk(&path, found.path())?;
            } else if !kind.is_dir() {
                self.push(&path, Content::Other)?;
            } else if found.path().read_dir().is_ok_and(|mut inside| inside.next().is_none()) {
                self.push(&path, Content::EmptyFolder)?;
            }
        }
        Ok(())
    }

    fn add_file_on_disk(&mut self, path: &Path, on_disk: &Path) -> Result<(), ListingError> {
        let opened = File::open(on_disk).map_err(ListingError::from);
        if is_zip(path) {
            let listed = opened.and_then(|zip| self.add_zip(zip, path, 0));
            return self.note_failure(path, listed);
        }
        self.add_file(path, Location { path: on_disk.to_owned(), is_zipped: false }, opened)
    }

    /// Adds the files of `zip` below `prefix`. `depth` is the number of zips that enclose it.
    fn add_zip(
        &mut self,
        zip: impl Read + Seek,
        prefix: &Path,
        depth: usize,
    ) -> Result<(), ListingError> {
        let mut zip = ZipArchive::new(zip)?;
        let mut entries = zip_entries(&mut zip)?;
        entries.sort_by(|one, other| one.path.cmp(&other.path));
        if entries.is_empty() && prefix != Path::new("") {
            return self.push(prefix, Content::EmptyFolder);
        }
        let full_folders: HashSet<_> =
            entries.iter().flat_map(|entry| entry.path.ancestors().skip(1)).collect();
        let mut folders_of_tools = HashSet::new();
        for ZipEntry { index, path: inner, is_folder } in &entries {
            let path = prefix.join(inner);
            if let Some(last) =
                inner.iter().position(|name| belongs_to_tools(&name.to_string_lossy()))
            {
                let folder: PathBuf = inner.iter().take(last + 1).collect();
                if folders_of_tools.insert(folder.clone()) {
                    self.push(&prefix.join(folder), Content::ToolFiles)?;
                }
            } else if *is_folder {
                if !full_folders.contains(inner.as_path()) {
                    self.push(&path, Content::EmptyFolder)?;
                }
            } else {
                let opened = zip.by_index(*index).map_err(ListingError::from);
                if is_zip(&path) {
                    let listed = opened.and_then(|file| self.add_inner_zip(file, &path, depth + 1));
                    self.note_failure(&path, listed)?;
                } else {
                    self.add_file(
                        &path,
                        Location { path: inner.clone(), is_zipped: true },
                        opened,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn add_inner_zip(
        &mut self,
        zip: impl Read,
        path: &Path,
        depth: usize,
    ) -> Result<(), ListingError> {
        if depth == MAX_NESTING {
            return Err(ListingError::TooDeep);
        }
        let bytes = read_at_most(zip, MAX_INNER_MEBIBYTES);
        self.inner_zip_bytes +=
            bytes.as_ref().map_or(MAX_INNER_MEBIBYTES << 20, |bytes| bytes.len() as u64);
        if self.inner_zip_bytes > MAX_INNER_GIBIBYTES_IN_ALL << 30 {
            let limit = format!("{MAX_INNER_GIBIBYTES_IN_ALL} GiB of zips inside zips");
            return Err(ListingError::TooMuchInAll { limit });
        }
        self.add_zip(Cursor::new(bytes?), path, depth)
    }

    /// Adds a file other than a zip, and reads it if it is source code.
    fn add_file(
        &mut self,
        path: &Path,
        location: Location,
        opened: Result<impl Read, ListingError>,
    ) -> Result<(), ListingError> {
        let content = if is_source(path) {
            match opened.and_then(|file| read_at_most(file, MAX_SOURCE_MEBIBYTES)) {
                Ok(bytes) => {
                    self.source_bytes += bytes.len();
                    Content::Source(SourceFile::new(portable_path(path), location, &bytes))
                }
                Err(error) => Content::Unopened(error),
            }
        } else if OTHER_ARCHIVES.contains(&extension_of(path).as_str()) {
            Content::Unopened(ListingError::OtherArchive)
        } else {
            Content::Other
        };
        self.push(path, content)
    }

    /// Lists `zip` as unopened if listing it failed, since that concerns only one pupil. Exceeding
    /// an overall limit is still an error.
    fn note_failure(
        &mut self,
        zip: &Path,
        listed: Result<(), ListingError>,
    ) -> Result<(), ListingError> {
        match listed {
            Ok(()) | Err(ListingError::TooMuchInAll { .. }) => listed,
            Err(error) => self.push(zip, Content::Unopened(error)),
        }
    }

    /// Adds a file, and fails if an overall limit is then exceeded.
    fn push(&mut self, path: &Path, content: Content) -> Result<(), ListingError> {
        self.entries.push(ListedFile {
            path: path.to_owned(),
            place: portable_path(path),
            pupil: None,
            content,
        });
        let limit = if self.entries.len() > MAX_FILES {
            format!("{MAX_FILES} files")
        } else if self.source_bytes > MAX_MEBIBYTES_OF_SOURCES << 20 {
            format!("{MAX_MEBIBYTES_OF_SOURCES} MiB of source code")
        } else {
            return Ok(());
        };
        Err(ListingError::TooMuchInAll { limit })
    }
}

/// A file or a folder in a zip.
struct ZipEntry {
    index: usize,
    /// The entry's name, without any `..` or leading `/`.
    path: PathBuf,
    is_folder: bool,
}

/// Lists the entries of `zip`. Names that are not marked as Unicode are in the encoding of the
/// system that made the zip. One name is too short to detect that encoding, so all are used
/// together.
fn zip_entries(zip: &mut ZipArchive<impl Read + Seek>) -> Result<Vec<ZipEntry>, ListingError> {
    const UTF_8_FLAG: u16 = 1 << 11;
    let mut names = Vec::new();
    let mut unmarked = Vec::new();
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index)?;
        let raw = file.name_raw().to_vec();
        // macOS writes UTF-8 without setting the flag, so an unmarked name may be UTF-8. But a GBK
        // character often looks like a two-byte UTF-8 character, so those are not trusted.
        let is_marked = file.flags().as_u16() & UTF_8_FLAG != 0;
        let is_unicode =
            |name: &String| is_marked || name.chars().all(|character| character.len_utf8() != 2);
        let unicode = String::from_utf8(raw.clone()).ok().filter(is_unicode);
        if unicode.is_none() {
            unmarked.extend(raw.iter().chain(b"\n"));
        }
        names.push(unicode.ok_or(raw));
    }
    let encoding = text::encoding_of(&unmarked);
    let entry = |(index, name): (usize, Result<String, Vec<u8>>)| {
        let name = name.unwrap_or_else(|raw| encoding.decode(&raw).0.into_owned());
        let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
        let path = parts.map(|part| part.replace(':', "_")).collect();
        ZipEntry { index, path, is_folder: name.ends_with(['/', '\\']) }
    };
    let entries = names.into_iter().enumerate().map(entry);
    Ok(entries.filter(|entry| entry.path != Path::new("")).collect())
}

fn is_source(path: &Path) -> bool {
    SourceLanguage::of(path).is_some() || is_header(path)
}

fn belongs_to_tools(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    name.starts_with('.') || TOOL_FOLDERS.contains(&name) || TOOL_FILES.contains(&stem)
}

fn read_at_most(file: impl Read, mebibytes: u64) -> Result<Vec<u8>, ListingError> {
    let limit = mebibytes << 20;
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(ListingError::TooLarge { mebibytes }) } else { Ok(bytes) }
}

/// Replaces the characters in `path` that some file systems cannot store.
fn portable_path(path: &Path) -> PathBuf {
    const FORBIDDEN: [char; 8] = ['\\', ':', '*', '?', '"', '<', '>', '|'];
    path.iter().map(|name| printable(&name.to_string_lossy()).replace(FORBIDDEN, "_")).collect()
}
