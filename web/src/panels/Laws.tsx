import { useState } from "preact/hooks";
import { useJob } from "../job";
import type { Claim, Game, Law } from "../routes";
import { Activity, asSentence, Badge, CopyButton, Panel, Reasons, Result, Sentence } from "../widgets";

const TARGETS = { cpp: "C++", python: "Python", rust: "Rust", mona: "MONA", dot: "Graphviz" };

export function Laws({ game }: { game: Game | null }) {
  const job = useJob("analyze", game && { game }, { delay: 300, seconds: 8 });
  const [target, setTarget] = useState<string>();
  return (
    <Panel
      title="Law"
      aside={<Activity job={job} showsStatus={!job.result?.laws.length && !job.result?.claims.length} />}
    >
      {job.isRunning && !job.shown && <p class="muted">Looking for a law, and for a proof of it…</p>}
      <Result job={job}>
        {({ laws: [best, ...others], claims, tried }) => (
          <>
            {best ? <Statement law={best} /> : <p>No law was found.</p>}
            {claims.map((claim, index) => (
              <Verdict key={index} claim={claim} />
            ))}
            {others.length > 0 && (
              <details>
                <summary>Other laws ({others.length})</summary>
                <div class="stack">
                  {others.map((law, index) => (
                    <Statement key={index} law={law} />
                  ))}
                </div>
              </details>
            )}
            {tried.length > 0 && (
              <details>
                <summary>What was tried</summary>
                <Reasons of={tried} />
              </details>
            )}
            {best && <Export game={job.result && !job.isRunning ? game : null} target={target} onPick={setTarget} />}
          </>
        )}
      </Result>
    </Panel>
  );
}

function Statement({ law: { status, text, grounds, period, preperiod, saltus } }: { law: Law }) {
  const rise = saltus ? `, rising by ${saltus}` : "";
  const repeats = period ? ` Period ${period} from heap ${preperiod ?? 0}${rise}.` : "";
  // The badge says "proved" already.
  return <Finding status={status} text={text} note={asSentence(grounds.replace(/^proved /, "")) + repeats} />;
}

function Verdict({ claim: { status, text, counterexample, checked_to } }: { claim: Claim }) {
  const values = Object.entries(counterexample ?? {}).map(([name, value]) => `\`${name} = ${value}\``);
  const notes = [
    "A claim in the rules.",
    values.length > 0 && `It fails at ${values.join(", ")}.`,
    checked_to !== undefined && `It is only checked, up to ${checked_to.toLocaleString("en")}.`,
  ];
  return <Finding status={status} text={text} note={notes.filter(Boolean).join(" ")} />;
}

function Finding({ status, text, note }: Pick<Law, "status" | "text"> & { note: string }) {
  return (
    <div class={`finding ${status}`}>
      <pre>{text}</pre>
      <p class="muted">
        <Badge status={status} /> <Sentence text={note} />
      </p>
    </div>
  );
}

function Export({ game, target, onPick }: { game: Game | null; target?: string; onPick: (target?: string) => void }) {
  const job = useJob("export", game && target ? { game, to: target } : null, { seconds: 4 });
  return (
    <>
      <div class="row" role="group" aria-label="Export">
        <span class="muted">Export as</span>
        {Object.entries(TARGETS).map(([name, title]) => (
          <button
            key={name}
            type="button"
            class="small"
            aria-pressed={name === target}
            onClick={() => onPick(name === target ? undefined : name)}
          >
            {title}
          </button>
        ))}
        <Activity job={job} />
      </div>
      {target && (
        <Result job={job}>
          {({ text }) => (
            <div class="code">
              <CopyButton label="Copy" text={() => text} />
              <pre tabIndex={0} role="group" aria-label="Exported code">
                {text}
              </pre>
            </div>
          )}
        </Result>
      )}
    </>
  );
}
