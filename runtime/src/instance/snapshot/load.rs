//! One pass over a snapshot. Every reader gives `None` if the bytes are not what it expects.

use limber_format::Plain;

use crate::state::Reserved;

#[derive(Clone, Copy)]
pub(super) struct Load {
    /// Without it, values are read and checked but not stored.
    pub applies: bool,
}

impl Load {
    pub const CHECK: Self = Self { applies: false };
    pub const APPLY: Self = Self { applies: true };

    #[inline]
    pub fn store<T>(self, place: &mut T, value: T) {
        if self.applies {
            *place = value;
        }
    }

    /// Reads a list, and returns its length. `convert` gets each item with its index, and may refuse it.
    pub fn list<S: Plain, T>(
        self,
        list: &mut Reserved<T>,
        from: &mut &[u8],
        convert: impl Fn(u32, S) -> Option<T>,
    ) -> Option<u32> {
        let count = u32::read(from)?;
        if self.applies {
            list.clear();
        }
        for index in 0..count {
            let item = convert(index, S::read(from)?)?;
            if self.applies {
                list.push(item);
            }
        }
        Some(count)
    }
}
