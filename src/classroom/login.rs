//! Authentication on both sides: the pupils' password, with a rate limit on guesses, and the
//! server's host key.

use std::collections::HashMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use russh::keys::PrivateKey;
use russh::keys::ssh_key::LineEnding;
use russh::keys::ssh_key::private::{EcdsaKeypair, Ed25519Keypair};
use russh::keys::ssh_key::sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tokio::sync::Mutex;

use super::limits::{RateLimiter, WRONG_GUESSES};
use crate::text::notation::{narrow, printable_path};

/// Generates nine digits in groups of three, which can be read aloud in any language.
pub fn random_password() -> Result<String, getrandom::Error> {
    let number = getrandom::u64()?;
    let [first, second, third] = [1, 1000, 1_000_000].map(|unit| number / unit % 1000);
    Ok(format!("{first:03}-{second:03}-{third:03}"))
}

/// Checks passwords, and slows down an address that keeps guessing wrongly.
pub struct Authenticator {
    password: String,
    /// A limiter for each address. Tokio's mutex is fair, so an address's attempts queue on its
    /// lock.
    queues: Mutex<HashMap<IpAddr, Arc<Mutex<RateLimiter>>>>,
}

impl Authenticator {
    /// An authenticator that accepts `password`.
    pub fn new(password: String) -> Self {
        Self { password: normalised(&password), queues: Mutex::default() }
    }

    /// Whether `guess` is the password. After many wrong guesses from `address`, a right guess is
    /// delayed too. Otherwise an attacker could treat any slow reply as a refusal, and skip the
    /// wait.
    pub async fn verify(&self, address: IpAddr, guess: &str) -> bool {
        let queue = self.queue_of(address).await;
        let mut limiter = queue.lock().await;
        let wait = limiter.wait_for(1, Instant::now());
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        let is_right = bool::from(normalised(guess).as_bytes().ct_eq(self.password.as_bytes()));
        if !is_right {
            limiter.spend(1, Instant::now());
        }
        is_right
    }

    /// The limiter for `address`. Idle ones are dropped here, so that the map stays small.
    async fn queue_of(&self, address: IpAddr) -> Arc<Mutex<RateLimiter>> {
        let mut queues = self.queues.lock().await;
        let is_idle = |queue: &Arc<Mutex<RateLimiter>>| {
            Arc::strong_count(queue) == 1
                && queue.try_lock().is_ok_and(|limiter| limiter.is_full(Instant::now()))
        };
        queues.retain(|_, queue| !is_idle(queue));
        let new_queue = || Arc::new(Mutex::new(RateLimiter::new(WRONG_GUESSES)));
        Arc::clone(queues.entry(address).or_insert_with(new_queue))
    }
}

/// The form in which passwords are compared. Full-width characters become ASCII, and a number loses
/// its dashes and spaces, so that `189078376` matches `189-078-376`.
fn normalised(password: &str) -> String {
    let password: String = password.chars().map(narrow).collect();
    let digits = password.replace(['-', ' '], "");
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { digits } else { password }
}

/// Loads the host key from `path`, or else from the user's data folder, creating it if it is
/// absent.
pub fn load_or_make_host_key(path: Option<&Path>) -> Result<PrivateKey> {
    let path = path
        .map(Path::to_owned)
        .or_else(default_key_path)
        .context("there is no data folder for the host key; name a file with --host-key")?;
    let key = match fs::metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => generate_key(&path),
        metadata => metadata.map_err(Into::into).and_then(|metadata| load_key(&path, &metadata)),
    };
    key.with_context(|| format!("the host key {}", printable_path(&path)))
}

/// Derives a second host key, on the curve NIST P-256, for clients that lack Ed25519. It comes from
/// the stored `key`, so it needs no file and is the same at every start, as long as `LABEL` never
/// changes.
pub fn ecdsa_host_key(key: &PrivateKey) -> Result<PrivateKey> {
    const LABEL: &str = "tromino host key, ecdsa-sha2-nistp256";
    let pair = key.key_data().ed25519().context("the host key must be an Ed25519 key")?;
    let digest = Sha256::new().chain_update(LABEL).chain_update(pair.private.as_ref()).finalize();
    let secret = p256::SecretKey::from_slice(&digest)?;
    let public = secret.public_key().into();
    Ok(EcdsaKeypair::NistP256 { public, private: secret.into() }.into())
}

/// This path must never change, since clients refuse a server whose key is different.
fn default_key_path() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("tromino").join("host_key"))
}

fn load_key(path: &Path, metadata: &fs::Metadata) -> Result<PrivateKey> {
    ensure!(metadata.is_file(), "it is not a regular file");
    let key = PrivateKey::read_openssh_file(path)
        .context("it cannot be read as a private key in OpenSSH's format. Restore it, or remove it to have a new one made, in which case pupils' ssh will warn that the key has changed")?;
    ensure!(key.key_data().is_ed25519(), "it must be an Ed25519 key with no passphrase");
    #[cfg(unix)]
    ensure!(
        std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o077 == 0,
        "other users can access it; run chmod 600 on it"
    );
    Ok(key)
}

fn generate_key(path: &Path) -> Result<PrivateKey> {
    let mut seed = [0; 32];
    getrandom::fill(&mut seed)?;
    let key = PrivateKey::from(Ed25519Keypair::from_seed(&seed));
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // A temporary file is private from the start, and gets its real name only when it is complete.
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(key.to_openssh(LineEnding::LF)?.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_may_lose_its_dashes() {
        assert_eq!(
            ["189-078-376", "189 078 376", "１８９－０７８—３７６", "ｒｅｄ-fox", "--"]
                .map(normalised),
            ["189078376", "189078376", "189078376", "red-fox", "--"]
        );
    }
}
