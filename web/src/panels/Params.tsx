// A box for each param, whose value takes the place of that in the rules.

import type { Game, Outline } from "../routes";
import type { Sheet, SheetProps } from "../sheet/sheet";
import { Field } from "../widgets/controls";
import { abridged } from "../widgets/text";

const LONGEST_VALUE = 200;

/** The names are read from the text, so that the boxes stay while the rules or a value are at fault. */
export function declaredParams(rules: string): string[] {
  const code = rules.replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, "");
  return [...new Set([...code.matchAll(/\bparam\s+([\p{L}\p{N}_]+)/gu)].map(([, name = ""]) => name))];
}

/** A value for a param is dropped while it is blank, or while the rules no longer declare that param. */
export function gameOf({ rules, params }: Sheet): Game {
  const declared = declaredParams(rules);
  const set = Object.entries(params).filter(([name, value]) => value.trim() && declared.includes(name));
  return { rules, params: Object.fromEntries(set) };
}

export function Params({ sheet, change, checked }: SheetProps & { checked?: Outline["params"] }) {
  const names = declaredParams(sheet.rules);
  if (names.length === 0) return null;
  const typed = new Map(Object.entries(sheet.params));
  const overrides = Object.entries(gameOf(sheet).params);
  const inRules = (name: string) => {
    const value = checked?.find((param) => param.name === name)?.in_rules;
    return value && abridged(value, LONGEST_VALUE);
  };
  return (
    <>
      <div class="row" role="group" aria-label="Params">
        {names.map((name) => (
          <Field
            key={name}
            label={name}
            value={typed.get(name) ?? ""}
            placeholder={inRules(name)}
            onInput={(value) => change({ params: { ...sheet.params, [name]: value } })}
          />
        ))}
      </div>
      {overrides.length > 0 && (
        <div class="row warning" role="status">
          <p>
            {overrides.map(([name, value]) => (
              <span key={name}>
                The box overrides the rules: <code>{name}</code> is <code>{abridged(value, LONGEST_VALUE)}</code>
                {inRules(name) && `, not ${inRules(name) ?? ""}`}.{" "}
              </span>
            ))}
          </p>
          <button type="button" class="small" onClick={() => change({ params: {} })}>
            Reset
          </button>
        </div>
      )}
    </>
  );
}
