//! The nodes' cells, which version 1 listed kind by kind, and version 2 lists by their owners.

use std::collections::BTreeMap;

use crate::v1::export::{Cell, Words};
use crate::v1::{Layout, Reader};

const GRAPH: u8 = 0;
const STATE: u8 = 1;
const POSE: u8 = 2;
const VALUE: u8 = 3;

/// How many words a result has, by the tag of its type.
const RESULT_WORDS: [usize; 7] = [1, 1, 1, 2, 3, 8, 1];

pub(super) struct Cells<'a> {
    layout: &'a Layout,
    /// By the kind of owner, its index, and the part's number.
    parts: BTreeMap<(u8, u32, u8), Vec<u8>>,
    /// Each value node with the update that computed it, and the result.
    results: Vec<(Words, u32, &'a [u8])>,
}

impl<'a> Cells<'a> {
    pub fn read(from: &mut Reader<'a>, layout: &'a Layout) -> Option<Self> {
        let mut cells = Self { layout, parts: BTreeMap::new(), results: Vec::new() };
        cells.read_words(from)?;
        for (node, _) in cells.nodes(|cell| cell == Cell::Clip) {
            let (time, marks) = (from.bytes(8)?, from.u32()?);
            let (run, spent) = (marks >> 1, marks as u8 & 1);
            cells.add(node, 0, &[time, &run.to_le_bytes(), &[spent]].concat());
        }
        cells.copy(|cell| cell == Cell::Speed, || from.bytes(4))?;
        cells.copy(|cell| cell == Cell::Layers, || from.bytes(4))?;
        cells.copy(|cell| cell == Cell::Driven, || from.option(4, 0))?;
        for state in 0..layout.states as u32 {
            cells.parts.insert((STATE, state, 0), from.bytes(43)?.into());
        }
        cells.copy(|cell| matches!(cell, Cell::Ik { .. }), || from.option(4, 0))?;
        for (node, cell) in cells.nodes(|_| true) {
            if let Cell::Ik { feet: feet @ 1.. } = cell {
                cells.add(node, 1, from.bytes(feet * 16)?);
            }
        }
        // A gate's level is now a part of its own.
        for (node, _) in cells.nodes(|cell| cell == Cell::Warp) {
            cells.add(node, 0, from.option(4, 0)?);
            cells.add(node, 1, from.bytes(16 + 1 + 16 + 16)?);
        }
        for (node, _) in cells.nodes(|cell| matches!(cell, Cell::Ragdoll { .. })) {
            cells.add(node, 0, from.option(4, 0)?);
            cells.add(node, 1, from.bytes(4 + 1 + 12 + 1)?);
        }
        for (node, _) in cells.nodes(|cell| matches!(cell, Cell::Matrix { .. })) {
            let (hold, _place_of_counts, flags) = (from.bytes(8)?, from.u32()?, from.bytes(3)?);
            cells.add(node, 2, &[hold, flags].concat());
        }
        for (node, cell) in cells.nodes(|_| true) {
            if let Cell::Matrix { behaviours, .. } = cell {
                cells.add(node, 3, from.bytes(behaviours * behaviours * 4)?);
            }
        }
        for (node, cell) in cells.nodes(|_| true) {
            match cell {
                Cell::Blend => cells.add(node, 0, from.bytes(24)?),
                Cell::Selector | Cell::Random => cells.add(node, 0, from.option(4, 0)?),
                Cell::Machine { states } | Cell::Matrix { states, .. } => {
                    cells.read_machine(from, node, states)?
                }
                _ => {}
            }
        }
        Some(cells)
    }

