import { z } from 'zod';

const dependentSchema = z
  .object({
    object: z.enum([
      'trigger',
      'environment',
      'session',
      'trigger_instance',
      'inbound_webhook',
      'account',
      'mcp_client',
    ]),
    id: z.string(),
    name: z
      .string()
      .describe(
        "For a session, its environment's. For an inbound webhook, its account's id. For an account, its toolkit",
      ),
  })
  .meta({ id: 'Dependent' });

export const dependentsSchema = z.object({
  dependents: z.array(dependentSchema).describe('What stops working without it, in whole or in part'),
});

export type Dependent = z.infer<typeof dependentSchema>;
export type Dependents = z.infer<typeof dependentsSchema>;
