import { useEffect, useState } from "preact/hooks";
import { call } from "../call";
import { useJob } from "../job";
import type { Fault, Match, Position, Side } from "../routes";
import type { Change, Sheet } from "../sheet";
import { Activity, Failure, FaultNote, Field, Form, Panel, Sentence } from "../widgets";
import { Hint, Outlook, Why } from "./Hints";
import { Board } from "./Board";

interface Props {
  sheet: Sheet;
  change: Change;
  setup: Pick<Match, "game" | "own"> | null;
  /** What the position's box is called; there is none without it. */
  label?: string;
  suggestion?: string | null;
  onFault?: (fault?: Fault) => void;
}

/** The program waits this many milliseconds, so that the person sees their own move first. */
const PAUSE = 350;
const THINKING_SECONDS = 10;

export function Play({ sheet, change, setup, label, suggestion, onFault }: Props) {
  const { moves, programStarts } = sheet;
  const start = sheet.position.trim() || (suggestion ?? "");
  const match = setup && { ...setup, positions: parts(start, !setup.own), moves, program_starts: programStarts };
  const job = useJob("position", match, { delay: moves.length > 0 ? 0 : 150 });
  useEffect(() => onFault?.(job.error), [onFault, job.error]);

  const turn = job.result && !job.result.ending ? job.result.to_move : undefined;
  const reply = useJob("hint", turn === "program" ? match : null, { delay: PAUSE, seconds: THINKING_SECONDS });
  const replied = reply.result?.move.notation;
  useEffect(() => {
    if (replied !== undefined) change({ position: start, moves: [...moves, replied] });
  }, [change, start, moves, replied]);

  const yours = turn === "person" ? match : null;
  const [wanted, setWanted] = useState<{ shown: "hint" | "why"; at: string }>();
  const at = JSON.stringify(yours);
  const shown = yours && wanted?.at === at ? wanted.shown : undefined;
  const hint = useJob("hint", shown === "hint" ? yours : null, { seconds: THINKING_SECONDS });
  const toggle = (picked: "hint" | "why") => setWanted(picked === shown ? undefined : { shown: picked, at });

  // The suggested position is written in with the first move, so that a link never depends on what is suggested.
  const play = (notation: string) => change({ position: start, moves: [...moves, notation] });
  // The position that is shown may be one move behind.
  const movers = job.shown ? [...job.shown.movers, job.shown.to_move].slice(0, moves.length) : [];
  const lastOwn = movers.lastIndexOf("person");
  const wasUnsure = reply.shown?.winner === null && reply.shown.move.notation === moves.at(-1);

  return (
    <Panel title="Play" aside={<Activity job={turn === "program" ? reply : job} showsStatus={false} />}>
      <div class="row">
        {label && (
          <Field
            label={label}
            value={sheet.position}
            placeholder={suggestion}
            onInput={(position) => change({ position })}
          />
        )}
        <label class="check">
          <input type="checkbox" checked={programStarts} onChange={() => change({ programStarts: !programStarts })} />
          grundy starts
        </label>
      </div>
      <Failure job={turn === "program" ? reply : job} />
      {job.shown && (
        <div class={job.result ? "stack" : "stack stale"}>
          <div class="turn" role="status">
            <strong>{headline(job.shown)}</strong>
            {yours && <Outlook match={yours} />}
          </div>
          <Standing position={job.shown} />
          <Board
            position={job.shown}
            hasRules={!sheet.own}
            hinted={hint.result?.move}
            onMove={yours ? play : undefined}
          />
          <History moves={moves} movers={movers} />
          {wasUnsure && <p class="muted">grundy ran out of time, so its last move may not be the best.</p>}
          {!job.shown.ending && <TypedMove match={yours} position={job.shown} onMove={play} />}
        </div>
      )}
      <div class="row">
        <button type="button" disabled={!yours} aria-pressed={shown === "hint"} onClick={() => toggle("hint")}>
          Hint
        </button>
        <button type="button" disabled={!yours} aria-pressed={shown === "why"} onClick={() => toggle("why")}>
          Why
        </button>
        <button type="button" disabled={lastOwn < 0} onClick={() => change({ moves: moves.slice(0, lastOwn) })}>
          Undo
        </button>
        <button type="button" disabled={moves.length === 0} onClick={() => change({ moves: [] })}>
          Restart
        </button>
        {job.error && suggestion && sheet.position && (
          <button type="button" onClick={() => change({ position: "" })}>
            Play <code>{suggestion}</code>
          </button>
        )}
      </div>
      <div class="stack" aria-live="polite">
        {shown === "hint" && <Hint job={hint} />}
        {shown === "why" && yours && <Why match={yours} />}
      </div>
    </Panel>
  );
}

