//! Putting something new on a canvas, and joining it to what it was dragged from or dropped on.

use eframe::egui::Pos2;
use glam::Vec2;
use limber_document::arrange::{self, Frame};
use limber_document::edit::{NewState, Refusal, Socket, Transaction};
use limber_document::kinds::{Clip, Kind, NamedMask, Parameter, PoweredRagdoll};
use limber_document::{Document, Key, Part, PinType, Scope, Spot};

use super::scene::to_document;
use crate::context::{Action, Context, Dragged, Follow};
use crate::focus::Pane;

/// What to make.
#[derive(Clone, Debug)]
pub enum Making {
    Node(Box<Kind>),
    /// A clip node, or on a machine a state, for one of the model's clips.
    Clip(String),
    Clips(Vec<String>),
    Slot(Key),
    State(NewState),
    /// A new parameter, with a node that reads it.
    Parameter(Box<Kind>),
}

/// What to join it to.
#[derive(Clone, Debug, PartialEq)]
pub enum Attach {
    Nothing,
    /// Its output goes into this pin.
    Feeding(Socket),
    /// Its output goes into a new row of this node.
    NewRow(Key),
    /// This node's output goes into it.
    FedBy(Key),
    /// It goes into the wire that ends at this pin, if it fits there.
    OnWire(Socket),
    /// A conduit, a global transition or an entry override leads to it from here.
    ReachedFrom(Spot),
    /// It takes the place of this state's or clip node's clip.
    Replacing(Key),
}

impl Attach {
    /// Wires `node` as this says.
    pub fn wire(&self, edit: &mut Transaction<'_>, node: &Key) -> Result<(), Refusal> {
        match self {
            Self::Feeding(socket) => edit.connect(node, socket),
            Self::OnWire(socket) if edit.splice_pin(node, socket).is_some() => edit.splice(node, socket),
            Self::NewRow(key) => edit.add_input(key).and_then(|socket| edit.connect(node, &socket)),
            Self::FedBy(source) => {
                let count = edit.item(node).map_or(0, |item| item.survey.pins.len());
                let mut sockets = (0..count).map(|pin| Socket { key: node.clone(), pin });
                sockets
                    .find(|socket| edit.can_connect(source, socket).is_ok())
                    .map_or(Ok(()), |socket| edit.connect(source, &socket))
            }
            _ => Ok(()),
        }
    }
}

/// Makes the way from a state, the Entry box or the Global Transitions box to a state.
pub fn join(edit: &mut Transaction<'_>, from: &Spot, to: &Key) -> Result<Key, Refusal> {
    match from {
        Spot::Item(from) => {
            // A new arrow would rearrange states that have no stored positions.
            if let Some(canvas) = edit.item(to).map(|state| state.scope.clone()) {
                edit.settle(&canvas);
            }
            edit.add_conduit(from, to)
        }
        Spot::Box(Scope::In(_, Part::Entry)) => edit.add_entry_override(to),
        Spot::Box(_) => edit.add_global(to),
    }
}

impl Making {
    pub fn dragged(document: &Document, dragged: &Dragged) -> Self {
        match dragged {
            Dragged::Clip(clip) => Self::Clip(clip.clone()),
            Dragged::Clips(clips) => Self::Clips(clips.clone()),
            Dragged::Item(key) => match document.item(key).map(|item| &item.kind) {
                Some(Kind::Slot(_)) => Self::Slot(key.clone()),
                Some(Kind::Ragdoll(_)) => Self::Node(Box::new(
                    PoweredRagdoll { ragdoll: key.clone().into(), ..Default::default() }.into(),
                )),
                Some(Kind::Mask(_)) => Self::Node(Box::new(NamedMask { mask: key.clone().into() }.into())),
                _ => Self::Node(Box::new(Parameter { of: key.clone().into() }.into())),
            },
        }
    }

