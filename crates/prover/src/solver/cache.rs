//! Caches a solver's answers by the text of the query, so that only an edited rule is solved again.
//! An answer depends only on that text, so no change to dagsel can make it stale.
//!
//! A cache that cannot be read or written only costs time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::answer::Answer;

type Outcome = Result<Answer, String>;

#[derive(Default)]
pub(super) struct Cache {
    folder: Option<PathBuf>,
    /// The queries of this run. Many rules give the same query, such as the rules for each encoding
    /// of one instruction.
    asked: Mutex<FxHashMap<String, Arc<OnceLock<Outcome>>>>,
}

impl Cache {
    pub fn new(folder: Option<PathBuf>) -> Cache {
        let asked = Mutex::default();
        Cache { folder, asked }
    }

    /// The cached answer to a query. On a miss, `ask` computes the answer, and says whether to keep
    /// it for later runs.
    pub fn get(
        &self,
        question: impl Hash,
        ask: impl FnOnce() -> Result<(Answer, bool), String>,
    ) -> Outcome {
        let [high, low] = [0u8, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            (half, &question).hash(&mut hasher);
            hasher.finish()
        });
        let key = format!("{high:016x}{low:016x}");
        let mut asked = self.asked.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(asked.entry(key.clone()).or_default());
        drop(asked);
        let find = || {
            if let Some(answer) = self.read(&key) {
                return Ok(answer);
            }
            let (answer, is_lasting) = ask()?;
            if is_lasting {
                self.write(&key, &answer);
            }
            Ok(answer)
        };
        cell.get_or_init(find).clone()
    }

    fn read(&self, key: &str) -> Option<Answer> {
        serde_json::from_slice(&std::fs::read(self.folder.as_ref()?.join(key)).ok()?).ok()
    }

    fn write(&self, key: &str, answer: &Answer) -> Option<()> {
        let (folder, json) = (self.folder.as_ref()?, serde_json::to_vec(answer).ok()?);
        std::fs::create_dir_all(folder).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
        file.write_all(&json).ok()?;
        file.persist(folder.join(key)).ok().map(drop)
    }
}
