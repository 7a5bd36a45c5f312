//! One frame of a character: the update, the move, the signals and the pose.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use godot::init::is_editor_hint;
use godot::prelude::*;
use limber_runtime::Scratch;

use super::{CallbackMode, Detail, LimberAnimator};
use crate::events::{self, Moment, Report};
use crate::math;
use crate::root_motion::{self, Step};

pub const NO_MODEL: &str = "Model leads to no Node3D. Set it to the root of the model's scene.";

thread_local! {
    static SCRATCH: RefCell<Option<Scratch>> = const { RefCell::new(None) };
    /// Making a name takes a lock. It is never dropped, since Godot has gone by the time that its thread ends.
    static POSE_APPLIED: ManuallyDrop<StringName> = ManuallyDrop::new("pose_applied".into());
}

/// What an update leaves to do once the animator is no longer borrowed.
struct Updated {
    motion: Option<(Gd<Node3D>, Step)>,
    reports: Vec<Report>,
}

impl From<Detail> for limber_runtime::Detail {
    fn from(detail: Detail) -> Self {
        match detail {
            Detail::Full => Self::Full,
            Detail::NoPhysics => Self::NoPhysics,
            Detail::NoIk => Self::NoIk,
            Detail::NoPose => Self::NoPose,
            Detail::FewerJoints => Self::FewerJoints,
            Detail::Far => Self::Far,
        }
    }
}

impl LimberAnimator {
    /// How fast it plays in one of Godot's callbacks, if it plays in that one.
    pub(super) fn speed_in(&self, mode: CallbackMode) -> Option<f64> {
        let is_due = match is_editor_hint() {
            true => mode == CallbackMode::Idle,
            false => self.active && mode == self.callback_mode_process,
        };
        is_due.then(|| self.speed_scale.max(0.0))
    }

    /// Plays a frame of the game's `seconds`. Scripts run in the middle of it, and can call the animator or free it.
    pub(super) fn play(mut this: Gd<Self>, seconds: f64, speed: f64) {
        // In Godot's editor the model stays at rest, since a scene would be saved with the pose. Sockets still follow.
        if is_editor_hint() {
            this.bind_mut().follow_resource();
            return this.signals().pose_applied().emit();
        }
        let Some(Updated { motion, reports }) = this.bind_mut().update((seconds * speed) as f32) else {
            return;
        };
        if let Some((target, step)) = motion {
            root_motion::apply(target, step, seconds);
        }
        Self::show(this, reports);
    }

    /// Sends signals, and then writes the pose.
    pub(super) fn show(mut this: Gd<Self>, reports: Vec<Report>) {
        for Report { moment, name, value, weight } in reports {
            match moment {
                _ if !this.is_instance_valid() => return,
                Moment::Instant => this.signals().event_fired().emit(&name, &value, weight),
                Moment::Began => this.signals().event_began().emit(&name, &value, weight),
                Moment::Ended => this.signals().event_ended().emit(&name, &value),
            }
        }
        if this.is_instance_valid() && this.bind_mut().write_pose().is_some() {
            POSE_APPLIED.with(|signal| this.upcast_mut::<Object>().emit_signal(&**signal, &[]));
        }
    }

    fn update(&mut self, dt: f32) -> Option<Updated> {
        self.follow_resource();
        let model = self.find_model();
        let world =
            model.filter(|it| it.is_inside_tree()).map(|it| it.get_global_transform()).unwrap_or_default();
        let owner = self.parameters.follows_nodes().then(|| self.to_gd().upcast::<Node>());
        let Some(instance) = &mut self.instance else {
            return Some(Updated { motion: None, reports: self.lasting.changes(None, true) });
        };
        // One that is not finite is refused, and the last good one stays.
        instance.set_world_transform(math::affine(world)).ok();
        if let Some(owner) = owner {
            self.parameters.follow(instance, &owner);
        }
        #[cfg(feature = "link")]
        crate::link::serve(&self.name, instance, dt);
        if let Err(error) = instance.update(dt) {
            self.complain(error);
            return None;
        }
        let (motion, mut reports) = (instance.root_motion(), self.lasting.changes(Some(instance), true));
        reports.extend(events::instants(instance));
        let target = self.node_at(&self.root_motion_target).filter(|target| target.is_inside_tree());
        let step = || Step {
            offset: world.basis * math::vector3(motion.translation()),
            up: world.basis.col_b().try_normalized().unwrap_or(Vector3::UP),
            yaw: motion.yaw(),
        };
        Some(Updated { motion: target.map(|target| (target, step())), reports })
    }

    /// A cast costs more than following the path, so the last model is known by its ID.
    fn find_model(&mut self) -> Option<Gd<Node3D>> {
        let found = self.base().get_node_or_null(&self.model)?;
        if self
            .last_model
            .as_ref()
            .is_none_or(|last| last.instance_id_unchecked() != found.instance_id_unchecked())
        {
            self.last_model = found.try_cast().ok();
        }
        self.last_model.clone()
    }

    fn write_pose(&mut self) -> Option<()> {
        let (model, detail) = (self.find_model(), self.detail.into());
        let instance = self.instance.as_mut().filter(|instance| instance.gives_pose(detail))?;
        let Some(model) = model else {
            self.warn(NO_MODEL.into());
            return None;
        };
        if model.is_inside_tree() {
            instance.set_world_transform(math::affine(model.get_global_transform())).ok();
        }
        SCRATCH.with_borrow_mut(|scratch| {
            let scratch = scratch.get_or_insert_with(|| Scratch::new(instance.graph().skeleton()));
            instance.pose(scratch, detail).map(|pose| self.pose.copy_from(pose))
        })?;
        let misfit = self.rig.tie(instance, &model);
        self.rig.apply(&self.pose, instance);
        if let Some(misfit) = misfit {
            self.warn(misfit);
        }
        Some(())
    }

    fn warn(&mut self, misfit: String) {
        if self.misfit.as_ref() != Some(&misfit) {
            godot_warn!("{}: {misfit}", self.name);
            self.misfit = Some(misfit);
        }
    }
}
