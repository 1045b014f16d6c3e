// The fleet: a summary, filters and the live list.
import { can, list } from '../core/api.js';
import { h, patch } from '../core/dom.js';
import { watchAll } from '../core/live.js';
import { here, onQuery, query, setQuery } from '../core/router.js';
import { filterBar } from '../fleet/filter-bar.js';
import { FIELDS, applicationTable } from '../fleet/table.js';
import { summary } from '../fleet/summary.js';
import { FILTERS, select } from '../model/filters.js';
import { empty, failure, loading } from '../parts/states.js';
import { button, pageHead } from '../parts/widgets.js';

const PAGE_SIZE = 50;

export default async function applications({ main, signal }) {
  const [head, overview, results] = [h('div'), h('div'), h('div', {}, loading('applications'))];
  const filters = filterBar();
  main.append(head, overview, filters.element, results);
  let apps;
  let mayCreate = false;

  function draw() {
    patch(head, pageHead({ title: 'Applications', actions: mayCreate && button('New application', create, { shape: 'plus', kind: 'primary' }) }));
    overview.hidden = filters.element.hidden = apps?.length === 0;
    patch(overview, summary(apps));
    filters.update(apps ?? []);
    if (apps) {
      patch(results, apps.length ? page(select(apps, query())) : nothingYet(mayCreate));
    }
  }

  draw();
  onQuery(signal, draw);
  await showFirstRows(results, signal);
  mayCreateAnywhere(signal).then((allowed) => {
    mayCreate = allowed;
    return signal.aborted || draw();
  });
  watchAll({ path: 'applications', member: 'application', fields: FIELDS }, signal, (all) => {
    apps = all;
    draw();
  }, (error) => patch(results, failure(error)));
}

/** The first page needs only its own rows, so it does not wait for a large fleet. */
async function showFirstRows(results, signal) {
  if (location.search === '') {
    const fields = FIELDS.map((field) => `items.${field}`).join();
    // If this fails, so does the whole list, which says why.
    const first = await list('applications', { limit: PAGE_SIZE, fields }, signal).catch(() => []);
    if (first.length) {
      patch(results, applicationTable(first));
    }
  }
}

async function mayCreateAnywhere(signal) {
  const mayCreateIn = (project) => can('applications', 'create', `${project}/*`);
  if (await mayCreateIn('default')) {
    return true;
  }
  for (const { metadata } of await list('projects', {}, signal).catch(() => [])) {
    if (!signal.aborted && await mayCreateIn(metadata.name)) {
      return true;
    }
  }
  return false;
}

async function create() {
  (await import('../fleet/create.js')).askToCreate();
}

function nothingYet(mayCreate) {
  return mayCreate
    ? empty('No applications yet', 'An application keeps a cluster equal to a folder in Git. Create one here, or with ', h('code', {}, 'plumb app create'), '.')
    : empty('No applications to show', 'There are none, or your role does not let you see any.');
}

function page(chosen) {
  if (chosen.length === 0) {
    const clear = () => setQuery(Object.fromEntries([...FILTERS, 'page'].map((name) => [name, ''])));
    return empty('No application matches', button('Clear the filters', clear));
  }
  const last = Math.ceil(chosen.length / PAGE_SIZE);
  const number = Math.min(last, Math.max(1, Number.parseInt(query().page, 10) || 1));
  const start = (number - 1) * PAGE_SIZE;
  const shown = chosen.slice(start, start + PAGE_SIZE);
  const turn = (label, to) => h('a.button', { key: label, href: here({ page: to }), onclick: () => window.scrollTo(0, 0) }, label);
  const range = [start + 1, start + shown.length, chosen.length].map((each) => each.toLocaleString('en'));
  return [
    applicationTable(shown),
    h('nav.pager', { 'aria-label': 'Pages' },
      h('span', {}, `${range[0]}–${range[1]} of ${range[2]}`),
      number > 1 && turn('Previous', number - 1),
      number < last && turn('Next', number + 1)),
  ];
}
