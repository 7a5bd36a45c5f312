//! Forge's formulas, evaluated straight from the JSON. It shares no code with the importer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Mat4, Quat, Vec3};
use serde_json::Value;

/// A joint's matrix as translation, rotation and scale.
pub type Parts = (Vec3, Quat, Vec3);
const REST: Parts = (Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);

/// Joints that are not listed rest.
#[derive(Default)]
pub struct Pose(HashMap<String, Parts>);

impl Pose {
    pub fn joint(&self, name: &str) -> Parts {
        self.0.get(name).copied().unwrap_or(REST)
    }

    pub fn matrix(&self, name: &str) -> Mat4 {
        let (translation, rotation, scale) = self.joint(name);
        Mat4::from_scale_rotation_translation(scale, rotation, translation)
    }
}

/// A machine that names one armature.
pub struct Oracle {
    file: Value,
    armature: Value,
    model: Value,
    pub host: HashMap<String, f32>,
    pub state: String,
    last_time: Option<f32>,
}

fn read(path: PathBuf) -> Value {
    let text = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    serde_json::from_str(&lines.collect::<String>()).unwrap()
}

fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn reference(clip: &Value) -> Option<&str> {
    let own = || clip.as_str()?.rsplit_once('@').map(|(location, _)| location);
    own().or_else(|| list(clip).iter().find_map(reference))
}

impl Oracle {
    /// `path` is `assets/MOD/asms/block/NAME.json`.
    pub fn new(path: &Path) -> Self {
        let file = read(path.into());
        let location = entries(&file["clips"]).find_map(|(_, clip)| reference(clip)).unwrap();
        let (owner, name) = location.split_once(':').unwrap();
        let beside = |folder: &str| {
            read(path.ancestors().nth(4).unwrap().join(format!("{owner}/{folder}/{name}.json")))
        };
        let (armature, model, state) =
            (beside("armatures"), beside("models"), file["start_state"].as_str().unwrap().into());
        Self { file, armature, model, host: HashMap::new(), state, last_time: None }
    }

    pub fn states(&self) -> Vec<String> {
        list(&self.file["states"]).iter().map(|state| state.as_str().unwrap().to_owned()).collect()
    }

    pub fn joints(&self) -> impl Iterator<Item = &String> {
        entries(&self.armature["joints"]).map(|(name, _)| name)
    }

    /// Returns whether the switch is allowed.
    pub fn switch(&mut self, to: &str) -> bool {
        let targets = &self.file["transitions"][&self.state];
        let allowed = targets == to || list(targets).iter().any(|target| target == to);
        if allowed {
            self.state = to.to_owned();
        }
        allowed
    }

    /// The pose and the game's events, with `refused` for a switch that is.
    pub fn update(&mut self, t1: f32) -> (Pose, Vec<String>) {
        let t0 = self.last_time.replace(t1).unwrap_or(t1);
        let (pose, mut events) = self.clip(&self.file["clips"][&self.state], t0, t1);
        events.retain_mut(|event| match event.strip_prefix("!transition:") {
            Some(state) if self.switch(state) => false,
            Some(_) => {
                *event = "refused".into();
                true
            }
            None => !event.starts_with('!'),
        });
        (pose, events)
    }

    fn time(&self, value: &Value, x: f32) -> f32 {
        match value {
            Value::String(name) if name == "#identity" => x,
            Value::String(name) => match self.file["parameters"].get(&name[1..]) {
                Some(parameter) => self.time(parameter, x),
                None => self.host.get(&name[1..]).copied().unwrap_or(1.0),
            },
            Value::Array(form) if form[0] == "compose" => self.time(&form[1], self.time(&form[2], x)),
            Value::Array(form) => {
                form[0].as_str().unwrap().chars().zip(&form[1..]).fold(x, |v, (sign, operand)| {
                    let a = self.time(operand, x);
                    match sign {
                        '+' => v + a,
                        '-' => v - a,
                        '*' => v * a,
                        '/' => v / a,
                        'm' | 'M' if v.is_nan() || a.is_nan() => f32::NAN,
                        'm' => v.min(a),
                        'M' => v.max(a),
                        'r' => (v / a).floor() * a,
                        'R' => (v / a).ceil() * a,
                        'f' => v - (v / a).floor() * a,
                        'F' => (v / a).ceil() * a - v,
                        _ => panic!("{sign}"),
                    }
                })
            }
            constant => number(constant),
        }
    }

    fn clip(&self, clip: &Value, t0: f32, t1: f32) -> (Pose, Vec<String>) {
        let at = |clip: &Value, time: &Value| self.clip(clip, self.time(time, t0), self.time(time, t1));
        match clip {
            Value::String(name) if name == "#identity" => Default::default(),
            Value::String(name) if name.starts_with('#') => {
                self.clip(&self.file["clips"][&name[1..]], t0, t1)
            }
            Value::String(name) => {
                armature_clip(&self.armature["clips"][name.rsplit('@').next().unwrap()], t0, t1)
            }
            form if form[0] == "apply" => at(&form[1], &form[2]),
            form if form[0] == "trigger_positive" => {
                let (pose, mut events) = self.clip(&form[1], t0, t1);
                if self.time(&form[2], t0) < 0.0 && 0.0 <= self.time(&form[2], t1) {
                    events.push(form[3].as_str().unwrap().to_owned());
                }
                (pose, events)
            }
            form => {
                let ((a, early), (b, late)) = (at(&form[1], &form[3]), at(&form[2], &form[3]));
                let q = Some(self.time(&form[4], t1).clamp(0.0, 1.0)).filter(|q| !q.is_nan()).unwrap_or(0.0);
                let blend = |name: &String| {
                    let (a, b) = (a.joint(name), b.joint(name));
                    let rotation = a.1.as_dquat().slerp(b.1.as_dquat(), q.into()).as_quat();
                    (name.clone(), (a.0.lerp(b.0, q), rotation, a.2.lerp(b.2, q)))
                };
                (Pose(self.joints().map(blend).collect()), [early, late].concat())
            }
        }
    }

