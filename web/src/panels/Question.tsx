import { useJob } from "../job";
import type { Outline } from "../routes";
import { Field, Form, Panel } from "../widgets/controls";
import { Activity, Result } from "../widgets/status";
import { abridged, Reasons, written } from "../widgets/text";
import { Thermograph } from "../widgets/Thermograph";
import type { GameProps } from "./props";

/** A mean or a temperature is a canonical form too, but nobody wants its thermograph. */
const NUMBER = /^-?\d+(\/\d+)?$/;

export function Question({ sheet, change, game, outline }: GameProps) {
  const [question, modulus] = [sheet.question.trim(), sheet.modulus.trim() || undefined];
  const isAsked = question !== "" && !sheet.isUnasked;
  const job = useJob("ask", game && isAsked ? { game, question, modulus } : null, { seconds: 15 });
  const suggestions = outline ? examples(outline) : [];
  const ask = (text: string) => change({ question: text, isUnasked: false });
  return (
    <Panel title="Ask" aside={<Activity job={job} />}>
      <Form onSubmit={() => ask(question ? sheet.question : (suggestions[0] ?? ""))}>
        <Field
          label="Question"
          value={sheet.question}
          placeholder={suggestions[0]}
          onInput={(text) => change({ question: text, isUnasked: true })}
        />
        <Field
          label="Modulo"
          isShort
          value={sheet.modulus}
          onInput={(text) => change({ modulus: text, isUnasked: true })}
        />
        <button type="submit" class="primary">
          Ask
        </button>
      </Form>
      <div class="stack" aria-live="polite">
        {question ? (
          <Result job={job}>
            {({ answer, is_form, reasons }) => (
              <>
                {answer === null && <p>The answer is not known.</p>}
                {answer !== null && <output class="answer">{abridged(written(answer))}</output>}
                <Reasons of={reasons} />
                {is_form && typeof answer === "string" && !NUMBER.test(answer) && <Thermograph value={answer} />}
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
  const asked = { outcome: "wins", score: "score", value: "value", canonical_form: "value" }[measure];
  // Only normal and misère play have laws, which a huge heap needs.
  if (fields.length === 1 && lists.length === 0 && has_table && (measure === "value" || misere)) {
    return [`${asked}(${kind}(1e18))`, `[n for n in 2..60 if loses(${kind}(n))]`];
  }
  const counted = measure === "score" ? "best_moves" : "winning_moves";
  return position ? [`${asked}(${position})`, `${counted}(${position})`] : [];
}
