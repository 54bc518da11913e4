//! Classifies and places a whole signature, for callers that start from C types rather than from IR.

use crate::{Convention, Disagreements, Layout, Passing, Placement, Placer, Role, Shape, Step, Target};

/// A function's result and arguments. For a variadic call, list every argument after promotion and use
/// [`Convention::Base`].
#[derive(Clone, Debug)]
pub struct Signature {
    pub convention: Convention,
    /// `None` for `void`.
    pub result: Option<Layout>,
    pub parameters: Vec<Layout>,
}

/// How and where one value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlacedValue {
    pub passing: Passing,
    pub placement: Placement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedSignature {
    pub result: PlacedValue,
    pub parameters: Vec<PlacedValue>,
    /// The state after the last parameter, which tells where a further one would go.
    pub rest: Placer,
}

impl Signature {
    pub fn place(&self) -> PlacedSignature {
        let mut placer = Placer::new(self.convention);
        let passing = self.result.map_or(Passing::Ignored, |layout| self.convention.classify_result(&layout));
        let placement = match passing {
            Passing::Indirect => Placement { step: Step::ResultInMemory, ..placer.place(passing.shape()) },
            _ => self.convention.place_result(passing.shape()),
        };
        let parameters = self.parameters.iter().map(|layout| {
            let passing = self.convention.classify_argument(layout);
            PlacedValue { passing, placement: placer.place(passing.shape()) }
        });
        PlacedSignature { result: PlacedValue { passing, placement }, parameters: parameters.collect(), rest: placer }
    }

    /// What other compilers are known to do differently with the result, and with each parameter where it stands.
    pub fn disagreements(&self, target: &Target) -> (Disagreements, Vec<Disagreements>) {
        let of = |layout, role| Disagreements::of(layout, role, self.convention, target);
        let mut placer = Signature { parameters: Vec::new(), ..*self }.place().rest;
        let parameters = self.parameters.iter().map(|layout| {
            let shape = self.convention.classify_argument(layout).shape();
            let start = |align| placer.clone().place(Shape { size: shape.size.max(4), align, ..shape }).location_of(0);
            let is_aligned_anyway = start(4) == start(8);
            placer.place(shape);
            let found = of(layout, Role::Argument);
            if is_aligned_anyway { found - Disagreements::ABOUT_ALIGNMENT } else { found }
        });
        (self.result.as_ref().map_or(Disagreements::empty(), |layout| of(layout, Role::Result)), parameters.collect())
    }
}
