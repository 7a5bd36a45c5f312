//! The features of many frames, at ten bits a number, in trees of bounding boxes.
//!
//! Frames that are alike share a leaf, whichever takes they are from. A leaf has eight frames and a branch eight
//! boxes, so one pass of the SIMD lanes measures all of either. A tree's shape follows from its number of frames.

use super::features::{DIMENSIONS, Feature, Features, PerFeature};
use crate::block::{LANES, Row};
use crate::error::{PoseDataError, in_range, require};

pub(super) const BITS: usize = 10;
pub(super) const LARGEST_CODE: u32 = (1 << BITS) - 1;
/// A word holds three numbers.
pub(super) const WORDS: usize = DIMENSIONS / 3;
/// A feature that varies by less than this counts as varying by so much, or its noise would decide.
const LEAST_SPREAD: f32 = 1e-3;

/// One frame's numbers, each in steps above its lowest.
pub(super) type Codes = [u16; DIMENSIONS];

/// The codes of eight frames, or of one corner of eight boxes. Its rows hold bits, and not floats.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packed(pub [Row; WORDS]);

impl Packed {
    fn set(&mut self, lane: usize, codes: &Codes) {
        for (row, word) in self.0.iter_mut().zip(words(codes)) {
            row.0[lane] = f32::from_bits(word);
        }
    }

    fn get(&self, lane: usize) -> Codes {
        codes(self.0.each_ref().map(|row| row.0[lane].to_bits()))
    }
}

fn words(codes: &Codes) -> [u32; WORDS] {
    std::array::from_fn(|word| (0..3).map(|at| u32::from(codes[3 * word + at]) << (BITS * at)).sum())
}

fn codes(words: [u32; WORDS]) -> Codes {
    std::array::from_fn(|at| (words[at / 3] >> (BITS * (at % 3)) & LARGEST_CODE) as u16)
}

/// The lowest and the highest corners of eight boxes.
pub(super) type Branch = [Packed; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    /// In the order of the leaves' lanes.
    pub frames: Vec<u32>,
    pub leaves: Vec<Packed>,
    /// From the branches over the leaves, to the one at the top.
    pub levels: Vec<Vec<Branch>>,
}

impl Tree {
    fn new(frames: Vec<u32>, codes_of: impl Fn(u32) -> Codes) -> Self {
        let mut leaves = vec![Packed::default(); frames.len().div_ceil(LANES)];
        let mut boxes = vec![NO_BOX; leaves.len()];
        for (place, &frame) in frames.iter().enumerate() {
            let codes = codes_of(frame);
            leaves[place / LANES].set(place % LANES, &codes);
            boxes[place / LANES] = around(boxes[place / LANES], &[codes; 2]);
        }
        let mut levels = Vec::new();
        while boxes.len() > 1 {
            let branch = |boxes: &[[Codes; 2]]| {
                let mut branch = Branch::default();
                for (lane, [low, high]) in boxes.iter().enumerate() {
                    branch[0].set(lane, low);
                    branch[1].set(lane, high);
                }
                branch
            };
            levels.push(boxes.chunks(LANES).map(branch).collect());
            boxes = boxes.chunks(LANES).map(|boxes| boxes.iter().fold(NO_BOX, around)).collect();
        }
        Self { frames, leaves, levels }
    }
}

const NO_BOX: [Codes; 2] = [[u16::MAX; DIMENSIONS], [0; DIMENSIONS]];

fn around([low, high]: [Codes; 2], other: &[Codes; 2]) -> [Codes; 2] {
    [
        std::array::from_fn(|at| low[at].min(other[0][at])),
        std::array::from_fn(|at| high[at].max(other[1][at])),
    ]
}

/// The frames of some takes, in groups that are searched apart. A frame is known by its place in the takes.
#[derive(Clone, Debug)]
pub struct FeatureIndex {
    pub(super) lowest: [f32; DIMENSIONS],
    pub(super) steps: [f32; DIMENSIONS],
    /// The deviation of each feature over all frames, which makes metres and directions comparable.
    pub(super) spreads: PerFeature,
    pub(super) trees: Vec<Tree>,
    /// Each frame's place among those of all the trees.
    places: Vec<u32>,
}

