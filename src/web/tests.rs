//! The guards and the calls, over a socket, with headers that a browser would not let a test set.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex, Weak, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use super::{Limits, assets, serve, serve_within};
use crate::{Database, ErrorKind, Monitor, Params};

struct Server {
    host: String,
    token: String,
    folder: tempfile::TempDir,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Reply {
    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Server {
    fn start(limits: Limits) -> Self {
        let (folder, (sender, ready)) = (tempfile::tempdir().unwrap(), mpsc::channel());
        let database = Database::demo(folder.path().join("db"), &Monitor::default()).unwrap();
        std::thread::spawn(move || serve_within(limits, database, 0, |at| sender.send(at.to_owned()).unwrap()));
        let address = ready.recv().unwrap();
        let [_, _, host, token, _] = address.split('/').collect::<Vec<_>>()[..] else { panic!("{address}") };
        Self { host: host.into(), token: token.into(), folder }
    }

    fn send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let usual = format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}{usual}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut reply = Vec::new();
        // A server that refuses a body unread may reset the connection after its answer.
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[("Host", &self.host)], "")
    }

    fn call(&self, name: &str, body: Value) -> Reply {
        let headers = [("Host", self.host.as_str()), ("Origin", &format!("http://{}", self.host))];
        self.send(&format!("POST /{}/api/{name}", self.token), &headers, &body.to_string())
    }

    fn query(&self, script: &str) -> Reply {
        self.call("query", json!({ "script": script }))
    }

    fn rows(&self, script: &str) -> Value {
        self.query(script).json()["tables"][0]["rows"].take()
    }
}

/// Runs a test that changes nothing on a server that such tests share, and that goes with the last of them.
fn reading(test: impl FnOnce(&Server)) {
    static SHARED: Mutex<Weak<Server>> = Mutex::new(Weak::new());
    let server = {
        let mut shared = SHARED.lock().unwrap();
        let server = shared.upgrade().unwrap_or_else(|| Arc::new(Server::start(Limits::default())));
        *shared = Arc::downgrade(&server);
        server
    };
    test(&server);
}

