//! Writes graphs of any size for the mannequin, which all have the same part playing.
//!
//! That part is 20 machines inside each other, with a velocity blend at the bottom, under five layers that are
//! each a machine. Every level has one more state, which is never entered, and the other nodes are shared out
//! among those: machines of blend trees, with conduits, conditions and global transitions. The state `Wide`
//! holds 300 nodes on one canvas.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

pub const LEVELS: usize = 20;
pub const LAYERS: usize = 5;
/// The nodes on the canvas of the state `Wide`, and those that a level has at the least.
const WIDE: usize = 300;
const NODES_PER_LEVEL: usize = 6;
const STATES_PER_MACHINE: usize = 8;
const CLIPS: [&str; 8] = ["idle", "walk", "jog", "run", "wave", "reload", "crouch_idle", "idle_soldier"];

#[derive(Default)]
struct Writer {
    /// Each canvas's lines, and how many there are.
    canvases: BTreeMap<String, (String, usize)>,
    positions: String,
    nodes: usize,
    /// How many floats, bools and triggers only the part which never plays reads.
    spares: usize,
}

impl Writer {
    fn key(&mut self, stem: &str) -> String {
        self.nodes += 1;
        format!("{stem}-{:05x}", self.nodes * 7919 % 0x400_000)
    }

    fn put(&mut self, canvas: &str, key: &str, kind: &str) {
        let (lines, count) = self.canvases.entry(canvas.to_owned()).or_default();
        writeln!(lines, "            {key:?}: {kind},").unwrap();
        if !kind.starts_with("Conduit") {
            writeln!(self.positions, "            {key:?}: ({}, {}),", *count / 20 * 230, *count % 20 * 120)
                .unwrap();
            *count += 1;
        }
    }

    fn add(&mut self, canvas: &str, stem: &str, kind: &str) -> String {
        let key = self.key(stem);
        self.put(canvas, &key, kind);
        key
    }

    fn read(&mut self, canvas: &str, parameter: &str) -> String {
        self.add(canvas, parameter, &format!("Parameter(of: {parameter:?})"))
    }

    fn clip(&mut self, canvas: &str, clip: &str) -> String {
        self.add(canvas, "clip", &format!("Clip(slot: {clip:?})"))
    }

    fn state(
        &mut self,
        machine: &str,
        name: &str,
        fields: &str,
        pose: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let key = self.key("state");
        let pose = pose(self, &format!("{key}/pose"));
        self.put(
            &format!("{machine}/states"),
            &key,
            &format!("State(name: {name:?}, pose: {pose:?}, {fields})"),
        );
        key
    }

    fn conduit(
        &mut self,
        machine: &str,
        [from, to]: [&str; 2],
        condition: impl FnOnce(&mut Self, &str) -> String,
    ) {
        let conduit = self.add(
            &format!("{machine}/states"),
            "conduit",
            &format!("Conduit(from: {from:?}, to: {to:?})"),
        );
        let canvas = format!("{conduit}/logic");
        let condition = condition(self, &canvas);
        self.add(&canvas, "transition", &format!("Transition(condition: {condition:?})"));
    }

    fn compare(&mut self, canvas: &str, parameter: &str, rest: &str) -> String {
        let value = self.read(canvas, parameter);
        self.add(canvas, "compare", &format!("Compare(a: {value:?}, {rest})"))
    }

    /// `states` adds the states, and returns the first.
    fn machine(
        &mut self,
        canvas: &str,
        name: &str,
        states: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let key = self.key("machine");
        let entry = states(self, &key);
        self.put(canvas, &key, &format!("StateMachine(name: {name:?}, entry: {entry:?})"));
        key
    }

    fn gaits(&mut self, canvas: &str) -> String {
        let (speed, clips) =
            (self.read(canvas, "speed"), ["walk", "jog", "run"].map(|clip| self.clip(canvas, clip)));
        self.add(canvas, "gaits", &format!("VelocityBlend(speed: {speed:?}, clips: {clips:?})"))
    }

