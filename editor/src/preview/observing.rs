//! What a frame shows of the preview: the pose, what is running, and the values.

use limber_document::{Build, Key, Scope, Spot};
use limber_project::Project;
use limber_runtime::Detail;
use limber_runtime::Value;
use limber_runtime::parts::NodeActivity;

use super::watch::Watch;
use super::{ClipPreview, Preview, SideBySide};

impl Preview {
    /// Computes what this frame shows: the pose, what is running, and the values on these canvases.
    pub fn observe<'a>(
        &mut self,
        project: &Project,
        build: &Build,
        canvases: impl Iterator<Item = &'a Scope>,
        inspected: Option<&Spot>,
    ) {
        self.debugger.work(project.document(), build, &self.guests, inspected);
        self.enter_past();
        self.pose();
        match &self.character.instance {
            Some(instance) => self.watch.look(project, build, instance, canvases.chain([&Scope::Parameters])),
            None => self.watch = Watch::default(),
        }
    }

    fn pose(&mut self) {
        // A frame that stands still shows its own pose, and not that of the last turn.
        let is_moving = self.transport.playing && self.debugger.is_live();
        let detail = match self.view.detail {
            Detail::Far if !is_moving => Detail::FewerJoints,
            detail => detail,
        };
        if let Some(SideBySide { instance: Some(instance), joints, .. }) = &mut self.side_by_side {
            self.poser.pose_other(instance, detail, joints);
        }
        for member in self.scene.herd.iter_mut().flat_map(|herd| &mut herd.others) {
            self.poser.pose_other(&mut member.instance, detail, &mut member.joints);
        }
        let is_live = !self.shows_past();
        match (&mut self.clip, &mut self.character.instance) {
            (Some(previewed), _) => self.poser.show(Some(previewed.pose())),
            (None, Some(instance)) => {
                self.poser.show_instance(instance, detail, self.view.shown_task);
                if is_live {
                    self.moments.record(instance.time(), self.character.world, &self.poser.joints);
                }
            }
            (None, None) => self.poser.show(None),
        }
        // The graph is posed all the same, since its next update can depend on that.
        let joints = self.poser.joints.len();
        if let Some(pose) =
            self.hover.clip.as_mut().map(ClipPreview::pose).filter(|pose| pose.len() == joints)
        {
            self.poser.show(Some(pose));
        }
    }

    /// How a pose node, a layer or a state is playing, if it is.
    pub fn running(&self, key: &Key) -> Option<NodeActivity> {
        self.watch.activity.nodes.get(&key.id()).copied()
    }

    /// The value of a parameter, or of a value node on an open canvas.
    pub fn value(&self, key: &Key) -> Option<Value> {
        self.watch.values.get(&key.id()).or(self.inputs.get(key)).copied()
    }

    /// A value for people.
    pub fn describe(&self, value: Value) -> String {
        match value {
            Value::Bool(holds) => holds.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:.2}"),
            Value::Id(limber_runtime::Id::NONE) => "empty".into(),
            Value::Id(id) => self
                .character
                .instance
                .as_ref()
                .and_then(|instance| instance.name_of(id))
                .unwrap_or("other")
                .to_owned(),
            Value::Vector(vector) => format!("{:.1}, {:.1}, {:.1}", vector.x, vector.y, vector.z),
            Value::Target(limber_runtime::Target::Unset) => "unset".into(),
            Value::Target(_) => "set".into(),
            _ => String::new(),
        }
    }
}
