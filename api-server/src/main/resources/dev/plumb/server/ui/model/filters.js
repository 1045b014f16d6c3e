// Which Applications a list shows, and in what order.
import { HEALTH, clusterOf, healthOf, needsAttention, projectOf, sourcesOf, syncOf } from './application.js';

const TESTS = {
  q: matchesWords,
  project: (app, project) => projectOf(app) === project,
  cluster: (app, cluster) => clusterOf(app) === cluster,
  sync: (app, sync) => syncOf(app) === sync,
  health: (app, health) => healthOf(app) === health,
  label: matchesLabels,
  attention: needsAttention,
};

const lastSync = (app) => app.status?.operationState?.finishedAt ?? '';
const ORDERS = {
  health: (a, b) => HEALTH.indexOf(healthOf(b)) - HEALTH.indexOf(healthOf(a)),
  sync: (a, b) => syncOf(a).localeCompare(syncOf(b)),
  project: (a, b) => projectOf(a).localeCompare(projectOf(b)),
  recent: (a, b) => lastSync(b).localeCompare(lastSync(a)),
};

export const FILTERS = Object.keys(TESTS);

/** The Applications arrive in name order, which breaks ties. */
export function select(apps, query) {
  const active = FILTERS.filter((name) => query[name]);
  const chosen = apps.filter((app) => active.every((name) => TESTS[name](app, query[name])));
  return Object.hasOwn(ORDERS, query.sort) ? chosen.sort(ORDERS[query.sort]) : chosen;
}

function matchesWords(app, words) {
  const sources = sourcesOf(app.spec).flatMap(({ repoURL, path, chart }) => [repoURL, path, chart]);
  const text = [app.metadata.name, projectOf(app), app.spec?.destination?.namespace, ...sources].join(' ').toLowerCase();
  return words.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

/** Terms joined by commas: key=value, key!=value, key and !key. */
function matchesLabels(app, selector) {
  const labels = app.metadata.labels ?? {};
  return selector.split(',').map((term) => term.trim()).filter(Boolean).every((term) => {
    const [, key, operator, value] = term.match(/^(.*?)\s*(!=|==?)\s*(.*)$/) ?? [];
    if (operator) {
      return (labels[key] === value) !== (operator === '!=');
    }
    return term.startsWith('!') ? !Object.hasOwn(labels, term.slice(1)) : Object.hasOwn(labels, term);
  });
}

export function tally(apps, property) {
  const counts = new Map();
  apps.map(property).forEach((value) => counts.set(value, (counts.get(value) ?? 0) + 1));
  return counts;
}
