// The repositories that Plumb has settings for, and whether it reaches them.
import { h } from '../core/dom.js';
import { connection, inventory } from '../parts/inventory.js';
import { detail, projectLink, repositoryLink, wide } from '../parts/widgets.js';

export default function repositories(page) {
  inventory(page, {
    title: 'Repositories',
    path: 'repositories',
    headings: ['Repository', wide('Type'), wide('Project'), { label: 'Connection', class: 'prose' }],
    advice: ['A public repository needs no entry. Add a private one with ', h('code', {}, 'plumb repo add'), '.'],
    row: ({ repo, name, type, project, connectionState }) => ({
      key: `${project}/${repo}`,
      cells: [[h('span.name', {}, repositoryLink(repo)), detail(name)], type || 'git', project ? projectLink(project) : 'All', connection(connectionState)],
    }),
  });
}
