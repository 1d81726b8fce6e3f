import { Editor } from "../editor/Editor";
import type { Fault } from "../routes";
import type { SheetProps } from "../sheet/sheet";
import type { Starter } from "../starters";
import { Field, Panel, Select } from "../widgets/controls";

interface Props extends SheetProps {
  starter: Starter;
  summary?: string;
  fault?: Fault;
}

const LABELS = { graph: "Graph", sets: "Winning sets", root: "Root", ground: "Ground" };
const HINTS = { graph: "Paste a graph here, one edge a line", sets: "Paste the winning sets here, one a line" };

const HEADERS = Object.entries({ "": "as it looks", yes: "a header", no: "data" });
const FORMATS = Object.entries({ "": "edges", adjacency: "adjacency", graph6: "graph6", dimacs: "dimacs", dot: "dot" });

/** What a built-in game has in place of rules. */
export function BuiltinSetup({ sheet, change, starter: { file, vertex, isEither }, summary, fault }: Props) {
  return (
    <Panel title={sheet.own}>
      <p>{summary}</p>
      {file && (
        <>
          <Editor
            label={LABELS[file.option]}
            text={sheet.rules}
            hint={HINTS[file.option]}
            fault={fault?.source === file.option ? fault : undefined}
            onInput={(rules) => change({ rules })}
          />
          <div class="row">
            <Select
              label="First line"
              value={sheet.header}
              options={HEADERS}
              onChange={(header) => change({ header })}
            />
            {file.option === "graph" && (
              <Select label="Format" value={sheet.format} options={FORMATS} onChange={(format) => change({ format })} />
            )}
          </div>
        </>
      )}
      {vertex && (
        <div class="row">
          <Field label={LABELS[vertex.option]} value={sheet.vertex} onInput={(name) => change({ vertex: name })} />
        </div>
      )}
      {isEither && <p class="muted">A graph takes the place of the board. Clear it to play on a board again.</p>}
      <p class="muted">This game is built in, so it has no table, law or questions.</p>
    </Panel>
  );
}
