//! The checks that depend on which clips fill the slots.

use std::rc::Rc;

use foldhash::HashMap;
use limber_runtime::Id;
use limber_runtime::parts::{
    BlendDef, BlendSpaceDef, Clip, Gate, LayerMode, LayersDef, MachineDef, OneShotDef, PoseIx, PoseOp,
    SamplePlaces, SlotIx, Spacing, StateQuery, StateRef, SwitchDef, TransitionDef, ValueOp, WarpDef,
};

use super::upstream::{played, under};
use crate::build::compile::{Filling, Logic};
use crate::{Code, Document, Key, Problem};

/// Root speeds closer than this, in metres a second, cannot be told apart.
const SAME_SPEED: f64 = 0.01;

/// What a pose node gives in one dataset.
#[derive(Clone, Default)]
struct Traits<'a> {
    has_pose: bool,
    /// The name of a full clip under the node, and of an additive one.
    full: Option<&'a str>,
    additive: Option<&'a str>,
    /// The node's clip and its intervals, where one clip stands for it.
    track: Option<(&'a str, Rc<[Id]>)>,
    always_loops: bool,
}

impl Traits<'_> {
    /// Whether a layer over it must be additive. An overriding layer on an additive base is additive itself.
    fn wants_additive(&self, mode: LayerMode) -> bool {
        mode.is_additive() || (self.additive.is_some() && self.full.is_none())
    }
}

struct Checker<'a> {
    document: &'a Document,
    logic: &'a Logic,
    filling: &'a Filling,
    traits: Vec<Traits<'a>>,
    /// The intervals of each slot's clip, by whether it loops and whether it plays in reverse.
    intervals: HashMap<(SlotIx, bool, bool), Rc<[Id]>>,
    problems: &'a mut Vec<Problem>,
}

pub(crate) fn dataset(document: &Document, logic: &Logic, filling: &Filling, problems: &mut Vec<Problem>) {
    let mut checker = Checker {
        document,
        logic,
        filling,
        intervals: HashMap::default(),
        traits: Vec::with_capacity(logic.pose_keys.len()),
        problems,
    };
    for (pose, key) in logic.program.poses.iter().zip(&logic.pose_keys) {
        let traits = checker.node(key, &pose.op);
        checker.traits.push(traits);
    }
    checker.endless_waits();
    match logic.program.root.map(|root| checker.traits[root.0 as usize].clone()) {
        Some(Traits { additive: Some(clip), full: None, .. }) => checker.problems.push(Problem::error(
            Code::AdditiveMismatch,
            &Key::root(),
            format!("The result is the additive clip `{clip}`, where a full pose is needed. Play it in an additive layer."),
        )),
        Some(Traits { has_pose: false, .. }) if document.inclusions.values().all(|it| it.graph.is_ok()) => {
            checker.problems.push(Problem::warning(Code::NoPose, &Key::root(), "Nothing has a clip, so the character stands in its rest pose. Fill a slot."));
        }
        None if document.content(&Key::root()) == crate::Content::Empty => {
            checker.problems.push(Problem::warning(Code::NoPose, &Key::root(), "Nothing is wired to the result, so the character stands in its rest pose."));
        }
        _ => {}
    }
}

