//! Making and breaking wires.

use std::collections::HashSet;

use glam::Vec2;

use super::{Refusal, Transaction};
use crate::kinds::{BlendInput, Kind, Parameter, Subgraph};
use crate::reflect::{Access, PinInfo, PinType, Record, Socket};
use crate::{Document, Key, Scope, arrange};

/// The room for a wire between two nodes.
const GAP: f32 = 56.0;

impl Document {
    /// A pin's description and wire.
    pub fn pin(&self, socket: &Socket) -> Option<&PinInfo> {
        self.item(&socket.key)?.survey.pins.get(socket.pin)
    }

    /// The canvas on which a pin is wired.
    pub fn canvas_of(&self, socket: &Socket) -> Option<Scope> {
        let scope = &self.item(&socket.key)?.scope;
        Some(self.pin(socket)?.field.hint.inside.map_or_else(|| scope.clone(), |part| socket.key.scope(part)))
    }

    /// The pins that are wired on a canvas: those of its result node, then those of its items.
    pub fn sockets<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = (Socket, &'a PinInfo)> {
        let owner = scope.owner().and_then(|owner| Some((owner, self.item(owner)?, scope.part())));
        let items = self.children(scope).map(|(key, item)| (key, item, None));
        owner.into_iter().chain(items).flat_map(|(key, item, inside)| {
            let pins =
                item.survey.pins.iter().enumerate().filter(move |(_, info)| info.field.hint.inside == inside);
            pins.map(move |(pin, info)| (Socket { key: key.clone(), pin }, info))
        })
    }

    /// Whether a wire from `source` to a pin can be made, and if not, why.
    pub fn can_connect(&self, source: &Key, socket: &Socket) -> Result<(), Refusal> {
        let (pin, item) = self.pin(socket).zip(self.item(source)).ok_or_else(Refusal::gone)?;
        let input = self.get::<Subgraph>(&socket.key).and_then(|node| node.inputs.0.get(socket.pin));
        let (label, title) =
            (input.map_or_else(|| pin.field.label(), |it| format!("`{}`", it.name)), self.title(source));
        match self.output(source) {
            Some(gives) if pin.takes.accepts(gives) => {}
            Some(gives) => {
                return Err(Refusal(format!(
                    "{label} takes {}, but {title} gives {}.",
                    pin.takes.name(),
                    gives.name()
                )));
            }
            None => return Err(Refusal(format!("{title} has no output."))),
        }
        if self.canvas_of(socket).as_ref() != Some(&item.scope) {
            return Err(Refusal("A wire cannot lead to another canvas.".into()));
        }
        let (mut seen, mut waiting) = (HashSet::new(), vec![source]);
        while let Some(key) = waiting.pop() {
            if *key == socket.key {
                return Err(Refusal(format!(
                    "That would make a cycle: {title} depends on {}.",
                    self.title(key)
                )));
            }
            // References count too, since a virtual parameter can be read inside its own value graph.
            let links =
                self.item(key).filter(|_| seen.insert(key)).into_iter().flat_map(|item| &item.survey.links);
            waiting.extend(
                links
                    .filter(|link| link.role != crate::reflect::Role::Ref(crate::reflect::Target::GameSlot))
                    .map(|link| &link.key),
            );
        }
        Ok(())
    }

    /// The pin by which a loose node would take the wire that ends at `socket`, to feed that in its place.
    pub fn splice_pin(&self, node: &Key, socket: &Socket) -> Option<Socket> {
        let source = self.pin(socket)?.source.as_ref()?;
        self.can_connect(node, socket).ok().filter(|()| self.users(node).is_empty())?;
        let pins = self.item(node)?.survey.pins.iter().enumerate().filter(|(_, pin)| pin.source.is_none());
        let mut free = pins.map(|(pin, _)| Socket { key: node.clone(), pin });
        free.find(|pin| self.can_connect(source, pin).is_ok())
    }
}

