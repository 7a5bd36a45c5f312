//! The model, and the pose that it is drawn in.

use std::sync::Arc;

use glam::Mat4;
use limber_import::Model;
use limber_runtime::{Detail, Instance, Pose, Scratch, Skeleton};

#[derive(Default)]
pub struct Poser {
    pub model: Option<Arc<Model>>,
    /// Those of the character on show, in model space.
    pub joints: Vec<Mat4>,
    pub(super) scratch: Option<Scratch>,
}

impl Poser {
    pub(super) fn new(model: Option<&Arc<Model>>) -> Self {
        Self {
            model: model.cloned(),
            joints: vec![Mat4::IDENTITY; model.map_or(0, |model| model.skeleton.len())],
            scratch: model.map(|model| Scratch::new(&model.skeleton)),
        }
    }

    pub(super) fn skeleton(&self) -> Option<&Skeleton> {
        self.model.as_ref().map(|model| &model.skeleton)
    }

    /// Shows this pose, or else the rest pose.
    pub(super) fn show(&mut self, pose: Option<&Pose>) {
        if let Some(model) = &self.model {
            pose.unwrap_or(model.skeleton.rest_pose()).model_matrices(&model.skeleton, &mut self.joints);
        }
    }

    /// Shows an instance's pose, or that of one of its tasks.
    pub(super) fn show_instance(&mut self, instance: &mut Instance, detail: Detail, task: Option<usize>) {
        let (Some(model), Some(scratch)) = (&self.model, &mut self.scratch) else { return };
        let pose = match task.filter(|&task| task < instance.task_count()) {
            None => instance.pose(scratch, detail),
            Some(task) => {
                // The whole list still runs, so that cached poses are filled.
                instance.pose(scratch, Detail::Full);
                instance.task_pose(task, scratch)
            }
        };
        if let Some(pose) = pose {
            pose.model_matrices(&model.skeleton, &mut self.joints);
        }
    }

    /// Poses a further character into its own `joints`, if it fits the model.
    pub(super) fn pose_other(&mut self, instance: &mut Instance, detail: Detail, joints: &mut Vec<Mat4>) {
        let (Some(model), Some(scratch)) = (&self.model, &mut self.scratch) else { return };
        if instance.graph().skeleton().len() != model.skeleton.len() {
            return;
        }
        joints.resize(model.skeleton.len(), Mat4::IDENTITY);
        if let Some(pose) = instance.pose(scratch, detail) {
            pose.model_matrices(&model.skeleton, joints);
        }
    }
}
