//! The values of literals, and arithmetic on constants with the results that the target would give.

pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod number;
