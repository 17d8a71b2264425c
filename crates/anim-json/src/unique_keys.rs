//! A walk over a document that keeps nothing, and fails at a key that its object already has.

use std::collections::BTreeSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

#[derive(Clone, Copy)]
pub(crate) struct UniqueKeys {
    /// Whether a field of this object is left unchecked.
    pub foreign: fn(&str) -> bool,
}

const BELOW: UniqueKeys = UniqueKeys { foreign: |_| false };

impl<'de> DeserializeSeed<'de> for UniqueKeys {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

macro_rules! pass {
    ($($visit:ident($($value:ty)?)),+) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<(), E> {
            Ok(())
        })+
    };
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    pass!(visit_unit(), visit_bool(bool), visit_str(&str));
    pass!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(BELOW)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut keys = BTreeSet::new();
        while let Some(key) = object.next_key::<String>()? {
            if (self.foreign)(&key) {
                object.next_value::<IgnoredAny>()?;
            } else if let Some(key) = keys.replace(key) {
                return Err(de::Error::custom(format_args!("the key {key:?} is given twice")));
            } else {
                object.next_value_seed(BELOW)?;
            }
        }
        Ok(())
    }
}
