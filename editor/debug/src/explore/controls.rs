//! What a game can set in a graph, and the values that are worth trying.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use limber_document::kinds::{FootPlacement, GraphSlot};
use limber_document::{Document, Key, Kind, Scope};
use limber_runtime::parts::{LogicDef, Program, ValueIx, ValueOp};
use limber_runtime::{Graph, Id, ParameterInfo, ParameterKind, Value};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::Gauges;
use crate::chart::parameters_under;
use crate::monitor::LEAP;
use crate::script::{Setting, Stage, Step};

pub(super) type Dice = Xoshiro256PlusPlus;

pub(super) fn pick<'a, T>(dice: &mut Dice, options: &'a [T]) -> Option<&'a T> {
    (!options.is_empty()).then(|| &options[dice.random_range(..options.len())])
}

/// One parameter.
pub(super) struct Control {
    pub info: ParameterInfo,
    /// Of a float or an int.
    range: [f32; 2],
    /// The numbers that conditions compare it with, or with what is computed from it.
    thresholds: Vec<f32>,
    /// The IDs that mean something to the graph.
    pub names: Vec<String>,
    /// Where a target usually is.
    usual_place: Vec3,
    /// The skeleton's size, by which targets stray.
    size: f32,
    /// It tells of the ground under a foot, which is flat here.
    is_probe: bool,
}

/// A graph slot or a pose slot.
pub(super) struct SlotControl {
    pub name: String,
    /// `None` if there is no graph to plug in.
    pub fill: Option<Step>,
    /// The parameters of that graph.
    guest: Vec<Control>,
}

pub(super) struct Controls {
    /// In the order of the graph's parameters.
    pub parameters: Vec<Control>,
    pub graph_slots: Vec<SlotControl>,
    pub pose_slots: Vec<SlotControl>,
}

impl Controls {
    pub fn new(stage: &Stage<'_>) -> Self {
        let (document, graph) = (stage.chart.document, &stage.chart.graph);
        let mut slots: Vec<&GraphSlot> = document.items().filter_map(|(key, _)| document.get(key)).collect();
        slots.retain(|slot| !slot.preview.is_empty() && stage.guest(&slot.preview).is_ok());
        slots.sort_by_key(|slot| &slot.name);
        let graph_slot = |name: &String| {
            // A slot that the preview leaves empty takes another's graph.
            let file =
                slots.iter().find(|slot| slot.name == *name).or(slots.first()).map(|slot| &slot.preview);
            let guest = file.and_then(|file| stage.guest(file).ok());
            SlotControl {
                name: name.clone(),
                fill: file.map(|file| Step::Plug(name.clone(), file.clone())),
                guest: guest
                    .map(|it| parameters(stage, it.project.document(), &it.graph))
                    .unwrap_or_default(),
            }
        };
        let pose_slot = |name: &String| SlotControl {
            name: name.clone(),
            fill: Some(Step::Supply(name.clone())),
            guest: Vec::new(),
        };
        Self {
            parameters: parameters(stage, document, graph),
            graph_slots: graph.program().graph_slots.iter().map(graph_slot).collect(),
            pose_slots: graph.program().pose_slots.iter().map(pose_slot).collect(),
        }
    }

    /// Any one input.
    pub fn any(&self, dice: &mut Dice) -> Option<Step> {
        let slots = || self.graph_slots.iter().chain(&self.pose_slots);
        let which = dice.random_range(..(self.parameters.len() + slots().count()).max(1));
        let Some(slot) = which.checked_sub(self.parameters.len()) else {
            return self.parameters[which].any(dice);
        };
        let slot = slots().nth(slot)?;
        match dice.random_range(0..4) {
            0 => slot.fill.clone(),
            1 => Some(Step::Empty(slot.name.clone())),
            _ => slot.guest_input(dice),
        }
    }

    /// Two inputs that take a float across one of its thresholds, or across any value, so gently
    /// that any pop is the graph's own.
    pub fn crossing(&self, dice: &mut Dice) -> Option<[Step; 2]> {
        let control =
            pick(dice, &self.parameters).filter(|it| it.info.kind == ParameterKind::Float && !it.stays())?;
        let threshold = pick(dice, &control.thresholds)
            .copied()
            .filter(|_| dice.random_bool(0.7))
            .unwrap_or_else(|| control.number(dice));
        let side = if dice.random() { control.nudge() } else { -control.nudge() };
        Some([side, -side].map(|side| control.set_number(threshold + side)))
    }
}

