//! The inspector's files are part of the binary.

fn main() {
    println!("cargo::rerun-if-changed=inspector");
}
