import { z } from 'zod';

/** The `[audit]` table of tollgate.toml. */
export const auditSchema = z.strictObject({ retention_days: z.number().positive().default(30) });

export type AuditSettings = z.output<typeof auditSchema>;
