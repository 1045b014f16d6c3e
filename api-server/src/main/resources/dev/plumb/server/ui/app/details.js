// What an Application is made of, and its spec.
import { h, patch } from '../core/dom.js';
import { href } from '../core/router.js';
import { button, facts, lines, outsideLink, section, time } from '../parts/widgets.js';
import { refresh } from './actions.js';
import { yaml } from './manifest.js';

export function showDetails(region, subject, signal) {
  subject.observe(signal, () => {
    const { metadata, spec, status = {} } = subject.app;
    const labels = Object.entries(metadata.labels ?? {}).map((pair) => pair.join('='));
    patch(region,
      h('div.card.padded', {}, facts([
        ['Namespace', metadata.namespace],
        ['Created', time(metadata.creationTimestamp)],
        ['Compared', [time(status.reconciledAt), ' ', button('Hard refresh', () => refresh(subject, 'hard'), { kind: 'small' })]],
        ['Rendered as', status.sourceType || status.sourceTypes?.join(', ')],
        ['Labels', labels.map((label) => h('a.tag', { href: href('/applications', { label }) }, label))],
        ['Images', lines(status.summary?.images)],
        ['Addresses', lines(status.summary?.externalURLs?.map((address) => outsideLink(address)))],
        ['Notes', lines(spec.info?.map(({ name, value = '' }) => [`${name}: `, outsideLink(value)]))],
      ])),
      section('Spec', yaml(spec)));
  });
}