impl SlotControl {
    /// Any input for the graph in it.
    pub fn guest_input(&self, dice: &mut Dice) -> Option<Step> {
        match pick(dice, &self.guest)?.any(dice)? {
            Step::Set(name, setting) => Some(Step::SetIn(self.name.clone(), name, setting)),
            Step::Fire(name) => Some(Step::SetIn(self.name.clone(), name, Setting::Bool(true))),
            _ => None,
        }
    }
}

fn parameters(stage: &Stage<'_>, document: &Document, graph: &Graph) -> Vec<Control> {
    let size = Gauges::new(stage.body).size();
    let feet =
        document.items().filter_map(|(key, _)| document.get::<FootPlacement>(key)).flat_map(|it| &it.feet);
    let pins = feet.flat_map(|foot| [&foot.height.source, &foot.normal.source]).flatten();
    let probes: BTreeSet<&Key> = pins.filter_map(|node| document.parameter_behind(node)).collect();
    let keys: foldhash::HashMap<&str, &Key> = document
        .children(&Scope::Parameters)
        .filter_map(|(key, item)| Some((item.kind.name()?, key)))
        .collect();
    let control = |info: &ParameterInfo| {
        let key = keys.get(info.name.as_str()).copied();
        let kind = key.and_then(|key| document.item(key)).map(|item| &item.kind);
        let [min, max, default] = match kind {
            Some(Kind::Float(float)) => [float.min, float.max, float.default],
            Some(Kind::Int(int)) => [int.min, int.max, int.default].map(|it| it as f32),
            _ => [0.0; 3],
        };
        let handle = if let Some(Kind::Target(target)) = kind { target.preview } else { None };
        let names = key.filter(|_| info.kind == ParameterKind::Id).map(|key| document.names_for(key));
        Control {
            info: info.clone(),
            range: [min.min(max).min(default), max.max(min).max(default)],
            thresholds: Vec::new(),
            names: names.into_iter().flatten().map(|name| name.0).collect(),
            usual_place: handle.unwrap_or((Vec3::Y * 0.7 + stage.body.forward() * 0.4) * size),
            size,
            is_probe: key.is_some_and(|key| probes.contains(key)),
        }
    };
    let mut controls: Vec<Control> = graph.parameters().iter().map(control).collect();
    add_compared_values(graph, &mut controls);
    controls
}

pub(super) fn constant(program: &Program, value: ValueIx) -> Option<f32> {
    match program.values[value.at()].op {
        ValueOp::Constant(Value::Float(number)) => Some(number),
        ValueOp::Constant(Value::Int(whole)) => Some(whole as f32),
        _ => None,
    }
}

fn add_compared_values(graph: &Graph, controls: &mut [Control]) {
    let program = graph.program();
    for value in &program.values {
        let (compared, others, ids): (_, Vec<ValueIx>, Vec<Id>) = match &value.op {
            &ValueOp::Logic(LogicDef::Compare(a, _, b)) if constant(program, a).is_some() => {
                (b, vec![a], vec![])
            }
            &ValueOp::Logic(LogicDef::Compare(a, _, b)) => (a, vec![b], vec![]),
            &ValueOp::Logic(LogicDef::InRange { value, min, max }) => (value, vec![min, max], vec![]),
            ValueOp::Crossing(crossing) => (crossing.value, vec![crossing.level], vec![]),
            ValueOp::Logic(LogicDef::IdIs(id, ids)) => (*id, vec![], ids.clone()),
            ValueOp::Logic(LogicDef::IdToFloat { id, table, .. }) => {
                (*id, vec![], table.iter().map(|it| it.0).collect())
            }
            _ => continue,
        };
        for parameter in parameters_under(program, compared) {
            let control = &mut controls[parameter];
            control.thresholds.extend(others.iter().filter_map(|&other| constant(program, other)));
            control.names.extend(ids.iter().filter_map(|&id| Some(graph.name_of(id)?.to_owned())));
        }
    }
    for control in controls {
        control.thresholds.sort_by(f32::total_cmp);
        control.thresholds.dedup();
        if let Value::Id(default) = control.info.default {
            control.names.push(graph.name_of(default).unwrap_or_default().to_owned());
        }
        control.names.sort();
        control.names.dedup();
    }
}

impl Control {
    pub fn is_number(&self) -> bool {
        matches!(self.info.kind, ParameterKind::Float | ParameterKind::Int)
    }

