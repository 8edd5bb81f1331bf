//! Workspaces, artifacts and organisation boards.
