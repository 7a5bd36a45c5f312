//! Motion matching: plays takes, and now and then switches to the frame that best fits the pose and the wanted path.

mod history;
mod search;
mod steering;
mod takes;
mod trajectory;

use std::any::Any;

use glam::{Vec2, Vec3Swizzles};
use limber_format::Id;
use limber_format::program::{Easing, MatchingDef, RootMotionFrom};
use limber_format::snapshot::EventKind;

use self::history::History;
use self::search::{Search, Wanted};
use self::steering::{LOOK_AHEAD, Steering};
use self::takes::{Place, Takes};
use self::trajectory::{Heading, Trajectory, Wish};
use super::inertia::Inertia;
use crate::clip::yaw::turned;
use crate::graph::clock::{Clock, Source};
use crate::graph::trace::{Note, Occasion};
use crate::graph::{Budget, Lowering, Moved, Node, Previous, Run, Share, Shown, Step, View};
use crate::state::{Block, Slot, Stream, state};
use crate::tasks::Op;

/// A wish that has changed by this many leg lengths a second, or radians, does not wait for the next search.
const NEW_SPEED: f32 = 0.3;
const NEW_FACING: f32 = 0.4;
/// A switch can go back over an event. One that comes again within this many seconds is the same.
const SAME_EVENT: f32 = 0.2;

#[derive(Debug)]
pub(crate) struct Matching {
    pub def: MatchingDef,
    key: Id,
    /// `None` if the dataset gives it nothing to play.
    pub takes: Option<Takes>,
    inertia: Inertia,
    /// The curves as they were at the last switch. A contact that jumped would pin a foot in full swing.
    frozen_curves: u32,
    stream: Slot<Stream>,
    state: Slot<MatchState>,
}

state! {
    struct MatchState {
        stretch: u32,
        trajectory: Trajectory,
        /// As it was at the last search.
        searched: Trajectory,
        until_search: f32,
        steering: Steering,
        history: History,
        switches: u32,
        /// The latest instant event, with `switches` as it was then, and the seconds since.
        last_event: u64,
        switches_at_event: u32,
        since_event: f32,
    }
}

impl Matching {
    pub fn lower(def: &MatchingDef, lowering: &mut Lowering<'_>) -> Self {
        lowering.plan.has_matching = true;
        let takes = Takes::lower(def, lowering);
        lowering.reserve(Budget::tasks(2));
        Self {
            def: def.clone(),
            key: lowering.key,
            takes,
            inertia: Inertia::lower(lowering),
            frozen_curves: lowering.frozen_pose(),
            stream: lowering.stream(),
            state: lowering.state(MatchState::default()),
        }
    }

    /// What plays.
    pub fn place(&self, takes: &Takes, block: &Block) -> Place {
        let stretch = block[self.state].stretch as usize;
        Place { stretch, time: takes.clip(stretch).time(block) as f32 }
    }

    /// How often it has switched, its rate of play, and whether it is blending.
    pub fn progress(&self, block: &Block) -> (u32, f32, bool) {
        let state = block[self.state];
        (state.switches, state.steering.rate(), self.inertia.blend(block).is_some())
    }

    /// Where the wish would have the character after some seconds, and how far turned.
    pub fn wanted_path(&self, view: View<'_>, seconds: f32) -> (Vec2, f32) {
        let trajectory = view.character.block[self.state].trajectory;
        trajectory.ahead(Heading::of(&view.character.world), self.def.response, seconds)
    }

    fn wish(&self, run: &mut Run<'_>, heading: Heading) -> Wish {
        Wish::new(&self.def, heading, run.vector(self.def.velocity), run.vector(self.def.facing))
    }

    fn tags(&self, run: &mut Run<'_>, takes: &Takes) -> u32 {
        takes.tag_bits(self.def.tags.iter().map(|&tag| run.id(tag)))
    }

