//! Declares a struct or an enum together with its description and its form in a file.

/// A struct whose doc comments are its help, and whose default values are left out of files.
///
/// A field is `name: Type`, then optionally `= default`, then optionally `=> [hint(..), ..]`.
macro_rules! record {
    (@default) => { Default::default() };
    (@default $value:expr) => { $value.into() };
    (
        $(#[doc = $doc:literal])+
        $name:ident {$(
            $(#[doc = $field_doc:literal])+
            $(#[serde($($serde:tt)*)])?
            $field:ident: $type:ty $(= $default:expr)? $(=> [$($hint:ident($($argument:expr),*)),*])?;
        )*}
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {$(
            $(#[doc = $field_doc])+
            $(#[serde($($serde)*)])?
            pub $field: $type,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::reflect::record!(@default $($default)?),)* }
            }
        }

        impl serde::Serialize for $name {
            #[allow(unused_mut, unused_variables, reason = "some records have no fields")]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let default = Self::default();
                let count = 0 $(+ usize::from(self.$field != default.$field))*;
                let mut fields = serializer.serialize_struct(stringify!($name), count)?;
                $(if self.$field != default.$field {
                    fields.serialize_field(stringify!($field), &self.$field)?;
                })*
                fields.end()
            }
        }

        impl $crate::reflect::Record for $name {
            fn fields(&mut self) -> Vec<$crate::reflect::Field<'_>> {
                vec![$({
                    static INFO: $crate::reflect::FieldInfo = $crate::reflect::FieldInfo {
                        name: stringify!($field),
                        doc: concat!($($field_doc),+),
                        hint: $crate::reflect::Hint::NONE $($(.$hint($($argument),*))*)?,
                    };
                    let default = || $crate::reflect::record!(@default $($default)?);
                    $crate::reflect::Setting::remember_default(&mut self.$field, default);
                    $crate::reflect::Field { info: &INFO, access: $crate::reflect::Setting::access(&mut self.$field) }
                },)*]
            }
        }

        impl $name {
            #[allow(dead_code, unused_variables, reason = "only kinds use it, and some have no fields")]
            pub(crate) fn copy_field(&mut self, from: &Self, name: &str) {
                $(if name == stringify!($field) {
                    self.$field.clone_from(&from.$field);
                })*
            }
        }

        $crate::reflect::reflect_struct!($name { $($field $(=> [$($hint($($argument),*)),*])?),* });

        impl $crate::reflect::Setting for $name {
            fn access(&mut self) -> $crate::reflect::Access<'_> {
                $crate::reflect::Access::Group($crate::reflect::Record::fields(self))
            }
        }
    };
}

/// A [`record`] that is a kind of item: `Struct("Name", Category, Icon) -> Output { fields }`.
macro_rules! kind {
    (@output) => { None };
    (@output $output:ident) => { Some($crate::reflect::PinType::$output) };
    (
        $(#[doc = $doc:literal])+
        $name:ident($title:literal, $category:ident, $icon:ident) $(-> $output:ident)? { $($fields:tt)* }
    ) => {
        $crate::reflect::record! { $(#[doc = $doc])+ $name { $($fields)* } }

        impl $name {
            pub(crate) const INFO: $crate::reflect::KindInfo = $crate::reflect::KindInfo {
                name: $title,
                category: $crate::reflect::Category::$category,
                icon: $crate::reflect::Icon::$icon,
                output: $crate::reflect::kind!(@output $($output)?),
                doc: concat!($($doc),+),
            };
        }
    };
}

/// An enum of labelled options. The first is the default.
macro_rules! choice {
    (
        $(#[doc = $doc:literal])+
        $name:ident { $first:ident = $first_label:literal, $($option:ident = $label:literal,)* }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[doc = $first_label]
            #[default]
            $first,
            $(#[doc = $label] $option,)*
        }

        impl $name {
            /// Every option, in order.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$option),*];

            /// The option for people.
            pub fn label(self) -> &'static str {
                $crate::reflect::Choice::labels(&self)[self as usize]
            }
        }

        impl $crate::reflect::Choice for $name {
            fn labels(&self) -> &'static [&'static str] {
                &[$first_label, $($label),*]
            }

            fn tags(&self) -> &'static [&'static str] {
                &[stringify!($first), $(stringify!($option)),*]
            }

            fn chosen(&self) -> usize {
                *self as usize
            }

            fn choose(&mut self, index: usize) {
                *self = Self::ALL[index];
            }
        }

        impl $crate::reflect::Setting for $name {
            fn access(&mut self) -> $crate::reflect::Access<'_> {
                $crate::reflect::Access::Choice(self)
            }
        }

        impl $crate::reflect::Reflect for $name {
            fn to_value(&self) -> $crate::reflect::Value {
                $crate::reflect::Value::Variant { label: self.label(), content: Vec::new() }
            }

            fn from_value(value: $crate::reflect::Value) -> Option<Self> {
                Self::ALL.iter().copied().find(|option| $crate::reflect::Reflect::to_value(option) == value)
            }
        }
    };
}

pub(crate) use {choice, kind, record};
