import { z } from 'zod';
import { SECOND } from '../base/clock.ts';
import { diskFull } from '../base/database/failures.ts';
import { isDiskFull } from '../base/disk.ts';
import { TollgateError } from '../base/errors.ts';
import { VERSION } from '../base/version.ts';
import type { Platform } from '../platform/platform.ts';
import { publicRoute } from '../tenancy/route.ts';
import { bounded } from './bounded.ts';

const DATABASE_SECONDS = 2;

export function probeRoutes(platform: Platform) {
  const { db, instance, log } = platform;
  const askDatabase = bounded(DATABASE_SECONDS * SECOND, () =>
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
        platform.stop.refuseIfDraining();
        await askDatabase().catch((err) => {
          log.warn({ err }, 'the database does not answer');
          throw new TollgateError(
            'database_unavailable',
            `The database failed, or gave no answer in ${DATABASE_SECONDS} seconds. The server's log has the cause.`,
          );
        });
        if (instance.isDatabaseFull || (await isDiskFull(platform.dataDir))) {
          throw new TollgateError('database_unavailable', diskFull(undefined).message);
        }
        return { status: 'ready' };
      },
    }),
  ];
}
