//! From a document to exports, finding every problem on the way.

mod additive;
mod check;
mod compile;
mod isolation;
mod loaded;
mod matching_inputs;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use limber_runtime::parts::{BlendShapeDef, Export, FarDef, Program, StateIx, ValueIx};
use limber_runtime::{Graph, Id};

use self::compile::{Compiler, Filling, Logic, Packer};
use self::loaded::LoadedGraphs;
use crate::kinds::Dataset;
use crate::{Assets, Code, Document, Key, Problem, Severity, far};

pub use self::compile::{ClipProgress, PackedClip};
pub use self::isolation::{Isolated, IsolatedMatching, Isolation};
pub use self::matching_inputs::MatchingInputs;

/// A checked and compiled graph.
#[derive(Debug)]
pub struct Build {
    /// Every problem in the logic and in the datasets that were built: errors first, then in the order of their paths.
    pub problems: Vec<Problem>,
    logic: Arc<Logic>,
    fillings: BTreeMap<Key, Filling>,
    skeleton: Option<limber_runtime::Skeleton>,
    import_scale: f32,
    blend_shapes: Vec<BlendShapeDef>,
    far: FarDef,
    loaded: LoadedGraphs,
}

/// Checks and compiles a document. Without assets, the error says why the model could not be loaded.
pub fn compile(document: &Document, assets: Result<&Assets, &str>) -> Build {
    compile_datasets(document, assets, &document.datasets(), &|_, _| true).expect("nothing stops it")
}

/// As [`compile`], but only these datasets are checked and can be exported. No other's clips are compressed.
/// `None` if `progress` stops it.
pub fn compile_datasets(
    document: &Document,
    assets: Result<&Assets, &str>,
    datasets: &[Key],
    progress: ClipProgress<'_>,
) -> Option<Build> {
    let unreadable = assets.err().map(|why| Problem::error(Code::UnreadableFile, &Key::root(), why));
    build(document, assets.ok(), (datasets, progress), unreadable)
}

/// The problems that can be found without the model.
pub fn check_logic(document: &Document) -> Vec<Problem> {
    build(document, None, (&[], &|_, _| true), None).expect("nothing stops it").problems
}

fn build(
    document: &Document,
    assets: Option<&Assets>,
    datasets: (&[Key], ClipProgress<'_>),
    known: Option<Problem>,
) -> Option<Build> {
    let skeleton = assets.map(|assets| &assets.model().body().skeleton);
    let ((logic, mut problems), structure) = side_by_side(
        || Compiler::run(document, assets.map(|assets| &**assets.model())),
        || check::structure(document),
    );
    problems.extend(structure.problems_in(&logic).chain(known));

    let check_flow = || {
        let mut problems = Vec::new();
        check::flow(document, &logic, &mut problems);
        check::empty_ids(document, &logic, &mut problems);
        check::misspelt_ids(document, &logic, &mut problems);
        check::procedural(document, &logic, &mut problems);
        problems
    };
    let (of_logic, fillings) = side_by_side(check_flow, || {
        assets.map_or(Some(BTreeMap::new()), |assets| fill(document, assets, &logic, datasets, &mut problems))
    });
    problems.extend(of_logic);

    put_in_order(document, &mut problems);
    let import_scale = assets.map_or(1.0, |assets| assets.model().import_scale);
    Some(Build {
        problems,
        logic: Arc::new(logic),
        fillings: fillings?,
        skeleton: skeleton.cloned(),
        import_scale,
        blend_shapes: assets.map(blend_shapes).unwrap_or_default(),
        far: assets.map(|assets| far::exported(document, assets.model())).unwrap_or_default(),
        loaded: LoadedGraphs::default(),
    })
}

/// The blend shapes that an engine knows only by their places. A part with several materials has several meshes.
fn blend_shapes(assets: &Assets) -> Vec<BlendShapeDef> {
    let mut curves = BTreeMap::new();
    for mesh in &assets.model().meshes {
        for morph in &mesh.morphs {
            curves.extend(morph.index_for_engines.map(|index| ((&mesh.name, index), Id::new(&morph.name))));
        }
    }
    curves
        .into_iter()
        .map(|((part, index), curve)| BlendShapeDef { part: part.clone(), index, curve })
        .collect()
}

fn put_in_order(document: &Document, problems: &mut Vec<Problem>) {
    problems.sort_by_cached_key(|problem| (problem.severity, document.path(&problem.key), problem.clone()));
    problems.dedup();
}

/// Fills and checks each dataset. A problem that several of them have is listed once.
fn fill(
    document: &Document,
    assets: &Assets,
    logic: &Logic,
    (datasets, progress): (&[Key], ClipProgress<'_>),
    problems: &mut Vec<Problem>,
) -> Option<BTreeMap<Key, Filling>> {
    let (mut fillings, mut found) = (BTreeMap::new(), BTreeMap::<Problem, Vec<Key>>::new());
    let datasets: Vec<&Key> = datasets.iter().filter(|key| document.get::<Dataset>(key).is_some()).collect();
    let packer = Packer::new(document, assets, logic, problems).pack(&datasets, progress)?;
    let endings = check::Endings::new(document, logic, problems);
    for key in datasets {
        let mut here = Vec::new();
        let filling = packer.fill(key, &mut here);
        check::dataset(document, logic, &filling, &mut here);
        endings.check(assets, &filling, &mut here);
        check::footwork(logic, &filling, &mut here);
        check::lost_travel(document, assets, logic, key, &filling, &mut here);
        check::sockets(document, &assets.model().skeleton, key, &mut here);
        here.sort();
        here.dedup();
        here.into_iter().for_each(|problem| found.entry(problem).or_default().push(key.clone()));
        fillings.insert(key.clone(), filling);
    }
    problems.extend(found.into_iter().map(|(problem, datasets)| Problem { datasets, ..problem }));
    check::across_datasets(document, assets, logic, problems);
    check::markup(document, assets, problems);
    Some(fillings)
}

/// Runs `deep` on a thread of its own, and `other` meanwhile.
///
/// The compiler recurses once for each level of nesting. At the limits that takes several megabytes in a
/// debug build, more than the caller's thread may have.
fn side_by_side<A: Send, B>(deep: impl Fn() -> A + Sync, other: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 << 20).spawn_scoped(scope, &deep);
        let second = other();
        match thread {
            Ok(thread) => (thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second),
            Err(_) => (deep(), second),
        }
    })
}

