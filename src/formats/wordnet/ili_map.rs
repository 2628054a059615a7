//! Tables of the Collaborative Interlingual Index, with rows like `i46642⇥02129165-n`.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::formats::table::Table;
use crate::model::SynsetKey;
use crate::report::Report;
use crate::wordnet::lexicon::{Lexicon, Synset, ili_name, ili_number};

type Map = FxHashMap<SynsetKey, u32>;

pub(super) fn is_map(file: &InputFile) -> bool {
    file.file_name().to_lowercase().starts_with("ili-map") && file.extension() == "tab"
}

/// Gives ILIs to each lexicon that has none, from the map that fits it best.
///
/// A map must fit most of a lexicon, because between versions an equal offset is a coincidence. If the user named the
/// map, a lexicon that it does not fit is an error.
pub(super) fn apply(files: &[&InputFile], named: bool, lexicons: &mut [Lexicon], report: &mut Report) -> Result<()> {
    for lexicon in lexicons.iter_mut().filter(|lexicon| lexicon.synsets.iter().all(|synset| synset.ili.is_empty())) {
        let ili =
            |map: &Map, synset: &Synset| map.get(&SynsetKey::parse(&synset.id)?).copied().filter(|_| !synset.external);
        let mut best: Option<(usize, &InputFile, Map)> = None;
        for file in files {
            let map = read(file)?;
            let fit = lexicon.synsets.iter().filter_map(|synset| ili(&map, synset)).count();
            best = best.filter(|best| best.0 >= fit).or(Some((fit, file, map)));
        }
        let total = lexicon.synsets.iter().filter(|synset| !synset.external).count();
        match best {
            Some((fit, _, map)) if fit * 2 >= total => {
                for synset in &mut lexicon.synsets {
                    synset.ili = ili_name(ili(&map, synset));
                }
            }
            Some((fit, file, _)) if named => {
                return Err(Error::input(format!("this map has only {fit} of the wordnet's {total} synsets"))
                    .in_file(file.name())
                    .help("give the map for this version of WordNet, such as ili-map-pwn31.tab for 3.1"));
            }
            _ if lexicon.header.is_base() => report.note(format!(
                "{} has no ILIs, which link wordnets across versions; add WITH ili = \"ili-map.tab\" to supply them",
                lexicon.header.id
            )),
            _ => {}
        }
    }
    Ok(())
}

fn read(file: &InputFile) -> Result<Map> {
    let mut map = Map::default();
    Table::without_header(file)?.rows(|row| {
        let ili = row.cells().find_map(|cell| ili_number(cell.trim_start_matches("ili:")));
        map.extend(row.cells().find_map(SynsetKey::parse).zip(ili));
        Ok(())
    })?;
    if map.is_empty() {
        return Err(Error::input("this is not an ILI map")
            .in_file(file.name())
            .help("each row needs an ILI and a synset, such as i46642 and 02129165-n"));
    }
    Ok(map)
}
