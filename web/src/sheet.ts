// All that the person has entered, which is also what a link carries.

import { useCallback, useEffect, useState } from "preact/hooks";

export interface Sheet {
  /** The name of a built-in game, or empty for a game with rules. */
  own: string;
  /** The editor's text: rules, or the graph or sets of a built-in game. */
  rules: string;
  /** The root or the ground of a graph. */
  vertex: string;
  params: Record<string, string>;
  of: string;
  to: string;
  question: string;
  modulus: string;
  position: string;
  moves: string[];
  programStarts: boolean;
}

export type Change = (changes: Partial<Sheet>) => void;

const TEXTS = ["own", "rules", "vertex", "of", "to", "question", "modulus", "position"] as const;
const LINK_VERSION = "1";

/** Browsers refuse to rewrite the address very often. */
const ADDRESS_DELAY = 300;

export const BLANK: Sheet = {
  own: "",
  rules: "",
  vertex: "",
  params: {},
  of: "",
  to: "",
  question: "",
  modulus: "",
  position: "",
  moves: [],
  programStarts: false,
};

const WELCOME: Sheet = {
  ...BLANK,
  rules: `# Edit these rules, or pick a game from the catalog.
# A move replaces one part, and whoever cannot move loses.
param steps = [2, 5, 7]

take: heap(n) -> heap(n - s) for s in steps
`,
};

/** The sheet goes in the fragment, which a browser never sends anywhere. */
export function linkTo(sheet: Sheet): string {
  const entries = new URLSearchParams({ v: LINK_VERSION });
  for (const key of TEXTS) if (sheet[key]) entries.set(key, sheet[key]);
  for (const [name, value] of Object.entries(sheet.params)) entries.set(`p.${name}`, value);
  if (sheet.programStarts) entries.set("first", "program");
  for (const move of sheet.moves) entries.append("move", move);
  return `${location.origin}/#${entries.toString()}`;
}

function sheetOfAddress(): Sheet {
  const entries = new URLSearchParams(location.hash.slice(1));
  if (entries.get("v") !== LINK_VERSION) return WELCOME;
  const params = [...entries].flatMap(([key, value]) => (key.startsWith("p.") ? [[key.slice(2), value] as const] : []));
  return {
    ...BLANK,
    ...Object.fromEntries(TEXTS.map((key) => [key, entries.get(key) ?? ""])),
    params: Object.fromEntries(params),
    moves: entries.getAll("move"),
    programStarts: entries.get("first") === "program",
  };
}

/** The sheet, kept in step with the address. A change to the game or to its start begins the match anew. */
export function useSheet(): [Sheet, Change] {
  const [sheet, setSheet] = useState(sheetOfAddress);
  useEffect(() => {
    const follow = () => setSheet(sheetOfAddress());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  useEffect(() => {
    if (sheet === WELCOME) return;
    const timer = setTimeout(() => history.replaceState(null, "", linkTo(sheet)), ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [sheet]);
  const change = useCallback<Change>((changes) => {
    const restarts = ["own", "rules", "vertex", "params", "position", "programStarts"].some((key) => key in changes);
    setSheet((old) => ({ ...old, ...(restarts && { moves: [] }), ...changes }));
  }, []);
  return [sheet, change];
}
