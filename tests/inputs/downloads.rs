//! Addresses, against a server on this computer.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Desk, WORDS, clean_links, files_in, gzip};

struct Server {
    root: String,
    requests: Arc<AtomicUsize>,
}

impl Server {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { root: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                requests.fetch_add(1, Ordering::SeqCst);
                let path = request[0].split([' ', '?']).nth(1).unwrap();
                let body = gzip(WORDS);
                let (status, sent) = match path {
                    "/my%20words.tsv.gz" => ("200 OK", body.len()),
                    "/moved" => ("302 Found\r\nLocation: my%20words.tsv.gz", body.len()),
                    "/loop" => ("302 Found\r\nLocation: /loop", body.len()),
                    "/page" => ("200 OK\r\nContent-Type: text/html", body.len()),
                    "/cut" | "/stalled" => ("200 OK", 20),
                    _ => ("404 Not Found", body.len()),
                };
                let head = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
                stream.write_all(&[head.as_bytes(), &body[..sent]].concat()).unwrap();
                if path == "/stalled" {
                    // Returns when the client gives up.
                    let _ = stream.read(&mut [0]);
                }
            }
        });
        server
    }

    fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

#[test]
fn a_download_is_cached_until_refreshed() {
    let (server, desk) = (Server::start(), Desk::new());
    let address = format!("{}/my words.tsv.gz", server.root);
    for (rest, requests) in [("LANG fa", 1), ("LANG fa", 1), ("LANG fa WITH refresh = true", 2)] {
        assert_eq!(desk.links(&address, rest).rows(), clean_links());
        assert_eq!((server.requests(), files_in(&desk.path(".cache"))), (requests, 1));
    }
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    let (server, desk) = (Server::start(), Desk::new());
    assert_eq!(desk.links(&format!("{}/moved", server.root), "LANG fa").rows(), clean_links());
    desk.links(&format!("{}/loop", server.root), "LANG fa").failed(&["more than 10 redirects"]);
}

#[test]
fn a_failed_download_leaves_nothing_in_the_cache() {
    let (server, desk) = (Server::start(), Desk::new());
    for (path, rest, cause) in [
        ("missing", "", "404"),
        ("page", "", "a web page"),
        ("cut", "", "the download failed"),
        ("stalled", "WITH timeout = 0.2", "timeout"),
    ] {
        let address = format!("{}/{path}", server.root);
        desk.links(&address, &format!("LANG fa {rest}")).failed(&[&address, cause]);
        assert_eq!(files_in(&desk.path(".cache")), 0, "{path}");
    }
}

#[test]
fn a_token_in_an_address_is_neither_shown_nor_stored() {
    let (server, desk) = (Server::start(), Desk::new());
    let outcome =
        desk.run(&format!("INGEST DICTIONARY \"{}/my words.tsv.gz?token=hush\" LANG fa; SOURCES", server.root));
    assert!(outcome.rows().contains("my words.tsv.gz") && !format!("{outcome:?}").contains("hush"), "{outcome:?}");
}

#[test]
fn an_unknown_short_name_gets_a_suggestion() {
    let desk = Desk::new();
    desk.run("INGEST WORDNET \"oewn:1999\"").failed(&["no known version 1999", "2024"]);
    desk.run("INGEST WORDNET \"odnet:1.4\"").failed(&["did you mean odenet"]);
}
