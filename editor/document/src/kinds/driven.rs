//! The clock, and the nodes that play by a number instead of by time passing.

use limber_runtime::parts::{ClockDef, CrossfadeDef, CrossingDef, DrivenDef, PoseOp, ValueOp};

use super::{Compiled, Compiler, Describe, IntoCompiled, Lookup};
use crate::Name;
use crate::reflect::{Input, Ref, Wire, kind, pin};

kind! {
    /// The seconds since the character started. No transition resets it, so all states can keep one rhythm.
    Clock("Clock", Input, Time) -> Float {}
}

impl Describe for Clock {
    fn compile(&self, _: &mut dyn Compiler<'_>) -> Option<Compiled> {
        ValueOp::Clock(ClockDef::Now).into_compiled()
    }
}

kind! {
    /// Plays a slot's clip by a float: a wheel by distance, or a door by how far it is open. It reports the
    /// events that the float passes on its way up, each at most once in an update. It has no root motion.
    DrivenClip("Driven clip", Pose, Clip) -> Pose {
        /// The slot whose clip is played.
        slot: Ref<pin::ToSlot> => [required(), on_node()];
        /// Where the clip stands: 0 is its start, and 1 its end.
        time: Input<f32>;
        /// Start again at each whole number. Otherwise the time stops at 0 and 1.
        looping: bool = true;
        /// Count only the movement that a Clock node causes through arithmetic, so that changing a parameter
        /// passes no event.
        clock_only: bool;
        /// Events of the clip that conditions see, but the game does not hear.
        private: Vec<Name> => [required(), unordered()];
    }
}

impl Describe for DrivenClip {
    fn title(&self, document: &dyn Lookup) -> Option<String> {
        document.name(self.slot.get()?).map(str::to_owned)
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let time = compiler.input(&self.time);
        let since = self.clock_only.then(|| compiler.rewound(time));
        let private = self.private.iter().map(|name| compiler.id(name)).collect();
        let slot = compiler.slot(&self.slot)?;
        PoseOp::Driven(DrivenDef { slot, time, since, looping: self.looping, private }).into_compiled()
    }
}

kind! {
    /// Blends two poses so that each joint turns at a steady rate, as a hinge does. Both run all the time, and
    /// report their events in full. It costs more than a range blend, and takes its length from A.
    Crossfade("Crossfade", Pose, Blend) -> Pose {
        /// The pose at weight 0.
        a: Wire<pin::Pose> => [required()];
        /// The pose at weight 1.
        b: Wire<pin::Pose> => [required()];
        /// How far to go from A to B.
        weight: Input<f32> = 0.5f32;
    }
}

impl Describe for Crossfade {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (a, b, weight) = (compiler.pose(&self.a), compiler.pose(&self.b), compiler.input(&self.weight));
        PoseOp::Crossfade(CrossfadeDef { inputs: [a?, b?], weight }).into_compiled()
    }
}

kind! {
    /// True in the one update in which a number rises from below a level to it or above.
    Crossing("Rises to", Logic, Compare) -> Bool {
        /// The number.
        value: Input<f32>;
        /// The level.
        level: Input<f32>;
        /// Count only the movement that a Clock node causes through arithmetic, so that changing a parameter
        /// sets nothing off.
        clock_only: bool;
    }
}

impl Describe for Crossing {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let [value, level] = [&self.value, &self.level].map(|input| compiler.input(input));
        let before = self.clock_only.then(|| [value, level].map(|now| compiler.rewound(now)));
        ValueOp::Crossing(CrossingDef { value, level, before }).into_compiled()
    }
}
