//! What a frame shows of the preview: the pose, what is running, and the values.

use glam::Mat4;
use limber_document::{Build, Key, Scope, Spot};
use limber_project::Project;
use limber_runtime::parts::NodeActivity;
use limber_runtime::{Detail, Value};

use super::{Preview, Twin};

impl Preview {
    /// Computes what this frame shows: the pose, what is running, and the values on these canvases.
    pub fn observe<'a>(
        &mut self,
        project: &Project,
        build: &Build,
        canvases: impl Iterator<Item = &'a Scope>,
        inspected: Option<&Spot>,
    ) {
        self.debugger.work(project.document(), build, inspected);
        self.enter_past();
        self.pose();
        let Some(instance) = &self.instance else { return (self.activity, self.values) = Default::default() };
        self.activity = instance.activity();
        for (subgraph, result) in build.subgraphs() {
            let nodes = &mut self.activity.nodes;
            nodes.get(result).copied().map(|running| nodes.insert(*subgraph, running));
        }
        self.values = self.watch.values(project, build, instance, canvases.chain([&Scope::Parameters]));
    }

    pub(super) fn pose(&mut self) {
        let (Some(model), Some(scratch)) = (&self.model, &mut self.scratch) else { return };
        if let Some(Twin { instance: Some(instance), joints, .. }) = &mut self.twin
            && instance.graph().skeleton().len() == model.skeleton.len()
        {
            instance.pose(scratch, self.detail).inspect(|pose| pose.model_matrices(&model.skeleton, joints));
        }
        let members = self.herd.iter_mut().flat_map(|herd| &mut herd.others);
        for member in
            members.filter(|member| member.instance.graph().skeleton().len() == model.skeleton.len())
        {
            member.joints.resize(model.skeleton.len(), Mat4::IDENTITY);
            member
                .instance
                .pose(scratch, self.detail)
                .inspect(|pose| pose.model_matrices(&model.skeleton, &mut member.joints));
        }
        let pose = match (&mut self.audition, &mut self.instance) {
            (Some(audition), _) => Some(audition.pose()),
            (None, None) => Some(model.skeleton.rest_pose()),
            (None, Some(instance)) => match self.shown_task.filter(|&task| task < instance.task_count()) {
                None => instance.pose(scratch, self.detail),
                Some(task) => {
                    // The whole list still runs, so that cached poses are filled.
                    instance.pose(scratch, Detail::Full);
                    instance.task_pose(task, scratch)
                }
            },
        };
        pose.inspect(|pose| pose.model_matrices(&model.skeleton, &mut self.joints));
    }

    /// How a pose node, a layer or a state is playing, if it is.
    pub fn running(&self, key: &Key) -> Option<NodeActivity> {
        self.activity.nodes.get(&key.id()).copied()
    }

    /// The value of a parameter, or of a value node on an open canvas.
    pub fn value(&self, key: &Key) -> Option<Value> {
        self.values.get(&key.id()).or(self.inputs.get(key)).copied()
    }

    /// A value for people.
    pub fn describe(&self, value: Value) -> String {
        match value {
            Value::Bool(holds) => holds.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:.2}"),
            Value::Id(id) => {
                self.instance.as_ref().and_then(|instance| instance.name_of(id)).unwrap_or("other").to_owned()
            }
            Value::Vector(vector) => format!("{:.1}, {:.1}, {:.1}", vector.x, vector.y, vector.z),
            Value::Target(limber_runtime::Target::Unset) => "unset".into(),
            Value::Target(_) => "set".into(),
            _ => String::new(),
        }
    }
}
