//! From a document to exports, finding every problem on the way.

mod compiler;
mod dataset;
mod machine;
mod matrix;
mod rehearsal;
mod rewind;
mod tables;

use std::collections::{BTreeMap, HashSet};

use limber_runtime::parts::{Export, Program};

pub(crate) use self::compiler::{Compiled, Compiler, IntoCompiled};
pub(crate) use self::dataset::Filling;
pub use self::rehearsal::Rehearsal;
use crate::kinds::Dataset;
use crate::{Assets, Document, Key, Problem, Scope, Severity, check};

/// The compiled logic, with the way back to the document.
#[derive(Debug, Default)]
pub(crate) struct Logic {
    pub program: Program,
    pub pose_keys: Vec<Key>,
    pub state_keys: Vec<Key>,
    pub slot_keys: Vec<Key>,
    /// For each value node, the item that it comes from or is typed into.
    pub value_keys: Vec<Key>,
    /// The text of every ID in the program.
    pub names: Vec<String>,
    /// The items that the result depends on.
    pub reached: HashSet<Key>,
    /// Nodes that only pass another's value on, such as a parameter's, each with the key that has it.
    pub aliases: Vec<(Key, Key)>,
}

/// A checked and compiled graph.
#[derive(Debug)]
pub struct Build {
    /// Every problem in every dataset: errors first, then in the order of their paths.
    pub problems: Vec<Problem>,
    logic: Logic,
    fillings: BTreeMap<Key, Filling>,
    skeleton: Option<limber_runtime::Skeleton>,
}

/// Checks and compiles a document. Without assets, the error says why the model could not be loaded.
pub fn compile(document: &Document, assets: Result<&Assets, &str>) -> Build {
    let skeleton = assets.ok().map(|assets| &assets.model().skeleton);
    let (logic, mut problems) = with_deep_stack(|| Compiler::run(document, skeleton));
    check::structure(document, &logic, &mut problems);
    check::flow(document, &logic, &mut problems);
    check::procedural(document, &logic, &mut problems);

    let mut fillings = BTreeMap::new();
    match assets {
        Err(why) => problems.push(Problem::error(&Key::root(), why)),
        Ok(assets) => {
            let mut found: BTreeMap<Problem, Vec<Key>> = BTreeMap::new();
            for (key, _) in document.all::<Dataset>(&Scope::Datasets) {
                let mut here = Vec::new();
                let filling = Filling::new(document, assets, &logic, key, &mut here);
                check::dataset(document, &logic, &filling, &mut here);
                here.sort();
                here.dedup();
                here.into_iter().for_each(|problem| found.entry(problem).or_default().push(key.clone()));
                fillings.insert(key.clone(), filling);
            }
            problems.extend(found.into_iter().map(|(problem, datasets)| Problem { datasets, ..problem }));
            check::across_datasets(document, assets, &logic, &fillings, &mut problems);
        }
    }
    problems.sort_by_cached_key(|problem| (problem.severity, document.path(&problem.key), problem.clone()));
    problems.dedup();
    Build { problems, logic, fillings, skeleton: skeleton.cloned() }
}

/// The compiler recurses once for each level of nesting. At the limits that takes several megabytes in a
/// debug build, more than the caller's thread may have.
fn with_deep_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        match std::thread::Builder::new().stack_size(32 << 20).spawn_scoped(scope, &work) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}

impl Build {
    /// Whether any dataset has an error.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The export file of one dataset, unless an error blocks it. Equal input gives equal bytes.
    pub fn export(&self, dataset: &Key) -> Option<Vec<u8>> {
        self.pack(dataset, self.logic.program.clone())
    }

    /// An export that plays part of the graph, unless an error blocks it or the part never plays.
    pub fn rehearse(&self, dataset: &Key, rehearsal: &Rehearsal) -> Option<Vec<u8>> {
        let mut program = self.logic.program.clone();
        rehearsal.apply(&mut program)?;
        self.pack(dataset, program)
    }

    fn pack(&self, dataset: &Key, program: Program) -> Option<Vec<u8>> {
        let filling =
            self.fillings.get(dataset).filter(|_| !self.problems.iter().any(|it| it.blocks(dataset)))?;
        let mut names: Vec<String> = self.logic.names.iter().chain(&filling.names).cloned().collect();
        names.sort();
        names.dedup();
        let export = Export {
            program,
            skeleton: self.skeleton.clone()?,
            dataset: filling.name.clone(),
            slots: filling.slots.clone(),
            clips: filling.clips.clone(),
            names,
        };
        Some(export.to_bytes())
    }

    /// Whether an item has a part in the result. A node that nothing is wired from has none.
    pub fn uses(&self, key: &Key) -> bool {
        self.logic.reached.contains(key)
    }

    /// The nodes that the runtime knows under another key: each with that key.
    pub fn aliases(&self) -> &[(Key, Key)] {
        &self.logic.aliases
    }
}
