import type { Evidence, Fault, Progress, Routes } from "./routes";

/** How a request ended: exactly one of the first three is set. */
export interface Outcome<Result> {
  result?: Result;
  stopped?: Evidence;
  error?: Fault;
  /** Whether the error is no fault of the request, which may work if it is sent again. */
  isPassing?: boolean;
}

interface Options {
  signal?: AbortSignal;
  onProgress?: (progress: Progress | null) => void;
}

const NO_SERVER = {
  error: { message: "the server does not answer; is `grundy serve` still running?" },
  isPassing: true,
};

/** The statuses for a request that came too slowly, and for a server that is busy or failing. */
const isPassing = (status: number) => status === 408 || status === 429 || status >= 500;

/** Sends a request and follows its lines of progress to the outcome. Aborting it cancels the work. */
export async function call<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0] & { seconds?: number },
  { signal, onProgress }: Options = {},
): Promise<Outcome<Routes[Route][1]>> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`/api/v1/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
      signal,
    });
    for await (const line of lines(response)) {
      const message = JSON.parse(line) as Outcome<Routes[Route][1]> & { progress?: Progress | null };
      if (message.progress === undefined) return { ...message, isPassing: isPassing(response.status) };
      onProgress?.(message.progress);
    }
    return NO_SERVER;
  } catch {
    return NO_SERVER;
  }
}

async function* lines(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    const whole = piece.value.split("\n");
    whole[0] = rest + (whole[0] ?? "");
    rest = whole.pop() ?? "";
    yield* whole;
  }
  if (rest) yield rest;
}