    /// Whether it keeps its default.
    fn stays(&self) -> bool {
        self.is_probe && self.thresholds.is_empty()
    }

    /// A small step, of which two are no leap.
    fn nudge(&self) -> f32 {
        let range = (self.range[1] - self.range[0]).clamp(0.1, f32::MAX);
        if self.info.kind == ParameterKind::Int {
            1.0
        } else {
            10f32.powi((0.4 * LEAP * range).log10().floor() as i32)
        }
    }

    /// A number in its range: an end, the default, one at or beside a threshold, or any.
    pub fn number(&self, dice: &mut Dice) -> f32 {
        let [min, max] = self.range;
        let number = match (dice.random_range(0..8), pick(dice, &self.thresholds), self.info.default) {
            (0, ..) => min,
            (1, ..) => max,
            (2, _, Value::Float(default)) => default,
            (3 | 4, Some(threshold), _) => threshold + self.nudge() * dice.random_range(-1..=1) as f32,
            _ => {
                let share: f32 = dice.random();
                ((min * (1.0 - share) + max * share) / self.nudge()).round() * self.nudge()
            }
        };
        self.within(number)
    }

    /// The same as [`number`](Self::number), or one at or beside `level`.
    pub fn number_near(&self, level: f32, dice: &mut Dice) -> f32 {
        match dice.random_range(0..6) {
            0 => self.within(level + self.nudge() * dice.random_range(-1..=1) as f32),
            _ => self.number(dice),
        }
    }

    fn within(&self, number: f32) -> f32 {
        let number = if self.info.kind == ParameterKind::Int { number.round() } else { tidy(number) };
        number.clamp(self.range[0], self.range[1])
    }

    pub fn set_number(&self, number: f32) -> Step {
        let number = self.within(number);
        let is_whole = self.info.kind == ParameterKind::Int;
        self.set(if is_whole { Setting::Whole(number as i64) } else { Setting::Number(number) })
    }

    pub fn set(&self, setting: Setting) -> Step {
        Step::Set(self.info.name.clone(), setting)
    }

    /// Any input for it.
    pub fn any(&self, dice: &mut Dice) -> Option<Step> {
        if self.stays() {
            return None;
        }
        let name = self.info.name.clone();
        let level = Quat::from_rotation_y(dice.random_range(0.0..TAU)) * Vec3::Z;
        let stray = Vec3::from([(); 3].map(|()| dice.random_range(-1.0..1.0)));
        let compared = pick(dice, &self.thresholds).map(|it| it.abs().min(1e6) * dice.random_range(0.0..2.0));
        let centimetres = |vector: Vec3| ((vector * 100.0).round() / 100.0 + 0.0).to_array();
        Some(match (self.info.kind, self.info.default) {
            (ParameterKind::Trigger, _) => Step::Fire(name),
            // Most of a graph lies behind inputs at rest, which would be rare if all were drawn evenly.
            (_, Value::Bool(default)) if dice.random_bool(0.3) => self.set(Setting::Bool(default)),
            (_, Value::Id(default)) if dice.random_bool(0.3) => {
                self.set(Setting::Name(self.names.iter().find(|name| Id::new(name) == default)?.clone()))
            }
            (ParameterKind::Bool, _) => self.set(Setting::Bool(dice.random())),
            (ParameterKind::Id, _) => self.set(Setting::Name(pick(dice, &self.names)?.clone())),
            (_, Value::Vector(default)) => {
                let vector = match (dice.random_range(0..5), compared) {
                    (0, _) => default,
                    (1, Some(length)) => stray.normalize_or_zero() * length,
                    (2, Some(length)) => level * length,
                    _ => level * default.length().max(self.size) * dice.random_range(0.0..2.0),
                };
                self.set(Setting::Numbers(centimetres(vector).into()))
            }
            (ParameterKind::Target, _) => match (dice.random_range(0..5), compared) {
                (0, _) => self.set(Setting::Numbers(Vec::new())),
                (1 | 2, Some(distance)) => Step::SetRelative(name, centimetres(level * distance).into()),
                _ => Step::SetRelative(name, centimetres(self.usual_place + stray * 0.1 * self.size).into()),
            },
            _ => self.set_number(self.number(dice)),
        })
    }
}

/// Without the noise of arithmetic in its last digits, so that a script is easy to read.
fn tidy(number: f32) -> f32 {
    format!("{number:.5e}").parse().unwrap_or(number) + 0.0
}