#[test]
fn every_path_needs_the_token() {
    reading(|server| {
        assert!(server.host.starts_with("127.0.0.1:"));
        let page = server.get(&format!("/{}/", server.token));
        assert_eq!(page.status, 200);
        assert!(page.head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
        let wrong = "0".repeat(32);
        for path in ["/", "//", "/assets/js/app.js", &format!("/{wrong}/"), &format!("/{}0/", server.token)] {
            let reply = server.get(path);
            assert_eq!(reply.status, 403, "{path}");
            assert!(!reply.body.contains(&server.token));
        }
        let headers = [("Host", server.host.as_str()), ("Origin", &format!("http://{}", server.host))];
        assert_eq!(server.send(&format!("POST /{wrong}/api/query"), &headers, r#"{"script":"STATS"}"#).status, 403);
    });
}

#[test]
fn other_hosts_and_origins_are_refused() {
    reading(|server| {
        let status = |headers: &[(&str, &str)]| {
            server.send(&format!("POST /{}/api/query", server.token), headers, r#"{"script":"STATS"}"#).status
        };
        for (name, expected) in [("127.0.0.1", 200), ("localhost", 200), ("example.test", 403), ("localhost.test", 403)]
        {
            let host = server.host.replace("127.0.0.1", name);
            assert_eq!(status(&[("Host", &host), ("Origin", &format!("http://{host}"))]), expected, "{name}");
        }
        assert_eq!(status(&[("Host", "127.0.0.1:1"), ("Origin", "http://127.0.0.1:1")]), 403);
        for origin in ["http://example.test", "http://127.0.0.1:1", "null"] {
            assert_eq!(status(&[("Host", &server.host), ("Origin", origin)]), 403, "{origin}");
        }
        assert_eq!(status(&[("Host", &server.host)]), 403);
    });
}

#[test]
fn the_asset_folder_is_served_and_nothing_else() {
    reading(|server| {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web/assets");
        let files = walkdir::WalkDir::new(folder).into_iter().filter(|entry| entry.as_ref().unwrap().path().is_file());
        assert_eq!(files.count(), assets::FILES.len() + 1, "each file but index.html is listed in assets.rs");
        let get = |name| server.get(&format!("/{}/assets/{name}", server.token));
        assert!(get("js/app.js").head.contains("text/javascript"));
        assert_eq!(get("../mod.rs").status, 404);
    });
}

#[test]
fn the_console_neither_writes_nor_names_files() {
    reading(|server| {
        let (present, absent) = (server.folder.path().join("present.tsv"), server.folder.path().join("absent.tsv"));
        std::fs::write(&present, "word\tsynset\tlabel\n").unwrap();
        for statement in [
            "EXPORT LANG fa TO $absent",
            "STATS; LINKS | EXPORT TO $absent",
            "BACKUP TO $absent",
            "INGEST JUDGMENTS $present LANG fa",
            "INDUCE $present LANG fa",
            "DISAMBIGUATE FILE $present LANG fa",
            "EVALUATE LINKS LANG fa AGAINST $present",
            "EVALUATE CLUSTERS AGAINST $present",
            "ACCEPT \"شیر\" AS lion.n.01",
            "BUILD LINKS",
        ] {
            let params = json!({ "present": present, "absent": absent });
            let reply = server.call("query", json!({ "script": statement, "params": params }));
            assert!(reply.status == 400 && reply.body.contains("only reads"), "{statement}: {}", reply.body);
        }
        assert!(!absent.exists());
    });
}

#[test]
fn an_answer_has_typed_columns_notes_and_the_spot_of_an_error() {
    reading(|server| {
        let answer = server.query("SENSES lion LANG en SELECT word, synset LIMIT 1; SENSES liom").json();
        assert_eq!(answer["tables"][0]["columns"], json!([["word", "word"], ["synset", "synset"]]));
        assert_eq!(answer["tables"][0]["rows"], json!([["lion", "02129165-n"]]));
        assert!(answer["notes"][0].as_str().unwrap().contains("did you mean \"lion\""));
        assert_eq!(
            server.query("SENSES \"شیر\" SELECT glos, p").json()["spot"],
            json!(["SENSES \"شیر\" SELECT ", "glos", ", p"])
        );
    });
}

#[test]
fn the_curve_agrees_with_the_engine() {
    reading(|server| {
        let curve = server.call("curve", json!({ "lang": "fa" })).json();
        let points = curve.as_array().unwrap();
        assert_eq!(points.last().unwrap()["size"], server.rows("LINKS LANG fa SELECT count")[0][0]);
        assert_eq!([&points[99]["size"], &points[100]["size"]], [100, 110]);
        for point in points.iter().step_by(20) {
            let row = server.rows(&format!("LINKS LANG fa LIMIT {} | SELECT avg(p), min(p)", point["size"]));
            assert!((point["precision"].as_f64().unwrap() - row[0][0].as_f64().unwrap()).abs() < 1e-5);
            assert_eq!(point["p"], row[0][1]);
        }
    });
}

#[test]
fn an_export_is_the_statements_file_and_takes_no_path() {
    reading(|server| {
        let path = server.folder.path().join("top.xml");
        let params = Params::new().with("path", path.to_str().unwrap());
        let database = Database::open(server.folder.path().join("db")).unwrap();
        database.execute("EXPORT TOP 7 LANG fa TO $path", &params).unwrap();
        let export = |format: &str| json!({ "what": "links", "lang": "fa", "top": 7, "format": format });
        let reply = server.call("export", export("xml"));
        assert_eq!(reply.body, std::fs::read_to_string(&path).unwrap());
        assert!(reply.head.contains("vazhe-notes: wrote%207%20links\r\n"), "{}", reply.head);

        assert_eq!(server.call("export", export("../top.xml")).status, 400);
        let mut named = export("xml");
        named["path"] = json!(path);
        assert_eq!(server.call("export", named).status, 422);
    });
}

#[test]
fn judgments_are_bound_and_other_writers_show() {
    let server = Server::start(Limits::default());
    let judge = |verdict, word| {
        server.call("judge", json!({ "verdict": verdict, "word": word, "synset": "02129165-n", "lang": "fa" })).status
    };
    let (judged, odd) = (|| server.rows("JUDGMENTS SELECT word, label"), r#"x" AS dog.n.01; REJECT "y"#);
    assert_eq!([judge("accept", odd), judge("reject", "شیر")], [200, 200]);
    assert_eq!(judged(), json!([[odd, 1], ["شیر", 0]]));
    assert_eq!([judge("undo", odd), judge("undo", odd), judge("repair", odd)], [200, 400, 422]);
    assert_eq!(judged(), json!([["شیر", 0]]));

    Database::open(server.folder.path().join("db")).unwrap().execute("UNDO", &Params::new()).unwrap();
    assert_eq!(judged(), json!([]));
}

#[test]
fn bodies_rows_and_time_are_limited() {
    let server = Server::start(Limits { body_bytes: 200, rows: 5, export_time: Duration::ZERO, ..Limits::default() });
    assert_eq!(server.query(&"STATS;".repeat(50)).status, 413);
    let answer = server.query("SYNSETS LIMIT 3; SYNSETS LIMIT 3").json();
    let size = |table: &Value| (table["rows"].as_array().unwrap().len(), table["truncated"] == true);
    assert_eq!([size(&answer["tables"][0]), size(&answer["tables"][1])], [(3, false), (2, true)]);
    assert_eq!(server.call("export", json!({ "what": "judgments", "lang": "fa" })).status, 503);

    let late = Server::start(Limits { query_time: Duration::ZERO, ..Limits::default() }).query("SYNSETS SELECT count");
    assert!(late.status == 503 && late.body.contains("limit of 0 seconds"), "{}", late.body);
}

#[test]
fn it_does_not_start_without_a_database_or_a_free_port() {
    reading(|server| {
        let start = |name, port| {
            serve(Database::open(server.folder.path().join(name)).unwrap(), port, |_| panic!("it started")).unwrap_err()
        };
        assert_eq!(start("missing", 0).kind(), ErrorKind::NotADatabase);
        let taken = server.host.rsplit(':').next().unwrap().parse().unwrap();
        assert!(start("db", taken).to_string().contains("another port"));
    });
}
