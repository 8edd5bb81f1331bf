//! Artifacts that are not boards: scripts, Rust types, the built-in ones, and their workspaces.

#[cfg(test)]
mod faults;
#[cfg(test)]
mod links;
#[cfg(test)]
mod manual;
#[cfg(test)]
mod native;
#[cfg(test)]
mod scripts;
#[cfg(test)]
mod support;
#[cfg(test)]
mod waiting;
#[cfg(test)]
mod workspaces;
