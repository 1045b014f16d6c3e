// Keeps what a page shows current: streams, and taking them up again after a fault.
import { ApiError, get, open } from './api.js';

// The server sends a keep-alive every 15 seconds.
const SILENCE_MS = 50_000;
const LONGEST_WAIT_MS = 3000;

const interrupted = new Set();
let connectionListener = () => {};

/** Hears whether everything on the page is being kept current. */
export function onConnection(listener) {
  connectionListener = listener;
}

function report(watch, working) {
  interrupted[working ? 'delete' : 'add'](watch);
  connectionListener(interrupted.size === 0);
}

/** Passes on each result of a stream until it ends. */
export async function stream(path, query, signal, onResult, onOpen = () => {}) {
  const response = await open('GET', path, { query, signal, accept: 'text/event-stream' });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  onOpen();
  let rest = '';
  for (;;) {
    const silence = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) {
      return;
    }
    const lines = (rest + value).split('\n');
    rest = lines.pop();
    for (const line of lines.filter((each) => each.startsWith('data:'))) {
      const { result, error } = JSON.parse(line.slice('data:'.length));
      if (error?.http_code === 401) {
        // A stream ends with the token that opened it, which the browser may have replaced since. The next call tells.
        throw new ApiError(0, error.message);
      } else if (error) {
        throw new ApiError(error.http_code, error.message);
      }
      onResult(result);
    }
  }
}

/**
 * Runs `attempt(signal, connected)` again whenever it ends, until the page is left or the server refuses for good.
 * Once the page has content, a fault shows as an interruption, and takes nothing away: pass `hasContent` for that.
 * It rests while the tab is hidden, because all tabs share the browser's six connections to a server.
 */
export async function keepWatching(signal, attempt, onError, hasContent = () => false) {
  const watch = {};
  let failures = 0;
  let everConnected = false;
  const connected = () => {
    failures = 0;
    everConnected = true;
    report(watch, true);
  };
  while (!signal.aborted) {
    const round = new AbortController();
    const either = AbortSignal.any([signal, round.signal]);
    document.addEventListener('visibilitychange', () => document.hidden && round.abort(), { signal: either });
    const error = await attempt(either, connected).then(() => undefined, (thrown) => thrown);
    if (error && !either.aborted) {
      const lasting = error instanceof ApiError && error.lasting;
      const shown = everConnected || hasContent();
      if (lasting || !shown) {
        onError(error);
      }
      if (lasting) {
        break;
      }
      report(watch, !shown);
    }
    round.abort();
    await pause(Math.min(LONGEST_WAIT_MS, 250 * 2 ** failures++));
  }
  report(watch, true);
}

async function pause(milliseconds) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  if (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

/** For what has no stream: loads now, and again at intervals. */
export function poll(signal, seconds, load, onError) {
  keepWatching(signal, async (round, connected) => {
    await load(round);
    connected();
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }, onError);
}

/**
 * Follows the Applications or ApplicationSets: a list, then the stream from that list's version.
 * `onChange` gets all of them in name order, at most a few times a second.
 */
export function watchAll({ path, member, fields, query = {} }, signal, onChange, onError) {
  const objects = new Map();
  let listed = false;
  const keyOf = ({ metadata }) => `${metadata.name} ${metadata.namespace}`;
  const publish = () => signal.aborted || onChange([...objects.keys()].sort().map((key) => objects.get(key)));
  const publishSoon = throttled(publish, 200);
  const select = (own, prefix) => fields && [own, ...fields.map((field) => `${prefix}.${field}`)].join();

  keepWatching(signal, async (round, connected) => {
    const { items, metadata } = await get(path, { ...query, fields: select('metadata.resourceVersion', 'items') }, round);
    objects.clear();
    items?.forEach((item) => objects.set(keyOf(item), item));
    listed = true;
    publish();
    const from = { ...query, resourceVersion: metadata?.resourceVersion, fields: select('result.type', `result.${member}`) };
    await stream(`stream/${path}`, from, round, (event) => {
      const object = event[member];
      objects[event.type === 'DELETED' ? 'delete' : 'set'](keyOf(object), object);
      publishSoon();
    }, connected);
  }, onError, () => listed);
}

/** Runs a task once after a delay, however often it is asked for in the meantime. */
export function throttled(task, milliseconds) {
  let timer;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      task();
    }, milliseconds);
  };
}
