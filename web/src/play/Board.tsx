// The position, with something to click for each move that the server lists.

import { useRef } from "preact/hooks";
import type { Move, Position } from "../routes";
import { followArrow } from "./arrows";
import { Grid, gridOf } from "./Grid";

export interface Choices {
  moves: Move[];
  hinted?: Move;
  play: (move: Move) => void;
}

interface Props {
  position: Position;
  hasRules: boolean;
  hinted?: Move;
  /** Absent while the person may not move. */
  onMove?: (notation: string) => void;
}

/** It is one stop for Tab, and the arrow keys go between its moves. */
export function Board({ position, hasRules, hinted, onMove }: Props) {
  const board = useRef<HTMLDivElement>(null);
  const choices: Choices = {
    moves: [...new Map(position.moves.map((move) => [move.notation, move])).values()],
    hinted,
    play: (move) => {
      // The button is about to go, and the focus must not go with it.
      board.current?.focus({ preventScroll: true });
      onMove?.(move.notation);
    },
  };
  const grid = hasRules ? undefined : gridOf(position.drawing, choices.moves);
  return (
    <div
      class="board"
      ref={board}
      tabIndex={0}
      role="toolbar"
      aria-label="Moves; the arrow keys pick one"
      onKeyDown={followArrow}
    >
      <fieldset disabled={!onMove}>
        {hasRules && position.drawing.split("\n").map((line, index) => <Part key={index} line={line} {...choices} />)}
        {grid && <Grid key={position.drawing} grid={grid} {...choices} />}
        {!hasRules && !grid && (
          <>
            <pre>{position.drawing}</pre>
            <Buttons {...choices} label={(move) => move.notation} />
          </>
        )}
      </fieldset>
    </div>
  );
}

/** A line of the drawing of a game with rules: some copies of a part, and its stones if it is a small heap. */
function Part({ line, moves, hinted, play }: Choices & { line: string }) {
  const name = line.replaceAll("●", "").trim();
  const part = name.replace(/^\d+ \* /, "");
  const own = moves.filter(({ from }) => from === part);
  // A stone stands for the move that leaves only the stones before it.
  const stones = Array.from(line.matchAll(/●/g), (_, left) =>
    own.find(({ to }) => to === part.replace(/\d+\)$/, `${left})`)),
  );
  return (
    <div class="part" role="group" aria-label={name}>
      <div class="part-head">
        <code>{name}</code>
        <span class="stones" aria-hidden="true">
          {stones.map((move, index) => (
            <span
              key={index}
              class={move ? "stone takeable" : "stone"}
              title={move?.notation}
              onClick={() => move && play(move)}
            />
          ))}
        </span>
      </div>
      <Buttons moves={own} hinted={hinted} play={play} label={(move) => `→ ${move.to}`} />
    </div>
  );
}

function Buttons({ moves, hinted, play, label }: Choices & { label: (move: Move) => string }) {
  return (
    <div class="moves">
      {moves.map((move) => (
        <button
          key={move.notation}
          type="button"
          tabIndex={-1}
          class={move.notation === hinted?.notation ? "small mono hinted" : "small mono"}
          title={move.rule}
          aria-label={move.notation}
          onClick={() => play(move)}
        >
          {label(move)}
        </button>
      ))}
    </div>
  );
}