impl Transaction<'_> {
    /// Puts a loose node into the wire that ends at `socket`.
    pub fn splice(&mut self, node: &Key, socket: &Socket) -> Result<(), Refusal> {
        let pin = self
            .splice_pin(node, socket)
            .ok_or_else(|| Refusal("That node does not fit this wire.".into()))?;
        let source = self.pin(socket).and_then(|pin| pin.source.clone()).ok_or_else(Refusal::gone)?;
        self.connect(node, socket)?;
        self.connect(&source, &pin)?;
        self.make_room(node, &source, socket);
        Ok(())
    }

    /// Pushes the ends of a wire, and what lies beyond them, away from a node that has come between them.
    fn make_room(&mut self, node: &Key, source: &Key, socket: &Socket) {
        let Some(scope) = self.canvas_of(socket) else { return };
        let frames = arrange::frames(self, &scope);
        let Some(user) = self.pin(socket).map(|pin| arrange::pin_owner(&scope, socket, pin)) else { return };
        let spots = [source.clone().into(), node.clone().into(), user];
        let [Some(source), Some(middle), Some(user)] = spots.each_ref().map(|spot| frames.get(spot)) else {
            return;
        };
        let left = (source.max().x + GAP - middle.min.x).max(0.0);
        let right = (middle.max().x + GAP - user.min.x).max(0.0);
        if source.max().x > user.min.x || left + right == 0.0 {
            return;
        }
        for (spot, frame) in frames.iter().filter(|(spot, _)| **spot != spots[1]) {
            let shift = match (frame.max().x <= source.max().x, frame.max().x > user.min.x) {
                (true, _) => -left,
                (_, true) => right,
                _ => 0.0,
            };
            self.place(spot.clone(), frame.min + Vec2::X * shift);
        }
    }

    /// Wires a node's output to a pin. A pose or a layer leaves the pin that it fed before.
    pub fn connect(&mut self, source: &Key, socket: &Socket) -> Result<(), Refusal> {
        self.can_connect(source, socket)?;
        if let Some(scope) =
            self.canvas_of(socket).filter(|_| self.output(source).and_then(PinType::value_type).is_none())
        {
            let fed = self.sockets(&scope).filter(|(_, pin)| pin.source.as_ref() == Some(source));
            let fed: Vec<Socket> = fed.map(|(socket, _)| socket).collect();
            fed.iter().try_for_each(|socket| self.disconnect(socket))?;
        }
        self.set_source(socket, Some(source.clone()))
    }

    /// Wires a pin from a new node for a parameter, in the first free place to the left of the pin's node.
    pub(crate) fn feed_from_parameter(
        &mut self,
        scope: &Scope,
        of: Key,
        socket: &Socket,
    ) -> Result<(), Refusal> {
        self.settle(scope);
        let frames = arrange::frames(self, scope);
        let beside = frames.get(&socket.key.clone().into()).ok_or_else(Refusal::gone)?.min;
        let source = self.add_at(scope, Parameter { of: of.into() }, beside)?;
        let size = arrange::size(self, scope, &source.clone().into());
        let mut frame = arrange::Frame { min: beside - Vec2::X * (size.x + GAP), size };
        let solid = || frames.iter().filter(|(spot, _)| !arrange::is_comment(self, spot)).map(|it| it.1);
        while let Some(blocker) = solid().find(|other| frame.touches(**other, 4.0)) {
            frame.min.y = blocker.max().y + 8.0;
        }
        self.place(source.clone().into(), frame.min);
        self.connect(&source, socket)
    }

    /// Takes the wire off a pin.
    pub fn disconnect(&mut self, socket: &Socket) -> Result<(), Refusal> {
        self.set_source(socket, None)
    }

    fn set_source(&mut self, socket: &Socket, mut source: Option<Key>) -> Result<(), Refusal> {
        let mut number = 0;
        self.update_fields(&socket.key, |access| {
            if let Access::Pin(pin) = access {
                if number == socket.pin {
                    *pin.source() = source.take();
                }
                number += 1;
            }
        })
    }

    /// Adds a row to the list of inputs of a blend, a selector or a junction, and returns its first pin.
    pub fn add_input(&mut self, key: &Key) -> Result<Socket, Refusal> {
        let mut kind = self.item(key).ok_or_else(Refusal::gone)?.kind.clone();
        kind.add_row();
        self.set(key, kind)?;
        let pins = self.item(key).map_or(&[][..], |item| &item.survey.pins);
        let last = pins.iter().filter_map(|pin| pin.row).max();
        let pin = pins.iter().position(|pin| last.is_some() && pin.row == last);
        pin.map(|pin| Socket { key: key.clone(), pin })
            .ok_or_else(|| Refusal("This node takes no more inputs.".into()))
    }
}

impl Kind {
    /// Adds a row to the item's first list, with a value that leaves the result as it is.
    pub fn add_row(&mut self) {
        match self {
            Self::RangeBlend(blend) => {
                let next = blend.inputs.iter().map(|input| input.at + 1.0).reduce(f32::max);
                blend.inputs.push(BlendInput::at(next.unwrap_or(0.0)));
            }
            Self::And(and) => and.inputs.push(true.into()),
            _ => {
                let list = self
                    .fields()
                    .into_iter()
                    .find_map(|field| if let Access::List(list) = field.access { Some(list) } else { None });
                list.into_iter().for_each(|list| list.add_row());
            }
        }
    }
}
