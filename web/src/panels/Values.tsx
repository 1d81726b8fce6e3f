import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useJob } from "../job";
import type { Fault, Game, Outline, Table } from "../routes";
import type { Change, Sheet } from "../sheet";
import { Activity, Field, Panel, Reasons, Result } from "../widgets";

interface Props {
  sheet: Sheet;
  change: Change;
  game: Game | null;
  outline?: Outline;
  isDark: boolean;
  onFault: (fault?: Fault) => void;
}

/** The plot is drawn again when its width has changed by this many pixels. */
const WIDTH_STEP = 20;

/** The legend needs this many pixels, so on a narrow screen the plot is drawn wider and scaled down. */
const NARROWEST_PLOT = 540;

/** Below this width, a table of one axis has ten entries a line in place of twenty. */
const WIDE = 640;

export function Values({ sheet, change, game, outline, isDark, onFault }: Props) {
  const controls = useRef<HTMLDivElement>(null);
  const width = useWidth(controls);
  const [of, to] = [sheet.of.trim() || undefined, sheet.to.trim() || undefined];
  const plot = { width: Math.max(width, NARROWEST_PLOT), dark: isDark };
  const job = useJob("table", game && width ? { game, of, to, plot } : null, { delay: 150, seconds: 20 });
  useEffect(() => onFault(job.error), [onFault, job.error]);
  const family = outline && (outline.family ?? `${outline.kind}(${outline.fields.join(", ")})`);
  return (
    <Panel title="Values" aside={<Activity job={job} />}>
      <div class="row" ref={controls}>
        <Field label="Of" value={sheet.of} placeholder={family} onInput={(text) => change({ of: text })} />
        <Field
          label="Up to"
          isShort
          value={sheet.to}
          placeholder={job.shown?.axes[0]?.last.toString()}
          onInput={(text) => change({ to: text })}
        />
      </div>
      {outline?.misere && !of && (
        <p class="muted">
          Misère play has no values, so this shows 1 where the player to move wins, and 0 where they lose.
        </p>
      )}
      <Result job={job}>
        {(table) => (
          <>
            <img
              class="plot"
              alt={`Plot of ${table.family}`}
              src={`data:image/svg+xml,${encodeURIComponent(table.plot ?? "")}`}
            />
            <Entries table={table} perLine={width < WIDE ? 10 : 20} />
            <Reasons of={[summary(table), ...(table.reasons ?? [])]} />
          </>
        )}
      </Result>
    </Panel>
  );
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const measure = () => setWidth(Math.round((element.current?.clientWidth ?? 0) / WIDTH_STEP) * WIDTH_STEP);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

function summary({ count, zeros, max, rows, axes }: Table): string {
  const [entries, losing, largest] = [count, zeros, max].map((number) => BigInt(number).toLocaleString("en"));
  const lastShown = (rows[0]?.length ?? 0) - 1;
  const cut = axes.some(({ last }) => last > lastShown)
    ? ` The list stops at ${lastShown}; the plot has them all.`
    : "";
  return `Entries: ${entries ?? ""}. Zeros: ${losing ?? ""}. Largest: ${largest ?? ""}.${cut}`;
}

/** One axis wraps into lines. With two, the first runs down and the second across. */
function Entries({ table: { axes, rows, family }, perLine }: { table: Table; perLine: number }) {
  const isWrapped = axes.length === 1;
  const lines = isWrapped ? chunks(rows[0] ?? [], perLine) : rows;
  return (
    <div class="entries" tabIndex={0} role="group" aria-label={`Table of ${family}`}>
      <table>
        <thead>
          <tr>
            <th scope="col">{axes.map(({ name }) => name).join(" \\ ")}</th>
            {lines[0]?.map((_, column) => (
              <th key={column} scope="col">
                {isWrapped ? `+${column}` : column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map((line, index) => (
            <tr key={index}>
              <th scope="row">{isWrapped ? index * perLine : index}</th>
              {line.map((entry, column) => (
                <td key={column} class={entry === "0" ? "zero" : undefined}>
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
