//! Text as pixels. DejaVu Sans Mono is built in; Chinese needs a font from the system.

use ab_glyph::{Font, FontArc, FontVec, Glyph, ScaleFont, point};

use super::drawing::{Anchor, Lettering};

pub struct Fonts(Vec<FontArc>);

impl Fonts {
    pub fn built_in() -> Self {
        Self(Vec::from_iter(FontArc::try_from_slice(dejavu::sans_mono::regular()).ok()))
    }

    /// The built-in font, and if that cannot show all of `sample`, an installed one that can.
    pub fn covering(sample: &str) -> Option<Self> {
        let mut fonts = Self::built_in();
        let missing: Vec<_> =
            sample.chars().filter(|&character| fonts.font_for(character).is_none()).collect();
        if missing.is_empty() {
            return Some(fonts);
        }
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
        let font = faces
            .into_iter()
            .filter_map(load)
            .find(|font| missing.iter().all(|&character| font.glyph_id(character).0 != 0))?;
        fonts.0.push(FontArc::new(font));
        Some(fonts)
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
