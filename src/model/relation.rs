//! Relations between synsets and between senses.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! relations {
    ($($variant:ident = $name:literal,)*) => {
        /// A relation, under its name in the Global WordNet Association's WN-LMF.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Relation {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Relation {
            /// Every relation, Princeton's first.
            pub const ALL: &[Relation] = &[$(Relation::$variant,)*];

            /// The WN-LMF name, such as `mero_part`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Relation::$variant => $name,)*
                }
            }

            /// The relation with this WN-LMF name.
            pub fn from_name(name: &str) -> Option<Relation> {
                match name {
                    $($name => Some(Relation::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

// Relations are stored by position: add new ones at the end.
relations! {
    Hypernym = "hypernym",
    Hyponym = "hyponym",
    InstanceHypernym = "instance_hypernym",
    InstanceHyponym = "instance_hyponym",
    HoloMember = "holo_member",
    HoloPart = "holo_part",
    HoloSubstance = "holo_substance",
    MeroMember = "mero_member",
    MeroPart = "mero_part",
    MeroSubstance = "mero_substance",
    Antonym = "antonym",
    Also = "also",
    Similar = "similar",
    Attribute = "attribute",
    Entails = "entails",
    Causes = "causes",
    Derivation = "derivation",
    Pertainym = "pertainym",
    Participle = "participle",
    DomainTopic = "domain_topic",
    HasDomainTopic = "has_domain_topic",
    DomainRegion = "domain_region",
    HasDomainRegion = "has_domain_region",
    Exemplifies = "exemplifies",
    IsExemplifiedBy = "is_exemplified_by",
    Agent = "agent",
    AntoConverse = "anto_converse",
    AntoGradable = "anto_gradable",
    AntoSimple = "anto_simple",
    Augmentative = "augmentative",
    BeInState = "be_in_state",
    BodyPart = "body_part",
    ByMeansOf = "by_means_of",
    ClassifiedBy = "classified_by",
    Classifies = "classifies",
    CoAgentInstrument = "co_agent_instrument",
    CoAgentPatient = "co_agent_patient",
    CoAgentResult = "co_agent_result",
    CoInstrumentAgent = "co_instrument_agent",
    CoInstrumentPatient = "co_instrument_patient",
    CoInstrumentResult = "co_instrument_result",
    CoPatientAgent = "co_patient_agent",
    CoPatientInstrument = "co_patient_instrument",
    CoResultAgent = "co_result_agent",
    CoResultInstrument = "co_result_instrument",
    CoRole = "co_role",
    Destination = "destination",
    Diminutive = "diminutive",
    Direction = "direction",
    EqSynonym = "eq_synonym",
    Event = "event",
    Feminine = "feminine",
    HasAugmentative = "has_augmentative",
    HasDiminutive = "has_diminutive",
    HasFeminine = "has_feminine",
    HasMasculine = "has_masculine",
    HasMetaphor = "has_metaphor",
    HasMetonym = "has_metonym",
    HasYoung = "has_young",
    HoloLocation = "holo_location",
    HoloPortion = "holo_portion",
    Holonym = "holonym",
    InManner = "in_manner",
    Instrument = "instrument",
    Involved = "involved",
    InvolvedAgent = "involved_agent",
    InvolvedDirection = "involved_direction",
    InvolvedInstrument = "involved_instrument",
    InvolvedLocation = "involved_location",
    InvolvedPatient = "involved_patient",
    InvolvedResult = "involved_result",
    InvolvedSourceDirection = "involved_source_direction",
    InvolvedTargetDirection = "involved_target_direction",
    IrSynonym = "ir_synonym",
    IsCausedBy = "is_caused_by",
    IsEntailedBy = "is_entailed_by",
    IsSubeventOf = "is_subevent_of",
    Location = "location",
    MannerOf = "manner_of",
    Masculine = "masculine",
    Material = "material",
    MeroLocation = "mero_location",
    MeroPortion = "mero_portion",
    Meronym = "meronym",
    Metaphor = "metaphor",
    Metonym = "metonym",
    Other = "other",
    Patient = "patient",
    Property = "property",
    RestrictedBy = "restricted_by",
    Restricts = "restricts",
    Result = "result",
    Role = "role",
    SecondaryAspectIp = "secondary_aspect_ip",
    SecondaryAspectPi = "secondary_aspect_pi",
    SimpleAspectIp = "simple_aspect_ip",
    SimpleAspectPi = "simple_aspect_pi",
    SourceDirection = "source_direction",
    State = "state",
    StateOf = "state_of",
    Subevent = "subevent",
    TargetDirection = "target_direction",
    Undergoer = "undergoer",
    Uses = "uses",
    Vehicle = "vehicle",
    Young = "young",
}

impl Relation {
    /// The relations that people mean by a name: a WN-LMF name in any letter case or in the plural,
    /// one of NLTK's, or `meronym` or `holonym` for every kind of those.
    pub fn named(name: &str) -> Option<Vec<Relation>> {
        let is_family = |relation: &Relation| matches!(relation, Relation::Meronym | Relation::Holonym);
        if let Some(relation) = Relation::from_name(name).filter(|relation| !is_family(relation)) {
            return Some(vec![relation]);
        }
        let name = name.trim().to_lowercase().replace([' ', '-'], "_");
        let of_kind =
            |kind: &str| Relation::ALL.iter().copied().filter(|relation| relation.as_str().starts_with(kind)).collect();
        let singular = name.strip_suffix('s').unwrap_or(&name);
        let standard = match singular {
            "meronym" | "holonym" => return Some(of_kind(&singular[..4])),
            "part_meronym" => "mero_part",
            "member_meronym" => "mero_member",
            "substance_meronym" => "mero_substance",
            "part_holonym" => "holo_part",
            "member_holonym" => "holo_member",
            "substance_holonym" => "holo_substance",
            "derivationally_related_form" => "derivation",
            "entailment" => "entails",
            "cause" => "causes",
            "similar_to" | "verb_group" => "similar",
            "also_see" | "see_also" => "also",
            _ => singular,
        };
        Relation::from_name(&name).or(Relation::from_name(standard)).map(|relation| vec![relation])
    }

    /// Whether it leads one step up the taxonomy, from a kind or from an instance.
    pub fn is_hypernym(self) -> bool {
        matches!(self, Relation::Hypernym | Relation::InstanceHypernym)
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
