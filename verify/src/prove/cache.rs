//! Remembers findings by the text of their question, so that only an edited rule is proved again.
//!
//! A cache that cannot be read or written only costs time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::decide::Finding;

type Outcome = Result<Finding, String>;

pub(super) struct Cache {
    folder: Option<PathBuf>,
    /// Many rules ask the same question, as for one instruction in each of its encodings.
    asked: Mutex<FxHashMap<String, Arc<OnceLock<Outcome>>>>,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Cache {
        let asked = Mutex::default();
        Cache { folder, asked }
    }

    /// The finding for this question, which `decide` gives unless it is known.
    pub fn get(&self, question: impl Hash, decide: impl Fn() -> Outcome) -> Outcome {
        let [high, low] = [0u8, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            (half, env!("CARGO_PKG_VERSION"), &question).hash(&mut hasher);
            hasher.finish()
        });
        let key = format!("{high:016x}{low:016x}");
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(asked.entry(key.clone()).or_default());
        drop(asked);
        let mut is_own = false;
        let outcome = cell.get_or_init(|| {
            is_own = true;
            self.read(&key)
                .map_or_else(|| decide().inspect(|it| _ = self.write(&key, it)), Ok)
        });
        match outcome {
            // A counterexample has the names of the rule that it was found for.
            Ok(Finding::Refuted(_)) if !is_own => decide(),
            _ => outcome.clone(),
        }
    }

    fn read(&self, key: &str) -> Option<Finding> {
        serde_json::from_slice(&std::fs::read(self.folder.as_ref()?.join(key)).ok()?).ok()
    }

    fn write(&self, key: &str, finding: &Finding) -> Option<()> {
        let (folder, json) = (self.folder.as_ref()?, serde_json::to_vec(finding).ok()?);
        std::fs::create_dir_all(folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        file.write_all(&json).ok()?;
        file.persist(folder.join(key)).ok().map(drop)
    }
}
