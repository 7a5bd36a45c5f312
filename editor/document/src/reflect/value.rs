//! Any setting as one typed value, which is what comparing and merging work on.
//!
//! A record is a value only if the type of each of its fields is one, so a field that a merge could not see does
//! not compile.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use glam::Vec3;
use limber_import::BodyPart;

use super::{FieldInfo, Input, Ref, Wire};
use crate::{Key, Name};

/// The value of a setting, or of all the settings of an item.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// An optional setting that is off, or an entry that a table lacks.
    Unset,
    /// A switch.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// Any other number.
    Float(Number),
    /// A point or a direction.
    Vector([Number; 3]),
    /// A name, a path or a note.
    Text(String),
    /// An ID.
    Id(Name),
    /// A wire or a reference.
    Link(Option<Key>),
    /// One of an enum's variants.
    Variant {
        /// The variant, for people.
        label: &'static str,
        /// Its fields.
        content: Vec<Value>,
    },
    /// A struct's fields, in the order of their declaration.
    Record(Vec<Member>),
    /// A list.
    Rows(Vec<Value>),
    /// In a row of a list, a number for each row of that list.
    Columns {
        /// The numbers. Those that are missing at the end count as 0.
        cells: Vec<Number>,
        /// The number between two rows that are both new.
        fresh: Number,
    },
    /// A map.
    Table(BTreeMap<Entry, Value>),
}

/// A float that equals itself even if it is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f32);

impl Number {
    /// Adding zero turns -0 into 0.
    fn bits(self) -> u32 {
        if self.0.is_nan() { f32::NAN.to_bits() } else { (self.0 + 0.0).to_bits() }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

/// A field of a record. Only its value counts in comparisons.
#[derive(Clone, Debug)]
pub struct Member {
    /// The field's description.
    pub info: &'static FieldInfo,
    /// Its value.
    pub value: Value,
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Member {}

impl Hash for Member {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

/// What an entry of a table is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Entry {
    /// An item of the graph.
    Item(Key),
    /// A parameter in the file of the subgraph node that has the table.
    Input(Key),
    /// A joint, a body part or a setting of this name.
    Name(String),
}

impl Value {
    /// A record's fields. Other values have none.
    pub fn members(&self) -> &[Member] {
        if let Self::Record(members) = self { members } else { &[] }
    }

    /// The same, to be changed.
    pub fn members_mut(&mut self) -> &mut [Member] {
        if let Self::Record(members) = self { members } else { &mut [] }
    }

    /// Visits this value, and then all that it holds.
    pub fn visit(&mut self, visit: &mut dyn FnMut(&mut Value)) {
        visit(self);
        match self {
            Self::Variant { content: values, .. } | Self::Rows(values) => {
                values.iter_mut().for_each(|value| value.visit(visit))
            }
            Self::Record(members) => members.iter_mut().for_each(|member| member.value.visit(visit)),
            Self::Table(entries) => entries.values_mut().for_each(|value| value.visit(visit)),
            _ => {}
        }
    }
}

/// A type that turns into a [`Value`] and back without loss.
pub trait Reflect: Sized {
    /// The value.
    fn to_value(&self) -> Value;

    /// The way back. It gives `None` for the value of another type.
    fn from_value(value: Value) -> Option<Self>;

    /// A copy in which `change` has seen every value, at any depth.
    ///
    /// # Panics
    /// If `change` gives a value another type.
    fn mapped(&self, mut change: impl FnMut(&mut Value)) -> Self {
        let mut value = self.to_value();
        value.visit(&mut change);
        Self::from_value(value).expect("each value keeps its type")
    }
}

macro_rules! plain_values {
    ($($type:ty: $value:ident => $to:expr, $from:pat => $back:expr;)*) => {$(
        impl Reflect for $type {
            fn to_value(&self) -> Value {
                let $value = self.to_owned();
                $to
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $from = value { Some($back) } else { None }
            }
        }
    )*};
}

plain_values! {
    bool: on => Value::Bool(on), Value::Bool(on) => on;
    i32: number => Value::Int(number), Value::Int(number) => number;
    f32: number => Value::Float(Number(number)), Value::Float(Number(number)) => number;
    Vec3: vector => Value::Vector(vector.to_array().map(Number)), Value::Vector(parts) => parts.map(|it| it.0).into();
    String: text => Value::Text(text), Value::Text(text) => text;
    Name: id => Value::Id(id), Value::Id(id) => id;
    Key: key => Value::Link(Some(key)), Value::Link(Some(key)) => key;
}

macro_rules! links {
    ($($pointer:ident),*) => {$(
        impl<T> Reflect for $pointer<T> {
            fn to_value(&self) -> Value {
                Value::Link(self.key.clone())
            }

            fn from_value(value: Value) -> Option<Self> {
                if let Value::Link(key) = value { Some(key.into()) } else { None }
            }
        }
    )*};
}

links!(Wire, Ref);

impl<T: Reflect + Default> Reflect for Input<T> {
    fn to_value(&self) -> Value {
        self.source.as_ref().map_or_else(|| self.constant.to_value(), Key::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Link(source) => source.map(Self::wired),
            constant => T::from_value(constant).map(Self::from),
        }
    }
}

impl<T: Reflect> Reflect for Box<T> {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: Value) -> Option<Self> {
        T::from_value(value).map(Box::new)
    }
}

impl<T: Reflect> Reflect for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::to_value)
    }

    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: Reflect> Reflect for Vec<T> {
    fn to_value(&self) -> Value {
        Value::Rows(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::Rows(rows) = value else { return None };
        rows.into_iter().map(T::from_value).collect()
    }
}

impl Value {
    /// A table of these entries.
    pub(crate) fn table<'a, K: Clone + 'a, V: Reflect + 'a>(
        entries: impl IntoIterator<Item = (&'a K, &'a V)>,
        entry: fn(K) -> Entry,
    ) -> Self {
        Self::Table(entries.into_iter().map(|(key, value)| (entry(key.clone()), value.to_value())).collect())
    }

    /// The way back from [`table`](Self::table).
    pub(crate) fn into_map<K: Ord, V: Reflect>(self, key: fn(Entry) -> Option<K>) -> Option<BTreeMap<K, V>> {
        let Self::Table(entries) = self else { return None };
        entries.into_iter().map(|(entry, value)| Some((key(entry)?, V::from_value(value)?))).collect()
    }
}

