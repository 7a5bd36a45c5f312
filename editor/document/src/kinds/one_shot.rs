//! The node for emotes and hit reactions.

use limber_runtime::parts::{MAX_INPUTS, OneShotDef, PoseOp, ShotDef};

use super::{Compiled, Compiler, Describe, IntoCompiled, LayerMode, Lookup};
use crate::reflect::{Input, Ref, Wire, kind, pin, record};
use crate::{Code, Name};

kind! {
    /// Plays a clip once over its input, when the game asks for its slot by name. It needs no state for each emote
    /// or hit reaction.
    OneShot("One-shot", Pose, OneShot) -> Pose {
        /// The pose that goes on underneath.
        pose: Wire<pin::Pose> => [required()];
        /// The name of the slot to play. A request plays it each time that it is set, and an ID when it changes.
        play: Wire<pin::Id> => [required()];
        /// Fades out the shot that is playing.
        stop: Input<bool>;
        /// How much of a shot shows.
        weight: Input<f32> = 1.0f32 => [range(0.0, 1.0)];
        /// The joints that it affects. Without a mask, all of them.
        mask: Wire<pin::Mask>;
        /// The slots that can be asked for. Each plays once, even if its clip loops.
        shots: Vec<Shot> = vec![Shot::default()] => [unordered()];
        /// How a shot combines with the input, as for a layer.
        mode: LayerMode;
        /// How long a shot takes to come in, also over another. It takes at most half of the clip.
        fade_in: f32 = 0.15f32 => [seconds()];
        /// How long before its end it starts to fade out. That too takes at most half of the clip.
        fade_out: f32 = 0.25f32 => [seconds()];
        /// Let a new shot cut this one short. Without this, it is accepted only once this one fades out.
        interruptible: bool = true;
        /// Let a shot's root motion move the character.
        root_motion: bool;
        /// The event for a shot that has played to its end. It carries the slot's name.
        finished: Name = "shot_finished" => [required()];
        /// The event for one that is cut short: by another, by Stop, or because a state around the node is left.
        interrupted: Name = "shot_interrupted" => [required()];
    }
}

record! {
    /// A clip that a one-shot can play.
    Shot {
        /// The slot, whose name asks for it.
        slot: Ref<pin::ToSlot> => [required(), row_id()];
        /// The rate of play.
        speed: f32 = 1.0f32 => [range(0.01, 100.0), unit("×")];
    }
}

impl Shot {
    /// The name that asks for it: its slot's, as the slot's own file has that. So it is the same in any subgraph node.
    pub(crate) fn name<'a>(&self, document: &'a dyn Lookup) -> Option<&'a str> {
        let slot = self.slot.get()?;
        let levels = std::iter::successors(Some(slot.clone()), |key| Some(key.split_outermost()?.1)).count();
        document.name(slot)?.splitn(levels, '/').last()
    }
}

impl OneShot {
    fn shots(&self, compiler: &mut dyn Compiler<'_>) -> Vec<ShotDef> {
        let mut shots: Vec<ShotDef> = Vec::new();
        for shot in &self.shots {
            let name = shot.name(compiler.document());
            let Some((slot, name)) = compiler.slot(&shot.slot).zip(name) else { continue };
            let id = compiler.id(&name.into());
            if shots.iter().any(|earlier| earlier.name == id) {
                compiler.warn(
                    Code::Duplicate,
                    format!("It lists `{name}` twice, and plays the first. Remove one."),
                );
            }
            shots.push(ShotDef { name: id, slot, speed: shot.speed });
        }
        if !(1..=MAX_INPUTS).contains(&self.shots.len()) {
            let message = format!(
                "It has {} shots. Give it from 1 to {MAX_INPUTS} in the inspector.",
                self.shots.len()
            );
            compiler.error(Code::BadSetting, message);
        }
        shots
    }
}

impl Describe for OneShot {
    fn compile(&self, compiler: &mut dyn Compiler<'_>) -> Option<Compiled> {
        let (input, play, shots) =
            (compiler.pose(&self.pose), compiler.wire(&self.play), self.shots(compiler));
        let def = OneShotDef {
            stop: compiler.input(&self.stop),
            weight: compiler.input(&self.weight),
            mask: compiler.wire(&self.mask),
            finished: compiler.id(&self.finished),
            interrupted: compiler.id(&self.interrupted),
            input: input?,
            play: play?,
            requests: compiler.buffered_triggers(play?),
            shots,
            mode: self.mode.exported(),
            fade_in: self.fade_in,
            fade_out: self.fade_out,
            interruptible: self.interruptible,
            root_motion: self.root_motion,
        };
        PoseOp::OneShot(def.into()).into_compiled()
    }
}
