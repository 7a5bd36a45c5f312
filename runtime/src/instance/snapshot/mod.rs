//! Saving an instance to bytes, and putting it back. `limber_format::snapshot` says what each section holds.
//!
//! Nothing here names a kind of node: their state is saved through the parts that they asked for.

mod character;
mod load;
mod nodes;
mod recipe;

use limber_format::snapshot::{self, Content, Refusal};
use limber_format::{Error, Id, Identity, Plain, Section, Sections, SliceSink};

use self::load::Load;
use crate::error::SnapshotError;
use crate::graph::Instance;

/// More than the headers of a character's sections and their fields of fixed size take together.
const FIXED_BYTES: usize = 256;

fn snapshot_error(error: Error) -> SnapshotError {
    match error {
        Error::Newer(version) => SnapshotError::Newer(version),
        Error::Unsupported(_) => SnapshotError::Unsupported,
        _ => SnapshotError::Damaged,
    }
}

impl Instance {
    /// A size of buffer that holds any snapshot of this instance, until its graph or its guests change.
    /// Most snapshots are several times smaller.
    pub fn snapshot_size(&self) -> usize {
        let guests: usize = self.character.guests().map(Self::snapshot_size).sum();
        let own = character::most_bytes(self)
            + nodes::most_bytes(&self.graph.plan)
            + recipe::most_bytes(&self.frame.tasks);
        FIXED_BYTES + self.character.guests.len() + own + guests
    }

    /// Writes the whole state to the start of `buffer`, and returns how many bytes that took. It does not allocate.
    ///
    /// That is the parameters, states, clocks, frozen and supplied poses, random generators, plugged-in graphs,
    /// and the last update's events, root motion and tasks. Equal states give equal bytes.
    ///
    /// A ragdoll's bodies are in the game's physics world, and are not saved: only where they were last read.
    pub fn save(&self, buffer: &mut [u8]) -> Result<usize, SnapshotError> {
        let written = snapshot::write(buffer, |to| {
            Section::Lineup.write(to, |to| self.write_lineup(to));
            self.write_state(to);
        });
        written.map_err(SnapshotError::NoRoom)
    }

    /// Goes back to a snapshot from [`save`](Self::save), of this instance or of any other that plays the same
    /// export with the same graphs plugged in. Bytes after the snapshot are ignored. It does not allocate,
    /// unless the snapshot is from an earlier version of Limber.
    ///
    /// The same inputs then give the same bits as they did before. Ragdoll bodies stay where the physics world
    /// has them, so roll that back too, or call [`remove_ragdolls`](Self::remove_ragdolls) to have them made anew.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), SnapshotError> {
        let content = Content::open(snapshot, || self.exports()).map_err(|refusal| match refusal {
            Refusal::Unreadable(error) => snapshot_error(error),
            Refusal::OtherGraph => SnapshotError::OtherGraph,
            Refusal::OtherGuests => SnapshotError::OtherGuests,
        })?;
        let mut sections = content.sections().map_err(snapshot_error)?;
        let mut lineup = sections.take(Section::Lineup).ok_or(SnapshotError::Damaged)?;
        if Id::read(&mut { lineup }) != Some(self.graph.identity.export) {
            return Err(SnapshotError::OtherGraph);
        }
        self.read_lineup(&mut lineup).ok_or(SnapshotError::OtherGuests)?;
        // The first pass only checks, so that a refusal leaves the instance whole.
        for load in [Load::CHECK, Load::APPLY] {
            let from = &mut { sections };
            self.read_state(from, load).filter(|()| from.is_empty()).ok_or(SnapshotError::Damaged)?;
        }
        self.character.jump();
        Ok(())
    }

    /// Those that this instance and its guests play.
    fn exports(&self) -> Vec<&Identity> {
        [&self.graph.identity].into_iter().chain(self.character.guests().flat_map(Self::exports)).collect()
    }

    fn write_lineup(&self, to: &mut SliceSink<'_>) {
        self.graph.identity.export.write(to);
        for guest in &self.character.guests {
            guest.is_some().write(to);
            if let Some(guest) = guest {
                guest.write_lineup(to);
            }
        }
    }

    fn read_lineup(&self, from: &mut &[u8]) -> Option<()> {
        (Id::read(from)? == self.graph.identity.export).then_some(())?;
        self.character.guests.iter().try_for_each(|guest| match (guest, bool::read(from)?) {
            (Some(guest), true) => guest.read_lineup(from),
            (None, false) => Some(()),
            _ => None,
        })
    }

    fn write_state(&self, to: &mut SliceSink<'_>) {
        let (plan, own) = (&self.graph.plan, &self.character);
        Section::Clock.write(to, |to| character::save_clock(own, to));
        Section::Parameters.write(to, |to| character::save_parameters(plan, own, to));
        Section::NodeStates.write(to, |to| nodes::save_states(plan, &own.block, to));
        Section::Values.write(to, |to| nodes::save_values(plan, own, to));
        Section::FrozenPoses.write(to, |to| character::save_frozen_poses(&own.frozen, to));
        Section::Curves.write(to, |to| character::save_curves(&own.curves, to));
        Section::GamePoses.write(to, |to| character::save_game_poses(own, to));
        Section::Results.write(to, |to| character::save_results(own, &self.frame, to));
        Section::Recipe.write(to, |to| recipe::save(&self.frame.tasks, to));
        own.guests().for_each(|guest| guest.write_state(to));
    }

    fn read_state(&mut self, from: &mut Sections<'_>, load: Load) -> Option<()> {
        let (plan, own, frame) = (&self.graph.plan, &mut self.character, &mut self.frame);
        let joints = self.graph.skeleton().len();
        let update = from.read(Section::Clock, |from| character::load_clock(own, from, load))?;
        from.read(Section::Parameters, |from| character::load_parameters(plan, own, from, load))?;
        // A node checks its state where it lies, so the first pass builds the whole block and the second takes it.
        if load.applies {
            from.take(Section::NodeStates)?;
            from.take(Section::Values)?;
            own.block.take(&mut frame.spare);
        } else {
            from.read(Section::NodeStates, |from| nodes::load_states(plan, &mut frame.spare, from))?;
            from.read(Section::Values, |from| nodes::load_values(plan, &mut frame.spare, update, from))?;
        }
        from.read(Section::FrozenPoses, |from| {
            character::load_frozen_poses(&mut own.frozen, joints, from, load)
        })?;
        from.read(Section::Curves, |from| character::load_curves(&mut own.curves, from, load))?;
        from.read(Section::GamePoses, |from| character::load_game_poses(own, from, load))?;
        from.read(Section::Results, |from| character::load_results(own, frame, from, load))?;
        from.read(Section::Recipe, |from| recipe::load(&mut frame.tasks, from, load))?;
        own.guests_mut().try_for_each(|guest| guest.read_state(from, load))
    }
}
