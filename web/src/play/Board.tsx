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
        {hasRules && <Parts drawing={position.drawing} {...choices} />}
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

/** Some copies of a part, as they are drawn. */
interface Drawn {
  /** With the number of copies. */
  name: string;
  part: string;
  stones: number;
  gridLines: string[];
}

/** The letters above a grid, or a numbered row of it. */
const GRID_LINE = /^\s|^\d+( +\S)*\s*$/u;

/** A part has a line, and its grid comes below that. A grid that is the whole position has no such line. */
function partsOf(drawing: string): { loneGrid: string[]; parts: Drawn[] } {
  const loneGrid: string[] = [];
  const parts: Drawn[] = [];
  for (const line of drawing.split("\n")) {
    const name = line.replace(/ +●+$/, "");
    const stones = line.slice(name.length).trim().length;
    if (GRID_LINE.test(line)) (parts.at(-1)?.gridLines ?? loneGrid).push(line);
    else parts.push({ name, part: name.replace(/^\d+ \* /, ""), stones, gridLines: [] });
  }
  return { loneGrid, parts };
}

/** The drawing of a game with rules. Each move goes under the part that it changes, or last if that is not named. */
function Parts({ drawing, ...choices }: Choices & { drawing: string }) {
  const { loneGrid, parts } = partsOf(drawing);
  const others = choices.moves.filter(({ from }) => !parts.some(({ part }) => part === from));
  return (
    <>
      {loneGrid.length > 0 && <pre>{loneGrid.join("\n")}</pre>}
      {parts.map((drawn, index) => (
        <Part key={index} drawn={drawn} {...choices} />
      ))}
      {others.length > 0 && <Buttons {...choices} moves={others} label={(move) => move.notation} />}
    </>
  );
}

function Part({ drawn, moves, hinted, play }: Choices & { drawn: Drawn }) {
  const { name, part, gridLines } = drawn;
  const own = moves.filter(({ from }) => from === part);
  // A stone stands for the move that leaves only the stones before it.
  const stones = Array.from({ length: drawn.stones }, (_, left) =>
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
      {gridLines.length > 0 && <pre>{gridLines.join("\n")}</pre>}
      <Buttons moves={own} hinted={hinted} play={play} label={(move) => move.notation.replace(`${part} ->`, "→")} />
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
