// Joins an Application's status and its resource tree into a forest, from what Git holds down to Pods.
import { keyOf, resourcesOf } from './application.js';

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout', 'CronJob', 'Job', 'ReplicaSet', 'Pod'];

/** Every object by its key. The tree is read later than the status, so its health wins. */
export function objectsOf(app, tree) {
  const objects = new Map(resourcesOf(app).map((resource) => [keyOf(resource), { ...resource, managed: true }]));
  for (const node of tree?.nodes ?? []) {
    const known = objects.get(keyOf(node));
    // A node with no parent that the status no longer lists is left from an older reading of the tree.
    if (known || node.parentRefs?.length) {
      objects.set(keyOf(node), { ...known, ...node, health: node.health ?? known?.health });
    }
  }
  tree?.orphanedNodes?.filter((node) => !objects.has(keyOf(node)))
    .forEach((node) => objects.set(keyOf(node), { ...node, orphaned: true }));
  return objects;
}

/** The branches `{ object, children }` that lead to an object which passes the test. Each object appears once. */
export function forest(objects, test) {
  const owned = new Map();
  for (const object of objects.values()) {
    object.parentRefs?.map(keyOf).forEach((key) => owned.set(key, [...(owned.get(key) ?? []), object]));
  }
  const placed = new Set();
  const grow = (candidates, wanted) => candidates.toSorted(byKindAndName).flatMap((object) => {
    if (placed.has(object)) {
      return [];
    }
    placed.add(object);
    const shown = wanted || test(object);
    const children = grow(owned.get(keyOf(object)) ?? [], shown);
    return shown || children.length ? [{ object, children }] : [];
  });
  const all = [...objects.values()];
  const roots = all.filter(({ parentRefs }) => !parentRefs?.some((parent) => objects.has(keyOf(parent))));
  // Objects that own each other have no root above them.
  return [...grow(roots.filter((each) => each.managed || each.orphaned), false), ...grow(all.filter((each) => each.managed), false)];
}

export function isTroubled({ status, health }) {
  return status === 'OutOfSync' || (Boolean(health?.status) && health.status !== 'Healthy');
}

export const hasLogs = ({ kind }) => WORKLOADS.includes(kind);

function byKindAndName(a, b) {
  const rank = (object) => (object.orphaned ? 2 : Number(!hasLogs(object)));
  const newestFirst = a.kind === 'ReplicaSet' ? (b.createdAt ?? '').localeCompare(a.createdAt ?? '') : 0;
  return rank(a) - rank(b) || a.kind.localeCompare(b.kind) || newestFirst || a.name.localeCompare(b.name);
}
