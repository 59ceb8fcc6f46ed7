//! Text as pixels. DejaVu Sans Mono is built in; Chinese needs a font from the system.

use ab_glyph::{Font, FontArc, FontVec, Glyph, GlyphId, PxScale, ScaleFont, point};

use super::drawing::{Anchor, Lettering};
use crate::scene::PixelSize;

pub struct Fonts(Vec<FontArc>);

/// The ways in which the built-in font can be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    Regular,
    Bold,
    Slanted,
}

/// No installed font has this character.
#[derive(Debug, thiserror::Error)]
#[error(
    "no installed font has the character '{0}'; install one that does, or export .svg or .cast"
)]
pub struct MissingGlyph(char);

impl Fonts {
    pub fn built_in() -> Self {
        Self(Vec::from_iter(FontArc::try_from_slice(dejavu::sans_mono::regular()).ok()))
    }

    /// Adds installed fonts until all of `text` can be shown.
    pub fn cover(&mut self, text: &str) -> Result<(), MissingGlyph> {
        while let Some(missing) = text.chars().find(|&character| self.font_for(character).is_none())
        {
            self.0.push(Self::installed_with(missing).ok_or(MissingGlyph(missing))?);
        }
        Ok(())
    }

    fn installed_with(character: char) -> Option<FontArc> {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        // Plain faces with Chinese letter forms first, and then by name, so that the choice repeats.
        let mut faces: Vec<_> = installed.faces().collect();
        faces.sort_by_key(|face| {
            let name = &face.post_script_name;
            (
                face.weight != fontdb::Weight::NORMAL,
                !name.contains("Sans"),
                !name.contains("CJKsc"),
                name.clone(),
            )
        });
        let load = |face: &fontdb::FaceInfo| {
            installed.with_face_data(face.id, |data, index| {
                FontVec::try_from_vec_and_index(data.to_vec(), index).ok()
            })?
        };
        faces
            .into_iter()
            .filter_map(load)
            .find(|font| font.glyph_id(character).0 != 0)
            .map(FontArc::new)
    }

    /// Tells `plot` each pixel of `character` as a terminal draws it in a box of `size`, and how much
    /// of the pixel is covered. Lines reach the edges of the box, and pixels may lie outside it.
    pub fn draw_in_box(
        &self,
        character: char,
        face: Face,
        size: PixelSize,
        mut plot: impl FnMut(isize, isize, f32),
    ) {
        let variant = match face {
            Face::Regular => None,
            Face::Bold => FontArc::try_from_slice(dejavu::sans_mono::bold()).ok(),
            Face::Slanted => FontArc::try_from_slice(dejavu::sans_mono::oblique()).ok(),
        };
        let variant = variant.filter(|font| font.glyph_id(character).0 != 0);
        let Some(font) = variant.as_ref().or(self.font_for(character)) else { return };
        let width = size.width as f32;
        let height = size.height as f32;
        let baseline = self.0[0].as_scaled(height).ascent().round();
        let id = font.glyph_id(character);
        let across = width * font.height_unscaled() / font.h_advance_unscaled(id).max(1.0);
        // Our own font fills the box, so that its lines meet. Any other is set a little smaller.
        let (scale, left) = match self.0[0].glyph_id(character) {
            GlyphId(0) => (PxScale::from(0.875 * across.min(1.5 * height)), width / 16.0),
            _ => (PxScale { x: across.min(1.1 * height), y: height }, 0.0),
        };
        let Some(outline) =
            font.outline_glyph(id.with_scale_and_position(scale, point(left, baseline)))
        else {
            return;
        };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            plot(corner.x as isize + x as isize, corner.y as isize + y as isize, cover.min(1.0))
        });
    }

    fn font_for(&self, character: char) -> Option<&FontArc> {
        self.0.iter().find(|font| font.glyph_id(character).0 != 0)
    }

    /// Tells `plot` each pixel of `lettering`, and how much of it is covered.
    pub fn draw(&self, lettering: &Lettering, mut plot: impl FnMut(isize, isize, f32)) {
        let characters = lettering.text.chars();
        let letters: Vec<_> =
            characters.filter_map(|character| self.letter(character, lettering.size)).collect();
        let mut x = lettering.x;
        if lettering.anchor == Anchor::Middle {
            x -= letters.iter().map(|letter| letter.advance).sum::<f32>() / 2.0;
        }
        for Letter { font, mut glyph, advance } in letters {
            glyph.position = point(x, lettering.baseline().round());
            x += advance;
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                plot(
                    corner.x as isize + x as isize,
                    corner.y as isize + y as isize,
                    cover.min(1.0),
                );
            });
        }
    }

    fn letter(&self, character: char, size: f32) -> Option<Letter<'_>> {
        let font = self.font_for(character)?;
        // ab_glyph scales by a line's height, whereas a font's size is its em.
        let scaled = font.as_scaled(size * font.height_unscaled() / font.units_per_em()?);
        let glyph = scaled.scaled_glyph(character);
        Some(Letter { font, advance: scaled.h_advance(glyph.id), glyph })
    }
}

/// One character at its size.
struct Letter<'a> {
    font: &'a FontArc,
    glyph: Glyph,
    advance: f32,
}
