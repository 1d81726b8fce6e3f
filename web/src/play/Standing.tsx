// How a match stands, in words.

import type { Position, Side } from "../routes";
import { abridged, Sentence } from "../widgets/text";

const LONGEST_MOVE = 300;

export function headline({ ending, to_move }: Position): string {
  if (ending) return { person: "You have won.", program: "grundy has won.", draw: "It is a draw." }[ending];
  return to_move === "person" ? "Your move." : "grundy is to move.";
}

export function Standing({ position: { players, points, final_lead } }: { position: Position }) {
  const sentences = [
    players && `You are ${players.person}, and grundy is ${players.program}.`,
    points && `Score: you ${points.person}, grundy ${points.program}.`,
    final_lead && `Your final lead is ${final_lead}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? <p class="standing">{sentences.join(" ")}</p> : null;
}

/** Says where an edit has made a move of the match illegal. */
export function Interruption({
  position: { refusal, movers },
  onAccept,
}: {
  position: Position;
  onAccept: () => void;
}) {
  if (refusal === null) return null;
  return (
    <div class="row warning">
      <p>
        The match stops before move {movers.length + 1}, which is not legal now: <Sentence text={refusal} />. Take back
        the edit to get the rest again.
      </p>
      <button type="button" class="small" onClick={onAccept}>
        Go on from here
      </button>
    </div>
  );
}

/** The last two moves, or all since the person's last if grundy has had extra turns. */
export function History({ moves, movers }: { moves: string[]; movers: Side[] }) {
  const first = Math.max(0, Math.min(movers.length - 2, movers.lastIndexOf("person")));
  return (
    <ol class="history" aria-label="Last moves" aria-live="polite">
      {movers.slice(first).map((mover, index) => (
        <li key={first + index}>
          <span class="muted">{mover === "person" ? "You" : "grundy"}</span>{" "}
          <code>{abridged(moves[first + index] ?? "", LONGEST_MOVE)}</code>
        </li>
      ))}
    </ol>
  );
}
