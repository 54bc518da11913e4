//! Runs the intrinsics under QEMU.

mod against_clang;
mod calls;
mod chains;
