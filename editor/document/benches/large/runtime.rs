//! The cost of an update, and the size of an instance.

use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use limber_document::Key;
use limber_project::Project;
use limber_runtime::{Detail, Graph, Instance, Parameter, Scratch};

use crate::graphs::{LAYERS, LEVELS};
use crate::{MEMORY, graphs, timed};

const SIZES: [usize; 3] = [1000, 16_000, 60_000];
const ROUNDS: usize = 200;
/// The parameters repeat after this many updates, in which every machine that can changes state twice.
const CYCLE: usize = 240;

struct Subject {
    graph: Arc<Graph>,
    /// Nodes, states, conduits and transitions.
    nodes: usize,
}

impl Subject {
    fn open(path: &Path) -> Self {
        let project = Project::open(path).unwrap();
        let build = project.build();
        let export =
            build.export(&Key::default_dataset()).unwrap_or_else(|| panic!("{:?}", build.problems[0]));
        let nodes = project.document().items().filter(|(_, item)| item.scope.owner().is_some()).count();
        Self { graph: Arc::new(Graph::from_bytes(&export).unwrap()), nodes }
    }
}

struct Player {
    instance: Instance,
    /// Each parameter, with its value in each update of the cycle.
    inputs: Vec<(Parameter<f32>, Vec<f32>)>,
}

impl Player {
    fn new(graph: &Arc<Graph>) -> Self {
        let wave = |name: &str, height: f32, phase: f32| {
            let value = |update: usize| {
                height * (0.5 + 0.5 * (phase + std::f32::consts::TAU * update as f32 / CYCLE as f32).sin())
            };
            (graph.parameter(name).unwrap(), (0..CYCLE).map(value).collect())
        };
        let overlays = (0..LAYERS).map(|index| wave(&format!("overlay{index}"), 1.0, index as f32));
        let mut player = Self {
            instance: Instance::new(graph.clone()),
            inputs: overlays.chain([wave("speed", 6.0, 0.0)]).collect(),
        };
        player.play(CYCLE, |_| {});
        assert_eq!(player.instance.states().len(), LEVELS + LAYERS);
        player
    }

    fn play(&mut self, updates: usize, mut after: impl FnMut(&mut Instance)) {
        for update in 0..updates {
            for (parameter, values) in &self.inputs {
                self.instance.set(*parameter, values[update % CYCLE]).unwrap();
            }
            self.instance.update(1.0 / 60.0).unwrap();
            after(black_box(&mut self.instance));
        }
    }
}

pub fn only_play(folder: &Path, nodes: usize, updates: usize) {
    counted_updates(&mut Player::new(&Subject::open(&graphs::write(folder, nodes)).graph), updates);
}

/// A function of its own, so that a profiler can be told to count only this.
#[inline(never)]
fn counted_updates(player: &mut Player, updates: usize) {
    player.play(updates, |_| {});
}

pub fn report(folder: &Path) {
    let subjects = SIZES.map(|nodes| Subject::open(&graphs::write(folder, nodes)));
    let mut players = subjects.each_ref().map(|subject| Player::new(&subject.graph));
    let mut scratch = Scratch::new(subjects[0].graph.skeleton());
    let mut best = [[Duration::MAX; 2]; SIZES.len()];
    for _ in 0..ROUNDS {
        for (player, [alone, with_pose]) in players.iter_mut().zip(&mut best) {
            *alone = timed(|| player.play(CYCLE, |_| {})).1.min(*alone);
            let pose = |instance: &mut Instance| assert!(instance.pose(&mut scratch, Detail::Full).is_some());
            *with_pose = timed(|| player.play(CYCLE, pose)).1.min(*with_pose);
        }
    }
    println!("| Nodes | Update | Against the smallest | With its tasks |\n|---|---|---|---|");
    for (subject, times) in subjects.iter().zip(best) {
        let [alone, with_pose] = times.map(|time| time.as_nanos() / CYCLE as u128);
        println!(
            "| {} | {alone} ns | {:.2}× | {with_pose} ns |",
            subject.nodes,
            times[0].div_duration_f64(best[0][0])
        );
    }

    println!(
        "\n| Nodes | State | For each node | Poses | Lists | All | Making one | Copying its state and poses | Copying all |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let hero = Subject::open(&folder.join("hero.graph.ron"));
    [("hero, ", &hero)].into_iter().chain(subjects.iter().map(|subject| ("", subject))).for_each(footprint);
    println!();
}

fn footprint((name, Subject { graph, nodes }): (&str, &Subject)) {
    let before = MEMORY.current_usage();
    let instance = Instance::new(graph.clone());
    let all = MEMORY.current_usage() - before + size_of::<Instance>();
    let (poses, lists) = instance.pose_and_list_bytes();
    let state = all - poses - lists;

    // The lists are only reserved, so nothing is written to them.
    let making = (0..ROUNDS).map(|_| timed(|| Instance::new(graph.clone())).1).min().unwrap();
    let [copying, copying_all] = [state + poses, all].map(|size| {
        let bytes = vec![1u8; size];
        (0..ROUNDS).map(|_| timed(|| black_box(&bytes).clone()).1).min().unwrap()
    });
    let each = state as f64 / *nodes as f64;
    println!(
        "| {name}{nodes} | {state} B | {each:.1} B | {poses} B | {lists} B | {all} B | {making:.1?} | {copying:.1?} | {copying_all:.1?} |"
    );
}
