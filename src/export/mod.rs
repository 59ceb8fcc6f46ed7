//! Picture and recording files. Each is made in memory and then put in place in one step.
//!
//! A [`Design`] makes a [`Page`] of scenes and words. `tikz` writes that as it is. For the other
//! pictures a [`Sheet`] sets it in pixels, with a `Plate` for each scene. That gives a `Drawing`,
//! which `svg`, `raster` and `animation` write.
//! A cast is the screen itself, driven by a [`Schedule`] or a [`Script`].

mod animation;
mod cast;
mod design;
mod destination;
mod drawing;
mod fonts;
mod medium;
mod page;
mod plate;
mod raster;
mod schedule;
mod script;
mod sheet;
mod svg;
pub mod tikz;

pub use animation::gif;
pub use cast::{cast, scripted_cast};
pub use design::Design;
pub use destination::Destination;
pub use fonts::Fonts;
pub use medium::Medium;
pub use page::{Page, panels_in_a_row};
pub use raster::png;
pub use schedule::Schedule;
pub use script::Script;
pub use sheet::Sheet;
pub use svg::svg;
