//! How testing, comparing and merging grow with the states of one machine. `-- STATES` sets the smaller size.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use limber_debug::test::{Bench, Coverage, GraphTest, Step};
use limber_document::edit::Transaction;
use limber_document::kinds::State;
use limber_document::{Document, Key};
use limber_project::Project;
use limber_teams::{FileVersions, diff, merge, merge_files};

/// That of the `limber` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 9;
/// More bytes than any processor's caches hold.
const SWEEP: usize = 256 << 20;
/// How many states each side edits, where it does not edit all.
const FEW: usize = 5;

/// What a machine has besides its ring of states and conduits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// All the states share a slot, and all the conduits the trigger `leave0`. A frame costs the same at any size.
    Ring,
    /// Each state has a slot, a trigger for its conduit, and a global transition that the request `go` starts.
    Dense,
}

/// A graph for the mannequin, of one machine whose states `S0`, `S1` and so on each have a conduit to the next.
fn text(states: usize, shape: Shape) -> String {
    let [mut parameters, mut slots, mut fills, mut machine, mut globals, mut canvases] =
        [const { String::new() }; 6];
    for n in 0..states {
        let next = (n + 1) % states;
        let own = if shape == Shape::Dense { n } else { 0 };
        if own == n {
            writeln!(parameters, r#""leave{n}": Trigger(name: "leave{n}"),"#).unwrap();
            writeln!(slots, r#""slot{n}": Slot(name: "slot{n}"),"#).unwrap();
            writeln!(fills, r#""slot{n}": Clip("walk"),"#).unwrap();
            writeln!(
                globals,
                r#""asked{n}": IdIs(id: "read-go", one_of: ["S{n}"]),
                "global{n}": Transition(to: "state{n}", condition: "asked{n}"),"#
            )
            .unwrap();
        }
        writeln!(
            machine,
            r#""state{n}": State(name: "S{n}", pose: "clip{n}"),
            "conduit{n}": Conduit(from: "state{n}", to: "state{next}"),"#
        )
        .unwrap();
        writeln!(
            canvases,
            r#""state{n}/pose": {{"clip{n}": Clip(slot: "slot{own}")}},
            "conduit{n}/logic": {{"read{n}": Parameter(of: "leave{own}"), "way{n}": Transition(condition: "read{n}")}},"#
        )
        .unwrap();
    }
    format!(
        r#"(version: 1, model: "mannequin.glb", pose: "machine",
        parameters: {{"go": Request(name: "go"), {parameters}}},
        slots: {{{slots}}},
        datasets: {{"default": Dataset(name: "default", slots: {{{fills}}})}},
        graphs: {{
            "root/pose": {{"machine": StateMachine(entry: "state0")}},
            "machine/states": {{{machine}}},
            "machine/global": {{"read-go": Parameter(of: "go"), {globals}}},
            {canvases}
        }})"#
    )
}

/// Writes that graph into a folder, with the mannequin, and returns its path.
fn write(folder: &Path, states: usize, shape: Shape) -> PathBuf {
    limber_project::samples::ALL[0].write(folder).unwrap();
    let path = folder.join(format!("{shape:?}-{states}.graph.ron"));
    std::fs::write(&path, text(states, shape)).unwrap();
    path
}

/// A script that fires each of these triggers and expects the next state, and ends with a failure to explain.
fn script(triggers: impl Iterator<Item = usize>) -> GraphTest {
    let mut test = GraphTest::new(String::new());
    for (trigger, state) in triggers.zip(1..) {
        test.script.extend([
            Step::Fire(format!("leave{trigger}")),
            Step::Play(2),
            Step::State(format!("S{state}")),
            Step::NotState(format!("S{}", state - 1)),
        ]);
    }
    test.script.push(Step::State("S0".into()));
    test
}

/// What `limber test` does. Returns how many states and transitions the test has not reached.
fn run(path: &Path, test: &GraphTest) -> usize {
    let project = Project::open(path).unwrap();
    let build = project.build();
    let bench = Bench { project: &project, build: &build, physics: &|| Box::new(|_, _, _, _| {}) };
    let mut coverage = Coverage::new(project.document(), &build);
    let report = bench.run(test, project.folder());
    coverage.add(report.replay.lanes());
    assert_eq!(report.failures.len(), 1);
    coverage.unreached(project.document()).len()
}

fn edited(base: &Document, states: impl Iterator<Item = usize>, change: impl Fn(&mut State)) -> Document {
    let mut document = base.clone();
    let mut keys = states.map(|n| format!("state{n}").parse::<Key>().unwrap());
    Transaction::apply(&mut document, |edit| keys.try_for_each(|key| edit.update(&key, &change))).unwrap();
    document
}

/// The quickest time from cold caches, as a command starts, and then from warm ones. Work that is repeated at once
/// finds the smaller graph still in the cache, but not the larger.
fn quickest(work: impl Fn()) -> [Duration; 2] {
    let mut sweep = vec![1u8; SWEEP];
    let mut round = |is_cold: bool| {
        if is_cold {
            for byte in std::hint::black_box(&mut sweep).iter_mut().step_by(64) {
                *byte = byte.wrapping_add(1);
            }
        }
        let start = Instant::now();
        work();
        start.elapsed()
    };
    [true, false].map(|is_cold| (0..ROUNDS).map(|_| round(is_cold)).min().unwrap())
}

/// The times of `limber diff` and `limber merge`, and then of their work on graphs that are already in memory, when
/// one side renames `count` states and the other tags them.
fn diff_and_merge(file: &Path, count: usize) -> [[Duration; 2]; 4] {
    let base = Document::open(file).unwrap();
    let ours = edited(&base, 0..count, |state| state.name.push('x'));
    let theirs = edited(&base, 0..count, |state| state.tags.push("tagged".into()));
    let [our_file, their_file, merged] = ["ours", "theirs", "merged"].map(|it| file.with_file_name(it));
    std::fs::write(&our_file, ours.to_text()).unwrap();
    std::fs::write(&their_file, theirs.to_text()).unwrap();
    [
        quickest(|| {
            let Ok(FileVersions::Graphs([old, new])) = FileVersions::open([file, &our_file]) else {
                panic!()
            };
            assert_eq!(diff(&old, &new).len(), count);
        }),
        quickest(|| {
            assert!(merge_files([file, &our_file, &their_file], &merged).unwrap().errors.is_empty());
            std::fs::remove_file(&merged).unwrap();
        }),
        quickest(|| assert_eq!(diff(&base, &ours).len(), count)),
        quickest(|| assert_eq!(merge(&base, &ours, &theirs).problems, [])),
    ]
}

fn main() {
    let states = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(500);
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let sizes = [states, 10 * states];
    let names = [
        "Test that visits every state",
        "Test that visits eleven states",
        "`diff`, five states edited",
        "`merge`, five states edited",
        "Comparing in memory, five states edited",
        "Merging in memory, five states edited",
        "`diff`, every state edited",
        "`merge`, every state edited",
        "Comparing in memory, every state edited",
        "Merging in memory, every state edited",
    ];
    let [small, large] = sizes.map(|states| {
        let ring = write(folder, states, Shape::Ring);
        let dense = write(folder, states, Shape::Dense);
        let long = script(std::iter::repeat_n(0, states - 1));
        let short = script(0..10);
        let mut times = vec![
            // The last conduit and the one global transition are left.
            quickest(|| assert_eq!(run(&ring, &long), 2)),
            // Each state has two transitions, and the script reaches eleven states by ten of them.
            quickest(|| assert_eq!(run(&dense, &short), 3 * states - 21)),
        ];
        times.extend(diff_and_merge(&dense, FEW));
        times.extend(diff_and_merge(&dense, states));
        times
    });
    println!(
        "| | {} states | {} states | Growth | With warm caches |\n|---|---|---|---|---|",
        sizes[0], sizes[1]
    );
    for (name, (small, large)) in names.into_iter().zip(small.into_iter().zip(large)) {
        let [cold, warm] = [0, 1].map(|at| large[at].div_duration_f64(small[at]));
        println!("| {name} | {:.1?} | {:.1?} | {cold:.1}× | {warm:.1}× |", small[0], large[0]);
    }
}
