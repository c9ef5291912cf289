//! The scripts and the content are built into the program, so a change to them needs a new build.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=content");
}
