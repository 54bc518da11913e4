//! The AAPCS32's rules, each on the smallest signature that shows it.

use halfcc_abi::Convention::{Base, Vfp};
use halfcc_abi::*;
use pretty_assertions::assert_eq;

const CHAR: Layout = Layout::scalar(Scalar::U8);
const INT: Layout = Layout::scalar(Scalar::I32);
const LONG_LONG: Layout = Layout::scalar(Scalar::I64);
const HALF: Layout = Layout::scalar(Scalar::Half);
const FLOAT: Layout = Layout::scalar(Scalar::Float);
const DOUBLE: Layout = Layout::scalar(Scalar::Double);
const PACKED: RecordAttributes = RecordAttributes { packed: true, aligned: None, pragma_pack: None };
const ALIGNED: RecordAttributes = RecordAttributes { packed: false, aligned: Some(8), pragma_pack: None };

fn spell(value: &PlacedValue) -> String {
    value.placement.locations().map(|location| location.to_string()).collect::<Vec<_>>().join(",")
}

fn arguments(convention: Convention, parameters: &[Layout]) -> Vec<String> {
    Signature { convention, result: None, parameters: parameters.to_vec() }
        .place()
        .parameters
        .iter()
        .map(spell)
        .collect()
}

fn result(convention: Convention, layout: Layout) -> String {
    let placed = Signature { convention, result: Some(layout), parameters: Vec::new() }.place().result;
    if placed.passing == Passing::Indirect { "memory".to_owned() } else { spell(&placed) }
}

fn record(kind: RecordKind, attributes: RecordAttributes, members: &[Member]) -> (Layout, Vec<u64>) {
    let mut builder = RecordBuilder::new(kind, attributes);
    let offsets = members.iter().map(|&member| builder.add(member).bit_offset).collect();
    (builder.finish(), offsets)
}

fn structure(attributes: RecordAttributes, members: &[Layout]) -> Layout {
    record(RecordKind::Struct, attributes, &members.iter().copied().map(Member::new).collect::<Vec<_>>()).0
}

fn unnamed(layout: Layout, width: u32) -> Member {
    Member { named: false, ..Member::bit_field(layout, width) }
}

#[test]
fn floats_and_halves_back_fill_until_a_candidate_is_stacked() {
    assert_eq!(arguments(Vfp, &[FLOAT, DOUBLE, HALF, FLOAT]), ["s0", "d1", "s1", "s4"]);
    let parameters = [&[FLOAT][..], &[DOUBLE; 6], &[Layout::structure([DOUBLE.array(2)]), FLOAT]].concat();
    assert_eq!(arguments(Vfp, &parameters)[7..], ["sp+0", "sp+16"]);
}

#[test]
fn core_registers_never_back_fill() {
    assert_eq!(arguments(Vfp, &[INT, INT, INT, LONG_LONG, INT]), ["r0", "r1", "r2", "sp+0", "sp+8"]);
    assert_eq!(arguments(Base, &[HALF, DOUBLE, HALF, HALF]), ["r0", "r2,r3", "sp+0", "sp+4"]);
}

#[test]
fn composites_split_only_while_the_stack_is_empty() {
    let four = Layout::structure([INT.array(4)]);
    assert_eq!(arguments(Vfp, &[INT, four])[1], "r1,r2,r3,sp+0");
    assert_eq!(arguments(Vfp, &[INT, Layout::structure([LONG_LONG.array(2)])])[1], "r2,r3,sp+0");
    assert_eq!(arguments(Base, &[INT, Layout::vector(Scalar::Float, 4)])[1], "r2,r3,sp+0");
    assert_eq!(arguments(Vfp, &[&[DOUBLE; 9][..], &[INT, four, INT]].concat())[9..], ["r0", "sp+8", "sp+24"]);
}

#[test]
fn only_direct_members_decide_the_alignment_of_an_argument() {
    let aligned = structure(ALIGNED, &[INT, INT]);
    assert_eq!(arguments(Base, &[INT, aligned])[1], "r1,r2");
    assert_eq!(arguments(Base, &[INT, Layout::structure([aligned])])[1], "r2,r3");
    assert_eq!(arguments(Base, &[INT, structure(PACKED, &[LONG_LONG])])[1], "r1,r2");
    assert_eq!(arguments(Base, &[INT, INT.aligned(8), INT, LONG_LONG.aligned(4)]), ["r0", "r1", "r2", "sp+0"]);
}

