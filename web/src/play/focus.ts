// The keyboard's place in the Play panel, which a move must not lose.

import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

export const PLAY_ID = "play";

/** Brings the Play panel into view, from another panel. */
export function showPlay(): void {
  const panel = document.getElementById(PLAY_ID);
  panel?.focus({ preventScroll: true });
  panel?.closest("section")?.scrollIntoView({ block: "nearest" });
}

/** When what has the focus leaves `panel`, gives it to the move that is now in its place, or else to the board. */
export function useKeptFocus(panel: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const root = panel.current;
    if (!root) return;
    const moves = () => [...root.querySelectorAll<HTMLElement>(".board button")];
    let held: { element: HTMLElement; place: number } | undefined;
    const note = ({ target }: Event) => {
      const isInside = target instanceof HTMLElement && root.contains(target);
      held = isInside ? { element: target, place: moves().indexOf(target) } : undefined;
    };
    const observer = new MutationObserver(() => {
      if (!held || held.element.isConnected || document.activeElement !== document.body) return;
      const move = held.place < 0 ? undefined : (moves()[held.place] ?? moves().at(-1));
      (move ?? root.querySelector<HTMLElement>(".board") ?? root).focus({ preventScroll: true });
    });
    document.addEventListener("focusin", note);
    observer.observe(root, { childList: true, subtree: true });
    return () => {
      document.removeEventListener("focusin", note);
      observer.disconnect();
    };
  }, [panel]);
}