    fn nodes(&self, wanted: fn(Cell) -> bool) -> impl Iterator<Item = (u32, Cell)> + use<'a> {
        (0..).zip(self.layout.poses.iter().copied()).filter(move |&(_, cell)| wanted(cell))
    }

    fn add(&mut self, node: u32, part: u8, bytes: &[u8]) {
        self.parts.insert((POSE, node, part), bytes.into());
    }

    /// For the cells that are their nodes' first parts as they stand.
    fn copy(&mut self, wanted: fn(Cell) -> bool, mut read: impl FnMut() -> Option<&'a [u8]>) -> Option<()> {
        for (node, _) in self.nodes(wanted) {
            self.add(node, 0, read()?);
        }
        Some(())
    }

    fn read_words(&mut self, from: &mut Reader<'a>) -> Option<()> {
        for &words in &self.layout.values {
            let update = from.u32()?;
            self.results.push((words, update, from.bytes(4 * RESULT_WORDS[usize::from(words.kind)])?));
            if words.memory > 0 {
                // Each memory begins with a flag, which took a whole word.
                let flag = u8::from(from.u32()? != 0);
                let memory = [&[flag], from.bytes(4 * (words.memory - 1))?].concat();
                self.parts.insert((VALUE, words.node, 0), memory);
            }
        }
        Some(())
    }

    fn read_machine(&mut self, from: &mut Reader<'a>, node: u32, states: usize) -> Option<()> {
        let depth = from.u32().filter(|&depth| depth as usize <= states)?;
        self.add(node, 0, &[&depth.to_le_bytes(), from.option(4, 0)?].concat());
        let mut stack = from.bytes(4 * depth as usize)?.to_vec();
        stack.resize(4 * states, 0);
        self.add(node, 1, &stack);
        Some(())
    }

    /// The graph's random stream, and then those of the nodes.
    pub fn read_streams(&mut self, from: &mut Reader<'a>) -> Option<()> {
        let mut stream = || {
            let words: [u64; 4];
            (words, from.0) = postcard::take_from_bytes(from.0).ok()?;
            Some([words.map(u64::to_le_bytes).as_flattened(), from.option(2, 0)?].concat())
        };
        self.parts.insert((GRAPH, 0, 0), stream()?);
        for (node, cell) in self.nodes(|_| true) {
            match cell {
                Cell::Random => self.add(node, 1, &stream()?),
                Cell::Matrix { .. } => self.add(node, 4, &stream()?),
                _ => {}
            }
        }
        Some(())
    }

    /// Where each ragdoll's bodies were last read.
    pub fn read_bodies(&mut self, from: &mut Reader<'a>) -> Option<()> {
        for (node, cell) in self.nodes(|_| true) {
            let Cell::Ragdoll { bodies } = cell else { continue };
            let run = from.option(8, 0)?;
            self.add(node, 2, run);
            if run.len() > 1 {
                self.add(node, 3, from.bytes(bodies * 28)?);
            }
        }
        Some(())
    }

    pub fn node_states(&self) -> Vec<u8> {
        let mut to = Vec::new();
        for (&(owner, index, part), bytes) in &self.parts {
            to.push(owner);
            to.extend(index.to_le_bytes());
            to.push(part);
            to.extend(bytes);
        }
        to
    }

    /// The results that this update computed.
    pub fn values(&self, update: u32) -> Vec<u8> {
        let mut current: Vec<_> = self.results.iter().filter(|result| result.1 == update).collect();
        current.sort_by_key(|result| result.0.node);
        let mut to = Vec::new();
        for &(words, _, result) in current {
            to.extend(words.node.to_le_bytes());
            to.push(words.kind);
            let first = u32::from_le_bytes([result[0], result[1], result[2], result[3]]);
            match (words.kind, first) {
                (0, on) => to.push((on != 0).into()),
                // A target's first word is its frame, or 3 more than its joint.
                (5, 0) => to.push(0),
                (5, 1 | 2) => to.extend([&[first as u8], &result[4..]].concat()),
                (5, _) => to.extend([&[3], &((first - 3) as u16).to_le_bytes()[..], &result[4..]].concat()),
                _ => to.extend(result),
            }
        }
        to
    }
}