    /// Searches, and switches if that finds a frame.
    fn search(&self, run: &mut Run<'_>, takes: &Takes, occasion: Occasion, sync: Option<f64>) {
        let (heading, tags) = (Heading::of(&run.character.world), self.tags(run, takes));
        let (trajectory, current) =
            (run.character.block[self.state].trajectory, self.place(takes, &run.character.block));
        let MatchState { history, steering, .. } = run.character.block[self.state];
        let wanted =
            Wanted { trajectory: &trajectory, heading, tags, sync, history, urgency: steering.urgency() };
        let search = Search::new(&self.def, takes, wanted, current, occasion);
        let found = search.run();
        run.note(|run| Note::Searched {
            node: self.key,
            occasion,
            switched: found.is_some(),
            candidates: run.is_subject(self.key).then(|| Box::new(search.candidates(found))),
        });
        run.character.block[self.state].searched = trajectory;
        let Some(place) = found else { return };

        // The search has compared the frame nearest to what plays. Keeping the remainder keeps the feet's timing.
        let offset = match (occasion, sync.zip(takes.phase(place))) {
            (_, Some((sync, phase))) => takes.lag(phase, sync) as f32,
            (Occasion::Start | Occasion::Sync, None) => 0.0,
            _ => current.time - takes.place_of(takes.frame_at(current)).time,
        };
        let blends = !matches!(occasion, Occasion::Start | Occasion::Sync);
        if blends && run.frame.curves.is_used {
            run.freeze_curves(self.frozen_curves, |run| self.record(run));
        }
        let stretch = takes.stretch(place);
        let time = (place.time + offset).clamp(stretch.start, stretch.start + stretch.length);
        takes.clip(place.stretch).start_at(run, takes.playback(place.stretch).inside(time.into()));
        let state = &mut run.character.block[self.state];
        state.stretch = place.stretch as u32;
        state.switches = state.switches.wrapping_add(1);
        if blends {
            state.history.leave(current);
            self.inertia.begin(&mut run.character.block, self.def.blend, None, RootMotionFrom::Blend);
        }
    }

    /// Counts down to the next search, and says whether there is a reason for one before playing so many seconds.
    fn occasion(&self, run: &mut Run<'_>, takes: &Takes, dt: f32, seconds: f32) -> Option<Occasion> {
        let (fits, place) = (takes.fits(self.tags(run, takes)), self.place(takes, &run.character.block));
        let state = &mut run.character.block[self.state];
        let is_due = state.until_search < dt;
        // Other searches leave the beat alone, so a crowd that is given one order stays spread out.
        state.until_search -= dt;
        if is_due {
            state.until_search = (state.until_search + self.def.interval).max(0.0);
        }
        let MatchState { trajectory, searched, .. } = *state;
        if !fits(takes.stretch(place).tags) {
            Some(Occasion::Tags)
        } else if takes.left(place) < seconds {
            Some(Occasion::End)
        } else if trajectory.has_changed(&searched, NEW_SPEED * self.def.leg_length, NEW_FACING) {
            Some(Occasion::Wish)
        } else {
            is_due.then_some(Occasion::Interval)
        }
    }

    /// The seconds of the take that an update plays. On another's clock it catches up, at up to twice the pace.
    fn seconds(&self, takes: &Takes, block: &Block, step: Step) -> f64 {
        match step.sync.zip(takes.phase(self.place(takes, block))) {
            Some((range, phase)) if range.to.is_finite() => {
                let even = ((range.to - range.from) * phase.seconds).max(0.0);
                takes.lag(phase, range.to).max(0.5 * even).min(2.0 * even)
            }
            _ => step.dt * f64::from(block[self.state].steering.rate()),
        }
    }