#[test]
fn homogeneous_aggregates() {
    let first = |layout| arguments(Vfp, &[FLOAT, layout]).remove(1);
    assert_eq!(first(structure(ALIGNED, &[FLOAT])), "r0,r1");
    assert_eq!(first(structure(ALIGNED, &[FLOAT, FLOAT])), "s1,s2");
    assert_eq!(first(structure(PACKED, &[Layout::complex(Scalar::Double), DOUBLE])), "d1,d2,d3");
    assert_eq!(first(Layout::structure([Layout::vector(Scalar::Half, 8), Layout::vector(Scalar::U8, 16)])), "q1,q2");
    assert_eq!(first(Layout::structure([Layout::vector(Scalar::Float, 2), DOUBLE])), "r0,r1,r2,r3");
    assert_eq!(first(Layout::structure([Layout::structure([]), FLOAT])), "s1");
    assert_eq!(first(Layout::structure([FLOAT, FLOAT.array(0)])), "r0");
    assert_eq!(first(Layout::structure([FLOAT.array(5)])), "r0,r1,r2,r3,sp+0");
    assert_eq!(first(Layout::structure([HALF, HALF])), "r0");
    let members = [Member::new(FLOAT), Member::new(FLOAT.array(3)), unnamed(INT, 0)];
    assert_eq!(first(record(RecordKind::Union, RecordAttributes::default(), &members).0), "s1,s2,s3");
}

#[test]
fn results() {
    let both = |layout| [Base, Vfp].map(|convention| result(convention, layout));
    assert_eq!(both(HALF), ["r0", "s0"]);
    assert_eq!(both(DOUBLE), ["r0,r1", "d0"]);
    assert_eq!(both(Layout::structure([DOUBLE])), ["memory", "d0"]);
    assert_eq!(both(Layout::complex(Scalar::Float)), ["memory", "s0,s1"]);
    assert_eq!(both(Layout::complex(Scalar::Half)), ["r0", "r0"]);
    assert_eq!(both(Layout::vector(Scalar::Float, 4)), ["r0,r1,r2,r3", "q0"]);
    assert_eq!(both(Layout::vector(Scalar::Half, 2)), ["r0", "r0"]);
    assert_eq!(both(Layout::vector(Scalar::Float, 8)), ["memory", "memory"]);
    assert_eq!(both(Layout::structure([])), ["", ""]);
}

#[test]
fn bit_fields() {
    let laid_out = |attributes, members: &[Member]| {
        let (layout, offsets) = record(RecordKind::Struct, attributes, members);
        (layout.size, layout.align, offsets)
    };
    let (plain, byte) = (RecordAttributes::default(), Member::new(CHAR));
    let straddling = [Member::bit_field(INT, 30), Member::bit_field(INT, 4)];
    assert_eq!(laid_out(plain, &[byte, unnamed(INT, 0), byte]), (8, 4, vec![0, 32, 32]));
    assert_eq!(laid_out(plain, &[byte, unnamed(LONG_LONG, 0), byte]), (16, 8, vec![0, 64, 64]));
    assert_eq!(laid_out(plain, &straddling), (8, 4, vec![0, 32]));
    assert_eq!(laid_out(PACKED, &straddling), (5, 1, vec![0, 30]));
    assert_eq!(laid_out(RecordAttributes { pragma_pack: Some(2), ..plain }, &straddling), (6, 2, vec![0, 30]));
}

#[test]
fn a_disagreement_about_alignment_needs_an_odd_position() {
    let packed = record(RecordKind::Struct, PACKED, &[Member::bit_field(LONG_LONG, 40)]).0;
    let signature = Signature { convention: Base, result: Some(packed), parameters: vec![packed, INT, packed] };
    let none = Disagreements::empty();
    assert_eq!(
        signature.disagreements(&Target::default()),
        (none, vec![Disagreements::PACKED_WIDE_BIT_FIELD, none, none])
    );
}
