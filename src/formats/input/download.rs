//! Fetching an address into the user's cache.

use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{CONTROLS, utf8_percent_encode};
use tempfile::NamedTempFile;
use ureq::http::{Response, Uri};
use ureq::{Agent, Body};
use xxhash_rust::xxh3::xxh3_128;

use super::Options;
use super::address::public_name;
use super::file::Watched;
use crate::error::{Error, ErrorKind, Result};
use crate::monitor::Monitor;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 10;
const MAX_DOWNLOAD_BYTES: u64 = 32 << 30;

/// The first mirror that the cache holds or that answers, and its file in the cache.
pub(super) fn fetch<'a>(mirrors: &'a [String], options: &Options, monitor: &Monitor) -> Result<(&'a str, PathBuf)> {
    let folder = cache_folder()?;
    let cached = |address: &str| folder.join(format!("{:032x}", xxh3_128(address.as_bytes())));
    if let Some(address) = mirrors.iter().find(|address| !options.refresh && cached(address).is_file()) {
        return Ok((address, cached(address)));
    }
    let mut failure = failed("there is no address to try");
    for address in mirrors {
        monitor.check()?;
        match download(address, &folder, &cached(address), options.timeout.unwrap_or(DEFAULT_TIMEOUT), monitor) {
            Ok(()) => return Ok((address, cached(address))),
            Err(error) => failure = error.in_file(public_name(address)),
        }
    }
    Err(failure)
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = std::env::var_os("VAZHE_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen.or_else(|| Some(dirs::cache_dir()?.join("vazhe"))).ok_or_else(|| {
        Error::new(ErrorKind::Io, "there is no cache folder for downloads").help("set VAZHE_CACHE to a folder")
    })
}

fn download(address: &str, folder: &Path, target: &Path, timeout: Duration, monitor: &Monitor) -> Result<()> {
    let body = request(address, timeout)?.into_body();
    // A login page or a repository's view of a file would otherwise be cached in the file's place.
    if body.mime_type() == Some("text/html") {
        return Err(
            Error::input("the server sent a web page, not a data file").help("give the address of the raw file")
        );
    }
    let too_large = || failed(format_args!("the file is larger than {} GiB", MAX_DOWNLOAD_BYTES >> 30));
    let total = body.content_length();
    if total.is_some_and(|total| total > MAX_DOWNLOAD_BYTES) {
        return Err(too_large());
    }
    let in_cache = |cause| Error::io(folder, cause);
    std::fs::create_dir_all(folder).map_err(in_cache)?;
    let mut partial = NamedTempFile::new_in(folder).map_err(in_cache)?;
    let stage = format!("downloading {}", public_name(address).rsplit('/').next().unwrap_or_default());
    let mut body = Watched::new(io::Read::take(body.into_reader(), MAX_DOWNLOAD_BYTES + 1), stage, total, monitor);
    let size = io::copy(&mut body, &mut partial).map_err(|cause| cause.downcast::<Error>().unwrap_or_else(failed))?;
    if size > MAX_DOWNLOAD_BYTES {
        return Err(too_large());
    }
    partial.as_file().sync_all().map_err(in_cache)?;
    partial.persist(target).map_err(|failure| in_cache(failure.error))?;
    Ok(())
}

fn request(address: &str, timeout: Duration) -> Result<Response<Body>> {
    let mut uri = parse(address)?;
    let local = is_loopback(&uri);
    let config = Agent::config_builder()
        .user_agent(concat!("vazhe/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_per_write(Some(timeout))
        .http_status_as_error(false)
        // Redirects are followed here, so that each hop is held to the same rule.
        .max_redirects(0)
        .max_redirects_will_error(false);
    let agent = if local { config.proxy(None) } else { config }.build().new_agent();
    for _ in 0..=MAX_REDIRECTS {
        if uri.scheme_str() != Some("https") && !(local && is_loopback(&uri)) {
            return Err(Error::statement("plain http is open to tampering, and is used only on this computer")
                .help("use an https address, or download the file yourself and give its path"));
        }
        let response = agent.get(&uri).call().map_err(failed)?;
        let status = response.status();
        match response.headers().get("location").and_then(|location| location.to_str().ok()) {
            Some(location) if status.is_redirection() => uri = parse(&absolute(&uri, location))?,
            _ if status == 200 => return Ok(response),
            _ => return Err(failed(format_args!("the server answered {status}"))),
        }
    }
    Err(failed(format_args!("there are more than {MAX_REDIRECTS} redirects")))
}

/// Reads an address as people paste it, with spaces and letters of any script.
fn parse(address: &str) -> Result<Uri> {
    let encoded = utf8_percent_encode(address, &const { CONTROLS.add(b' ') }).to_string();
    encoded.parse().map_err(|cause| Error::statement(format!("this is not a web address: {cause}")).help("check it"))
}

/// Where a redirect from `base` leads.
fn absolute(base: &Uri, location: &str) -> String {
    let scheme = base.scheme_str().unwrap_or_default();
    let authority = base.authority().map_or("", |authority| authority.as_str());
    match location {
        _ if location.split(['/', '?']).next().is_some_and(|start| start.ends_with(':')) => location.into(),
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{scheme}://{authority}{location}"),
        _ => format!("{scheme}://{authority}{}/{location}", base.path().rsplit_once('/').unwrap_or_default().0),
    }
}

fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("the download failed: {cause}"))
        .help("check the address and the network, or download the file yourself and give its path")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_computer_is_loopback() {
        let loopback = |address| is_loopback(&parse(address).unwrap());
        assert!(loopback("http://127.0.0.1:8080/a b") && loopback("http://[::1]/") && loopback("http://localhost/"));
        assert!(!loopback("http://localhost.example/") && !loopback("http://127.0.0.1@example.invalid/"));
    }
}
