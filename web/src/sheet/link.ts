// A sheet as the fragment of an address, which a browser never sends anywhere.

import { movesOf, openingOf } from "./matches";
import { BLANK, type Sheet } from "./sheet";

const VERSION = "1";

const TEXTS = [
  "own",
  "rules",
  "vertex",
  "header",
  "format",
  "of",
  "to",
  "question",
  "modulus",
  "position",
  "input",
  "tests",
  "seed",
] as const;

/** Firefox takes no address of more than a mebibyte. */
const LONGEST = 1_000_000;

/** A link that has the current match, or `undefined` if it would be too long even without a problem's input. */
export function linkTo(sheet: Sheet): string | undefined {
  // The suggested position is written in, so that a link never depends on what is suggested.
  const opening = openingOf(sheet, sheet.suggested);
  const written = { ...sheet, position: opening.start };
  const entries = new URLSearchParams({ v: VERSION });
  for (const key of TEXTS) if (written[key] && written[key].length < LONGEST) entries.set(key, written[key]);
  for (const [name, value] of Object.entries(sheet.params)) entries.set(`p.${name}`, value);
  for (const name of sheet.forAll) entries.append("all", name);
  if (sheet.isUnasked) entries.set("asked", "no");
  if (sheet.first) entries.set("mover", sheet.first);
  if (sheet.programStarts) entries.set("first", "program");
  for (const move of movesOf(sheet, opening)) entries.append("move", move);
  if (entries.toString().length > LONGEST) entries.delete("input");
  const link = `${location.origin}/#${entries.toString()}`;
  return Math.max(link.length, sheet.rules.length) < LONGEST ? link : undefined;
}

export function sheetOfAddress(): Sheet | undefined {
  const entries = new URLSearchParams(location.hash.slice(1));
  if (entries.get("v") !== VERSION) return undefined;
  const params = [...entries].flatMap(([key, value]) => (key.startsWith("p.") ? [[key.slice(2), value] as const] : []));
  const sheet: Sheet = {
    ...BLANK,
    ...Object.fromEntries(TEXTS.map((key) => [key, entries.get(key) ?? ""])),
    params: Object.fromEntries(params),
    forAll: entries.getAll("all"),
    isUnasked: entries.get("asked") === "no",
    first: entries.get("mover") ?? "",
    programStarts: entries.get("first") === "program",
  };
  const moves = entries.getAll("move");
  return { ...sheet, matches: moves.length > 0 ? [{ ...openingOf(sheet, ""), moves }] : [] };
}
