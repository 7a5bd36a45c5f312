//! The section `EventValues`. Values lie apart from their events, so an export without any is as it was before them.

use serde::{Deserialize, Serialize};

use crate::clip::ClipData;
use crate::program::{PoseOp, Program};
use crate::{Error, EventValue};

/// Where an event is: indices into the export's lists, and then into that item's events.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Place {
    Clip(usize, usize),
    State(usize, usize),
    Emit(usize),
}

pub(crate) fn gather(program: &Program, clips: &[ClipData]) -> Vec<(Place, EventValue)> {
    let mut values = Vec::new();
    let mut add = |place, value: Option<EventValue>| values.extend(value.map(|value| (place, value)));
    for (clip, data) in clips.iter().enumerate() {
        data.events.iter().enumerate().for_each(|(index, event)| add(Place::Clip(clip, index), event.value));
    }
    for (state, def) in program.states.iter().enumerate() {
        def.event_values
            .iter()
            .enumerate()
            .for_each(|(index, &value)| add(Place::State(state, index), value));
    }
    for (node, pose) in program.poses.iter().enumerate() {
        if let PoseOp::Emit(def) = &pose.op {
            add(Place::Emit(node), def.value);
        }
    }
    values
}

/// Gives each value to its event, in an export with so many joints.
pub(crate) fn scatter(
    values: Vec<(Place, EventValue)>,
    program: &mut Program,
    clips: &mut [ClipData],
    joints: usize,
) -> Result<(), Error> {
    for (place, value) in values {
        let is_valid =
            value.number().is_none_or(f32::is_finite) && value.joint().is_none_or(|it| it < joints);
        let found = find(place, program, clips).filter(|_| is_valid);
        *found.ok_or_else(|| Error::damaged("the value of an event is not valid"))? = Some(value);
    }
    Ok(())
}

fn find<'a>(
    place: Place,
    program: &'a mut Program,
    clips: &'a mut [ClipData],
) -> Option<&'a mut Option<EventValue>> {
    match place {
        Place::Clip(clip, index) => Some(&mut clips.get_mut(clip)?.events.get_mut(index)?.value),
        Place::State(state, index) => {
            let state = program.states.get_mut(state)?;
            state.event_values.resize(state.events.len(), None);
            state.event_values.get_mut(index)
        }
        Place::Emit(node) => match &mut program.poses.get_mut(node)?.op {
            PoseOp::Emit(def) => Some(&mut def.value),
            _ => None,
        },
    }
}
