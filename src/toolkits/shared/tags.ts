import type { Tag } from '../../engine/toolkit/tool.ts';

export const READS: Tag[] = ['readOnlyHint', 'idempotentHint', 'openWorldHint'];
export const CREATES: Tag[] = ['createHint', 'openWorldHint'];
export const UPDATES: Tag[] = ['updateHint', 'idempotentHint', 'openWorldHint'];
export const DELETES: Tag[] = ['destructiveHint', 'idempotentHint', 'openWorldHint'];
