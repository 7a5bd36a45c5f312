//! What a running character is doing, for logs and for the editor. These calls allocate.

use std::collections::HashMap;

use glam::Vec3;

use crate::nodes::defs::{LayerMode, MatrixDef, PoseOp};
use crate::program::{PoseIx, ValueIx};
use crate::run::View;
use crate::tasks::{self, Op};
use crate::{Detail, Id, Instance, Pose, Scratch, Value};

/// The running parts of a graph, by their keys in the graph file.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// Pose nodes, layers and states.
    pub nodes: HashMap<Id, NodeActivity>,
    /// The transitions that are blending.
    pub transitions: HashMap<Id, TransitionActivity>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeActivity {
    /// A node's weight in the node that it feeds; a state's, in its machine.
    pub weight: f32,
    pub fraction: f32,
    pub length: f32,
    /// False for a state that is being left.
    pub current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransitionActivity {
    pub progress: f32,
    pub length: f32,
    /// The key of the state under the target, unless that has been frozen.
    pub from: Option<Id>,
}

/// A state that is current in its machine, or is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningState {
    pub machine: Id,
    pub key: Id,
    /// New each time that the state starts.
    pub run: u32,
    pub current: bool,
    pub blending_in: bool,
}

/// How a state stands in time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateTrack {
    pub length: f32,
    pub fraction: f32,
    pub looping: bool,
    /// Each sync interval's ID, and the fraction of the length at which it starts.
    pub intervals: Vec<(Id, f32)>,
}

/// A scheduled task.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskInfo {
    pub kind: TaskKind,
    /// Places in the same list.
    pub inputs: Vec<usize>,
    /// How many buffers are taken while it runs.
    pub buffers: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TaskKind {
    Rest,
    Sample {
        clip: String,
        time: f32,
    },
    Supplied,
    LoadCached,
    StoreCached,
    Mask,
    Blend {
        weight: f32,
    },
    Layer {
        mode: LayerMode,
        weight: f32,
    },
    /// An IK node's, with that node's key.
    Solve {
        node: Id,
        weight: f32,
    },
    DriveRagdoll,
    ReadRagdoll {
        weight: f32,
    },
}

/// How a behaviour matrix stands.
#[derive(Clone, Debug, PartialEq)]
pub struct MatrixActivity {
    /// The current behaviour; beyond the last one, a hook.
    pub current: usize,
    pub hold_left: f32,
    /// What multiplies each column's weights, and whether it is enabled.
    pub columns: Vec<(f64, bool)>,
    /// The draws so far, row after row.
    pub counts: Vec<u32>,
}

/// Where a running warp's clip goes from here, in the character's space.
#[derive(Clone, Debug, PartialEq)]
pub struct WarpPaths {
    pub key: Id,
    pub warped: Vec<Vec3>,
    pub unwarped: Vec<Vec3>,
}

impl Activity {
    fn visit(&mut self, view: View<'_>, node: PoseIx, weight: f32) {
        let entry = |clock: crate::clock::Clock<'_>, weight, current| NodeActivity {
            weight,
            fraction: clock.fraction() as f32,
            length: clock.length() as f32,
            current,
        };
        let (op, here) = view.graph.here(node);
        self.nodes.insert(here.key, entry(view.clock(node), weight, true));
        match &view.graph.program.poses[node.at()].op {
            PoseOp::Machine(machine) => {
                let stack = machine.stack(view, here);
                let key = |level: usize| view.graph.program.states[stack[level].at()].key;
                let mut left = 1.0;
                for (level, &state) in stack.iter().enumerate().rev() {
                    let cell = &view.character.cells.states[state.at()];
                    let weight = left * cell.blend_weight();
                    left -= weight;
                    self.nodes
                        .insert(key(level), entry(view.state_clock(state), weight, level + 1 == stack.len()));
                    if cell.is_blending()
                        && let Some(way) = machine.all_ways(&view.graph.program).find(|way| cell.came_by(way))
                    {
                        let from = level.checked_sub(1).map(key);
                        self.transitions.insert(
                            way.key,
                            TransitionActivity {
                                progress: cell.blend_progress(),
                                length: cell.blend_length,
                                from,
                            },
                        );
                    }
                }
            }
            PoseOp::Layers(def) => {
                for layer in &def.layers {
                    self.nodes.insert(
                        layer.key,
                        entry(view.clock(layer.source), view.last_weight(layer.weight), true),
                    );
                }
            }
            _ => {}
        }
        for branch in 0..op.branches(view, here) {
            if let Some(input) = op.branch(view, here, branch) {
                self.visit(view, input, op.branch_weight(view, here, branch));
            }
        }
    }
}

