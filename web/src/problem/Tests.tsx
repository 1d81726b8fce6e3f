import { strToU8, zipSync } from "fflate";
import { useEffect, useState } from "preact/hooks";
import { useJob } from "../job";
import type { Game, TestSet } from "../routes";
import type { SheetProps } from "../sheet/sheet";
import { Check, Field, Form } from "../widgets/controls";
import { download } from "../widgets/output";
import { Activity, Result } from "../widgets/status";
import { Reasons } from "../widgets/text";

/** A test set is made only when it is asked for, and is downloaded as soon as it is ready. */
export function Tests({ sheet, change, game }: SheetProps & { game: Game | null }) {
  const [allowsConjectured, setAllowsConjectured] = useState(false);
  const [tests, seed] = [sheet.tests.trim() || undefined, sheet.seed.trim() || undefined];
  const request = game && { game, tests, seed, allow_conjectured: allowsConjectured };
  const [wanted, setWanted] = useState<string>();
  const isWanted = wanted === JSON.stringify(request);
  if (wanted && !isWanted) setWanted(undefined);
  const job = useJob("tests", isWanted ? request : null);
  const set = job.result;
  useEffect(() => set && save(set), [set]);
  return (
    <>
      <Form onSubmit={() => (set ? save(set) : setWanted(JSON.stringify(request)))}>
        <Field label="Tests" isShort value={sheet.tests} placeholder="30" onInput={(text) => change({ tests: text })} />
        <Field label="Seed" isShort value={sheet.seed} placeholder="0" onInput={(text) => change({ seed: text })} />
        <Check label="Allow conjectured answers" isOn={allowsConjectured} onChange={setAllowsConjectured} />
        <button type="submit">Download tests</button>
        <Activity job={job} />
      </Form>
      {isWanted && <Result job={job}>{(made) => <Reasons of={[summary(made), ...(made.reasons ?? [])]} />}</Result>}
    </>
  );
}

/** The files have the names that `grundy generate` gives them. They are not compressed, which would freeze the page. */
function save({ files }: TestSet): void {
  const entries = files.flatMap(([input, answer], index) => {
    const number = String(index + 1).padStart(2, "0");
    return [[`${number}.in`, strToU8(input)] as const, [`${number}.ans`, strToU8(answer)] as const];
  });
  download("tests.zip", zipSync(Object.fromEntries(entries), { level: 0 }));
}

function summary({ files, coverage: { cases, verdicts } }: TestSet): string {
  const counted = Object.entries(verdicts).map(([verdict, count]) => `\`${verdict}\` ${count}`);
  return `Tests: ${files.length}. Cases: ${cases}.${counted.length > 1 ? ` Verdicts: ${counted.join(", ")}.` : ""}`;
}
