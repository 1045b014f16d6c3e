// Arranges an operation's work by phase and wave.
import { isOperating, keyOf, resourcesOf } from './application.js';

const PHASES = ['PreSync', 'Sync', 'PostSync', 'SyncFail'];

/** Stages `{ phase, wave, tasks }` in the order in which they run. While it runs, what is still to come is included. */
export function stagesOf(app) {
  const { syncResult, operation } = app.status?.operationState ?? {};
  const waves = new Map(resourcesOf(app).map((resource) => [keyOf(resource), resource.syncWave ?? 0]));
  const done = (syncResult?.resources ?? []).map((result) => ({ ...result, outcome: outcomeOf(result) }));
  const stages = new Map();
  for (const task of [...done, ...(isOperating(app) ? toCome(app, done, operation?.sync) : [])]) {
    const phase = task.syncPhase || 'Sync';
    // The status no longer lists what has been deleted, so its wave is not known.
    const wave = waves.get(keyOf(task));
    const key = `${phase} ${wave}`;
    stages.set(key, stages.get(key) ?? { phase, wave, tasks: [] });
    stages.get(key).tasks.push(task);
  }
  const position = ({ wave }) => wave ?? -Number.MAX_VALUE;
  return [...stages.values()].sort((a, b) => PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || position(a) - position(b));
}

function toCome(app, done, request) {
  const reached = new Set(done.map(keyOf));
  const chosen = new Set(request?.resources?.map(keyOf));
  return resourcesOf(app)
    .filter((each) => !each.hook && each.status === 'OutOfSync' && !reached.has(keyOf(each)))
    .filter((each) => (chosen.size === 0 || chosen.has(keyOf(each))) && (!each.requiresPruning || request?.prune))
    .map((each) => ({ ...each, outcome: 'Waiting' }));
}

function outcomeOf({ status, hookPhase, hookType }) {
  if (status === 'SyncFailed' || ['Failed', 'Error'].includes(hookPhase)) {
    return 'Failed';
  }
  return hookType ? hookPhase || 'Running' : status || hookPhase;
}
