// An object as YAML: as the cluster has it or, until it exists, as Git does.
import { h, patch } from '../core/dom.js';
import { keyOf } from '../model/application.js';
import { yamlLines } from '../model/yaml.js';
import { parseManifest } from '../parts/diff.js';
import { failure, loading } from '../parts/states.js';

export async function liveManifest(subject, { group, version, kind, namespace, name }, signal) {
  const { manifest } = await subject.get('resource', { group, version, kind, namespace, resourceName: name }, signal);
  return parseManifest(manifest);
}

async function desiredManifest(subject, object, signal) {
  const { items } = await subject.get('managed-resources', { kind: object.kind, name: object.name }, signal);
  return parseManifest(items?.find((item) => keyOf(item) === keyOf(object))?.targetState);
}

export function showManifest(region, subject, object, signal) {
  const missing = !object.uid && object.health?.status === 'Missing';
  let loadedFor = null;
  patch(region, loading('the manifest'));
  subject.observe(signal, async () => {
    const version = subject.tree?.nodes?.find((node) => keyOf(node) === keyOf(object))?.resourceVersion;
    if (version !== loadedFor) {
      loadedFor = version;
      const content = await (missing ? desiredManifest : liveManifest)(subject, object, signal)
        .then((manifest) => [missing && h('p.muted', {}, 'It is not in the cluster. This is what Git asks for.'), yaml(tidy(manifest))], failure);
      if (version === loadedFor) {
        patch(region, content);
      }
    }
  });
}

/** Without the bookkeeping that would bury the rest. */
function tidy(manifest) {
  delete manifest?.metadata?.managedFields;
  delete manifest?.metadata?.annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  return manifest;
}

export function yaml(value) {
  return h('pre.card.code', { tabindex: 0 }, yamlLines(value).map((line) => {
    const [, lead, key, rest] = line.match(/^([ -]*)([\w./-]+)(:(?: .*)?)$/s) ?? [];
    return key ? [lead, h('span.key', {}, key), `${rest}\n`] : `${line}\n`;
  }));
}
