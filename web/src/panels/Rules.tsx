import { Editor } from "../editor/Editor";
import type { Job } from "../job";
import type { Fault, Outline } from "../routes";
import type { Change, Sheet } from "../sheet";
import { Activity, Failure, FaultNote, Field, Panel } from "../widgets";

interface Props {
  sheet: Sheet;
  change: Change;
  check: Job<Outline>;
  /** A fault in rules that are well formed, which play has reached. */
  laterFault?: Fault;
}

const EXAMPLES = [
  ["heap(n) -> heap(n - s) for s in [1, 3, 4]", "One move for each s. A result below 0 is no move."],
  ["row(n) -> row(a) + row(n - 2 - a) for a in 0..n - 2", "A part may split. a..b has both ends; a..<b leaves out b."],
  ["halve: heap(n) -> heap(n / 2) if n > 0", "A label and a condition. Division rounds down."],
  ["param k = 3", "A constant that you can set below the editor."],
  ["position sheet(w, h) if w >= 2", "Which parts exist."],
  ["misere", "Whoever cannot move wins."],
  ["claim loses(heap(n)) == (n % 3 == 0)", "A statement to prove or refute."],
  ["0.77", "A code alone stands for its rules, as do sub:1,3,4 and allbut:2,5."],
];

export function Rules({ sheet, change, check, laterFault }: Props) {
  const fault = check.error ?? laterFault;
  return (
    <Panel title="Rules" aside={<Activity job={check} />}>
      <Editor
        label="Rules"
        text={sheet.rules}
        fault={fault?.source === "rules" ? fault : undefined}
        onInput={(rules) => change({ rules })}
      />
      <Failure job={check} />
      <FaultNote fault={laterFault} />
      <Params sheet={sheet} change={change} declared={check.shown?.params} />
      <details class="syntax">
        <summary>How to write rules</summary>
        <dl>
          {EXAMPLES.map(([example, meaning]) => (
            <div key={example}>
              <dt>
                <code>{example}</code>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </details>
    </Panel>
  );
}

function Params({ sheet, change, declared }: { sheet: Sheet; change: Change; declared?: Outline["params"] }) {
  const set = new Map(Object.entries(sheet.params));
  // A link may open on a fault, and the values that it sets must be in reach: one of them may be the fault.
  const names = declared?.map(({ name }) => name) ?? [...set.keys()];
  if (names.length === 0) return null;
  return (
    <div class="row" role="group" aria-label="Params">
      {names.map((name) => {
        const inRules = declared?.find((param) => param.name === name)?.value ?? "";
        const onInput = (value: string) => change({ params: { ...sheet.params, [name]: value } });
        return (
          <Field key={name} label={name} value={set.get(name) ?? inRules} placeholder={inRules} onInput={onInput} />
        );
      })}
      {set.size > 0 && (
        <button type="button" onClick={() => change({ params: {} })}>
          Reset
        </button>
      )}
    </div>
  );
}
