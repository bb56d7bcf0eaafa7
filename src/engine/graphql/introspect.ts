import { getIntrospectionQuery } from 'graphql';
import { TollgateError } from '../../base/errors.ts';
import { isJsonObject } from '../../base/json.ts';
import { gather } from '../../base/large-json/pieces.ts';
import { writeInPieces } from '../../base/large-json/write.ts';
import { asObject } from '../openapi/json.ts';
import { shorten } from '../openapi/prose.ts';
import { invalidDescription } from '../openapi/read.ts';
import { type App, AppRefusal, type AppReply } from '../toolkit/app.ts';
import { describeError } from './failures.ts';
import { post } from './run/call.ts';

/** An older server refuses a query that asks for what it does not know, so each of these asks for less. */
const QUERIES = [{ inputValueDeprecation: true, oneOf: true }, { inputValueDeprecation: true }, {}];
const SWITCHED_OFF = /introspect|__schema/i;
const DENIED = /unauthori[sz]ed|not authori[sz]ed|forbidden|denied|permission/i;
const UPLOAD = 'Upload its schema, as SDL or as introspection JSON, with this address as base_url.';

/** The endpoint's schema, as JSON. Throws an AppRefusal of 401 or 403 if it wants another credential. */
export async function introspect(app: App): Promise<Buffer> {
  let said = '';
  for (const options of QUERIES) {
    const reply = await app(post({ query: getIntrospectionQuery(options) })).catch(replyWithErrors);
    const { data } = asObject(reply.body);
    if (isJsonObject(asObject(data).__schema)) return gather(writeInPieces(data));
    said = shorten(describeError(reply.body), 500);
    if (!said && !isJsonObject(data)) throw new TollgateError('app_error', 'It did not answer in GraphQL.');
    if (!SWITCHED_OFF.test(said) && (reply.status === 403 || DENIED.test(said)))
      throw new AppRefusal(`It said: ${said}`, { ...reply, status: 403 });
  }
  const problem =
    !said || SWITCHED_OFF.test(said) ? 'has introspection switched off' : 'refuses introspection';
  throw invalidDescription(`The endpoint ${problem}. ${UPLOAD}${said && ` It said: ${said}`}`);
}

/** Servers refuse a query with 200, 400, 403 or 422 alike, and only their words tell why. */
function replyWithErrors(error: unknown): AppReply {
  const isAboutQuery = error instanceof AppRefusal && [400, 403, 422].includes(error.reply.status);
  if (isAboutQuery && describeError(error.reply.body)) return error.reply;
  throw error;
}
