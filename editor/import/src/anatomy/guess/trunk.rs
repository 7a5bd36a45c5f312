//! Finding the hips, the chest and the head, once the limbs are known.

use glam::Vec3;

use super::stance::Stance;
use super::tree::Tree;

/// Joints below this share of the thighs' height are roots on the ground.
const GROUND: f32 = 0.35;

pub(super) struct Trunk<'a> {
    pub tree: &'a Tree,
    pub stance: &'a Stance,
}

impl Trunk<'_> {
    fn limb_tops(&self) -> impl Iterator<Item = usize> {
        self.stance.arms.iter().chain([&self.stance.legs]).flat_map(|pair| pair.path[0])
    }

    fn is_raised(&self, joint: usize) -> bool {
        self.stance.height(self.tree.position(joint))
            > GROUND * self.stance.height(self.stance.legs.middle(0))
    }

    /// `top` and what hangs from it, without the limbs.
    fn without_limbs(&self, top: usize) -> impl Iterator<Item = usize> {
        let mut open = vec![top];
        std::iter::from_fn(move || {
            let joint = open.pop()?;
            open.extend(
                self.tree.showing_children(joint).filter(|&it| self.limb_tops().all(|top| top != it)),
            );
            Some(joint)
        })
    }

    /// Where the limbs' hierarchies meet. If that is on the ground or nowhere, the longest chain that starts near the thighs.
    pub fn hips(&self) -> Option<usize> {
        let (tree, crotch) = (self.tree, self.stance.legs.middle(0));
        let away = |joint: usize| tree.position(joint).distance(crotch);
        let fork = self.limb_tops().try_fold(self.stance.legs.path[0][0], |fork, top| tree.fork(fork, top));
        if let Some(fork) = fork.filter(|&fork| self.is_raised(fork)) {
            // In a 3ds Max biped the legs hang from the spine.
            let is_nearer = |&parent: &usize| away(parent) < 0.5 * away(fork) && tree.skin[parent] > 0.0;
            return Some(tree.parents[fork].filter(is_nearer).unwrap_or(fork));
        }
        let tops = tree.tops.iter().copied().filter(|&top| self.limb_tops().all(|it| it != top));
        let near = tops.flat_map(|top| self.without_limbs(top));
        let near =
            near.filter(|&joint| self.is_raised(joint) && away(joint) < 0.6 * self.stance.legs.length());
        near.max_by(|&a, &b| tree.reach[a].total_cmp(&tree.reach[b]))
    }

    /// The direction from the thighs to the shoulders.
    fn onward(&self) -> Vec3 {
        let back = self.stance.arms.as_ref().map(|arms| arms.middle(0) - self.stance.legs.middle(0));
        back.and_then(Vec3::try_normalize).unwrap_or(self.stance.up)
    }

    /// The chest and the head.
    pub fn upper(&self, hips: usize) -> [Option<usize>; 2] {
        let tree = self.tree;
        let Some(arms) = &self.stance.arms else {
            let head = self.head(hips);
            return [head.and_then(|head| tree.parents[head]).filter(|&it| it != hips), head];
        };
        let short_of_arms = |joint: usize| (arms.middle(0) - tree.position(joint)).dot(self.onward());
        let fork = tree.fork(arms.path[0][0], arms.path[0][1]);
        let chest = fork.filter(|&fork| fork != hips && tree.is_within(fork, hips)).or_else(|| {
            let below = self.without_limbs(hips).filter(|&joint| joint != hips && short_of_arms(joint) > 0.0);
            let away = |joint: usize| tree.position(joint).distance(arms.middle(0));
            below.min_by(|&a, &b| away(a).total_cmp(&away(b)))
        });
        let head = self.head(chest.unwrap_or(hips));
        // In a 3ds Max biped the arms hang from the neck.
        let is_neck = |&joint: &usize| {
            short_of_arms(joint) <= tree.same_spot && head.is_some_and(|it| tree.parents[it] == Some(joint))
        };
        let below_neck = chest.filter(is_neck).and_then(|neck| tree.parents[neck]).filter(|&it| it != hips);
        [below_neck.or(chest), head]
    }

    /// The joint on the way on from the chest beyond which only hair, eyes and the like hang.
    fn head(&self, chest: usize) -> Option<usize> {
        let tree = self.tree;
        if let Some(named) = self.without_limbs(chest).skip(1).find(|&joint| tree.names[joint].is_head) {
            return Some(named);
        }
        let onward = (self.onward() + self.stance.up).normalize_or(self.stance.up);
        let leads_on = |from: usize, to: usize| {
            tree.is_on(from, to)
                || (tree.position(to) - tree.position(from)).normalize_or_zero().dot(onward) > 0.45
        };
        // Eyes, ears and pigtails come in pairs.
        let has_twin = |parent: usize, joint: usize| {
            let offset = |joint: usize| tree.position(joint) - tree.position(parent);
            let image = offset(joint).reflect(self.stance.left());
            let is_twin = |other: usize| offset(other).distance(image) < 0.2 * offset(joint).distance(image);
            tree.showing_children(parent).any(is_twin)
        };
        // A ponytail may start high on the skull, but it hangs, and its joints share its skin evenly.
        let below = |joint: usize| {
            let drop = |child: usize| (tree.position(joint) - tree.position(child)).normalize_or_zero();
            tree.showing_children(joint).next().filter(|&child| drop(child).dot(self.stance.up) > 0.45)
        };
        let starts_strand = |joint: usize| {
            let next = below(joint).filter(|&next| below(next).is_some());
            tree.has_skin && next.is_some_and(|next| tree.skin[joint] < 2.0 * tree.skin[next])
        };
        let heaviest_child = |joint: usize| {
            let children = tree.showing_children(joint).filter(|&it| self.limb_tops().all(|top| top != it));
            let children = children.filter(|&child| !tree.names[child].is_hair);
            let children = children.filter(|&child| leads_on(joint, child) && !has_twin(joint, child));
            // Straight after the chest, there has been no head yet for a strand to hang from.
            let children = children.filter(|&child| joint == chest || !starts_strand(child));
            children.max_by(|&a, &b| tree.branch_skin[a].total_cmp(&tree.branch_skin[b]))
        };
        let least_share = if tree.has_skin { 0.3 } else { 0.4 };
        let next = |&joint: &usize| {
            heaviest_child(joint)
                .filter(|&child| tree.has_skin || tree.skin[child] > 0.0)
                .filter(|&child| tree.branch_skin[child] > least_share * tree.branch_skin[joint])
        };
        let path: Vec<usize> =
            [chest].into_iter().chain(std::iter::successors(heaviest_child(chest), next)).collect();
        match path[..] {
            // A skull is longer than a neck, so a last bone that is clearly longer ends at the crown.
            [.., neck, head, crown]
                if !tree.has_skin
                    && tree.reach[crown] == 0.0
                    && tree.distance(head, crown) > 1.2 * tree.distance(neck, head) =>
            {
                Some(head)
            }
            _ => {
                // The first joint of a ponytail has little skin beside the head's.
                let most = path[1..].iter().map(|&joint| tree.skin[joint]).fold(0.0, f32::max);
                let mut bones = path[1..].iter().copied().filter(|&joint| tree.skin[joint] > 0.2 * most);
                let last = bones.clone().next_back()?;
                bones.find(|&joint| tree.is_on(joint, last))
            }
        }
    }
}
