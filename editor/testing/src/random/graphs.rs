//! Writes random graphs that compile.

use glam::{Quat, Vec3};
use limber_import::Track;

use super::Dice;
use crate::Sketch;

const PARAMETERS: &str = "
    Bool b0\n Bool b1\n Trigger t0\n Trigger t1 buffer: 0.2\n Float f0\n Float f1\n Id id\n Request ask\n Request later buffer: 0.15\n Vector v\n Target aim
    Virtual both value: <And(inputs: [$b0, $t1])>
    Ragdoll doll bodies: [(joint: 'body', to: (0, 0.3, 0)), (joint: 'arm', to: (0.3, 0, 0))]
    Mask arm weights: {'body': 0.5, 'arm': 1}\n Mask leg weights: {'leg': 1, 'arm': 0.2}
";

/// `K0` to `K5`. Constant clips hold x between 0 and 10.
const MARKUP: [&str; 6] = [
    "0 END 1 looping: true, travel: (0, 0, 1), markers: [(id: 'l'), (id: 'r', time: 0.5)], events: [(id: 'hit', time: 0.5, value: Number(3)), (id: 'open', time: 0.2, length: 0.5, value: Joint('arm'))]",
    "10 END 0.6 looping: true, travel: (1, 0, 3), markers: [(id: 'r', time: 0.1), (id: 'l', time: 0.4), (id: 'r', time: 0.5)], events: [(id: 'open', length: 0.6), (id: 'hit')]",
    "3 END 0.25 travel: (0, 0, 9), markers: [(id: 'l', time: 0.1)], events: [(id: 'hit', time: 0.25), (id: 'late', time: 0.2, length: 0.05)]",
    "7 END 0 events: [(id: 'hit')]",
    "9 END 2 looping: true",
    "1 END 0.05 events: [(id: 'open', length: 0.05)]",
];

const LEGS: &str = "legs: [(ankle: 'arm', knee: 'body', hip: 'root')]";

/// The shortest blend in a graph that is meant to move smoothly.
pub const SHORTEST_BLEND: f32 = 0.5;

/// A graph whose machines are nested `depth` deep along one branch.
///
/// A `smooth` one has constant clips, no empty slots and no instant transitions, and only its conditions
/// read parameters. Its clips' curve `arm` is their x. Any other has a second dataset, `other`.
pub fn random_graph(dice: &mut Dice, depth: usize, smooth: bool) -> Sketch {
    let mut writer = Writer { dice, smooth, lines: PARAMETERS.into(), names: 0 };
    if !smooth {
        writer.lines += "clip Add 0 2 0.7 additive: FirstFrame\n markup Spin looping: true\n slot Empty
            Dataset other slots: {'slot-K4': Cleared, 'slot-K3': Clip('K1'), 'slot-K5': Clip('K0'), 'slot-Empty': Clip('K2')}\n";
    }
    let result = writer.machine(depth, false);
    let has_curves = smooth || writer.names.is_multiple_of(2);
    for (index, markup) in MARKUP.iter().enumerate() {
        let start = markup.split(' ').next().unwrap();
        let end = if smooth { start } else { "5" };
        let curve = format!("(id: 'arm', keys: [(value: {start}), (time: 0.5, value: {end})])");
        let curves = if has_curves { format!(", curves: [{curve}]") } else { String::new() };
        writer.lines += &format!("clip K{index} {}{curves}\n slot K{index}\n", markup.replace("END", end));
    }
    let turning = |joint, axis| {
        Track::rotation(joint, &[0.0, 0.4, 0.8].map(|time| (time, Quat::from_axis_angle(axis, time * 7.0))))
    };
    let spin =
        vec![turning(Sketch::ROOT, Vec3::Y), turning(Sketch::BODY, Vec3::X), turning(Sketch::ARM, Vec3::Z)];
    Sketch::with_clips(&format!("{} result {result}", writer.lines), [("Spin", spin)])
}

struct Writer<'a> {
    dice: &'a mut Dice,
    smooth: bool,
    lines: String,
    names: usize,
}

