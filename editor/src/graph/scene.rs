//! A canvas as plain geometry, worked out once for each change to the document.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use eframe::egui::{Pos2, Rect, Vec2, pos2};
use limber_document::arrange::{self, HEADER, ROW, Row, Widget};
use limber_document::edit::Socket;
use limber_document::kinds::{Comment, Conduit, EntryOverride, StateMachine, Transition};
use limber_document::{Content, Document, Key, Override, Part, PinType, Scope, Spot};

use super::creation::{Attach, Making};
use super::labels::Labels;
use super::{Handle, Hit};
use crate::canvas::boxes::Boxes;
use crate::canvas::route::route;
use crate::canvas::shapes::Line;
use crate::widgets::text;

/// How far from a state's edge, inside and out, a drag starts a conduit.
const RIM: f32 = 7.0;

pub fn to_document(at: Pos2) -> glam::Vec2 {
    glam::Vec2::new(at.x, at.y)
}

/// A node, a state, or one of a machine's two boxes.
pub struct Shape {
    pub area: Rect,
    pub rows: Vec<Row>,
    pub output: Option<PinType>,
    /// For a transition or an override, its place in the order of checking, from 1.
    pub priority: Option<usize>,
    /// A state that a global transition or an entry override leads to.
    pub has_global: bool,
    pub has_override: bool,
}

impl Shape {
    pub fn row(&self, index: usize) -> Rect {
        Rect::from_min_size(
            self.area.min + Vec2::Y * (HEADER + 2.0 + index as f32 * ROW),
            Vec2::new(self.area.width(), ROW),
        )
    }

    pub fn output_pin(&self) -> Pos2 {
        self.area.right_top() + Vec2::Y * HEADER / 2.0
    }

    pub fn entry_badge(&self) -> Pos2 {
        self.area.left_bottom() + Vec2::new(2.0, -1.0)
    }

    pub fn badge(&self) -> Pos2 {
        self.area.left_top() + Vec2::new(2.0, 1.0)
    }
}

pub struct Arrow {
    pub key: Key,
    pub line: Line,
    pub role: Override,
    pub transitions: Vec<Key>,
}

impl Arrow {
    /// The centre of its problem badge.
    pub fn badge(&self) -> Pos2 {
        let (middle, along) = self.line.middle();
        middle - along.rot90() * 12.0
    }
}

pub struct Wire {
    pub source: Key,
    pub socket: Socket,
    pub line: Line,
    pub carries: PinType,
}

pub struct Scene {
    pub scope: Scope,
    pub revision: u64,
    pub shapes: BTreeMap<Spot, Shape>,
    pub comments: Vec<(Key, Rect)>,
    /// Those of a machine's shapes.
    pub boxes: Boxes,
    pub arrows: Vec<Arrow>,
    pub entry_arrow: Option<Line>,
    pub wires: Vec<Wire>,
    /// They are placed when a zoom first shows them.
    pub labels: RefCell<Labels>,
    sockets: HashMap<Socket, Pos2>,
    /// The shapes' titles in alphabetical order, once one has had to be cut.
    titles: OnceCell<Vec<String>>,
}

impl Scene {
    pub fn new(document: &Document, scope: &Scope, revision: u64) -> Self {
        let mut scene = Self {
            scope: scope.clone(),
            revision,
            shapes: BTreeMap::new(),
            comments: Vec::new(),
            boxes: Boxes::default(),
            arrows: Vec::new(),
            entry_arrow: None,
            wires: Vec::new(),
            labels: RefCell::default(),
            sockets: HashMap::new(),
            titles: OnceCell::new(),
        };
        for (spot, frame) in arrange::frames(document, scope) {
            let area =
                Rect::from_min_size(pos2(frame.min.x, frame.min.y), Vec2::new(frame.size.x, frame.size.y));
            if let Some(comment) = spot.key().filter(|key| document.get::<Comment>(key).is_some()) {
                scene.comments.push((comment.clone(), area));
                continue;
            }
            let rows = if scene.is_machine() { Vec::new() } else { arrange::rows(document, scope, &spot) };
            let output = spot.key().and_then(|key| document.output(key));
            scene.shapes.insert(
                spot,
                Shape { area, rows, output, priority: None, has_global: false, has_override: false },
            );
        }
        match scope {
            Scope::In(machine, Part::States) => scene.add_arrows(document, machine),
            _ => scene.add_wires(document),
        }
        scene
    }

