// A grid, a text or a list, as cells to click.

import type { Board, Side } from "../routes";

/** The cells that stand out, each known by its board, row and column. */
interface Looks {
  usable: Set<string>;
  picked: Set<string>;
  /** Those that share a move with all the picked ones. */
  partners: Set<string>;
  hinted: Set<string>;
  /** Those of the move under the pointer, with what they would hold. */
  pointed: Map<string, string | null>;
}

interface Props {
  board: Board;
  index: number;
  looks: Looks;
  /** The move that last changed each cell. */
  marks?: (number | null)[][];
  movers: Side[];
  onClick: (cell: string) => void;
}

/** With five colours, the usual pairs of letters differ: x and o, L and R, B and W, 0 and 1. */
const COLOURS = 5;

export function Cells({ board: { columns, rows }, index, looks, marks, movers, onClick }: Props) {
  const button = (row: number, column: number) => {
    const id = [index, row, column].join();
    const held = rows[row]?.cells[column];
    if (!held) return null;
    const mark = marks?.[row]?.[column] ?? null;
    const symbol = looks.pointed.get(id) ?? held;
    // Cells that one move has filled are one piece, such as a domino.
    const joins = (down: number, across: number) =>
      held === "#" && mark !== null && marks?.[down]?.[across] === mark && rows[down]?.cells[across] === held;
    const classes = {
      [symbol === "#" ? "filled" : `colour-${(symbol.codePointAt(0) ?? 0) % COLOURS}`]: symbol !== ".",
      [`by-${movers[mark ?? -1] ?? ""}`]: mark !== null,
      latest: mark === movers.length - 1,
      "joins-right": joins(row, column + 1),
      "joins-down": joins(row + 1, column),
      partner: looks.partners.has(id),
      pointed: looks.pointed.has(id),
      hinted: looks.hinted.has(id),
    };
    const isUsable = looks.usable.has(id);
    return (
      <button
        key={column}
        type="button"
        tabIndex={-1}
        class={["cell", ...Object.keys(classes).filter((name) => classes[name])].join(" ")}
        data-symbol={symbol}
        aria-label={`${columns[column] ?? ""}${rows[row]?.name ?? ""}`}
        aria-description={held}
        aria-pressed={looks.picked.has(id) || undefined}
        aria-disabled={!isUsable}
        onClick={() => isUsable && onClick(id)}
      >
        {symbol !== "." && symbol !== "#" && symbol}
      </button>
    );
  };
  if (!rows[0]?.name) return <div class="strip">{columns.map((_, column) => button(0, column))}</div>;
  return (
    <table class="grid" role="presentation" style={{ "--columns": columns.length }}>
      <tbody>
        <tr>
          <td />
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
        {rows.map(({ name }, row) => (
          <tr key={name}>
            <th>{name}</th>
            {columns.map((_, column) => (
              <td key={column}>{button(row, column)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