impl<'a> Checker<'a> {
    fn of(&self, node: PoseIx) -> &Traits<'a> {
        &self.traits[node.0 as usize]
    }

    fn node(&mut self, key: &Key, op: &PoseOp) -> Traits<'a> {
        let sampled = |slot: SlotIx| {
            let Some((clip, additive)) = self.filling.clip(slot) else { return Traits::default() };
            let name = clip.name.as_str();
            Traits {
                has_pose: true,
                full: (!additive).then_some(name),
                additive: additive.then_some(name),
                ..Traits::default()
            }
        };
        match op {
            PoseOp::Clip(def) => self.filling.clip(def.slot).map_or_else(Traits::default, |(clip, _)| {
                let moves = clip.length() > 0.0;
                let looping = def.looping.unwrap_or(clip.looping);
                let intervals = self.intervals.entry((def.slot, looping, def.reverse));
                let track = moves.then(|| {
                    (
                        clip.name.as_str(),
                        intervals.or_insert_with(|| clip.intervals(looping, def.reverse).into()).clone(),
                    )
                });
                Traits { track, always_loops: looping && moves, ..sampled(def.slot) }
            }),
            PoseOp::Frame(def) => sampled(def.slot),
            PoseOp::Driven(def) => sampled(def.slot),
            PoseOp::Matching(def) => {
                let first = def.takes.iter().map(|&slot| sampled(slot)).find(|take| take.has_pose);
                Traits { always_loops: true, ..first.unwrap_or_default() }
            }
            PoseOp::Crossfade(def) => {
                let Traits { track, always_loops, .. } = self.of(def.inputs[0]).clone();
                Traits { track, always_loops, ..self.mixed(key, def.inputs.into_iter()) }
            }
            PoseOp::Emit(def) => self.of(def.input).clone(),
            PoseOp::Blend(def) => self.blend(key, def),
            PoseOp::BlendSpace(def) => self.blend_space(key, def),
            PoseOp::DatasetBlend(def) => self.of(def.input).clone(),
            PoseOp::Selector(def) | PoseOp::Switch(SwitchDef { selector: def, .. }) => {
                self.mixed(key, def.options.iter().map(|option| option.1))
            }
            PoseOp::Speed(def) => self.of(def.input).clone(),
            PoseOp::RootOverride(def) => self.of(def.input).clone(),
            PoseOp::Machine(def) => self.machine(key, def),
            PoseOp::Random(def) => self.mixed(key, def.options.iter().map(|option| option.1)),
            PoseOp::Matrix(def) => {
                let states = &self.logic.program.states;
                let traits =
                    self.mixed(key, def.machine.states().filter_map(|state| states[state.0 as usize].pose));
                Traits { always_loops: false, ..traits }
            }
            PoseOp::Ik(def) => self.over_full_pose(key, &def.gate),
            PoseOp::Ragdoll(def) => self.over_full_pose(key, &def.gate),
            PoseOp::Springs(def) => self.over_full_pose(key, &def.gate),
            PoseOp::OneShot(def) => self.one_shot(key, def),
            PoseOp::FootLock(def) => self.over_full_pose(key, &def.gate),
            PoseOp::StrideWarp(def) => self.over_full_pose(key, &def.gate),
            PoseOp::Warp(def) => self.warp(key, def),
            PoseOp::Layers(def) => self.layers(key, def),
            PoseOp::GraphSlot(_) | PoseOp::PoseSlot(_) => {
                Traits { has_pose: true, full: Some("from the game"), ..Traits::default() }
            }
        }
    }

    fn over_full_pose(&mut self, key: &Key, gate: &Gate) -> Traits<'a> {
        let traits = self.of(gate.input).clone();
        if let (None, Some(clip)) = (traits.full, traits.additive) {
            let message = format!(
                "It needs a full pose, and `{clip}` is additive. Put the node after the layer blend."
            );
            self.problems.push(Problem::error(Code::AdditiveMismatch, key, message));
        }
        traits
    }

    fn one_shot(&mut self, key: &Key, def: &OneShotDef) -> Traits<'a> {
        let base = self.of(def.input).clone();
        let wants_additive = base.wants_additive(def.mode);
        let clips = def.shots.iter().filter_map(|shot| self.filling.clip(shot.slot));
        for (Clip { name, .. }, _) in clips.filter(|&(_, additive)| additive != wants_additive) {
            let message = match wants_additive {
                true => format!(
                    "It adds `{name}`, which is a full pose. Give the clip an additive reference in the Clips panel, or \
                     change the node's mode."
                ),
                false => format!(
                    "It overrides with `{name}`, which is additive. Play that in a one-shot whose mode is Additive."
                ),
            };
            self.problems.push(Problem::error(Code::AdditiveMismatch, key, message));
        }
        base
    }

    fn warp(&mut self, key: &Key, def: &WarpDef) -> Traits<'a> {
        let nodes = under(&self.logic.program, def.gate.input);
        let clips = nodes.into_iter().filter_map(|op| played(op, self.filling));
        let traits = self.of(def.gate.input).clone();
        let events = clips.flat_map(|clip| &clip.events);
        if traits.has_pose && !events.into_iter().any(|event| event.id == def.event && event.length > 0.0) {
            let name =
                self.logic.names.iter().find(|name| Id::new(name) == def.event).map_or("", String::as_str);
            let message = format!(
                "No clip under it has a ranged event `{name}`, so nothing is bent. In the Clips panel, add one over the \
                 time in which the motion may change."
            );
            self.problems.push(Problem::warning(Code::MissingEvent, key, message));
        }
        traits
    }

    /// For a node that may show any of its inputs.
    fn mixed(&mut self, key: &Key, inputs: impl Iterator<Item = PoseIx>) -> Traits<'a> {
        let mut all = Traits { always_loops: true, ..Traits::default() };
        let mut reported = false;
        for input in inputs.map(|input| self.of(input)).filter(|input| input.has_pose) {
            reported |= input.full.is_some() && input.additive.is_some();
            (all.has_pose, all.always_loops) = (true, all.always_loops && input.always_loops);
            (all.full, all.additive) = (all.full.or(input.full), all.additive.or(input.additive));
        }
        if let (Some(full), Some(additive), false) = (all.full, all.additive, reported) {
            let message = format!(
                "It mixes the additive clip `{additive}` with the full pose `{full}`. Play the additive one in an additive layer."
            );
            self.problems.push(Problem::error(Code::AdditiveMismatch, key, message));
        }
        Traits { always_loops: all.always_loops && all.has_pose, ..all }
    }

    /// For a node that mixes its inputs on one clock.
    fn in_sync(&mut self, key: &Key, inputs: &[PoseIx]) -> Traits<'a> {
        let traits = self.mixed(key, inputs.iter().copied());
        for (at, &later) in inputs.iter().enumerate() {
            inputs[..at].iter().for_each(|&earlier| self.pair_up(key, earlier, later));
        }
        Traits { track: inputs.iter().find_map(|&input| self.of(input).track.clone()), ..traits }
    }

    fn blend_space(&mut self, key: &Key, def: &BlendSpaceDef) -> Traits<'a> {
        let speeds = def.samples.iter().filter_map(|&sample| self.root_speed(sample));
        let still: Vec<&str> = speeds.filter(|it| it.0 < SAME_SPEED).map(|it| it.1).collect();
        if let (SamplePlaces::ByVelocity { .. }, [one, other, ..]) = (&def.places, &still[..]) {
            let message = format!(
                "`{one}` and `{other}` both stand still, so velocity cannot choose between them. Give clips made in \
                 place a travel velocity in the Clips panel, or place the samples by hand."
            );
            self.problems.push(Problem::error(Code::NoSpeed, key, message));
        }
        self.in_sync(key, &def.samples)
    }

    fn blend(&mut self, key: &Key, def: &BlendDef) -> Traits<'a> {
        let traits = if def.synced {
            self.in_sync(key, &def.inputs)
        } else {
            self.mixed(key, def.inputs.iter().copied())
        };
        if matches!(def.spacing, Spacing::Velocity { .. }) {
            let mut speeds: Vec<(f64, &str)> =
                def.inputs.iter().filter_map(|&input| self.root_speed(input)).collect();
            speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
            for pair in speeds.windows(2).filter(|pair| pair[1].0 - pair[0].0 < SAME_SPEED) {
                let message = format!(
                    "`{}` and `{}` both travel at {:.2} m/s, so speed cannot choose between them. Give clips made in place \
                     a travel velocity in the Clips panel, or use a range blend.",
                    pair[0].1, pair[1].1, pair[0].0
                );
                self.problems.push(Problem::error(Code::NoSpeed, key, message));
            }
        }
        traits
    }

    fn root_speed(&self, node: PoseIx) -> Option<(f64, &'a str)> {
        let PoseOp::Clip(def) = &self.logic.program.poses[node.0 as usize].op else { return None };
        let clip = self.filling.clip(def.slot)?.0;
        let speed =
            if clip.length() > 0.0 { clip.distance() / clip.length() * f64::from(def.speed) } else { 0.0 };
        Some((speed, &clip.name))
    }

    /// Warns if two nodes that run in sync would have differently named intervals side by side.
    fn pair_up(&mut self, key: &Key, a: PoseIx, b: PoseIx) {
        let (Some((a, ours)), Some((b, theirs))) = (&self.of(a).track, &self.of(b).track) else { return };
        let (short, long) = if ours.len() <= theirs.len() { (ours, theirs) } else { (theirs, ours) };
        if long.len() % short.len() != 0 || long.iter().zip(short.iter().cycle()).any(|(a, b)| a != b) {
            let message = format!(
                "`{a}` and `{b}` run in sync, but their sync markers do not pair up. Give both the same markers in the Clips panel."
            );
            self.problems.push(Problem::warning(Code::SyncMismatch, key, message));
        }
    }

    fn machine(&mut self, key: &Key, def: &MachineDef) -> Traits<'a> {
        let logic = self.logic;
        let range = def.first_state.0 as usize..(def.first_state.0 + def.state_count) as usize;
        let pose_of = |state: limber_runtime::parts::StateIx| logic.program.states[state.0 as usize].pose;
        for (state, key) in logic.program.states[range.clone()].iter().zip(&logic.state_keys[range.clone()]) {
            let Some(pose) = state.pose else { continue };
            if !self.of(pose).has_pose {
                self.problems.push(Problem::warning(
                    Code::NoPose,
                    key,
                    "The state has no clip, so nothing leads into it. Fill its slots.",
                ));
            }
            for way in state.transitions.iter().filter(|way| way.synced) {
                pose_of(way.target).inspect(|&target| self.pair_up(key, pose, target));
            }
        }
        let states = &logic.program.states[range];
        let ways = states.iter().flat_map(|state| &state.transitions).chain(&def.globals);
        ways.filter(|way| way.sync_offset != 0).for_each(|way| self.sync_offset(key, way));
        let traits = self.mixed(key, states.iter().filter_map(|state| state.pose));
        Traits { has_pose: traits.has_pose || states.iter().any(|state| state.off), ..traits }
    }

    /// Warns of an offset that passes all the sync intervals of its target.
    fn sync_offset(&mut self, machine: &Key, way: &TransitionDef) {
        let program = &self.logic.program;
        let target = &program.states[way.target.at()];
        let nodes = target.pose.map(|pose| under(program, pose)).unwrap_or_default();
        let intervals = |op: &PoseOp| match op {
            PoseOp::Clip(def) => {
                let clip = self.filling.clip(def.slot)?.0;
                Some(clip.intervals(def.looping.unwrap_or(clip.looping), def.reverse).len())
            }
            // The game may plug in anything.
            PoseOp::GraphSlot(_) => Some(usize::MAX),
            _ => None,
        };
        let count = nodes.into_iter().filter_map(intervals).max();
        if let Some(count) = count.filter(|&count| usize::from(way.sync_offset.unsigned_abs()) >= count) {
            let message = format!(
                "Its sync offset of {} reaches past the end of {}, which has {count} sync interval{}. Shorten the \
                 offset, or add sync markers in the Clips panel.",
                way.sync_offset,
                target.name,
                if count == 1 { "" } else { "s" }
            );
            let key = self.logic.transition_key(self.document, way).unwrap_or(machine);
            self.problems.push(Problem::warning(Code::SyncMismatch, key, message));
        }
    }

    fn layers(&mut self, key: &Key, def: &LayersDef) -> Traits<'a> {
        for layer in &def.layers {
            let (source, base) = (self.of(layer.source), self.of(def.base));
            let wants_additive = base.wants_additive(layer.mode);
            let message = match (wants_additive, source.full, source.additive) {
                (true, Some(clip), None) => Some(format!(
                    "An additive layer plays `{clip}`, which is a full pose. Give the clip an additive reference in the Clips \
                     panel, or change the layer's mode."
                )),
                (false, None, Some(clip)) => Some(format!(
                    "An overriding layer plays `{clip}`, which is additive. Set the layer's mode to Additive."
                )),
                _ => None,
            };
            let node = || {
                let pins = self.document.item(key).into_iter().flat_map(|blend| &blend.survey.pins);
                pins.filter_map(|pin| pin.source.as_ref()).find(|node| node.id() == layer.key).unwrap_or(key)
            };
            self.problems
                .extend(message.map(|message| Problem::error(Code::AdditiveMismatch, node(), message)));
            if layer.synced {
                self.pair_up(key, def.base, layer.source);
            }
        }
        self.of(def.base).clone()
    }

    fn endless_waits(&mut self) {
        for (value, key) in self.logic.program.values.iter().zip(&self.logic.value_keys) {
            if let ValueOp::State(def) = &value.op
                && let (StateQuery::Finished, StateRef::This(state)) = (def.query, def.state)
                && let state = &self.logic.program.states[state.0 as usize]
                && state.pose.is_some_and(|pose| self.of(pose).always_loops)
            {
                let message = format!(
                    "{} loops, so it never finishes. Set its clip to play once, or give the transition a window.",
                    state.name
                );
                self.problems.push(Problem::warning(Code::DeadEnd, key, message));
            }
        }
    }
}
