//! LLVM's text writes a floating-point constant of any width as the `double` of the same value.

use crate::Scalar;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

const DOUBLE_EXPONENT: u64 = 0x7ff << 52;
/// How many more fraction bits a double has than a float.
const EXTRA_FRACTION: u32 = 29;

/// The bits after conversion, and whether it was exact.
fn convert<From: FloatConvert<To>, To: Float>(bits: u64) -> (u64, bool) {
    let mut lost = false;
    let converted = From::from_bits(bits.into()).convert(&mut lost).value;
    (converted.to_bits() as u64, !lost)
}

pub fn to_double(scalar: Scalar, bits: u64) -> f64 {
    f64::from_bits(match scalar {
        Scalar::Half => convert::<Half, Double>(bits).0,
        Scalar::BFloat => convert::<BFloat, Double>(bits).0,
        // A conversion would make a signalling NaN quiet.
        Scalar::Float if f32::from_bits(bits as u32).is_nan() => {
            (bits >> 31) << 63 | DOUBLE_EXPONENT | (bits & 0x7f_ffff) << EXTRA_FRACTION
        }
        Scalar::Float => convert::<Single, Double>(bits).0,
        _ => bits,
    })
}

/// The bits of the number in a narrower format, if that holds it exactly.
pub fn from_double(scalar: Scalar, number: f64) -> Option<u64> {
    let bits = number.to_bits();
    let (narrow, is_exact) = match scalar {
        Scalar::Half => convert::<Double, Half>(bits),
        Scalar::BFloat => convert::<Double, BFloat>(bits),
        Scalar::Float if number.is_nan() => {
            let narrow = (bits >> 63) << 31 | (bits >> EXTRA_FRACTION) & 0x7fff_ffff;
            (narrow, to_double(scalar, narrow).to_bits() == bits)
        }
        Scalar::Float => convert::<Double, Single>(bits),
        _ => (bits, true),
    };
    is_exact.then_some(narrow)
}
