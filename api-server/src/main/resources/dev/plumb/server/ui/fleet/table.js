// The rows of the list of Applications.
import { h } from '../core/dom.js';
import { here, objectHref, query } from '../core/router.js';
import {
  clusterOf, conditionsOf, healthOf, isOperating, projectOf, revisionLabel, sourcesOf, syncOf,
} from '../model/application.js';
import { repositoryName } from '../model/text.js';
import { conditionTag, status } from '../parts/status.js';
import { detail, table, time, wide } from '../parts/widgets.js';

/** All that a row, the filters and the summary read. */
export const FIELDS = [
  'metadata.name', 'metadata.namespace', 'metadata.labels', 'metadata.deletionTimestamp',
  'spec.project', 'spec.destination', 'spec.source.repoURL', 'spec.source.path', 'spec.source.chart',
  'spec.sources.repoURL', 'spec.sources.path', 'spec.sources.chart',
  'status.sync.status', 'status.sync.revision', 'status.sync.revisions', 'status.health.status', 'status.conditions',
  'status.operationState.phase', 'status.operationState.finishedAt',
];

export function applicationTable(apps) {
  const headings = [
    sortable('Name', ''), sortable('Sync', 'sync'), sortable('Health', 'health'), sortable('Project', 'project', 'wide'),
    wide('Destination'), wide('Source'), wide('Revision'), sortable('Last sync', 'recent', 'wide'),
  ];
  return table(headings, apps.map(row));
}

function sortable(label, order, kind) {
  const current = (query().sort ?? '') === order;
  const link = h('a', { href: here({ sort: order, page: '' }), 'data-replace': true }, label);
  return { label: link, class: kind, sort: current ? 'other' : undefined };
}

function row(app) {
  const { metadata, spec } = app;
  const [source = {}, ...others] = sourcesOf(spec);
  return {
    key: `${metadata.namespace}/${metadata.name}`,
    cells: [
      [h('a.name', { href: objectHref('applications', metadata), title: `${metadata.namespace}/${metadata.name}` }, metadata.name), conditionsOf(app).slice(0, 2).map(conditionTag)],
      status(syncOf(app)),
      status(healthOf(app)),
      projectOf(app),
      [h('div.clip', {}, spec?.destination?.namespace), detail(clusterOf(app))],
      [h('div.clip', {}, source.chart || source.path || '.', others.length > 0 && ` and ${others.length} more`), detail(repositoryName(source.repoURL))],
      h('code', {}, revisionLabel(app.status?.sync)),
      activity(app),
    ],
  };
}

function activity(app) {
  const { phase, finishedAt } = app.status?.operationState ?? {};
  if (app.metadata.deletionTimestamp) {
    return status('Deleting');
  } else if (isOperating(app)) {
    return status('Syncing');
  }
  return ['Failed', 'Error'].includes(phase) ? status(phase, [phase, ' ', time(finishedAt)]) : h('span.muted', {}, time(finishedAt) ?? 'never');
}