    pub fn output(&self, document: &Document) -> Option<PinType> {
        match self {
            Self::Node(kind) | Self::Parameter(kind) => document.output_of(kind),
            Self::Clip(_) | Self::Clips(_) | Self::Slot(_) => Some(PinType::Pose),
            Self::State(_) => None,
        }
    }

    pub fn make(mut self, cx: &mut Context<'_>, scope: &Scope, at: Pos2, attach: Attach) {
        let label = match (&self, &attach) {
            (_, Attach::Replacing(_)) => "Change clip",
            (Self::Parameter(_), _) => "Add parameter",
            _ if scope.part() == Some(Part::States) => "Add state",
            _ => "Add node",
        };
        if matches!(self, Self::Node(_)) {
            cx.act(Action::RaiseInspector);
        }
        let (scope, model) = (scope.clone(), cx.model().cloned());
        cx.edit_then(label, move |edit| {
            if let (Self::Node(kind), Some(model)) = (&mut self, model) {
                edit.set_up(kind, &model);
            }
            edit.freeing_slots(|edit| self.apply(edit, &scope, to_document(at), attach))
        });
    }

    fn apply(
        self,
        edit: &mut Transaction<'_>,
        scope: &Scope,
        at: Vec2,
        attach: Attach,
    ) -> Result<Follow, Refusal> {
        if let Self::Clips(clips) = self {
            return several(edit, scope, clips, at, &attach);
        }
        if let Self::Parameter(mut kind) = self {
            kind.rename(&edit.unused_name(&Scope::Parameters, kind.name().unwrap_or_default()));
            let parameter = edit.add(&Scope::Parameters, *kind);
            Self::dragged(edit, &Dragged::Item(parameter.clone())).apply(edit, scope, at, attach)?;
            return Ok(Follow::Rename(parameter));
        }
        let slot = match &self {
            Self::Clip(clip) => Some(edit.slot_for(clip)?),
            Self::Slot(slot) => Some(slot.clone()),
            _ => None,
        };
        let machine = scope.owner().filter(|_| scope.part() == Some(Part::States));
        let needs_name = match &self {
            Self::State(content) => matches!(content, NewState::Tree | NewState::Machine),
            Self::Node(kind) => matches!(**kind, Kind::GraphSlot(_) | Kind::PoseSlot(_) | Kind::Comment(_)),
            _ => false,
        };
        let key = match (self, slot, &attach, machine) {
            (_, Some(slot), Attach::Replacing(state), Some(_)) => {
                return edit.play_slot(state, slot).map(|()| Follow::Nothing);
            }
            (_, Some(slot), Attach::Replacing(node), None) => {
                return edit
                    .update(node, |clip: &mut Clip| clip.slot = slot.into())
                    .map(|()| Follow::Nothing);
            }
            (_, Some(slot), _, Some(machine)) => edit.add_state(machine, NewState::Slot(slot), Some(at))?,
            (_, Some(slot), _, None) => {
                edit.add_at(scope, Clip { slot: slot.into(), ..Clip::default() }, at)?
            }
            (Self::State(content), _, _, Some(machine)) => edit.add_state(machine, content, Some(at))?,
            (Self::Node(kind), ..) => edit.add_at(scope, *kind, at)?,
            _ => return Ok(Follow::Nothing),
        };
        if matches!(&attach, Attach::OnWire(socket) if edit.splice_pin(&key, socket).is_some()) {
            // Its neighbours make room first, so that it stays in their row.
            let size = arrange::size(edit, scope, &key.clone().into());
            edit.place(key.clone().into(), centred(at, size));
            attach.wire(edit, &key)?;
            settle(edit, scope, &key, at, &attach);
        } else {
            settle(edit, scope, &key, at, &attach);
            attach.wire(edit, &key)?;
        }
        match attach {
            Attach::ReachedFrom(from) => drop(join(edit, &from, &key)?),
            // The first pose on an empty canvas is surely meant for its result.
            Attach::Nothing
                if scope.part() == Some(Part::Pose) && edit.output(&key) == Some(PinType::Pose) =>
            {
                let result = edit
                    .sockets(scope)
                    .next()
                    .filter(|(_, pin)| pin.source.is_none())
                    .map(|(socket, _)| socket);
                if let Some(result) = result
                    .filter(|_| edit.children(scope).filter(|(_, item)| item.kind.is_node()).count() == 1)
                {
                    edit.connect(&key, &result)?;
                }
            }
            _ => {}
        }
        Ok(if needs_name { Follow::Rename(key) } else { Follow::Reveal(key) })
    }
}

