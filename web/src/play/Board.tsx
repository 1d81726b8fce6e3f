// The position, with something to click for each move.

import type { Position } from "../routes";
import { Sentence } from "../widgets/text";
import { followArrow } from "./arrows";
import { type Actions, Part } from "./Part";

interface Props {
  position: Position;
  /** The name of a built-in game, or empty for one with rules. */
  game: string;
  hinted?: string;
  /** Absent while the person may not move. */
  actions?: Actions;
}

/** Its moves are one stop for Tab, and the arrow keys go between them. */
export function Board({ position, game, hinted, actions }: Props) {
  const { parts, drawing, marks, movers, help } = position;
  const isDrawn = parts.some(({ name, boards }) => name || boards.length > 0);
  return (
    <>
      <div
        class={["board", game].join(" ")}
        tabIndex={0}
        role="toolbar"
        aria-label="Moves; the arrow keys pick one"
        onKeyDown={followArrow}
      >
        {!isDrawn && <pre>{drawing}</pre>}
        {parts.map((part, index) => (
          <Part key={index} {...{ part, hinted, actions, marks, movers }} isAlone={parts.length === 1} />
        ))}
      </div>
      {(position.has_more_parts || parts.some((part) => part.has_more_moves)) && (
        <p class="muted">
          Only the first moves are listed. <Sentence text={help} />
        </p>
      )}
    </>
  );
}
