import { type AppRequest, pathOf } from '../../engine/toolkit/app.ts';
import type { Authorship, Version } from '../../engine/toolkit/authorship.ts';
import type { CalendarEvent } from './api.ts';
import { type Change, isUnedited } from './changes.ts';

/** Editing a series also updates its individually edited occurrences, so an occurrence is named by its series' id. */
function versionOf(event: CalendarEvent): Version {
  const { id, recurringEventId = id, updated = '' } = event;
  return {
    thing: id,
    name: `${recurringEventId} ${updated}`,
    at: isUnedited(event) ? 0 : Date.parse(updated),
  };
}

/** The changes that an event of this kind reports. */
export function changesIn(event: CalendarEvent, kind: Change['kinds'][number]): string | string[] {
  const { id, recurringEventId = id } = event;
  if (kind === 'updated') return versionOf(event).name;
  return kind === 'created' ? `created:${id}` : [`deleted:${id}`, `deleted:${recurringEventId}`];
}

/** The path of the event that a request changes. Undefined if the request creates an event, or is not about events. */
function eventPathOf(request: AppRequest): string | undefined {
  return /\/calendar\/v3\/calendars\/[^/]+\/events\/(?!quickAdd$|import$|watch$)[^/]+/.exec(
    pathOf(request),
  )?.[0];
}

export const authorship: Authorship = {
  async versionsBefore(request, app) {
    const path = request.method !== 'DELETE' && eventPathOf(request);
    return path ? [versionOf((await app({ method: 'GET', path })).body as CalendarEvent)] : [];
  },
  async changesOf(request, replyBody) {
    const [path, event] = [pathOf(request), replyBody as CalendarEvent];
    const changed = eventPathOf(request)?.split('/').at(-1);
    if (!changed)
      return /\/events(\/quickAdd|\/import)?$/.test(path) ? [`created:${event.id}`, versionOf(event)] : [];
    const deleted = `deleted:${decodeURIComponent(changed)}`;
    if (request.method === 'DELETE') return [deleted];
    const isGone = path.endsWith('/move') || Object(request.body).status === 'cancelled';
    return isGone ? [deleted, versionOf(event)] : [versionOf(event)];
  },
};
