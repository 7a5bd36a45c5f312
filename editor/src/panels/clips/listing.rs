//! The browser's rows: the clips that pass its search and its filters, in groups and in order.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use limber_document::markup::Additive;

use super::catalogue::{Catalogue, Entry, Fact, Group};
use crate::widgets;

/// Below these a clip counts as standing, in metres a second, and as going straight, in degrees.
const SLOWEST: f32 = 0.05;
const STRAIGHTEST: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Filter {
    Looping,
    Once,
    Travelling,
    InPlace,
    Turning,
    Used,
    Unused,
    WithMarkers,
    WithoutMarkers,
    WithEvents,
    Additive,
    Made,
}

impl Filter {
    pub const ALL: [(Self, &str); 12] = [
        (Self::Looping, "Looping"),
        (Self::Once, "Playing once"),
        (Self::Travelling, "Travelling"),
        (Self::InPlace, "In place"),
        (Self::Turning, "Turning"),
        (Self::Used, "Used"),
        (Self::Unused, "Unused"),
        (Self::WithMarkers, "With sync markers"),
        (Self::WithoutMarkers, "Without sync markers"),
        (Self::WithEvents, "With events"),
        (Self::Additive, "Additive clips"),
        (Self::Made, "Cut or mirrored"),
    ];

    /// A clip does not pass until what is asked of it has been measured.
    fn passes(self, entry: &Entry) -> bool {
        let motion = entry.facts.motion.flatten();
        match self {
            Self::Looping => entry.facts.loops == Some(true),
            Self::Once => entry.facts.loops == Some(false),
            Self::Travelling => motion.is_some_and(|motion| motion.speed >= SLOWEST),
            Self::InPlace => motion.is_some_and(|motion| motion.speed < SLOWEST),
            Self::Turning => motion.is_some_and(|motion| motion.turn.abs() >= STRAIGHTEST),
            Self::Used => entry.uses > 0,
            Self::Unused => entry.uses == 0,
            Self::WithMarkers => entry.has_markers,
            Self::WithoutMarkers => !entry.has_markers,
            Self::WithEvents => entry.has_events,
            Self::Additive => entry.settings.additive != Additive::No,
            Self::Made => entry.is_made,
        }
    }

    fn column(self) -> Option<Column> {
        match self {
            Self::Looping | Self::Once => Some(Column::Loop),
            Self::Travelling | Self::InPlace | Self::Turning => Some(Column::Speed),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    Name,
    Length,
    Loop,
    Speed,
    Turn,
    Uses,
    Size,
    Error,
}

impl Column {
    pub fn number(self, entry: &Entry) -> Option<f32> {
        match self {
            Self::Name => None,
            Self::Length => entry.length,
            Self::Loop => entry.facts.loops.map(f32::from),
            Self::Speed => Some(entry.facts.motion??.speed),
            Self::Turn => Some(entry.facts.motion??.turn),
            Self::Uses => Some(entry.uses as f32),
            Self::Size => Some(entry.facts.cost??.bytes as f32),
            Self::Error => Some(entry.facts.cost??.error),
        }
    }

    /// What has to be measured for it.
    pub fn fact(self) -> Option<Fact> {
        match self {
            Self::Name | Self::Length | Self::Uses => None,
            Self::Loop => Some(Fact::Loops),
            Self::Speed | Self::Turn => Some(Fact::Motion),
            Self::Size | Self::Error => Some(Fact::Cost),
        }
    }
}

/// What the user has asked to see.
#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub search: String,
    pub filters: BTreeSet<Filter>,
    /// With whether it descends. Without one, the clips stand as their files have them.
    pub order: Option<(Column, bool)>,
    pub is_ungrouped: bool,
    pub folded: BTreeSet<Group>,
}

impl Query {
    /// The slowest fact that it takes of every clip to answer.
    pub fn needs(&self) -> Option<Fact> {
        let columns =
            self.filters.iter().filter_map(|filter| filter.column()).chain(self.order.map(|order| order.0));
        columns.filter_map(Column::fact).max()
    }

    fn is_folded(&self, group: &Group) -> bool {
        self.folded.contains(group) && self.search.trim().is_empty()
    }

