import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, type Outcome } from "./call";
import type { Look, Progress, Routes } from "./routes";

/** A request that follows the page's state. Its outcome is always that of the request as it is now. */
export interface Job<Result> extends Outcome<Result> {
  isRunning: boolean;
  isCancelled: boolean;
  progress: Progress | null;
  /** Whether it was given less than all the time that the server allows. */
  isBrief: boolean;
  cancel: () => void;
  /** Runs it again, with all the time that the server allows. */
  persist: () => void;
}

interface Options {
  /** Milliseconds to wait for more typing. */
  delay?: number;
  /** The time limit of the first try. */
  seconds?: number;
  /** How a plot is drawn. A change draws a result again, but neither starts nor interrupts any other work. */
  plot?: Look;
}

/** What the person has asked of the request with this key. */
interface Wish {
  key: string | null;
  retries: number;
  isBrief: boolean;
  isCancelled: boolean;
}

interface Ended<Result> {
  key: string;
  retries: number;
  look: string;
  outcome: Outcome<Result>;
}

const retrying = new EventTarget();

/** Sends every request again that failed through no fault of its own. They mostly have one cause. */
export function retryFailed(): void {
  retrying.dispatchEvent(new Event("retry"));
}

/** Runs `request` whenever it changes, and cancels the one before. `null` runs nothing. */
export function useJob<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0] | null,
  { delay = 0, seconds, plot }: Options = {},
): Job<Routes[Route][1]> {
  const key = request && JSON.stringify(request);
  const [wished, setWish] = useState<Wish>();
  const [latest, setEnded] = useState<Ended<Routes[Route][1]>>();
  const [progress, setProgress] = useState<Progress | null>(null);
  if (wished && wished.key !== key) setWish(undefined);
  // A failure is forgotten with its request, or it would stand in the way of the next try.
  if (latest && latest.key !== key && !latest.outcome.result) setEnded(undefined);
  const ended = latest?.key === key ? latest : undefined;
  const first = { key, retries: ended?.retries ?? 0, isBrief: seconds !== undefined, isCancelled: false };
  const wish = wished?.key === key ? wished : first;
  const { retries, isBrief, isCancelled } = wish;

  const look = JSON.stringify({ plot });
  const wantedLook = useRef(look);
  useLayoutEffect(() => {
    wantedLook.current = look;
  });
  const isAnswered = ended?.retries === retries && (!ended.outcome.result || ended.look === look);
  const isRunning = key !== null && !isCancelled && !isAnswered;

  useEffect(() => {
    if (key === null || !isRunning) return;
    const controller = new AbortController();
    const run = async () => {
      const look = wantedLook.current;
      const given = { ...(JSON.parse(key) as Routes[Route][0]), ...(JSON.parse(look) as object) };
      const body = { ...given, seconds: isBrief ? seconds : undefined };
      const outcome = await call(route, body, { signal: controller.signal, onProgress: setProgress });
      if (!controller.signal.aborted) setEnded({ key, retries, look, outcome });
    };
    const timer = setTimeout(() => void run(), delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
      setProgress(null);
    };
  }, [route, key, isRunning, retries, isBrief, ended, delay, seconds]);

  const hasFailed = !isRunning && !!ended?.outcome.isPassing;
  useEffect(() => {
    if (!hasFailed) return;
    const retry = () => setWish({ key, retries: retries + 1, isBrief, isCancelled: false });
    retrying.addEventListener("retry", retry);
    return () => retrying.removeEventListener("retry", retry);
  }, [hasFailed, key, retries, isBrief]);

  return {
    ...((!isRunning || ended?.outcome.result) && ended?.outcome),
    isRunning,
    isCancelled,
    progress,
    isBrief,
    cancel: () => setWish({ ...wish, isCancelled: true }),
    persist: () => setWish({ key, retries: retries + 1, isBrief: false, isCancelled: false }),
  };
}