fn current_states(view: View<'_>, node: PoseIx, outer: &str, depth: usize, found: &mut Vec<(usize, String)>) {
    match &view.graph.program.poses[node.at()].op {
        PoseOp::Machine(machine) | PoseOp::Matrix(MatrixDef { machine, .. }) => {
            let state = &view.graph.program.states[machine.current(view, view.graph.here(node).1).at()];
            let path = if depth == 0 { state.name.clone() } else { format!("{outer}/{}", state.name) };
            found.push((depth, path.clone()));
            state.pose.inspect(|&pose| current_states(view, pose, &path, depth + 1, found));
        }
        PoseOp::GraphSlot(slot) => {
            if let Some((guest, root)) = slot.guest(view).filter(|guest| guest.0.character.started) {
                current_states(guest, root, outer, depth, found);
            }
        }
        _ => view.running(node).for_each(|input| current_states(view, input, outer, depth, found)),
    }
}

impl Instance {
    fn started_root(&self) -> Option<PoseIx> {
        self.graph.program.root.filter(|_| self.character.started)
    }

    /// The current state of each machine, outermost first, as a path of names: `Ground/Move`.
    ///
    /// Machines inside a state that is being left are not listed. This is for logs, and allocates; game
    /// logic should read a state's tags from [`events`](Self::events).
    pub fn states(&self) -> Vec<String> {
        let mut found = Vec::new();
        self.started_root().inspect(|&root| current_states(self.view(), root, "", 0, &mut found));
        found.sort_by_key(|&(depth, _)| depth);
        found.into_iter().map(|(_, path)| path).collect()
    }

