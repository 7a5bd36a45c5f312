//! Plays the clip that is asked for by name once, over its input.

mod voices;

use std::any::Any;

use limber_format::program::{ClipDef, OneShotDef, PoseIx, ShotDef, TIME_TOLERANCE};
use limber_format::snapshot::EventKind;
use limber_format::{EventValue, Id};

use self::voices::{VOICES, Voice, Voices};
use super::clip::Clip;
use crate::clip::RootMotion;
use crate::graph::trace::{Answer, Note};
use crate::graph::{Budget, Event, Lowering, Moved, Node, Previous, Run, Share, Shown, Step, View};
use crate::state::{Block, Flag, Slot, state};
use crate::tasks::Op;

/// In one update a shot can be replaced, the new one can end, and a state around the node can be left.
const MOST_REPORTS: usize = 3;

#[derive(Debug)]
pub(super) struct OneShot {
    key: Id,
    def: OneShotDef,
    /// For each shot, its clip in each voice. The clips of one voice share their state.
    clips: Vec<[Clip; VOICES]>,
    voices: Voices,
    state: Slot<OneShotState>,
}

state! {
    struct OneShotState {
        /// How much the voices show over the input.
        level: f32,
        /// The seconds until the latest shot has faded out.
        left: f64,
        /// That time is no longer its clip's.
        stopped: Flag,
        /// Its end has been reported.
        reported: Flag,
        /// The name that has been answered, so that an ID which stays set plays once.
        answered: u64,
    }
}

impl OneShot {
    pub fn lower(def: &OneShotDef, lowering: &mut Lowering<'_>) -> Self {
        let (input, mut most) = (lowering.bounds, Budget::default());
        let once = |&ShotDef { slot, speed, .. }| ClipDef {
            slot,
            speed,
            reverse: false,
            looping: Some(false),
            random_start: false,
        };
        let players: [Clip; VOICES] = std::array::from_fn(|_| Clip::lower(&once(&def.shots[0]), lowering));
        let mut clips = Vec::with_capacity(def.shots.len());
        for shot in &def.shots {
            clips.push(players.each_ref().map(|player| player.in_turn(&once(shot), lowering)));
            most = most.max(lowering.bounds.running);
        }
        let mixing = Budget::events(MOST_REPORTS) + Budget::tasks(VOICES + 1);
        lowering.bounds = input.plus(most.times(VOICES) + mixing);
        let voices = Voices(lowering.states(VOICES, Voice::default()));
        Self { key: lowering.key, def: def.clone(), clips, voices, state: lowering.state(Default::default()) }
    }

    fn clip(&self, (index, voice): (usize, Voice)) -> &Clip {
        &self.clips[voice.shot as usize][index]
    }

    /// The name of the latest shot, while it shows.
    fn playing(&self, view: View<'_>) -> Option<Id> {
        Some(self.def.shots[self.voices.latest(&view.character.block)?.1.shot as usize].name)
    }

    /// The seconds in which a clip fades in and out. Neither takes more than half of it.
    fn fades(&self, clip: &Clip, view: View<'_>) -> [f64; 2] {
        let half = clip.clock(view).length() / 2.0;
        [self.def.fade_in, self.def.fade_out].map(|fade| f64::from(fade).min(half))
    }

    /// Whether a shot plays that has not begun to fade out.
    fn is_busy(&self, view: View<'_>) -> bool {
        let block = &view.character.block;
        let fade_out = |voice| self.fades(self.clip(voice), view)[1];
        self.voices
            .latest(block)
            .is_some_and(|voice| block[self.state].left > fade_out(voice) + TIME_TOLERANCE)
    }

    /// Reports the end of the latest shot, once. One that has come to its own fade-out counts as finished.
    fn report(&self, run: &mut Run<'_>, is_cut: bool, outgoing: bool) {
        let Some(name) = self.playing(run.view()) else { return };
        if !run.character.block[self.state].reported.replace(true) {
            let id = if is_cut { self.def.interrupted } else { self.def.finished };
            let event = Event::new(id, EventKind::Instant, run.source(self.key, 0, 0, id), 1.0, outgoing);
            run.frame.events.push(Event { value: Some(EventValue::Id(name)), ..event });
        }
    }

    fn consider(&self, view: View<'_>, asked: Id, step: Step) -> Answer {
        match self.def.shots.iter().position(|shot| shot.name == asked) {
            _ if asked == Id::NONE => Answer::NotAsked,
            _ if asked.to_bits() == view.character.block[self.state].answered => Answer::Unchanged,
            None => Answer::Unknown,
            Some(shot) if self.clips[shot][0].playback.is_none() => Answer::NoClip,
            Some(_) if step.outgoing => Answer::Outgoing,
            Some(_) if !self.def.interruptible && self.is_busy(view) => Answer::Busy,
            Some(shot) => Answer::Started(shot),
        }
    }

    /// Stops and starts shots, as the node's pins say.
    fn listen(&self, run: &mut Run<'_>, step: Step) {
        if run.bool(self.def.stop) && self.is_busy(run.view()) {
            self.report(run, true, step.outgoing);
            let latest = self.voices.latest(&run.character.block);
            let left = latest.map_or(0.0, |voice| self.fades(self.clip(voice), run.view())[1]);
            let state = &mut run.character.block[self.state];
            *state = OneShotState { left, stopped: Flag::ON, ..*state };
        }
        let asked = run.id(self.def.play);
        let answer = self.consider(run.view(), asked, step);
        run.note_on(self.key, |run| Note::Asked {
            node: self.key,
            asked,
            answer,
            playing: self.playing(run.view()),
        });
        match answer {
            Answer::Started(shot) => self.begin(run, shot),
            Answer::Unchanged => {}
            _ => run.character.block[self.state].answered = Id::NONE.to_bits(),
        }
    }

