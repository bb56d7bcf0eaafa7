import { TollgateError } from '../../base/errors.ts';
import { didYouMean } from '../../base/nearest.ts';
import type { Catalog } from '../catalog/catalog.ts';
import type { Toolkit } from '../toolkit/toolkit.ts';
import type { Trigger } from '../toolkit/trigger.ts';

export interface TriggerType {
  toolkit: Toolkit;
  trigger: Trigger;
}

export function triggerTypesOf(toolkits: Toolkit[]): TriggerType[] {
  return toolkits.flatMap((toolkit) => (toolkit.triggers ?? []).map((trigger) => ({ toolkit, trigger })));
}

/** `param` is the field of a body that named it. Without one it came in a path, and an unknown slug is a 404. */
export function triggerType(catalog: Catalog, slug: string, param?: string): TriggerType {
  const wanted = slug.toUpperCase();
  const found = triggerTypesOf(catalog.toolkitsPrefixing(wanted)).find(
    ({ trigger }) => trigger.slug === wanted,
  );
  if (found) return found;
  const slugs = triggerTypesOf(catalog.toolkits).map(({ trigger }) => trigger.slug);
  const message = `There is no trigger type "${slug}".${didYouMean(slug, slugs)} See them all with: tollgate triggers types`;
  throw new TollgateError(param ? 'invalid_request' : 'not_found', message, { param });
}