    fn add_arrows(&mut self, document: &Document, machine: &Key) {
        for state in
            document.all::<Transition>(&machine.scope(Part::Global)).filter_map(|(_, way)| way.to.get())
        {
            self.shapes.entry(state.clone().into()).and_modify(|shape| shape.has_global = true);
        }
        for state in
            document.all::<EntryOverride>(&machine.scope(Part::Entry)).filter_map(|(_, way)| way.state.get())
        {
            self.shapes.entry(state.clone().into()).and_modify(|shape| shape.has_override = true);
        }
        self.boxes = self.shapes.values().map(|shape| shape.area).collect();
        let area = |state: Option<&Key>| Some(self.shapes.get(&state?.clone().into())?.area);
        let conduits = || document.all::<Conduit>(&self.scope);
        let pairs: HashSet<_> =
            conduits().map(|(_, conduit)| (conduit.from.get(), conduit.to.get())).collect();
        let arrow = |(key, conduit): (&Key, &Conduit)| {
            let (from, to) = (conduit.from.get(), conduit.to.get());
            Some(Arrow {
                key: key.clone(),
                line: self.line(area(from)?, to?, pairs.contains(&(to, from)))?,
                role: document.conduit_role(key),
                transitions: document
                    .all::<Transition>(&key.scope(Part::Logic))
                    .map(|(key, _)| key.clone())
                    .collect(),
            })
        };
        let entry = document.get::<StateMachine>(machine).and_then(|machine| machine.entry.get());
        let ends = self.shapes.get(&Spot::Box(machine.scope(Part::Entry))).zip(entry);
        let entry_arrow = ends.and_then(|(from, to)| self.line(from.area, to, false));
        (self.arrows, self.entry_arrow) = (conduits().filter_map(arrow).collect(), entry_arrow);
    }

    /// An arrow to a state, which stops short of the state's badges so that its head shows.
    fn line(&self, from: Rect, to: &Key, keep_right: bool) -> Option<Line> {
        let target = self.shapes.get(&to.clone().into())?;
        let line = Line::rounded(&route(from, target.area, &self.boxes, keep_right));
        let badges =
            [target.has_global.then(|| target.badge()), target.has_override.then(|| target.entry_badge())];
        let clear = |line: &Line| badges.iter().flatten().all(|badge| badge.distance(line.end().0) > 10.5);
        (0..12).map(|back| line.start(line.length() - back as f32 * 2.0)).find(clear).or(Some(line))
    }

