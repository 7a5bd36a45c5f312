//! fyrox-animation: a blending machine over four animations that share their tracks.
//!
//! The crate stops at a local pose and leaves the rest to the engine's scene graph. A plain loop over
//! arrays, which is quicker than that, makes the matrices here.

use fyrox_animation::container::{TrackDataContainer, TrackValueKind};
use fyrox_animation::core::math::curve::{Curve, CurveKey, CurveKeyKind};
use fyrox_animation::core::pool::ErasedHandle;
use fyrox_animation::machine::{BlendPose, Machine, PoseNode, State};
use fyrox_animation::track::{Track, TrackBinding};
use fyrox_animation::value::{TrackValue, ValueBinding};
use fyrox_animation::{Animation, AnimationContainer};
use limber_import::Property;
use limber_runtime::glam::{Mat4, Quat, Vec3};
use limber_runtime::{Skeleton, Transform};

use crate::Fallible;
use crate::curves::{self, Channel};
use crate::library::{Crowd, Library, PEER_TOLERANCE};
use crate::work::{STEP, Work};

pub const LIBRARY: Library = Library {
    name: "fyrox",
    spawn,
    plays_all: false,
    // A blend node moves its pose towards each input in turn.
    blend: |[a, b, c, d]| a.lerp(b, 1.0 / 2.0).lerp(c, 1.0 / 3.0).lerp(d, 1.0 / 4.0),
    tolerance: PEER_TOLERANCE,
};

struct Characters {
    skeleton: Skeleton,
    locals: Vec<Transform>,
    characters: Vec<Character>,
}

struct Character {
    animations: AnimationContainer<ErasedHandle>,
    machine: Machine<ErasedHandle>,
    matrices: Vec<Mat4>,
}

fn track(channel: &Channel, clip: usize) -> Track {
    let (kind, binding) = match channel.property {
        Property::Translation => (TrackValueKind::Vector3, ValueBinding::Position),
        Property::Rotation => (TrackValueKind::UnitQuaternion, ValueBinding::Rotation),
        _ => (TrackValueKind::Vector3, ValueBinding::Scale),
    };
    let keys = &channel.curves[clip];
    let keys = if curves::is_constant(keys) { &keys[..1] } else { keys };
    let mut data = TrackDataContainer::new(kind);
    for (axis, curve) in data.curves_mut().iter_mut().enumerate() {
        let keys = keys.iter().map(|&(time, value)| CurveKey::new(time, value[axis], CurveKeyKind::Linear));
        *curve = Curve::from(keys.collect::<Vec<_>>());
    }
    Track::new(data, binding)
}

fn animation(work: &Work, channels: &[Channel], clip: usize) -> Animation<ErasedHandle> {
    let mut animation = Animation::default();
    for channel in channels.iter().filter(|channel| !channel.at_rest) {
        let joint = TrackBinding::new(ErasedHandle::new(channel.joint as u32, 1));
        animation.add_track_with_binding(joint, track(channel, clip));
    }
    animation.set_time_slice(0.0..work.clips[clip].duration);
    animation.set_speed(work.clips[clip].duration / work.cycle());
    animation
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let channels = curves::channels(work);
    let clips = [0, 1, 2, 3].map(|clip| animation(work, &channels, clip));
    let character = |&phase: &f32| {
        let (mut animations, mut machine) = (AnimationContainer::new(), Machine::new());
        let layer = &mut machine.layers_mut()[0];
        let mut inputs = Vec::new();
        for (count, mut animation) in (1_u8..).zip(clips.clone()) {
            // A tick samples before it advances, so the clock runs one frame ahead.
            animation.set_time_position((phase + STEP / work.cycle()).fract() * animation.length());
            let node = layer.add_node(PoseNode::make_play_animation(animations.add(animation)));
            inputs.push(BlendPose::with_constant_weight(1.0 / f32::from(count), node));
        }
        let blend = layer.add_node(PoseNode::make_blend_animations(inputs));
        let state = layer.add_state(State::new("Blend", blend));
        layer.set_entry_state(state);
        Character { animations, machine, matrices: vec![Mat4::IDENTITY; work.skeleton().len()] }
    };
    let (skeleton, characters) = (work.skeleton().clone(), phases.iter().map(character).collect());
    Ok(Box::new(Characters { locals: skeleton.rest_pose().iter().collect(), skeleton, characters }))
}

impl Crowd for Characters {
    fn frame(&mut self) {
        for Character { animations, machine, matrices } in &mut self.characters {
            for (joint, pose) in machine.evaluate_pose(animations, STEP).poses() {
                let local = &mut self.locals[joint.index() as usize];
                for bound in &pose.values.values {
                    match (&bound.binding, &bound.value) {
                        (ValueBinding::Position, TrackValue::Vector3(to)) => {
                            local.translation = Vec3::new(to.x, to.y, to.z);
                        }
                        (_, TrackValue::Vector3(to)) => local.scale = Vec3::new(to.x, to.y, to.z),
                        (_, TrackValue::UnitQuaternion(to)) => {
                            local.rotation = Quat::from_xyzw(to.i, to.j, to.k, to.w);
                        }
                        _ => {}
                    }
                }
            }
            for (joint, local) in self.locals.iter().enumerate() {
                let local =
                    Mat4::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
                matrices[joint] =
                    self.skeleton.parent(joint).map_or(local, |parent| matrices[parent] * local);
            }
        }
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        self.characters[character].matrices.clone()
    }
}
