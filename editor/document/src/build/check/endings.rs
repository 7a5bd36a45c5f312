//! States that are never left, and clips that leave a moving character frozen.
//!
//! A death is both and is meant, so each warning needs a sign that play is to go on.

use std::cell::OnceCell;

use limber_runtime::parts::{Clip, MachineDef, PoseOp, Program, StateIx};

use super::exits::{Exit, exits_around, has_exit};
use super::upstream::under;
use crate::build::compile::{Filling, Logic};
use crate::kinds::State;
use crate::markup::{ClipMarkup, names_an_action, words};
use crate::{Assets, ClipPace, Code, Document, Key, Problem};

/// One of these in a state's name or tags says that it is meant to be the last.
const FINAL: [&str; 12] = [
    "final",
    "end",
    "done",
    "finished",
    "exit",
    "death",
    "dead",
    "die",
    "dying",
    "killed",
    "destroyed",
    "ragdoll",
];
/// In metres a second.
const MOVING: f32 = 0.3;

/// What can be told from the logic, for all datasets.
pub(crate) struct Endings<'a> {
    document: &'a Document,
    logic: &'a Logic,
    /// Most graphs give no cause to work these out.
    exits: OnceCell<Vec<Exit>>,
    /// The states that end a one-way sequence, which is a fault only if they play a gait or an action.
    last_states: Vec<StateIx>,
}

impl<'a> Endings<'a> {
    /// Reports each state that cannot be left in a machine that otherwise goes back and forth.
    pub fn new(document: &'a Document, logic: &'a Logic, problems: &mut Vec<Problem>) -> Self {
        let mut endings = Self { document, logic, exits: OnceCell::new(), last_states: Vec::new() };
        let program = &logic.program;
        for (node, pose) in program.poses.iter().enumerate() {
            let PoseOp::Machine(machine) = &pose.op else { continue };
            let mut last: Vec<StateIx> =
                machine.states().filter(|&it| !has_exit(program, machine, it)).collect();
            last.retain(|&state| machine.state_count > 1 && !endings.is_final(&logic.state_keys[state.at()]));
            if last.is_empty() || endings.exit(node) != Exit::None {
                continue;
            }
            let entrances = entrances(program, machine);
            let is_target = |state: StateIx| machine.globals.iter().any(|way| way.target == state);
            // A state that nothing leads to has its own warning.
            last.retain(|&it| it == machine.entry || entrances[place(machine, it)] > 0 || is_target(it));
            match has_cycle(program, machine, entrances) {
                true => problems.extend(last.into_iter().map(|state| endings.dead_end(state))),
                false => endings.last_states.extend(last),
            }
        }
        endings
    }

    /// Reports what depends on a dataset's clips.
    pub fn check(&self, assets: &Assets, filling: &Filling, problems: &mut Vec<Problem>) {
        let program = &self.logic.program;
        let played = |op: &PoseOp| {
            let PoseOp::Clip(def) = op else { return None };
            let clip = filling.clip(def.slot)?.0;
            Some((clip, def.looping.unwrap_or(clip.looping), def.reverse))
        };
        let is_passing = |op: &PoseOp| match played(op) {
            Some((clip, true, _)) => mean_speed(clip) > MOVING,
            Some((clip, false, _)) => names_an_action(&clip.name) && !says_final(&clip.name),
            None => false,
        };
        for &state in &self.last_states {
            if program.states[state.at()]
                .pose
                .is_some_and(|pose| under(program, pose).into_iter().any(is_passing))
            {
                problems.push(self.dead_end(state));
            }
        }
        for (node, (pose, key)) in program.poses.iter().zip(&self.logic.pose_keys).enumerate() {
            let Some((clip, false, is_reversed)) = played(&pose.op) else { continue };
            if !ends_moving(clip, is_reversed) {
                continue;
            }
            let is_cycle = || {
                assets.loops(&clip.name, &ClipMarkup { looping: None, ..self.document.markup_of(&clip.name) })
            };
            let freezes = match self.exit(node) {
                Exit::Time => false,
                Exit::Input => true,
                Exit::None | Exit::Global => is_cycle(),
            };
            if freezes && !self.document.ancestors(key).any(|state| self.is_final(state)) {
                let message = format!(
                    "`{}` plays once and is still travelling at its end, so the character freezes in mid-stride. Set it \
                     to loop, or add a transition for when it has finished.",
                    clip.name
                );
                problems.push(Problem::warning(Code::FrozenClip, key, message));
            }
        }
    }

    fn exit(&self, node: usize) -> Exit {
        self.exits.get_or_init(|| exits_around(&self.logic.program))[node]
    }

    fn is_final(&self, state: &Key) -> bool {
        self.document.get::<State>(state).is_some_and(|State { name, tags, .. }| {
            tags.iter().map(|tag| &tag.0).chain([name]).any(|name| says_final(name))
        })
    }

    fn dead_end(&self, state: StateIx) -> Problem {
        let message = "Nothing leads out of this state. Draw a conduit from it, or give it the tag `final` if that is meant.";
        Problem::warning(Code::DeadEnd, &self.logic.state_keys[state.at()], message)
    }
}

fn says_final(name: &str) -> bool {
    words(name).iter().any(|word| FINAL.contains(&word.as_str()))
}

fn mean_speed(clip: &Clip) -> f32 {
    if clip.length() > 0.0 { (clip.distance() / clip.length()) as f32 } else { 0.0 }
}

/// A clip that slows to under half of its speed is coming to rest.
fn ends_moving(clip: &Clip, is_reversed: bool) -> bool {
    let (mean, length) = (mean_speed(clip), clip.keys.duration());
    mean > MOVING
        && ClipPace::of(&clip.root, length, if is_reversed { 0.0 } else { length }).speed > 0.5 * mean
}

fn place(machine: &MachineDef, state: StateIx) -> usize {
    state.at() - machine.first_state.at()
}

/// The other states that a state's conduits lead to.
fn targets(program: &Program, state: StateIx) -> impl Iterator<Item = StateIx> {
    program.states[state.at()].transitions.iter().map(|way| way.target).filter(move |&target| target != state)
}

/// For each of a machine's states, how many transitions of conduits lead to it.
fn entrances(program: &Program, machine: &MachineDef) -> Vec<usize> {
    let mut counts = vec![0; machine.state_count as usize];
    machine.states().flat_map(|state| targets(program, state)).for_each(|to| counts[place(machine, to)] += 1);
    counts
}

/// Whether conduits lead back to some state, by Kahn's topological sort.
fn has_cycle(program: &Program, machine: &MachineDef, mut entrances: Vec<usize>) -> bool {
    let mut ready: Vec<StateIx> = machine.states().filter(|&it| entrances[place(machine, it)] == 0).collect();
    while let Some(state) = ready.pop() {
        for target in targets(program, state) {
            entrances[place(machine, target)] -= 1;
            ready.extend((entrances[place(machine, target)] == 0).then_some(target));
        }
    }
    entrances.iter().any(|&count| count > 0)
}
