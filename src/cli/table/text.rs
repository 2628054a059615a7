//! Measures and cuts text by terminal cells.

use icu_properties::CodePointMapData;
use icu_properties::props::BidiClass;
use unicode_width::UnicodeWidthChar;

/// Terminals give each character its own cells, even where a font would join two, as in لا.
pub(super) fn width(text: &str) -> usize {
    text.chars().filter_map(|c| c.width()).sum()
}

/// Breaks text at spaces into at most `lines` lines of `room` cells. An ellipsis stands for what is left over.
pub(super) fn wrap(mut text: &str, room: usize, lines: usize) -> Vec<String> {
    let mut wrapped = Vec::new();
    loop {
        let head = fitting(text, room);
        if head.len() == text.len() {
            wrapped.push(text.to_owned());
            return wrapped;
        }
        if wrapped.len() + 1 >= lines || head.is_empty() {
            wrapped.push(format!("{}…", fitting(text, room.saturating_sub(1)).trim_end()));
            return wrapped;
        }
        let at_space = if text[head.len()..].starts_with(' ') { None } else { head.rfind(' ').filter(|&at| at > 0) };
        let (line, rest) = text.split_at(at_space.unwrap_or(head.len()));
        wrapped.push(line.trim_end().to_owned());
        text = rest.trim_start();
    }
}

fn fitting(text: &str, room: usize) -> &str {
    let mut used = 0;
    let overflows = |c: char| {
        used += c.width().unwrap_or(0);
        used > room
    };
    &text[..text.find(overflows).unwrap_or(text.len())]
}

/// Keeps right-to-left text from dragging the neighbouring cells along with it.
pub(super) fn isolated(text: &str) -> String {
    let classes = CodePointMapData::<BidiClass>::new();
    let is_right_to_left = |c| matches!(classes.get(c), BidiClass::RightToLeft | BidiClass::ArabicLetter);
    if !text.is_ascii() && text.chars().any(is_right_to_left) {
        format!("\u{2068}{text}\u{2069}")
    } else {
        text.to_owned()
    }
}
