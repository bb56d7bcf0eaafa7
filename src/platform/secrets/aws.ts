import { z } from 'zod';
import { invalidField } from '../../base/errors.ts';
import { isAwsCredentials, joinAwsCredentials } from '../../credentials/aws.ts';
import { pastedSecret, type Secret } from '../../credentials/secret.ts';
import type { Binding } from '../../egress/bindings.ts';

export const awsCredentialsSchema = z
  .strictObject({
    access_key_id: pastedSecret,
    secret_access_key: pastedSecret,
    session_token: pastedSecret.optional(),
  })
  .transform(joinAwsCredentials);

/** The variables from which AWS's SDKs take credentials. Both hold the placeholder. */
export const AWS_VARIABLES = ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'];

/** The form of a real key id, which some clients check. */
export const AWS_PLACEHOLDER = { prefix: 'AKIA', length: 40 };

/** The bindings as they are stored. AWS credentials are only signed with, and any other value is only sent. */
export function bindingsFitting(value: Secret, bindings: Binding[]): Binding[] {
  if (!isAwsCredentials(value)) {
    if (!bindings.some(({ aws }) => aws)) return bindings;
    throw invalidField(
      'bindings',
      'are for AWS credentials, but the value is a plain one. Give AWS credentials (--aws), or other bindings.',
    );
  }
  if (bindings.length === 0) {
    throw invalidField(
      'bindings',
      'must name where AWS credentials may be used, such as the host "bedrock-runtime.us-east-1.amazonaws.com".',
    );
  }
  if (bindings.some(({ header, query, in_path }) => header ?? query ?? in_path)) {
    throw invalidField(
      'bindings',
      'can have no header, query or in_path, since AWS credentials are only signed with.',
    );
  }
  return bindings.map((binding) => ({ ...binding, aws: binding.aws ?? {} }));
}
