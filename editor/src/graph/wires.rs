//! Wires: drawing them with their live weights, and dragging them from pin to pin.

use eframe::egui::{Pos2, Vec2};
use limber_document::edit::{Refusal, Socket};
use limber_document::{Document, Key};
use limber_runtime::Value;

use super::creation::Attach;
use super::scene::Scene;
use super::{Drawing, Handle};
use crate::canvas::Surface;
use crate::canvas::shapes::Line;
use crate::context::{Action, Context};
use crate::theme;

impl Drawing<'_> {
    pub(super) fn wires(&self, cx: &Context<'_>) {
        let lifted = |socket: &Socket| matches!(self.pulled, Some(Handle::Input(pulled)) if pulled == socket);
        let mut weights = Vec::new();
        for wire in self
            .scene
            .wires
            .iter()
            .filter(|wire| self.surface.in_sight(wire.line.bounds()) && !lifted(&wire.socket))
        {
            let color = theme::pin(wire.carries);
            let (width, color) = match (cx.running(&wire.source), cx.value(&wire.source)) {
                (Some(running), _) => {
                    if cx.document.pin(&wire.socket).is_some_and(|pin| pin.row.is_some()) {
                        weights.push((wire.line.middle().0, running.weight));
                    }
                    (
                        1.8 + 1.8 * running.weight,
                        theme::faded(color, 0.5).lerp_to_gamma(theme::colors().live, running.weight.sqrt()),
                    )
                }
                (_, Some(Value::Bool(true))) => (2.6, color),
                (_, Some(Value::Bool(false)) | None) => (1.8, theme::faded(color, 0.5)),
                _ => (1.8, theme::faded(color, 0.85)),
            };
            self.surface.line(&wire.line, width, color);
        }
        for (at, weight) in weights {
            self.surface.chip(
                at,
                &format!("{:.0}%", weight * 100.0),
                if weight > 0.0 { theme::colors().live } else { theme::colors().weak },
            );
        }
    }
}

/// The node whose wire hangs from the pointer. Pulling a connected input picks its wire up.
pub(super) fn carried<'a>(document: &'a Document, handle: &'a Handle) -> Option<&'a Key> {
    match handle {
        Handle::Output(source) => Some(source),
        Handle::Input(socket) => document.pin(socket)?.source.as_ref(),
        _ => None,
    }
}

/// The wire that a release here would make, if the pointer is over a node.
fn proposal(
    document: &Document,
    scene: &Scene,
    handle: &Handle,
    at: Pos2,
    zoom: f32,
) -> Option<Result<(Key, Attach), Refusal>> {
    let (source, target) = match (carried(document, handle), handle) {
        (Some(source), _) => {
            let (under, gives) = (scene.shape_at(at, 10.0)?.0, document.output(source)?);
            let no_pin = || Refusal(format!("That node has no free pin for {}.", gives.name()));
            match scene.wire_target(document, gives, at, zoom) {
                Some(target) => (source.clone(), target),
                None => return (under.key() != Some(source)).then(|| Err(no_pin())),
            }
        }
        (None, Handle::Input(socket)) => {
            let source = scene.shape_at(at, 10.0)?.0.key().filter(|source| **source != socket.key)?;
            (source.clone(), Attach::Feeding(socket.clone()))
        }
        _ => return None,
    };
    Some(match &target {
        Attach::Feeding(socket) => document.can_connect(&source, socket).map(|()| (source, target)),
        _ => Ok((source, target)),
    })
}

pub(super) fn pull(cx: &Context<'_>, surface: &Surface, scene: &Scene, handle: &Handle, to: Pos2) {
    let output = |key: &Key| scene.shapes.get(&key.clone().into()).map(|shape| shape.output_pin());
    let proposal = proposal(cx.document, scene, handle, to, surface.zoom);
    let (ends, carries) = match (carried(cx.document, handle), handle) {
        (Some(source), _) => ((output(source), Some(to)), cx.document.output(source)),
        (None, Handle::Input(socket)) => {
            ((Some(to), scene.socket_at(socket)), cx.document.pin(socket).map(|pin| pin.takes))
        }
        _ => return,
    };
    let ends = match &proposal {
        Some(Ok((source, Attach::Feeding(socket)))) => (output(source), scene.socket_at(socket)),
        _ => ends,
    };
    let (Some(from), Some(end), Some(carries)) = (ends.0, ends.1, carries) else { return };
    if let Some(Err(refusal)) = proposal {
        surface.dashed(&Line::wire(from, end), 2.0, theme::colors().error);
        surface.chip(to - Vec2::Y * 22.0, &refusal.0, theme::colors().error);
    } else {
        surface.line(&Line::wire(from, end), 2.4, theme::pin(carries));
    }
}

/// Makes the wire. Over nothing, returns what a new node would be joined to.
pub(super) fn release(
    cx: &mut Context<'_>,
    surface: &Surface,
    scene: &Scene,
    handle: &Handle,
    at: Pos2,
) -> Option<Attach> {
    let lifted = match handle {
        Handle::Input(socket) if carried(cx.document, handle).is_some() => Some(socket.clone()),
        _ => None,
    };
    match (proposal(cx.document, scene, handle, at, surface.zoom), lifted, handle) {
        (Some(Err(refusal)), ..) => cx.act(Action::Notice(refusal.0)),
        (Some(Ok((_, Attach::Feeding(socket)))), Some(lifted), _) if socket == lifted => {}
        (Some(Ok((source, target))), lifted, _) => cx.edit("Connect", move |edit| {
            lifted.iter().try_for_each(|socket| edit.disconnect(socket))?;
            target.wire(edit, &source)
        }),
        (None, Some(lifted), _) => cx.edit("Disconnect", move |edit| edit.disconnect(&lifted)),
        _ if scene.shape_at(at, 10.0).is_some() => {}
        (None, None, Handle::Output(source)) => return Some(Attach::FedBy(source.clone())),
        (None, None, Handle::Input(socket)) => return Some(Attach::Feeding(socket.clone())),
        _ => {}
    }
    None
}