    /// Where each corner of each box is in a pose.
    pub fn corners(&self, pose: &Pose) -> Vec<[Vec3; 8]> {
        let point = |value: &Value| Vec3::new(number(&value[0]), number(&value[1]), number(&value[2])) / 16.0;
        let corners = |(index, element): (usize, &Value)| {
            let carriers = entries(&self.armature["joints"])
                .filter_map(|(name, elements)| {
                    Some((pose.matrix(name), number(&elements.get(index.to_string())?[0])))
                })
                .filter(|(matrix, _)| *matrix != Mat4::IDENTITY);
            let (sum, total) = carriers.fold((Mat4::ZERO, 0.0), |(sum, total), (matrix, weight)| {
                (sum + matrix * weight, total + weight)
            });
            let matrix = if total > 0.0 { sum * total.recip() } else { Mat4::IDENTITY };
            let ends = [point(&element["from"]), point(&element["to"])];
            std::array::from_fn(|bits| {
                let mut corner = Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z);
                if let Some(rotation) = element.get("rotation") {
                    let axis = "xyz".find(rotation["axis"].as_str().unwrap()).unwrap();
                    let (origin, angle) =
                        (point(&rotation["origin"]), number(&rotation["angle"]).to_radians());
                    let stretch = if rotation["rescale"] == true { 1.0 / angle.cos() } else { 1.0 };
                    let (u, v, from) = ((axis + 1) % 3, (axis + 2) % 3, corner - origin);
                    corner[u] = origin[u] + stretch * (from[u] * angle.cos() - from[v] * angle.sin());
                    corner[v] = origin[v] + stretch * (from[u] * angle.sin() + from[v] * angle.cos());
                }
                matrix.transform_point3(corner)
            })
        };
        list(&self.model["elements"]).iter().enumerate().map(corners).collect()
    }
}

fn armature_clip(clip: &Value, u0: f32, u1: f32) -> (Pose, Vec<String>) {
    let phase = if u1.is_finite() { u1 - u1.floor() } else { 0.0 };
    let joint = |(name, tracks): (&String, &Value)| {
        let (mut offset, mut axis, mut angle) = (Vec3::ZERO, Vec3::ZERO, 0.0_f32);
        let (mut scale, mut origin) = (Vec3::ONE, Vec3::splat(0.5));
        for track in list(tracks) {
            let (value, variable) =
                (sample(track, clip["loop"] == true, phase), track["variable"].as_str().unwrap());
            match variable.split_once('_').map(|(name, along)| (name, "xyz".find(along).unwrap())) {
                Some(("offset", along)) => offset[along] = value,
                Some(("axis", along)) => axis[along] = value,
                Some(("scale", along)) => scale[along] = value,
                Some((_, along)) => origin[along] = value,
                None if variable == "scale" => scale = Vec3::splat(value),
                None => angle = value,
            }
        }
        let rotation = if axis == Vec3::ZERO {
            Quat::IDENTITY
        } else {
            Quat::from_axis_angle(axis.normalize(), angle.to_radians())
        };
        let matrix = Mat4::from_translation(origin + offset)
            * Mat4::from_quat(rotation)
            * Mat4::from_scale(scale)
            * Mat4::from_translation(-origin);
        (name.clone(), (matrix.w_axis.truncate(), rotation, scale))
    };
    let fires = |(phase, text): (&String, &Value)| {
        let e = f64::from(phase.parse::<f32>().unwrap());
        let near = (-2..=2).map(|m| e + (f64::from(u0) - e).floor() + f64::from(m));
        let moment = near.into_iter().find(|&moment| f64::from(u0) <= moment && moment < f64::from(u1));
        moment
            .filter(|_| u0.is_finite() && u1.is_finite())
            .map(|moment| (moment, text.as_str().unwrap().to_owned()))
    };
    let mut events = Vec::from_iter(entries(&clip["events"]).filter_map(fires));
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    (
        Pose(entries(&clip["joint_clips"]).map(joint).collect()),
        events.into_iter().map(|event| event.1).collect(),
    )
}

fn sample(track: &Value, looping: bool, phase: f32) -> f32 {
    let s = Vec::from_iter(list(&track["samples"]).iter().map(number));
    if s.len() == 1 {
        return s[0];
    }
    let l = if looping { s.len() } else { s.len() - 1 };
    let k = ((phase * l as f32).floor() as usize).min(l - 1);
    let (f, s0, s1) = (phase * l as f32 - k as f32, s[k], s[(k + 1) % s.len()]);
    if track["interpolation"] == "nearest" {
        return if f < 0.5 { s0 } else { s1 };
    }
    let mut change = s1 - s0;
    if track["variable"] == "angle" {
        change -= 360.0 * ((change + 180.0) / 360.0).floor();
    }
    s0 + f * change
}
