//! One pass over a snapshot's content.

use crate::plain::Plain;
use crate::reserved::Reserved;
use crate::{Pose, Transform};

/// Every method gives `None` if the bytes are not what it expects.
pub(super) struct Load<'a> {
    pub from: &'a [u8],
    /// Without it, values are read and checked but not stored.
    pub applies: bool,
}

impl Load<'_> {
    pub fn read<T: Plain>(&mut self) -> Option<T> {
        T::read(&mut self.from)
    }

    pub fn store<T>(&self, place: &mut T, value: T) {
        if self.applies {
            *place = value;
        }
    }

    pub fn checked<T: Plain>(&mut self, place: &mut T, is_sound: impl FnOnce(&T) -> bool) -> Option<()> {
        let value = self.read().filter(is_sound)?;
        self.store(place, value);
        Some(())
    }

    pub fn one<T: Plain>(&mut self, place: &mut T) -> Option<()> {
        self.checked(place, |_| true)
    }

    pub fn each<T: Plain>(&mut self, places: &mut [T], is_sound: impl Fn(&T) -> bool) -> Option<()> {
        places.iter_mut().try_for_each(|place| self.checked(place, &is_sound))
    }

    pub fn all<T: Plain>(&mut self, places: &mut [T]) -> Option<()> {
        self.each(places, |_| true)
    }

    /// Reads a list, and returns its length. `is_sound` gets each item with its index.
    pub fn list<T: Plain>(
        &mut self,
        list: &mut Reserved<T>,
        is_sound: impl Fn(u32, &T) -> bool,
    ) -> Option<u32> {
        let count = self.read()?;
        if self.applies {
            list.clear();
        }
        for index in 0..count {
            let item = self.read().filter(|item| is_sound(index, item))?;
            if self.applies {
                list.push(item);
            }
        }
        Some(count)
    }

    pub fn pose(&mut self, pose: &mut Pose) -> Option<()> {
        for joint in 0..pose.len() {
            let transform: Transform = self.read()?;
            if self.applies {
                pose.set_joint(joint, transform);
            }
        }
        Some(())
    }
}
