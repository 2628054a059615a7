//! Web addresses, and the short names of published wordnets.

use crate::error::{Error, Result, closest};

/// The Open Multilingual Wordnet's members, each released as `omw-<code>`.
const OMW_MEMBERS: &str =
    "en en31 arb bg ca cmn da el es eu fi fr gl he hr id is it iwn ja lt nb nl nn pl pt ro sk sl sq sv th zsm";
/// Princeton's older versions, which it has held since its release 2.0.
const OMW_OLD_ENGLISH: &str = "en15 en16 en17 en171 en20 en21";

/// The mirrors of `location` if it is an address or a short name such as `oewn:2024`; `None` if it is neither.
pub(super) fn resolve(location: &str) -> Result<Option<Vec<String>>> {
    if let Some((scheme, _)) = location.split_once("://") {
        return match scheme.to_lowercase().as_str() {
            "https" | "http" => Ok(Some(vec![location.into()])),
            _ => {
                Err(Error::statement(format!("{scheme} addresses cannot be read"))
                    .help("give a path or an https address"))
            }
        };
    }
    let Some((id, version)) = location.split_once(':') else { return Ok(None) };
    if location.contains(['/', '\\']) || !version.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let id = id.to_lowercase();
    let published = published();
    if let Some((_, versions)) = published.iter().find(|(known, _)| *known == id) {
        if versions.contains(&version) {
            return Ok(Some(mirrors(&id, version)));
        }
        return Err(Error::statement(format!("{id} has no known version {version}"))
            .help(format!("use one of {}, or give an https address", versions.join(", "))));
    }
    let error = Error::statement(format!("\"{location}\" is neither a file nor a known wordnet"));
    Err(error.help(match closest(&id, published.iter().map(|(known, _)| known.as_str())) {
        Some(meant) => format!("did you mean {meant}?"),
        None => "give a path, an https address, or a name such as \"omw-en:2.0\" or \"oewn:2024\"".into(),
    }))
}

/// Each wordnet's id and its versions.
fn published() -> Vec<(String, &'static [&'static str])> {
    let singles: [(&str, &[&str]); 8] = [
        ("oewn", &["2025+", "2025", "2024", "2023", "2022", "2021"]),
        ("ewn", &["2020", "2019"]),
        ("odenet", &["1.4", "1.3"]),
        ("omw", &["2.0", "1.4"]),
        ("own", &["1.0.0"]),
        ("own-en", &["1.0.0"]),
        ("own-pt", &["1.0.0"]),
        ("kurdnet", &["1.0"]),
    ];
    let omw = |codes: &'static str, versions| codes.split(' ').map(move |code| (format!("omw-{code}"), versions));
    let singles = singles.into_iter().map(|(id, versions)| (id.to_owned(), versions));
    singles.chain(omw(OMW_MEMBERS, &["2.0", "1.4"][..])).chain(omw(OMW_OLD_ENGLISH, &["2.0"][..])).collect()
}

fn mirrors(id: &str, version: &str) -> Vec<String> {
    let release =
        |repository, tag: &str, file: &str| format!("https://github.com/{repository}/releases/download/{tag}/{file}");
    let (tag, archive) = (format!("v{version}"), format!("{id}-{version}.tar.xz"));
    match id {
        "oewn" | "ewn" => {
            let file = format!("english-wordnet-{}.xml.gz", version.replace('+', "-plus"));
            let mut mirrors = vec![format!("https://en-word.net/static/{file}")];
            if matches!(version, "2022" | "2023" | "2024") {
                mirrors.push(release("globalwordnet/english-wordnet", &format!("{version}-edition"), &file));
            }
            mirrors
        }
        "odenet" => vec![release("hdaSprachtechnologie/odenet", &tag, &archive)],
        "own" | "own-en" | "own-pt" => vec![release("own-pt/openWordnet-PT", &tag, &format!("{id}.tar.gz"))],
        "kurdnet" => vec![release("sinaahmadi/kurdnet", &archive, &archive)],
        _ => vec![release("omwn/omw-data", &tag, &archive)],
    }
}

/// An address as it may be shown and stored: decoded, and without the password or query that could be a secret.
pub(super) fn public_name(address: &str) -> String {
    let address = address.split(['?', '#']).next().unwrap_or_default();
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    format!("{scheme}://{host}{}", percent_encoding::percent_decode_str(path).decode_utf8_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_stand_for_release_files() {
        let address = |name| resolve(name).unwrap().unwrap().remove(0);
        assert_eq!(address("omw-en:2.0"), "https://github.com/omwn/omw-data/releases/download/v2.0/omw-en-2.0.tar.xz");
        assert_eq!(address("oewn:2025+"), "https://en-word.net/static/english-wordnet-2025-plus.xml.gz");
        assert_eq!(resolve("oewn:2024").unwrap().unwrap().len(), 2);
        assert_eq!(resolve(r"C:\words.tsv").unwrap(), None);
    }
}
