//! Lists the files in a zip, and in the zips inside it.

use std::io::{Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::ReadError;
use super::listing::{Listing, is_of_tools, read_at_most};
use super::source::{Location, ending_of};
use crate::text;

/// This is room for a class, a pupil's zip in it, and a project's zip in that.
pub const MAX_NESTING: usize = 3;
/// A zip inside another is held in memory while it is listed.
const MAX_INNER_MEBIBYTES: u64 = 256;
const MAX_INNER_GIBIBYTES_IN_ALL: u64 = 4;

pub fn is_zip(path: &Path) -> bool {
    ending_of(path) == "zip"
}

/// Adds the files of `zip` to `listing`, below `prefix`. It is inside `depth` other zips.
pub fn list(
    listing: &mut Listing,
    zip: impl Read + Seek,
    prefix: &Path,
    depth: usize,
) -> Result<(), ReadError> {
    let mut zip = ZipArchive::new(zip)?;
    let mut names: Vec<_> = names_in(&mut zip)?.into_iter().enumerate().collect();
    names.sort_by(|(_, one), (_, other)| one.cmp(other));
    for (index, name) in names {
        let inner = downward_path(&name);
        if name.ends_with(['/', '\\']) || inner.as_os_str().is_empty() || is_of_tools(&inner) {
            continue;
        }
        let path = prefix.join(&inner);
        let opened = zip.by_index(index).map_err(ReadError::from);
        if is_zip(&path) {
            let listed = opened.and_then(|file| list_inner(listing, file, &path, depth + 1));
            listing.note_failure(&path, listed)?;
        } else {
            listing.add(&path, Location { path: inner, is_zipped: true }, opened)?;
        }
    }
    Ok(())
}

fn list_inner(
    listing: &mut Listing,
    zip: impl Read,
    path: &Path,
    depth: usize,
) -> Result<(), ReadError> {
    if depth == MAX_NESTING {
        return Err(ReadError::TooDeep);
    }
    let bytes = read_at_most(zip, MAX_INNER_MEBIBYTES);
    listing.inner_zip_bytes +=
        bytes.as_ref().map_or(MAX_INNER_MEBIBYTES << 20, |bytes| bytes.len() as u64);
    if listing.inner_zip_bytes > MAX_INNER_GIBIBYTES_IN_ALL << 30 {
        let limit = format!("{MAX_INNER_GIBIBYTES_IN_ALL} GiB of zips inside zips");
        return Err(ReadError::TooMuchInAll { limit });
    }
    list(listing, Cursor::new(bytes?), path, depth)
}

/// The name of each file. Those that are not in Unicode are in the encoding of whoever made the
/// zip, and are decoded together, since one name is too short to tell which that is.
fn names_in(zip: &mut ZipArchive<impl Read + Seek>) -> Result<Vec<String>, ReadError> {
    let mut raw_names = Vec::new();
    for index in 0..zip.len() {
        raw_names.push(zip.by_index_raw(index)?.name_raw().to_vec());
    }
    let encoding = text::encoding_of(&raw_names.join(&b'\n'));
    Ok(raw_names.iter().map(|name| encoding.decode(name).0.into_owned()).collect())
}

/// `name` without the parts that would lead up or to the root.
fn downward_path(name: &str) -> PathBuf {
    let is_ordinary = |part: &&str| !matches!(*part, "" | "." | "..");
    name.split(['/', '\\']).filter(is_ordinary).map(|part| part.replace(':', "_")).collect()
}
