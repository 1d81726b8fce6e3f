// A move is picked by clicking its cells, until no other move has them all.

import type { CellMove } from "../routes";

/** A cell is known by its board, row and column. */
export function cellsOf({ cells }: CellMove): string[] {
  return cells.map(({ at }) => at.join());
}

/** The moves that have all the picked cells, those with the fewest others first. */
export function fitting(moves: CellMove[], picked: string[]): CellMove[] {
  if (picked.length === 0) return moves;
  const fits = moves.filter((move) => picked.every((cell) => cellsOf(move).includes(cell)));
  return fits.sort((one, other) => one.cells.length - other.cells.length);
}

/** Each move once, though it can be made in several places. */
export function distinct(moves: CellMove[]): CellMove[] {
  const seen = new Set<string>();
  return moves.filter(({ notation }) => !seen.has(notation) && seen.add(notation));
}

/** A second click lets a cell go, and a cell that shares no move with the picked ones starts anew. */
export function afterClick(moves: CellMove[], picked: string[], cell: string): string[] {
  if (picked.includes(cell)) return picked.filter((other) => other !== cell);
  return fitting(moves, [...picked, cell]).length > 0 ? [...picked, cell] : [cell];
}

/**
 * The move that the picked cells stand for. One that moves or removes several pieces needs two of its cells, even if no
 * other has the first: people click a piece and then its target, and the second click must not make another move.
 */
export function decided(moves: CellMove[], picked: string[]): CellMove | undefined {
  const [only, ...others] = distinct(fitting(moves, picked));
  const [first, ...rest] = only?.cells ?? [];
  const isPlacement = rest.every(({ becomes }) => becomes !== null && becomes === first?.becomes);
  return others.length === 0 && picked.length >= (isPlacement ? 1 : 2) ? only : undefined;
}
