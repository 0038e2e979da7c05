/// The bytes `start..end` to send for a range request, or `None` if it starts past the file.
pub fn byte_range(size: u64, offset: u64, length: u64) -> Option<(u64, u64)> {
    if offset > size {
        return None;
    }
    Some((offset, offset.saturating_add(length).min(size)))
}
