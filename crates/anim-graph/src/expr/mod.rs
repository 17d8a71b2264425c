//! Small expressions over parameters, compiled to a stack machine.

mod parse;

use anim_core::Result;

pub(crate) use self::parse::parse;
use crate::def::ParameterType;
use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_VALUE};

/// Where the values of an expression's names are.
pub(crate) trait Names {
    /// A parameter's first slot, and its type.
    fn parameter(&mut self, name: &str) -> Result<(u32, ParameterType)>;

    /// The slot of a curve's value.
    fn curve(&mut self, name: &str) -> u32;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    Number(f64),
    Slot(u32),
    /// 0 is `state_time` and 1 is `state_progress`.
    State(usize),
    Call(Function),
}

/// A compiled number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    Constant(f64),
    Slot(u32),
    Code(Box<[Token]>),
}

impl Scalar {
    fn from_tokens(tokens: Vec<Token>) -> Self {
        match tokens[..] {
            [Token::Slot(slot)] => Self::Slot(slot),
            _ if tokens.iter().any(|token| matches!(token, Token::Slot(_) | Token::State(_))) => {
                Self::Code(tokens.into())
            }
            _ => Self::Constant(run(&tokens, &[], [0.0; 2])),
        }
    }

    /// Finite, and within `MAX_VALUE`.
    #[inline]
    pub fn get(&self, values: &[f64]) -> f64 {
        self.get_in_state(values, [0.0; 2])
    }

    #[inline]
    pub fn get_in_state(&self, values: &[f64], state: [f64; 2]) -> f64 {
        let value = match self {
            Self::Constant(value) => *value,
            Self::Slot(slot) => values[*slot as usize],
            Self::Code(tokens) => run(tokens, values, state),
        };
        value.clamp(-MAX_VALUE, MAX_VALUE)
    }

    pub fn constant(&self) -> Option<f64> {
        matches!(self, Self::Constant(_)).then(|| self.get(&[]))
    }

    /// The slots that it reads.
    pub fn slots(&self) -> Vec<u32> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Slot(slot) => vec![*slot],
            Self::Code(tokens) => tokens
                .iter()
                .filter_map(|token| if let Token::Slot(slot) = token { Some(*slot) } else { None })
                .collect(),
        }
    }

    pub fn reads_state(&self) -> bool {
        matches!(self, Self::Code(tokens) if tokens.iter().any(|token| matches!(token, Token::State(_))))
    }
}

#[inline(never)]
fn run(tokens: &[Token], values: &[f64], state: [f64; 2]) -> f64 {
    let mut stack = arrayvec::ArrayVec::<f64, MAX_EXPRESSION_DEPTH>::new();
    for token in tokens {
        let value = match *token {
            Token::Number(number) => number,
            Token::Slot(slot) => values[slot as usize],
            Token::State(which) => state[which],
            Token::Call(function) => {
                let first = stack.len() - function.arity();
                let result = function.call(&stack[first..]);
                stack.truncate(first);
                // Division by zero and the like give 0.
                if result.is_finite() { result } else { 0.0 }
            }
        };
        stack.push(value);
    }
    stack[0]
}

macro_rules! functions {
    ($($variant:ident $name:literal [$($argument:ident),*] => $result:expr,)*) => {
        /// An operator or a named function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Function {
            $($variant,)*
        }

        impl Function {
            const ALL: &[(&str, Function)] = &[$(($name, Self::$variant),)*];

            fn arity(self) -> usize {
                match self {
                    $(Self::$variant => [$(stringify!($argument)),*].len(),)*
                }
            }

            fn call(self, arguments: &[f64]) -> f64 {
                match (self, arguments) {
                    $((Self::$variant, &[$($argument),*]) => $result,)*
                    _ => 0.0,
                }
            }
        }
    };
}

functions! {
    Negate "-x" [a] => -a,
    Not "!" [a] => truth(a == 0.0),
    Add "+" [a, b] => a + b,
    Subtract "-" [a, b] => a - b,
    Multiply "*" [a, b] => a * b,
    Divide "/" [a, b] => a / b,
    Remainder "%" [a, b] => a.rem_euclid(b),
    Less "<" [a, b] => truth(a < b),
    LessOrEqual "<=" [a, b] => truth(a <= b),
    Greater ">" [a, b] => truth(a > b),
    GreaterOrEqual ">=" [a, b] => truth(a >= b),
    Equal "==" [a, b] => truth(a == b),
    Unequal "!=" [a, b] => truth(a != b),
    And "&&" [a, b] => truth(a != 0.0 && b != 0.0),
    Or "||" [a, b] => truth(a != 0.0 || b != 0.0),
    Choose "?" [condition, yes, no] => if condition != 0.0 { yes } else { no },
    Abs "abs" [a] => a.abs(),
    Floor "floor" [a] => a.floor(),
    Sqrt "sqrt" [a] => a.sqrt(),
    Sin "sin" [a] => libm::sin(a),
    Cos "cos" [a] => libm::cos(a),
    Atan2 "atan2" [y, x] => libm::atan2(y, x),
    Min "min" [a, b] => if b < a { b } else { a },
    Max "max" [a, b] => if b > a { b } else { a },
    Clamp "clamp" [a, low, high] => if a < low { low } else if a > high { high } else { a },
    Lerp "lerp" [a, b, t] => a + (b - a) * t,
    Smoothstep "smoothstep" [low, high, a] => {
        let t = ((a - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    },
    Length "length" [x, y, z] => (x * x + y * y + z * z).sqrt(),
}

fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}
