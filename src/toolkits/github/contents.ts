import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { path, pathSegments } from '../../engine/toolkit/path.ts';
import { defineTool, type Tool, type ToolData } from '../../engine/toolkit/tool.ts';
import { nested, view } from '../shared/views.ts';
import { inRepository, text, timestamp } from './fields.ts';
import { listFrom, objectFrom } from './replies.ts';

const ROLES = ['author', 'committer'] as const;

const entrySchema = z.looseObject({ type: z.string(), path: z.string(), sha: z.string(), size: z.int() });
const entryInBrief = view(['type', 'path', 'sha', 'size', 'html_url', 'target', 'submodule_git_url']);
const directoryInBrief = view([], { content: nested(view(['type', 'path', 'size'])) });

const getContent = defineTool({
  slug: 'GITHUB_GET_REPOSITORY_CONTENT',
  description: 'Read a file of up to 1 MB from a repository, or list a directory (its first 1,000 entries).',
  keywords: 'open view show fetch source code readme folder browse files repo',
  tags: ['readOnlyHint', 'idempotentHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () =>
    z.strictObject({
      ...inRepository,
      path: pathSegments.optional().describe('Such as "src/main.ts". Leave it out for the root directory.'),
      ref: text.optional().describe('A branch, tag or commit. Default: the default branch.'),
    }),
  output: () =>
    z.looseObject({
      content: z.union([
        entrySchema.extend({
          encoding: z.string().optional().describe('How content is written: "utf-8" or "base64".'),
          content: z.string().optional(),
        }),
        z.array(entrySchema),
      ]),
    }),
  async run({ owner, repo, path: file, ref }, app) {
    const segments = ['contents', ...(file?.split('/') ?? [])];
    const reply = await app({
      method: 'GET',
      path: path`/repos/${owner}/${repo}/${segments}`,
      query: { ref },
    });
    return Array.isArray(reply.body) ? listFrom(reply, 'content') : { content: objectFrom(reply) };
  },
  forAgent: (data) =>
    Array.isArray(data.content) ? directoryInBrief(data) : { content: nested(readableFile)(data.content) },
});

const writeInput = z
  .strictObject({
    ...inRepository,
    path: pathSegments.describe('Such as "docs/guide.md".'),
    message: text.describe('The commit message.'),
    content: z
      .string()
      .refine(
        (value) => value.isWellFormed(),
        'must be valid Unicode. Send other bytes with encoding "base64".',
      )
      .describe("The file's whole new content, as plain text."),
    encoding: z
      .enum(['utf-8', 'base64'])
      .default('utf-8')
      .describe('Set to base64 if content is already encoded, as for a binary file.'),
    sha: text.optional().describe('Required to replace a file: its current sha, from reading the file.'),
    branch: text.optional().describe('An existing branch. Default: the default branch.'),
    author__name: text.optional().describe('Default: the committer.'),
    author__email: text.optional(),
    author__date: timestamp('When it was written.'),
    committer__name: text.optional().describe('Default: the connected account.'),
    committer__email: text.optional(),
    committer__date: timestamp('When it was committed.'),
  })
  .superRefine((args, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (args.encoding === 'base64' && !z.base64().safeParse(args.content.replace(/\s/g, '')).success) {
      refuse('content', 'must be valid base64. For plain text, leave encoding out.');
    }
    for (const role of ROLES) {
      const required = [`${role}__name`, `${role}__email`] as const;
      const isGiven = [...required, `${role}__date` as const].some((field) => args[field] !== undefined);
      const missing = required.find((field) => args[field] === undefined);
      if (isGiven && missing) refuse(missing, `is missing. Give both a name and an email for the ${role}.`);
    }
  });

const writeFile = defineTool({
  slug: 'GITHUB_CREATE_OR_UPDATE_FILE_CONTENTS',
  description:
    'Create or replace one file in a repository, as a new commit. ' +
    'A file under .github/workflows needs a token that may edit workflows.',
  keywords: 'write edit save upload add push change code readme repo',
  tags: ['createHint', 'updateHint', 'openWorldHint'],
  scopes: ['repo'],
  input: () => writeInput,
  output: () =>
    z.looseObject({
      content: entrySchema,
      commit: z.looseObject({ sha: z.string(), html_url: z.string() }),
    }),
  async run(args, app) {
    const { owner, repo, message, sha, branch } = args;
    const content = Buffer.from(args.content, args.encoding).toString('base64');
    const [author, committer] = ROLES.map((role) => {
      const name = args[`${role}__name`];
      return name && { name, email: args[`${role}__email`], date: args[`${role}__date`] };
    });
    return objectFrom(
      await app({
        method: 'PUT',
        path: path`/repos/${owner}/${repo}/contents/${args.path.split('/')}`,
        body: { message, content, sha, branch, author, committer },
      }),
    );
  },
  forAgent: view([], { content: nested(entryInBrief), commit: nested(view(['sha', 'html_url', 'message'])) }),
});

export const contentTools: Tool[] = [getContent, writeFile];

function readableFile(file: ToolData): ToolData {
  const entry = entryInBrief(file);
  // GitHub sends empty content for a large file, which must not pass for an empty file.
  if (file.encoding === 'none') {
    return { ...entry, note: 'The file is not empty, but GitHub leaves out content over 1 MB.' };
  }
  if (file.encoding !== 'base64' || typeof file.content !== 'string') return entry;
  const bytes = Buffer.from(file.content, 'base64');
  const encoding = isUtf8(bytes) && !bytes.includes(0) ? 'utf-8' : 'base64';
  return { ...entry, encoding, content: bytes.toString(encoding) };
}
