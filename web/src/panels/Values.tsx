import { useEffect, useRef } from "preact/hooks";
import { useJob } from "../job";
import type { Fault, Table } from "../routes";
import { Field, Panel } from "../widgets/controls";
import { Plot, useLook } from "../widgets/plot";
import { Activity, Result } from "../widgets/status";
import { Reasons } from "../widgets/text";
import { Entries } from "./Entries";
import { excusing, type GameProps } from "./props";

/** Below this width, a table of one axis has ten entries a line in place of twenty. */
const WIDE = 640;

const LEGENDS: Partial<Record<Table["measure"], string>> = {
  outcome: "For the player who moves first, 1 is a win, 0 a draw and -1 a loss.",
  canonical_form: "The entries are canonical forms. The plot shows who wins if the player named first starts.",
  score: "An entry is the final lead of the player who moves first.",
};

export function Values({ sheet, change, game, outline, onFault }: GameProps & { onFault: (fault?: Fault) => void }) {
  const controls = useRef<HTMLDivElement>(null);
  const plot = useLook(controls);
  const [of, to] = [sheet.of.trim() || undefined, sheet.to.trim() || undefined];
  const needsFamily = outline?.has_table === false && !of;
  const request = game && plot && !needsFamily ? { game, of, to } : null;
  const job = useJob("table", request, { delay: 150, seconds: 20, plot });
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
          placeholder={job.result?.axes[0]?.last.toString()}
          onInput={(text) => change({ to: text })}
        />
      </div>
      {needsFamily && <NoTable example={family} onPick={(text) => change({ of: text })} />}
      {outline?.misere && !of && family?.startsWith("wins(") && (
        <p class="muted">
          Misère play has no values, so this shows 1 where the player to move wins, and 0 where they do not.
        </p>
      )}
      {!needsFamily && (
        <Result job={excusing(job, outline, ["In Of, type a family that leaves it out, as `n + 1` leaves out 0"])}>
          {(table) => (
            <>
              <Plot label={`Plot of ${table.family}`} svg={table.plot} />
              {LEGENDS[table.measure] && <p class="muted">{LEGENDS[table.measure]}</p>}
              <Entries table={table} isNarrow={(plot?.width ?? 0) < WIDE} />
              <Reasons of={[summary(table), ...(table.reasons ?? [])]} />
            </>
          )}
        </Result>
      )}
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

function summary({ measure, count, zeros, min, max, rows, axes }: Table): string {
  const figures: Record<string, string | null> =
    measure === "outcome" || measure === "canonical_form"
      ? { Entries: count, Draws: measure === "outcome" ? zeros : null }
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
