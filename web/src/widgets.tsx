// The small pieces that every panel is made of.

import type { ComponentChildren } from "preact";
import { useEffect, useId, useState } from "preact/hooks";
import type { Job } from "./job";
import type { Evidence, Fault, Status } from "./routes";

const MEANINGS: Record<Status, string> = {
  computed: "Worked out in full from the rules",
  proved: "Rests on a law that was proved for every size",
  refuted: "False: there is a counterexample",
  conjectured: "Fits every computed case, but is not proved",
  unknown: "The budget ran out before there was an answer",
};

/** Work that ends sooner than this shows no progress, which would only flicker. */
const QUIET_TIME = 400;

export function Panel({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Badge({ status }: { status: Status }) {
  return (
    <span class={`badge ${status}`} title={MEANINGS[status]}>
      {status}
    </span>
  );
}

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
  const isInEditor = ["rules", "graph", "sets"].includes(fault.source ?? "");
  return (
    <p class="fault" role="alert">
      {fault.line && <b>{isInEditor ? `Line ${fault.line}` : `Column ${fault.column ?? 1}`}: </b>}
      <Sentence text={fault.message} />
    </p>
  );
}

/** Why a job has no result, if it has ended without one. */
export function Failure({ job }: { job: Job<unknown> }) {
  if (job.isCancelled && !job.result) return <p class="muted">Cancelled.</p>;
  return job.error ? <FaultNote fault={job.error} /> : <Reasons of={job.stopped?.reasons} />;
}

/** The progress of a job and a way to cancel it; afterwards, how sure it is and a way to try harder. */
export function Activity({ job, showsStatus = true }: { job: Job<object>; showsStatus?: boolean }) {
  if (job.isRunning) return <Working job={job} />;
  const { status } = (job.result ?? job.stopped ?? {}) as Partial<Evidence>;
  const couldImprove = job.isBrief && (status === "unknown" || status === "conjectured");
  return (
    <span class="activity">
      {(job.isCancelled || couldImprove) && (
        <button type="button" class="small" onClick={job.persist}>
          {job.isCancelled ? "Run again" : "Work longer"}
        </button>
      )}
      {status && showsStatus && <Badge status={status} />}
    </span>
  );
}

function Working({ job: { progress, cancel } }: { job: Job<object> }) {
  const [elapsed, setElapsed] = useState(0);
  useEffect(() => {
    const started = performance.now();
    const timer = setInterval(() => setElapsed(performance.now() - started), QUIET_TIME);
    return () => clearInterval(timer);
  }, []);
  if (!elapsed) return null;
  const count = progress && `${progress.done.toLocaleString("en")} ${progress.task} · `;
  return (
    <span class="activity">
      <span class="muted count">
        {count}
        {Math.floor(elapsed / 1000)} s
      </span>
      {progress?.total ? (
        <progress key="known" aria-label="Progress" value={progress.done} max={progress.total} />
      ) : (
        <progress key="open" aria-label="Progress" />
      )}
      <button type="button" class="small" onClick={cancel}>
        Cancel
      </button>
    </span>
  );
}

/** A job's result. One that is left from an earlier request is dimmed and out of use, so it is not taken for the answer. */
export function Result<T>({ job, children }: { job: Job<T>; children: (result: T) => ComponentChildren }) {
  const isStale = !job.result;
  return (
    <>
      <Failure job={job} />
      {job.shown && (
        <div class={isStale ? "stack stale" : "stack"} inert={isStale}>
          {children(job.shown)}
        </div>
      )}
    </>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
  placeholder?: string | null;
  isShort?: boolean;
}

export function Field({ label, value, onInput, placeholder, isShort }: FieldProps) {
  return (
    <label class={isShort ? "field short" : "field"}>
      <span>{label}</span>
      <input
        type="text"
        value={value}
        placeholder={placeholder ?? undefined}
        onInput={(event) => onInput(event.currentTarget.value)}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

export function Form({ onSubmit, children }: { onSubmit: () => void; children: ComponentChildren }) {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [notice, setNotice] = useState("");
  const copy = async () => {
    const copying = navigator.clipboard.writeText(text());
    setNotice(await copying.then(() => "Copied").catch(() => "Not allowed"));
    setTimeout(() => setNotice(""), 1500);
  };
  return (
    <button type="button" class="copy" aria-live="polite" onClick={() => void copy()}>
      {notice || label}
    </button>
  );
}
