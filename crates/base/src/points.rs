//! Going through the points of a box.

/// Steps to the next point of a box, the last field fastest. After the last point it returns `false`.
pub fn next_point(point: &mut [usize], sides: &[usize]) -> bool {
    for (field, &side) in point.iter_mut().zip(sides).rev() {
        *field += 1;
        if *field < side {
            return true;
        }
        *field = 0;
    }
    false
}
