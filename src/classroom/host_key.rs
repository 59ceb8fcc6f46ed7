//! The key by which pupils' clients know the server. It is made once, and never replaced.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::Ed25519Keypair;

use crate::text::notation::printable;

/// The key at `path`, or else in the user's data folder. It is made if there is none.
pub fn load_or_make(path: Option<&Path>) -> Result<PrivateKey> {
    let path = path
        .map(Path::to_owned)
        .or_else(usual_path)
        .context("there is no data folder for the host key; name a file with --host-key")?;
    let key = match fs::metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => make(&path),
        metadata => metadata.map_err(Into::into).and_then(|metadata| load(&path, &metadata)),
    };
    key.with_context(|| format!("the host key {}", printable(&path.display().to_string())))
}

/// This place is released, since clients refuse a server whose key has changed.
fn usual_path() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("tromino").join("host_key"))
}

fn load(path: &Path, metadata: &fs::Metadata) -> Result<PrivateKey> {
    ensure!(metadata.is_file(), "it is not a regular file");
    let key = PrivateKey::read_openssh_file(path)
        .context("it cannot be read as a private key in OpenSSH's format. Restore it, or remove it to have a new one made, which clients will warn of")?;
    ensure!(key.key_data().is_ed25519(), "it must be an Ed25519 key with no passphrase");
    #[cfg(unix)]
    ensure!(
        std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o077 == 0,
        "it is open to other users; close it with chmod 600"
    );
    Ok(key)
}

fn make(path: &Path) -> Result<PrivateKey> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed)?;
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&seed));
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file is its owner's alone from the start, and appears under its name only when whole.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(key.to_openssh(LineEnding::LF)?.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(key)
}
