//! Sizes and alignments of C types (AAPCS32: Data Types and Alignment), with the summary that classification needs.
//!
//! A [`Layout`] is a small value built from the layouts of its parts, so no type is ever walked twice.

use crate::{Disagreements, RecordKind};

/// A fundamental data type. Enums take the integer type that holds them, and `long double` is [`Scalar::Double`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    Pointer,
    /// `_Float16` or `__fp16`.
    Half,
    /// `__bf16`.
    BFloat,
    Float,
    Double,
}

impl Scalar {
    /// The size in bytes, which is also the alignment.
    pub const fn size(self) -> u32 {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::Half | Self::BFloat => 2,
            Self::I32 | Self::U32 | Self::Pointer | Self::Float => 4,
            Self::I64 | Self::U64 | Self::Double => 8,
        }
    }
}

/// What the procedure call standard takes a type to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Scalar(Scalar),
    Vector,
    /// A struct, union, array or complex number.
    Composite,
}

/// A type that homogeneous aggregates are made of. Vectors count as one type when their sizes agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BaseType {
    /// An aggregate of halves is homogeneous, yet no candidate for VFP registers.
    Half,
    Float,
    Double,
    Vector64,
    Vector128,
}

impl BaseType {
    pub const fn size(self) -> u32 {
        match self {
            Self::Half => 2,
            Self::Float => 4,
            Self::Double | Self::Vector64 => 8,
            Self::Vector128 => 16,
        }
    }
}

/// The fundamental types found in a type, once it is flattened (AAPCS32: Homogeneous Aggregates).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Contents {
    Nothing,
    /// One to four elements with no padding.
    Homogeneous(BaseType, u8),
    Mixed,
}

impl Contents {
    pub(crate) fn of(base: BaseType, count: u64) -> Self {
        if (1..=4).contains(&count) { Self::Homogeneous(base, count as u8) } else { Self::Mixed }
    }

    /// These contents, in a record of `size` bytes. Padding spoils them.
    pub(crate) fn filling(self, size: u64) -> Self {
        match self {
            Self::Homogeneous(base, count) if u64::from(base.size()) * u64::from(count) != size => Self::Mixed,
            Self::Nothing if size != 0 => Self::Mixed,
            contents => contents,
        }
    }

    /// These contents, with those of one more member.
    pub(crate) fn joined(self, added: Self, kind: RecordKind) -> Self {
        match (self, added) {
            (Self::Nothing, other) | (other, Self::Nothing) => other,
            (Self::Homogeneous(base, ours), Self::Homogeneous(other, theirs)) if base == other => {
                Self::of(base, if kind == RecordKind::Union { ours.max(theirs) } else { ours + theirs }.into())
            }
            _ => Self::Mixed,
        }
    }

    fn repeated(self, times: u64) -> Self {
        match self {
            _ if times == 0 => Self::Mixed,
            Self::Homogeneous(base, count) => Self::of(base, times.saturating_mul(count.into())),
            other => other,
        }
    }
}

/// The layout of a complete type. Records come from [`crate::RecordBuilder`].
///
/// ```
/// use halfcc_abi::{Layout, Scalar};
///
/// let taps = Layout::scalar(Scalar::Half).array(3);
/// assert_eq!((taps.size, taps.align), (6, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// In bytes. It saturates, so that the caller can refuse what is too large.
    pub size: u64,
    /// In bytes, as `_Alignof` gives it.
    pub align: u32,
    pub class: Class,
    /// The alignment before any adjustment of the type as a whole, which is what argument passing goes by.
    pub(crate) natural_align: u32,
    pub(crate) contents: Contents,
    /// The same, but leaving out member records that hold no data, as clang does.
    pub(crate) data_contents: Contents,
    /// Traits of the type that can make other compilers pass it differently.
    pub(crate) traits: Disagreements,
}

impl Layout {
    pub const fn scalar(scalar: Scalar) -> Self {
        let contents = match scalar {
            Scalar::Half | Scalar::BFloat => Contents::Homogeneous(BaseType::Half, 1),
            Scalar::Float => Contents::Homogeneous(BaseType::Float, 1),
            Scalar::Double => Contents::Homogeneous(BaseType::Double, 1),
            _ => Contents::Mixed,
        };
        Self::natural(Class::Scalar(scalar), scalar.size() as u64, scalar.size(), contents)
    }

    /// A vector of `lanes` elements, which must be a power of two.
    pub fn vector(element: Scalar, lanes: u32) -> Self {
        let size = u64::from(element.size()) * u64::from(lanes);
        let contents = match size {
            8 => Contents::Homogeneous(BaseType::Vector64, 1),
            16 => Contents::Homogeneous(BaseType::Vector128, 1),
            _ => Contents::Mixed,
        };
        let mut layout = Self::natural(Class::Vector, size, size.clamp(1, 8) as u32, contents);
        layout.traits.set(Disagreements::LARGE_VECTOR, size > 16 && element == Scalar::Half);
        layout
    }

    /// `_Complex` of `element`.
    pub fn complex(element: Scalar) -> Self {
        Self::scalar(element).array(2)
    }

    /// An array of this type. A flexible array member has length 0.
    pub fn array(self, length: u64) -> Self {
        Layout {
            size: self.size.saturating_mul(length),
            class: Class::Composite,
            natural_align: self.align,
            contents: self.contents.repeated(length),
            data_contents: self.data_contents.repeated(length),
            ..self
        }
    }

    /// This type under a typedef with an `aligned` attribute, which may raise or lower the alignment.
    pub fn aligned(self, align: u32) -> Self {
        Layout { align, ..self }
    }

    /// The `_Atomic` version of this type: aligned to its size, if an exclusive access can have that size.
    pub fn atomic(self) -> Self {
        let align =
            if matches!(self.size, 2 | 4 | 8 | 16) { self.align.max(self.size.min(8) as u32) } else { self.align };
        Layout { align, traits: self.traits | Disagreements::ATOMIC_MEMBER, ..self }
    }

    /// The base type and element count, if the type is made of one to four floating-point values or vectors.
    pub fn homogeneous(&self) -> Option<(BaseType, u32)> {
        match self.contents {
            Contents::Homogeneous(base, count) => Some((base, count.into())),
            _ => None,
        }
    }

    /// The alignment of an argument of this type, in registers, on the stack and for `va_arg`: 4 or 8 (B.5).
    pub fn argument_align(&self) -> u32 {
        self.natural_align.clamp(4, 8)
    }

    pub(crate) const fn natural(class: Class, size: u64, align: u32, contents: Contents) -> Self {
        Layout {
            size,
            align,
            class,
            natural_align: align,
            contents,
            data_contents: contents,
            traits: Disagreements::empty(),
        }
    }
}
