//! Looks through a text without parsing it, passing over strings and comments.

/// The offsets of the wanted characters, outside comments. Of a string, only the end is given.
fn code(text: &str, from: usize, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut at = from;
    std::iter::from_fn(move || {
        loop {
            at += bytes
                .get(at..)?
                .iter()
                .position(|byte| wanted(*byte) || matches!(byte, b'/' | b'"' | b'\''))?;
            let rest = &bytes[at..];
            match rest {
                [] => return None,
                [b'/', b'/', ..] => at += rest.iter().take_while(|byte| !b"\r\n".contains(byte)).count(),
                [b'/', b'*', ..] => {
                    at += rest[2..].windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |n| n + 4);
                }
                [quote @ (b'"' | b'\''), ..] => {
                    at += 1;
                    while let Some(byte) = bytes.get(at).filter(|byte| *byte != quote && **byte != b'\n') {
                        at += if *byte == b'\\' { 2 } else { 1 };
                    }
                    at += 1;
                    return Some((at - 1, *quote));
                }
                [byte, ..] => {
                    at += 1;
                    return Some((at - 1, *byte));
                }
            }
        }
    })
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'(' | b'[' | b'{' | b')' | b']' | b'}')
}

/// How deeply brackets nest, up to a limit, and the offset of the first one that passes it.
pub(super) fn nesting(text: &str, limit: usize) -> (usize, Option<usize>) {
    let (mut depth, mut deepest) = (0_usize, 0);
    for (at, byte) in code(text, 0, is_bracket) {
        match byte {
            b'(' | b'[' | b'{' if depth == limit => return (limit, Some(at)),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    (deepest, None)
}

/// The offset after the next full stop that ends a statement.
pub(super) fn end_of_statement(text: &str, from: usize) -> usize {
    let ends = |at: usize| text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace);
    code(text, from, |byte| byte == b'.')
        .find(|(at, byte)| *byte == b'.' && ends(*at))
        .map_or(text.len(), |(at, _)| at + 1)
}

/// The innermost bracket that is open at `at`.
pub(super) fn open_bracket(text: &str, start: usize, at: usize) -> Option<u8> {
    let mut open = Vec::new();
    for (_, byte) in code(text, start, is_bracket).take_while(|(offset, _)| *offset < at) {
        match byte {
            b'(' | b'[' | b'{' => open.push(byte),
            b')' | b']' | b'}' => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

/// The offset of the last character between two offsets that is neither space nor in a comment.
pub(super) fn last_token(text: &str, start: usize, end: usize) -> Option<usize> {
    let tokens = code(text, start, |byte| !byte.is_ascii_whitespace());
    tokens.map(|(at, _)| at).take_while(|at| *at < end).last()
}
