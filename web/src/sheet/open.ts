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

/** A catalog game's rules stay as they are, and so does what another tab has written meanwhile. */
function keyAfter({ key, sheet }: OpenSheet, changes: Partial<Sheet>): string {
  const isOfCatalog = !sheet.own && !draftNumber(key);
  const needsDraft = isOfCatalog ? !key || "rules" in changes : (load(key) ?? sheet).rules !== sheet.rules;
  return needsDraft ? newDraftKey() : key;
}

function record(open: OpenSheet, how: "pushState" | "replaceState"): void {
  history[how](open, "", (open.key && linkTo(open.sheet)) || "/");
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
      show(saved(keyAfter(latest.current, changes), { ...latest.current.sheet, ...changes }), false);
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
