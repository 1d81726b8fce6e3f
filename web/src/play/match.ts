// A match in progress: the position on the board, grundy's replies, and the person's moves.

import { useEffect, useRef, useState } from "preact/hooks";
import { call } from "../call";
import { type Job, useJob } from "../job";
import type { Choice, Fault, Match, Position } from "../routes";

/** The program waits this many milliseconds, so that the person sees their own move first. */
const PAUSE = 350;
export const THINKING_SECONDS = 10;

export type Start = Omit<Match, "moves">;

export interface Progression {
  job: Job<Position>;
  reply: Job<Choice>;
  /** The position with the moves that led to it. It may be a move behind, but is always of this match. */
  shown?: { position: Position; moves: string[] };
  /** The match as far as it is legal, if the person is to move. */
  yours: Match | null;
  /** Whether grundy made its last move without knowing who wins. */
  wasUnsure: boolean;
  /** Makes a move that the server has listed. */
  play: (notation: string) => void;
  /** Makes any other move if the server finds it legal, and says whether it did. */
  attempt: (notation: string) => Promise<boolean>;
  /** Whether the server has yet to answer an attempt. */
  isChecking: boolean;
  /** Why the last attempt in this position failed. */
  refused?: Fault;
}

export function useMatch(start: Start | null, moves: string[], setMoves: (moves: string[]) => void): Progression {
  const job = useJob("board", start && { ...start, moves }, { delay: moves.length > 0 ? 0 : 150 });
  const position = job.result;
  const legal = moves.slice(0, position?.movers.length);
  const match = start && position && !position.ending ? { ...start, moves: legal } : null;
  const yours = position?.to_move === "person" ? match : null;

  const startKey = JSON.stringify(start);
  const last = useRef<Progression["shown"] & { startKey: string }>(undefined);
  if (position) last.current = { position, moves: legal, startKey };
  const shown = last.current?.startKey === startKey && (position ?? job.isRunning) ? last.current : undefined;

  // Moves that an edit has made illegal are kept, in case it is taken back, so grundy must not play over them.
  const isItsTurn = position?.to_move === "program" && position.refusal === null;
  const reply = useJob("hint", isItsTurn ? match : null, { delay: PAUSE, seconds: THINKING_SECONDS });
  const at = JSON.stringify(match);
  const play = (notation: string) => setMoves([...legal, notation]);
  const latest = useRef({ at, play });
  latest.current = { at, play };
  const [unsure, setUnsure] = useState<string>();
  useEffect(() => {
    if (!reply.result || latest.current.at !== at) return;
    setUnsure(reply.result.winner ? undefined : reply.result.move.notation);
    latest.current.play(reply.result.move.notation);
  }, [reply.result, at]);

  const [tried, setTried] = useState<{ at: string; fault?: Fault }>();
  const attempt = async (notation: string) => {
    if (!yours) return false;
    setTried({ at });
    const request = { ...yours, moves: [...legal, notation], seconds: THINKING_SECONDS };
    const { result, error, stopped } = await call("board", request);
    const message = result?.refusal ?? error?.message ?? stopped?.reasons?.join(" ");
    setTried(message === undefined ? undefined : { at, fault: { message } });
    const isPlayed = message === undefined && latest.current.at === at;
    if (isPlayed) latest.current.play(notation);
    return isPlayed;
  };

  const wasUnsure = unsure !== undefined && unsure === shown?.moves.at(-1);
  return {
    job,
    reply,
    shown,
    yours,
    wasUnsure,
    play,
    attempt,
    isChecking: tried?.at === at && !tried.fault,
    refused: tried?.at === at ? tried.fault : undefined,
  };
}