    /// Drops an instant event among those from `first` on that only a switch has brought round again.
    fn drop_repeated_event(&self, run: &mut Run<'_>, first: usize, dt: f32) {
        let (state, events) = (&mut run.character.block[self.state], &mut run.frame.events);
        state.since_event = (state.since_event + dt).min(SAME_EVENT);
        for at in (first..events.len()).rev() {
            if events[at].kind != EventKind::Instant {
                continue;
            }
            let (id, has_switched) = (events[at].id.to_bits(), state.switches != state.switches_at_event);
            if has_switched && id == state.last_event && state.since_event < SAME_EVENT {
                events.remove(at);
            } else {
                *state = MatchState {
                    last_event: id,
                    switches_at_event: state.switches,
                    since_event: 0.0,
                    ..*state
                };
            }
        }
    }

    /// Goes on at a place in the takes of another dataset or export, if the node's take of that index has the time.
    fn carry_on(&self, block: &mut Block, take: Option<usize>, time: f32) {
        let Some(takes) = &self.takes else { return block[self.state].stretch = 0 };
        let stretches = &takes.index.stretches;
        let same = stretches.iter().position(|it| {
            Some(it.take as usize) == take && (it.start - 1e-3..=it.start + it.length).contains(&time)
        });
        let stretch = same.unwrap_or(0);
        takes.clip(stretch).set_time(block, same.map_or(stretches[0].start, |_| time).into());
        block[self.state].stretch = stretch as u32;
        if same.is_none() {
            block[self.state].until_search = 0.0;
            self.inertia.begin(block, self.def.blend, None, RootMotionFrom::Blend);
        }
    }
}

impl Node for Matching {
    fn start(&self, run: &mut Run<'_>) {
        self.inertia.start(&mut run.character.block);
        let switches = run.character.block[self.state].switches;
        run.character.block[self.state] = MatchState { switches, ..MatchState::default() };
        // Characters with one seed still stand in different places.
        let place = run.character.world.translation.to_array().map(|it| u64::from(it.to_bits()));
        let scatter = place.into_iter().fold(self.key, Id::mixed).to_bits() >> 54;
        let share = (run.character.block[self.stream].draw() + scatter as f64 / 1024.0) % 1.0;
        let Some(takes) = &self.takes else { return };
        takes.clip(0).start_at(run, takes.index.stretches[0].start.into());

        let heading = Heading::of(&run.character.world);
        let (wish, travelled) = (self.wish(run, heading), run.frame.motion.translation.xz());
        let velocity = match travelled / run.frame.dt {
            // After a clip that was made in place, such as a jump, the game has been moving the character.
            _ if travelled == Vec2::ZERO && run.character.time_before < run.character.time => wish.velocity,
            velocity if velocity.length() < 1e6 => turned(velocity, heading.yaw),
            _ => Vec2::ZERO,
        };
        let mut trajectory = Trajectory::new(heading, velocity);
        trajectory.follow(wish, heading, self.def.response, 0.0);
        let state = &mut run.character.block[self.state];
        state.trajectory = trajectory;
        state.until_search = share as f32 * self.def.interval;
        self.search(run, takes, Occasion::Start, None);
    }

    fn seek(&self, run: &mut Run<'_>, sync: f64) {
        if let Some(takes) = self.takes.as_ref().filter(|takes| !takes.cycle.is_empty() && sync.is_finite()) {
            self.search(run, takes, Occasion::Sync, Some(sync));
        }
    }

