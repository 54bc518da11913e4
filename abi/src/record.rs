//! Lays out structs and unions, member by member (AAPCS32: Composite Types, Bit-fields).

use crate::Disagreements;
use crate::layout::{Class, Contents, Layout};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RecordKind {
    #[default]
    Struct,
    Union,
}

/// What is said of a record as a whole. Alignments are in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RecordAttributes {
    pub packed: bool,
    pub aligned: Option<u32>,
    /// The `#pragma pack` in force.
    pub pragma_pack: Option<u32>,
}

/// A member as it is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub layout: Layout,
    /// The width of a bit-field, named or not.
    pub bit_width: Option<u32>,
    /// Whether the member has a name. Only bit-fields without one are special.
    pub named: bool,
    pub packed: bool,
    /// From `_Alignas` or an `aligned` attribute on the member, in bytes.
    pub aligned: Option<u32>,
}

impl Member {
    /// A named member with no attributes.
    pub fn new(layout: Layout) -> Self {
        Member { layout, bit_width: None, named: true, packed: false, aligned: None }
    }

    /// A named bit-field with no attributes.
    pub fn bit_field(layout: Layout, width: u32) -> Self {
        Member { bit_width: Some(width), ..Self::new(layout) }
    }
}

/// Where a member ended up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberPosition {
    /// From the start of the record. A multiple of 8 unless the member is a bit-field.
    pub bit_offset: u64,
    /// The member's alignment in bytes, after packing and attributes.
    pub align: u32,
}

/// Takes the members of a record in order, and gives its [`Layout`].
///
/// ```
/// use halfcc_abi::{Layout, Member, RecordAttributes, RecordBuilder, RecordKind, Scalar};
///
/// // struct { char a; int :0; char b; }
/// let mut record = RecordBuilder::new(RecordKind::Struct, RecordAttributes::default());
/// record.add(Member::new(Layout::scalar(Scalar::U8)));
/// record.add(Member { named: false, ..Member::bit_field(Layout::scalar(Scalar::I32), 0) });
/// assert_eq!(record.add(Member::new(Layout::scalar(Scalar::U8))).bit_offset, 32);
/// let layout = record.finish();
/// assert_eq!((layout.size, layout.align), (8, 4));
/// ```
#[derive(Clone, Debug)]
pub struct RecordBuilder {
    kind: RecordKind,
    attributes: RecordAttributes,
    size_in_bits: u64,
    member_align: u32,
    contents: Contents,
    data_contents: Contents,
    traits: Disagreements,
    has_wide_bit_field: bool,
    has_data: bool,
}

impl RecordBuilder {
    pub fn new(kind: RecordKind, attributes: RecordAttributes) -> Self {
        RecordBuilder {
            kind,
            attributes,
            size_in_bits: 0,
            member_align: 1,
            contents: Contents::Nothing,
            data_contents: Contents::Nothing,
            traits: Disagreements::empty(),
            has_wide_bit_field: false,
            has_data: false,
        }
    }

    pub fn add(&mut self, member: Member) -> MemberPosition {
        let start = if self.kind == RecordKind::Union { 0 } else { self.size_in_bits };
        let (position, bits) = match member.bit_width {
            Some(width) => (self.position_bit_field(&member, width, start), width.into()),
            None => (self.position_ordinary(&member, start), member.layout.size.saturating_mul(8)),
        };
        self.size_in_bits = self.size_in_bits.max(position.bit_offset.saturating_add(bits));
        self.member_align = self.member_align.max(position.align);
        self.note_contents(&member);
        position
    }

    pub fn finish(self) -> Layout {
        let align = self.member_align.max(self.attributes.aligned.unwrap_or(1));
        let size = round_up(self.size_in_bits, align) / 8;
        let contents = self.contents.filling(size);
        let data_contents = if self.has_data { self.data_contents.filling(size) } else { Contents::Nothing };
        let mut traits = self.traits;
        traits.set(Disagreements::PACKED_WIDE_BIT_FIELD, self.has_wide_bit_field && self.member_align < 8);
        traits.set(Disagreements::ONLY_UNNAMED_BIT_FIELDS, !self.has_data && size != 0);
        Layout { align, data_contents, traits, ..Layout::natural(Class::Composite, size, self.member_align, contents) }
    }

    fn position_ordinary(&self, member: &Member, start: u64) -> MemberPosition {
        let own = if self.is_packed(member) { 1 } else { member.layout.align };
        let align = self.limit(own.max(member.aligned.unwrap_or(1)));
        MemberPosition { bit_offset: round_up(start, align), align }
    }

    fn position_bit_field(&self, member: &Member, width: u32, start: u64) -> MemberPosition {
        let container = member.layout;
        let requested = member.aligned.unwrap_or(1);
        // No kind of packing applies to a zero-width field.
        if width == 0 {
            let align = container.align.max(requested);
            return MemberPosition { bit_offset: round_up(start, align), align };
        }
        let mut bit_offset = member.aligned.map_or(start, |align| round_up(start, self.limit(align)));
        let under_pragma = self.attributes.pragma_pack.is_some();
        let first_bit = bit_offset % (u64::from(container.align) * 8);
        if first_bit + u64::from(width) > container.size * 8 && !under_pragma && !self.is_packed(member) {
            bit_offset = round_up(bit_offset, container.align);
        }
        let own = if self.is_packed(member) && !under_pragma { 1 } else { container.align };
        MemberPosition { bit_offset, align: self.limit(own.max(requested)) }
    }

    fn note_contents(&mut self, member: &Member) {
        let layout = &member.layout;
        let added = |own| match member.bit_width {
            Some(0) => Contents::Nothing,
            Some(_) => Contents::Mixed,
            None => own,
        };
        self.contents = self.contents.joined(added(layout.contents), self.kind);
        self.data_contents = self.data_contents.joined(added(layout.data_contents), self.kind);
        self.traits |= layout.traits;
        if member.bit_width.is_some() {
            self.has_data |= member.named;
            self.has_wide_bit_field |= layout.align >= 8;
        } else {
            self.has_data |= layout.size != 0 && !layout.traits.contains(Disagreements::ONLY_UNNAMED_BIT_FIELDS);
        }
        if member.bit_width == Some(0) && self.kind == RecordKind::Union {
            self.traits |= Disagreements::UNION_WITH_ZERO_WIDTH_FIELD;
        }
    }

    fn is_packed(&self, member: &Member) -> bool {
        member.packed || self.attributes.packed
    }

    fn limit(&self, align: u32) -> u32 {
        self.attributes.pragma_pack.map_or(align, |limit| align.min(limit))
    }
}

/// Rounds a count of bits up to a multiple of `align` bytes.
fn round_up(bits: u64, align: u32) -> u64 {
    bits.checked_next_multiple_of(u64::from(align) * 8).unwrap_or(u64::MAX)
}

impl Layout {
    /// A struct of plain members.
    pub fn structure(members: impl IntoIterator<Item = Layout>) -> Self {
        let mut record = RecordBuilder::new(RecordKind::Struct, RecordAttributes::default());
        for layout in members {
            record.add(Member::new(layout));
        }
        record.finish()
    }
}
