//! Which joints are which parts of a body, going by their names and the hierarchy.

use limber_pose::Skeleton;

use crate::Side;
use crate::anatomy::rig;
use crate::anatomy::sides::split_side;

/// Words for joints that drive a body or help its skin, and are no part of it.
const HELPERS: [&str; 15] = [
    "ik", "fk", "control", "ctrl", "mch", "org", "pole", "target", "roll", "twist", "end", "nub", "top",
    "slot", "socket",
];
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["middle"], &["ring"], &["pinky", "little"]];
const PALM: [&str; 3] = ["inhand", "metacarpal", "palm"];

pub(crate) struct Body {
    /// The joint on the ground that carries the hips.
    pub root: Option<usize>,
    pub hips: usize,
    /// From above the hips to where the arms branch off.
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub head: Option<usize>,
    /// The left, then the right.
    pub sides: [Limbs; 2],
}

pub(crate) struct Limbs {
    pub collar: Option<usize>,
    /// Upper arm, forearm and hand.
    pub arm: Option<[usize; 3]>,
    /// From the thumb, each from its base.
    pub fingers: [Vec<usize>; 5],
    /// Thigh, shin and foot.
    pub leg: [usize; 3],
    pub toe: Option<usize>,
}

struct Name {
    side: Option<Side>,
    /// The other words, joined.
    part: String,
    is_helper: bool,
}

struct Named<'a> {
    skeleton: &'a Skeleton,
    names: Vec<Name>,
}

impl Body {
    /// `None` for a skeleton without two legs.
    pub fn of(skeleton: &Skeleton) -> Option<Self> {
        let named = Named::new(skeleton);
        let sides = [named.limbs(Side::Left)?, named.limbs(Side::Right)?];
        let head = named.first(None, &["head"]);
        let arms = sides.iter().filter_map(|side| Some(side.arm?[0]));
        let tops = sides.iter().map(|side| side.leg[0]).chain(arms.clone()).chain(head);
        let fork = rig::common_ancestor(skeleton, tops)?;
        let chest = rig::common_ancestor(skeleton, arms).or_else(|| skeleton.parent(head?)).unwrap_or(fork);
        // In a 3ds Max biped the legs hang from the spine, and the arms from the neck.
        let step_up =
            |joint: usize, part| skeleton.parent(joint).filter(|_| named.is(joint, &[part])).unwrap_or(joint);
        let hips =
            Some(step_up(fork, "spine")).filter(|&it| named.is(it, &["pelvis", "hips"])).unwrap_or(fork);
        let chest = step_up(chest, "neck");
        let rest = rig::rest_positions(skeleton);
        let [thigh, _, foot] = sides[0].leg.map(|joint| rest[joint]);
        let is_far_down = |&joint: &usize| rest[joint].distance(rest[hips]) > thigh.distance(foot) / 2.0;

        let between = |upper: usize, lowest: Option<usize>| {
            let mut chain: Vec<usize> = std::iter::successors(lowest, |&joint| skeleton.parent(joint))
                .take_while(|&joint| joint > upper)
                .filter(|&joint| !named.names[joint].is_helper)
                .collect();
            chain.reverse();
            chain
        };
        Some(Self {
            root: rig::ancestors(skeleton, hips).find(is_far_down),
            hips,
            spine: between(hips, Some(chest)),
            neck: between(chest, head.and_then(|head| skeleton.parent(head))),
            head,
            sides,
        })
    }

    /// Each of this body's joints that has a counterpart in `other`, with that.
    pub fn pairs(&self, other: &Self) -> Vec<(usize, usize)> {
        let mut pairs = vec![(self.hips, other.hips)];
        pairs.extend([self.root.zip(other.root), self.head.zip(other.head)].into_iter().flatten());
        pairs.extend(spread(&self.spine, &other.spine).chain(spread(&self.neck, &other.neck)));
        for (ours, theirs) in self.sides.iter().zip(&other.sides) {
            pairs.extend([ours.collar.zip(theirs.collar), ours.toe.zip(theirs.toe)].into_iter().flatten());
            pairs.extend(ours.leg.into_iter().zip(theirs.leg));
            pairs.extend(ours.arm.into_iter().flatten().zip(theirs.arm.into_iter().flatten()));
            for (ours, theirs) in ours.fingers.iter().zip(&theirs.fingers) {
                pairs.extend(ours.iter().copied().zip(theirs.iter().copied()));
            }
        }
        pairs
    }
}

