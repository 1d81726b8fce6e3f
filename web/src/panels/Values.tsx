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

const LEGENDS: Partial<Record<Table["measure"], string>> = {
  outcome: "For the player who moves first, 1 is a win, 0 a draw and -1 a loss.",
  score: "An entry is the final lead of the player who moves first.",
};

export function Values({ sheet, change, game, outline, isDark, onFault }: Props) {
  const controls = useRef<HTMLDivElement>(null);
  const width = useWidth(controls);
  const [of, to] = [sheet.of.trim() || undefined, sheet.to.trim() || undefined];
  const plot = { width: Math.max(width, NARROWEST_PLOT), dark: isDark };
  const needsFamily = outline?.has_table === false && !of;
  const request = game && width && !needsFamily ? { game, of, to, plot } : null;
  const job = useJob("table", request, { delay: 150, seconds: 20 });
  useEffect(() => onFault(job.error), [onFault, job.error]);
  const family = outline?.family ?? (outline?.has_table ? `${outline.kind}(${outline.fields.join(", ")})` : undefined);
  return (
    <Panel title="Values" aside={<Activity job={job} />}>
      <div class="row" ref={controls}>
        <Field label="Of" value={sheet.of} placeholder={family} onInput={(text) => change({ of: text })} />
        <Field
          label="Up to"
          isShort
          value={sheet.to}
          placeholder={needsFamily ? undefined : job.shown?.axes[0]?.last.toString()}
          onInput={(text) => change({ to: text })}
        />
      </div>
      {needsFamily && <NoTable example={family} onPick={(text) => change({ of: text })} />}
      {outline?.misere && !of && !needsFamily && (
        <p class="muted">
          Misère play has no values, so this shows 1 where the player to move wins, and 0 where they do not.
        </p>
      )}
      <Result job={needsFamily ? { ...job, shown: undefined } : job}>
        {(table) => (
          <>
            <img
              class="plot"
              alt={`Plot of ${table.family}`}
              src={`data:image/svg+xml,${encodeURIComponent(table.plot ?? "")}`}
            />
            {LEGENDS[table.measure] && <p class="muted">{LEGENDS[table.measure]}</p>}
            <Entries table={table} perLine={width < WIDE ? 10 : 20} />
            <Reasons of={[summary(table), ...(table.reasons ?? [])]} />
          </>
        )}
      </Result>
    </Panel>
  );
}

function NoTable({ example, onPick }: { example?: string; onPick: (family: string) => void }) {
  return (
    <p class="muted">
      This game has no usual table, as its positions are not just numbers. In <b>Of</b>, type a position with one or two
      free names
      {example ? ", such as " : "."}
      {example && (
        <button type="button" class="small mono" onClick={() => onPick(example)}>
          {example}
        </button>
      )}
    </p>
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

function summary({ measure, count, zeros, min, max, rows, axes }: Table): string {
  const figures: Record<string, string | null> =
    measure === "outcome"
      ? { Entries: count, Draws: zeros }
      : { Entries: count, Zeros: zeros, Least: min, Largest: max };
  const sentences = Object.entries(figures).flatMap(([name, number]) =>
    number === null ? [] : `${name}: ${BigInt(number).toLocaleString("en")}.`,
  );
  const lastShown = (rows[0]?.length ?? 0) - 1;
  const cut = axes.some(({ last }) => last > lastShown)
    ? ` The list stops at ${lastShown}; the plot has them all.`
    : "";
  return sentences.join(" ") + cut;
}

/** Where entries can be negative, 0 is a draw. */
function isLoss(entry: string | null, { min }: Table): boolean {
  return min === null ? entry === "0" : !!entry?.startsWith("-");
}

/** One axis wraps into lines. With two, the first runs down and the second across. */
function Entries({ table, perLine }: { table: Table; perLine: number }) {
  const { axes, rows, family } = table;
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
