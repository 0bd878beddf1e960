//! Reading and writing whole files.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};

pub(crate) const MIB: u64 = 1 << 20;
/// The greatest size of a raster file, which has room for the largest raster as uncompressed doubles.
pub(crate) const MAX_RASTER_BYTES: u64 = 2200 * MIB;
pub(crate) const MAX_TEXT_BYTES: u64 = 32 * MIB;

/// Reads a whole file, and fails if it is over `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |cause| Error::in_file(path, cause);
    let too_large = || Error::in_file(path, format!("the file is over the limit of {} MiB", limit / MIB));
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device reports no length, so the read is bounded too.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Decodes text as UTF-8, or as whatever a byte-order mark announces.
pub(crate) fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub(crate) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) type WriteResult = Result<(), Box<dyn std::error::Error>>;

/// The temporary files that are being written, in any thread.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a temporary file's path in `UNFINISHED` until it is dropped.
struct Unfinished(PathBuf);

impl Unfinished {
    fn list() -> MutexGuard<'static, Vec<PathBuf>> {
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn create_in(folder: &Path) -> std::io::Result<(tempfile::NamedTempFile, Self)> {
        let mut list = Self::list();
        // `File::create_new` honours the umask, where a plain temporary file is private.
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let listing = Self(list.push_mut(file.path().to_owned()).clone());
        Ok((file, listing))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        Self::list().retain(|path| *path != self.0);
    }
}

/// Deletes every temporary file, for a process that is about to end. No other can be made while the result is held.
pub(crate) fn abandon_writes() -> impl Sized {
    let list = Unfinished::list();
    list.iter().for_each(|path| drop(std::fs::remove_file(path)));
    list
}

/// Replaces `path` only once `write` has succeeded and its bytes are on the disk.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> WriteResult) -> Result<()> {
    let attempt = || -> WriteResult {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let (temporary, _listing) = Unfinished::create_in(folder)?;
        let mut writer = BufWriter::new(temporary.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        Ok(())
    };
    attempt().map_err(|cause| Error::in_file(path, Error::io(format!("cannot write: {cause}"))))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |out| Ok(out.write_all(bytes)?))
}

/// Creates a folder and checks that it is writable, so that a bad one is reported before a long run and not after.
pub(crate) fn prepare_folder(folder: &Path) -> Result<()> {
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|cause| Error::in_file(folder, Error::io(format!("cannot write there: {cause}"))))
}

/// Checks that a folder is writable or could be made, and leaves the disk as it was.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    let tried = tempfile::tempfile_in(nearest_existing(folder));
    tried.map(drop).map_err(|cause| Error::in_file(folder, Error::io(format!("cannot write there: {}", cause.kind()))))
}

/// The bytes that can still be written into a folder, which need not exist yet. `None` if the system does not say.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    fs4::available_space(nearest_existing(folder)).ok()
}

fn nearest_existing(path: &Path) -> PathBuf {
    once_created(path).ancestors().find(|folder| folder.exists()).unwrap_or(Path::new(".")).to_owned()
}

/// Where a path will lead once its missing folders have been made: `new/../a` is `a`, though it cannot be opened yet.
pub(crate) fn once_created(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::from(".");
    for part in path.components() {
        if part == Component::ParentDir && !resolved.exists() {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// Turns each of a user's names into part of a file name: lower case, with only letters, digits, `-` and `_`, and
/// distinct from the others. It may be empty or a name that Windows reserves, such as `con`, so callers add a prefix or
/// a suffix.
pub(crate) fn safe_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for name in names {
        let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let stem: String = name.to_lowercase().chars().map(safe).take(40).collect();
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|count| format!("{stem}{count}")));
        taken.extend(candidates.find(|candidate| !taken.contains(candidate)));
    }
    taken
}

/// The path of a file in Landform's cache folder, which is made if need be. `None` if there can be no such folder.
pub(crate) fn cache_file(name: &str) -> Option<std::path::PathBuf> {
    let folder = dirs::cache_dir()?.join("landform");
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.txt");
        std::fs::write(&path, "old").unwrap();
        let result = write_atomically(&path, |out| {
            out.write_all(b"half")?;
            Err("the disk is full".into())
        });
        assert!(result.unwrap_err().to_string().contains("kept.txt"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
