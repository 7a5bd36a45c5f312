//! Typed access to fields, for code that does not know the kind.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{EventValue, FieldInfo, Pin, Section, Target};
use crate::{Key, Name};

/// A struct with described fields.
pub trait Record {
    /// Its fields, in the order of the file and the inspector.
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// Those of these sections, in the same order.
    fn fields_in(&mut self, sections: impl IntoIterator<Item = Section>) -> Vec<Field<'_>>
    where
        Self: Sized,
    {
        let sections = Vec::from_iter(sections);
        let mut fields = self.fields();
        fields.retain(|field| field.info.hint.section.is_some_and(|section| sections.contains(&section)));
        fields
    }
}

/// A field's description and its value.
pub struct Field<'a> {
    /// The description.
    pub info: &'static FieldInfo,
    /// The value.
    pub access: Access<'a>,
}

/// A field's value, by its type.
#[allow(missing_docs, reason = "each is named after what it holds")]
pub enum Access<'a> {
    Bool(&'a mut bool),
    Int(&'a mut i32),
    Float(&'a mut f32),
    Vector(&'a mut Vec3),
    Text(&'a mut String),
    Name(&'a mut Name),
    EventValue(&'a mut EventValue),
    Choice(&'a mut dyn Choice),
    Ref(Target, &'a mut Option<Key>),
    Pin(&'a mut dyn Pin),
    Optional(&'a mut dyn Optional),
    List(&'a mut dyn List),
    Group(Vec<Field<'a>>),
    /// A table that a panel of its own edits.
    Table,
}

/// A type that a field can have.
pub trait Setting {
    /// The value, by its type.
    fn access(&mut self) -> Access<'_>;

    /// Tells a wired pin what to go back to when its wire is taken away.
    fn remember_default(&mut self, _default: impl Fn() -> Self)
    where
        Self: Sized,
    {
    }
}

/// One of a fixed list of options.
pub trait Choice {
    /// The options, for people.
    fn labels(&self) -> &'static [&'static str];
    /// The options, as a file spells them.
    fn tags(&self) -> &'static [&'static str];
    /// The index of the present one.
    fn chosen(&self) -> usize;
    /// Picks the option at `index`.
    fn choose(&mut self, index: usize);
}

/// A setting that can be switched off.
pub trait Optional {
    /// The value, if it is on.
    fn get(&mut self) -> Option<Access<'_>>;
    /// Switches it on with a default value, or off.
    fn switch(&mut self, on: bool);
}

/// A setting with any number of rows.
pub trait List {
    /// The rows, in order.
    fn rows(&mut self) -> Vec<Access<'_>>;
    /// Adds a default row at the end.
    fn add_row(&mut self);
    /// Takes a row out.
    fn remove_row(&mut self, index: usize);
    /// Exchanges two rows.
    fn swap_rows(&mut self, a: usize, b: usize);
}

macro_rules! plain_settings {
    ($($type:ty => $variant:ident,)*) => {$(
        impl Setting for $type {
            fn access(&mut self) -> Access<'_> {
                Access::$variant(self)
            }
        }
    )*};
}

plain_settings! {
    bool => Bool,
    i32 => Int,
    f32 => Float,
    Vec3 => Vector,
    String => Text,
    Name => Name,
}

impl<K, V> Setting for BTreeMap<K, V> {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

impl<T: Setting + Default> Setting for Option<T> {
    fn access(&mut self) -> Access<'_> {
        Access::Optional(self)
    }
}

impl<T: Setting + Default> Optional for Option<T> {
    fn get(&mut self) -> Option<Access<'_>> {
        self.as_mut().map(Setting::access)
    }

    fn switch(&mut self, on: bool) {
        *self = on.then(T::default);
    }
}

impl<T: Setting + Default> Setting for Vec<T> {
    fn access(&mut self) -> Access<'_> {
        Access::List(self)
    }

    /// Every row goes back to what the first row of a new list has.
    fn remember_default(&mut self, default: impl Fn() -> Self) {
        self.iter_mut()
            .for_each(|row| row.remember_default(|| default().into_iter().next().unwrap_or_default()));
    }
}

impl<T: Setting + Default> List for Vec<T> {
    fn rows(&mut self) -> Vec<Access<'_>> {
        self.iter_mut().map(Setting::access).collect()
    }

    fn add_row(&mut self) {
        self.push(T::default());
    }

    fn remove_row(&mut self, index: usize) {
        self.remove(index);
    }

    fn swap_rows(&mut self, a: usize, b: usize) {
        self.swap(a, b);
    }
}
