import pg from 'pg';

/** If `sslmode` asks for it, the certificate is checked, whatever NODE_TLS_REJECT_UNAUTHORIZED says. */
export function newClient(settings: pg.ClientConfig): pg.Client {
  const client = new pg.Client(settings);
  if (client.ssl) Object(client.ssl).rejectUnauthorized ??= true;
  return client;
}

/** pg reads the URL's certificate files for each connection. A throw from that, inside its pool, would end the process. */
function clientOrFailure(settings: pg.ClientConfig): pg.Client {
  try {
    return newClient(settings);
  } catch (error) {
    return Object.assign(new pg.Client(), { connect: (done: () => void) => process.nextTick(done, error) });
  }
}

export function newPool(settings: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...settings, Client: clientOrFailure as unknown as typeof pg.Client });
  // An error event without a listener would end the process. The query that needs the connection reports it.
  return pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
}
