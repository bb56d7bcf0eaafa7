import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { isoTime } from '../../base/clock.ts';
import { baseVersion } from '../../base/conflicts.ts';
import { parseJson } from '../../base/documents.ts';
import { notFound, TollgateError } from '../../base/errors.ts';
import { readJson } from '../../base/json.ts';
import { type Limits, wholeBody } from '../../base/limits.ts';
import { listOf, mapList, pageQuery, toList } from '../../base/paging.ts';
import type { Parts } from '../../base/parts.ts';
import { validate } from '../../base/validation.ts';
import { deletedSchema, timestamp } from '../../base/wire.ts';
import { refuseKnownValues } from '../../credentials/known-values/refuse.ts';
import { ADMINS, route } from '../../tenancy/route.ts';
import { builtInSkills } from './built-in.ts';
import { checkedToolsIn } from './named-tools.ts';
import { parseSkill, type Skill } from './parse.ts';
import type { SkillRow } from './rows.ts';

const source = z.enum(['workspace', 'built_in']);

const skillSchema = z
  .object({
    id: z.string().describe('For a built-in skill, its name'),
    object: z.literal('skill'),
    source,
    name: z.string(),
    version: z.int().describe('0 for a built-in skill'),
    description: z.string(),
    requests: z.array(z.string()),
    tools: z.array(z.string()),
    steps: z.array(z.string()),
    pitfalls: z.array(z.string()),
    difficulty: z.string(),
    markdown: z.string(),
    created_at: timestamp.nullable(),
    updated_at: timestamp.nullable(),
  })
  .meta({ id: 'Skill' });

type WireSkill = z.infer<typeof skillSchema>;

const jsonSchema = z.strictObject({ markdown: z.string() });

export function skillRoutes(
  { skills, catalogs, limits, knownValues }: Parts<'skills' | 'catalogs' | 'limits' | 'knownValues'>,
  metaTools: string[],
) {
  async function listBuiltIn(workspaceId: string): Promise<WireSkill[]> {
    return (await builtInSkills(await catalogs.of(workspaceId))).map(presentBuiltIn);
  }

  async function get(workspaceId: string, idOrName: string): Promise<WireSkill> {
    const row = await skills.find(workspaceId, idOrName);
    const skill = row ? presentOwn(row) : (await listBuiltIn(workspaceId)).find(({ id }) => id === idOrName);
    if (!skill) throw notFound('skill', idOrName);
    return skill;
  }

  return [
    route({
      method: 'POST',
      path: '/v1/skills',
      name: 'saveSkill',
      summary: 'Save a skill. A known name is replaced',
      keys: ADMINS,
      query: z.object({ base_version: baseVersion }),
      body: {
        mediaType: 'text/markdown',
        description: 'The skill. It may also be sent as application/json, in the form {"markdown": "..."}',
      },
      status: 201,
      reply: skillSchema,
      async handle({ caller, query, request }) {
        const markdown = await markdownIn(request, limits);
        await refuseKnownValues({ knownValues }, caller.workspaceId, { markdown });
        const catalog = await catalogs.ofUser({
          workspaceId: caller.workspaceId,
          userId: caller.workspaceId,
        });
        const skill = await parseSkill(markdown, (text) => checkedToolsIn(text, catalog, metaTools));
        return presentOwn(await skills.save(caller.workspaceId, skill, query.base_version));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/skills',
      name: 'listSkills',
      summary: "List the workspace's skills, or the built-in ones",
      keys: ADMINS,
      query: pageQuery.extend({ source: source.default('workspace') }),
      reply: listOf(skillSchema),
      async handle({ caller, query }) {
        if (query.source === 'workspace')
          return mapList(await skills.list(caller.workspaceId, query), presentOwn);
        const rest = (await listBuiltIn(caller.workspaceId)).filter(({ id }) => id > (query.after ?? ''));
        rest.sort((a, b) => (a.id < b.id ? -1 : 1));
        return toList(rest, query.limit);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/skills/{id}',
      name: 'getSkill',
      summary: 'Show a skill, by id or name',
      keys: ADMINS,
      reply: skillSchema,
      handle: ({ caller, params }) => get(caller.workspaceId, params.id),
    }),
    route({
      method: 'DELETE',
      path: '/v1/skills/{id}',
      name: 'deleteSkill',
      summary: "Delete one of the workspace's skills",
      keys: ADMINS,
      reply: deletedSchema,
      async handle({ caller, params }) {
        const { id, source } = await get(caller.workspaceId, params.id);
        if (source === 'built_in') {
          throw new TollgateError(
            'invalid_request',
            `"${id}" is built in. To replace it, save a skill of that name.`,
          );
        }
        await skills.delete(id);
        return { id, deleted: true };
      },
    }),
  ];
}

function presentBuiltIn({ card, plan, markdown }: Skill): WireSkill {
  return {
    id: card.name,
    object: 'skill',
    source: 'built_in',
    version: 0,
    ...card,
    ...plan,
    markdown,
    created_at: null,
    updated_at: null,
  };
}

function presentOwn({ id, version, card, plan, markdown, created_at, updated_at }: SkillRow): WireSkill {
  return {
    id,
    object: 'skill',
    source: 'workspace',
    version,
    ...readJson(card),
    ...readJson(plan),
    markdown,
    created_at: isoTime(created_at),
    updated_at: isoTime(updated_at),
  };
}

/** A posted skill: the body itself, or the `markdown` of a JSON body. */
async function markdownIn(request: Request, limits: Limits): Promise<string> {
  const bytes = await wholeBody(request, 'The skill', limits, 'skill_bytes');
  const isJson = /^application\/json\b/i.test(request.headers.get('content-type') ?? '');
  const markdown = isJson ? validate(jsonSchema, parseJson(bytes, limits)).markdown : bytes.toString();
  if (!isUtf8(bytes) || markdown.includes('\0')) {
    throw new TollgateError(
      'invalid_skill',
      'The skill is not UTF-8 text. Save it again with UTF-8 as its encoding.',
    );
  }
  if (!/[\r\n]/.test(markdown)) {
    throw new TollgateError(
      'invalid_skill',
      'The skill is empty or all on one line. With curl, send a file by --data-binary, since -d drops line breaks, ' +
        'and send JSON as application/json.',
    );
  }
  return markdown;
}