    /// Opens a group, and the folder that it is in.
    pub fn unfold(&mut self, group: &Group) {
        self.folded.retain(|folded| folded != group && Some(folded) != folder_of(group).as_ref());
    }
}

/// The folder's group that a file's lies in.
fn folder_of(group: &Group) -> Option<Group> {
    match group {
        Group::Added { folder, file: Some(_) } if !folder.is_empty() => {
            Some(Group::Added { folder: folder.clone(), file: None })
        }
        _ => None,
    }
}

pub enum Row {
    /// Its members are a range of [`Listing::clips`].
    Heading { group: Group, depth: u8, is_folded: bool, members: Range<usize> },
    /// `place` is its index among the listed clips.
    Clip { entry: usize, depth: u8, place: usize },
}

#[derive(Default)]
pub struct Listing {
    pub rows: Vec<Row>,
    /// The entries that pass, in order, also those in folded groups.
    pub clips: Vec<usize>,
}

impl Listing {
    pub fn new(catalogue: &Catalogue, query: &Query) -> Self {
        let (entries, has_headings) = (&catalogue.entries, !query.is_ungrouped && catalogue.groups.len() > 2);
        let paths: Vec<String> = catalogue.groups.iter().map(path_of).collect();
        let is_found = |entry: &Entry| {
            query.search.is_empty()
                || widgets::matches(&query.search, &format!("{} {}", entry.name, paths[entry.group]))
        };
        let mut groups: BTreeMap<&Group, Vec<usize>> = BTreeMap::new();
        for (index, entry) in entries.iter().enumerate() {
            if query.filters.iter().all(|filter| filter.passes(entry)) && is_found(entry) {
                let group = if has_headings { &catalogue.groups[entry.group] } else { &Group::Model };
                groups.entry(group).or_default().push(index);
            }
        }

        let mut listing = Self::default();
        // The row of the latest heading at the top level.
        let mut top = None;
        for (group, mut members) in groups {
            sort(&mut members, entries, query.order);
            let (first, folder) = (listing.clips.len(), folder_of(group));
            let span = first..first + members.len();
            let heading = |group: &Group, depth| Row::Heading {
                group: group.clone(),
                depth,
                is_folded: query.is_folded(group),
                members: span.clone(),
            };
            let outer = folder.as_ref().unwrap_or(group);
            match top.map(|top| &mut listing.rows[top]) {
                _ if !has_headings => {}
                Some(Row::Heading { group, members, .. }) if group == outer => members.end = span.end,
                _ => {
                    top = Some(listing.rows.len());
                    listing.rows.push(heading(outer, 0));
                }
            }
            let is_hidden = |group: &Group| has_headings && query.is_folded(group);
            if folder.is_some() && !is_hidden(outer) {
                listing.rows.push(heading(group, 1));
            }
            if !is_hidden(outer) && !is_hidden(group) {
                let depth = u8::from(has_headings) + u8::from(folder.is_some());
                let places = members.iter().zip(listing.clips.len()..);
                listing.rows.extend(places.map(|(&entry, place)| Row::Clip { entry, depth, place }));
            }
            listing.clips.extend(members);
        }
        listing
    }

    pub fn row_of(&self, catalogue: &Catalogue, clip: &str) -> Option<usize> {
        self.rows
            .iter()
            .position(|row| matches!(row, Row::Clip { entry, .. } if catalogue.entries[*entry].name == clip))
    }
}

fn path_of(group: &Group) -> String {
    match group {
        Group::Added { folder, file } => format!("{folder}/{}", file.as_deref().unwrap_or_default()),
        Group::Lost | Group::Model => String::new(),
    }
}

/// What has not been measured comes last either way.
fn sort(members: &mut [usize], entries: &[Entry], order: Option<(Column, bool)>) {
    match order {
        None => {}
        Some((Column::Name, descends)) => {
            members.sort_by_cached_key(|&entry| entries[entry].name.to_lowercase());
            if descends {
                members.reverse();
            }
        }
        Some((column, descends)) => {
            let sign = if descends { -1.0 } else { 1.0 };
            let rank =
                |entry: usize| column.number(&entries[entry]).map_or(f32::INFINITY, |number| sign * number);
            members.sort_by(|&a, &b| rank(a).total_cmp(&rank(b)));
        }
    }
}