/// States go in columns. Nodes go in one column, and into the inputs of the node that they are
/// dropped on.
fn several(
    edit: &mut Transaction<'_>,
    scope: &Scope,
    clips: Vec<String>,
    at: Vec2,
    attach: &Attach,
) -> Result<Follow, Refusal> {
    if let Some(machine) = scope.owner().filter(|_| scope.part() == Some(Part::States)) {
        return edit.add_clip_states_at(machine, &clips, at).map(|made| Follow::Select(Pane::Primary, made));
    }
    let fed = match attach {
        Attach::Feeding(Socket { key, .. }) | Attach::NewRow(key) => Some(key),
        _ => None,
    };
    let fed = fed.filter(|key| {
        edit.item(key).is_some_and(|item| {
            item.survey.pins.iter().any(|pin| pin.row.is_some() && pin.takes == PinType::Pose)
        })
    });
    let mut made = Vec::new();
    for (index, slot) in edit.slots_for(&clips)?.into_iter().enumerate() {
        let offset = Vec2::Y * index as f32 * 90.0;
        let attach = fed.map_or(Attach::Nothing, |key| {
            let pins = edit.item(key).map_or(&[][..], |item| &item.survey.pins);
            let free = pins.iter().position(|pin| pin.takes == PinType::Pose && pin.source.is_none());
            free.map_or(Attach::NewRow(key.clone()), |pin| Attach::Feeding(Socket { key: key.clone(), pin }))
        });
        let last = made.last().and_then(|last: &Key| edit.position(&last.clone().into()));
        let at = match (fed, last) {
            (None, _) => at + offset,
            (Some(_), None) => at,
            // Just under the last, which is where the search for a free place then goes on from.
            (Some(_), Some(last)) => last + Vec2::new(170.0, 80.0),
        };
        if let Follow::Reveal(key) = Making::Slot(slot).apply(edit, scope, at, attach)? {
            made.push(key);
        }
    }
    Ok(Follow::Select(Pane::Primary, made))
}

/// The corner of a thing that has its upper part around `at`.
fn centred(at: Vec2, size: Vec2) -> Vec2 {
    at - Vec2::new(size.x, size.y.min(50.0)) / 2.0
}

/// Puts a new thing by the pointer, with its pin where the wire ended, and clear of the others.
fn settle(edit: &mut Transaction<'_>, scope: &Scope, key: &Key, at: Vec2, attach: &Attach) {
    let spot = Spot::from(key.clone());
    let (size, mut others) = (arrange::size(edit, scope, &spot), arrange::blockers(edit, scope));
    others.remove(&spot);
    let under = others.values().find(|other| other.touches(Frame { min: at, size: Vec2::ZERO }, 12.0));
    let min = match (attach, under) {
        (Attach::Feeding(_) | Attach::NewRow(_), Some(node)) => {
            Vec2::new(node.min.x - size.x - 56.0, at.y - arrange::HEADER / 2.0)
        }
        (Attach::Feeding(_), None) => at - Vec2::new(size.x, arrange::HEADER / 2.0),
        (Attach::FedBy(_), _) => at - Vec2::Y * (arrange::HEADER + arrange::ROW / 2.0),
        _ => centred(at, size),
    };
    let [above, below] = [true, false].map(|upwards| Frame { min, size }.clear_of(&others, upwards).min);
    edit.place(
        spot,
        if 2.0 * (min.y - above.y) < below.y - min.y && !matches!(attach, Attach::NewRow(_)) {
            above
        } else {
            below
        },
    );
}
