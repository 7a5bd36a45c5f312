//! Showing a recorded frame in the live character's place, so that no panel needs to know which it is.

use glam::{Affine3A, Mat4};
use limber_debug::{FrameIx, Playhead, Recording};
use limber_document::Build;
use limber_project::Project;
use limber_runtime::Detail;

use super::character::Character;
use super::debugger::{DebugControl, Source, fits};
use super::{Control, Preview};

#[derive(Default)]
pub struct Past {
    pub ghost: Option<Ghost>,
    /// The recorded character; or while that is on show, the live one.
    aside: Character,
    is_shown: bool,
    /// What the recorded one was found for: the frame, whether as recorded, and the debugger's generation.
    found_for: Option<(FrameIx, bool, u64)>,
}

/// The character as it was recorded, beside the one that the edited graph makes.
pub struct Ghost {
    pub world: Affine3A,
    pub joints: Vec<Mat4>,
}

impl Preview {
    fn swap_characters(&mut self) {
        std::mem::swap(&mut self.past.aside, &mut self.character);
        self.past.is_shown ^= true;
    }

    /// Puts the live character back. Call it before anything that changes that.
    pub(super) fn leave_past(&mut self) {
        if self.past.is_shown {
            self.swap_characters();
        }
    }

    /// Whether the character on show is a recorded one.
    pub fn shows_past(&self) -> bool {
        self.past.is_shown
    }

    /// Puts the frame that the debugger is on in the live character's place.
    pub(super) fn enter_past(&mut self) {
        self.leave_past();
        let debugger = &self.debugger;
        let frame = debugger.frame().filter(|_| !debugger.is_live() && self.clip.is_none());
        let wanted = frame.map(|frame| (frame, debugger.shows_recorded(), debugger.generation));
        if wanted != self.past.found_for {
            let found = wanted.and_then(|(frame, as_recorded, _)| self.find(frame, as_recorded));
            self.past.found_for = wanted.filter(|_| found.is_some());
            self.past.aside = found
                .zip(frame)
                .map(|(playhead, frame)| {
                    Character::recorded(playhead, self.debugger.recording().length_of(frame))
                })
                .unwrap_or_default();
            let is_edited = wanted.is_some_and(|wanted| !wanted.1) && self.debugger.history.is_edited();
            self.past.ghost = frame.filter(|_| is_edited).and_then(|frame| self.ghost_at(frame));
        }
        if self.past.found_for.is_some() {
            self.swap_characters();
        }
    }

    fn find(&mut self, frame: FrameIx, as_recorded: bool) -> Option<Playhead> {
        let (replay, recording) = self.debugger.history.replay(as_recorded);
        let skeleton = self.poser.skeleton();
        Some(replay.seek(recording, frame, &[])?.0)
            .filter(|playhead| fits(playhead.instance.graph(), skeleton))
    }

    fn ghost_at(&mut self, frame: FrameIx) -> Option<Ghost> {
        let Playhead { mut instance, place, .. } = self.find(frame, true)?;
        let mut joints = Vec::new();
        self.poser.pose_other(&mut instance, Detail::Full, &mut joints);
        Some(Ghost { world: place, joints })
    }

    /// Moves through frames that are not the preview's own next one: past ones, a file's or a game's.
    pub(super) fn tick_past(&mut self, dt: f32) {
        let debugger = &mut self.debugger;
        let arrived = debugger.listen(self.poser.skeleton());
        if !self.transport.playing {
            // A game plays on, but the view of it stops.
            let shown = arrived
                .start
                .checked_sub(1)
                .filter(|_| debugger.cursor.is_none() && debugger.game().is_some());
            return shown.into_iter().for_each(|frame| debugger.seek(frame));
        }
        let passed = if debugger.cursor.is_some() { debugger.play(dt) } else { arrived };
        if let Some(frame) = debugger.pause_in(passed) {
            debugger.seek(frame);
            self.transport.playing = false;
        } else if debugger.cursor.is_some_and(|frame| frame + 1 >= debugger.recording().frames().end) {
            self.transport.playing = !matches!(debugger.source, Source::File(_));
            debugger.cursor.take_if(|_| self.transport.playing);
        }
    }

    /// Shows the frame before the one on show, or the one after it, of the previewed clip or else of the recording.
    /// Returns false if that is yet to be played.
    pub fn step_through_past(&mut self, forwards: bool) -> bool {
        if let Some(previewed) = &mut self.clip {
            previewed.step(forwards);
            return true;
        }
        let debugger = &mut self.debugger;
        let Some(frame) = debugger.frame() else { return false };
        if forwards
            && frame + 1 >= debugger.recording().frames().end
            && matches!(debugger.source, Source::Preview)
        {
            debugger.cursor = None;
            return false;
        }
        debugger.seek(if forwards { frame + 1 } else { frame.saturating_sub(1) });
        self.transport.playing = false;
        true
    }

