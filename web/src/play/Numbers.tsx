// A part with too many moves to list: a slider and a box for what each of its numbers becomes.

import { useState } from "preact/hooks";
import type { Part } from "../routes";
import { Field } from "../widgets/controls";

/** A slider has a stop for each number up to this, and beyond it this many in all. */
const MOST_STOPS = 10_000n;

export function Numbers({ part, onAttempt }: { part: Part; onAttempt?: (notation: string) => Promise<boolean> }) {
  const [wanted, setWanted] = useState(() => part.numbers.map(({ value }) => value));
  const result = part.name.replace(/\(.*/, () => `(${wanted.join(", ")})`);
  const attempt = () => void onAttempt?.(`${part.name} -> ${result}`);
  return (
    <form
      class="numbers"
      onSubmit={(event) => {
        event.preventDefault();
        attempt();
      }}
    >
      {part.numbers.map(({ name, value }, index) => (
        <Slider
          key={index}
          name={name}
          from={BigInt(value)}
          text={wanted[index] ?? ""}
          onInput={(text) => setWanted(wanted.with(index, text))}
        />
      ))}
      <button type="submit" class="small mono" aria-disabled={!onAttempt || result === part.name}>
        Leave {result}
      </button>
    </form>
  );
}

interface SliderProps {
  name: string;
  from: bigint;
  text: string;
  onInput: (text: string) => void;
}

function Slider({ name, from, text, onInput }: SliderProps) {
  const stops = from < MOST_STOPS ? from : MOST_STOPS;
  // Rounding up finds the stop that gave the number.
  const stop = from > 0n && /^\d+$/.test(text) ? (BigInt(text) * stops + from - 1n) / from : stops;
  return (
    <div class="row">
      {from > 0n && (
        <input
          type="range"
          aria-label={`Slide ${name}`}
          max={Number(stops)}
          value={Number(stop)}
          onInput={(event) => onInput(String((BigInt(event.currentTarget.value) * from) / stops))}
        />
      )}
      <Field label={`New ${name}`} value={text} onInput={onInput} />
    </div>
  );
}
