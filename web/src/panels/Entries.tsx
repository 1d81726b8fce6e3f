import type { Table } from "../routes";

/** Where numbers can be negative, 0 is a draw. Of canonical forms, only 0 loses whoever moves. */
function isLoss(entry: string | null, { min, measure }: Table): boolean {
  return min === null || measure === "canonical_form" ? entry === "0" : !!entry?.startsWith("-");
}

/** One axis wraps into lines, and a canonical form has a line to itself. With two, the first runs down and the second across. */
export function Entries({ table, isNarrow }: { table: Table; isNarrow: boolean }) {
  const { axes, rows, family } = table;
  const hasForms = table.measure === "canonical_form";
  const perLine = hasForms ? 1 : isNarrow ? 10 : 20;
  const isWrapped = axes.length === 1;
  const lines = isWrapped ? chunks(rows[0] ?? [], perLine) : rows;
  return (
    <div
      class={hasForms && isWrapped ? "entries forms" : "entries"}
      tabIndex={0}
      role="group"
      aria-label={`Table of ${family}`}
    >
      <table>
        <thead>
          <tr>
            <th scope="col">{axes.map(({ name }) => name).join(" \\ ")}</th>
            {lines[0]?.map((_, column) => (
              <th key={column} scope="col">
                {!isWrapped ? column : hasForms ? "value" : `+${column}`}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line, index) => (
            <tr key={index}>
              <th scope="row">{isWrapped ? index * perLine : index}</th>
              {line.map((entry, column) => (
                <td key={column} class={isLoss(entry, table) ? "loss" : undefined}>
                  {entry ?? "·"}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
