//! Molang, the expression language of Bedrock and GeckoLib files: text to bytecode to a number.

mod functions;
mod lexer;
mod machine;
mod parser;

use std::collections::HashMap;

use self::functions::Function;
pub use self::machine::{Machine, Moment};
use crate::{Result, ensure};

/// Bytes of one expression.
pub const MAX_LENGTH: usize = 16_384;
/// Levels of nesting in one expression.
pub const MAX_DEPTH: usize = 64;
/// Queries and variables of one clip, temporaries included.
pub const MAX_NAMES: usize = 128;
/// Rounds of one `loop`, as in the game.
const MAX_ROUNDS: f64 = 1024.0;
/// Instructions that loops and dice may repeat in one [`Machine`]. After that they end at once.
const MAX_REPEATS: usize = 1 << 16;
/// Values that wait for an operator.
const MAX_STACK: usize = 128;

/// The value of a variable that nothing has set. It reads as 0, but `??` passes over it.
pub const UNSET: f64 = f64::NAN;

/// One expression of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expression(u32);

/// A query, a variable or a temporary.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    /// In lower case and in full, such as `query.is_baby` or `query.property('a:b')`.
    pub text: String,
    /// Whether an expression assigns to it.
    pub is_written: bool,
}

impl Name {
    /// Whether it lasts for one pose only, and so is no parameter.
    pub fn is_temporary(&self) -> bool {
        self.text.starts_with("temp.")
    }
}

/// Expressions that share their names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    code: Vec<Op>,
    /// Each expression's text and first instruction.
    expressions: Vec<(String, usize)>,
    by_text: HashMap<String, Expression>,
    names: Vec<Name>,
}

/// An instruction of a stack machine. Jumps give a position in the code.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Push(f64),
    Read(Builtin),
    Load(u8),
    /// If the name is set, pushes it and jumps.
    LoadOr(u8, u32),
    /// Takes a value and leaves 0.
    Store(u8),
    Call(Function),
    /// Keeps this many values of the stack.
    Keep(u8),
    Jump(u32),
    JumpIfZero(u32),
    /// Limits the count on top of the stack.
    BeginLoop,
    /// Counts it down, or jumps once it is spent. The target also tells the body's length.
    NextRound(u32),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Builtin {
    AnimTime,
    LifeTime,
    DeltaTime,
    KeyFraction,
    This,
}

impl Program {
    /// Compiles an expression. An error changes nothing.
    pub fn add(&mut self, text: &str) -> Result<Expression> {
        if let Some(&known) = self.by_text.get(text) {
            return Ok(known);
        }
        let (length, start) = (text.len(), self.code.len());
        ensure!(
            length <= MAX_LENGTH,
            LimitExceeded,
            "a Molang expression has {length} bytes; the limit is {MAX_LENGTH}"
        );
        let written: Vec<bool> = self.names.iter().map(|name| name.is_written).collect();
        parser::compile(text, self).inspect_err(|_| {
            self.code.truncate(start);
            self.names.truncate(written.len());
            self.names.iter_mut().zip(written).for_each(|(name, was)| name.is_written = was);
        })?;
        let expression = Expression(self.expressions.len() as u32);
        self.expressions.push((text.to_owned(), start));
        self.by_text.insert(text.to_owned(), expression);
        Ok(expression)
    }

    /// An expression as it was given.
    pub fn text(&self, expression: Expression) -> &str {
        &self.expressions[expression.0 as usize].0
    }

    /// What a [`Machine`] holds values for, in their order.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// The number of instructions.
    pub fn size(&self) -> usize {
        self.code.len()
    }

    /// Whether the clip's time alone decides every value, at a cost that its size bounds.
    pub fn depends_on_time_alone(&self) -> bool {
        self.names.iter().all(Name::is_temporary)
            && self.code.iter().all(|op| match op {
                Op::Read(Builtin::LifeTime | Builtin::DeltaTime) | Op::BeginLoop => false,
                Op::Call(function) => !function.is_random(),
                _ => true,
            })
    }

    /// Whether an expression reads the clip's time.
    pub fn reads_time(&self) -> bool {
        self.code.contains(&Op::Read(Builtin::AnimTime))
    }

    /// Whether an expression reads `this`.
    pub fn reads_this(&self) -> bool {
        self.code.contains(&Op::Read(Builtin::This))
    }
}
