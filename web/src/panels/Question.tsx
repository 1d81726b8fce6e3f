import { useState } from "preact/hooks";
import { useJob } from "../job";
import type { Datum, Game, Outline } from "../routes";
import type { Change, Sheet } from "../sheet";
import { Activity, Field, Form, Panel, Reasons, Result } from "../widgets";

interface Props {
  sheet: Sheet;
  change: Change;
  game: Game | null;
  outline?: Outline;
}

/** Browsers are slow to lay out more characters than this. */
const LONGEST_SHOWN = 100_000;

export function Question({ sheet, change, game, outline }: Props) {
  // What is being typed; the sheet holds what was asked.
  const [draft, setDraft] = useState<Partial<Sheet>>({});
  const { question, modulus } = { ...sheet, ...draft };
  const request =
    game && sheet.question ? { game, question: sheet.question, modulus: sheet.modulus || undefined } : null;
  const job = useJob("ask", request, { seconds: 15 });
  const suggestions = outline ? examples(outline) : [];
  const ask = (text: string) => {
    change({ question: text, modulus: modulus.trim() });
    setDraft({});
  };
  return (
    <Panel title="Ask" aside={<Activity job={job} />}>
      <Form onSubmit={() => ask(question.trim())}>
        <Field
          label="Question"
          value={question}
          placeholder={suggestions[0]}
          onInput={(text) => setDraft({ ...draft, question: text })}
        />
        <Field label="Modulo" isShort value={modulus} onInput={(text) => setDraft({ ...draft, modulus: text })} />
        <button type="submit" class="primary">
          Ask
        </button>
      </Form>
      <div class="stack" aria-live="polite">
        {sheet.question ? (
          <Result job={question === sheet.question && modulus === sheet.modulus ? job : { ...job, result: undefined }}>
            {({ answer, reasons }) => (
              <>
                {answer === null ? <p>The answer is not known.</p> : <output class="answer">{abridged(answer)}</output>}
                <Reasons of={reasons} />
              </>
            )}
          </Result>
        ) : (
          <div class="row">
            {suggestions.map((example) => (
              <button key={example} type="button" class="small mono" onClick={() => ask(example)}>
                {example}
              </button>
            ))}
          </div>
        )}
      </div>
    </Panel>
  );
}

function examples({ kind, fields, lists, misere, measure, has_table, position }: Outline): string[] {
  const asked = measure === "outcome" ? "wins" : measure;
  // Only normal and misère play have laws, which a huge heap needs.
  if (fields.length === 1 && lists.length === 0 && has_table && (measure === "value" || misere)) {
    return [`${asked}(${kind}(1e18))`, `[n for n in 2..60 if loses(${kind}(n))]`];
  }
  const counted = measure === "score" ? "best_moves" : "winning_moves";
  return position ? [`${asked}(${position})`, `${counted}(${position})`] : [];
}

function written(datum: Datum): string {
  return Array.isArray(datum) ? `[${datum.map(written).join(", ")}]` : String(datum);
}

function abridged(datum: Datum): string {
  const text = written(datum);
  const hidden = text.length - LONGEST_SHOWN;
  return hidden > 0 ? `${text.slice(0, LONGEST_SHOWN)}… and ${hidden.toLocaleString("en")} more characters` : text;
}
