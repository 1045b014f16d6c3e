// The running or most recent sync, by phase and wave.
import { h, patch } from '../core/dom.js';
import { initiatorOf, keyOf, revisionLabel } from '../model/application.js';
import { capitalised, count, duration, sentence } from '../model/text.js';
import { stagesOf } from '../model/waves.js';
import { objectName } from '../parts/diff.js';
import { empty, loading } from '../parts/states.js';
import { status } from '../parts/status.js';
import { facts, time } from '../parts/widgets.js';

const MOST_TASKS = 200;

export function showOperation(region, subject, signal) {
  subject.observe(signal, () => patch(region, operation(subject.app)));
}

function operation(app) {
  const state = app.status?.operationState;
  if (!state) {
    return app.operation ? loading('the operation') : empty('No sync yet', 'A sync shows here wave by wave, while it runs and afterwards.');
  }
  const { prune, dryRun, resources } = state.operation?.sync ?? {};
  return h('div.stack', { key: 'operation' },
    h('div.card.padded', {},
      facts([
        ['Result', status(state.phase)],
        ['Revision', state.syncResult && h('code', {}, revisionLabel(state.syncResult))],
        ['Started', time(state.startedAt)],
        ['By', initiatorOf(state.operation)],
        ['Took', state.finishedAt && duration(state.startedAt, state.finishedAt)],
        ['Retries', state.retryCount],
        ['Options', [dryRun && 'dry run', prune && 'prune', resources?.length && count(resources.length, 'chosen object')].filter(Boolean).join(', ')],
      ], 'strip'),
      state.message && h('p.prose', {}, capitalised(sentence(state.message)))),
    h('ol.stages', {}, stagesOf(app).map(stage)));
}

function stage({ phase, wave, tasks }) {
  // In a long wave, what went wrong or is still awaited must not be among what is left out.
  const settled = ({ outcome }) => Number(['Synced', 'Succeeded', 'Pruned'].includes(outcome));
  const shown = tasks.length > MOST_TASKS ? tasks.toSorted((a, b) => settled(a) - settled(b)).slice(0, MOST_TASKS) : tasks;
  return h('li', { key: `${phase} ${wave}` },
    h('h3', {}, phase, wave !== undefined && h('span.muted', {}, ` · wave ${wave}`)),
    h('ul.card.listing', {},
      shown.map((task) => h('li.task', { key: keyOf(task) },
        status(task.outcome),
        h('span', {}, objectName(task), task.hookType && h('span.tag', {}, 'hook')),
        h('span.muted.prose', {}, task.message))),
      tasks.length > shown.length && h('li.muted', {}, `and ${count(tasks.length - shown.length, 'other')}`)));
}
