//! Memory for tables that are read at random.

/// A vector of `length` items, on huge pages if the system has them. With small pages, nearly every look-up in a table
/// of gigabytes would also miss the processor's cache of addresses.
pub fn on_huge_pages<T>(length: usize, item: impl FnMut() -> T) -> Vec<T> {
    let mut items = Vec::with_capacity(length);
    advise(items.spare_capacity_mut());
    items.resize_with(length, item);
    items
}

/// The same for zeros, where a page costs nothing until it is touched.
pub fn zeroed_on_huge_pages<T: bytemuck::Zeroable>(length: usize) -> Vec<T> {
    let mut items = bytemuck::zeroed_vec(length);
    advise(&mut items);
    items
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn advise<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        // SAFETY: the range lies within `memory`, and this advice changes none of its contents. A refusal does no harm.
        unsafe { libc::madvise(start.add(skipped).cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_: &mut [T]) {}
