//! Transitions, in conduits and global.

use limber_runtime::parts;
use limber_runtime::parts::{StartAt, StateIx, TransitionDef};

use super::{Compiler, Describe, Lookup};
use crate::reflect::{Input, Ref, choice, kind, pin, record};
use crate::{Code, Part};

kind! {
    /// A blend to another state, started when its condition holds. In a conduit it leads along the
    /// conduit; among the global transitions, to its state from all the others. The first that holds wins.
    Transition("Transition", Machine, Transition) {
        /// The state that it leads to from all the others.
        to: Ref<pin::ToState> => [required(), on_node(), only_in(Part::Global)];
        /// When it starts. Ticked and without a wire, it starts at once.
        condition: Input<bool> = true => [condition()];
        /// How long the blend lasts.
        length: Input<f32> = 0.2f32 => [seconds()];
        /// A crossfade plays both states. An inertial blend plays only the target, while the last pose coasts into it.
        blend: BlendKind;
        /// Let the joints of a mask arrive before the others, such as the feet before the arms.
        early_joints: Option<EarlyJoints>;
        /// Blend for no longer than the source has left to play.
        cut_to_source: bool;
        /// Allow it only while the source is between two fractions of its length: an exit time.
        window: Option<Window>;
        /// The shape of a crossfade.
        easing: Easing;
        /// Where the target starts. The sync choices keep the same foot forward.
        start: Start;
        /// Whole sync intervals added to that start, to skip part of the target.
        sync_offset: i32 => [range(-1000.0, 1000.0)];
        /// Run both states on one clock until a crossfade ends, so that their feet stay in step.
        synchronised: bool;
        /// Whose root motion moves the character during the blend.
        root_motion: RootMotionFrom;
        /// Start even if the target is still blending out: it is frozen as it looks, and starts again.
        forced: bool;
        /// Also lead from the target to itself, starting it again.
        restart: bool => [only_in(Part::Global)];
    }
}

choice! {
    /// How a transition blends.
    BlendKind { Crossfade = "Crossfade", Inertial = "Inertial", }
}

record! {
    /// The joints that a transition blends more quickly.
    EarlyJoints {
        /// The joints. One with less weight in it is less early.
        mask: Ref<pin::ToMask> => [required()];
        /// The share of the transition's length that they take.
        share: f32 = 0.4f32 => [range(0.01, 1.0)];
    }
}

record! {
    /// The part of the source in which a transition may start.
    Window {
        /// The fraction of the source at which the window opens.
        from: f32 = 0.75f32 => [range(0.0, 1.0)];
        /// The fraction at which it closes.
        to: f32 = 1.0f32 => [range(0.0, 1.0), upper_end()];
    }
}

choice! {
    /// The shape of a blend or a curve.
    Easing { Linear = "Linear", Smooth = "Smooth", In = "Ease in", Out = "Ease out", }
}

impl From<Easing> for parts::Easing {
    fn from(easing: Easing) -> Self {
        match easing {
            Easing::Linear => Self::Linear,
            Easing::Smooth => Self::Smooth,
            Easing::In => Self::In,
            Easing::Out => Self::Out,
        }
    }
}

choice! {
    /// Where a transition's target starts.
    Start {
        Beginning = "At its beginning",
        Fraction = "Same fraction",
        SyncIndex = "Same sync index",
        SyncIndexAndFraction = "Same sync index and fraction",
        SyncId = "Same sync ID",
        SyncIdAndFraction = "Same sync ID and fraction",
    }
}

choice! {
    /// Whose root motion counts during a blend.
    RootMotionFrom { Blend = "Blend both", Source = "Source only", Target = "Target only", }
}

impl Describe for Transition {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        Some(format!("To {}", document.name(self.to.get()?)?))
    }
}

impl Transition {
    pub(crate) fn definition(&self, compiler: &mut dyn Compiler<'_>, target: StateIx) -> TransitionDef {
        if self.window.as_ref().is_some_and(|window| window.from > window.to) {
            compiler.error(Code::BadSetting, "The window closes before it opens. Swap From and To.".into());
        }
        let early = self.early_joints.as_ref().and_then(|early| {
            Some(parts::EarlyJoints { mask: compiler.named_mask(&early.mask)?, share: early.share })
        });
        compiler.blend_style(parts::BlendStyle { inertial: self.blend == BlendKind::Inertial, early });
        let condition = compiler.input(&self.condition);
        TransitionDef {
            key: compiler.key().id(),
            target,
            condition,
            length: compiler.input(&self.length),
            cut_to_source: self.cut_to_source,
            window: self.window.as_ref().map(|window| [window.from, window.to]),
            easing: self.easing.into(),
            start: match self.start {
                Start::Beginning => StartAt::Beginning,
                Start::Fraction => StartAt::Fraction,
                Start::SyncIndex => StartAt::SyncIndex { keep_fraction: false },
                Start::SyncIndexAndFraction => StartAt::SyncIndex { keep_fraction: true },
                Start::SyncId => StartAt::SyncId { keep_fraction: false },
                Start::SyncIdAndFraction => StartAt::SyncId { keep_fraction: true },
            },
            sync_offset: self.sync_offset as i16,
            synced: self.synchronised,
            root_motion: match self.root_motion {
                RootMotionFrom::Blend => parts::RootMotionFrom::Blend,
                RootMotionFrom::Source => parts::RootMotionFrom::Source,
                RootMotionFrom::Target => parts::RootMotionFrom::Target,
            },
            forced: self.forced,
            restart: self.restart,
            triggers: compiler.buffered_triggers(condition),
        }
    }
}
