// The resource graph. It is a nested list, so a keyboard and a screen reader follow it as they would any other.
import { h, patch } from '../core/dom.js';
import { here } from '../core/router.js';
import { healthOf, keyOf, syncOf } from '../model/application.js';
import { forest, isTroubled, objectsOf } from '../model/graph.js';
import { count } from '../model/text.js';
import { empty, explain } from '../parts/states.js';
import { finding, status, toneOf } from '../parts/status.js';
import { button, checkbox } from '../parts/widgets.js';

const BRANCHES_AT_FIRST = 60;

export function showGraph(region, subject, signal) {
  const search = h('input', { type: 'search', placeholder: 'Filter by kind or name', 'aria-label': 'Filter the objects', oninput: draw });
  const troubled = checkbox('Only what needs attention', { onchange: draw });
  const canvas = h('div');
  const limits = new Map();
  region.append(h('div.toolbar', {}, search, troubled), canvas);

  function draw() {
    const { app, tree, treeError } = subject;
    const objects = objectsOf(app, tree);
    const words = search.value.toLowerCase().split(/\s+/);
    const shown = forest(objects, (object) => (!troubled.control.checked || isTroubled(object))
      && words.every((word) => `${object.kind} ${object.name}`.toLowerCase().includes(word)));
    const root = { kind: 'Application', name: subject.name, status: syncOf(app), health: { status: healthOf(app) } };
    patch(canvas,
      treeError && h('p.note', { key: 'error' }, finding({ tone: 'warn', text: `What these objects own cannot be read now. ${explain(treeError)}` })),
      shown.length
        ? h('div.card.graph', { key: 'graph' }, h('div.branch', {}, node('div', root), branches('', shown)))
        : nothing(objects));
  }

  function branches(parent, all) {
    const limit = limits.get(parent) ?? BRANCHES_AT_FIRST;
    const more = () => {
      limits.set(parent, limit * 4);
      draw();
    };
    return all.length > 0 && h('ul', {},
      all.slice(0, limit).map(({ object, children }) => h('li.branch', { key: keyOf(object) },
        node('a', object, { href: here({ resource: keyOf(object), view: '' }) }),
        branches(keyOf(object), children))),
      all.length > limit && h('li.branch', { key: 'more' }, button(`Show more of ${count(all.length - limit, 'other')}`, more)));
  }

  subject.observe(signal, draw);
}

function nothing(objects) {
  return objects.size
    ? empty('No object matches', 'Change the filter to see more.')
    : empty('No objects', 'Its source has rendered no manifests so far.');
}

function node(tag, object, properties) {
  const health = object.health?.status;
  const role = (object.orphaned && 'orphaned') || (object.hook && 'hook') || (object.requiresPruning && 'not in Git');
  const reason = object.info?.find(({ name }) => name === 'Status Reason')?.value;
  return h(`${tag}.node`, { class: health && toneOf(health), title: [object.name, object.health?.message].filter(Boolean).join('\n'), ...properties },
    h('span.kind', {}, h('span', {}, object.kind, role && ` · ${role}`), health && status(health)),
    h('span.label', {}, h('strong', {}, object.name), object.status === 'OutOfSync' && status('OutOfSync')),
    reason && health !== 'Healthy' && h('span.detail', {}, reason));
}
