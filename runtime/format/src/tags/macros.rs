//! Turns the table into code.

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident = $tag:literal, version $version:literal;)*) => {
        /// A part of an export, a snapshot or a recording.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Section {
            $($(#[$doc])* $name = $tag,)*
        }

        impl Section {
            /// The version that this Limber writes, and the latest that it reads.
            #[inline]
            pub fn version(self) -> u8 {
                match self {
                    $(Self::$name => $version,)*
                }
            }

            #[inline]
            pub(crate) fn from_tag(tag: u8) -> Option<Self> {
                match tag {
                    $($tag => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

/// Stores each variant of an enum as its tag and then its fields. A variant without a tag does not compile.
macro_rules! tags {
    ($($name:ident {
        $($tag:literal => $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        let tag: u32 = $tag;
                        (tag, $($($item,)*)? $($($field,)*)?).serialize(serializer)
                    })*
                }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Fields;

                impl<'de> serde::de::Visitor<'de> for Fields {
                    type Value = $name;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        formatter.write_str("a tag and its fields")
                    }

                    #[deny(unreachable_patterns, reason = "two variants cannot share a tag")]
                    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut from: A) -> Result<$name, A::Error> {
                        match macros::next::<u32, A>(&mut from)? {
                            $($tag => {
                                $($(let $item = macros::next(&mut from)?;)*)?
                                $($(let $field = macros::next(&mut from)?;)*)?
                                Ok($name::$variant $(($($item),*))? $({ $($field),* })?)
                            })*
                            _ => Err(serde::de::Error::custom("unknown tag")),
                        }
                    }
                }

                // The tag says how many fields follow.
                deserializer.deserialize_tuple(usize::MAX, Fields)
            }
        }
    )*};
}

pub(super) use {sections, tags};

#[inline]
pub(super) fn next<'de, T: serde::Deserialize<'de>, A: serde::de::SeqAccess<'de>>(
    from: &mut A,
) -> Result<T, A::Error> {
    from.next_element()?.ok_or_else(|| serde::de::Error::custom("a field is missing"))
}
