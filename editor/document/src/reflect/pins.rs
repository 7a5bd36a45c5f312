//! The fields that point at other items: wires and references.

use std::fmt;
use std::marker::PhantomData;

use glam::Vec3;
use serde::de::value::{BoolDeserializer, F64Deserializer, SeqAccessDeserializer};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Access, PinType, Setting, Target};
use crate::Key;

/// An input pin.
pub trait Pin {
    /// Its own name, if it does not go by its field's.
    fn name(&self) -> Option<&str> {
        None
    }
    /// What it takes; `None` if that depends on the item's other settings.
    fn takes(&self) -> Option<PinType>;
    /// The node that it is wired from.
    fn source(&mut self) -> &mut Option<Key>;
    /// The value that it has without a wire, if it can have one.
    fn constant(&mut self) -> Option<Access<'_>>;
}

/// Marker types for what a [`Wire`] takes and a [`Ref`] points at.
pub mod pin {
    use super::{PinType, Target};

    /// The type of a pin.
    pub trait Takes {
        /// `None` if it depends on the item's other settings.
        const TYPE: Option<PinType>;
    }

    /// The target of a reference.
    pub trait Points {
        /// What it can point at.
        const TARGET: Target;
    }

    macro_rules! markers {
        ($trait:ident, $constant:ident: $type:ty; $($name:ident = $value:expr,)*) => {$(
            #[doc = concat!("Stands for `", stringify!($value), "`.")]
            #[derive(Clone, Copy, Debug, Default, PartialEq)]
            pub struct $name;

            impl $trait for $name {
                const $constant: $type = $value;
            }
        )*};
    }

    markers! {
        Takes, TYPE: Option<PinType>;
        Pose = Some(PinType::Pose),
        Layer = Some(PinType::Layer),
        Id = Some(PinType::Id),
        Place = Some(PinType::Target),
        Mask = Some(PinType::Mask),
        Any = None,
    }

    markers! {
        Points, TARGET: Target;
        ToSlot = Target::Slot,
        ToParameter = Target::Parameter,
        ToMask = Target::Mask,
        ToRagdoll = Target::Ragdoll,
        ToDataset = Target::Dataset,
        ToState = Target::State,
        ToGameSlot = Target::GameSlot,
    }

    impl Takes for bool {
        const TYPE: Option<PinType> = Some(PinType::Bool);
    }

    impl Takes for f32 {
        const TYPE: Option<PinType> = Some(PinType::Float);
    }

    impl Takes for glam::Vec3 {
        const TYPE: Option<PinType> = Some(PinType::Vector);
    }
}

macro_rules! pointer {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name<T> {
            /// The item pointed at.
            pub key: Option<Key>,
            #[serde(skip)]
            of: PhantomData<T>,
        }

        impl<T> From<Option<Key>> for $name<T> {
            fn from(key: Option<Key>) -> Self {
                Self { key, of: PhantomData }
            }
        }

        impl<T> From<Key> for $name<T> {
            fn from(key: Key) -> Self {
                Some(key).into()
            }
        }

        impl<T> $name<T> {
            /// The item pointed at.
            pub fn get(&self) -> Option<&Key> {
                self.key.as_ref()
            }
        }
    };
}

pointer! {
    /// A pin that has no value without a wire.
    Wire
}

pointer! {
    /// A setting that names another item.
    Ref
}

impl<T: pin::Takes> Pin for Wire<T> {
    fn takes(&self) -> Option<PinType> {
        T::TYPE
    }

    fn source(&mut self) -> &mut Option<Key> {
        &mut self.key
    }

    fn constant(&mut self) -> Option<Access<'_>> {
        None
    }
}

impl<T: pin::Takes> Setting for Wire<T> {
    fn access(&mut self) -> Access<'_> {
        Access::Pin(self)
    }
}

impl<T: pin::Points> Setting for Ref<T> {
    fn access(&mut self) -> Access<'_> {
        Access::Ref(T::TARGET, &mut self.key)
    }
}

/// A pin with a field for when it has no wire. A file holds either the source's key or the value.
#[derive(Clone, Debug, Default)]
pub struct Input<T> {
    /// The node that it is wired from.
    pub source: Option<Key>,
    /// The value without a wire.
    pub constant: T,
}

impl<T: Default> Input<T> {
    /// A pin wired from `source`.
    pub fn wired(source: Key) -> Self {
        Self { source: Some(source), constant: T::default() }
    }
}

impl<T> From<T> for Input<T> {
    fn from(constant: T) -> Self {
        Self { source: None, constant }
    }
}

impl<T: PartialEq> PartialEq for Input<T> {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && (self.source.is_some() || self.constant == other.constant)
    }
}

impl<T: pin::Takes + Setting> Pin for Input<T> {
    fn takes(&self) -> Option<PinType> {
        T::TYPE
    }

    fn source(&mut self) -> &mut Option<Key> {
        &mut self.source
    }

    fn constant(&mut self) -> Option<Access<'_>> {
        Some(self.constant.access())
    }
}

impl<T: pin::Takes + Setting> Setting for Input<T> {
    fn access(&mut self) -> Access<'_> {
        Access::Pin(self)
    }

    fn remember_default(&mut self, default: impl Fn() -> Self) {
        if self.source.is_some() {
            self.constant = default().constant;
        }
    }
}

impl<T: Serialize> Serialize for Input<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.source {
            Some(source) => source.serialize(serializer),
            None => self.constant.serialize(serializer),
        }
    }
}

impl<'de, T: Deserialize<'de> + Default + pin::Takes> Deserialize<'de> for Input<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(InputVisitor(PhantomData))
    }
}

struct InputVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default + pin::Takes> Visitor<'de> for InputVisitor<T> {
    type Value = Input<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, or a node's key in quotes", T::TYPE.map_or("a value", PinType::name))
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Input<T>, E> {
        key.parse().map(Input::wired).map_err(E::custom)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Input<T>, E> {
        T::deserialize(BoolDeserializer::new(value)).map(Input::from)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Input<T>, E> {
        T::deserialize(F64Deserializer::new(value)).map(Input::from)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Input<T>, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Input<T>, E> {
        self.visit_f64(value as f64)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, parts: A) -> Result<Input<T>, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(parts)).map(Input::from)
    }
}

impl From<[f32; 3]> for Input<Vec3> {
    fn from(parts: [f32; 3]) -> Self {
        Vec3::from(parts).into()
    }
}
