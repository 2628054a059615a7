//! Links the `vazhe` command at a fixed address on Linux.
//!
//! Its tables of languages, stop words and Unicode classes hold some 100,000 pointers, and
//! relocating them took longer than opening a database and answering. The heap, the stack and the
//! shared libraries are still placed at random, and programs that embed the library are not affected.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    let is_static = target("FEATURE").contains("crt-static");
    if target("OS") == "linux" && target("ENV") == "gnu" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