/// A [`FeatureIndex`] as it is stored.
#[derive(Clone, Debug)]
pub struct RawIndex {
    /// What the code 0 stands for in each dimension.
    pub lowest: [f32; DIMENSIONS],
    /// What each further one adds.
    pub steps: [f32; DIMENSIONS],
    /// The deviation of each feature.
    pub spreads: PerFeature,
    /// For each frame, nine little-endian words of three codes, the first in the lowest bits.
    pub codes: Vec<u8>,
    /// The frames of each group, in the order of its tree.
    pub groups: Vec<Vec<u32>>,
}

impl FeatureIndex {
    /// Indexes frames. `groups` must list each once. Searches are quickest with about these `weights`.
    ///
    /// # Errors
    /// If a frame is in no group or in two, or a number is not finite or absurdly large.
    pub fn new(
        frames: &[Features],
        mut groups: Vec<Vec<u32>>,
        weights: PerFeature,
    ) -> Result<Self, PoseDataError> {
        require!(
            groups.iter().flatten().all(|&it| (it as usize) < frames.len()),
            "a group has no such frame"
        );
        let frames: Vec<_> = frames.iter().map(Features::to_array).collect();
        require!(frames.iter().flatten().all(|&it| in_range(it)), "a feature is out of range");
        let column = |at: usize| frames.iter().map(move |frame| frame[at]);
        let lowest = std::array::from_fn(|at| column(at).reduce(f32::min).unwrap_or(0.0));
        let highest: [f32; DIMENSIONS] = std::array::from_fn(|at| column(at).reduce(f32::max).unwrap_or(0.0));
        let steps =
            std::array::from_fn(|at| (highest[at] - lowest[at]).max(LEAST_SPREAD) / LARGEST_CODE as f32);
        let spreads = Feature::ALL.map(|feature| {
            let sum: f64 = feature.dimensions().map(|at| variance(column(at))).sum();
            ((sum / feature.dimensions().len() as f64).sqrt() as f32).max(LEAST_SPREAD)
        });
        let encode = |frame: &[f32; DIMENSIONS]| -> Codes {
            std::array::from_fn(|at| {
                ((frame[at] - lowest[at]) / steps[at]).round().min(LARGEST_CODE as f32) as u16
            })
        };
        let codes: Vec<Codes> = frames.iter().map(encode).collect();

        let scales = scales(&steps, &spreads, weights);
        groups.iter_mut().for_each(|group| arrange(group, &codes, &scales));
        let codes = codes.iter().flat_map(words).flat_map(u32::to_le_bytes).collect();
        Self::try_from(RawIndex { lowest, steps, spreads, codes, groups })
    }

    /// How many frames it has.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The frames of each group.
    pub fn groups(&self) -> impl Iterator<Item = &[u32]> {
        self.trees.iter().map(|tree| &tree.frames[..])
    }

    /// A frame's features, as they are stored.
    ///
    /// # Panics
    /// If there is no such frame.
    pub fn features(&self, frame: u32) -> Features {
        let codes = self.codes(frame);
        Features::from_array(&std::array::from_fn(|at| {
            self.lowest[at] + f32::from(codes[at]) * self.steps[at]
        }))
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let of_tree = |tree: &Tree| {
            let branches: usize = tree.levels.iter().map(|level| size_of_val(&level[..])).sum();
            size_of_val(&tree.frames[..]) + size_of_val(&tree.leaves[..]) + branches
        };
        size_of::<Self>() + size_of_val(&self.places[..]) + self.trees.iter().map(of_tree).sum::<usize>()
    }

    pub(super) fn codes(&self, frame: u32) -> Codes {
        let (mut place, mut tree) = (self.places[frame as usize] as usize, 0);
        while place >= self.trees[tree].frames.len() {
            place -= self.trees[tree].frames.len();
            tree += 1;
        }
        self.trees[tree].leaves[place / LANES].get(place % LANES)
    }
}

