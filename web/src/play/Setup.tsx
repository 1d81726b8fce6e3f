// Where a match starts, and who starts it.

import type { Outline } from "../routes";
import { otherMatch, switchTo } from "../sheet/matches";
import type { Opening, SheetProps } from "../sheet/sheet";
import { Check, Field, Select } from "../widgets/controls";
import { abridged } from "../widgets/text";

interface Props extends SheetProps {
  opening: Opening;
  /** What the position's box is called; there is none without it. */
  label?: string;
  outline?: Outline;
}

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
          Back to {other.moves.length > 0 && "the match"} {other.moves.length > 0 && other.start && "on"}{" "}
          <code>{abridged(other.start, 60)}</code>
        </button>
      )}
    </div>
  );
}

/** Splits the box as a shell would have: `3 4 5` is three parts, but `3, 5` and `2 * heap(3)` are one. */
export function partsOf(text: string, outline?: Outline): string[] {
  if (!outline) return text.split(/(?<!,)\s+/).filter(Boolean);
  if (text.includes("(")) return [text];
  if (outline.has_letters) return text.match(/(?:"[^"]*"|'[^']*'|\[[^\]]*\]|\s*,\s*|\S)+/g) ?? [];
  return text.split(/(?<=[\w\]])\s+(?=[\w[])/).filter(Boolean);
}