/// Pairs two chains evenly, the last with the last.
fn spread(one: &[usize], other: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let count = one.len().min(other.len());
    let pick = move |chain: &[usize], step: usize| chain[step * chain.len() / count - 1];
    (1..=count).map(move |step| (pick(one, step), pick(other, step)))
}

impl<'a> Named<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let name = |name: &String| {
            let (side, words) = split_side(name.rsplit([':', '|']).next().unwrap_or(name));
            let is_helper = words.iter().any(|word| HELPERS.contains(&word.as_str()));
            Name { side, part: words.concat(), is_helper }
        };
        Self { skeleton, names: skeleton.names().iter().map(name).collect() }
    }

    fn is(&self, joint: usize, parts: &[&str]) -> bool {
        let name = &self.names[joint];
        !name.is_helper && parts.iter().any(|part| name.part.contains(part))
    }

    /// The topmost joint on a side with one of these in its name, the earlier of them if there is a choice.
    fn first(&self, side: Option<Side>, parts: &[&str]) -> Option<usize> {
        let on_side = || (0..self.names.len()).filter(|&joint| self.names[joint].side == side);
        parts.iter().find_map(|part| on_side().find(|&joint| self.is(joint, &[part])))
    }

    /// The nearest bone above a joint on its side, past helpers.
    fn bone_above(&self, joint: usize) -> Option<usize> {
        let mut above = rig::ancestors(self.skeleton, joint);
        let bone = above.find(|&above| !self.names[above].is_helper && !self.is(above, &["wrist"]))?;
        (self.names[bone].side == self.names[joint].side).then_some(bone)
    }

    /// Names such as `LeftLeg` and `LeftShoulder` mean different bones in different rigs, so only the plain
    /// ones are trusted, and otherwise the hierarchy decides.
    fn limb(&self, side: Side, upper: &[&str], lower: &[&str], end: &[&str]) -> Option<[usize; 3]> {
        let end = self.first(Some(side), end)?;
        let lower = self.first(Some(side), lower).or_else(|| self.bone_above(end))?;
        let upper = self.first(Some(side), upper).or_else(|| self.bone_above(lower))?;
        (upper != lower && lower != end && upper != end).then_some([upper, lower, end])
    }

    fn limbs(&self, side: Side) -> Option<Limbs> {
        let leg = self.limb(
            side,
            &["thigh", "upperleg", "upleg"],
            &["shin", "calf", "lowerleg"],
            &["foot", "ankle"],
        )?;
        let arm = self.limb(side, &["upperarm"], &["forearm", "lowerarm"], &["hand", "wrist", "palm"]);
        let finger = |parts: &[&str]| {
            let is_finger = |&joint: &usize| {
                self.names[joint].side == Some(side)
                    && self.is(joint, parts)
                    && !self.is(joint, &["toe", "foot"])
            };
            // A thumb's first bone lies in the palm, whatever it is called.
            let is_beyond_palm = |&joint: &usize| parts == FINGERS[0] || !self.is(joint, &PALM);
            (0..self.names.len()).filter(is_finger).filter(is_beyond_palm).take(3).collect()
        };
        Some(Limbs {
            collar: arm.and_then(|arm| self.bone_above(arm[0])),
            arm,
            fingers: FINGERS.map(finger),
            leg,
            toe: (leg[2]..self.names.len()).find(|&toe| {
                self.skeleton.parent(toe) == Some(leg[2]) && self.is(toe, &["ball", "toe", "foot"])
            }),
        })
    }
}
