//! Still pictures, as SVG, PNG and TikZ.
//!
//! A [`Design`] makes a [`Composition`] of scenes and words. [`tikz`] writes that as it is. For the other
//! formats a [`Sheet`] sets it in pixels, with a `Plate` for each scene. That gives a `Drawing`,
//! which [`svg`](svg::svg) and [`raster`] write.

mod design;
mod drawing;
mod fonts;
mod medium;
mod page;
mod plate;
pub mod raster;
mod sheet;
mod svg;
pub mod tikz;

pub use design::Design;
pub use fonts::{Face, Fonts};
pub use medium::{Medium, PictureStyle};
pub use page::{Body, Composition, panels_in_a_row};
pub use raster::png;
pub use sheet::Sheet;
pub use svg::svg;
