//! The order of text, as a language's dictionaries have it.

use std::cell::OnceCell;
use std::cmp::Ordering;

use icu_collator::CollatorBorrowed;
use icu_locale_core::LanguageIdentifier;

use super::Value;
use crate::model::Lang;

/// Unicode's root order would not do: it has Persian ه before و, and Finnish ä beside a.
pub(crate) struct Alphabet<'l> {
    lang: &'l dyn Fn() -> Option<Lang>,
    collator: OnceCell<CollatorBorrowed<'static>>,
}

impl<'l> Alphabet<'l> {
    /// Nothing is set up until text is ordered. With no language, or one that ICU lacks, the order is the root's.
    pub fn of(lang: &'l dyn Fn() -> Option<Lang>) -> Self {
        Self { lang, collator: OnceCell::new() }
    }

    pub(super) fn lang(&self) -> Option<Lang> {
        (self.lang)()
    }

    /// Like [`Value::compare`] and with the same ties, but text goes alphabetically.
    #[inline]
    pub(super) fn order(&self, a: &Value<'_>, b: &Value<'_>) -> Ordering {
        match (a, b) {
            (Value::Text(a), Value::Text(b)) => self.collator().compare(a, b).then_with(|| a.cmp(b)),
            _ => a.compare(b),
        }
    }

    fn collator(&self) -> &CollatorBorrowed<'static> {
        self.collator.get_or_init(|| {
            let lang = self.lang().and_then(|lang| LanguageIdentifier::try_from_str(lang.as_str()).ok());
            CollatorBorrowed::try_new(lang.map(Into::into).unwrap_or_default(), Default::default())
                .expect("the compiled data has an order for every language, the root's at worst")
        })
    }
}
