// The sheet that is open, kept in step with the storage, the address and the browser's history.

import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { linkTo, sheetOfAddress } from "./link";
import { draftNumber, keys, lastKey, load, newDraftKey, save } from "./saved";
import { type Change, type Sheet, WELCOME } from "./sheet";

/** What an entry of the history holds. */
export interface OpenSheet {
  /** Empty for new rules that have not been touched. */
  key: string;
  sheet: Sheet;
  isSaved: boolean;
}

/** Browsers refuse to rewrite the address very often. */
const ADDRESS_DELAY = 300;

function saved(key: string, sheet: Sheet): OpenSheet {
  return { key, sheet, isSaved: !key || save(key, sheet) };
}

/** The sheet of the history's current entry. A link never takes the place of other work. */
function current(): OpenSheet {
  const entry = history.state as OpenSheet | null;
  // The storage is never behind, but the entry may be.
  if (entry) return saved(entry.key, (entry.isSaved ? load(entry.key) : undefined) ?? entry.sheet);
  const linked = sheetOfAddress();
  if (!linked) {
    const key = lastKey() ?? "";
    const sheet = load(key);
    return saved(sheet ? key : "", sheet ?? WELCOME);
  }
  const link = linkTo(linked);
  for (const key of keys()) {
    const sheet = load(key);
    if (sheet?.rules === linked.rules && linkTo(sheet) === link) return saved(key, sheet);
  }
  return saved(linked.own && !load(linked.own) ? linked.own : newDraftKey(), linked);
}

/** The sheet after some changes. They go to a new draft if they would overwrite a catalog game or another tab's work. */
function changed({ key, sheet, isSaved }: OpenSheet, changes: Partial<Sheet>): OpenSheet {
  const stored = (isSaved ? load(key) : undefined) ?? sheet;
  const fields = ["rules", ...Object.keys(changes)] as (keyof Sheet)[];
  const clashes = fields.some((field) => JSON.stringify(stored[field]) !== JSON.stringify(sheet[field]));
  const editsCatalog = !sheet.own && !draftNumber(key) && "rules" in changes;
  if (!key || clashes || editsCatalog) return saved(newDraftKey(), { ...sheet, ...changes });
  return saved(key, { ...stored, ...changes });
}

function record(open: OpenSheet, how: "pushState" | "replaceState"): void {
  const address = (open.key && linkTo(open.sheet)) || "/";
  try {
    history[how](open, "", address);
  } catch {
    // Firefox refuses an entry of more than 16 MiB, which only a problem's input makes.
    history[how]({ ...open, sheet: { ...open.sheet, input: "" } }, "", address);
  }
}

export interface Sheets extends OpenSheet {
  /** Goes up whenever another sheet is opened. */
  opened: number;
  change: Change;
  /** Opens another sheet, from which Back returns to this one. */
  open: (key: string, sheet: Sheet) => void;
}

export function useSheets(): Sheets {
  const [shown, setShown] = useState(() => ({ ...current(), opened: 0 }));
  const latest = useRef(shown);
  const timer = useRef<number>(undefined);
  const show = useCallback((open: OpenSheet, isAnother: boolean) => {
    clearTimeout(timer.current);
    if (isAnother || open.key !== latest.current.key) record(open, "replaceState");
    else timer.current = window.setTimeout(() => record(open, "replaceState"), ADDRESS_DELAY);
    latest.current = { ...open, opened: latest.current.opened + Number(isAnother) };
    setShown(latest.current);
  }, []);

  useEffect(() => {
    const follow = () => show(current(), true);
    const warn = (event: Event) => {
      if (!latest.current.isSaved) event.preventDefault();
    };
    record(latest.current, "replaceState");
    addEventListener("popstate", follow);
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("popstate", follow);
      removeEventListener("beforeunload", warn);
    };
  }, [show]);

  const { opened } = shown;
  const change = useCallback<Change>(
    (changes) => {
      // An answer to the sheet before may arrive just after another has been opened.
      if (opened !== latest.current.opened) return;
      show(changed(latest.current, changes), false);
    },
    [show, opened],
  );
  const open = (key: string, sheet: Sheet) => {
    record(latest.current, "replaceState");
    const next = saved(key, sheet);
    record(next, "pushState");
    show(next, true);
  };
  return { ...shown, change, open };
}
