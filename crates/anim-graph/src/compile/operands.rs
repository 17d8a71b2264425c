//! Compiles a node's fields: numbers, vectors, joints and masks.

use anim_core::{BoneMask, JointId, Result};

use super::Compiler;
use crate::expr::{self, Names, Reading};
use crate::{ParameterType, Value, VectorValue};
use anim_program::code::{MaskIndex, Scalar};

impl Names for Compiler<'_> {
    fn parameter(&mut self, name: &str) -> Result<(u32, ParameterType)> {
        self.find_parameter(name).map(|bound| (bound.slot, bound.kind))
    }

    fn choices(&self, parameter: &str) -> &[String] {
        self.graph().choices(parameter)
    }

    fn reading(&mut self, reading: Reading<'_>) -> u32 {
        let place = self.place("");
        match reading {
            Reading::Curve(name) => {
                self.curves.read(name, place);
                self.program.values.curve(name).1
            }
            Reading::Event(name) => {
                self.events.read(name, place);
                self.program.values.event(name)
            }
            Reading::Ragdoll => self.program.values.ragdoll(),
        }
    }
}

impl Compiler<'_> {
    /// A checked constant or expression, or `default`.
    pub fn scalar(&mut self, value: Option<&Value>, default: f64) -> Result<Scalar> {
        match value {
            None => Ok(Scalar::Constant(default)),
            Some(Value::Number(number)) => Ok(Scalar::Constant(*number)),
            Some(Value::Bool(holds)) => Ok(Scalar::Constant(u8::from(*holds).into())),
            Some(Value::Expression(text)) => self.named(text),
        }
    }

    /// A parameter's name or, failing that, an expression.
    pub fn named(&mut self, text: &str) -> Result<Scalar> {
        match self.frame().parameters.get(text) {
            Some(bound) if bound.kind.width() == 1 => Ok(Scalar::Slot(bound.slot)),
            _ => expr::parse(text, self, true),
        }
    }

    /// A pair of fields such as `weight` and `weightParameter`: the parameter if one is named, else the constant.
    pub fn scalar_or_named(
        &mut self,
        value: Option<&Value>,
        name: Option<&String>,
        default: f64,
    ) -> Result<Scalar> {
        match name {
            Some(name) => self.named(name),
            None => self.scalar(value, default),
        }
    }

    /// A checked vector or rotation, or `default`.
    pub fn vector<const N: usize>(
        &mut self,
        value: Option<&VectorValue>,
        default: [f64; N],
    ) -> Result<[Scalar; N]> {
        let mut parts = default.map(Scalar::Constant);
        for (index, part) in parts.iter_mut().enumerate() {
            match value {
                None => {}
                Some(VectorValue::Parameter(name)) => {
                    *part = Scalar::Slot(self.find_parameter(name)?.slot + index as u32)
                }
                Some(VectorValue::Components(values)) => {
                    *part = self.scalar(values.get(index), 0.0)?
                }
            }
        }
        Ok(parts)
    }

    /// The joint that a name in one of the current node's fields stands for.
    pub fn joint(&self, field: &str, name: &str) -> Result<JointId> {
        self.find_joint(name).map_err(|e| self.at(field, e))
    }

    pub(super) fn find_joint(&self, name: &str) -> Result<JointId> {
        let renamed = self.enclosing().fold(name, |name, frame| {
            self.in_clip_set(frame, |set| &set.joints, name).map_or(name, String::as_str)
        });
        self.skeleton().find_joint(renamed)
    }

    /// Keeps a mask, and gives its index.
    pub fn add_mask(&mut self, mask: BoneMask) -> MaskIndex {
        self.program.masks.push(mask);
        MaskIndex::new(self.program.masks.len() - 1)
    }

    /// How much of a masked layer's root motion counts: the mask's weight at the root joint.
    pub fn motion_share(&self, mask: Option<MaskIndex>) -> f32 {
        let weight = |(mask, root): (MaskIndex, _)| self.program.masks[mask.index()].weight(root);
        mask.zip(self.motion_root).map_or(1.0, weight)
    }
}