    /// A machine that goes to and fro between two states as a float passes 0.5.
    fn seesaw(&mut self, machine: &str, parameter: &str, states: [String; 2]) -> String {
        let [low, high] = &states;
        self.conduit(machine, [low, high], |it, canvas| it.compare(canvas, parameter, "b: 0.5"));
        self.conduit(machine, [high, low], |it, canvas| it.compare(canvas, parameter, "is: AtMost, b: 0.5"));
        low.clone()
    }

    /// `budget` is how many nodes the graph should have once this level and those under it are written.
    fn level(&mut self, canvas: &str, level: usize, budget: usize) -> String {
        self.machine(canvas, "", |it, machine| {
            let first = match level == LEVELS {
                true => {
                    let idle = it.state(machine, "Idle", "", |it, canvas| it.clip(canvas, "idle"));
                    let moving = it.state(machine, "Move", "tags: [\"moving\"]", Self::gaits);
                    it.seesaw(machine, "speed", [idle, moving])
                }
                false => it.state(machine, &format!("Level {level}"), "", |it, canvas| {
                    it.level(canvas, level + 1, budget)
                }),
            };
            // The deepest level is written first, and the rest of the budget is shared with those above it.
            let kept = if level == 1 { 0 } else { WIDE + NODES_PER_LEVEL * level };
            let share = it.nodes + budget.saturating_sub(it.nodes + kept) / level;
            let name = if level == 1 { "Wide" } else { "Spare" };
            let spare = it.state(machine, name, "", |it, canvas| {
                if level == 1 { it.wide(canvas, share) } else { it.spare(canvas, share) }
            });
            it.conduit(machine, [&first, &spare], |it, canvas| it.read(canvas, "never"));
            first
        })
    }

    fn wide(&mut self, canvas: &str, budget: usize) -> String {
        let mut pose = self.spare(canvas, budget.saturating_sub(WIDE));
        for _ in 0..WIDE / 12 {
            let gaits = [self.gaits(canvas), self.gaits(canvas)];
            let value = self.read(canvas, "speed");
            let inputs = format!(
                "[(pose: {pose:?}), (pose: {:?}, at: 1.0), (pose: {:?}, at: 2.0)]",
                gaits[0], gaits[1]
            );
            pose = self.add(
                canvas,
                "blend",
                &format!("RangeBlend(value: {value:?}, synchronised: false, inputs: {inputs})"),
            );
        }
        pose
    }

    /// A machine of machines, which brings the graph up to about `budget` nodes.
    fn spare(&mut self, canvas: &str, budget: usize) -> String {
        if self.nodes + 20 > budget {
            return self.clip(canvas, "idle");
        }
        self.machine(canvas, "", |it, outer| {
            let mut groups: Vec<String> = Vec::new();
            while groups.is_empty() || it.nodes + 20 <= budget {
                let name = format!("Group {}", groups.len() + 1);
                let group = it.state(outer, &name, "", |it, canvas| {
                    it.machine(canvas, "", |it, machine| it.group(machine, budget))
                });
                if let Some(last) = groups.last() {
                    it.conduit(outer, [last, &group], Self::spare_condition);
                }
                groups.push(group);
            }
            groups.swap_remove(0)
        })
    }

    fn group(&mut self, machine: &str, budget: usize) -> String {
        let mut states = vec![self.state(machine, "Rest", "", |it, canvas| it.clip(canvas, "idle"))];
        while states.len() < STATES_PER_MACHINE && self.nodes + 16 <= budget {
            let state =
                self.state(machine, &format!("Action {}", states.len()), "tags: [\"busy\"]", |it, canvas| {
                    let (lean, gaits, clip) =
                        (it.spare_name("lean"), it.gaits(canvas), it.clip(canvas, CLIPS[4 + it.nodes % 4]));
                    let value = it.read(canvas, &lean);
                    let inputs = format!("[(pose: {gaits:?}), (pose: {clip:?}, at: 1.0)]");
                    it.add(
                        canvas,
                        "blend",
                        &format!("RangeBlend(value: {value:?}, synchronised: false, inputs: {inputs})"),
                    )
                });
            self.conduit(machine, [&states[states.len() - 1], &state], Self::spare_condition);
            states.push(state);
        }
        let canvas = format!("{machine}/global");
        let condition = self.read(&canvas, "never");
        self.add(
            &canvas,
            "global",
            &format!("Transition(to: {:?}, condition: {condition:?}, forced: true)", states[0]),
        );
        states.swap_remove(0)
    }

