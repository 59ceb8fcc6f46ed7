//! Text as pixels. DejaVu Sans Mono is built in; Chinese needs a font from the system.

use ab_glyph::{Font, FontArc, FontVec, PxScale, ScaleFont, point};

use super::drawing::Text;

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

    /// Tells `plot` each pixel of `text`, and how much of it is covered.
    pub fn draw(&self, text: &Text, mut plot: impl FnMut(isize, isize, f32)) {
        // ab_glyph measures a line's height, where a font's size is its em.
        let scaled = |character| {
            let font = self.font_for(character)?;
            Some((
                character,
                font.as_scaled(PxScale::from(
                    text.size * font.height_unscaled() / font.units_per_em()?,
                )),
            ))
        };
        let letters: Vec<_> = text.text.chars().filter_map(scaled).collect();
        let mut x = text.x
            - letters
                .iter()
                .map(|(character, font)| font.h_advance(font.glyph_id(*character)))
                .sum::<f32>()
                / 2.0;
        for (character, font) in letters {
            let mut glyph = font.scaled_glyph(character);
            glyph.position = point(x, text.baseline().round());
            x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    plot(
                        corner.x as isize + x as isize,
                        corner.y as isize + y as isize,
                        cover.min(1.0),
                    )
                });
            }
        }
    }
}
