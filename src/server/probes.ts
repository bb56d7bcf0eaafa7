import { z } from 'zod';
import { SECOND } from '../base/clock.ts';
import { diskFull } from '../base/database/failures.ts';
import { isDiskFull } from '../base/disk.ts';
import { TollgateError } from '../base/errors.ts';
import type { Parts } from '../base/parts.ts';
import { VERSION } from '../base/version.ts';
import { publicRoute } from '../tenancy/route.ts';
import { withTimeLimit } from './time-limit.ts';

const DATABASE_SECONDS = 2;

export function probeRoutes(parts: Parts<'db' | 'dataDir' | 'instance' | 'log' | 'stop'>) {
  const { db, instance, log } = parts;
  const askDatabase = withTimeLimit(DATABASE_SECONDS * SECOND, () =>
    db.selectFrom('instances').select('id').where('id', '=', instance.id).execute(),
  );
  return [
    publicRoute({
      method: 'GET',
      path: '/healthz',
      name: 'getHealth',
      summary: 'Answers once the server serves',
      reply: z.object({ status: z.string(), version: z.string(), instance_id: z.string() }),
      handle: async () => ({ status: 'ok', version: VERSION, instance_id: instance.id }),
    }),
    publicRoute({
      method: 'GET',
      path: '/readyz',
      name: 'getReadiness',
      summary: 'Answers 503 while the database does not answer, the disk is full or the server is draining',
      reply: z.object({ status: z.string() }),
      async handle() {
        parts.stop.refuseIfDraining();
        await askDatabase().catch((err) => {
          log.warn({ err }, 'the database does not answer');
          throw new TollgateError(
            'database_unavailable',
            `The database failed, or gave no answer in ${DATABASE_SECONDS} seconds. The server's log has the cause.`,
          );
        });
        if (instance.isDatabaseFull || (await isDiskFull(parts.dataDir))) {
          throw new TollgateError('database_unavailable', diskFull(undefined).message);
        }
        return { status: 'ready' };
      },
    }),
  ];
}
