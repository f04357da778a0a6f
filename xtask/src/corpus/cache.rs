//! Files that outside tools make, kept between runs.
//!
//! Each file has a stamp under `stamps/` with a hash of all that went into it, or with the failure
//! that came in its place. A file is written whole and before its stamp, so several checkouts can
//! share one cache at once.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Kind, attempt};
use crate::files::write_whole;

pub struct Cache {
    root: PathBuf,
}

/// A file of the cache. Its hash stands for its contents, so it can be an input of another.
#[derive(Clone, Debug, Hash)]
pub struct Artifact {
    pub path: PathBuf,
    key: u64,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    key: u64,
    failure: Option<Failure>,
}

impl Cache {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The file `name`, which `make` is called for unless it was last made from the same `inputs`.
    pub fn get(
        &self,
        name: &str,
        inputs: impl Hash,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Artifact> {
        let key = hash(inputs);
        let path = self.root.join(name);
        let stamp_path = self.root.join(format!("stamps/{name}.json"));
        let stamp = fs::read(&stamp_path).unwrap_or_default();
        let fresh = |stamp: &Stamp| stamp.key == key && (stamp.failure.is_some() || path.exists());
        let stamp = match serde_json::from_slice(&stamp).ok().filter(fresh) {
            Some(stamp) => stamp,
            None => {
                let failure = remake(&path, make)?;
                let stamp = Stamp { key, failure };
                write_whole(&stamp_path, &serde_json::to_vec(&stamp)?)?;
                stamp
            }
        };
        match stamp.failure {
            Some(failure) => Err(failure.into()),
            None => Ok(Artifact { path, key }),
        }
    }
}

fn remake(path: &Path, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Option<Failure>> {
    match attempt(make())? {
        Ok(bytes) => write_whole(path, &bytes).map(|()| None),
        // That says more about the machine than about the input, and must not be remembered.
        Err(failure) if failure.kind == Kind::TimedOut => anyhow::bail!("{failure}"),
        Err(failure) => {
            if path.exists() {
                fs::remove_file(path)?;
            }
            Ok(Some(failure))
        }
    }
}

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tool::Tool;

    #[test]
    fn files_and_failures_are_made_once_per_input() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().to_owned());
        let get = |input: u32, made: Result<&str, Kind>| {
            let make = || {
                Ok(made
                    .map_err(|kind| Tool::new("t").failure(kind, "no"))?
                    .into())
            };
            let artifact = attempt(cache.get("a/b", input, make)).ok()?.ok()?;
            fs::read_to_string(artifact.path).ok()
        };
        assert_eq!(get(1, Ok("one")).unwrap(), "one");
        assert_eq!(get(1, Ok("other")).unwrap(), "one");
        assert_eq!(get(2, Ok("two")).unwrap(), "two");
        assert_eq!(get(3, Err(Kind::Refused)), None);
        assert_eq!(get(3, Ok("three")), None);
        assert!(!folder.path().join("a/b").exists());
        assert_eq!(get(4, Err(Kind::TimedOut)), None);
        assert_eq!(get(4, Ok("four")).unwrap(), "four");
    }
}
