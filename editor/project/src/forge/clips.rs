//! Forge's clips as pose nodes.

use limber_document::kinds::{Crossfade, Crossing, Dataset, DrivenClip, Emit, Fill, Pose, Slot};
use limber_document::reflect::Input;
use limber_document::{Key, Name, Scope};
use limber_import::forge::{Clip, Signal};

use super::times::Operand;
use super::{Builder, TooDeep};

impl Builder<'_> {
    /// Adds the nodes that play `clip` at `time`, and notes the events by which they ask for a switch.
    pub(super) fn clip(
        &mut self,
        scope: &Scope,
        clip: &Clip,
        time: &Operand,
        switches: &mut Vec<Name>,
    ) -> Result<Key, TooDeep> {
        Ok(match clip {
            Clip::Rest => {
                let slot = self.slot(self.block.rest_clip()).into();
                self.draft.node(scope, Pose { slot, ..Pose::default() })
            }
            Clip::Named(index) => self.clip(scope, &self.block.machine.clips[*index].1, time, switches)?,
            Clip::Armature(index) => {
                let mut private = Vec::new();
                for event in &self.block.model.clips[*index].events {
                    note_switch(&event.name, &mut private);
                    note_switch(&event.name, switches);
                }
                let (slot, time) = (self.slot(*index).into(), self.pin(scope, time));
                self.draft.node(scope, DrivenClip { slot, time, looping: true, clock_only: true, private })
            }
            Clip::Apply(clip, own_time) => {
                let time = self.time(scope, own_time, time)?;
                self.clip(scope, clip, &time, switches)?
            }
            Clip::Trigger(clip, value, event) => {
                let pose = self.clip(scope, clip, time, switches)?.into();
                let value = self.time(scope, value, time)?;
                let crossing =
                    Crossing { value: self.pin(scope, &value), clock_only: true, ..Crossing::default() };
                let when = Input::wired(self.draft.node(scope, crossing));
                let private = note_switch(event, switches);
                self.draft
                    .node(scope, Emit { pose, when, id: Name(event.clone()), private, ..Emit::default() })
            }
            Clip::Slerp { clips, time: own_time, weight } => {
                let (own_time, weight) = (self.time(scope, own_time, time)?, self.time(scope, weight, time)?);
                let a = self.clip(scope, &clips[0], &own_time, switches)?.into();
                let b = self.clip(scope, &clips[1], &own_time, switches)?.into();
                let weight = self.pin(scope, &weight);
                self.draft.node(scope, Crossfade { a, b, weight })
            }
        })
    }

    fn slot(&mut self, clip: usize) -> Key {
        let fill = || {
            let name = &self.block.model.clips[clip].name;
            let slot = self.draft.add(&Scope::Slots, &format!("{name} slot"), Slot { name: name.clone() });
            let default = Key::default_dataset();
            let mut dataset = self.draft.document.get::<Dataset>(&default).cloned().unwrap_or_default();
            dataset.slots.insert(slot.clone(), Fill::Clip(name.clone()));
            self.draft.set(&default, dataset);
            slot
        };
        self.slots.entry(clip).or_insert_with(fill).clone()
    }
}

/// Returns whether the event asks for a switch, and lists it once if so.
fn note_switch(event: &str, switches: &mut Vec<Name>) -> bool {
    let is_switch = matches!(Signal::of(event), Signal::Switch(_));
    if is_switch && switches.iter().all(|known| known.0 != event) {
        switches.push(event.into());
    }
    is_switch
}
