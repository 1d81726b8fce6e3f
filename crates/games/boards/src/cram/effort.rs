//! How hard a shape is to search.

use grundy_lanes::words::{Kernel, MAX_LANES, Words};

use super::boards::Boards;
use super::moves::Board;
use super::shapes::Shapes;

/// Appends the effort of each of some boards.
pub(super) struct Rate<'a, const N: usize, const STRIDE: u32> {
    pub boards: &'a [Board<N>],
    pub efforts: &'a mut Vec<u32>,
}

impl<const N: usize, const STRIDE: u32> Kernel for Rate<'_, N, STRIDE> {
    type Output = ();
    const IS_HOT: bool = N == 1;

    #[inline(always)]
    fn run<W: Words>(self) {
        let end = self.efforts.len() + self.boards.len();
        for boards in self.boards.chunks(MAX_LANES) {
            let (mut cells, mut marked, mut efforts) = ([[0; MAX_LANES]; N], [[0; MAX_LANES]; N], [0; MAX_LANES]);
            for lane in 0..MAX_LANES {
                let board = boards[lane.min(boards.len() - 1)];
                for word in 0..N {
                    (cells[word][lane], marked[word][lane]) = (board.cells.words()[word], board.marked.words()[word]);
                }
            }
            for at in (0..boards.len()).step_by(W::LANES) {
                let shapes = Shapes { cells: Boards::load(&cells, at), marked: Boards::load(&marked, at) };
                effort::<W, N, STRIDE>(shapes).store(&mut efforts[at..]);
            }
            self.efforts.extend(efforts.iter().map(|&effort| effort as u32));
        }
        self.efforts.truncate(end);
    }
}

/// It grows by about 100 where the nodes of a search grow by a factor of e. The weights were fitted to searches of boards
/// three to six cells wide, with and without holes. The counts overlap, so a weight means little on its own.
#[inline(always)]
fn effort<W: Words, const N: usize, const STRIDE: u32>(Shapes { cells, marked }: Shapes<W, N, STRIDE>) -> W {
    let [right, left, down, up] = cells.steps();
    let two_neighbours = (right & left) | (down & up) | ((right | left) & (down | up));
    let three_neighbours = (right & left & (down | up)) | (down & up & (right | left));
    // Dominoes and squares are known by their first cells.
    let (level, upright, plain) = (cells & left, cells & up, cells ^ marked);
    let squares = level & level.back(STRIDE);
    let marked_pairs = (marked & marked.left()).count().add((marked & marked.back(STRIDE)).count());
    let terms = [
        (-10, cells.count()),
        (-12, (cells - two_neighbours).count()),
        (45, (plain & three_neighbours).count()),
        (20, (marked & three_neighbours).count()),
        (51, (cells & right & left & down & up).count()),
        (29, marked_pairs),
        (15, (plain & marked.around()).count()),
        // Dominoes that lie in no square.
        (29, (level - squares - squares.forward(STRIDE)).count()),
        (30, (upright - squares - squares.forward(1)).count()),
        // Blocks of two cells by three.
        (-15, (squares & squares.back(1)).count()),
        (-16, (squares & squares.back(STRIDE)).count()),
    ];
    let mut effort = W::splat(350);
    for (weight, count) in terms {
        effort = effort.add(count.times(weight));
    }
    effort.max(W::splat(1))
}
