// The server's words and data, as text on the page.

import type { Datum, Fault } from "../routes";

/** Browsers are slow to lay out more characters than this. */
const LONGEST_SHOWN = 100_000;

/** A sentence from the server, in which backquotes mark code. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split("`").map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece))}</>;
}

/** A clause of the server's, with a capital and a full stop. One that starts with a part keeps its name. */
export function asSentence(clause: string): string {
  return clause.replace(/^[a-z](?=[a-z]*[ ,;:]|[a-z]*$)/, (first) => first.toUpperCase()).replace(/\.?$/, ".");
}

export function Reasons({ of }: { of?: string[] }) {
  if (!of?.length) return null;
  return (
    <ul class="reasons">
      {of.map((reason, index) => (
        <li key={index}>
          <Sentence text={asSentence(reason)} />
        </li>
      ))}
    </ul>
  );
}

export function FaultNote({ fault }: { fault?: Fault }) {
  if (!fault) return null;
  const hasLines = ["rules", "graph", "sets", "input"].includes(fault.source ?? "");
  return (
    <p class="fault" role="alert">
      {fault.line && <b>{hasLines ? `Line ${fault.line}` : `Column ${fault.column ?? 1}`}: </b>}
      <Sentence text={fault.message} />
    </p>
  );
}

export function written(datum: Datum): string {
  return Array.isArray(datum) ? `[${datum.map(written).join(", ")}]` : String(datum);
}

export function abridged(text: string, longest = LONGEST_SHOWN): string {
  const hidden = text.length - longest;
  return hidden > 0 ? `${text.slice(0, longest)}… and ${hidden.toLocaleString("en")} more characters` : text;
}
