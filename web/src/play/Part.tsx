// One part of a position: its stones or cells, and its moves.

import { useState } from "preact/hooks";
import type { CellMove, Part as Shown, Position } from "../routes";
import { abridged } from "../widgets/text";
import { Cells } from "./Cells";
import { FEW_MOVES, Moves } from "./Moves";
import { Numbers } from "./Numbers";
import { Stones } from "./Stones";
import { afterClick, cellsOf, decided, distinct, fitting } from "./picking";

export interface Actions {
  play: (notation: string) => void;
  attempt: (notation: string) => Promise<boolean>;
}

interface Props extends Pick<Position, "marks" | "movers"> {
  part: Shown;
  isAlone: boolean;
  hinted?: string;
  actions?: Actions;
}

const LONGEST_NAME = 200;

export function Part({ part, isAlone, hinted, actions, marks, movers }: Props) {
  const { name, copies, boards, moves } = part;
  // What is picked or pointed at belongs to one position, and the part is another after each move.
  const [picking, setPicking] = useState<{ part: Shown; picked: string[]; pointed?: CellMove }>();
  const { picked = [], pointed } = picking?.part === part ? picking : {};
  const fits = fitting(moves, picked);
  const click = (cell: string) => {
    const next = afterClick(moves, picked, cell);
    const move = next.includes(cell) ? decided(moves, next) : undefined;
    setPicking({ part, picked: move ? [] : next });
    if (move) actions?.play(move.notation);
  };
  const looks = {
    usable: new Set(actions ? moves.flatMap(cellsOf) : []),
    picked: new Set(picked),
    partners: new Set(picked.length > 0 ? fits.flatMap(cellsOf) : []),
    hinted: new Set(
      moves
        .filter(({ notation }) => notation === hinted)
        .slice(0, 1)
        .flatMap(cellsOf),
    ),
    pointed: new Map(pointed?.cells.map(({ at, becomes }) => [at.join(), becomes])),
  };
  const listed = distinct(picked.length > 0 ? fits : moves.filter(({ cells }) => cells.length === 0));
  const title = copies ? `${copies} * ${name}` : name;
  const isNamed = name && !(isAlone && !copies && part.is_one_board);
  const hasMany = part.numbers.length > 0 && (part.has_more_moves || moves.length > FEW_MOVES);
  return (
    <div class="part" role="group" aria-label={abridged(title, LONGEST_NAME) || undefined}>
      {isNamed && (
        <div class="part-head">
          <code>{abridged(title, LONGEST_NAME)}</code>
          <Stones part={part} onPlay={actions?.play} />
        </div>
      )}
      {boards.map((board, index) => (
        <Cells key={index} {...{ board, index, looks, movers }} marks={marks[index]} onClick={click} />
      ))}
      {picked.length > 0 && <p class="muted">Click another cell of the move, or pick the move here.</p>}
      {hasMany && <Numbers key={name} part={part} onAttempt={actions?.attempt} />}
      <Moves
        {...{ name, hinted }}
        moves={listed}
        onPlay={actions?.play}
        onPoint={(move) => boards.length > 0 && setPicking({ part, picked, pointed: move })}
      />
    </div>
  );
}
