//! Checks every index and size in a program once, so that playing it needs no checks.

use super::{MAX_GRAPH_SLOTS, MAX_INPUTS, MAX_POSE_DEPTH, MAX_VALUE_DEPTH, PoseIx, Program, SlotIx, ValueIx};
use crate::error::{Error, require};

/// What a node needs to check its own settings.
pub(crate) struct Limits<'a> {
    pub program: &'a Program,
    joints: usize,
}

impl Limits<'_> {
    pub fn value(&self, value: impl Into<Option<ValueIx>>) -> bool {
        value.into().is_none_or(|value| value.at() < self.program.values.len())
    }

    pub fn slot(&self, slot: SlotIx) -> bool {
        slot.at() < self.program.slots.len()
    }

    pub fn joints(&self, joints: impl IntoIterator<Item = u16>) -> bool {
        joints.into_iter().all(|joint| usize::from(joint) < self.joints)
    }

    pub fn inputs<T>(&self, inputs: &[T]) -> bool {
        (1..=MAX_INPUTS).contains(&inputs.len())
    }
}

impl Program {
    /// Checks the program for a skeleton of so many joints.
    pub(crate) fn validate(&self, joints: usize) -> Result<(), Error> {
        validate_inputs(self, joints)?;
        validate_values(self)?;
        validate_poses(self, joints)
    }
}

fn validate_inputs(program: &Program, joints: usize) -> Result<(), Error> {
    require(program.graph_slots.len() <= MAX_GRAPH_SLOTS, || "the number of graph slots".into())?;
    for parameter in &program.parameters {
        let default = parameter.kind.accepts(parameter.default) && parameter.default.is_finite();
        require(default && parameter.buffer.is_finite(), || format!("the parameter `{}`", parameter.name))?;
    }
    for mask in &program.masks {
        let weights = mask.iter().all(|weight| (0.0..=1.0).contains(weight));
        require(weights && mask.len() == joints, || "a mask".into())?;
    }
    for early in program.blend_styles.values().filter_map(|style| style.early) {
        require((early.mask as usize) < program.masks.len() && (0.0..=1.0).contains(&early.share), || {
            "a transition's mask".into()
        })?;
    }
    Ok(())
}

fn validate_values(program: &Program) -> Result<(), Error> {
    let mut depths: Vec<usize> = Vec::with_capacity(program.values.len());
    for (index, value) in program.values.iter().enumerate() {
        let mut deepest = 0;
        value.op.inputs(&mut |input| deepest = deepest.max(*depths.get(input.at()).unwrap_or(&usize::MAX)));
        require(deepest < MAX_VALUE_DEPTH && value.is_valid(program), || format!("value node {index}"))?;
        depths.push(deepest + 1);
    }
    Ok(())
}

fn validate_poses(program: &Program, joints: usize) -> Result<(), Error> {
    // A node's depth is taken by its one user, so a second user, or an earlier one, finds none.
    let mut depths: Vec<Option<u16>> = Vec::with_capacity(program.poses.len());
    let mut owned = vec![false; program.states.len()];
    for (index, pose) in program.poses.iter().enumerate() {
        let name = || format!("pose node {index}");
        require(pose.op.is_valid(&Limits { program, joints }), name)?;
        let mut deepest = 0;
        pose.op.each_input(program, &mut |input: PoseIx| {
            deepest = deepest.max(depths.get_mut(input.at()).and_then(Option::take).unwrap_or(u16::MAX));
        });
        require(usize::from(deepest) < MAX_POSE_DEPTH, name)?;
        for state in pose.op.machine().into_iter().flat_map(|machine| machine.states()) {
            require(!std::mem::replace(&mut owned[state.at()], true), name)?;
        }
        depths.push(Some(deepest + 1));
    }
    let rooted = program.root.is_none_or(|root| depths.get(root.at()).is_some_and(Option::is_some));
    require(rooted && owned.iter().all(|&owned| owned), || "the root".into())
}
