// A page that is one table of something that has no stream.
import { list } from '../core/api.js';
import { h, patch } from '../core/dom.js';
import { poll } from '../core/live.js';
import { empty, failure, loading } from './states.js';
import { status } from './status.js';
import { pageHead, table } from './widgets.js';

const POLL_SECONDS = 20;

export function inventory({ main, signal }, { title, path, headings, row, advice }) {
  const results = h('div', {}, loading(path));
  main.append(pageHead({ title }), results);
  poll(signal, POLL_SECONDS, async (round) => {
    const items = await list(path, {}, round);
    patch(results, items.length ? table(headings, items.map(row)) : empty(`No ${path} to show`, advice));
  }, (error) => patch(results, failure(error)));
}

export function connection({ status: state, message } = {}) {
  return [status(state === 'Successful' ? 'Connected' : state || 'Unknown'), message && h('div.muted', {}, message)];
}
