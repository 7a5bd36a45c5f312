//! bevy_animation: an entity for each joint, an animation graph, and transform propagation.
//!
//! A frame runs only the three systems that the work needs, and not an app's whole schedule.

use std::time::Duration;

use bevy_animation::prelude::*;
use bevy_animation::{AnimatedBy, AnimationTargetId, advance_animations, animate_targets, animated_field};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_curve::{ConstantCurve, Interval};
use bevy_ecs::prelude::*;
use bevy_time::Time;
use bevy_transform::prelude::*;
use bevy_transform::systems::{StaticTransformOptimizations, propagate_parent_transforms};
use limber_import::Property;
use limber_runtime::glam::{Mat4, Quat, Vec4};

use crate::Fallible;
use crate::curves::{self, Channel, Curve};
use crate::library::{Crowd, Library, PEER_TOLERANCE};
use crate::work::{STEP, Work};

pub const LIBRARY: Library = Library {
    name: "bevy",
    spawn,
    plays_all: false,
    // A blend node folds its inputs in, one after another.
    blend: |[a, b, c, d]| a.slerp(b, 1.0 / 2.0).slerp(c, 1.0 / 3.0).slerp(d, 1.0 / 4.0),
    tolerance: PEER_TOLERANCE,
};

struct Characters {
    app: App,
    schedule: Schedule,
    joints: Vec<Vec<Entity>>,
}

fn target(work: &Work, joint: usize) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(work.skeleton().names()[joint].clone()))
}

fn clip(work: &Work, channels: &[Channel], index: usize) -> Fallible<AnimationClip> {
    macro_rules! curve {
        ($field:ident, $keys:expr, $convert:expr) => {{
            let (field, keys): (_, &Curve) = (animated_field!(Transform::$field), $keys);
            if curves::is_constant(keys) {
                let constant = ConstantCurve::new(Interval::EVERYWHERE, $convert(keys[0].1));
                VariableCurve::new(AnimatableCurve::new(field, constant))
            } else {
                let keys = keys.iter().map(|&(time, value)| (time, $convert(value)));
                VariableCurve::new(AnimatableCurve::new(field, AnimatableKeyframeCurve::new(keys)?))
            }
        }};
    }
    let mut clip = AnimationClip::default();
    for channel in channels.iter().filter(|channel| !channel.at_rest) {
        let keys = &channel.curves[index];
        let curve = match channel.property {
            Property::Translation => curve!(translation, keys, Vec4::truncate),
            Property::Rotation => curve!(rotation, keys, Quat::from_vec4),
            _ => curve!(scale, keys, Vec4::truncate),
        };
        clip.add_variable_curve_to_target(target(work, channel.joint), curve);
    }
    clip.set_duration(work.clips[index].duration);
    Ok(clip)
}

fn spawn(work: &Work, phases: &[f32]) -> Fallible<Box<dyn Crowd>> {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), TransformPlugin, AnimationPlugin));
    // Bevy advises this for scenes in which everything moves.
    app.insert_resource(StaticTransformOptimizations::Disabled).init_resource::<Time>();
    let world = app.world_mut();

    let channels = curves::channels(work);
    let mut clips = Vec::new();
    for index in 0..work.clips.len() {
        clips.push(world.resource_mut::<Assets<AnimationClip>>().add(clip(work, &channels, index)?));
    }
    let (graph, nodes) = AnimationGraph::from_clips(clips);
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));

    let mut character = |phase: f32| {
        let mut player = AnimationPlayer::default();
        for (&node, clip) in nodes.iter().zip(&work.clips) {
            let playing = player.play(node).repeat();
            playing.set_speed(clip.duration / work.cycle()).set_seek_time(phase * clip.duration);
        }
        let player = world.spawn((player, graph.clone(), Transform::IDENTITY)).id();
        let mut joints: Vec<Entity> = Vec::new();
        for (joint, rest) in work.skeleton().rest_pose().iter().enumerate() {
            let parent = ChildOf(work.skeleton().parent(joint).map_or(player, |parent| joints[parent]));
            let rest =
                Transform { translation: rest.translation, rotation: rest.rotation, scale: rest.scale };
            joints.push(world.spawn((rest, parent, target(work, joint), AnimatedBy(player))).id());
        }
        joints
    };
    let joints = phases.iter().map(|&phase| character(phase)).collect();

    // With time still stopped: one update announces the new assets, and the next prepares the graph.
    app.update();
    app.update();
    let mut schedule = Schedule::default();
    schedule.add_systems((advance_animations, animate_targets, propagate_parent_transforms).chain());
    Ok(Box::new(Characters { app, schedule, joints }))
}

impl Crowd for Characters {
    fn frame(&mut self) {
        let world = self.app.world_mut();
        world.resource_mut::<Time>().advance_by(Duration::from_secs_f32(STEP));
        self.schedule.run(world);
    }

    fn matrices(&self, character: usize) -> Vec<Mat4> {
        let placed = |&joint: &Entity| self.app.world().get::<GlobalTransform>(joint);
        self.joints[character].iter().filter_map(placed).map(GlobalTransform::to_matrix).collect()
    }
}