    #[doc(hidden)]
    pub fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        self.started_root().inspect(|&root| activity.visit(self.view(), root, 1.0));
        activity
    }

    /// The values of the nodes whose keys are `wanted`. Those that the last update did not need are
    /// computed on a copy, so looking changes nothing.
    #[doc(hidden)]
    pub fn probe(&self, wanted: impl Fn(Id) -> bool) -> HashMap<Id, Value> {
        self.probe_nodes(&self.value_nodes(wanted))
    }

    #[doc(hidden)]
    pub fn value_nodes(&self, wanted: impl Fn(Id) -> bool) -> Vec<ValueIx> {
        let values = (0..).map(ValueIx).zip(&self.graph.program.values);
        values.filter(|(_, def)| wanted(def.key)).map(|(node, _)| node).collect()
    }

    /// The same as [`probe`](Self::probe), for nodes that have been looked up in this graph before.
    #[doc(hidden)]
    pub fn probe_nodes(&self, nodes: &[ValueIx]) -> HashMap<Id, Value> {
        let mut copy = self.clone();
        nodes.iter().map(|&node| (self.graph.program.values[node.at()].key, copy.run().value(node))).collect()
    }

    /// The track of the state with this key. It means something only while the state runs.
    #[doc(hidden)]
    pub fn state_track(&self, key: Id) -> Option<StateTrack> {
        let clock =
            self.view().clock_of(self.graph.program.states.iter().find(|state| state.key == key)?.pose);
        let intervals =
            (0..clock.count()).map(|index| (clock.interval_id(index), clock.interval_start(index) as f32));
        let (length, fraction) = (clock.length() as f32, clock.fraction() as f32);
        Some(StateTrack { length, fraction, looping: clock.looping, intervals: intervals.collect() })
    }

    /// The running nodes of this graph, not counting those of its guests.
    fn running_nodes(&self) -> Vec<PoseIx> {
        let mut nodes: Vec<PoseIx> = self.started_root().into_iter().collect();
        let mut visited = 0;
        while let Some(&node) = nodes.get(visited) {
            nodes.extend(self.view().running(node));
            visited += 1;
        }
        nodes
    }

    /// The running states of this graph, outer machines first, and in each the oldest first.
    #[doc(hidden)]
    pub fn running_states(&self) -> Vec<RunningState> {
        let mut found = Vec::new();
        for node in self.running_nodes() {
            let (op, here) = self.graph.op(node);
            let stack = op.machine().map_or(&[][..], |machine| machine.stack(self.view(), here));
            found.extend(stack.iter().enumerate().map(|(level, state)| {
                let cell = &self.character.cells.states[state.at()];
                let (key, current) = (self.graph.program.states[state.at()].key, level + 1 == stack.len());
                RunningState {
                    machine: here.key,
                    key,
                    run: cell.run,
                    current,
                    blending_in: cell.is_blending(),
                }
            }));
        }
        found
    }

    /// Runs `updates`, and returns the notes of their decisions. `subjects` get their reasons too.
    #[cfg(feature = "record")]
    #[doc(hidden)]
    pub fn traced(&mut self, subjects: &[Id], updates: impl FnOnce(&mut Self)) -> Vec<crate::trace::Note> {
        self.frame.trace =
            Some(Box::new(crate::trace::Trace { subjects: subjects.to_vec(), notes: Vec::new() }));
        updates(self);
        self.frame.trace.take().map(|trace| trace.notes).unwrap_or_default()
    }

    /// Whether it has had an update, and its seed.
    #[doc(hidden)]
    pub fn beginning(&self) -> (bool, u64) {
        (self.character.started, self.character.seed)
    }

    /// Whether the pose slot with this index holds a pose.
    #[doc(hidden)]
    pub fn is_supplied(&self, slot: usize) -> bool {
        self.character.supplied.get(slot).is_some_and(|supplied| supplied.filled)
    }

    /// Where the game last said that the character stands.
    #[doc(hidden)]
    pub fn world_transform(&self) -> glam::Affine3A {
        self.character.world
    }

    #[doc(hidden)]
    pub fn warp_paths(&self) -> Vec<WarpPaths> {
        let paths = |node: PoseIx| {
            let PoseOp::Warp(warp) = &self.graph.program.poses[node.at()].op else { return None };
            let here = self.graph.here(node).1;
            let [warped, unwarped] = warp.paths(self.view(), here, self.frame.motion)?;
            Some(WarpPaths { key: here.key, warped, unwarped })
        };
        self.running_nodes().into_iter().filter_map(paths).collect()
    }

    /// The behaviour matrix with this key, if it is running. Its inputs are computed on a copy.
    #[doc(hidden)]
    pub fn matrix(&self, key: Id) -> Option<MatrixActivity> {
        let here = self
            .running_nodes()
            .into_iter()
            .map(|node| self.graph.here(node).1)
            .find(|here| here.key == key)?;
        let PoseOp::Matrix(def) = &self.graph.program.poses[here.node.at()].op else { return None };
        let (mut copy, count) = (self.clone(), def.behaviours.len());
        let run = &mut copy.run();
        let cell = *MatrixDef::cell(run, here);
        Some(MatrixActivity {
            current: def.current(run.view(), here),
            hold_left: cell.left.max(0.0) as f32,
            columns: (0..count).map(|to| (def.factor(run, to), def.is_enabled(run, to))).collect(),
            counts: run.character.cells.counts[cell.counts as usize..][..count * count].to_vec(),
        })
    }

    /// The bytes that this instance keeps for poses, and those reserved for its lists of events and tasks.
    #[doc(hidden)]
    pub fn pose_and_list_bytes(&self) -> (usize, usize) {
        fn reserved<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let (character, tasks) = (&self.character, &self.frame.tasks);
        let poses = character.supplied.len() + usize::from(character.last_pose.is_some());
        let floats = poses * Pose::float_count(self.graph.skeleton().len());
        let events = reserved(&self.frame.events) + reserved(&character.holding);
        (
            floats * size_of::<f32>() + character.caches.bytes() + reserved(&character.supplied),
            events
                + reserved(&tasks.all)
                + reserved(&tasks.order)
                + reserved(&tasks.goals)
                + reserved(&tasks.masks.terms),
        )
    }

    /// Whether the graph has a graph slot or a pose slot.
    #[doc(hidden)]
    pub fn has_slots(&self) -> bool {
        !self.character.guests.is_empty() || !self.character.supplied.is_empty()
    }

    /// How many value nodes the last update computed.
    #[doc(hidden)]
    pub fn computed_values(&self) -> usize {
        self.character.computed as usize
    }

    /// The last update's tasks, in the order in which they run.
    #[doc(hidden)]
    pub fn tasks(&self) -> Vec<TaskInfo> {
        let order = &self.frame.tasks.order;
        let places: HashMap<u32, usize> =
            order.iter().enumerate().map(|(place, &task)| (task, place)).collect();
        let mut held = 0;
        let describe = |task: &tasks::Task| {
            let owner = self.guest_at(task.path);
            let kind = match task.op {
                Op::Rest => TaskKind::Rest,
                Op::Sample { slot, time } => {
                    let clip = owner.and_then(|owner| owner.graph.clip(slot));
                    clip.map_or(TaskKind::Rest, |clip| TaskKind::Sample { clip: clip.name.clone(), time })
                }
                Op::Supplied { .. } => TaskKind::Supplied,
                Op::Load { .. } => TaskKind::LoadCached,
                Op::Store { .. } => TaskKind::StoreCached,
                Op::Mask { .. } => TaskKind::Mask,
                Op::Solve { node, weight, .. } => {
                    let def = owner.and_then(|owner| owner.graph.program.poses.get(node.at()));
                    TaskKind::Solve { node: def.map_or(Id::NONE, |def| def.key), weight }
                }
                Op::Drive { .. } => TaskKind::DriveRagdoll,
                Op::Read { weight, .. } => TaskKind::ReadRagdoll { weight },
                Op::Blend { weight } | Op::Slerp { weight } => TaskKind::Blend { weight },
                Op::Layer { mode, weight } => TaskKind::Layer { mode, weight },
            };
            let buffers = held + usize::from(task.inputs().is_empty());
            held = held + usize::from(kind != TaskKind::StoreCached) - task.inputs().len();
            TaskInfo { kind, inputs: task.inputs().iter().map(|input| places[input]).collect(), buffers }
        };
        self.frame.tasks.scheduled().map(describe).collect()
    }

    /// The pose that one of [`tasks`](Self::tasks) makes.
    #[doc(hidden)]
    pub fn task_pose<'s>(&mut self, place: usize, scratch: &'s mut Scratch) -> Option<&'s Pose> {
        let tasks = &mut self.frame.tasks;
        let size = tasks.all[*tasks.order.get(place)? as usize].size as usize;
        Some(tasks::execute(
            &self.graph,
            &mut self.character,
            tasks,
            place + 1 - size..place + 1,
            scratch,
            Detail::Full,
        ))
    }
}
