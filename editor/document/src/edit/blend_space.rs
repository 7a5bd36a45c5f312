//! Building a blend space over clips, for the strafe and aim builders, and adding to one.

use glam::Vec2;

use super::{NewState, Refusal, Socket, Transaction};
use crate::arrange::{self, Frame};
use crate::kinds::{BlendSample, BlendSpace, Clip, FloatParameter, Parameter, State};
use crate::reflect::{Input, PinType};
use crate::{Document, Key, Part, Scope};

/// Clips at points of a plane.
pub(super) struct NewSpace<'a> {
    /// What to call the state, if one is made.
    pub name: &'a str,
    /// What its axes read. Each is made if the graph has none of its name.
    pub parameters: [FloatParameter; 2],
    /// Its other settings.
    pub node: BlendSpace,
    pub points: Vec<(&'a str, Vec2)>,
}

impl Document {
    /// The pin of a pose canvas's result.
    pub fn pose_result(&self, scope: &Scope) -> Option<Socket> {
        let is_result = |socket: &Socket| Some(&socket.key) == scope.owner();
        let mut sockets = self.sockets(scope).filter(|(_, pin)| pin.takes == PinType::Pose);
        sockets.find(|(socket, _)| is_result(socket)).map(|(socket, _)| socket)
    }
}

