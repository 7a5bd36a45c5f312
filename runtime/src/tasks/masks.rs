//! The masks of one update, as weighted sums of named masks.

use limber_format::snapshot::MaskTerm;

use crate::state::Reserved;

/// The term for weight 1 on every joint. The others are numbered from 1.
pub(crate) const WHOLE_BODY: u32 = 0;

#[derive(Clone, Debug, Default)]
pub(crate) struct MaskTerms {
    /// Each with a place for its share of the mask being worked out.
    pub terms: Reserved<(MaskTerm, f32)>,
}

impl MaskTerms {
    pub fn clear(&mut self) {
        self.terms.clear();
    }

    pub fn push(&mut self, term: MaskTerm) -> u32 {
        self.terms.push((term, 0.0));
        self.terms.len() as u32
    }

    /// The index of the named mask that a term stands for, if it is no sum.
    #[inline]
    pub fn named(&self, term: u32) -> Option<u32> {
        match self.terms[..term as usize].last()?.0 {
            MaskTerm::Named(mask) => Some(mask),
            MaskTerm::Sum(_) => None,
        }
    }

    /// A term's weight for each joint. Shares are handed down from the latest term to the earliest, so a
    /// term that is used twice is still visited once.
    #[inline]
    pub fn resolve<'a>(
        &mut self,
        term: u32,
        named: &'a [Vec<f32>],
        joints: usize,
        weights: &'a mut Vec<f32>,
    ) -> &'a [f32] {
        if let Some(mask) = self.named(term)
            && let Some(mask) = named.get(mask as usize).filter(|mask| mask.len() == joints)
        {
            return mask;
        }
        let terms = &mut self.terms[..term as usize];
        weights.clear();
        weights.resize(joints, 0.0);
        let mut whole_body = 0.0;
        if let Some(last) = terms.last_mut() {
            last.1 = 1.0;
        }
        for at in (0..terms.len()).rev() {
            match (terms[at].0, std::mem::take(&mut terms[at].1)) {
                (_, 0.0) => {}
                (MaskTerm::Named(mask), share) => {
                    let mask = named.get(mask as usize).into_iter().flatten();
                    weights.iter_mut().zip(mask).for_each(|(weight, named)| *weight += named * share);
                }
                (MaskTerm::Sum(parts), share) => {
                    for (part, factor) in parts {
                        match part.checked_sub(1) {
                            Some(part) => terms[part as usize].1 += share * factor,
                            None => whole_body += share * factor,
                        }
                    }
                }
            }
        }
        weights.iter_mut().for_each(|weight| *weight = (*weight + whole_body).min(1.0));
        weights
    }
}
