//! Draws text in pixels. DejaVu Sans Mono is built in; Chinese needs a font from the system.

use ab_glyph::{Font, FontArc, FontVec, Glyph, GlyphId, PxScale, ScaleFont, point};
use itertools::Itertools;

use super::drawing::{Anchor, TextSpan};
use crate::scene::PixelSize;

/// The built-in font, followed by any installed fonts that were needed for other characters.
pub struct Fonts(Vec<FontArc>);

/// The styles of the built-in font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FontStyle {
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
    /// Loads only the built-in font.
    pub fn built_in() -> Self {
        Self(Vec::from_iter(FontArc::try_from_slice(dejavu::sans_mono::regular()).ok()))
    }

    /// Adds installed fonts until all of `text` can be shown.
    pub fn cover(&mut self, text: &str) -> Result<(), MissingGlyph> {
        while let Err(MissingGlyph(missing)) = self.ensure_covered(text) {
            self.0.push(Self::installed_with(missing).ok_or(MissingGlyph(missing))?);
        }
        Ok(())
    }

    /// Checks that all of `text` can be shown with the fonts that have been added so far.
    pub fn ensure_covered(&self, text: &str) -> Result<(), MissingGlyph> {
        let missing = text.chars().find(|&character| self.font_for(character).is_none());
        missing.map_or(Ok(()), |missing| Err(MissingGlyph(missing)))
    }

    /// The best installed font that has `character`.
    fn installed_with(character: char) -> Option<FontArc> {
        let mut installed = fontdb::Database::new();
        installed.load_system_fonts();
        // Prefer regular weight, then sans serif, then simplified Chinese forms. Ties go by name,
        // so that every run picks the same font.
        let faces = installed.faces().sorted_by_key(|face| {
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
            .filter_map(load)
            // A font of colour emoji has pictures and no outlines, so it would draw a blank.
            .find(|font| {
                let id = font.glyph_id(character);
                id.0 != 0 && (character.is_whitespace() || font.outline(id).is_some())
            })
            .map(FontArc::new)
    }

    /// Draws `character` as a terminal would, in a box of `size`, so that line-drawing characters
    /// reach its edges. Calls `plot` with each pixel's x, y and coverage. Pixels may lie outside
    /// the box.
    pub fn draw_in_box(
        &self,
        character: char,
        style: FontStyle,
        size: PixelSize,
        plot: impl FnMut(isize, isize, f32),
    ) {
        let variant = match style {
            FontStyle::Regular => None,
            FontStyle::Bold => FontArc::try_from_slice(dejavu::sans_mono::bold()).ok(),
            FontStyle::Slanted => FontArc::try_from_slice(dejavu::sans_mono::oblique()).ok(),
        };
        let variant = variant.filter(|font| font.glyph_id(character).0 != 0);
        let Some(font) = variant.as_ref().or(self.font_for(character)) else { return };
        let width = size.width as f32;
        let height = size.height as f32;
        let baseline = self.0[0].as_scaled(height).ascent().round();
        let id = font.glyph_id(character);
        let across = width * font.height_unscaled() / font.h_advance_unscaled(id).max(1.0);
        // The built-in font fills the box, so that its lines join. Other fonts are drawn a little
        // smaller.
        let (scale, left) = match self.0[0].glyph_id(character) {
            GlyphId(0) => (PxScale::from(0.875 * across.min(1.5 * height)), width / 16.0),
            _ => (PxScale { x: across.min(1.1 * height), y: height }, 0.0),
        };
        draw_glyph(font, id.with_scale_and_position(scale, point(left, baseline)), plot);
    }

    fn font_for(&self, character: char) -> Option<&FontArc> {
        self.0.iter().find(|font| font.glyph_id(character).0 != 0)
    }

    /// Draws `span`, by calling `plot` with each pixel's x, y and coverage.
    pub fn draw(&self, span: &TextSpan, mut plot: impl FnMut(isize, isize, f32)) {
        let characters = span.text.chars();
        let glyphs: Vec<_> =
            characters.filter_map(|character| self.scaled_glyph(character, span.size)).collect();
        let mut x = span.x;
        if span.anchor == Anchor::Middle {
            x -= glyphs.iter().map(|scaled_glyph| scaled_glyph.advance).sum::<f32>() / 2.0;
        }
        for ScaledGlyph { font, mut glyph, advance } in glyphs {
            glyph.position = point(x, span.baseline().round());
            x += advance;
            draw_glyph(font, glyph, &mut plot);
        }
    }

    fn scaled_glyph(&self, character: char, size: f32) -> Option<ScaledGlyph<'_>> {
        let font = self.font_for(character)?;
        // ab_glyph scales by a line's height, whereas a font's size is its em.
        let scaled = font.as_scaled(size * font.height_unscaled() / font.units_per_em()?);
        let glyph = scaled.scaled_glyph(character);
        Some(ScaledGlyph { font, advance: scaled.h_advance(glyph.id), glyph })
    }
}

/// Calls `plot` with the x, y and coverage of each pixel of `glyph`.
fn draw_glyph(font: &FontArc, glyph: Glyph, mut plot: impl FnMut(isize, isize, f32)) {
    let Some(outline) = font.outline_glyph(glyph) else { return };
    let corner = outline.px_bounds().min;
    outline.draw(|x, y, cover| {
        plot(corner.x as isize + x as isize, corner.y as isize + y as isize, cover.min(1.0));
    });
}

struct ScaledGlyph<'a> {
    font: &'a FontArc,
    glyph: Glyph,
    advance: f32,
}
