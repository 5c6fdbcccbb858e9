// Asks a server for one file. It tries again after a fault that may pass, and remembers a redirect.
import { quote, TensorProtoError } from "../base/errors.js";
import { ioError } from "./data.js";
import { naming, shownUrl } from "./faults.js";
import type { Session } from "./session.js";

export const MAX_RETRIES = 3;
/** In milliseconds. Each later wait is twice as long. */
const FIRST_WAIT = 200;
/** A server that asks for a longer wait is taken to have refused. */
const MAX_WAIT = 60_000;
/** Object stores answer 403 for a missing file, unless the reader may list the bucket. */
const ABSENT = [403, 404, 410];

const mayPass = (status: number): boolean =>
  status === 408 || status === 429 || (status >= 500 && status !== 501 && status !== 505);

export const backoff = (failures: number): number => FIRST_WAIT * 2 ** failures;

/** Retry-After is a number of seconds, or a date. */
function waitAskedBy({ headers }: Response): number | undefined {
  const asked = headers.get("retry-after") ?? "";
  const wait = /^\d+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

export const discard = (response: Response): void =>
  void response.body?.cancel().catch(() => undefined);

/** A file that `wasThere` a moment ago is not simply missing: a signed URL may have expired. */
export function checkStatus(response: Response, name: string, wasThere = false): void {
  if (response.ok) return;
  discard(response);
  const answer = `${response.status} ${response.statusText}`.trim();
  const when = wasThere ? ", which it gave before: it is gone, or the right to read it is" : "";
  throw naming(
    name,
    new TensorProtoError(
      ABSENT.includes(response.status) && !wasThere ? "NOT_FOUND" : "IO_ERROR",
      `the server answered ${quote(answer)} for ${quote(name)}${when}`,
    ),
  );
}

/** `fetch` refuses a URL with a password in it, so that goes into a header. */
export function withoutCredentials(given: URL): { url: URL; headers: Record<string, string> } {
  const url = new URL(given);
  url.username = url.password = "";
  if (url.href === given.href) return { url, headers: {} };
  const pair = `${given.username}:${given.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return { url, headers: { authorization: `Basic ${btoa(pair)}` } };
}

/** Node says only "fetch failed", and keeps the reason in the cause. That may quote the URL. */
export function reasonOf(error: unknown): string {
  const { message = String(error) } = Object((error as Error | null)?.cause ?? error) as Error;
  return message.replace(/https?:\/\/\S+/gi, shownUrl);
}

/** The address to which a server redirects. It is often signed, and valid only for a while. */
interface Shortcut {
  url: URL;
  hasWorked: boolean;
}

export class Requester {
  /** The URL without its password and its query, which may be secrets. */
  readonly name: string;
  readonly #url: URL;
  readonly #credentials: Record<string, string>;
  /** Whether the server redirects to an address that may be asked directly. */
  #redirects: "unknown" | "to a lasting address" | "for one request" = "unknown";
  #shortcut: Promise<Shortcut | undefined> | undefined;

  constructor(
    readonly session: Session,
    given: URL,
  ) {
    ({ url: this.#url, headers: this.#credentials } = withoutCredentials(given));
    this.name = shownUrl(given.href);
  }

  /** Asks for the bytes from `start` up to `end`. Without a start, it asks for the whole file. */
  async request(start?: number, end = Infinity): Promise<Response> {
    const range = `bytes=${start}-${end < Infinity ? end - 1 : ""}`;
    const headers: Record<string, string> = start === undefined ? {} : { range };
    const direct = await this.#askShortcut(headers);
    if (direct) return direct;
    const response = await this.#persist(headers);
    if (this.#redirects === "unknown" && this.#targetOf(response)) {
      this.#redirects = "to a lasting address";
    }
    return response;
  }

  /** A caller's own `fetch` may add credentials, which another host must not be sent. */
  #targetOf({ ok, redirected, url }: Response): URL | undefined {
    if (!ok || !redirected) return undefined;
    const target = new URL(url);
    return !this.session.fetch || target.origin === this.#url.origin ? target : undefined;
  }

  /** Asks without a range, because a server may sign its redirect for the range of the request. */
  async #findShortcut(): Promise<Shortcut | undefined> {
    const response = await this.#send(this.#url, {}).catch(() => undefined);
    if (response) discard(response);
    const url = response && this.#targetOf(response);
    return url && { url, hasWorked: false };
  }

  /** Gives nothing after any fault, so that the first URL is asked. In a page, a refusal may throw. */
  async #askShortcut(headers: Record<string, string>): Promise<Response | undefined> {
    if (this.#redirects !== "to a lasting address") return undefined;
    const finding = (this.#shortcut ??= this.#findShortcut());
    const shortcut = await finding;
    const response = shortcut && (await this.#send(shortcut.url, headers).catch(() => undefined));
    if (shortcut && response && (response.ok || response.status === 416)) {
      shortcut.hasWorked = true;
      return response;
    }
    if (response) discard(response);
    if (this.#shortcut === finding) this.#shortcut = undefined;
    if (!shortcut?.hasWorked) this.#redirects = "for one request";
    return undefined;
  }

  async #send(url: URL, wanted: Record<string, string>): Promise<Response> {
    const { fetch: send = fetch, signal } = this.session;
    const headers = url.origin === this.#url.origin ? { ...wanted, ...this.#credentials } : wanted;
    return send(url.href, { headers, signal });
  }

  async #persist(headers: Record<string, string>): Promise<Response> {
    for (let failures = 0; ; failures++) {
      const isLastTry = failures === MAX_RETRIES;
      let wait = backoff(failures);
      try {
        const response = await this.#send(this.#url, headers);
        wait = waitAskedBy(response) ?? wait;
        if (isLastTry || !mayPass(response.status) || wait > MAX_WAIT) return response;
        discard(response);
      } catch (cause) {
        this.session.check();
        if (isLastTry) throw ioError(this.name, new Error(reasonOf(cause), { cause }));
      }
      await this.session.pause(wait);
    }
  }
}