impl Build {
    /// Adds a warning for each prop or preview mesh whose file is missing. The document's paths start at `folder`.
    #[must_use]
    pub fn with_files_checked(mut self, document: &Document, folder: &Path) -> Self {
        let known = self.problems.len();
        check::model_files(document, folder, &mut self.problems);
        if self.problems.len() > known {
            put_in_order(document, &mut self.problems);
        }
        self
    }

    /// Whether the logic, or any dataset that was built, has an error.
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// The export file of one dataset, unless an error blocks it. Equal input gives equal bytes.
    pub fn export(&self, dataset: &Key) -> Option<Vec<u8>> {
        self.pack(dataset, &self.logic.program)
    }

    /// That export as the runtime loads it. The last few that were asked for are kept.
    pub fn loaded(&self, dataset: &Key) -> Option<Arc<Graph>> {
        self.loaded.get_or_load(dataset, || Graph::from_bytes(&self.export(dataset)?).ok())
    }

    /// The clips in a dataset's export.
    pub fn clips(&self, dataset: &Key) -> Option<Vec<&PackedClip>> {
        Some(self.fillings.get(dataset)?.table().0)
    }

    /// A graph that plays part of this one, unless an error blocks it or the part never plays.
    pub fn isolated(&self, dataset: &Key, isolation: &Isolation) -> Option<Isolated> {
        let mut program = self.logic.program.clone();
        isolation.apply(&mut program, &self.logic.subgraphs)?;
        let graph = Arc::new(Graph::from_bytes(&self.pack(dataset, &program)?).ok()?);
        let added = program.parameters.get(self.logic.program.parameters.len());
        Some(Isolated { graph, repeat_switch: added.map(|parameter| parameter.name.clone()) })
    }

    /// A graph that plays a motion matching node by itself, unless an error blocks it or the node never plays.
    pub fn isolated_matching(&self, dataset: &Key, node: &Key) -> Option<IsolatedMatching> {
        let load = |program: &Program| Graph::from_bytes(&self.pack(dataset, program)?).ok().map(Arc::new);
        IsolatedMatching::new(self.logic.program.clone(), node, load)
    }

    fn unblocked(&self, dataset: &Key) -> Option<&Filling> {
        self.fillings.get(dataset).filter(|_| !self.problems.iter().any(|it| it.blocks(dataset)))
    }

    fn pack(&self, dataset: &Key, program: &Program) -> Option<Vec<u8>> {
        let filling = self.unblocked(dataset)?;
        let (clips, slots) = filling.table();
        let of_clips = clips.iter().flat_map(|packed| &packed.names);
        let mut names: Vec<String> = self.logic.names.iter().chain(of_clips).cloned().collect();
        names.sort();
        names.dedup();
        let export = Export {
            program,
            skeleton: self.skeleton.clone()?,
            dataset: filling.name.clone(),
            slots,
            clips: clips.iter().map(|packed| packed.clip.clone()).collect(),
            names,
            import_scale: self.import_scale,
            sockets: filling.sockets.clone(),
            blend_shapes: self.blend_shapes.clone(),
            far: self.far.clone(),
            match_indices: filling.match_indices.clone(),
        };
        Some(export.to_bytes())
    }

    /// Whether an item has a part in the result. A node that nothing is wired from has none.
    pub fn uses(&self, key: &Key) -> bool {
        !self.logic.unused.contains(key)
    }

    /// The pose node that the runtime knows by this number.
    pub fn pose_node(&self, id: Id) -> Option<&Key> {
        self.logic.pose_keys.get(self.logic.program.poses.iter().position(|pose| pose.key == id)?)
    }

    /// The state that the runtime knows by this number.
    pub fn state(&self, id: Id) -> Option<&Key> {
        self.logic.state_keys.get(self.logic.program.states.iter().position(|state| state.key == id)?)
    }

    /// The item that a value node comes from, or is typed into.
    pub fn value_key(&self, node: ValueIx) -> Option<&Key> {
        self.logic.value_keys.get(node.0 as usize)
    }

    /// The item that a state comes from.
    pub fn state_key(&self, state: StateIx) -> Option<&Key> {
        self.logic.state_keys.get(state.0 as usize)
    }

    /// The subgraph nodes, which the runtime does not know: each with the node at its result.
    pub fn subgraphs(&self) -> &[(Id, Id)] {
        &self.logic.subgraphs
    }

    /// The value nodes that the runtime knows under another key: each with that key.
    pub fn aliases(&self) -> &[(Id, Id)] {
        &self.logic.aliases
    }
}
