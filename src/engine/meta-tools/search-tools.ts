import { z } from 'zod';
import { isoTime, SECOND } from '../../base/clock.ts';
import { sizeOf } from '../../base/fit.ts';
import { randomHex } from '../../base/ids.ts';
import type { AccountRow } from '../accounts/rows.ts';
import { slugArgument } from '../catalog/catalog.ts';
import { envelope } from '../execution/envelope.ts';
import {
  composioResultOf,
  fullSchemasOf,
  type QueryResult,
  schemaRefsOf,
  toolkitsOf,
} from '../search/results.ts';
import { allowedTool, narrow, type SearchScope } from '../search/scope.ts';
import { QUERY_LENGTH } from '../search/tool-search.ts';
import type { SkillFinder } from '../skills/skills.ts';
import { allowsTool, allowsToolkit } from '../tool-sessions/filters.ts';
import type { ToolSession } from '../tool-sessions/tool-sessions.ts';
import type { ToolData } from '../toolkit/tool.ts';
import { connectionStatus } from './connection-status.ts';
import { defineMetaTool } from './meta-tool.ts';

const TOOLS_PER_QUERY = 5;
/** In characters: about 2,000 tokens. */
const SCHEMAS_PER_QUERY = 8000;
/** For the envelope and the short fields that every result has. */
const RESERVED = 1000;
const CONNECT_FIRST =
  'An app that came with no tools lists them once it is connected. Get its Connect Link from COMPOSIO_MANAGE_CONNECTIONS, and then search again.';

export const searchTools = defineMetaTool({
  slug: 'COMPOSIO_SEARCH_TOOLS',
  description:
    'Find the tools for a task in GitHub, Slack, Gmail and hundreds of other apps. Start here. Give one query for ' +
    'each step of the task, and name the app if you know it. You get tool slugs, their input schemas, whether ' +
    'each app has a connected account, and for common tasks a plan and its pitfalls.',
  annotations: { readOnlyHint: true, openWorldHint: true },
  input: z.object({
    queries: z
      .array(
        z.object({
          use_case: z
            .string()
            .min(1)
            .max(QUERY_LENGTH)
            .describe('One step in plain English, such as "create a GitHub issue"'),
          known_fields: z
            .string()
            .max(500)
            .optional()
            .describe('Values that you already have, such as "repo: app"'),
        }),
      )
      .min(1)
      .max(20),
    toolkits: z
      .array(slugArgument)
      .max(100)
      .optional()
      .describe('Search only these toolkits, such as ["slack"]'),
    search_strategy: z.enum(['auto', 'tool_search']).optional().describe('"tool_search" leaves out plans'),
    session: z.object({ id: z.string().max(256).optional(), generate_id: z.boolean().optional() }).optional(),
  }),

  async run(parts, session, args) {
    const accounts = await parts.accounts.all(session);
    const active = accounts.filter(({ status }) => status === 'ACTIVE');
    const scope = narrow(scopeOf(session, active), args.toolkits ?? []);
    let findings: QueryResult[] = await Promise.all(
      args.queries.map(async ({ use_case }) => ({
        useCase: use_case,
        ...(await parts.search.find(use_case, scope, TOOLS_PER_QUERY)),
      })),
    );
    const listsOf = (shown: QueryResult[]): { tool_schemas: Record<string, ToolData> } & ToolData => ({
      results: shown.map((result, at) => composioResultOf(result, at, session.isPersonal)),
      tool_schemas: schemaRefsOf(shown),
      toolkit_connection_statuses: toolkitsOf(shown).map((toolkit) =>
        connectionStatus(session, toolkit, accounts),
      ),
    });
    const roomLeftBy = (shown: QueryResult[]): number =>
      parts.limits.tool_result_chars - RESERVED - sizeOf(listsOf(shown));

    // Many queries at once get fewer tools each, rather than a result that is cut.
    for (let count = TOOLS_PER_QUERY - 1; count > 0 && roomLeftBy(findings) < 0; count--) {
      findings = findings.map((finding) => ({ ...finding, tools: finding.tools.slice(0, count) }));
    }
    if (args.search_strategy !== 'tool_search') {
      const findSkill = await parts.skills.finderFor(session.workspaceId, scope);
      findings = await withSkills(findings, findSkill, scope, (shown) => roomLeftBy(shown) >= 0);
    }
    const lists = listsOf(findings);
    const budget = Math.min(roomLeftBy(findings), SCHEMAS_PER_QUERY * findings.length);
    const now = parts.clock.now();

    return envelope({
      success: true,
      error: null,
      ...lists,
      tool_schemas: { ...lists.tool_schemas, ...fullSchemasOf(findings, budget) },
      time_info: {
        current_time_utc: isoTime(now),
        current_time_utc_epoch_seconds: Math.floor(now / SECOND),
        message: 'Work out relative dates from this time.',
      },
      session: {
        id: args.session?.id ?? randomHex(8),
        generate_id: args.session?.id === undefined,
        instructions: 'You may pass this as session_id to the other tools.',
      },
      next_steps_guidance: [
        ...(findings.some(({ offers }) => offers.length > 0) ? [CONNECT_FIRST] : []),
        'Run tools with COMPOSIO_MULTI_EXECUTE_TOOL. Put calls that do not depend on each other in one batch.',
        'For a tool that came with a schemaRef, get its schema from COMPOSIO_GET_TOOL_SCHEMAS first.',
      ],
    });
  },
});

/** Adds each skill that fits, with its tools, to the first query that it matches. */
async function withSkills(
  findings: QueryResult[],
  findSkill: SkillFinder,
  scope: SearchScope,
  fits: (shown: QueryResult[]) => boolean,
): Promise<QueryResult[]> {
  const given = new Set<string>();
  let shown = findings;
  for (const [at, finding] of findings.entries()) {
    const { useCase, tools, offers, missing } = finding;
    if (missing.length + offers.length > 0) continue;
    const skill = await findSkill(useCase, tools);
    if (!skill || given.has(skill.card.name)) continue;
    const others = skill.card.tools
      .filter((slug) => !tools.some(({ tool }) => tool.slug === slug))
      .flatMap((slug) => allowedTool(scope, slug) ?? []);
    // A plan for Tollgate's own toolkit is of no use to someone who connected the vendor's server instead.
    const passedOver = tools[0]?.toolkit.sameAppAs ?? [];
    if (
      skill.card.tools.some((slug) => passedOver.includes(scope.catalog.findTool(slug)?.toolkit.slug ?? ''))
    )
      continue;
    const richer = shown.with(at, { ...finding, tools: [...tools, ...others], plan: skill.plan });
    if (!fits(richer)) continue;
    shown = richer;
    given.add(skill.card.name);
  }
  return shown;
}

/** What a search in this tool session may find. `active` is its user's active accounts. */
function scopeOf({ catalog, filters }: ToolSession, active: AccountRow[]): SearchScope {
  const local = new Set(catalog.own.flatMap(({ slug, isLocal }) => (isLocal ? slug : [])));
  return {
    catalog,
    allowsToolkit: (slug) => local.has(slug) || allowsToolkit(filters, slug),
    allowsTool: (entry) => allowsTool(filters, entry),
    connected: new Set([...active.map(({ toolkit }) => toolkit), ...local]),
  };
}
