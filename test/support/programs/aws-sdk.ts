import { fromNpm } from '../program-cache.ts';

export default function awsSdk() {
  return fromNpm('@aws-sdk/client-s3@3.1199.0', '@aws-sdk/s3-request-presigner@3.1184.0');
}
