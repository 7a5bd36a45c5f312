//! What panels can ask of the preview.

use glam::Vec2;
use limber_document::{Build, Isolation, Key};
use limber_project::Project;
use limber_runtime::{Detail, Value};

use super::{DebugControl, Preview, Touch, Twin};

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
    Rehearse(Option<Isolation>),
    Rate(f32),
    Detail(Detail),
    /// Shows one task's pose in place of the final one.
    ShowTask(Option<usize>),
    /// Pauses the auditioned clip at this time.
    Scrub(f32),
    PlayAudition(bool),
    EndAudition,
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
                for instance in
                    self.instance.iter_mut().chain(self.twin.iter_mut().flat_map(|twin| &mut twin.instance))
                {
                    instance.set_value(&info.name, value).ok();
                }
                self.revision += 1;
                if !info.is_request() {
                    self.inputs.insert(key, value);
                }
                self.audition = None;
            }
            Control::SetGuest { slot, parameter, value } => {
                if let Some(instance) = &mut self.instance {
                    self.guests.set(instance, &slot, &parameter, value);
                }
            }
            Control::Plug(slot, plugged) => {
                self.guests.set_plugged(slot, plugged);
                self.connect(project);
            }
            Control::Dataset(dataset) => {
                (self.dataset, self.audition) = (dataset, None);
                self.load(project, build);
            }
            Control::Compare(dataset) => {
                self.twin = dataset.map(|dataset| Twin::new(dataset, self.world));
                self.pair(build);
            }
            Control::Rehearse(what) => self.rehearse(project, build, what)?,
            Control::Rate(rate) => self.rate = rate,
            Control::Detail(detail) => self.detail = detail,
            Control::ShowTask(task) => self.shown_task = task,
            Control::Scrub(time) => self.audition.iter_mut().for_each(|audition| audition.scrub(time)),
            Control::PlayAudition(playing) => {
                self.audition.iter_mut().for_each(|audition| audition.playing = playing)
            }
            Control::EndAudition => self.audition = None,
            Control::SelectBody(ragdoll, index) => self.selected_body = Some((ragdoll, index)),
            Control::Touch(touch) => {
                self.hands.touch(touch, &self.wiring, &mut self.world, &mut self.footing)
            }
            Control::MoveThreat { index, to, held } => {
                if let Some(threat) = self.herd.as_mut().and_then(|herd| herd.threats.get_mut(index)) {
                    (threat.position, threat.held) = (to, held);
                }
            }
            Control::Debug(request) => self.debug(project, build, request)?,
            Control::HighlightJoint(joint) => self.highlighted_joint = Some(joint),
        }
        Ok(())
    }
}
