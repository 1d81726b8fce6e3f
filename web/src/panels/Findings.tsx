// Laws and claims, each with how sure it is.

import type { ComponentChildren } from "preact";
import type { Claim, Law, Witness } from "../routes";
import { Badge } from "../widgets/status";
import { abridged, asSentence, Sentence, written } from "../widgets/text";

export function Statement({ law }: { law: Law }) {
  const { status, text, grounds, period, preperiod, saltus, strategy } = law;
  const rise = saltus ? `, rising by ${saltus}` : "";
  const repeats = period ? ` Period ${period} from heap ${preperiod ?? 0}${rise}.` : "";
  // The badge says "proved" already.
  return (
    <Finding status={status} text={text} note={asSentence(grounds.replace(/^proved /, "")) + repeats}>
      {strategy && (
        <p class="strategy">
          <b>Strategy.</b> <Sentence text={strategy} />
        </p>
      )}
      {law.heaps && <Quotient law={law} />}
    </Finding>
  );
}

function Quotient({ law: { generators, relations, losing, heaps } }: { law: Law }) {
  const lists = {
    Generators: generators,
    Relations: relations?.map((words) => words.join(" = ")),
    "Losing classes": losing,
    "Heaps from 0": heaps,
  };
  return (
    <details class="terms">
      <summary>The quotient</summary>
      <dl>
        {Object.entries(lists).map(([title, items = []]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>
              <code>{abridged(items.join(", ")) || "none"}</code>
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

export function Verdict({ claim, onPlay }: { claim: Claim; onPlay: (witness: Witness) => void }) {
  const { status, text, counterexample, positions, checked_to, obstacle } = claim;
  const values = Object.entries(counterexample ?? {}).map(([name, value]) => `\`${name} = ${written(value) || '""'}\``);
  const notes = [
    "A claim in the rules.",
    values.length > 0 && `It fails at ${values.join(", ")}.`,
    checked_to !== undefined && `It is only checked, up to ${checked_to.toLocaleString("en")}.`,
    obstacle && `It is not decided: ${obstacle}.`,
  ];
  return (
    <Finding status={status} text={text} note={notes.filter(Boolean).join(" ")}>
      {positions.length > 0 && (
        <div class="row">
          {positions.map((witness, index) => (
            <button key={index} type="button" class="small mono" onClick={() => onPlay(witness)}>
              Play {witness.position}
              {witness.first && `, ${witness.first} first`}
            </button>
          ))}
        </div>
      )}
    </Finding>
  );
}

interface FindingProps extends Pick<Law, "status" | "text"> {
  note: string;
  children?: ComponentChildren;
}

export function Finding({ status, text, note, children }: FindingProps) {
  return (
    <div class={`finding ${status}`}>
      <pre>{text}</pre>
      <p class="muted">
        <Badge status={status} /> <Sentence text={note} />
      </p>
      {children}
    </div>
  );
}
