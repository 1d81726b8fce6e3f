import { Editor } from "../editor/Editor";
import type { Fault } from "../routes";
import type { Change, Sheet } from "../sheet";
import type { Starter } from "../starters";
import { Field, Panel } from "../widgets";

interface Props {
  sheet: Sheet;
  change: Change;
  starter: Starter;
  summary?: string;
  fault?: Fault;
}

const LABELS = { graph: "Graph", sets: "Winning sets", root: "Root", ground: "Ground" };

/** What a built-in game has in place of rules. */
export function BuiltinSetup({ sheet, change, starter: { file, vertex }, summary, fault }: Props) {
  return (
    <Panel title={sheet.own}>
      <p>{summary}</p>
      {file && (
        <Editor
          label={LABELS[file.option]}
          text={sheet.rules}
          fault={fault?.source === file.option ? fault : undefined}
          onInput={(rules) => change({ rules })}
        />
      )}
      {vertex && (
        <div class="row">
          <Field label={LABELS[vertex.option]} value={sheet.vertex} onInput={(name) => change({ vertex: name })} />
        </div>
      )}
      <p class="muted">This game is built in and has no rules, so it has no table, law or questions.</p>
    </Panel>
  );
}