/// For each dimension, the root of what one step of difference costs.
pub(super) fn scales(
    steps: &[f32; DIMENSIONS],
    spreads: &PerFeature,
    weights: PerFeature,
) -> [f32; DIMENSIONS] {
    std::array::from_fn(|at| {
        let feature = Feature::of(at) as usize;
        steps[at] / spreads[feature] * weights[feature].max(0.0).sqrt()
    })
}

fn variance(numbers: impl Iterator<Item = f32> + Clone) -> f64 {
    let count = numbers.clone().count().max(1) as f64;
    let mean = numbers.clone().map(f64::from).sum::<f64>() / count;
    numbers.map(|number| f64::from(number) - mean).map(|off| off * off).sum::<f64>() / count
}

/// Orders frames as the leaves of a k-d tree, whose cuts fall between the subtrees of the tree of boxes.
fn arrange(frames: &mut [u32], codes: &[Codes], scales: &[f32; DIMENSIONS]) {
    if frames.len() <= LANES {
        return frames.sort_unstable();
    }
    let (mut sums, mut squares) = ([0u64; DIMENSIONS], [0u64; DIMENSIONS]);
    for &frame in &*frames {
        for (at, code) in codes[frame as usize].map(u64::from).into_iter().enumerate() {
            sums[at] += code;
            squares[at] += code * code;
        }
    }
    let spread = |at: usize| {
        let (sum, scale) = (sums[at] as f64, f64::from(scales[at]));
        (squares[at] as f64 - sum * sum / frames.len() as f64) * scale * scale
    };
    let widest = (0..DIMENSIONS).max_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap_or(0);
    let subtree = LANES.pow((frames.len() - 1).ilog(LANES));
    let cut = frames.len().div_ceil(subtree) / 2 * subtree;
    frames.select_nth_unstable_by_key(cut, |&frame| (codes[frame as usize][widest], frame));
    let (low, high) = frames.split_at_mut(cut);
    arrange(low, codes, scales);
    arrange(high, codes, scales);
}

impl TryFrom<RawIndex> for FeatureIndex {
    type Error = PoseDataError;

    fn try_from(
        RawIndex { lowest, steps, spreads, codes: bytes, groups }: RawIndex,
    ) -> Result<Self, PoseDataError> {
        let is_scale = |&number: &f32| in_range(number) && in_range(number.recip()) && number > 0.0;
        require!(
            lowest.into_iter().all(in_range) && steps.iter().chain(&spreads).all(is_scale),
            "the scale of a feature is out of range"
        );
        let (frames, rest) = bytes.as_chunks::<{ 4 * WORDS }>();
        let listed: usize = groups.iter().map(Vec::len).sum();
        require!(
            rest.is_empty() && listed == frames.len() && listed < u32::MAX as usize,
            "the features and their groups differ in number"
        );
        let mut places = vec![u32::MAX; frames.len()];
        for (&frame, place) in groups.iter().flatten().zip(0..) {
            require!(
                places.get(frame as usize) == Some(&u32::MAX),
                "a frame is in two groups, or is missing"
            );
            places[frame as usize] = place;
        }
        let codes_of = |frame: u32| {
            let words = frames[frame as usize].as_chunks().0;
            codes(std::array::from_fn(|word| u32::from_le_bytes(words[word])))
        };
        let trees = groups.into_iter().map(|group| Tree::new(group, codes_of)).collect();
        Ok(Self { lowest, steps, spreads, trees, places })
    }
}

impl From<&FeatureIndex> for RawIndex {
    fn from(index: &FeatureIndex) -> Self {
        let frames = (0..index.len() as u32).flat_map(|frame| words(&index.codes(frame)));
        Self {
            lowest: index.lowest,
            steps: index.steps,
            spreads: index.spreads,
            codes: frames.flat_map(u32::to_le_bytes).collect(),
            groups: index.groups().map(<[u32]>::to_vec).collect(),
        }
    }
}
