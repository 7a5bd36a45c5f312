//! A snapshot together with the graphs that it is of.

use std::sync::Arc;

use crate::{Graph, GraphSlot, Id, Instance, SnapshotError};

/// All that is needed to make an instance again.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// The character's graph, and after each graph what is in its graph slots, depth first.
    pub(super) lineup: Vec<Option<Arc<Graph>>>,
    pub(super) snapshot: Vec<u8>,
}

impl Checkpoint {
    pub fn of(instance: &Instance) -> Self {
        fn list(instance: Option<&Instance>, lineup: &mut Vec<Option<Arc<Graph>>>) {
            lineup.push(instance.map(|instance| instance.graph.clone()));
            let slots = instance.into_iter().flat_map(|instance| &instance.character.guests);
            slots.for_each(|guest| list(guest.as_deref(), lineup));
        }
        let mut checkpoint = Self { lineup: Vec::new(), snapshot: Vec::new() };
        list(Some(instance), &mut checkpoint.lineup);
        while let Err(SnapshotError::NoRoom(bytes)) = instance.save(&mut checkpoint.snapshot) {
            checkpoint.snapshot.resize(bytes, 0);
        }
        checkpoint
    }

    /// The character's own graph.
    pub fn graph(&self) -> &Arc<Graph> {
        self.graphs().next().expect("a checkpoint is made from an instance, or checked by making one")
    }

    pub fn graphs(&self) -> impl Iterator<Item = &Arc<Graph>> {
        self.lineup.iter().flatten()
    }

    /// The memory that it takes, without its graphs.
    pub fn bytes(&self) -> usize {
        self.snapshot.len() + size_of::<Self>()
    }

    /// `None` if a guest does not fit its host, which only reloading the guest by itself can bring about.
    pub fn instance(&self) -> Option<Instance> {
        self.restored().ok()
    }

    pub(super) fn restored(&self) -> Result<Instance, SnapshotError> {
        let mut lineup = self.lineup.iter();
        let graph = lineup.next().and_then(Option::as_ref).ok_or(SnapshotError::OtherGraph)?;
        let mut instance = build(graph, &mut lineup, 0).ok_or(SnapshotError::OtherGuests)?;
        instance.restore(&self.snapshot)?;
        Ok(instance)
    }
}

fn build<'a>(
    graph: &Arc<Graph>,
    lineup: &mut impl Iterator<Item = &'a Option<Arc<Graph>>>,
    depth: u8,
) -> Option<Instance> {
    let mut instance = (depth <= crate::tasks::GuestPath::MAX_DEPTH).then(|| Instance::new(graph.clone()))?;
    for name in &graph.plan.graph_slots {
        if let Some(guest) = lineup.next()? {
            instance.plug(GraphSlot(Id::new(name)), build(guest, lineup, depth + 1)?).ok()?;
        }
    }
    Some(instance)
}
