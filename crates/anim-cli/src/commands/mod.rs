//! The subcommands. Each has a file with its `Args` and its `run`, and one entry in the list below.

mod bake;
mod inspect;
mod sample;

macro_rules! commands {
    ($($(#[$help:meta])* $variant:ident => $module:ident,)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$help])* $variant($module::Args),)+
        }

        impl Command {
            pub fn run(self) -> anim_core::Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(args),)+
                }
            }
        }
    };
}

commands! {
    /// List a rig's joints, skins, clips, sizes and warnings
    Inspect => inspect,
    /// Print one pose of a clip
    Sample => sample,
    /// Write the runtime's own format, which loads without any importer
    Bake => bake,
}
