import { startPostgres } from './postgres.ts';

/** One PostgreSQL for the whole project, in which each test makes databases of its own. */
export default async function start(project) {
  const postgres = await startPostgres();
  project.provide('postgresUrl', postgres.url);
  return postgres.close;
}
