// A sheet keeps a match for each opening, so that no edit ends one.

import type { Opening, PlayedMatch, Sheet } from "./sheet";

const MOST_MATCHES = 20;

/** The opening that a sheet asks for, where `suggestion` stands in for a blank position. */
export function openingOf({ position, first, programStarts }: Sheet, suggestion: string): Opening {
  return { start: position.trim() || suggestion, first, programStarts };
}

function isSame(one: Opening, other: Opening): boolean {
  return one.start === other.start && one.first === other.first && one.programStarts === other.programStarts;
}

export function movesOf({ matches }: Sheet, opening: Opening): string[] {
  return matches.find((match) => isSame(match, opening))?.moves ?? [];
}

/** grundy opens each position that is half typed, and those matches are nobody's work. */
function isKept({ programStarts, moves }: PlayedMatch): boolean {
  return !programStarts || moves.length !== 1;
}

/** The sheet's matches, with these moves for one opening. */
export function withMoves({ matches }: Sheet, opening: Opening, moves: string[]): PlayedMatch[] {
  const others = matches.filter((match) => !isSame(match, opening) && isKept(match));
  return [{ ...opening, moves }, ...others].slice(0, MOST_MATCHES);
}

/** The latest match that has another opening. */
export function otherMatch({ matches }: Sheet, opening: Opening): PlayedMatch | undefined {
  return matches.find((match) => !isSame(match, opening) && isKept(match));
}

/** The changes that go to another opening. They keep the way back to a position and to params that were typed. */
export function switchTo(sheet: Sheet, target: Omit<PlayedMatch, "moves">): Partial<Sheet> {
  const { start, first, programStarts, params } = target;
  const left = { ...openingOf(sheet, sheet.suggested), ...(params && { params: sheet.params }) };
  const isWorthKeeping = left.start !== "" || Object.keys(left.params ?? {}).length > 0;
  const matches = isWorthKeeping ? withMoves(sheet, left, movesOf(sheet, left)) : sheet.matches;
  return { position: start, first, programStarts, matches, ...(params && { params }) };
}
