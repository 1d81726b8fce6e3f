import type { TargetedKeyboardEvent } from "preact";

/** Moves the focus among the buttons inside the element that hears the key. */
export function followArrow(event: TargetedKeyboardEvent<HTMLElement>): void {
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>("button")];
  // A cell that has just been played keeps the focus, though it is out of use.
  const buttons = all.filter((button) => button.ariaDisabled !== "true" || button === event.target);
  const at = buttons.findIndex((button) => button === event.target);
  const targets: Record<string, () => HTMLElement | undefined> = {
    Home: () => buttons[0],
    End: () => buttons.at(-1),
    ArrowLeft: () => buttons[Math.max(0, at - 1)],
    ArrowRight: () => buttons[at + 1],
    ArrowUp: () => inNextRow(buttons[at], buttons, -1),
    ArrowDown: () => inNextRow(buttons[at], buttons, 1),
  };
  const target = targets[event.key];
  if (!target || event.target instanceof HTMLInputElement || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  target()?.focus();
}

/** The nearest button above or below, or the first of all if none has the focus yet. */
function inNextRow(from: HTMLElement | undefined, buttons: HTMLElement[], direction: 1 | -1): HTMLElement | undefined {
  if (!from) return buttons[0];
  const origin = from.getBoundingClientRect();
  const placed = buttons.map((button) => {
    const { top, left } = button.getBoundingClientRect();
    return { button, down: Math.round(top - origin.top) * direction, across: Math.abs(left - origin.left) };
  });
  return placed.filter(({ down }) => down > 0).sort((a, b) => a.down - b.down || a.across - b.across)[0]?.button;
}