impl Writer<'_> {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn sometimes(&mut self, one_in: usize, text: impl FnOnce(&mut Self) -> String) -> String {
        if self.dice.one_in(one_in) { text(self) + ", " } else { String::new() }
    }

    fn flag(&mut self, one_in: usize, name: &str) -> String {
        self.sometimes(one_in, |_| format!("{name}: true"))
    }

    fn float(&mut self) -> String {
        if self.smooth || self.dice.one_in(3) {
            return self.dice.pick(&["0", "0.3", "0.5", "1"]).into();
        }
        let options = [
            "$f0",
            "$f1",
            "<Ease(value: $f0)>",
            "<FloatSpring(value: $f0, half_life: $f1)>",
            "<Hold(value: $f1)>",
            "<Hold(value: <Ease(value: $f0, style: Steady, from: 0)>, at: Exit)>",
            "<Divide(a: $f0, b: $f1)>",
            "<Remainder(value: <Clock()>, step: $f1)>",
            "<Round(value: <Divide(a: $f0, b: $f1, unbounded: true)>, step: $f0)>",
            "<FractionPlayed()>",
            "<TimeRemaining()>",
            "<EventFraction(id: 'open', within: Anywhere)>",
            "<TargetDistance(target: $aim)>",
            "<VectorAngle(vector: $v, space: World)>",
        ];
        self.dice.pick(&options).into()
    }

    fn condition(&mut self) -> String {
        let options = [
            "$b0",
            "$b1",
            "<Not(input: $b0)>",
            "$t0",
            "$t1",
            "$both",
            "true",
            "<IdIs(id: $ask, one_of: ['l'])>",
            "<IdIs(id: $later, one_of: ['l'])>",
            "<Crossing(value: <Remainder(value: <Clock()>)>, level: 0.5, clock_only: true)>",
            "<Crossing(value: $f0, level: 0.5)>",
            "<Finished()>",
            "<And(inputs: [<FullyIn()>, $b1])>",
            "<Compare(a: <TimeRemaining()>, is: Below, b: 0.1)>",
            "<Compare(a: <TimeInState()>, b: 0.3)>",
            "<EventPresent(ids: ['hit', 'tag'])>",
            "<EventPresent(ids: ['open'], within: Anywhere, outgoing: true)>",
            "<IdIs(id: <SyncId()>, one_of: ['r'])>",
        ];
        self.dice.pick(&options).into()
    }

    fn mask(&mut self) -> String {
        let named = format!("<NamedMask(mask: '{}')>", self.dice.pick(&["arm", "leg"]));
        match self.dice.below(4) {
            0 => format!("<BlendMasks(a: {named}, b: {}, weight: {})>", self.mask(), self.float()),
            1 => format!("<ScaleMask(mask: {named}, by: {})>", self.float()),
            _ => named,
        }
    }

    fn leaf(&mut self) -> String {
        let clip = format!("K{}", self.dice.below(6));
        match self.dice.below(if self.smooth { 8 } else { 16 }) {
            0 => format!("<Pose(slot: 'slot-{clip}', time: {})>", self.float()),
            1 => format!("<VelocityBlend(speed: {}, clips: [@K0, @K1, @K2, @K4])>", self.float()),
            3 if self.dice.one_in(2) => format!(
                "<BlendSpace(x: {}, y: {}, by_velocity: (), samples: [(pose: @K0), (pose: @K1), (pose: @K2), (pose: @K4)])>",
                self.float(),
                self.float()
            ),
            2 => {
                let flags = self.flag(2, "clock_only") + &self.sometimes(3, |_| "looping: false".into());
                format!("<DrivenClip(slot: 'slot-{clip}', {flags}time: {})>", self.float())
            }
            8 => "@Empty".into(),
            9 => format!("<GraphSlot(name: '{}')>", self.name("slot")),
            10 => format!("<PoseSlot(name: '{}')>", self.name("slot")),
            11 | 12 => format!(
                "<PoweredRagdoll(pose: @{clip}, ragdoll: 'doll', weight: {}, impulse: $v, push: $t0)>",
                self.float()
            ),
            13.. => "@Spin".into(),
            _ => {
                let speed = self.dice.pick(&["1", "1", "1", "0", "-1", "3"]);
                let looping = self.dice.pick(&["AsClip", "Loop", "Once"]);
                format!("@{clip}(speed: {speed}, looping: {looping}, {})", self.flag(5, "random_start"))
            }
        }
    }

    /// A pose graph with at least `depth` levels of machines.
    fn pose(&mut self, depth: usize, in_layer: bool) -> String {
        if !self.smooth && self.dice.one_in(6) {
            return self.procedural(depth, in_layer);
        }
        match self.dice.below(if depth > 0 { 12 } else { 20 }) {
            1 if self.dice.one_in(2) => format!(
                "<BlendSpace(x: {}, y: {}, axes: {}, samples: [(pose: {}), (pose: {}, x: 1), (pose: {}, x: 0.4, y: 1)])>",
                self.float(),
                self.float(),
                self.dice.pick(&["Cartesian", "Polar"]),
                self.pose(depth, in_layer),
                self.leaf(),
                self.leaf()
            ),
            4 if self.dice.one_in(3) => format!("<DatasetBlend(pose: {})>", self.pose(depth, in_layer)),
            0 | 1 => {
                let inputs = [self.pose(depth, in_layer), self.pose(0, in_layer), self.leaf()];
                let inputs = inputs
                    .iter()
                    .zip([0.4, 0.0, 1.0])
                    .map(|(pose, at)| format!("(pose: {pose}, at: {at}), "));
                let (synced, wrap) = (!self.dice.one_in(3), self.flag(4, "wrap"));
                let inputs: String = inputs.collect();
                format!(
                    "<RangeBlend(value: {}, synchronised: {synced}, period: 2, {wrap} inputs: [{inputs}])>",
                    self.float()
                )
            }
            2 => format!("<LayerBlend(base: {}, layers: [{}])>", self.pose(depth, in_layer), self.layer(0)),
            3 => format!(
                "<LayerBlend(base: {}, layers: [{}, {}])>",
                self.pose(0, in_layer),
                self.layer(depth),
                self.layer(0)
            ),
            4 => format!("<SpeedScale(pose: {}, scale: {})>", self.pose(depth, in_layer), self.float()),
            5 => format!(
                "<Selector({} options: [(pose: {}, condition: {}), (pose: {})])>",
                if !self.smooth && self.dice.one_in(2) { "keep_choosing: ()," } else { "" },
                self.leaf(),
                self.dice.pick(&["$t0", "<Finished()>", "<EventPresent(ids: ['tag'])>"]),
                self.pose(depth, in_layer)
            ),
            6 => format!(
                "<RootMotion(pose: {}, speed_scale: {}, facing: $v, max_turn_rate: 90)>",
                self.pose(depth, in_layer),
                self.float()
            ),
            8 => {
                format!("<Emit(pose: {}, when: {}, id: 'hit')>", self.pose(depth, in_layer), self.condition())
            }
            9 => format!(
                "<Crossfade(a: {}, b: {}, weight: {})>",
                self.leaf(),
                self.pose(depth, in_layer),
                self.float()
            ),
            _ if depth > 0 => self.machine(depth, in_layer),
            7 if self.names < 150 => self.machine(1, in_layer),
            _ => self.leaf(),
        }
    }

    fn procedural(&mut self, depth: usize, in_layer: bool) -> String {
        let (pose, a, b) = (self.pose(depth, in_layer), self.float(), self.float());
        let gate = format!(
            "pose: {pose}, weight: {a}, {}",
            self.sometimes(2, |_| "off_during: (event: 'open')".into())
        );
        match self.dice.below(12) {
            11 => format!(
                "<SpringBones({gate} wind: $v, reset: $t0, chains: [(joint: 'body', keys: [(gravity: 0.5), \
                 (at: 1, max_angle: 40)]), (joint: 'leg', center: 'body')], colliders: [(label: 'ball', joint: 'root', \
                 radius: 1), (label: 'floor', joint: 'root', shape: Plane)])>"
            ),
            9 | 10 => format!(
                "<OneShot(pose: {pose}, play: {}, stop: $t0, weight: {a}, mask: {}, interruptible: {}, {} \
                 shots: [(slot: 'slot-K1'), (slot: 'slot-K3'), (slot: 'slot-K4', speed: 3)])>",
                self.dice.pick(&["$id", "$ask", "$later"]),
                self.mask(),
                self.dice.one_in(2),
                self.flag(2, "root_motion")
            ),
            7 => format!("<FootLock({gate} {LEGS})>"),
            8 => format!("<StrideWarp({gate} speed: {b}, {LEGS})>"),
            0 => format!(
                "<LookAt({gate} target: $aim, head: 'arm', spine: [(joint: 'body')], eye: (0, 0.1, 0))>"
            ),
            1 => format!(
                "<JointOffset({gate} joint: 'body', shift: $v, turn: $v, {})>",
                self.flag(2, "own_axes")
            ),
            2 => format!("<TargetWarp({gate} target: $aim, event: 'open')>"),
            3 => format!("<OrientationWarp({gate} angle: {b}, event: 'open')>"),
            4 => format!(
                "<RandomSelector(options: [(pose: {pose}, weight: {a}), (pose: {}, weight: {b})])>",
                self.leaf()
            ),
            _ => format!(
                "<BehaviourMatrix(states: [(name: 'A', pose: {pose}, enabled: $b0, weights: [1, 1]), \
                 (name: 'B', pose: {}, scale: {b}, mobility: Left, weights: [3, 1])], activation: {a}, next: $t0, \
                 pressed: $b1, dragged: $t1, click_end: {}, drag: {}, min_hold: 0.1, blend: 0.3)>",
                self.leaf(),
                self.leaf(),
                self.leaf()
            ),
        }
    }

    fn layer(&mut self, depth: usize) -> String {
        let source = match self.dice.below(4) {
            0 if depth == 0 && !self.smooth => "@Add, mode: Additive".into(),
            1 => self.pose(depth, true) + ", mode: ModelSpace",
            2 if self.names < 150 => self.machine(depth.max(1), true),
            _ => self.pose(depth, true),
        };
        let flags = self.flag(3, "synchronised") + &self.flag(3, "root_motion");
        let weight = self.sometimes(2, |it| format!("weight: {}", it.float()));
        format!(
            "<Layer(source: {source}, {flags}{weight}{})>",
            self.sometimes(2, |it| format!("mask: {}", it.mask()))
        )
    }

    fn machine(&mut self, depth: usize, in_layer: bool) -> String {
        let machine = self.name("m");
        let states: Vec<String> = (0..2 + self.dice.below(3)).map(|_| self.name("S")).collect();
        for (index, state) in states.iter().enumerate() {
            let mut fields = match index {
                0 => format!("pose: {}, ", self.pose(depth - 1, in_layer)),
                _ if in_layer && self.dice.one_in(3) => "off: true, ".into(),
                _ => format!("pose: {}, ", self.pose(0, in_layer)),
            };
            fields += &self.sometimes(3, |it| format!("layer_weight: {}", it.float()));
            fields += &self.sometimes(3, |it| format!("mask: {}", it.mask()));
            fields += &self.sometimes(3, |_| "tags: ['tag']".into());
            let when = self.dice.pick(&["Entry", "FullyIn", "Exit", "ElapsedBelow", "RemainingBelow"]);
            self.lines += &format!(
                "state {machine} {state} {fields} events: [(id: '{state}', when: {when}, seconds: 0.2, value: Id('r'))]\n"
            );
        }
        // Deep machines leave their deep state seldom, so that all the levels run at once.
        for from in states.iter().skip(usize::from(depth > 3)).chain(&states[1..]) {
            let line = format!(
                "way {from} {} condition: {}, {}\n",
                self.dice.pick(&states),
                self.condition(),
                self.settings()
            );
            self.lines += &line;
        }
        let (to, restart) = (self.dice.pick(&states), self.flag(3, "restart"));
        let condition = if depth > 3 { "<And(inputs: [$t0, $b0, $b1])>".into() } else { self.condition() };
        let line = format!("global {machine} {to} condition: {condition}, {restart}{}\n", self.settings());
        self.lines += &line;
        if self.dice.one_in(3) {
            self.lines += &format!("entry {machine} {} condition: $t1\n", self.dice.pick(&states));
        }
        format!("#{machine}")
    }

    fn settings(&mut self) -> String {
        let mut fields = match self.smooth {
            true => format!("length: {}, ", self.dice.between(SHORTEST_BLEND, 1.0)),
            false => format!("length: {}, {}", self.float(), self.flag(5, "cut_to_source")),
        };
        fields += &(self.flag(2, "forced") + &self.flag(3, "synchronised"));
        if !self.smooth {
            fields += &self.sometimes(4, |_| "blend: Inertial".into());
            fields += &self.sometimes(4, |_| "early_joints: (mask: 'leg')".into());
        }
        fields += &self.sometimes(6, |_| "window: (from: 0.5)".into());
        fields += &self.sometimes(5, |it| format!("sync_offset: {}", it.dice.pick(&[-3, 1, 2])));
        let start = self.dice.pick(&["Beginning", "Beginning", "Fraction", "SyncIndex", "SyncIdAndFraction"]);
        let easing = self.dice.pick(&["Linear", "Smooth", "In", "Out"]);
        let motion = self.dice.pick(&["Blend", "Source", "Target"]);
        format!("{fields} start: {start}, easing: {easing}, root_motion: {motion}")
    }
}
