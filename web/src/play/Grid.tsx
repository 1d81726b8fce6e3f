// A drawing with lettered columns and numbered rows, as cells to click.

import { useState } from "preact/hooks";
import type { Move } from "../routes";
import type { Choices } from "./Board";

interface Cells {
  columns: string[];
  rows: { name: string; symbols: string[] }[];
}

const LOOKS: Record<string, string> = { ".": "free", "#": "filled", o: "piece", x: "poison" };

const cellsOf = (move: Move) => move.notation.split(/[\s,-]+/);

/** The cells of a drawing, if it is such a grid and each move is typed as the names of some of them. */
export function gridOf(drawing: string, moves: Move[]): Cells | undefined {
  const [columns = [], ...lines] = drawing.split("\n").map((line) => line.trim().split(/\s+/));
  const isGrid = columns[0] === "a" && lines.length > 0 && lines.every(([name], index) => name === String(index + 1));
  if (!isGrid || !moves.flatMap(cellsOf).every((cell) => /^[a-z]+\d+$/.test(cell))) return undefined;
  return { columns, rows: lines.map(([name = "", ...symbols]) => ({ name, symbols })) };
}

/** A move of two cells takes two clicks. */
export function Grid({ grid: { columns, rows }, moves, hinted, play }: Choices & { grid: Cells }) {
  const [picked, setPicked] = useState<string>();
  const using = (...cells: string[]) => moves.filter((move) => cells.every((cell) => cellsOf(move).includes(cell)));
  const usable = new Set(moves.flatMap(cellsOf));
  const partners = new Set(picked ? using(picked).flatMap(cellsOf) : []);
  const click = (cell: string) => {
    const cells = picked && picked !== cell && partners.has(cell) ? [picked, cell] : [cell];
    const move = using(...cells).find((it) => cellsOf(it).length === cells.length);
    if (move) play(move);
    setPicked(move || cell === picked ? undefined : cell);
  };
  const button = (cell: string, symbol: string) => {
    const marks = [
      LOOKS[symbol],
      partners.has(cell) && "partner",
      hinted && cellsOf(hinted).includes(cell) && "hinted",
    ];
    return (
      <button
        type="button"
        tabIndex={-1}
        class={["cell", ...marks].filter(Boolean).join(" ")}
        aria-label={cell}
        aria-pressed={cell === picked || undefined}
        disabled={!usable.has(cell)}
        onClick={() => click(cell)}
      >
        {symbol === "x" ? "×" : !LOOKS[symbol] && symbol}
      </button>
    );
  };
  return (
    <table class="grid" role="presentation">
      <tbody>
        <tr>
          <th />
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
        {rows.map(({ name, symbols }) => (
          <tr key={name}>
            <th>{name}</th>
            {symbols.map((symbol, index) => (
              <td key={index}>{button((columns[index] ?? "") + name, symbol)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
