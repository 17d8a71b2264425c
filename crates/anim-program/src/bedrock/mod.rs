//! What Bedrock rigs add to a graph: clips that play from their curves, Molang's queries and
//! variables, and sums of Euler angles. A graph with none of these never comes here.

mod angles;
mod curves;
mod driven;
mod molang;
mod run;
mod wrapped;

pub(crate) use self::curves::Curves;
pub use self::driven::Driven;
pub(crate) use self::molang::{Names, Variables};
pub(crate) use self::run::EulerRunner;
pub use self::wrapped::WrapAngles;
