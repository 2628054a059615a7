//! wordnet/lexicon
