//! How a kind of item describes itself: its name, help, settings and pins.

mod event_value;
mod info;
mod macros;
mod pins;
mod settings;
mod survey;
mod value;

pub use self::event_value::EventValue;
pub use self::info::{Category, FieldInfo, Hint, Icon, KindInfo, PinType, Section, Target};
pub(crate) use self::macros::{choice, kind, record};
pub use self::pins::{Input, Pin, Ref, Wire, pin};
pub use self::settings::{Access, Choice, Field, List, Optional, Record, Setting};
pub use self::survey::{Link, PinInfo, Role, Socket, Survey, walk};
pub use self::value::{Entry, Member, Number, Reflect, Value};
pub(crate) use self::value::{reflect_enum, reflect_struct};
