//! Turns a layout into the way that it is passed (AAPCS32: Parameter Passing, stage B; Result Return).

use crate::layout::{BaseType, Class, Layout, Scalar};
use crate::place::{Convention, Shape};

/// Composites larger than this are passed `byval`. The bytes go to the same place either way.
const LARGEST_WORD_ARRAY: u64 = 64;

/// How the sender widens an integer to 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Sign,
    Zero,
}

/// The form in which a parameter or result crosses a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// It has size 0 and takes no slot.
    Ignored,
    /// A scalar of 4 or 8 bytes, or a vector of 8 or 16 bytes, as itself.
    Direct(Shape),
    /// A narrow integer, widened by the sender.
    Extended(Extension),
    /// A half, as the low 16 bits of an `i32` (base) or a `float` (VFP). The top 16 bits are unspecified.
    HalfSlot(Convention),
    /// The bytes of a composite or an odd vector, as `[N x i32]`. A result takes one word.
    Words(u32),
    /// The bytes of a composite with 8-byte alignment, as `[N x i64]`.
    DoubleWords(u32),
    /// A homogeneous aggregate, as `[count x base]`, which is aligned to `align` if it is stacked.
    Homogeneous { base: BaseType, count: u32, align: u32 },
    /// A large composite argument, copied from memory to its registers and stack bytes (`byval`).
    ByValue { size: u32, align: u32 },
    /// A result that the callee writes to the address in r0 (`sret`).
    Indirect,
}

impl Passing {
    /// What placement sees. For an indirect result that is the pointer.
    pub fn shape(self) -> Shape {
        match self {
            Self::Ignored => Shape::WORD.array(0),
            Self::Direct(shape) => shape,
            Self::Extended(_) | Self::HalfSlot(Convention::Base) | Self::Indirect => Shape::WORD,
            Self::HalfSlot(Convention::Vfp) => Shape::float(4),
            Self::Words(count) => Shape::WORD.array(count),
            Self::DoubleWords(count) => Shape::integer(8).array(count),
            Self::Homogeneous { base, count, align } => base.shape().array(count).aligned(align),
            Self::ByValue { size, align } => Shape::composite(size, align),
        }
    }
}

impl BaseType {
    /// The shape of one element.
    pub fn shape(self) -> Shape {
        match self {
            Self::Half | Self::Float | Self::Double => Shape::float(self.size()),
            Self::Vector64 | Self::Vector128 => Shape::vector(self.size()),
        }
    }
}

impl Convention {
    /// How an argument is passed, once C's promotions are done.
    pub fn classify_argument(self, layout: &Layout) -> Passing {
        if let Some(passing) = self.classify_in_either_direction(layout) {
            return passing;
        }
        let align = layout.argument_align();
        if layout.size > LARGEST_WORD_ARRAY {
            return Passing::ByValue { size: layout.size.min(i32::MAX as u64) as u32, align };
        }
        let count = (layout.size as u32).div_ceil(align);
        if align == 8 { Passing::DoubleWords(count) } else { Passing::Words(count) }
    }

    /// How a result is returned.
    pub fn classify_result(self, layout: &Layout) -> Passing {
        let otherwise = if layout.size <= 4 { Passing::Words(1) } else { Passing::Indirect };
        self.classify_in_either_direction(layout).unwrap_or(otherwise)
    }

    /// Everything but an ordinary composite.
    fn classify_in_either_direction(self, layout: &Layout) -> Option<Passing> {
        match (layout.class, layout.homogeneous()) {
            _ if layout.size == 0 => Some(Passing::Ignored),
            (Class::Scalar(scalar), _) => Some(self.classify_scalar(scalar)),
            (Class::Vector, Some((base, _))) => Some(Passing::Direct(base.shape())),
            (Class::Composite, Some((base, count))) if self == Convention::Vfp && base != BaseType::Half => {
                Some(Passing::Homogeneous { base, count, align: layout.argument_align() })
            }
            _ => None,
        }
    }

    fn classify_scalar(self, scalar: Scalar) -> Passing {
        match scalar {
            Scalar::I8 | Scalar::I16 => Passing::Extended(Extension::Sign),
            Scalar::Bool | Scalar::U8 | Scalar::U16 => Passing::Extended(Extension::Zero),
            Scalar::I32 | Scalar::U32 | Scalar::I64 | Scalar::U64 | Scalar::Pointer => {
                Passing::Direct(Shape::integer(scalar.size()))
            }
            Scalar::Half | Scalar::BFloat => Passing::HalfSlot(self),
            Scalar::Float | Scalar::Double => Passing::Direct(Shape::float(scalar.size())),
        }
    }
}
