//! Where a foot meets the ground.

use glam::Vec3;
use limber_import::{LimbPart, Side};
use limber_runtime::parts::{LegDef, Limb};

use super::Rest;

impl Rest<'_> {
    /// The length of a limb's two bones.
    pub fn reach(self, limb: &Limb) -> f32 {
        let [root, middle, end] = limb.joints.map(|joint| self.position(joint));
        root.distance(middle) + middle.distance(end)
    }

    /// A leg with its sole. A foot rolls from the back of its skin onto its toe joint; lacking those, it has its ankle.
    pub fn leg(self, hips: u16, limb: Limb) -> LegDef {
        let (body, foot) = (self.body(), limb.joints[2]);
        let ankle = self.position(foot);
        let side =
            Side::BOTH.into_iter().find(|side| body.joint(side.part(LimbPart::Foot)) == Some(foot.into()));
        let skin = side.and_then(|side| body.sole_at_rest(side));
        let toes = side.and_then(|side| body.joint(side.part(LimbPart::Toes)));
        let heel = skin.map_or(ankle, |[back, _]| back);
        let ball =
            toes.map(|toes| self.position(toes as u16)).or(skin.map(|[_, front]| front)).unwrap_or(ankle);
        LegDef {
            limb,
            heel: self.local(foot, heel - ankle),
            ball: self.local(foot, ball - ankle),
            across: self.local(foot, body.facing * Vec3::X),
            stance: ball - self.position(hips),
        }
    }
}