impl<V: Reflect> Reflect for BTreeMap<Key, V> {
    fn to_value(&self) -> Value {
        Value::table(self, Entry::Item)
    }

    fn from_value(value: Value) -> Option<Self> {
        value.into_map(|entry| if let Entry::Item(key) = entry { Some(key) } else { None })
    }
}

impl<V: Reflect> Reflect for BTreeMap<String, V> {
    fn to_value(&self) -> Value {
        Value::table(self, Entry::Name)
    }

    fn from_value(value: Value) -> Option<Self> {
        value.into_map(|entry| if let Entry::Name(name) = entry { Some(name) } else { None })
    }
}

impl<V: Reflect> Reflect for BTreeMap<BodyPart, V> {
    fn to_value(&self) -> Value {
        Value::table(self, |part| Entry::Name(part.to_string()))
    }

    fn from_value(value: Value) -> Option<Self> {
        value.into_map(|entry| BodyPart::all().find(|part| entry == Entry::Name(part.to_string())))
    }
}

/// Makes a struct a [`Value::Record`]. It does not compile unless it lists every field.
macro_rules! reflect_struct {
    ($name:ident { $($field:ident $(=> [$($hint:ident($($argument:expr),*)),*])?),* }) => {
        impl $crate::reflect::Reflect for $name {
            fn to_value(&self) -> $crate::reflect::Value {
                $crate::reflect::Value::Record(vec![$({
                    static INFO: $crate::reflect::FieldInfo = $crate::reflect::FieldInfo {
                        name: stringify!($field),
                        doc: "",
                        hint: $crate::reflect::Hint::NONE $($(.$hint($($argument),*))*)?,
                    };
                    $crate::reflect::Member { info: &INFO, value: $crate::reflect::Reflect::to_value(&self.$field) }
                },)*])
            }

            #[allow(unused_mut, unused_variables, reason = "some records have no fields")]
            fn from_value(value: $crate::reflect::Value) -> Option<Self> {
                let $crate::reflect::Value::Record(members) = value else { return None };
                let mut members = members.into_iter();
                Some(Self { $($field: $crate::reflect::Reflect::from_value(members.next()?.value)?,)* })
            }
        }
    };
}

/// Makes an enum a [`Value::Variant`]. It does not compile unless it lists every variant with all its fields.
macro_rules! reflect_enum {
    ($name:ty { $($variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl $crate::reflect::Reflect for $name {
            fn to_value(&self) -> $crate::reflect::Value {
                match self {
                    $(Self::$variant $(($($part),*))? $({ $($field),* })? => $crate::reflect::Value::Variant {
                        label: stringify!($variant),
                        content: vec![
                            $($($crate::reflect::Reflect::to_value($part),)*)?
                            $($($crate::reflect::Reflect::to_value($field),)*)?
                        ],
                    },)*
                }
            }

            #[allow(unused_mut, unused_variables, reason = "some enums have no fields")]
            fn from_value(value: $crate::reflect::Value) -> Option<Self> {
                let $crate::reflect::Value::Variant { label, content } = value else { return None };
                let mut content = content.into_iter();
                match label {
                    $(stringify!($variant) => {
                        $($(let $part = $crate::reflect::Reflect::from_value(content.next()?)?;)*)?
                        $($(let $field = $crate::reflect::Reflect::from_value(content.next()?)?;)*)?
                        Some(Self::$variant $(($($part),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {reflect_enum, reflect_struct};
