//! The selectors.

use limber_runtime::parts::{PoseOp, RandomDef, SelectorDef, SwitchDef};

use super::{Compiled, Compiler, Describe, IntoCompiled};
use crate::Part;
use crate::reflect::{Input, Wire, kind, pin, record};

kind! {
    /// Plays the first option whose condition holds. It chooses once, when it starts, unless it keeps choosing.
    /// Select the node to edit the conditions.
    Selector("Selector", Pose, Selector) -> Pose {
        /// The options in order. The last is the fallback, and one with no pose is skipped.
        options: Vec<SelectorOption> = vec![SelectorOption::default(); 2];
        /// Choose in every update, and switch with an inertial blend.
        keep_choosing: Option<Switching>;
    }
}

record! {
    /// How a selector switches between its options.
    Switching {
        /// How long the blend lasts.
        length: f32 = 0.2f32 => [seconds()];
    }
}

record! {
    /// An option of a selector.
    SelectorOption {
        /// The pose to play.
        pose: Wire<pin::Pose> => [row_id()];
        /// When to choose it.
        condition: Input<bool> => [inside(Part::Logic), condition()];
    }
}

impl Describe for Selector {
    fn parts(&self) -> &'static [Part] {
        &[Part::Logic]
    }

    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let mut option = |option: &SelectorOption| {
            let pose = compiler.pose(&option.pose)?;
            Some((compiler.inner_condition(&option.condition), pose))
        };
        let options: Vec<_> = self.options.iter().filter_map(&mut option).collect();
        compiler.expect_inputs(self.options.iter().map(|option| &option.pose), options.len())?;
        let selector = SelectorDef { options };
        match self.keep_choosing {
            Some(Switching { length }) => PoseOp::Switch(SwitchDef { selector, length }),
            None => PoseOp::Selector(selector),
        }
        .into_compiled()
    }
}

kind! {
    /// Plays one option, drawn by weight each time that it starts. The instance's seed decides the sequence.
    RandomSelector("Random selector", Pose, Dice) -> Pose {
        /// The options. One with no pose is skipped.
        options: Vec<RandomOption> = vec![RandomOption::default(); 2];
        /// Never draw the same option twice running, if another has weight.
        avoid_repeats: bool = true;
    }
}

record! {
    /// An option of a random selector.
    RandomOption {
        /// The pose to play.
        pose: Wire<pin::Pose> => [row_id()];
        /// How likely it is, beside the others.
        weight: Input<f32> = 1.0f32 => [at_least(0.0)];
    }
}

impl Describe for RandomSelector {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let option =
            |option: &RandomOption| Some((compiler.input(&option.weight), compiler.pose(&option.pose)?));
        let options: Vec<_> = self.options.iter().filter_map(option).collect();
        compiler.expect_inputs(self.options.iter().map(|option| &option.pose), options.len())?;
        PoseOp::Random(RandomDef { options, avoid_repeats: self.avoid_repeats }).into_compiled()
    }
}