/** Splits the box as a shell would have: `3 4 5` is three parts, but `3, 5` and `2 * heap(3)` are one. */
function parts(text: string, hasRules: boolean): string[] {
  if (hasRules && text.includes("(")) return [text];
  return text.split(hasRules ? /(?<=[\w\]])\s+(?=[\w[])/ : /(?<!,)\s+/).filter(Boolean);
}

function headline({ ending, to_move }: Position): string {
  if (ending) return { person: "You have won.", program: "grundy has won.", draw: "It is a draw." }[ending];
  return to_move === "person" ? "Your move." : "grundy is to move.";
}

function Standing({ position: { players, points, final_lead } }: { position: Position }) {
  const sentences = [
    players && `You are ${players.person}, and grundy is ${players.program}.`,
    points && `Score: you ${points.person}, grundy ${points.program}.`,
    final_lead && `Your final lead is ${final_lead}.`,
  ].filter(Boolean);
  return sentences.length > 0 ? <p class="standing">{sentences.join(" ")}</p> : null;
}

/** The last two moves, or all since the person's last if grundy has had extra turns. */
function History({ moves, movers }: { moves: string[]; movers: Side[] }) {
  const first = Math.max(0, Math.min(movers.length - 2, movers.lastIndexOf("person")));
  return (
    <ol class="history" aria-label="Last moves" aria-live="polite">
      {movers.slice(first).map((mover, index) => (
        <li key={first + index}>
          <span class="muted">{mover === "person" ? "You" : "grundy"}</span> <code>{moves[first + index]}</code>
        </li>
      ))}
    </ol>
  );
}

function TypedMove({
  match,
  position,
  onMove,
}: {
  match: Match | null;
  position: Position;
  onMove: (move: string) => void;
}) {
  const [text, setText] = useState("");
  // A typed move joins the match only once the server has found it legal, and only if the match is still the same.
  const [tried, setTried] = useState<{ move: string; at: string; fault?: Fault }>();
  const at = JSON.stringify(match);
  const submit = async () => {
    const move = text.trim();
    if (!match || !move) return;
    const { error, stopped } = await call("position", {
      ...match,
      moves: [...match.moves, move],
      seconds: THINKING_SECONDS,
    });
    const message = error?.message ?? stopped?.reasons?.join(" ");
    setTried({ move, at, fault: message === undefined ? undefined : { message } });
    if (message === undefined) setText("");
  };
  const legal = tried?.at === at && !tried.fault ? tried.move : undefined;
  useEffect(() => {
    if (legal === undefined) return;
    onMove(legal);
    setTried(undefined);
  }, [legal, onMove]);
  return (
    <>
      <Form onSubmit={() => void submit()}>
        <Field label="Or type a move" value={text} placeholder={position.moves[0]?.notation} onInput={setText} />
        <button type="submit" disabled={!match}>
          Move
        </button>
      </Form>
      {position.has_more_moves && (
        <p class="muted">
          Only the first moves are listed. <Sentence text={position.help} />
        </p>
      )}
      {tried?.at === at && <FaultNote fault={tried.fault} />}
    </>
  );
}
