//! The types of IR values: scalars, vectors of scalars, and short arrays of either.

use std::fmt;

/// What one lane of a value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Void,
    I1,
    I8,
    I16,
    I32,
    I64,
    Half,
    BFloat,
    Float,
    Double,
    Ptr,
    /// The outputs of an inline assembly statement that has several; see [`crate::InlineAsm::outputs`].
    Tuple,
}

impl Scalar {
    /// Each scalar with its spelling and width in bits, in declaration order.
    pub(crate) const TABLE: [(Scalar, &'static str, u32); 12] = [
        (Scalar::Void, "void", 0),
        (Scalar::I1, "i1", 1),
        (Scalar::I8, "i8", 8),
        (Scalar::I16, "i16", 16),
        (Scalar::I32, "i32", 32),
        (Scalar::I64, "i64", 64),
        (Scalar::Half, "half", 16),
        (Scalar::BFloat, "bfloat", 16),
        (Scalar::Float, "float", 32),
        (Scalar::Double, "double", 64),
        (Scalar::Ptr, "ptr", 32),
        (Scalar::Tuple, "{}", 0),
    ];

    pub const fn bits(self) -> u32 {
        Self::TABLE[self as usize].2
    }

    pub const fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    /// The integer of 1, 8, 16, 32 or 64 bits that is the narrowest to hold `bits`.
    pub const fn int(bits: u32) -> Scalar {
        match bits {
            0..=1 => Scalar::I1,
            2..=8 => Scalar::I8,
            9..=16 => Scalar::I16,
            17..=32 => Scalar::I32,
            _ => Scalar::I64,
        }
    }
}

/// The type of a value. The constants may be used as patterns.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type {
    pub scalar: Scalar,
    /// The length of `[N x T]`, or 0. Arrays carry composites across calls, and tuples of vectors.
    pub members: u8,
    /// The lanes of `<N x T>`, or 0 for a scalar.
    pub lanes: u16,
}

impl Type {
    pub const VOID: Type = Type::of(Scalar::Void);
    pub const I1: Type = Type::of(Scalar::I1);
    pub const I8: Type = Type::of(Scalar::I8);
    pub const I16: Type = Type::of(Scalar::I16);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const I64: Type = Type::of(Scalar::I64);
    pub const HALF: Type = Type::of(Scalar::Half);
    pub const BFLOAT: Type = Type::of(Scalar::BFloat);
    pub const FLOAT: Type = Type::of(Scalar::Float);
    pub const DOUBLE: Type = Type::of(Scalar::Double);
    pub const PTR: Type = Type::of(Scalar::Ptr);
    pub const TUPLE: Type = Type::of(Scalar::Tuple);

    pub const fn of(scalar: Scalar) -> Type {
        Type { scalar, members: 0, lanes: 0 }
    }

    /// The narrowest integer type that holds `bits`.
    pub const fn int(bits: u32) -> Type {
        Type::of(Scalar::int(bits))
    }

    pub const fn vector(scalar: Scalar, lanes: u32) -> Type {
        Type { scalar, members: 0, lanes: lanes as u16 }
    }

    pub const fn array(self, members: u32) -> Type {
        Type { members: members as u8, ..self }
    }

    /// The type of one member of an array.
    pub const fn member(self) -> Type {
        Type { members: 0, ..self }
    }

    /// The type of one lane.
    pub const fn lane(self) -> Type {
        Type::of(self.scalar)
    }

    /// The same shape with other lanes.
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        Type { scalar, ..self }
    }

    pub const fn with_lanes(self, lanes: u32) -> Type {
        Type { lanes: lanes as u16, ..self }
    }

    /// The same shape with integer lanes of the same width.
    pub const fn as_int(self) -> Type {
        self.with_scalar(Scalar::int(self.scalar.bits()))
    }

    /// The number of lanes, counting a scalar as one.
    pub const fn lane_count(self) -> u32 {
        if self.lanes == 0 { 1 } else { self.lanes as u32 }
    }

    pub const fn lane_bits(self) -> u32 {
        self.scalar.bits()
    }

    pub const fn bits(self) -> u32 {
        self.lane_bits() * self.lane_count() * if self.members == 0 { 1 } else { self.members as u32 }
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub const fn is_array(self) -> bool {
        self.members != 0
    }

    pub const fn is_vector(self) -> bool {
        self.lanes != 0 && self.members == 0
    }

    /// Neither a vector nor an array.
    pub const fn is_scalar(self) -> bool {
        self.lanes == 0 && self.members == 0
    }

    /// An integer or a vector of them.
    pub const fn is_int(self) -> bool {
        !self.is_array() && matches!(self.scalar, Scalar::I1 | Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    /// A floating-point number or a vector of them.
    pub const fn is_float(self) -> bool {
        !self.is_array() && matches!(self.scalar, Scalar::Half | Scalar::BFloat | Scalar::Float | Scalar::Double)
    }

    /// All the bits of one lane.
    pub const fn lane_mask(self) -> u64 {
        match u64::MAX.checked_shr(64 - self.lane_bits()) {
            Some(mask) => mask,
            None => 0,
        }
    }

    /// The top bit of one lane.
    pub const fn sign_bit(self) -> u64 {
        self.lane_mask() ^ (self.lane_mask() >> 1)
    }

    /// Reads one lane's bits as a signed number.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.lane_bits();
        (bits.wrapping_shl(unused) as i64).wrapping_shr(unused)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.members, self.lanes) {
            (0, 0) => out.write_str(self.scalar.name()),
            (0, lanes) => write!(out, "<{lanes} x {}>", self.scalar.name()),
            (members, _) => write!(out, "[{members} x {}]", self.member()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
