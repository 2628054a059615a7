//! Links the `vazhe` command so that it starts sooner on Linux. Programs that embed the library are
//! not affected.

use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=startup.ld");
    let is_wanted = var("PROFILE") == "release" && !var("CARGO_FEATURE_CLI").is_empty();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if !is_wanted || !var("TARGET").ends_with("-linux-gnu") || is_static {
        return;
    }
    let unwinder = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().map(|output| output.stdout);
    let unwinder = String::from_utf8(unwinder.unwrap_or_default()).unwrap_or_default();
    let arguments = [
        // Its tables of languages, stop words and Unicode classes hold some 100,000 pointers, and
        // relocating them took longer than opening a database and answering. The heap, the stack and
        // the shared libraries are still placed at random.
        "-no-pie".to_owned(),
        // With GCC's unwinder built in, there is one shared library fewer to load.
        format!("-Wl,--whole-archive,{},--no-whole-archive", unwinder.trim()),
        format!("-T{}/startup.ld", var("CARGO_MANIFEST_DIR")),
    ];
    for argument in arguments.iter().filter(|argument| linker_takes(argument)) {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}

/// Tries it on an empty program, since users choose their linker, and gold and mold refuse the script.
fn linker_takes(argument: &str) -> bool {
    let source = Path::new(&var("OUT_DIR")).join("empty.rs");
    let linker = std::env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}"));
    let mut rustc = Command::new(var("RUSTC"));
    rustc.args(var("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f')).args(linker);
    rustc.args(["--target", &var("TARGET"), "--out-dir", &var("OUT_DIR"), &format!("-Clink-arg={argument}")]);
    std::fs::write(&source, "fn main() {}").is_ok() && rustc.arg(source).output().is_ok_and(|run| run.status.success())
}

fn var(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
