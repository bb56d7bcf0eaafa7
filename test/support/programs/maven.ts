import { fromDebian } from '../program-cache.ts';

/** With a JDK, which can run a source file. */
export default function maven() {
  fromDebian('default-jdk-headless', '/usr/bin/javac');
  return fromDebian('maven', '/usr/bin/mvn');
}
