import { Editor } from "../editor/Editor";
import type { Job } from "../job";
import type { Fault, Outline } from "../routes";
import type { SheetProps } from "../sheet/sheet";
import { Panel } from "../widgets/controls";
import { Activity, Failure } from "../widgets/status";
import { FaultNote } from "../widgets/text";
import { Params } from "./Params";

interface Props extends SheetProps {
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
  ["players left, right", "Two sides. A rule that starts with left: is for that side alone."],
  ['position strip(s: text); strip(a + "T." + b) -> strip(a + ".T" + b)', "A text, and a pattern in it."],
  ['position board(g: grid); board(g) -> board(h) for h in rewrites(g, "..", "##")', "A grid."],
  ["heap(n) -> heap(n - s) for s in 1..2 gain s", "A score. A move may also end in win, lose or draw."],
  ["input n in 1..1e18; output wins(heap(n))", "A contest problem, which gets a panel of its own."],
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
        hint="Type rules here, such as heap(n) -> heap(n - 1)"
        fault={fault?.source === "rules" ? fault : undefined}
        onInput={(rules) => change({ rules })}
      />
      <Failure job={check} />
      <FaultNote fault={laterFault} />
      <Params sheet={sheet} change={change} checked={check.result?.params} />
      <details class="terms">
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
