//! The optional parts of WN-LMF, held so that they cost one word where they are absent.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::model::Text;

/// A list that is nearly always empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rare<T>(Option<Box<SmallVec<[T; 1]>>>);

impl<T> Rare<T> {
    pub fn push(&mut self, item: T) {
        self.0.get_or_insert_default().push(item);
    }
}

impl<T> Default for Rare<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Deref for Rare<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.as_deref().map_or(&[], |items| items)
    }
}

/// An element's optional attributes, in the order read.
pub(crate) type Attributes = Rare<(Attribute, Text)>;

impl Attributes {
    pub fn get(&self, attribute: Attribute) -> Option<&str> {
        self.iter().find(|pair| pair.0 == attribute).map(|pair| pair.1.as_str())
    }

    /// Adds an attribute that the element does not have yet, unless the value is empty.
    pub fn add(&mut self, attribute: Attribute, value: impl Into<Text>) {
        let value = value.into();
        if !value.is_empty() {
            self.push((attribute, value));
        }
    }
}

macro_rules! attributes {
    ($($variant:ident = $name:literal,)*) => {
        /// An attribute of WN-LMF that has no field of its own in the model.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub(crate) enum Attribute {
            $($variant,)*
        }

        impl Attribute {
            /// The name in XML.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Attribute::$variant => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Attribute> {
                match name {
                    $($name => Some(Attribute::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

// Attributes are stored by position: add new ones at the end.
attributes! {
    Contributor = "dc:contributor",
    Coverage = "dc:coverage",
    Creator = "dc:creator",
    Date = "dc:date",
    Description = "dc:description",
    Format = "dc:format",
    Identifier = "dc:identifier",
    Publisher = "dc:publisher",
    Relation = "dc:relation",
    Rights = "dc:rights",
    Source = "dc:source",
    Subject = "dc:subject",
    Title = "dc:title",
    Type = "dc:type",
    Status = "status",
    Note = "note",
    Confidence = "confidenceScore",
    Url = "url",
    Citation = "citation",
    Logo = "logo",
    Id = "id",
    Script = "script",
    Variety = "variety",
    Notation = "notation",
    Phonemic = "phonemic",
    Audio = "audio",
    Category = "category",
    Lexicalized = "lexicalized",
    AdjectivePosition = "adjposition",
    Frames = "subcat",
    Language = "language",
    SourceSense = "sourceSense",
    Space = "xml:space",
    RelType = "relType",
}
