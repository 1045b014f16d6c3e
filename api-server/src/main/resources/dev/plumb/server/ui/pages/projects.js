// Every project, in brief.
import { h } from '../core/dom.js';
import { count } from '../model/text.js';
import { inventory } from '../parts/inventory.js';
import { detail, projectLink, wide } from '../parts/widgets.js';

export default function projects(page) {
  inventory(page, {
    title: 'Projects',
    path: 'projects',
    headings: ['Project', wide('Sources'), wide('Destinations'), wide('Roles'), 'Sync windows'],
    advice: 'Your role does not let you see any project.',
    row: ({ metadata, spec: { description, sourceRepos = [], destinations = [], roles = [], syncWindows = [] } }) => ({
      key: metadata.name,
      cells: [
        [h('span.name', {}, projectLink(metadata.name)), detail(description)],
        sourceRepos.join() === '*' ? 'Any' : count(sourceRepos.length, 'pattern'),
        destinations.length === 1 && isAnywhere(destinations[0]) ? 'Any' : count(destinations.length, 'pattern'),
        roles.map(({ name }) => name).join(', ') || 'None',
        syncWindows.length ? count(syncWindows.length, 'window') : 'None',
      ],
    }),
  });
}

const isAnywhere = ({ server, name, namespace }) => (server === '*' || name === '*') && namespace === '*';
