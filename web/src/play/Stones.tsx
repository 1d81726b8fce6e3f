import type { Part } from "../routes";
import { remainsOf } from "./remains";

const MOST_STONES = 200;

/** A stone stands for the move that leaves only the stones before it, or else for the first that splits the row there. */
export function Stones({ part, onPlay }: { part: Part; onPlay?: (notation: string) => void }) {
  const count = part.numbers.length === 1 ? Number(part.numbers[0]?.value) : 0;
  if (count > MOST_STONES) return null;
  const moves = part.moves.map(({ notation }) => ({ notation, remains: remainsOf(part, notation) ?? [] }));
  moves.sort((one, other) => one.remains.length - other.remains.length);
  const stones = Array.from({ length: count }, (_, left) => moves.find((it) => it.remains[0]?.[0] === String(left)));
  return (
    <span class="stones" aria-hidden="true">
      {stones.map((move, index) => (
        <span
          key={index}
          class={["stone", move && onPlay && "takeable", move?.remains.length === 1 && "to-end"]
            .filter(Boolean)
            .join(" ")}
          title={move?.notation}
          onClick={() => move && onPlay?.(move.notation)}
        />
      ))}
    </span>
  );
}
