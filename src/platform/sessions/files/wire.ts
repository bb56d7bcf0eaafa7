import { z } from 'zod';

export const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'must be the id of a git object.');

export const pathInFolder = z
  .string()
  .max(4096)
  .refine(
    (path) => !path.includes('\0') && path.split('/').every((name) => !['', '.', '..'].includes(name)),
    'must be a path inside the working folder, such as src/main.ts.',
  );

const mode = z.enum(['file', 'executable', 'link']).nullable();

export const changeSchema = z
  .object({
    object: z.literal('change'),
    path: z.string(),
    status: z.enum(['added', 'modified', 'deleted', 'renamed']),
    old_path: z.string().nullable().describe('Set for a rename'),
    old_mode: mode,
    mode,
    additions: z.int().nullable().describe('Lines. Null for a binary file'),
    deletions: z.int().nullable(),
  })
  .meta({ id: 'Change' });

const repositorySchema = z
  .object({
    path: z.string().describe('Empty for the working folder itself'),
    object_format: z.enum(['sha1', 'sha256']),
    branch: z.string().nullable().describe('The ref that is checked out'),
    head: objectId.nullable(),
    refs: z.record(z.string(), objectId).describe('Branches, tags, and each stash as refs/stashes/N'),
    shallow: z.array(objectId).describe('The commits whose parents are missing'),
    unfetched_commits: z.int().describe('Those that were not copied in, pushed, or named by a receipt'),
  })
  .meta({ id: 'Repository' });

export const summarySchema = z
  .object({
    object: z.literal('change_summary'),
    baseline: objectId.nullable().describe('The git tree of what was copied in'),
    snapshot: objectId.nullable().describe('The git tree of what is there now, less what git ignores'),
    problem: z.string().nullable().describe('Why a tree is null'),
    changed_files: z.int().nullable(),
    has_unfetched_files: z
      .boolean()
      .describe('Whether files changed, and no receipt has all of this snapshot'),
    repositories: z.array(repositorySchema),
  })
  .meta({ id: 'ChangeSummary' });

export const receiptSchema = z
  .strictObject({
    kind: z
      .enum(['origin', 'merge', 'copy', 'branch'])
      .describe(
        'The files came from there; the changes were merged there; all files were copied there; it is a branch',
      ),
    place: z
      .string()
      .min(1)
      .max(1000)
      .describe("The client's own name for a folder or a branch, or the URL that was cloned"),
    snapshot: objectId.nullable().describe('The snapshot that arrived'),
    is_partial: z
      .boolean()
      .default(false)
      .describe('Whether some of its changes were not written, so that it does not count as fetched'),
    commits: z
      .array(objectId)
      .max(1000)
      .describe('The newest commits that arrived, or that the origin was at'),
    writing_times: z
      .array(z.array(z.int()).length(2))
      .max(100)
      .default([])
      .describe("For a copy: when each fetch began and ended, in milliseconds by the client's clock"),
    selection: z
      .strictObject({
        copy: z.boolean(),
        history: z.boolean(),
        include: z.array(z.string().max(4096)).max(1000),
      })
      .optional()
      .describe(
        'For an origin: whether the whole folder and its history were copied, and which paths besides',
      ),
  })
  .meta({ id: 'Receipt' });

export const leftOutSchema = z.object({
  path: z.string(),
  message: z.string().describe('What was left out and why'),
});

export type FileChange = z.infer<typeof changeSchema>;
export type Repository = z.infer<typeof repositorySchema>;
export type ChangeSummary = z.infer<typeof summarySchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type LeftOut = z.infer<typeof leftOutSchema>;
