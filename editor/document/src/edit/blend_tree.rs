//! Two levels of range blends over clips, which the strafe and aim builders share.

use glam::Vec2;

use super::{NewState, Refusal, Socket, Transaction};
use crate::arrange::{self, Frame};
use crate::kinds::{BlendInput, Clip, FloatParameter, Parameter, RangeBlend, State};
use crate::reflect::{Input, PinType};
use crate::{Document, Key, Part, Scope};

/// A float parameter that one level blends by.
pub(super) struct Axis {
    /// The parameter to make, if the graph has none of its name.
    pub parameter: FloatParameter,
    /// Whether it is an angle that wraps.
    pub wraps: bool,
}

/// Clips at points of a plane.
pub(super) struct BlendTree<'a> {
    /// What to call the state, if one is made.
    pub name: &'a str,
    /// What the blend of each row reads.
    pub across: Axis,
    /// What the blend between the rows reads.
    pub between: Axis,
    /// Each clip, with its values of `across` and `between`.
    pub points: Vec<(&'a str, Vec2)>,
}

impl Document {
    /// The pin of a pose canvas's result.
    pub(super) fn pose_result(&self, scope: &Scope) -> Option<Socket> {
        let is_result = |socket: &Socket| Some(&socket.key) == scope.owner();
        let mut sockets = self.sockets(scope).filter(|(_, pin)| pin.takes == PinType::Pose);
        sockets.find(|(socket, _)| is_result(socket)).map(|(socket, _)| socket)
    }
}

impl Transaction<'_> {
    /// Returns the top node, or on a machine's canvas the new state that holds it.
    pub(super) fn build_tree(
        &mut self,
        scope: &Scope,
        mut tree: BlendTree<'_>,
        at: Vec2,
    ) -> Result<Key, Refusal> {
        tree.sort()?;
        if let Scope::In(machine, Part::States) = scope {
            let state = self.add_state(machine, NewState::Tree, Some(at))?;
            let name = self.unused_name(scope, tree.name);
            self.update(&state, |state: &mut State| state.name = name)?;
            return self.build_tree(&state.scope(Part::Pose), tree, Vec2::ZERO).map(|_| state);
        }
        let result = self.pose_result(scope).ok_or_else(|| {
            Refusal("A blend does not belong on this canvas. Open a machine or a state's pose graph.".into())
        })?;
        let is_bare = self.children(scope).next().is_none();
        let is_new = self.named(&Scope::Parameters, &tree.across.parameter.name).is_none();
        self.settle(scope);

        let mut rows = Vec::new();
        for row in tree.points.chunk_by(|a, b| a.1.y == b.1.y) {
            let mut clips = Vec::new();
            for (clip, point) in row {
                let slot = self.slot_for(clip)?.into();
                clips.push((self.add(scope, Clip { slot, ..Clip::default() }), point.x));
            }
            rows.push((self.add_blend(scope, &tree.across, clips)?, row[0].1.y));
        }
        let top = self.add_blend(scope, &tree.between, rows)?;
        if is_new {
            self.share_pad(&tree)?;
        }
        if self.pin(&result).is_some_and(|pin| pin.source.is_none()) {
            self.connect(&top, &result)?;
        }
        if is_bare {
            self.tidy(scope);
        } else {
            self.place_new_nodes(scope, &top, at);
        }
        Ok(top)
    }

    /// A blend of these poses at these thresholds, or the pose itself if there is only one.
    fn add_blend(&mut self, scope: &Scope, axis: &Axis, poses: Vec<(Key, f32)>) -> Result<Key, Refusal> {
        if let [(only, _)] = &poses[..] {
            return Ok(only.clone());
        }
        let of = self.float_parameter(&axis.parameter)?.into();
        let value = Input::wired(self.add(scope, Parameter { of }));
        let inputs = poses.into_iter().map(|(pose, at)| BlendInput { pose: pose.into(), at }).collect();
        Ok(self.add(scope, RangeBlend { value, inputs, wrap: axis.wraps, ..RangeBlend::default() }))
    }

    /// Puts the two parameters on one 2D pad, if the graph has both as floats.
    fn share_pad(&mut self, tree: &BlendTree<'_>) -> Result<(), Refusal> {
        let float = |axis: &Axis| {
            let key = self.named(&Scope::Parameters, &axis.parameter.name)?;
            self.get::<FloatParameter>(key).map(|_| key.clone())
        };
        let Some((x, y)) = float(&tree.across).zip(float(&tree.between)) else { return Ok(()) };
        self.update(&x, |x: &mut FloatParameter| x.pad_with = y.into())
    }

    fn float_parameter(&mut self, wanted: &FloatParameter) -> Result<Key, Refusal> {
        match self.named(&Scope::Parameters, &wanted.name) {
            None => Ok(self.add(&Scope::Parameters, wanted.clone())),
            Some(key) if self.output(key).is_some_and(|gives| PinType::Float.accepts(gives)) => {
                Ok(key.clone())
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

impl BlendTree<'_> {
    /// Sorts the points into rows, and refuses those that cannot be blended.
    fn sort(&mut self) -> Result<(), Refusal> {
        let (across, between) = (&self.across.parameter.name, &self.between.parameter.name);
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
