// Where a match starts, and who starts it.

import type { Outline } from "../routes";
import { otherMatch, switchTo } from "../sheet/matches";
import type { Opening, PlayedMatch, SheetProps } from "../sheet/sheet";
import { Check, Field, Select } from "../widgets/controls";
import { abridged } from "../widgets/text";

interface Props extends SheetProps {
  opening: Opening;
  /** What the position's box is called; there is none without it. */
  label?: string;
  outline?: Outline;
}

const LONGEST_START = 60;

export function Setup({ sheet, change, opening, label, outline }: Props) {
  const sides = outline?.players?.map((name, index) => [index ? name : "", name] as const);
  const other = otherMatch(sheet, opening);
  return (
    <div class="row">
      {label && (
        <Field
          label={label}
          value={sheet.position}
          placeholder={outline?.position}
          onInput={(position) => change({ position })}
        />
      )}
      {sides && (
        <Select
          label="First"
          value={sides.find(([value]) => value === sheet.first)?.[0] ?? ""}
          options={sides}
          onChange={(first) => change({ first })}
        />
      )}
      <Check label="grundy starts" isOn={sheet.programStarts} onChange={(programStarts) => change({ programStarts })} />
      {other && (
        <button type="button" class="small" onClick={() => change(switchTo(sheet, other))}>
          Back to {described(other)}
        </button>
      )}
    </div>
  );
}

function described({ start, moves, params }: PlayedMatch): string {
  const position = abridged(start, LONGEST_START);
  const values = Object.entries(params ?? {}).map(([name, value]) => `${name} = ${value}`);
  const match = position ? `the match on ${position}` : "the match";
  return [moves.length > 0 ? match : position, ...values].filter(Boolean).join(", ") || "the start";
}

/** Splits the box as a shell would have: `3 4 5` is three parts, but `3, 5` and `2 * heap(3)` are one. */
export function partsOf(text: string, outline?: Outline): string[] {
  if (!outline) return text.split(/(?<!,)\s+/).filter(Boolean);
  if (text.includes("(")) return [text];
  if (outline.has_letters) return text.match(/(?:"[^"]*"|'[^']*'|\[[^\]]*\]|\s*,\s*|\S)+/g) ?? [];
  return text.split(/(?<=[\w\]])\s+(?=[\w[])/).filter(Boolean);
}
