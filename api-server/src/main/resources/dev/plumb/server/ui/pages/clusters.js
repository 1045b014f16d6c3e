// The clusters that Applications can deploy to, and whether Plumb reaches them.
import { h } from '../core/dom.js';
import { connection, inventory } from '../parts/inventory.js';
import { detail, wide } from '../parts/widgets.js';

export default function clusters(page) {
  inventory(page, {
    title: 'Clusters',
    path: 'clusters',
    headings: ['Cluster', wide('Version'), wide('Applications'), wide('Namespaces'), { label: 'Connection', class: 'prose' }],
    advice: ['Add one with ', h('code', {}, 'plumb cluster add'), ', or ask for a role that may see them.'],
    row: ({ name, server, namespaces, info = {} }) => ({
      key: `${name} ${server}`,
      cells: [
        [h('span.name', {}, name || server), detail(server)],
        info.serverVersion,
        info.applicationsCount ?? 0,
        namespaces?.join(', ') || 'All',
        connection(info.connectionState),
      ],
    }),
  });
}
