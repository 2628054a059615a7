//! wordnet
