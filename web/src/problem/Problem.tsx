// The contest problem that the rules state. The page never runs a submission or any other command.

import { useState } from "preact/hooks";
import { useJob } from "../job";
import type { GameProps } from "../panels/props";
import type { Game } from "../routes";
import { Panel, Targets } from "../widgets/controls";
import { Code } from "../widgets/output";
import { Activity, Result } from "../widgets/status";
import { asSentence, FaultNote, Reasons, Sentence } from "../widgets/text";
import { Tests } from "./Tests";

const LANGUAGES = { cpp: "C++", python: "Python", rust: "Rust" };

export function Problem({ sheet, change, game, outline }: GameProps) {
  // The panel stays while the rules are being checked, with the input in it.
  const [isStated, setStated] = useState(false);
  if (outline && isStated !== !!outline.problem) setStated(!isStated);
  const set = outline?.problem?.params;
  const stated = game && set ? withoutParams(game, set) : null;
  const { input } = sheet;
  const job = useJob("judge", stated && input.trim() ? { game: stated, input } : null, { delay: 250, seconds: 20 });
  if (!isStated) return null;
  const fault = outline?.problem?.error;
  const ignored = set?.filter((name) => game && name in game.params) ?? [];
  return (
    <Panel title="Problem" aside={<Activity job={job} />}>
      {fault?.source !== "rules" && <FaultNote fault={fault} />}
      <textarea
        aria-label="Input"
        placeholder="Paste the problem's input here"
        rows={4}
        wrap="off"
        value={input}
        onInput={(event) => change({ input: event.currentTarget.value })}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
      <Reasons of={ignored.map((name) => `The input sets \`${name}\`, so its box plays no part here`)} />
      {input.trim() && (
        <Result job={job}>
          {({ output, reasons }) => (
            <>
              {output === null ? <p>The output is not known.</p> : <Code label="Output" text={output} />}
              <Reasons of={reasons} />
            </>
          )}
        </Result>
      )}
      <Submission key={JSON.stringify(stated)} game={stated} />
      <Tests {...{ sheet, change }} game={stated} />
    </Panel>
  );
}

function withoutParams({ rules, params }: Game, names: string[]): Game {
  return { rules, params: Object.fromEntries(Object.entries(params).filter(([name]) => !names.includes(name))) };
}

function Submission({ game }: { game: Game | null }) {
  const [language, setLanguage] = useState<string>();
  const job = useJob("submission", game && language ? { game, to: language } : null);
  return (
    <>
      <Targets label="Submission in" titles={LANGUAGES} picked={language} onPick={setLanguage}>
        <Activity job={job} />
      </Targets>
      {language && (
        <Result job={job}>
          {({ text, cost, warnings }) => (
            <>
              {warnings.map((warning) => (
                <p key={warning} class="warning">
                  <Sentence text={asSentence(warning)} />
                </p>
              ))}
              <Code label="Submission" text={text} />
              <Reasons of={[cost]} />
            </>
          )}
        </Result>
      )}
    </>
  );
}
