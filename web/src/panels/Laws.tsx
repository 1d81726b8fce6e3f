import { useState } from "preact/hooks";
import { useJob } from "../job";
import { showPlay } from "../play/focus";
import type { Game, Witness } from "../routes";
import { switchTo } from "../sheet/matches";
import { Check, Panel, Targets } from "../widgets/controls";
import { Code } from "../widgets/output";
import { Activity, Result } from "../widgets/status";
import { Reasons } from "../widgets/text";
import { Finding, Statement, Verdict } from "./Findings";
import { excusing, type GameProps } from "./props";

const TARGETS = { cpp: "C++", python: "Python", rust: "Rust", mona: "MONA", dot: "Graphviz" };

export function Laws({ sheet, change, game, outline }: GameProps) {
  const numbers = outline?.params.filter(({ value }) => /^\d+$/.test(value)).map(({ name }) => name) ?? [];
  const forAll = numbers.filter((name) => sheet.forAll.includes(name));
  const job = useJob("analyze", game && { game, for_all: forAll }, { delay: 300, seconds: 8 });
  const hasFindings = !!job.result && job.result.laws.length + job.result.claims.length > 0;
  const play = ({ position, first, params }: Witness) => {
    const opening = { start: position, first: first === outline?.players?.[1] ? first : "", programStarts: false };
    const setsParams = Object.keys(params).length > 0;
    change(switchTo(sheet, { ...opening, params: setsParams ? { ...sheet.params, ...params } : undefined }));
    showPlay();
  };
  return (
    <Panel title="Law" aside={<Activity job={job} showsStatus={!hasFindings} />}>
      <div class="row">
        {numbers.map((name) => (
          <Check
            key={name}
            label={`For every ${name}`}
            isOn={forAll.includes(name)}
            onChange={(isOn) => change({ forAll: isOn ? [...forAll, name] : forAll.filter((it) => it !== name) })}
          />
        ))}
      </div>
      {job.isRunning && !job.result && <p class="muted">Looking for a law, and for a proof of it…</p>}
      <Result job={excusing(job, outline, ["A `position` statement with an `if` can rule it out"])}>
        {({ laws: [best, ...others], claims, tried, sum }) => (
          <>
            {sum && <Finding status="proved" text={sum} note="So the laws of one item give those of any list." />}
            {best && <Statement law={best} />}
            {!best && claims.length === 0 && <p>No law was found.</p>}
            {claims.map((claim, index) => (
              <Verdict key={index} claim={claim} onPlay={play} />
            ))}
            {others.length > 0 && (
              <details open={!best?.strategy && others.some(({ strategy, heaps }) => strategy ?? heaps)}>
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
            {best && game && !job.isRunning && forAll.length === 0 && <Export game={game} />}
          </>
        )}
      </Result>
    </Panel>
  );
}

function Export({ game }: { game: Game }) {
  const [target, setTarget] = useState<string>();
  const job = useJob("export", target ? { game, to: target } : null, { seconds: 4 });
  return (
    <>
      <Targets label="Export as" titles={TARGETS} picked={target} onPick={setTarget}>
        <Activity job={job} />
      </Targets>
      {target && <Result job={job}>{({ text }) => <Code label="Exported code" text={text} />}</Result>}
    </>
  );
}
