import { useState } from "preact/hooks";
import type { CellMove } from "../routes";
import { abridged } from "../widgets/text";

interface Props {
  /** The part that moves, which a button need not repeat. */
  name: string;
  moves: CellMove[];
  hinted?: string;
  onPlay?: (notation: string) => void;
  onPoint: (move?: CellMove) => void;
}

/** How many buttons there are at first. */
export const FEW_MOVES = 40;
const LONGEST_LABEL = 200;

export function Moves({ name, moves, hinted, onPlay, onPoint }: Props) {
  const [most, setMost] = useState(FEW_MOVES);
  const shown = moves.filter(({ notation }, index) => index < most || notation === hinted);
  if (shown.length === 0) return null;
  return (
    <div class="moves">
      {shown.map((move) => (
        <button
          key={move.notation}
          type="button"
          tabIndex={-1}
          class={move.notation === hinted ? "small mono hinted" : "small mono"}
          title={move.rule}
          aria-label={move.notation}
          aria-disabled={!onPlay}
          onClick={() => onPlay?.(move.notation)}
          onPointerEnter={() => onPoint(move)}
          onPointerLeave={() => onPoint()}
          onFocus={() => onPoint(move)}
        >
          {abridged(name ? move.notation.replace(`${name} ->`, "→") : move.notation, LONGEST_LABEL)}
        </button>
      ))}
      {shown.length < moves.length && (
        <button type="button" tabIndex={-1} class="small" onClick={() => setMost(5 * most)}>
          Show more
        </button>
      )}
    </div>
  );
}
