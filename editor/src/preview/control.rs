//! What panels can ask of the preview.

use glam::Vec2;
use limber_document::{Build, Isolation, Key};
use limber_project::Project;
use limber_runtime::{Detail, Value};

use super::{DebugControl, Preview, SideBySide, Touch};

/// A request to the preview. None of them changes the document.
pub enum Control {
    Set(Key, Value),
    SetGuest {
        slot: Key,
        parameter: String,
        value: Value,
    },
    /// Plugs a graph slot's preview graph in, or takes it out.
    Plug(Key, bool),
    Dataset(Key),
    /// Shows a second character with this dataset, or none.
    Compare(Option<Key>),
    /// Plays one thing by itself, or the whole graph again.
    Isolate(Option<Isolation>),
    Rate(f32),
    Detail(Detail),
    /// Shows one task's pose in place of the final one.
    ShowTask(Option<usize>),
    /// Pauses the previewed clip at this time.
    Scrub(f32),
    PlayClip(bool),
    /// Shows the pose that the previewed clip is retargeted from, in place of the clip.
    ShowMatchingPose(bool),
    EndClip,
    /// Pauses the previewed clip on its next frame, or on the one before.
    StepClip(bool),
    /// Plays a clip in the next frame. It goes on for as long as it is asked for in each.
    HoverClip(String),
    PickJoint(Option<String>),
    /// Gives the gizmo to the socket at this place among the previewed dataset's.
    SelectSocket(Option<usize>),
    HighlightJoint(usize),
    /// Chooses one of a ragdoll's bodies, by its index.
    SelectBody(Key, usize),
    Touch(Touch),
    Debug(DebugControl),
    MoveThreat {
        index: usize,
        to: Vec2,
        held: bool,
    },
}

impl Preview {
    /// The error says why the preview cannot do that.
    pub fn control(&mut self, project: &Project, build: &Build, control: Control) -> Result<(), String> {
        self.leave_past();
        if !self.debugger.is_live() && self.control_elsewhere(project, &control)? {
            return Ok(());
        }
        match control {
            Control::Set(key, value) => {
                let Some(info) = project.document().item(&key).and_then(|item| item.kind.control_parameter())
                else {
                    return Ok(());
                };
                for instance in self
                    .character
                    .instance
                    .iter_mut()
                    .chain(self.side_by_side.iter_mut().flat_map(|second| &mut second.instance))
                {
                    instance.set_value(&info.name, value).ok();
                }
                self.revision += 1;
                if !info.is_request() {
                    self.inputs.insert(key, value);
                }
                self.clip = None;
            }
            Control::SetGuest { slot, parameter, value } => {
                if let Some(instance) = &mut self.character.instance {
                    self.guests.set(instance, &slot, &parameter, value);
                }
            }
            Control::Plug(slot, plugged) => {
                self.guests.set_plugged(slot, plugged);
                self.connect(project);
            }
            Control::Dataset(dataset) => {
                self.view.selected_socket.take_if(|_| dataset != self.dataset);
                (self.dataset, self.clip) = (dataset, None);
                self.load(project, build);
            }
            Control::Compare(dataset) => {
                self.side_by_side = dataset.map(|dataset| SideBySide::new(dataset, self.pawn.controller));
                self.pair(build);
            }
            Control::Isolate(what) => self.isolate(project, build, what)?,
            Control::Rate(rate) => self.transport.rate = rate,
            Control::Detail(detail) => self.view.detail = detail,
            Control::ShowTask(task) => self.view.shown_task = task,
            Control::Scrub(time) => self.clip.iter_mut().for_each(|previewed| previewed.scrub(time)),
            Control::PlayClip(playing) => {
                self.clip.iter_mut().for_each(|previewed| previewed.pause(!playing))
            }
            Control::ShowMatchingPose(shown) => {
                self.clip.iter_mut().for_each(|previewed| previewed.show_matching_pose(project, shown))
            }
            Control::EndClip => self.clip = None,
            Control::StepClip(forwards) => {
                self.clip.iter_mut().for_each(|previewed| previewed.step(forwards))
            }
            Control::HoverClip(clip) => self.hover.wanted = Some(clip),
            Control::PickJoint(joint) => self.view.picked_joint = joint,
            Control::SelectSocket(place) => self.view.selected_socket = place,
            Control::SelectBody(ragdoll, index) => self.view.selected_body = Some((ragdoll, index)),
            Control::Touch(touch) => {
                self.scene.player.touch(touch, &self.scene.wiring, &mut self.pawn.controller);
                self.character.world = self.pawn.world();
            }
            Control::MoveThreat { index, to, held } => {
                if let Some(threat) = self.scene.herd.as_mut().and_then(|herd| herd.threats.get_mut(index)) {
                    (threat.position, threat.held) = (to, held);
                }
            }
            Control::Debug(request) => self.debug(project, build, request)?,
            Control::HighlightJoint(joint) => self.view.highlighted_joint = Some(joint),
        }
        Ok(())
    }
}
