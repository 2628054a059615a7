//! Links the `vazhe` command so that it starts sooner on Linux. Programs that embed the library are
//! not affected.

use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name: &str| std::env::var(name).unwrap_or_default();
    let is_static = var("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if var("CARGO_CFG_TARGET_OS") != "linux" || var("CARGO_CFG_TARGET_ENV") != "gnu" || is_static {
        return;
    }
    // Its tables of languages, stop words and Unicode classes hold some 100,000 pointers, and
    // relocating them took longer than opening a database and answering. The heap, the stack and
    // the shared libraries are still placed at random.
    println!("cargo::rustc-link-arg-bins=-no-pie");

    // With GCC's unwinder built in, there is one shared library fewer to load.
    let found = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().map(|output| output.stdout);
    let unwinder = String::from_utf8(found.unwrap_or_default()).unwrap_or_default();
    if var("HOST") == var("TARGET") && Path::new(unwinder.trim()).is_absolute() {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,{},--no-whole-archive", unwinder.trim());
    }
}
