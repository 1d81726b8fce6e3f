// A part with too many moves to list: a slider and a box for what each of its numbers becomes.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Part } from "../routes";
import { Field, Form } from "../widgets/controls";
import { remainsOf } from "./remains";

/** A slider has a stop for each number up to this, and beyond it this many in all. */
const MOST_STOPS = 10_000n;

interface Props {
  part: Part;
  onAttempt?: (notation: string) => Promise<boolean>;
}

/** The listed moves show whether the part shrinks, splits in two, or does both. */
export function Numbers({ part, onAttempt }: Props) {
  const remains = part.moves.map(({ notation }) => remainsOf(part, notation) ?? []);
  const split = part.numbers.length === 1 ? remains.find(({ length }) => length === 2) : undefined;
  return (
    <>
      {remains.some(({ length }) => length === 1) && <Shrinking {...{ part, onAttempt }} />}
      {split && <Splitting {...{ part, onAttempt }} example={split.flat().map(BigInt)} />}
    </>
  );
}

function Shrinking({ part, onAttempt }: Props) {
  const [wanted, setWanted] = useState(() => part.numbers.map(({ value }) => value));
  return (
    <Leaving {...{ part, onAttempt }} remains={[wanted.join(", ")]}>
      {part.numbers.map(({ name, value }, index) => (
        <Slider
          key={index}
          name={name}
          from={BigInt(value)}
          text={wanted[index] ?? ""}
          onInput={(text) => setWanted(wanted.with(index, text))}
        />
      ))}
    </Leaving>
  );
}

function Splitting({ part, onAttempt, example: [first = 0n, second = 0n] }: Props & { example: bigint[] }) {
  const whole = BigInt(part.numbers[0]?.value ?? 0);
  const [left, setLeft] = useState(String(first));
  const [taken, setTaken] = useState(String(whole - first - second));
  const rest = [left, taken].every((text) => /^-?\d+$/.test(text)) ? whole - BigInt(left) - BigInt(taken) : "…";
  return (
    <Leaving {...{ part, onAttempt }} remains={[left, String(rest)]}>
      <Slider name="left part" from={whole} text={left} onInput={setLeft} />
      <div class="row">
        <Field label="Take" isShort value={taken} onInput={setTaken} />
      </div>
    </Leaving>
  );
}

function Leaving({ part, onAttempt, remains, children }: Props & { remains: string[]; children: ComponentChildren }) {
  const result = remains.map((fields) => part.name.replace(/\(.*/, () => `(${fields})`)).join(" + ");
  return (
    <Form look="numbers" onSubmit={() => void onAttempt?.(`${part.name} -> ${result}`)}>
      {children}
      <button type="submit" class="small mono" aria-disabled={!onAttempt || result === part.name}>
        Leave {result}
      </button>
    </Form>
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
