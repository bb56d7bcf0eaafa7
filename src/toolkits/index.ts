import type { ToolkitSettings } from '../engine/toolkit/settings.ts';
import type { Toolkit } from '../engine/toolkit/toolkit.ts';
import airtable from './airtable/index.ts';
import calendly from './calendly/index.ts';
import clickup from './clickup/index.ts';
import { CATALOG_FOLDER } from './compiled/files.ts';
import { withRestOfGitHub } from './compiled/github.ts';
import { loadCompiled } from './compiled/load.ts';
import composioSearch from './composio_search/index.ts';
import confluence from './confluence/index.ts';
import discordbot from './discordbot/index.ts';
import dropbox from './dropbox/index.ts';
import exa from './exa/index.ts';
import firecrawl from './firecrawl/index.ts';
import freshdesk from './freshdesk/index.ts';
import github from './github/index.ts';
import gmail from './gmail/index.ts';
import googlecalendar from './googlecalendar/index.ts';
import hackernews from './hackernews/index.ts';
import hubspot from './hubspot/index.ts';
import linear from './linear/index.ts';
import neon from './neon/index.ts';
import notion from './notion/index.ts';
import perplexityai from './perplexityai/index.ts';
import posthog from './posthog/index.ts';
import reddit from './reddit/index.ts';
import sentry from './sentry/index.ts';
import serpapi from './serpapi/index.ts';
import shopify from './shopify/index.ts';
import slack from './slack/index.ts';
import supabase from './supabase/index.ts';
import tavily from './tavily/index.ts';

const compiled = loadCompiled(CATALOG_FOLDER);

/** A hand-written toolkit outranks a compiled one of its slug. `settings` are the operator's `[toolkits.*]` tables. */
export function builtInToolkits(settings: Record<string, ToolkitSettings> = {}): Toolkit[] {
  const restOfGitHub = compiled.find(({ slug }) => slug === 'github');
  const byHand: Toolkit[] = [
    airtable,
    calendly,
    clickup,
    composioSearch(settings.composio_search ?? {}),
    confluence,
    discordbot,
    dropbox,
    exa,
    firecrawl,
    freshdesk,
    restOfGitHub ? withRestOfGitHub(github, restOfGitHub) : github,
    gmail,
    googlecalendar,
    hackernews,
    hubspot,
    linear,
    neon,
    notion,
    perplexityai,
    posthog,
    reddit,
    sentry,
    serpapi,
    shopify,
    slack,
    supabase,
    tavily,
  ];
  const taken = new Set(byHand.map(({ slug }) => slug));
  return [...byHand, ...compiled.filter(({ slug }) => !taken.has(slug))];
}