    fn advance(&self, run: &mut Run<'_>, step: Step) -> Moved {
        let (takes, dt) = (self.takes.as_ref()?, step.dt as f32);
        let heading = Heading::of(&run.character.world);
        let wish = self.wish(run, heading);
        run.character.block[self.state].trajectory.follow(wish, heading, self.def.response, dt);
        run.character.block[self.state].history.age(dt);
        let seconds = self.seconds(takes, &run.character.block, step) as f32;
        if let Some(occasion) = self.occasion(run, takes, dt, seconds).filter(|_| dt > 0.0) {
            self.search(run, takes, occasion, step.sync.map(|range| range.from).filter(|it| it.is_finite()));
        }

        let block = &mut run.character.block;
        let (place, trajectory) = (self.place(takes, block), block[self.state].trajectory);
        let ahead = trajectory.ahead(heading, self.def.response, LOOK_AHEAD);
        block[self.state].steering.aim(&self.def, takes.motion(place, LOOK_AHEAD), ahead, dt);
        let seconds = self.seconds(takes, block, step).min(takes.left(place).into());
        let first_event = run.frame.events.len();
        let moved = takes.clip(place.stretch).advance(run, Step { dt: seconds, sync: None, ..step });
        self.drop_repeated_event(run, first_event, dt);

        let block = &mut run.character.block;
        let motion = self.inertia.advance(block, step.dt, moved)?.of;
        if dt <= 0.0 {
            return Share::full(motion);
        }
        let state = &mut block[self.state];
        let motion =
            state.steering.bend(&self.def, motion, (trajectory.velocity(heading), trajectory.change()), dt);
        state.trajectory.turn(motion.yaw);
        Share::full(motion)
    }

    fn record(&self, run: &mut Run<'_>) -> Shown {
        let shown = self.takes.as_ref()?.clip(run.character.block[self.state].stretch as usize).record(run);
        match self.inertia.blend(&run.character.block).filter(|_| run.frame.curves.is_recording) {
            Some((progress, _)) => {
                let before = run.show(Op::Frozen { index: self.frozen_curves });
                run.blend(before, shown, Easing::Smooth.apply(progress))
            }
            None => self.inertia.record(run, shown),
        }
    }

    /// It goes round the takes' markers for ever, and has no length while it takes no steps.
    fn clock<'a>(&'a self, view: View<'a>) -> Clock<'a> {
        let block = &view.character.block;
        let Some(takes) = self.takes.as_ref().filter(|takes| !takes.cycle.is_empty()) else {
            return Clock::new(Source::Still, true);
        };
        let (sync, seconds) =
            takes.phase(self.place(takes, block)).map_or((0.0, 0.0), |it| (it.sync, it.seconds));
        Clock::new(Source::Cycle { ids: &takes.cycle, seconds, sync }, true)
            .sped_up(block[self.state].steering.rate())
    }

    fn is_sound(&self, block: &Block) -> bool {
        let MatchState { stretch, trajectory, steering, until_search, .. } = block[self.state];
        let is_in_takes =
            |takes: &Takes| (stretch as usize) < takes.index.stretches.len() && takes.clip(0).is_sound(block);
        self.takes.as_ref().is_none_or(is_in_takes)
            && trajectory.is_finite()
            && steering.is_sound()
            && until_search.is_finite()
    }

    fn resume(&self, run: &mut Run<'_>, previous: Previous<'_>) {
        let Some((before, theirs)) = previous.node::<Self>().and_then(|it| Some((it, it.takes.as_ref()?)))
        else {
            return;
        };
        let Some(takes) = &self.takes else { return };
        previous.carry_state(run);
        self.inertia.take_over(run, &before.inertia, previous.view);
        run.character.curves.take_frozen(
            self.frozen_curves,
            &previous.view.character.curves,
            before.frozen_curves,
        );
        let place = before.place(theirs, &previous.view.character.block);
        let name = &theirs.playback(place.stretch).clip.name;
        let same = (0..takes.index.stretches.len()).find(|&it| takes.playback(it).clip.name == *name);
        self.carry_on(
            &mut run.character.block,
            same.map(|it| takes.index.stretches[it].take as usize),
            place.time,
        );
    }

    fn change_dataset(&self, block: &mut Block, before: &dyn Node) {
        let before =
            (before as &dyn Any).downcast_ref::<Self>().and_then(|it| Some((it, it.takes.as_ref()?)));
        let playing = before.map(|(node, takes)| (takes, node.place(takes, block)));
        let take = playing.map(|(takes, place)| takes.stretch(place).take as usize);
        self.carry_on(block, take, playing.map_or(0.0, |(_, place)| place.time));
    }
}