    fn begin(&self, run: &mut Run<'_>, shot: usize) {
        self.report(run, self.is_busy(run.view()), false);
        let clip = &self.clips[shot][self.voices.push(&mut run.character.block, shot)];
        clip.start(run);
        run.note(|_| Note::Chose { node: self.key, option: Some(shot) });
        self.def.requests.iter().for_each(|&request| run.use_up(request));
        let (left, answered) = (clip.clock(run.view()).remaining(), run.id(self.def.play).to_bits());
        let state = &mut run.character.block[self.state];
        *state = OneShotState { level: state.level, left, answered, ..OneShotState::default() };
    }

    /// Moves the fades on by `dt`. Returns whether the latest shot is over.
    fn fade(&self, run: &mut Run<'_>, latest: &Clip, dt: f64) -> bool {
        let [fade_in, fade_out] = self.fades(latest, run.view());
        let mut state = run.character.block[self.state];
        let before = if state.stopped.get() { state.left } else { latest.clock(run.view()).remaining() };
        let share = |seconds: f64| if fade_in > 0.0 { (seconds / fade_in) as f32 } else { 1.0 };
        if before > fade_out {
            state.level = (state.level + share(dt.min(before - fade_out))).min(1.0);
        }
        state.left = if before - dt > TIME_TOLERANCE { before - dt } else { 0.0 };
        if state.left < fade_out || state.left == 0.0 {
            state.level *= (state.left / before.min(fade_out).max(TIME_TOLERANCE)) as f32;
        }
        run.character.block[self.state] = state;
        self.voices.fade(&mut run.character.block, share(dt));
        state.left == 0.0
    }

    /// Advances the voices, and returns their root motion with the weight that it has in this update.
    fn play(&self, run: &mut Run<'_>, step: Step) -> Option<(RootMotion, f32)> {
        let latest = self.clip(self.voices.latest(&run.character.block)?);
        let before = run.character.block[self.state].level;
        let is_over = self.fade(run, latest, step.dt);
        // The greater level keeps the events at both ends of a clip from being silent.
        let weight = run.weight(self.def.weight) * before.max(run.character.block[self.state].level);
        let (shares, mut moved) = (self.voices.shares(&run.character.block), None);
        for playing @ (index, voice) in self.voices.playing(&run.character.block) {
            let over =
                self.clip(playing).advance(run, Step { sync: None, ..step.weighted(weight * shares[index]) });
            moved = Share::mix(moved, over, voice.blend, RootMotion::lerp);
        }
        if is_over {
            // A change of dataset can take its clip away.
            self.report(run, latest.playback.is_none(), step.outgoing);
            self.voices.clear(&mut run.character.block);
        }
        Some((moved?.of, weight))
    }
}

impl Node for OneShot {
    fn input(&self) -> Option<PoseIx> {
        Some(self.def.input)
    }

    fn start(&self, run: &mut Run<'_>) {
        self.voices.clear(&mut run.character.block);
        run.character.block[self.state] = OneShotState { answered: Id::NONE.to_bits(), ..Default::default() };
        run.start(self.def.input);
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let mut moved = run.advance(self.def.input, step);
        self.listen(run, step);
        let over = self.play(run, step).filter(|_| self.def.root_motion);
        if let (Some(base), Some((over, weight))) = (&mut moved, over) {
            base.of = match self.def.mode {
                mode if mode.is_additive() => base.of.then(RootMotion::NONE.lerp(over, weight)),
                _ => base.of.lerp(over, weight),
            };
        }
        moved
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let mut shown = run.record(self.def.input)?;
        let weight = run.weight(self.def.weight) * run.character.block[self.state].level;
        let mask = run.mask_term(self.def.mask);
        let Some(under) = shown.of.filter(|_| weight > 0.0) else { return Some(shown) };
        let mut mixed = None;
        for playing in self.voices.playing(&run.character.block) {
            let over = self.clip(playing).record(run);
            mixed = run.blend(mixed, over, playing.1.blend);
        }
        if let Some(over) = mixed.and_then(|mixed| mixed.of) {
            let over = run.frame.tasks.masked(run.path, over, mask);
            shown.of = Some(run.push(Op::Layer { mode: self.def.mode, weight }, [under, over]));
        }
        Some(shown)
    }

    fn leave(&self, run: &mut Run<'_>) -> bool {
        self.report(run, self.is_busy(run.view()), false);
        true
    }

    fn is_sound(&self, block: &Block) -> bool {
        let OneShotState { level, left, .. } = block[self.state];
        self.voices.is_sound(block, self.clips.len())
            && self.clips[0].iter().all(|clip| clip.is_sound(block))
            && (0.0..=1.0).contains(&level)
            && (0.0..=f64::MAX).contains(&left)
    }

    /// Finds each shot that plays again by its name.
    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let Some(before) = previous.node::<Self>() else { return };
        previous.carry_state(run);
        let block = &mut run.character.block;
        for (index, voice) in self.voices.playing(block) {
            let name = before.def.shots[voice.shot as usize].name;
            match self.def.shots.iter().position(|shot| shot.name == name) {
                Some(shot) => block[self.voices.0.at(index)].shot = shot as u32,
                None => self.voices.silence(block, index),
            }
        }
        if self.voices.latest(block).is_none() {
            block[self.state].level = 0.0;
        }
    }

    fn change_dataset(&self, block: &mut Block, before: &dyn Node) {
        let Some(before) = (before as &dyn Any).downcast_ref::<Self>() else { return };
        for playing in self.voices.playing(block) {
            self.clip(playing).change_dataset(block, before.clip(playing));
        }
    }
}
