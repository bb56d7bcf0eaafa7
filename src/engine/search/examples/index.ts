import { COMPOSIO_SEARCH } from './composio-search.ts';
import { GITHUB } from './github.ts';
import { GMAIL } from './gmail.ts';
import { GOOGLECALENDAR } from './googlecalendar.ts';
import { LINEAR } from './linear.ts';
import { NOTION } from './notion.ts';
import { SLACK } from './slack.ts';

const BY_APP = { COMPOSIO_SEARCH, GITHUB, GMAIL, GOOGLECALENDAR, LINEAR, NOTION, SLACK };

/** How people ask for the most used tools, by slug. They name no app, person or topic, and are never shown. */
export const EXAMPLES: ReadonlyMap<string, string[]> = new Map(
  Object.entries(BY_APP).flatMap(([app, tools]) =>
    Object.entries(tools).map(([action, requests]) => [`${app}_${action}`, requests.split('; ')] as const),
  ),
);