impl Transaction<'_> {
    /// Returns the node, or on a machine's canvas the new state that holds it.
    pub(super) fn build_space(
        &mut self,
        scope: &Scope,
        mut space: NewSpace<'_>,
        at: Vec2,
    ) -> Result<Key, Refusal> {
        space.sort()?;
        self.build_pose(scope, space.name, at, |edit, scope| {
            let is_new = edit.named(&Scope::Parameters, &space.parameters[0].name).is_none();
            let mut parameter = |axis: usize| {
                edit.float_parameter(&space.parameters[axis], space.points.iter().map(|point| point.1[axis]))
            };
            let [x, y] = [parameter(0)?, parameter(1)?];
            if is_new && edit.get::<FloatParameter>(&y).is_some() {
                edit.update(&x, |x: &mut FloatParameter| x.pad_with = y.clone().into())?;
            }
            let [x, y] = [x, y].map(|of| Input::wired(edit.add(scope, Parameter { of: of.into() })));
            let mut samples = Vec::new();
            for &(clip, place) in &space.points {
                let slot = edit.slot_for(clip)?;
                samples.push(edit.new_sample(scope, slot, place));
            }
            let node = edit.add(scope, BlendSpace { x, y, samples, ..space.node });
            Ok([node.clone(), node])
        })
    }

    /// Lets `build` add nodes to a pose canvas, and lays them out. It gives the node to show and the one with their
    /// result. Returns the first, or on a machine's canvas the new state called `name` that holds them.
    pub(super) fn build_pose(
        &mut self,
        scope: &Scope,
        name: &str,
        at: Vec2,
        build: impl FnOnce(&mut Self, &Scope) -> Result<[Key; 2], Refusal>,
    ) -> Result<Key, Refusal> {
        if let Scope::In(machine, Part::States) = scope {
            let state = self.add_state(machine, NewState::Tree, Some(at))?;
            if self.children(scope).count() == 1 {
                self.tidy(scope);
            }
            let name = self.unused_name(scope, name);
            self.update(&state, |state: &mut State| state.name = name)?;
            return self.build_pose(&state.scope(Part::Pose), "", Vec2::ZERO, build).map(|_| state);
        }
        let result = self.pose_result(scope).ok_or_else(|| {
            Refusal("A pose does not belong on this canvas. Open a machine or a state's pose graph.".into())
        })?;
        let is_bare = self.children(scope).next().is_none();
        self.settle(scope);
        let [shown, top] = build(self, scope)?;
        if self.pin(&result).is_some_and(|pin| pin.source.is_none()) {
            self.connect(&top, &result)?;
        }
        if is_bare {
            self.tidy(scope);
        } else {
            self.place_new_nodes(scope, &top, at);
        }
        Ok(shown)
    }

    fn new_sample(&mut self, scope: &Scope, slot: Key, place: Vec2) -> BlendSample {
        let pose = self.add(scope, Clip { slot: slot.into(), ..Clip::default() }).into();
        BlendSample { pose, x: place.x, y: place.y }
    }

    /// Adds a clip node for a slot to a blend space, at a point of its plane.
    pub fn add_sample(&mut self, space: &Key, slot: Key, place: Vec2) -> Result<(), Refusal> {
        let scope = self.item(space).ok_or_else(Refusal::gone)?.scope.clone();
        self.settle(&scope);
        let sample = self.new_sample(&scope, slot, place);
        self.update(space, |space: &mut BlendSpace| {
            space.samples.retain(|sample| sample.pose.get().is_some());
            space.samples.push(sample);
        })?;
        self.place_new_nodes(&scope, space, self.position(&space.clone().into()).unwrap_or_default());
        Ok(())
    }

    /// Finds or adds an axis's parameter. A range that has been set is kept, unless it reaches none of the `samples`.
    fn float_parameter(
        &mut self,
        wanted: &FloatParameter,
        mut samples: impl Iterator<Item = f32>,
    ) -> Result<Key, Refusal> {
        match self.named(&Scope::Parameters, &wanted.name) {
            None => Ok(self.add(&Scope::Parameters, wanted.clone())),
            Some(key) if self.output(key).is_some_and(|gives| PinType::Float.accepts(gives)) => {
                let (key, usual) = (key.clone(), FloatParameter::default());
                if self.get(&key).is_some_and(|it: &FloatParameter| {
                    (it.min, it.max) == (usual.min, usual.max)
                        || !samples.any(|sample| (it.min..=it.max).contains(&sample))
                }) {
                    self.widen_slider(&key, [wanted.min, wanted.max])?;
                }
                Ok(key)
            }
            Some(_) => Err(Refusal(format!(
                "The blend needs a float called `{}`, but that parameter is of another type. Rename it first.",
                wanted.name
            ))),
        }
    }

    /// Lays out the nodes that have no position, with `top` at `at` or as far below as it takes to be clear.
    pub(super) fn place_new_nodes(&mut self, scope: &Scope, top: &Key, at: Vec2) {
        let tidy = arrange::tidy(self, scope);
        let Some(anchor) = tidy.get(&top.clone().into()) else { return };
        let mut shift = if at.is_finite() {
            at.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)) - anchor.min
        } else {
            Vec2::ZERO
        };

        let (mut old, mut new) = (Vec::new(), Vec::new());
        for (spot, frame) in &tidy {
            match self.position(spot) {
                Some(_) if arrange::is_comment(self, spot) => {}
                Some(min) => old.push(Frame { min, ..*frame }),
                None => new.push((spot.clone(), *frame)),
            }
        }
        let overlap = |shift: Vec2| {
            let moved = new.iter().map(|(_, frame)| Frame { min: frame.min + shift, ..*frame });
            let mut pairs = moved.flat_map(|frame| old.iter().map(move |other| (frame, other)));
            pairs
                .find(|(frame, other)| frame.touches(**other, 12.0))
                .map(|(frame, other)| other.max().y - frame.min.y)
        };
        while let Some(depth) = overlap(shift) {
            shift.y += depth + 16.0;
        }
        new.into_iter().for_each(|(spot, frame)| self.place(spot, frame.min + shift));
    }
}

impl NewSpace<'_> {
    /// Sorts the points into rows, and refuses those that cannot be blended.
    fn sort(&mut self) -> Result<(), Refusal> {
        let [across, between] = self.parameters.each_ref().map(|it| &it.name);
        if self.points.len() < 2 {
            return Err(Refusal("A blend takes at least two clips. Choose more.".into()));
        }
        if let Some((clip, _)) = self.points.iter().find(|(_, point)| !point.is_finite()) {
            return Err(Refusal(format!(
                "{clip} has no usable {across} or {between}. Type a number for each."
            )));
        }
        // Adding zero turns -0 into 0, which would sort and be written differently.
        self.points.iter_mut().for_each(|(_, point)| *point += 0.0);
        self.points.sort_by(|a, b| a.1.y.total_cmp(&b.1.y).then(a.1.x.total_cmp(&b.1.x)));
        match self.points.windows(2).find(|pair| pair[0].1 == pair[1].1) {
            Some([(a, point), (b, _)]) => Err(Refusal(format!(
                "{a} and {b} both stand at {across} {} and {between} {}. Change one, or leave it out.",
                point.x, point.y
            ))),
            _ => Ok(()),
        }
    }
}