    /// Deals with a request for the character while another is on show. Returns whether nothing more is to be done.
    pub(super) fn control_elsewhere(&mut self, project: &Project, control: &Control) -> Result<bool, String> {
        let is_input = matches!(
            control,
            Control::Set(..) | Control::SetGuest { .. } | Control::Plug(..) | Control::Isolate(_)
        );
        match (&mut self.debugger.source, control) {
            (_, Control::Touch(_) | Control::MoveThreat { .. }) => return Ok(true),
            _ if !is_input => {}
            (Source::Preview, _) => self.debugger.cursor = None,
            (Source::Game(game), Control::Set(key, value)) if game.is_open() => {
                let parameter = project.document().item(key).and_then(|item| item.kind.control_parameter());
                parameter.inspect(|parameter| game.set(parameter, *value));
                (self.debugger.cursor, self.transport.playing) = (None, true);
                return Ok(true);
            }
            (Source::Game(_), _) => {
                return Err(
                    "That needs the preview's own character. Detach from the game in the Timeline.".into()
                );
            }
            (Source::File(_), _) => {
                return Err("A recording cannot be changed. Close it in the Timeline.".into());
            }
        }
        Ok(false)
    }

    pub(super) fn debug(
        &mut self,
        project: &Project,
        build: &Build,
        request: DebugControl,
    ) -> Result<(), String> {
        let debugger = &mut self.debugger;
        match request {
            DebugControl::Seek(frame) => {
                debugger.seek(frame);
                (self.transport.playing, self.clip) = (false, None);
            }
            DebugControl::Live if matches!(debugger.source, Source::File(_)) => debugger.seek(FrameIx::MAX),
            DebugControl::Live => (debugger.cursor, self.transport.playing, self.clip) = (None, true, None),
            DebugControl::AsRecorded(recorded) => {
                debugger.prefers_recorded = recorded;
                debugger.frame().filter(|_| !recorded).into_iter().for_each(|frame| debugger.seek(frame));
                self.transport.playing &= recorded;
            }
            DebugControl::Stretch(frames) => debugger.stretch = frames,
            DebugControl::PauseOn(pause, true) => drop(debugger.pauses.insert(pause)),
            DebugControl::PauseOn(pause, false) => drop(debugger.pauses.remove(&pause)),
            DebugControl::Open(name, recording) => {
                if !recording.graphs().take(1).all(|graph| fits(graph, self.poser.skeleton())) {
                    return Err(format!(
                        "{name} is of a character with another skeleton. Open its graph first."
                    ));
                }
                debugger.replace(Source::File(name), recording);
                (self.transport.playing, self.clip) = (false, None);
            }
            DebugControl::Attach(game) => {
                debugger.replace(Source::Game(game), Recording::default());
                (self.transport.playing, self.clip) = (true, None);
            }
            DebugControl::Close => debugger.replace(Source::Preview, Recording::default()),
            DebugControl::Watch(character) => {
                debugger.game_mut().into_iter().for_each(|game| game.watch(character.clone()));
                debugger.forget();
                self.transport.playing = true;
            }
            DebugControl::Release(parameter) => {
                debugger.game_mut().into_iter().for_each(|game| game.release(&parameter))
            }
            DebugControl::PushEdits(pushes) => {
                debugger.game_mut().into_iter().for_each(|game| game.pushes_edits = pushes);
                return if pushes { self.push(project, build) } else { Ok(()) };
            }
            DebugControl::Push => return self.push(project, build),
        }
        Ok(())
    }

    /// Sends the watched character the graph as it stands, in the dataset that it plays.
    pub(super) fn push(&self, project: &Project, build: &Build) -> Result<(), String> {
        let game = self.debugger.game().filter(|game| game.is_open()).ok_or("Attach to a game first.")?;
        let played = self
            .debugger
            .recording()
            .graphs()
            .next_back()
            .ok_or("Watch one of the game's characters first.")?;
        let dataset = project.dataset(played.dataset()).map_err(|_| {
            format!("The character plays the dataset {}, which this graph lacks.", played.dataset())
        })?;
        game.push(build.export(&dataset).ok_or("The graph has errors. Fix them, then push it.")?);
        Ok(())
    }
}
