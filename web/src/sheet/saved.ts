// Sheets in the browser's storage. A sheet's key is the name of a game in the menu, or that of a draft.

import { withStorage } from "../storage";
import { BLANK, type Sheet } from "./sheet";

const PREFIX = "grundy-sheet-1:";
const LAST_KEY = "grundy-last-sheet";
const DRAFT = "draft ";

/** The sheets that the storage would not take. They last until the page is closed. */
const refused = new Map<string, Sheet>();

export function load(key: string): Sheet | undefined {
  const stored = withStorage((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? "null") as Partial<Sheet> | null);
  return refused.get(key) ?? (stored ? { ...BLANK, ...stored } : undefined);
}

/** Says whether all of the sheet was stored. A problem's input is what most likely fills the storage. */
export function save(key: string, sheet: Sheet): boolean {
  const store = (kept: Sheet) =>
    withStorage((storage) => {
      storage.setItem(PREFIX + key, JSON.stringify(kept));
      storage.setItem(LAST_KEY, key);
      return true;
    });
  refused.delete(key);
  if (store(sheet)) return true;
  store({ ...sheet, input: "" });
  refused.set(key, sheet);
  return false;
}

export function remove(key: string): void {
  refused.delete(key);
  withStorage((storage) => storage.removeItem(PREFIX + key));
}

/** The key of the sheet that was saved last, in any tab. */
export function lastKey(): string | undefined {
  return withStorage((storage) => storage.getItem(LAST_KEY)) ?? undefined;
}

export function keys(): string[] {
  const stored = withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
  return [...new Set([...stored.map((key) => key.slice(PREFIX.length)), ...refused.keys()])];
}

/** Which draft a key stands for, from 1, or 0 if it is the name of a game. */
export function draftNumber(key: string): number {
  return key.startsWith(DRAFT) ? Number(key.slice(DRAFT.length)) : 0;
}

export function newDraftKey(): string {
  return `${DRAFT}${Math.max(0, ...keys().map(draftNumber)) + 1}`;
}