    fn add_wires(&mut self, document: &Document) {
        let ordered = document.children(&self.scope).filter(|(_, item)| item.kind.is_ordered());
        for ((key, _), priority) in ordered.zip(1..) {
            self.shapes.entry(key.clone().into()).and_modify(|shape| shape.priority = Some(priority));
        }
        for shape in self.shapes.values() {
            for (index, socket) in
                shape.rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.socket.as_ref()?)))
            {
                let end = shape.row(index).left_center();
                self.sockets.insert(socket.clone(), end);
                let Some((source, takes)) =
                    document.pin(socket).and_then(|pin| Some((pin.source.clone()?, pin.takes)))
                else {
                    continue;
                };
                if let Some(from) = self.shapes.get(&source.clone().into()) {
                    let (line, carries) = (Line::wire(from.output_pin(), end), from.output.unwrap_or(takes));
                    self.wires.push(Wire { source, socket: socket.clone(), line, carries });
                }
            }
        }
    }

    pub fn is_machine(&self) -> bool {
        self.scope.part() == Some(Part::States)
    }

    /// The titles on this canvas that `title` is likeliest to be taken for.
    pub fn titles_like(&self, document: &Document, title: &str) -> Vec<&String> {
        let titles = self.titles.get_or_init(|| {
            let all = self.shapes.keys().filter_map(Spot::key).map(|key| document.title(key));
            Vec::from_iter(BTreeSet::from_iter(all))
        });
        text::around(titles, titles.partition_point(|other| other.as_str() < title)).iter().collect()
    }

    pub fn socket_at(&self, socket: &Socket) -> Option<Pos2> {
        self.sockets.get(socket).copied()
    }

    pub fn bounds_of(&self, spot: &Spot) -> Option<Rect> {
        let comment =
            || self.comments.iter().find(|comment| Some(&comment.0) == spot.key()).map(|comment| comment.1);
        let arrow = || {
            self.arrows.iter().find(|arrow| Some(&arrow.key) == spot.key()).map(|arrow| arrow.line.bounds())
        };
        self.shapes.get(spot).map(|shape| shape.area).or_else(comment).or_else(arrow)
    }

    /// Everything.
    pub fn extent(&self) -> Rect {
        let areas =
            self.shapes.values().map(|shape| shape.area).chain(self.comments.iter().map(|comment| comment.1));
        areas.chain(self.arrows.iter().map(|arrow| arrow.line.bounds())).fold(Rect::NOTHING, Rect::union)
    }

    /// The same, with room left to work in on a canvas that is nearly empty.
    pub fn bounds(&self) -> Rect {
        let mut bounds = self.extent();
        match self.scope.part() {
            Some(Part::States) => bounds.max.x = bounds.max.x.max(bounds.min.x + 640.0),
            Some(Part::Pose) => bounds.min.x = bounds.min.x.min(bounds.max.x - 640.0),
            _ => {}
        }
        bounds
    }

    /// What to do next on a canvas that has nothing yet.
    pub fn hint(&self) -> Option<&'static str> {
        let items = self.shapes.keys().filter(|spot| spot.key().is_some()).count();
        Some(match self.scope.part()? {
            Part::States
                if items == 2
                    && self.arrows.is_empty()
                    && !self.shapes.values().any(|shape| shape.has_global) =>
            {
                "Drag from a state's edge to another state to join them."
            }
            _ if items > 0 => return None,
            Part::States => "Drag a clip here from the Clips panel, or right-click to add a state.",
            Part::Pose => "Drag a clip here, or drag from the Pose pin to an empty place to add a node.",
            _ => return None,
        })
    }

    /// The topmost node or state at a point.
    pub fn shape_at(&self, at: Pos2, margin: f32) -> Option<(&Spot, &Shape)> {
        self.shapes.iter().rev().find(|(_, shape)| shape.area.expand(margin).contains(at))
    }

    /// The boxes from the bottom up. What is selected lies on top, as a duplicate must.
    pub fn stacked<'a>(
        &'a self,
        selected: &'a BTreeSet<Spot>,
    ) -> impl DoubleEndedIterator<Item = (&'a Spot, &'a Shape)> {
        let rest = self.shapes.iter().filter(|(spot, _)| !selected.contains(spot));
        rest.chain(selected.iter().filter_map(|spot| self.shapes.get_key_value(spot)))
    }

    pub fn hit(&self, at: Pos2, zoom: f32, selected: &BTreeSet<Spot>) -> Hit {
        let on_top = |margin: f32| {
            self.stacked(selected).rev().find(|(_, shape)| shape.area.expand(margin).contains(at))
        };
        let reach = (9.0 / zoom).clamp(9.0, 11.0);
        if self.is_machine() {
            let badged =
                self.shapes.iter().find(|(_, shape)| shape.has_global && shape.badge().distance(at) < 10.0);
            if let Some(state) = badged.and_then(|(spot, _)| spot.key()) {
                return Hit::Handle(Handle::Badge(state.clone()));
            }
            if let Some((spot, shape)) = on_top(RIM) {
                return if shape.area.shrink(RIM - 1.0).contains(at) {
                    Hit::Body(spot.clone())
                } else {
                    Hit::Handle(Handle::Rim(spot.clone()))
                };
            }
            if let Some(conduit) = self.labels.borrow().conduit_at(at, zoom) {
                return Hit::Body(conduit.clone().into());
            }
            let distances = self.arrows.iter().map(|arrow| (arrow.line.distance_to(at), &arrow.key));
            if let Some((_, key)) = distances.filter(|it| it.0 < reach).min_by(|a, b| a.0.total_cmp(&b.0)) {
                return Hit::Body(key.clone().into());
            }
        } else if let Some((spot, shape)) = on_top(reach) {
            let mut pins = shape.rows.iter().filter_map(|row| row.socket.as_ref());
            if let Some(socket) = pins.find(|socket| self.sockets[socket].distance(at) < reach) {
                return Hit::Handle(Handle::Input(socket.clone()));
            }
            match spot.key().filter(|_| shape.output.is_some() && shape.output_pin().distance(at) < reach) {
                Some(key) => return Hit::Handle(Handle::Output(key.clone())),
                None if shape.area.contains(at) => return Hit::Body(spot.clone()),
                None => {}
            }
        }
        // A comment around nodes is held by its top, so that its inside still takes box selections.
        let held = |area: &Rect| {
            area.contains(at)
                && (at.y < area.top() + 34.0
                    || !self.shapes.values().any(|shape| area.contains_rect(shape.area)))
        };
        match self.comments.iter().find(|(_, area)| area.max.distance(at) < 12.0) {
            Some((key, _)) => Hit::Handle(Handle::Corner(key.clone())),
            None => self
                .comments
                .iter()
                .rev()
                .find(|(_, area)| held(area))
                .map_or(Hit::Nothing, |(key, _)| Hit::Body(key.clone().into())),
        }
    }

    pub fn inside(&self, area: Rect) -> Vec<Spot> {
        let shapes =
            self.shapes.iter().filter(|(_, shape)| area.intersects(shape.area)).map(|(spot, _)| spot.clone());
        shapes
            .chain(
                self.comments
                    .iter()
                    .filter(|comment| area.contains_rect(comment.1))
                    .map(|comment| comment.0.clone().into()),
            )
            .collect()
    }

    /// What moves when these are dragged, each with its position: comments take what is in them along.
    pub fn carried_by(&self, spots: &BTreeSet<Spot>) -> Vec<(Spot, Pos2)> {
        let comments = || self.comments.iter().map(|(key, area)| (Spot::from(key.clone()), *area));
        let carriers: Vec<Rect> =
            comments().filter(|(spot, _)| spots.contains(spot)).map(|(_, area)| area).collect();
        let all = self.shapes.iter().map(|(spot, shape)| (spot.clone(), shape.area)).chain(comments());
        let carried = all.filter(|(spot, area)| {
            spots.contains(spot) || carriers.iter().any(|carrier| carrier.contains_rect(*area))
        });
        carried.map(|(spot, area)| (spot, area.min)).collect()
    }

    /// Where a wire that carries this would end if dropped here: the row's pin, else the node's first
    /// free one that fits, else a new row.
    pub fn wire_target(&self, document: &Document, carries: PinType, at: Pos2, zoom: f32) -> Option<Attach> {
        let (spot, shape) = self.shape_at(at, (10.0 / zoom).max(10.0))?;
        let fits = |socket: &&Socket| document.pin(socket).is_some_and(|pin| pin.takes.accepts(carries));
        let free = |socket: &&Socket| document.pin(socket).is_some_and(|pin| pin.source.is_none());
        let sockets = || shape.rows.iter().filter_map(|row| row.socket.as_ref());
        let row = shape
            .rows
            .iter()
            .enumerate()
            .find(|(index, _)| shape.row(*index).y_range().contains(at.y))
            .map(|(_, row)| row);
        let listed =
            sockets().filter(fits).any(|socket| document.pin(socket).is_some_and(|pin| pin.row.is_some()));
        let new_row = spot.key().filter(|_| listed).map(|key| Attach::NewRow(key.clone()));
        match row {
            Some(Row { socket: Some(socket), .. }) => Some(Attach::Feeding(socket.clone())),
            Some(Row { widget: Widget::AddRow, .. }) if new_row.is_some() => new_row,
            _ => sockets().filter(fits).find(free).cloned().map(Attach::Feeding).or(new_row),
        }
    }

    /// What something dragged in from a panel would be joined to.
    pub fn drop_target(&self, document: &Document, making: &Making, at: Pos2, zoom: f32) -> Attach {
        let under = self.shape_at(at, 0.0).and_then(|(spot, _)| spot.key());
        let takes_clip = |key: &&Key| match self.is_machine() {
            true => matches!(document.content(key), Content::Empty | Content::Clip(_)),
            false => document.get::<limber_document::kinds::Clip>(key).is_some(),
        };
        let replaced =
            under.filter(|_| matches!(making, Making::Clip(_) | Making::Slot(_))).filter(takes_clip);
        let wired =
            || self.wire_target(document, making.output(document)?, at, zoom).filter(|_| !self.is_machine());
        replaced.cloned().map(Attach::Replacing).or_else(wired).unwrap_or_else(|| self.splice_target(at))
    }

    /// The wire that a new node at this point would go into.
    pub fn splice_target(&self, at: Pos2) -> Attach {
        let wire = self.wires.iter().find(|wire| wire.line.distance_to(at) < RIM);
        wire.map_or(Attach::Nothing, |wire| Attach::OnWire(wire.socket.clone()))
    }
}
