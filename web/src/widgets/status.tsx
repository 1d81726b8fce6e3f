// How a job stands: its progress, its status, its result or why it has none.

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Job, retryFailed } from "../job";
import type { Evidence, Status } from "../routes";
import { FaultNote, Reasons } from "./text";

const MEANINGS: Record<Status, string> = {
  computed: "Worked out in full from the rules",
  proved: "Rests on a law that was proved for every size",
  refuted: "False: there is a counterexample",
  conjectured: "Fits every computed case, but is not proved",
  unknown: "The budget ran out before there was an answer",
};

/** Work that ends sooner than this shows no progress, which would only flicker. */
const QUIET_TIME = 400;

export function Badge({ status }: { status: Status }) {
  return (
    <span class={`badge ${status}`} title={MEANINGS[status]}>
      {status}
    </span>
  );
}

/** Why a job has no result, if it has ended without one, and what can be done about it. */
export function Failure({ job }: { job: Job<object> }) {
  if (job.isCancelled && !job.result) return <p class="muted">Cancelled.</p>;
  const { reasons = [] } = (job.result ?? job.stopped ?? {}) as Partial<Evidence>;
  const limit = reasons.join().includes("the memory limit") ? "memory" : undefined;
  const passed = limit ?? (!job.isBrief && reasons.join().includes("the time limit") ? "time" : undefined);
  return (
    <>
      <FaultNote fault={job.error} />
      {job.isPassing && (
        <div class="row">
          <button type="button" onClick={retryFailed}>
            Try again
          </button>
        </div>
      )}
      <Reasons of={job.stopped?.reasons} />
      {passed && statusOf(job) === "unknown" && (
        <Reasons of={[`To allow more, start \`grundy serve\` with a larger \`--${passed}-limit\``]} />
      )}
    </>
  );
}

function statusOf(job: Job<object>): Status | undefined {
  return ((job.result ?? job.stopped ?? {}) as Partial<Evidence>).status;
}

/** The progress of a job and a way to cancel it; afterwards, how sure it is and a way to try harder. */
export function Activity({ job, showsStatus = true }: { job: Job<object>; showsStatus?: boolean }) {
  if (job.isRunning) return <Working job={job} />;
  const status = statusOf(job);
  const couldImprove = job.isBrief && (status === "unknown" || status === "conjectured");
  return (
    <span class="activity">
      {(job.isCancelled || couldImprove || status === "unknown") && (
        <button type="button" class="small" onClick={job.persist}>
          {couldImprove && !job.isCancelled ? "Work longer" : "Run again"}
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

/** While it waits it keeps the height that it had, so that the page does not jump at each keystroke. */
export function Steady({ isWaiting, children }: { isWaiting: boolean; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const height = isWaiting ? box.current?.offsetHeight : undefined;
  return (
    <div class={height ? "stack waiting" : "stack"} ref={box} style={height ? { minHeight: `${height}px` } : {}}>
      {children}
    </div>
  );
}

/** A job's result. Nothing of an earlier request is ever shown. */
export function Result<T extends object>({
  job,
  children,
}: {
  job: Job<T>;
  children: (result: T) => ComponentChildren;
}) {
  return (
    <Steady isWaiting={!job.result && !job.stopped && !job.isCancelled}>
      {job.result && children(job.result)}
      <Failure job={job} />
    </Steady>
  );
}