    fn spare_name(&self, stem: &str) -> String {
        format!("{stem}{}", self.nodes * 7919 / 16 % self.spares)
    }

    fn spare_condition(&mut self, canvas: &str) -> String {
        let (lean, flag) = (
            self.spare_name("lean"),
            self.spare_name(if self.canvases.len().is_multiple_of(2) { "flag" } else { "fire" }),
        );
        let inputs = [self.compare(canvas, &lean, "b: 0.25"), self.read(canvas, &flag)];
        self.add(canvas, "and", &format!("And(inputs: {inputs:?})"))
    }

    fn layer(&mut self, index: usize) -> String {
        let source = self.machine("root/pose", &format!("Overlay {}", index + 1), |it, machine| {
            let states = [4, 5]
                .map(|clip| it.state(machine, CLIPS[clip], "", |it, canvas| it.clip(canvas, CLIPS[clip])));
            it.seesaw(machine, &format!("overlay{index}"), states)
        });
        let mask = self.add("root/pose", "mask", "NamedMask(mask: \"arms\")");
        self.add("root/pose", "layer", &format!("Layer(source: {source:?}, weight: 0.5, mask: {mask:?})"))
    }
}

/// The text of a graph with about this many nodes, states, conduits and transitions.
pub fn text(nodes: usize) -> String {
    let mut writer = Writer { spares: 1 + nodes / 400, ..Writer::default() };
    let layers: Vec<String> = (0..LAYERS).map(|index| writer.layer(index)).collect();
    let base = writer.level("root/pose", 1, nodes);
    let pose = writer.add("root/pose", "layers", &format!("LayerBlend(base: {base:?}, layers: {layers:?})"));

    let numbered = |stem: &'static str, count: usize| (0..count).map(move |index| format!("{stem}{index}"));
    let floats = ["speed".to_owned()]
        .into_iter()
        .chain(numbered("overlay", LAYERS))
        .chain(numbered("lean", writer.spares));
    let bools = ["never".to_owned()].into_iter().chain(numbered("flag", writer.spares));
    let declare =
        |kind: &'static str| move |name: String| format!("        {name:?}: {kind}(name: {name:?}),\n");
    let parameters: String = floats
        .map(declare("Float"))
        .chain(bools.map(declare("Bool")))
        .chain(numbered("fire", writer.spares).map(declare("Trigger")))
        .collect();
    let slots: String = CLIPS.map(str::to_owned).map(declare("Slot")).concat();
    let fills = CLIPS.map(|clip| format!("{clip:?}: Clip({clip:?}), ")).concat();
    let canvases: String = writer
        .canvases
        .iter()
        .map(|(name, (lines, _))| format!("        {name:?}: {{\n{lines}        }},\n"))
        .collect();
    format!(
        "(\n    version: 1,\n    model: \"mannequin.glb\",\n    pose: {pose:?},
    parameters: {{\n{parameters}    }},\n    slots: {{\n{slots}    }},
    masks: {{\"arms\": Mask(name: \"arms\", weights: {{\"upper_arm_l\": 1.0, \"upper_arm_r\": 1.0}})}},
    datasets: {{
        \"default\": Dataset(name: \"default\", slots: {{{fills}}}),
        \"soldier\": Dataset(name: \"soldier\", slots: {{\"idle\": Clip(\"idle_soldier\")}}),
        \"heavy\": Dataset(name: \"heavy\", parent: \"soldier\", slots: {{\"walk\": Clip(\"walk_heavy\")}}),
    }},
    graphs: {{\n{canvases}    }},\n    layout: (positions: {{\n{}    }}),\n)\n",
        writer.positions
    )
}

/// Writes such a graph into a folder, with the mannequin and the `hero` sample, and returns its path.
pub fn write(folder: &Path, nodes: usize) -> PathBuf {
    limber_project::samples::ALL[0].write(folder).unwrap();
    let path = folder.join(format!("large-{nodes}.graph.ron"));
    std::fs::write(&path, text(nodes)).unwrap();
    path
}
