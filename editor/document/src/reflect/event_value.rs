//! The setting for what an event carries.

use limber_runtime::{Id, Skeleton};
use serde::{Deserialize, Serialize};

use super::{Access, Setting, reflect_enum};
use crate::Name;

/// What an event carries to the game beside its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum EventValue {
    /// Nothing.
    #[default]
    Nothing,
    /// A number, such as the damage of a hit.
    Number(f32),
    /// An ID, such as that of a surface.
    Id(Name),
    /// The joint of this name, such as the socket of an effect.
    Joint(String),
}

reflect_enum!(EventValue { Nothing, Number(number), Id(name), Joint(joint) });

impl Setting for EventValue {
    fn access(&mut self) -> Access<'_> {
        Access::EventValue(self)
    }
}

impl EventValue {
    /// A new value of each sort.
    pub fn sorts() -> [Self; 4] {
        [Self::Nothing, Self::Number(0.0), Self::Id(Name::default()), Self::Joint(String::new())]
    }

    /// Its sort, for people.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Nothing => "No value",
            Self::Number(_) => "Number",
            Self::Id(_) => "ID",
            Self::Joint(_) => "Joint",
        }
    }

    /// The number, the ID or the joint's name.
    pub fn content(&mut self) -> Option<Access<'_>> {
        match self {
            Self::Nothing => None,
            Self::Number(number) => Some(number.access()),
            Self::Id(name) => Some(name.access()),
            Self::Joint(joint) => Some(joint.access()),
        }
    }

    /// The ID, if it is one.
    pub fn id(&self) -> Option<&Name> {
        if let Self::Id(name) = self { Some(name) } else { None }
    }

    /// As it is exported. A joint that the skeleton lacks is left out, and so is a number that is not finite.
    pub(crate) fn exported(&self, skeleton: &Skeleton) -> Option<limber_runtime::EventValue> {
        use limber_runtime::EventValue as Exported;
        match self {
            Self::Nothing => None,
            &Self::Number(number) => number.is_finite().then_some(Exported::Number(number)),
            Self::Id(name) => Some(Exported::Id(Id::new(&name.0))),
            Self::Joint(joint) => Some(Exported::Joint(skeleton.find(joint)? as u16)),
        }
    }
}
