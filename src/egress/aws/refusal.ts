import type { IncomingMessage } from 'node:http';
import type { TollgateError } from '../../base/errors.ts';

/** An error in the form that an AWS SDK shows to its user. Undefined for any other client. */
export function inAwsForm(
  { headers, url = '' }: IncomingMessage,
  error: TollgateError,
): { type: string; body: string } | undefined {
  const { code, message } = error;
  const { authorization = '' } = headers;
  if (!authorization.startsWith('AWS4-') && !/X-Amz-Credential=[\w.-]*tgph/.test(url)) return undefined;
  const text = message.replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  const xml = `<Error><Code>${code}</Code><Message>${text}</Message></Error>`;
  if (/(\/|%2F)s3(express)?(\/|%2F)aws4_request/.test(authorization + url))
    return { type: 'application/xml', body: xml };
  if (headers['content-type']?.includes('form-urlencoded'))
    return { type: 'text/xml', body: `<ErrorResponse>${xml}</ErrorResponse>` };
  return { type: 'application/json', body: JSON.stringify({ __type: code, message }) };
}
