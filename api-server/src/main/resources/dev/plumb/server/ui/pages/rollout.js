// One ApplicationSet: its environments in step order, and what holds the next step.
import { rbacName } from '../app/subject.js';
import { can, get, route, send } from '../core/api.js';
import { h, patch } from '../core/dom.js';
import { objectHref } from '../core/router.js';
import { watchSets } from '../fleet/sets.js';
import { annotation, clusterOf, conditionsOf, healthOf, projectOf, revisionLabel, syncOf } from '../model/application.js';
import { diagnoseSet, stepsOf } from '../model/rollout.js';
import { count } from '../model/text.js';
import { ask } from '../parts/dialog.js';
import { empty, failure, loading } from '../parts/states.js';
import { banner, conditionTag, status, toneOf } from '../parts/status.js';
import { button, detail, pageHead } from '../parts/widgets.js';

const MOST_MEMBERS = 100;

export default async function rollout({ main, params: [namespace, name], signal }) {
  main.append(loading(name));
  const first = await get(route`applicationsets/${name}`, { appsetNamespace: namespace }, signal);
  const mayApprove = await can('applicationsets', 'update', await rbacName(projectOf(first.spec.template), first.metadata));
  watchSets(signal, (sets, apps) => {
    const set = sets.find(({ metadata }) => metadata.name === name && metadata.namespace === first.metadata.namespace);
    patch(main, set ? page(set, apps, mayApprove) : empty(`${name} has been deleted`));
  }, (error) => patch(main, failure(error)));
}

function page(set, apps, mayApprove) {
  const diagnosis = diagnoseSet(set, apps);
  // The controller writes the names first, and the digest that approves them a moment later.
  const digest = annotation(set, 'state.plumb.dev/paused-deletion');
  const approve = diagnosis.step === 'approve' && mayApprove && Boolean(digest)
    && button('Approve deletion', () => askToApprove(set, digest, diagnosis.text));
  return [
    pageHead({ title: set.metadata.name, parent: ['/applicationsets', 'Rollouts'] }),
    h('div', { role: 'status' }, banner(diagnosis, approve)),
    h('ol.steps', {}, stepsOf(set, apps).map(step)),
  ];
}

function askToApprove(set, digest, reason) {
  const { name, namespace } = set.metadata;
  ask({
    title: `Approve the deletion in ${name}?`,
    body: [h('p', {}, reason), h('p.muted', {}, 'Their objects go with them, unless the set preserves them. This cannot be undone.')],
    verb: 'Approve and delete',
    danger: true,
    submit: () => send('POST', route`applicationsets/${name}/confirm-deletion`, { digest }, { appsetNamespace: namespace }),
  });
}

function step({ title, selector, maxUpdate, state, members }) {
  // In a long step, what holds it up must not be among what is left out.
  const settled = ({ app }) => Number(syncOf(app) === 'Synced' && healthOf(app) === 'Healthy');
  const shown = members.length > MOST_MEMBERS ? members.toSorted((a, b) => settled(a) - settled(b)).slice(0, MOST_MEMBERS) : members;
  return h('li.step', { key: title },
    h('header', {}, h('h2', {}, title), state && status(state)),
    detail([selector, maxUpdate !== undefined && `${maxUpdate} at a time`].filter(Boolean).join(' · ')),
    h('div.members', {}, shown.map(member)),
    members.length === 0 && h('p.muted', {}, 'No applications'),
    members.length > shown.length && h('p.muted', {}, `and ${count(members.length - shown.length, 'other')}`));
}

function member({ app, standing }) {
  const wanted = revisionLabel(app.status?.sync);
  const live = syncOf(app) === 'Synced' ? wanted : revisionLabel(app.status?.history?.at(-1));
  return h('a.node.member', { key: app.metadata.name, class: toneOf(healthOf(app)), href: objectHref('applications', app.metadata) },
    h('strong', {}, app.metadata.name),
    detail([app.spec.destination?.namespace, clusterOf(app)].filter(Boolean).join(' on ')),
    h('span.inline', {}, status(syncOf(app)), status(healthOf(app))),
    h('code', {}, live || 'not deployed', wanted && wanted !== live && ` → ${wanted}`),
    conditionsOf(app).map(conditionTag),
    standing && standing.status !== 'Healthy' && h('span.muted', {}, standing.message || standing.status));
}
