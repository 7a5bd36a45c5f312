//! Fills in any settings from what their type says that a file can hold, and changes chosen parts.
//!
//! It goes by serde's view of a type, so it also finds a field that comparing and merging would pass over.

use std::cell::RefCell;

use serde::de::value::{Error, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, IntoDeserializer, Visitor};

/// One thing that can be changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The fields, rows and entries that lead to it.
    pub path: Vec<String>,
    /// The innermost field's or entry's name.
    pub name: String,
    /// How many other values it can have.
    pub ways: usize,
}

/// Settings with everything switched on and two rows in each list, and their parts. Each of `changes` is a part with
/// the way, from 1, in which it differs. `variant` chooses among an outermost enum's.
pub fn specimen<T: DeserializeOwned>(variant: usize, changes: &[(&Part, usize)]) -> (T, Vec<Part>) {
    let parts = RefCell::new(Vec::new());
    let top = Specimen { path: Vec::new(), name: String::new(), variant, changes, parts: &parts };
    (T::deserialize(top).unwrap(), parts.into_inner())
}

#[derive(Clone)]
struct Specimen<'a> {
    path: Vec<String>,
    name: String,
    variant: usize,
    changes: &'a [(&'a Part, usize)],
    parts: &'a RefCell<Vec<Part>>,
}

impl Specimen<'_> {
    fn step(&self, step: &str) -> Self {
        Self { path: [&self.path[..], &[step.to_owned()]].concat(), ..self.clone() }
    }

    fn named(&self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self.step(name) }
    }

    /// Notes this part, and returns the way in which it is changed, or 0.
    fn way(&self, ways: usize) -> usize {
        let part = Part { path: self.path.clone(), name: self.name.clone(), ways };
        let way = self.changes.iter().find(|(changed, _)| changed.path == part.path).map_or(0, |it| it.1);
        if !self.parts.borrow().contains(&part) {
            self.parts.borrow_mut().push(part);
        }
        way
    }

    /// A number that no other part has.
    fn seed(&self) -> usize {
        (crc32fast::hash(self.path.join(" ").as_bytes()) % 100_000) as usize * 4
    }

    fn number(&self) -> usize {
        self.seed() + self.way(2)
    }

    fn entries<'de, V: Visitor<'de>>(self, names: Vec<String>, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(de::value::MapDeserializer::new(
            names.into_iter().map(|it| (it.clone(), self.named(&it))),
        ))
    }
}

impl<'de> IntoDeserializer<'de> for Specimen<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::Deserializer<'de> for Specimen<'_> {
    type Error = Error;

    /// Only a pin does not say what it is, since it holds a wire or a value.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let (wire, value) = (self.step("wire"), self.step("value"));
        match (&visitor as &dyn Expected).to_string() {
            _ if wire.way(2) > 0 => wire.deserialize_string(visitor),
            takes if takes.starts_with("a bool") => value.deserialize_bool(visitor),
            takes if takes.starts_with("a float") => value.deserialize_f32(visitor),
            takes if takes.starts_with("a vector") => value.deserialize_tuple(3, visitor),
            other => panic!("there is no specimen of {other}"),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.way(1) == 1)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i32(self.number() as i32)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f32(self.number() as f32)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_string(format!("t{}", self.number()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.way(1) == 1 { visitor.visit_none() } else { visitor.visit_some(self.step("on")) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(["1", "2"].into_iter().map(|row| self.step(row))))
    }

    /// A vector is one part.
    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self, count)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        // Only a body map has keys that are not free text.
        let names = match self.name.as_str() {
            "body" => ["Hips", "Head"].map(String::from),
            _ => [0, 1].map(|entry| format!("e{}", self.seed() + entry)),
        };
        self.entries(names.into(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.entries(fields.iter().map(|&field| field.to_owned()).collect(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, all: &[&str], visitor: V) -> Result<V::Value, Error> {
        if self.path.is_empty() {
            return visitor.visit_enum(Variant(self.variant, self));
        }
        visitor.visit_enum(Variant(self.way(all.len() - 1), self.step("content")))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i64 i128 u8 u16 u32 u64 u128 f64 char str bytes byte_buf unit unit_struct newtype_struct identifier
        ignored_any
    }
}

struct Variant<'a>(usize, Specimen<'a>);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize((self.0 as u64).into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.1)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self.1, count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self.1, "", fields, visitor)
    }
}
