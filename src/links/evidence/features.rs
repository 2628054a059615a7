//! The numbers that describe a link to the ranker. None of them names a language or a word.

use multiversion::multiversion;

use crate::numeric::ln;

macro_rules! features {
    ($($kind:ident { $($(#[$doc:meta])* $name:ident: $knee:literal..$top:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Feature {
            $($($(#[$doc])* $name,)*)*
        }

        impl Feature {
            pub const ALL: &[Feature] = &[$($(Feature::$name,)*)*];

            pub const fn kind(self) -> Kind {
                match self {
                    $($(Feature::$name => Kind::$kind,)*)*
                }
            }

            /// A value counts linearly up to the first number, then by its logarithm up to the second.
            const fn scale(self) -> (f32, f32) {
                match self {
                    $($(Feature::$name => ($knee, $top),)*)*
                }
            }
        }
    };
}

/// A kind of evidence, as a lexicographer would tell them apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Translations,
    SenseOrder,
    Dictionary,
    Gloss,
    Synonyms,
    PartOfSpeech,
    WordShape,
    Relatives,
    Synset,
    Corpus,
    Clusters,
    Competition,
}

impl Kind {
    pub const ALL: [Kind; 12] = {
        use Kind::*;
        [
            Translations,
            SenseOrder,
            Dictionary,
            Gloss,
            Synonyms,
            PartOfSpeech,
            WordShape,
            Relatives,
            Synset,
            Corpus,
            Clusters,
            Competition,
        ]
    };

    pub fn as_str(self) -> &'static str {
        match self {
            Kind::Translations => "translations",
            Kind::SenseOrder => "sense order",
            Kind::Dictionary => "dictionary entry",
            Kind::Gloss => "definition",
            Kind::Synonyms => "synonyms",
            Kind::PartOfSpeech => "part of speech",
            Kind::WordShape => "word form",
            Kind::Relatives => "word family",
            Kind::Synset => "kind of synset",
            Kind::Corpus => "corpus",
            Kind::Clusters => "clusters",
            Kind::Competition => "other links",
        }
    }
}

// The shipped weights depend on this list: train them again after any change to it.
// A translation *names* the synsets that it is a member of; the *best* is the one with most to say
// for this link. A *prior* is the chance of a sense given its English word.
features! {
    Translations {
        /// Translations that name the synset, beyond the first.
        Naming: 1.0..8.0,
        NamingShare: 0.1..1.0,
        /// The share of the synset's members that are translations.
        Covered: 0.5..1.0,
        CoveredOfListed: 0.5..1.0,
        /// Members that the dictionaries list, but not for this word.
        Uncovered: 1.0..12.0,
        UncoveredPrior: 0.3..4.0,
        FirstMember: 1.0..1.0,
        MemberPlace: 1.0..10.0,
        Translations: 1.0..60.0,
        Candidates: 1.0..300.0,
    }
    SenseOrder {
        BestPrior: 0.02..1.0,
        PriorSum: 0.1..4.0,
        /// The chance of the synset when a translation is drawn by its strength and a sense by its prior.
        PriorShare: 0.01..1.0,
        LeastPrior: 0.02..1.0,
        Rank: 1.0..30.0,
        Polysemy: 1.0..40.0,
        LeastPolysemy: 1.0..40.0,
        Specificity: 0.1..3.0,
        SenseCount: 1.0..300.0,
        /// The share of the synset's tagged uses that are those of the translations.
        UseShare: 0.3..1.0,
        LemmaCount: 1.0..1000.0,
    }
    Dictionary {
        /// Independent dictionaries that give a naming translation, beyond the first.
        Votes: 1.0..3.0,
        VoteShare: 1.0..1.0,
        /// Dictionaries that have the word and the best translation, but not together.
        Dissent: 1.0..3.0,
        /// Independent dictionaries that have the word, beyond the first.
        Listings: 1.0..3.0,
        /// The prior of the sense, where several dictionaries give the translation.
        VouchedPrior: 1.0..1.0,
        Earliness: 3.0..1.0,
        ReverseEarliness: 3.0..1.0,
        /// Other words of the best translation.
        FanOut: 1.0..60.0,
        /// This word's share of them.
        Mutuality: 0.05..1.0,
        Strength: 0.02..1.0,
        Groups: 1.0..6.0,
        /// The share of a sense group that names the synset.
        GroupCovered: 1.0..1.0,
        Multiword: 1.0..1.0,
    }
    Gloss {
        /// Other translations among the words of related synsets, and in the definition.
        InRelated: 0.5..6.0,
        InGloss: 0.3..4.0,
        /// How like the senses of the other translations the synset is.
        Closest: 0.005..1.0,
        Closeness: 0.005..4.0,
        ClosenessShare: 0.2..1.0,
        MeanCloseness: 0.002..0.5,
        /// The dictionary's labels and explanations in the synset's signature.
        Noted: 0.3..3.0,
    }
    Synonyms {
        /// The translations of words that share two with this one, by their place in the signature.
        SynonymMembers: 0.05..6.0,
        SynonymRelated: 0.05..6.0,
        SynonymGloss: 0.05..6.0,
        /// The same for words that share one.
        LooseMembers: 0.05..6.0,
        LooseRelated: 0.05..6.0,
        LooseGloss: 0.05..6.0,
        /// Synonyms that have the best translation too.
        Backing: 0.05..6.0,
        /// The synonyms' links to the synset, and to its neighbours.
        SynonymsAgree: 0.05..4.0,
        SynonymsShare: 0.1..1.0,
        SynonymBest: 0.05..1.0,
        SynonymsNear: 0.05..4.0,
    }
    PartOfSpeech {
        Noun: 1.0..1.0,
        Verb: 1.0..1.0,
        Adjective: 1.0..1.0,
        Adverb: 1.0..1.0,
        /// Whether the corpus, the dictionaries, the translations and the affixes give the word the
        /// synset's part of speech.
        TaggedSo: 0.3..1.0,
        TaggedOtherwise: 0.3..1.0,
        ListedSo: 1.0..1.0,
        ListedOtherwise: 1.0..1.0,
        TranslationsSo: 0.2..1.0,
        LemmaSo: 0.1..1.0,
        EndingSo: 0.05..1.0,
        BeginningSo: 0.05..1.0,
        LikelySo: 0.02..1.0,
    }
    WordShape {
        Tokens: 1.0..7.0,
        Length: 1.0..5.0,
        FirstTokenUse: 0.001..0.3,
        LastTokenUse: 0.001..0.3,
        InnerTokenUse: 0.001..0.3,
        Productive: 1.0..200.0,
        /// Likeness in spelling to a translation that names the synset, to any member, to any translation.
        Cognate: 1.0..1.0,
        CognateMember: 1.0..1.0,
        CognateElsewhere: 1.0..1.0,
        /// How much likelier the synset's field is for words with this affix.
        EndingField: 0.2..12.0,
        BeginningField: 0.2..12.0,
    }
    Relatives {
        /// The translations of the word's parts and of its kin, by their place in the signature.
        PartMembers: 0.05..3.0,
        PartRelated: 0.05..3.0,
        PartGloss: 0.05..3.0,
        KinMembers: 0.05..3.0,
        KinRelated: 0.05..3.0,
        KinGloss: 0.05..3.0,
        /// Their links to the synset, and to its neighbours.
        KinAgree: 0.05..3.0,
        KinNear: 0.05..3.0,
    }
    Synset {
        Members: 1.0..15.0,
        SynsetCount: 1.0..300.0,
        Relations: 1.0..100.0,
        SenseRelations: 1.0..12.0,
        Examples: 1.0..6.0,
        GlossLength: 30.0..200.0,
        Instance: 1.0..1.0,
        Topical: 1.0..1.0,
        /// Regional, slang, or otherwise marked in use.
        Marked: 1.0..1.0,
        Satellite: 1.0..1.0,
        Person: 1.0..1.0,
        Living: 1.0..1.0,
        Artifact: 1.0..1.0,
        Concrete: 1.0..1.0,
        Action: 1.0..1.0,
        Quality: 1.0..1.0,
        Capitalized: 1.0..1.0,
        Proper: 1.0..1.0,
        /// Both the word and the member are names.
        NameFits: 1.0..1.0,
    }
    Corpus {
        /// Per million tokens.
        Frequency: 3.0..5000.0,
        Unseen: 1.0..1.0,
        /// The word's share of the occurrences of the best translation's words, and of the synset's.
        ShareOfLemma: 0.1..1.0,
        ShareOfSynset: 0.1..1.0,
        /// Corpus neighbours' translations in the signature, and their links at or beside the synset.
        Company: 0.01..2.0,
        CompanyNear: 0.02..2.0,
        /// The sampler's θ over its prior.
        ThetaLift: 0.5..8.0,
    }
    Clusters {
        /// The word's induced senses; 0 if it was not clustered, or the link is not among its likeliest.
        Clusters: 1.0..4.0,
        /// How far the best cluster, and the mean one, lie toward the synset and away from it.
        BestFit: 0.5..0.8,
        MeanFit: 0.5..0.8,
        Misfit: 0.5..0.4,
        /// How near it comes to being the best fit of some cluster.
        FitLead: 3.0..1.0,
        ClusterShare: 0.3..1.0,
    }
    Competition {
        /// The other links of the synset, the translation and the sense group. Those of the whole word
        /// are no rivals, or a homonym would lose its minor meanings.
        SynsetWords: 1.0..100.0,
        SynsetBest: 0.3..1.0,
        SynsetMass: 0.3..15.0,
        SynsetMean: 0.1..1.0,
        OtherPosBest: 0.3..1.0,
        TranslationBest: 0.3..1.0,
        TranslationMass: 0.3..6.0,
        /// How near the link comes to being the best sense of a translation, of one that several
        /// dictionaries give, and of a sense group.
        Lead: 3.0..1.0,
        VouchedLead: 3.0..1.0,
        GroupLead: 3.0..1.0,
        /// How much of a translation's senses, as other words take them up, is this one.
        Uptake: 0.1..1.0,
        GroupUnexplained: 0.3..1.0,
        /// The word's own links to neighbours, to sisters, in the same field, and with like signatures.
        OwnNearBest: 0.1..1.0,
        OwnNearMass: 0.1..4.0,
        OwnSisters: 0.1..4.0,
        OwnField: 0.1..1.0,
        OwnCloseness: 0.005..2.0,
    }
}

pub(crate) const KINDS: usize = Kind::ALL.len();

impl Feature {
    /// Features are listed kind by kind; this is where each kind's run ends.
    pub const KIND_ENDS: [usize; KINDS] = {
        let (mut ends, mut feature) = ([0; KINDS], 0);
        while feature < FEATURES {
            ends[Feature::ALL[feature].kind() as usize] = feature + 1;
            feature += 1;
        }
        ends
    };
}

pub(crate) const FEATURES: usize = Feature::ALL.len();

/// A link's features, each compressed to a byte.
pub(crate) type Row = [u8; FEATURES];

/// Features as they are worked out. None is negative, and one that is not set is 0.
#[derive(Clone, Copy)]
pub(super) struct Values([f32; FEATURES]);

impl Values {
    pub const ZERO: Self = Self([0.0; FEATURES]);

    #[inline(always)]
    pub fn get(&self, feature: Feature) -> f32 {
        self.0[feature as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, feature: Feature, value: f32) {
        self.0[feature as usize] = value;
    }

    #[inline(always)]
    pub fn flag(&mut self, feature: Feature, holds: bool) {
        self.set(feature, f32::from(holds));
    }

    #[inline(always)]
    pub fn add(&mut self, feature: Feature, value: f32) {
        self.0[feature as usize] += value;
    }

    #[inline(always)]
    pub fn raise(&mut self, feature: Feature, value: f32) {
        if value > self.get(feature) {
            self.set(feature, value);
        }
    }
}

/// Turns [`Values`] into bytes.
pub(super) struct Compressor {
    slopes: [f32; FEATURES],
    gains: [f32; FEATURES],
}

impl Compressor {
    pub fn new() -> Self {
        let scales: [_; FEATURES] = std::array::from_fn(|feature| Feature::ALL[feature].scale());
        Self {
            slopes: scales.map(|(knee, _)| 1.0 / knee),
            gains: scales.map(|(knee, top)| 255.0 / ln(1.0 + top / knee)),
        }
    }

    /// Fills in the features that `values` has, and leaves the row's others as they are.
    pub fn write(&self, values: &Values, row: &mut Row) {
        compress(self, &values.0, row);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn compress(compressor: &Compressor, values: &[f32; FEATURES], row: &mut Row) {
    for feature in 0..FEATURES {
        let code = ln(1.0 + values[feature].max(0.0) * compressor.slopes[feature]) * compressor.gains[feature];
        // Adding 2²³ rounds to a whole number and leaves it in the low bits.
        row[feature] |= (code.min(255.0) + 8_388_608.0).to_bits() as u8;
    }
}
